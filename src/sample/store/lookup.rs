//! Filling a plan's rows from the files of a store.
//!
//! The plan is indexed and the files are streamed past it, so memory follows the plan however large the store.

use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::segment::Segment;
use super::stored_source::Points;
use crate::sample::Plan;
use crate::sample::metric_warnings::MetricWarnings;
use crate::sample::parallel::Measured;
use crate::source::Measure;
use crate::{Result, Status};

/// What is known of a plan's rows.
pub(super) struct Known {
    pub measured: Measured,
    /// For each metric, whether each row has it.
    pub has_value: Vec<Vec<bool>>,
}

impl Known {
    pub fn is_finished(&self, row: usize) -> bool {
        self.measured.status[row] != Status::Ok || self.has_value.iter().all(|rows| rows[row])
    }
}

/// The numbers of the replicates of a plan. One of explicit seeds could hold any.
fn replicates_of_plan(plan: &Plan) -> RangeInclusive<u32> {
    match plan.scrambled_replicates() {
        Some(replicates) => replicates.start as u32..=replicates.end.saturating_sub(1) as u32,
        None => 0..=u32::MAX,
    }
}

/// The number of a row's replicate, as a range. An explicit seed could be any replicate's.
pub(super) fn replicates_of_row(plan: &Plan, row: usize) -> RangeInclusive<u32> {
    match plan.scrambled_replicates() {
        Some(_) => plan.id(row) as u32..=plan.id(row) as u32,
        None => 0..=u32::MAX,
    }
}

/// Looks up the metrics with these keys. `would_recur` tells whether a file's failures of a status would happen again.
pub(super) fn find(
    segments: &[Arc<Segment>],
    plan: &Plan,
    metrics: &[Arc<dyn Measure>],
    keys: &[String],
    would_recur: impl Fn(&Segment, Status) -> bool,
) -> Result<Known> {
    let wanted = replicates_of_plan(plan);
    let mut status = vec![Status::Ok; plan.len()];
    let mut columns = vec![vec![f64::NAN; plan.len()]; keys.len()];
    let mut has_value = vec![vec![false; plan.len()]; keys.len()];
    let mut messages = BTreeMap::new();
    let mut warnings = MetricWarnings::default();
    let index = LazyCell::new(|| Index::of(plan));
    let mut with_failures = Vec::new();
    for segment in segments {
        let shared = shared_metrics(segment, keys);
        let spans =
            segment.spans(|label| label.replicates.start() <= wanted.end() && wanted.start() <= label.replicates.end());
        if shared.is_empty() || spans.is_empty() {
            continue;
        }
        let index = &*index;
        let mut has_failure = false;
        segment.read(&spans, |stored| {
            if stored.status != Status::Ok {
                has_failure = true;
                return;
            }
            for row in index.rows(stored.seed, stored.point) {
                for metric in &shared {
                    columns[metric.wanted][row] = stored.value(metric.in_file);
                    has_value[metric.wanted][row] = true;
                    if let Some(text) = stored.warning(metric.in_file) {
                        warnings.add(&metrics[metric.wanted].spec().name, row, &text);
                    }
                }
            }
        })?;
        // A sample may have failed in a metric, so its failure stands only for runs that measure all the same ones.
        if has_failure && shared.len() == segment.header.metrics.len() {
            with_failures.push((segment, spans));
        }
    }
    // Failures come second, since a sample that failed once and later worked counts as having worked.
    for (segment, spans) in with_failures {
        segment.read(&spans, |stored| {
            if stored.status == Status::Ok || !would_recur(segment, stored.status) {
                return;
            }
            for row in index.rows(stored.seed, stored.point) {
                if has_value.iter().any(|rows| !rows[row]) {
                    status[row] = stored.status;
                    Measured::keep_message(&mut messages, row, String::from_utf8_lossy(stored.result).into());
                }
            }
        })?;
    }
    Ok(Known { measured: Measured { status, columns, messages, warnings }, has_value })
}

/// The places of a metric that is wanted and that a file holds.
pub(super) struct SharedMetric {
    pub wanted: usize,
    pub in_file: usize,
}

pub(super) fn shared_metrics(segment: &Segment, keys: &[String]) -> Vec<SharedMetric> {
    let shared = |(wanted, key)| {
        let in_file = segment.header.metrics.iter().position(|stored| stored == key)?;
        Some(SharedMetric { wanted, in_file })
    };
    keys.iter().enumerate().filter_map(shared).collect()
}

/// A plan's rows by their seed and the hash of their parameters.
struct Index {
    last: FxHashMap<(u32, u64), usize>,
    /// For a row that repeats an earlier one, that one.
    earlier: FxHashMap<usize, usize>,
}

impl Index {
    fn of(plan: &Plan) -> Self {
        let mut last = FxHashMap::default();
        last.reserve(plan.len());
        let mut earlier = FxHashMap::default();
        let mut points = Points::of(plan);
        for row in 0..plan.len() {
            if let Some(twin) = last.insert((plan.seed(row), xxh3_64(points.bytes(row))), row) {
                earlier.insert(row, twin);
            }
        }
        Self { last, earlier }
    }

    fn rows(&self, seed: u32, point: &[u8]) -> impl Iterator<Item = usize> {
        std::iter::successors(self.last.get(&(seed, xxh3_64(point))).copied(), |row| self.earlier.get(row).copied())
    }
}
