//! The drift test: has a generator's output moved since a baseline was stored?
//!
//! It is the energy test that Summerville, "Expanding Expressive Range: Evaluation Methodologies for Procedural
//! Content Generation", uses to compare generators. Unlike `edistance` it keeps incomplete rows, since a generator
//! that has begun to fail has drifted too: a missing value takes the metric's mean, and being missing is a column of
//! its own. Both steps treat the two samples alike, so the permutation test stays exact.

use pcgkit_core::{Subject, bail_about, bail_option, words};
use pcgkit_stats::scale::{Scale, Standardised, standardise};
use pcgkit_stats::summary::{Summary, defined};
use pcgkit_stats::{energy, holm};
use serde::Serialize;

use crate::{Result, Samples, Status, bail};

const LEAST_LEVEL: f64 = 1e-4;
const FEWEST_PERMUTATIONS: usize = 999;
/// With fewer rows on a side, only a gross change is noticed.
const FEW_ROWS: usize = 30;
/// The test's time grows with the square of the rows, so more are thinned to this.
const MOST_ROWS: usize = 20_000;

/// The settings of [`drift`].
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct DriftOptions {
    /// The chance of a false alarm.
    pub level: f64,
    /// The least unbiased energy distance that counts, in pooled standard deviations.
    pub min_effect: f64,
    /// Chooses the permutations.
    pub seed: u64,
}

impl Default for DriftOptions {
    fn default() -> Self {
        Self { level: 0.05, min_effect: 0.01, seed: 0 }
    }
}

impl DriftOptions {
    /// Refuses what [`drift`] would.
    pub(super) fn check(&self) -> Result<()> {
        if !(LEAST_LEVEL..1.0).contains(&self.level) {
            bail_option!("level", "--level {} must be at least {LEAST_LEVEL} and below 1", self.level);
        }
        if !(0.0..f64::INFINITY).contains(&self.min_effect) {
            bail_option!("min-effect", "--min-effect {} must be 0 or more", self.min_effect);
        }
        Ok(())
    }

    /// Enough that the level can be reached after a correction for `tests` tests.
    fn permutations(&self, tests: usize) -> usize {
        FEWEST_PERMUTATIONS.max((2.0 * tests.max(5) as f64 / self.level) as usize)
    }
}

/// The result of [`drift`].
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Drift {
    /// Whether the p-value is at most the level, and the distance at least the least effect.
    pub drifted: bool,
    /// Whether every seed that both have gives the same row, which is never drift.
    pub identical: bool,
    /// The rows of the baseline.
    pub n_baseline: usize,
    /// The rows of today.
    pub n_current: usize,
    /// The unbiased energy distance, in pooled standard deviations.
    pub energy_unbiased: f64,
    /// The p-value of its permutation test.
    pub p_value: f64,
    /// The level that it was held against.
    pub level: f64,
    /// The least distance that counted.
    pub min_effect: f64,
    /// Each metric, and each share of undefined or failed samples that is not 0; the furthest moved first.
    pub metrics: Vec<MetricShift>,
    /// What the reader should know.
    #[serde(skip)]
    pub warnings: Vec<String>,
}

/// How one metric has moved.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct MetricShift {
    /// The metric, or `undefined(METRIC)` or `failed` for the share of such samples.
    pub metric: String,
    /// Whether it is named as a cause of the drift.
    pub moved: bool,
    /// Its mean in the baseline.
    pub mean_before: Option<f64>,
    /// Its mean today.
    pub mean_after: Option<f64>,
    /// Its standard deviation in the baseline.
    pub sd_before: Option<f64>,
    /// Its standard deviation today.
    pub sd_after: Option<f64>,
    /// The unbiased energy distance along it alone.
    pub energy_unbiased: f64,
    /// The p-value of that, with Holm's correction. It is computed only if there is drift.
    pub p_holm: Option<f64>,
}

/// One column of the test: a metric, or a flag that is 1 where a sample failed or left a metric undefined.
struct TestColumn {
    name: String,
    before: Vec<f64>,
    after: Vec<f64>,
}

impl TestColumn {
    fn values(&self) -> impl Iterator<Item = f64> {
        self.before.iter().chain(&self.after).copied()
    }
}

/// Tests whether `current` differs from `baseline` in the baseline's metrics, all of which it must have.
pub fn drift(baseline: &Samples, current: &Samples, options: &DriftOptions) -> Result<Drift> {
    options.check()?;
    let mut warnings = Vec::new();
    let columns = columns(baseline, current, &mut warnings)?;
    let identical = is_identical(baseline, current, &columns);

    let mut filled_before = Vec::new();
    let mut filled_after = Vec::new();
    for column in &columns {
        let mean = Summary::of(&column.values().collect::<Vec<f64>>()).mean;
        filled_before.push(thinned_and_filled(&column.before, mean));
        filled_after.push(thinned_and_filled(&column.after, mean));
    }
    let Standardised { reference: before, candidate: after, .. } =
        standardise(&filled_before, &filled_after, Scale::Pooled);
    let whole = energy::test(&before, &after, if identical { 0 } else { options.permutations(1) }, options.seed)?;
    let energy_unbiased = whole.unbiased.unwrap_or_default();
    let p_value = whole.p_value.unwrap_or(1.0);
    // The unbiased statistic can be negative, and a least effect of 0 is to leave the level alone.
    let is_drift = |effect: f64, p: f64| p <= options.level && effect.max(0.0) >= options.min_effect;
    let drifted = is_drift(energy_unbiased, p_value);

    let permutations = if drifted { options.permutations(columns.len()) } else { 0 };
    let alone = before.iter().zip(&after).map(|(a, b)| energy::test(&[a], &[b], permutations, options.seed));
    let alone = alone.collect::<Result<Vec<_>>>()?;
    let corrected = holm(&alone.iter().map(|test| test.p_value.unwrap_or(1.0)).collect::<Vec<_>>());
    let mut metrics = Vec::new();
    for ((column, test), p_holm) in columns.into_iter().zip(alone).zip(corrected) {
        let before = Summary::of(&column.before);
        let after = Summary::of(&column.after);
        let energy_unbiased = test.unbiased.unwrap_or_default();
        metrics.push(MetricShift {
            metric: column.name,
            moved: is_drift(energy_unbiased, p_holm),
            mean_before: defined(before.mean),
            mean_after: defined(after.mean),
            sd_before: defined(before.sd),
            sd_after: defined(after.sd),
            energy_unbiased,
            p_holm: if drifted { Some(p_holm) } else { None },
        });
    }
    metrics.sort_by(|a, b| b.moved.cmp(&a.moved).then(b.energy_unbiased.total_cmp(&a.energy_unbiased)));
    Ok(Drift {
        drifted,
        identical,
        n_baseline: baseline.len(),
        n_current: current.len(),
        energy_unbiased,
        p_value,
        level: options.level,
        min_effect: options.min_effect,
        metrics,
        warnings,
    })
}

/// The baseline's metrics, and then the flags that are ever set.
fn columns(baseline: &Samples, current: &Samples, warnings: &mut Vec<String>) -> Result<Vec<TestColumn>> {
    for samples in [baseline, current] {
        let name = samples.name();
        let rows = samples.len();
        match rows {
            0..2 => bail!("the drift test needs at least 2 rows, and {name} has {rows}"),
            2..FEW_ROWS => warnings.push(format!("{name} has only {rows} rows, so the drift test notices little")),
            FEW_ROWS..=MOST_ROWS => {}
            _ => warnings.push(format!("the drift test takes {} of the rows of {name}", words::thousands(MOST_ROWS))),
        }
    }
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
        let column = TestColumn { name: name.clone(), before: before.clone(), after: after.to_vec() };
        if column.values().all(f64::is_nan) {
            warnings.push(format!("{name} is never defined, in {} or now", baseline.name()));
            continue;
        }
        let undefined = TestColumn {
            name: format!("undefined({name})"),
            before: undefined_flags(baseline, before),
            after: undefined_flags(current, after),
        };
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
    TestColumn { name: "failed".into(), before: flags(baseline), after: flags(current) }
}

/// 1 for each sample that ran but has no value in `values`, else 0.
fn undefined_flags(samples: &Samples, values: &[f64]) -> Vec<f64> {
    (0..samples.len()).map(|row| f64::from(values[row].is_nan() && samples.status(row) == Status::Ok)).collect()
}

/// Whether the smaller sample is the start of the larger, seeds included.
fn is_identical(baseline: &Samples, current: &Samples, columns: &[TestColumn]) -> bool {
    let seed = |samples: &Samples, row| samples.seed(row).map(f64::from).or_else(|| samples.recorded_seed(row));
    let is_same = |(a, b): (&f64, &f64)| a == b || (a.is_nan() && b.is_nan());
    let has_same_seed = |row| seed(baseline, row).is_some() && seed(baseline, row) == seed(current, row);
    columns.iter().all(|column| column.before.iter().zip(&column.after).all(is_same))
        && (baseline.len() == current.len() || (0..baseline.len().min(current.len())).all(has_same_seed))
}

/// At most [`MOST_ROWS`] evenly spaced values, with `filler` in place of the undefined ones.
fn thinned_and_filled(values: &[f64], filler: f64) -> Vec<f64> {
    let rows = values.len().min(MOST_ROWS);
    (0..rows).map(|row| defined(values[row * values.len() / rows]).unwrap_or(filler)).collect()
}
