//! What the drift test compares. Incomplete rows stay, since a generator that has begun to fail has drifted too.

use pcgkit_core::{Subject, bail_about};
use pcgkit_stats::summary::{Summary, is_rate};

use super::pairing::Pairs;
use crate::commands::shared::sets::counter_warnings;
use crate::sample::Magnitude;
use crate::source::FAILED;
use crate::{Result, Samples, Status, bail};

/// With fewer rows on a side, only a gross change is noticed.
pub(crate) const FEW_ROWS: usize = 30;
/// Two values that differ by less than this share of the standard deviation are one value, rounded in two ways.
const ROUNDING: f64 = 1e-6;

/// A metric, or a flag that is 1 where a sample failed or left a metric undefined.
pub(super) struct TestColumn {
    pub name: String,
    pub before: Vec<f64>,
    pub after: Vec<f64>,
    /// Whether it is only ever 0 or 1.
    pub is_rate: bool,
}

impl TestColumn {
    fn new(name: String, before: Vec<f64>, after: Vec<f64>) -> Self {
        Self { name, is_rate: is_rate(&before) && is_rate(&after), before, after }
    }

    fn values(&self) -> impl Iterator<Item = f64> {
        self.before.iter().chain(&self.after).copied()
    }

    /// Only the rows of these pairs. Pairs reveal the least change, so rounding must not pass for one.
    pub fn of_pairs(&self, pairs: &Pairs) -> Self {
        let Summary { mean, sd, .. } = Summary::of(&self.before);
        let rounding = if sd > 0.0 { ROUNDING * sd } else { ROUNDING * ROUNDING * mean.abs() };
        let before: Vec<f64> = pairs.before.iter().map(|&row| self.before[row]).collect();
        let mut after: Vec<f64> = pairs.after.iter().map(|&row| self.after[row]).collect();
        for (after, &before) in after.iter_mut().zip(&before) {
            if (*after - before).abs() <= rounding {
                *after = before;
            }
        }
        Self { name: self.name.clone(), before, after, is_rate: self.is_rate }
    }
}

/// How many rows differ in any column. The sides must be of one length.
pub(super) fn changed_rows(columns: &[TestColumn]) -> usize {
    let differ = |a: f64, b: f64| a != b && !(a.is_nan() && b.is_nan());
    let has_changed = |&row: &usize| columns.iter().any(|column| differ(column.before[row], column.after[row]));
    (0..columns[0].before.len()).filter(has_changed).count()
}

/// The baseline's metrics, and then the flags that are ever set.
pub(super) fn of(baseline: &Samples, current: &Samples, warnings: &mut Vec<String>) -> Result<Vec<TestColumn>> {
    for samples in [baseline, current] {
        let name = samples.name();
        let rows = samples.len();
        match rows {
            0..2 => bail!("the drift test needs at least 2 rows, and {name} has {rows}"),
            2..FEW_ROWS => warnings.push(format!("{name} has only {rows} rows, so the drift test notices little")),
            _ => {}
        }
    }
    warnings.extend(counter_warnings(&[baseline, current]));
    let mut columns = Vec::new();
    let mut flags = vec![failure_flags(baseline, current)];
    for (spec, before) in baseline.metrics().iter().zip(baseline.columns()) {
        let name = &spec.name;
        let Some(after) = current.column(name) else {
            bail_about!(
                Subject::Metric(name.clone()),
                "{} has the metric `{name}`, which {} lacks",
                baseline.name(),
                current.name()
            );
        };
        Magnitude::of(before).check(name, baseline.name())?;
        Magnitude::of(after).check(name, current.name())?;
        let column = TestColumn::new(name.clone(), before.clone(), after.to_vec());
        if column.values().all(f64::is_nan) {
            warnings.push(format!("{name} is never defined, in {} or now", baseline.name()));
            continue;
        }
        let undefined = TestColumn::new(
            format!("undefined({name})"),
            undefined_flags(baseline, before),
            undefined_flags(current, after),
        );
        if name == FAILED && column.values().eq(flags[0].values()) {
            continue;
        }
        // Metrics that are undefined together are one fact, which must not count several times.
        if !flags.iter().any(|earlier| earlier.values().eq(undefined.values())) {
            flags.push(undefined);
        }
        columns.push(column);
    }
    flags.retain(|column| column.values().any(|flag| flag > 0.0));
    columns.extend(flags);
    if columns.is_empty() {
        // The test needs a column, and this one is all 0.
        columns.push(failure_flags(baseline, current));
    }
    Ok(columns)
}

fn failure_flags(baseline: &Samples, current: &Samples) -> TestColumn {
    let flags =
        |samples: &Samples| (0..samples.len()).map(|row| f64::from(samples.status(row) != Status::Ok)).collect();
    TestColumn::new(FAILED.into(), flags(baseline), flags(current))
}

/// 1 for each sample that ran but has no value in `values`, else 0.
fn undefined_flags(samples: &Samples, values: &[f64]) -> Vec<f64> {
    (0..samples.len()).map(|row| f64::from(values[row].is_nan() && samples.status(row) == Status::Ok)).collect()
}
