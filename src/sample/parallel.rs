//! Making and measuring rows on all threads.
//!
//! Each thread cuts its next batch off the output columns and fills it in place. So the result does not
//! depend on the threads, nothing is copied, and an artifact is dropped as soon as it is measured.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::metric_warnings::MetricWarnings;
use super::unfilled::Unfilled;
use super::{Sampling, Status};
use crate::lock::lock;
use crate::source::{Failure, Measure, Outcome, catch_panic};
use crate::{Error, Result, Shared};

/// Rows are recorded as soon as they stand for this much work, which is all that a killed thread can lose.
const UNRECORDED_TIME: Duration = Duration::from_micros(500);
/// While samples are quick and no store waits for them, the clock is read only once in this many.
const QUICK_ROWS: usize = 16;
/// Only the first failures keep their message, so that a run that always fails stays small. A hunt's batch is no larger.
const KEPT_MESSAGES: usize = 1 << 16;

/// How each row ended, and its value of each metric: NaN if undefined or failed.
#[derive(Debug, Clone, Default)]
pub(crate) struct Measured {
    pub status: Vec<Status>,
    pub columns: Vec<Vec<f64>>,
    pub messages: BTreeMap<usize, String>,
    pub warnings: MetricWarnings,
}

/// What one metric said of its value in one row.
pub(super) struct RowWarning {
    pub row: usize,
    /// The number of the metric.
    pub metric: usize,
    pub text: String,
}

impl Measured {
    /// Keeps a row's message if it is among the first.
    pub fn keep_message(messages: &mut BTreeMap<usize, String>, row: usize, message: String) {
        messages.insert(row, message);
        if messages.len() > KEPT_MESSAGES {
            messages.pop_last();
        }
    }

    /// Puts `number` wherever a sample ran and left a metric undefined.
    pub fn replace_undefined(&mut self, number: f64) {
        for column in &mut self.columns {
            for (value, &status) in column.iter_mut().zip(&self.status) {
                if status == Status::Ok && value.is_nan() {
                    *value = number;
                }
            }
        }
    }
}

/// Some rows of a batch that have just been measured.
pub(super) struct Finished<'a> {
    batch: &'a Rows<'a>,
    /// Their numbers in the whole run.
    pub rows: Range<usize>,
    /// The failure of each that failed, in order.
    pub failures: &'a [Failure],
    /// The mean time of a row of the batch so far.
    pub time_each: Duration,
    /// The warnings of those that did not fail, in order.
    warnings: &'a [RowWarning],
}

impl Finished<'_> {
    pub fn status(&self, row: usize) -> Status {
        self.batch.status[row - self.batch.first]
    }

    pub fn warnings(&self, row: usize) -> &[RowWarning] {
        let start = self.warnings.partition_point(|warning| warning.row < row);
        let end = self.warnings.partition_point(|warning| warning.row <= row);
        &self.warnings[start..end]
    }

    /// NaN where a metric is undefined.
    pub fn values(&self, row: usize) -> impl Iterator<Item = f64> {
        self.batch.columns.iter().map(move |column| column[row - self.batch.first])
    }
}

/// Is told of rows as they finish. An error stops the run.
pub(super) type Recorder<'a> = &'a (dyn Fn(&Finished) -> Result<()> + Sync);

/// Measures `count` rows. `produce` is given some rows and must deliver their outcomes in order.
pub(crate) fn measure_rows(
    count: usize,
    metrics: &[Arc<dyn Measure>],
    sampling: &Sampling,
    produce: impl Fn(Range<usize>, &mut dyn FnMut(Outcome)) -> Result<()> + Sync,
) -> Result<Measured> {
    measure_and_record(count, 1, metrics, sampling, &|_| Ok(()), produce)
}

/// As [`measure_rows`], for rows that are of this many `points` in turn, and shows every row to `recorder`.
pub(super) fn measure_and_record(
    count: usize,
    points: usize,
    metrics: &[Arc<dyn Measure>],
    sampling: &Sampling,
    recorder: Recorder,
    produce: impl Fn(Range<usize>, &mut dyn FnMut(Outcome)) -> Result<()> + Sync,
) -> Result<Measured> {
    let mut status = vec![Status::Ok; count];
    let mut columns: Vec<Vec<f64>> = metrics.iter().map(|_| vec![0.0; count]).collect();
    let threads = rayon::current_num_threads().min(count);
    let run = Run {
        metrics,
        sampling,
        recorder,
        unfilled: Mutex::new(Unfilled::of(Rows::new(&mut status, &mut columns), points, threads, sampling.least_batch)),
        messages: Mutex::default(),
        warnings: Mutex::default(),
        error: Mutex::default(),
    };
    sampling.expect(count);
    rayon::scope(|scope| {
        for _ in 0..threads {
            scope.spawn(|_| run.work(&produce));
        }
    });

    if let Some(error) = lock(&run.error).take() {
        return Err(error);
    }
    let messages = std::mem::take(&mut *lock(&run.messages));
    let warnings = std::mem::take(&mut *lock(&run.warnings));
    drop(run);
    let mut measured = Measured { status, columns, messages, warnings };
    if let Some(number) = sampling.undefined {
        measured.replace_undefined(number);
    }
    Ok(measured)
}

/// What the threads of one run share.
struct Run<'a> {
    metrics: &'a [Arc<dyn Measure>],
    sampling: &'a Sampling,
    recorder: Recorder<'a>,
    unfilled: Mutex<Unfilled<'a>>,
    messages: Mutex<BTreeMap<usize, String>>,
    warnings: Mutex<MetricWarnings>,
    /// The first error, which stops every thread.
    error: Mutex<Option<Error>>,
}

impl Run<'_> {
    /// Fills batches until none is left or the run is stopped.
    fn work(&self, produce: &impl Fn(Range<usize>, &mut dyn FnMut(Outcome)) -> Result<()>) {
        while lock(&self.error).is_none() {
            let Some(batch) = lock(&self.unfilled).next_batch() else { break };
            let rows = batch.numbers();
            let started = Instant::now();
            if let Err(error) = self.fill_batch(batch, produce) {
                self.stop(error);
            }
            let time = started.elapsed();
            lock(&self.unfilled).finished(rows, time);
        }
    }

    fn fill_batch(
        &self,
        mut batch: Rows,
        produce: &impl Fn(Range<usize>, &mut dyn FnMut(Outcome)) -> Result<()>,
    ) -> Result<()> {
        let rows = batch.numbers();
        let started = Instant::now();
        let mut next_row = rows.start;
        let mut next_look_at_clock = rows.start + 1;
        let mut first_unrecorded = rows.start;
        let mut unrecorded_failures = Vec::new();
        let mut warnings = Vec::new();
        let mut recorded_at = started;
        produce(rows.clone(), &mut |outcome| {
            let failure = batch.fill(next_row - rows.start, outcome, self.metrics, &mut warnings);
            let has_failed = failure.is_some();
            if let Some(failure) = failure {
                self.sampling.stage.count_failure(failure.status);
                Measured::keep_message(&mut lock(&self.messages), next_row, failure.message.clone());
                unrecorded_failures.push(failure);
            }
            next_row += 1;
            if next_row < next_look_at_clock.min(rows.end) && !has_failed {
                return;
            }
            let now = Instant::now();
            if next_row == rows.end || now - recorded_at > UNRECORDED_TIME {
                self.record(&Finished {
                    batch: &batch,
                    rows: first_unrecorded..next_row,
                    failures: &unrecorded_failures,
                    warnings: &warnings,
                    time_each: (now - started) / (next_row - rows.start) as u32,
                });
                first_unrecorded = next_row;
                recorded_at = Instant::now();
                unrecorded_failures.clear();
            } else if self.sampling.store.is_none() {
                next_look_at_clock = next_row + QUICK_ROWS;
            }
        })?;
        for RowWarning { row, metric, text } in &warnings {
            lock(&self.warnings).add(&self.metrics[*metric].spec().name, *row, text);
        }
        for metric in self.metrics {
            metric.check()?;
        }
        assert_eq!(next_row, rows.end, "a producer must answer every request");
        Ok(())
    }

    fn record(&self, finished: &Finished) {
        let recorded = (self.recorder)(finished).and_then(|()| self.sampling.advance(finished.rows.len()));
        if let Err(error) = recorded {
            self.stop(error);
        }
    }

    fn stop(&self, error: Error) {
        lock(&self.error).get_or_insert(error);
    }
}

/// Consecutive rows of the output.
pub(super) struct Rows<'a> {
    first: usize,
    status: &'a mut [Status],
    columns: Vec<&'a mut [f64]>,
}

impl<'a> Rows<'a> {
    pub fn new(status: &'a mut [Status], columns: &'a mut [Vec<f64>]) -> Self {
        Self { first: 0, status, columns: columns.iter_mut().map(Vec::as_mut_slice).collect() }
    }

    /// Their numbers in the whole run.
    pub fn numbers(&self) -> Range<usize> {
        self.first..self.first + self.status.len()
    }

    /// Takes up to `size` rows off the front.
    pub fn cut(&mut self, size: usize) -> Option<Rows<'a>> {
        let size = size.min(self.status.len());
        let status = self.status.split_off_mut(..size).filter(|status| !status.is_empty())?;
        let columns = self.columns.iter_mut().filter_map(|column| column.split_off_mut(..size)).collect();
        self.first += size;
        Some(Rows { first: self.first - size, status, columns })
    }

    /// Measures one outcome into a row, and returns its failure, if any. What its metrics say joins `warnings`.
    fn fill(
        &mut self,
        row: usize,
        outcome: Outcome,
        metrics: &[Arc<dyn Measure>],
        warnings: &mut Vec<RowWarning>,
    ) -> Option<Failure> {
        let earlier_warnings = warnings.len();
        let measured = outcome.and_then(|product| {
            catch_panic(|| {
                let mut shared = Shared::default();
                for (number, (metric, column)) in metrics.iter().zip(&mut self.columns).enumerate() {
                    let value = metric.measure(&product, &mut shared)?;
                    column[row] = value.filter(|value| value.is_finite()).unwrap_or(f64::NAN);
                    if let Some(text) = shared.finish_metric() {
                        warnings.push(RowWarning { row: self.first + row, metric: number, text });
                    }
                }
                Ok(())
            })
        });
        let failure = measured.err()?;
        warnings.truncate(earlier_warnings);
        self.status[row] = failure.status;
        for column in &mut self.columns {
            column[row] = f64::NAN;
        }
        Some(failure)
    }
}
