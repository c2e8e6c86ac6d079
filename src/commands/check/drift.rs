//! The drift test: has a generator's output moved since a baseline was stored?
//!
//! It is the energy test that Summerville, "Expanding Expressive Range: Evaluation Methodologies for Procedural
//! Content Generation", uses to compare generators. Unlike `edistance` it keeps incomplete rows, since a generator
//! that has begun to fail has drifted too: a missing value takes the metric's mean, and being missing is a column of
//! its own. Both steps treat the two samples alike, so the permutation test stays exact.

use pcgkit_core::words;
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
    pub(crate) fn check(&self) -> Result<()> {
        if !(LEAST_LEVEL..1.0).contains(&self.level) {
            bail!("--level {} must be at least {LEAST_LEVEL} and below 1", self.level);
        }
        if !(0.0..f64::INFINITY).contains(&self.min_effect) {
            bail!("--min-effect {} must be 0 or more", self.min_effect);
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

/// One column of the test: its name, and its values before and after.
type Pair = (String, [Vec<f64>; 2]);

/// Tests whether `current` differs from `baseline` in the baseline's metrics, all of which it must have.
pub fn drift(baseline: &Samples, current: &Samples, options: &DriftOptions) -> Result<Drift> {
    options.check()?;
    let (pairs, warnings) = pairs(baseline, current)?;
    let identical = is_identical(baseline, current, &pairs);
    let filled: Vec<[Vec<f64>; 2]> = pairs.iter().map(|(_, sides)| thinned_and_filled(sides)).collect();
    let side = |side: usize| filled.iter().map(|sides| &sides[side]).collect::<Vec<_>>();
    let Standardised { reference: before, candidate: after, .. } = standardise(&side(0), &side(1), Scale::Pooled);

    let whole = energy::test(&before, &after, if identical { 0 } else { options.permutations(1) }, options.seed)?;
    let (energy_unbiased, p_value) = (whole.unbiased.unwrap_or_default(), whole.p_value.unwrap_or(1.0));
    // The unbiased statistic can be negative, and a least effect of 0 is to leave the level alone.
    let counts = |effect: f64, p: f64| p <= options.level && effect.max(0.0) >= options.min_effect;
    let drifted = counts(energy_unbiased, p_value);

    let permutations = if drifted { options.permutations(pairs.len()) } else { 0 };
    let alone = before.iter().zip(&after).map(|(a, b)| energy::test(&[a], &[b], permutations, options.seed));
    let alone = alone.collect::<Result<Vec<_>>>()?;
    let corrected = holm(&alone.iter().map(|test| test.p_value.unwrap_or(1.0)).collect::<Vec<_>>());
    let shifts = pairs.into_iter().zip(alone).zip(corrected).map(|(((metric, sides), test), p_holm)| {
        let ([before, after], energy_unbiased) =
            (sides.map(|side| Summary::of(&side)), test.unbiased.unwrap_or_default());
        MetricShift {
            metric,
            moved: counts(energy_unbiased, p_holm),
            mean_before: defined(before.mean),
            mean_after: defined(after.mean),
            sd_before: defined(before.sd),
            sd_after: defined(after.sd),
            energy_unbiased,
            p_holm: drifted.then_some(p_holm),
        }
    });
    let mut metrics: Vec<MetricShift> = shifts.collect();
    metrics.sort_by(|a, b| b.moved.cmp(&a.moved).then(b.energy_unbiased.total_cmp(&a.energy_unbiased)));
    let (n_baseline, n_current, DriftOptions { level, min_effect, .. }) =
        (baseline.len(), current.len(), options.clone());
    Ok(Drift {
        drifted,
        identical,
        n_baseline,
        n_current,
        energy_unbiased,
        p_value,
        level,
        min_effect,
        metrics,
        warnings,
    })
}

/// The columns of the test, and warnings.
fn pairs(baseline: &Samples, current: &Samples) -> Result<(Vec<Pair>, Vec<String>)> {
    let (both, mut warnings) = ([baseline, current], Vec::new());
    for (name, rows) in both.map(|samples| (samples.name(), samples.len())) {
        match rows {
            0..2 => bail!("the drift test needs at least 2 rows, and {name} has {rows}"),
            2..FEW_ROWS => warnings.push(format!("{name} has only {rows} rows, so the drift test notices little")),
            FEW_ROWS..=MOST_ROWS => {}
            _ => warnings.push(format!("the drift test takes {} of the rows of {name}", words::thousands(MOST_ROWS))),
        }
    }
    let flags = |is_set: &dyn Fn(usize, usize) -> bool| {
        [0, 1].map(|side| (0..both[side].len()).map(|row| f64::from(is_set(side, row))).collect::<Vec<f64>>())
    };
    let (mut pairs, mut shares) =
        (Vec::new(), vec![("failed".to_owned(), flags(&|side, row| both[side].status(row) != Status::Ok))]);
    for (spec, before) in baseline.metrics().iter().zip(baseline.columns()) {
        let Some(after) = current.column(&spec.name) else {
            bail!("{} has the metric `{}`, which {} lacks", baseline.name(), spec.name, current.name());
        };
        let sides = [before.clone(), after.to_vec()];
        if sides.iter().flatten().all(|value| value.is_nan()) {
            warnings.push(format!("{} is never defined, in {} or now", spec.name, baseline.name()));
            continue;
        }
        let undefined = flags(&|side, row| sides[side][row].is_nan() && both[side].status(row) == Status::Ok);
        // Metrics that are undefined together are one fact, which must not count several times.
        if shares.iter().all(|(_, earlier)| *earlier != undefined) {
            shares.push((format!("undefined({})", spec.name), undefined));
        }
        pairs.push((spec.name.clone(), sides));
    }
    shares.retain(|(_, sides)| sides.iter().flatten().any(|&flag| flag > 0.0));
    pairs.extend(shares);
    if pairs.is_empty() {
        pairs.push(("failed".into(), flags(&|_, _| false)));
    }
    Ok((pairs, warnings))
}

/// Whether the smaller sample is the start of the larger, seeds included.
fn is_identical(baseline: &Samples, current: &Samples, pairs: &[Pair]) -> bool {
    let seed = |samples: &Samples, row| samples.seed(row).map(f64::from).or_else(|| samples.recorded_seed(row));
    let is_same = |(a, b): (&f64, &f64)| a == b || (a.is_nan() && b.is_nan());
    let has_same_seed = |row| seed(baseline, row).is_some() && seed(baseline, row) == seed(current, row);
    pairs.iter().all(|(_, [before, after])| before.iter().zip(after).all(is_same))
        && (baseline.len() == current.len() || (0..baseline.len().min(current.len())).all(has_same_seed))
}

fn thinned_and_filled(sides: &[Vec<f64>; 2]) -> [Vec<f64>; 2] {
    let mean = Summary::of(&sides.concat()).mean;
    sides.each_ref().map(|side| {
        let rows = side.len().min(MOST_ROWS);
        (0..rows).map(|row| defined(side[row * side.len() / rows]).unwrap_or(mean)).collect()
    })
}
