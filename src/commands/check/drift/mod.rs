//! The drift test: has a generator's output moved since a baseline was stored?
//!
//! It starts from the energy test that Summerville, "Expanding Expressive Range: Evaluation Methodologies for
//! Procedural Content Generation", uses to compare generators. That test alone misses what CI must catch. So we add a
//! test of each metric by itself, count failing and being undefined as metrics, and compare each seed with itself.

mod columns;
mod evidence;
mod pairing;

use pcgkit_core::{bail_option, words};
use pcgkit_stats::shift::{Design, Scores};
use pcgkit_stats::summary::{Summary, defined};
use serde::Serialize;

pub(super) use self::columns::FEW_ROWS;
use self::columns::TestColumn;
use self::evidence::{Evidence, Finding, MOST_ROWS};
use self::pairing::Pairs;
use crate::{Result, Samples};

const LEAST_LEVEL: f64 = 1e-4;
const FEWEST_PERMUTATIONS: usize = 999;
const DEFAULT_MIN_EFFECT: f64 = 0.01;

/// The settings of [`drift`].
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct DriftOptions {
    /// The chance of a false alarm.
    pub level: f64,
    /// The least unbiased energy distance that counts, in pooled standard deviations. The default does not apply to
    /// rows that are paired by their seeds, nor to rates; any other value does.
    pub min_effect: f64,
    /// Chooses the permutations.
    pub seed: u64,
    /// Whether the user has asked for `min_effect`, so that it applies throughout even if it equals the default.
    pub(super) is_min_effect_given: bool,
}

impl Default for DriftOptions {
    fn default() -> Self {
        Self { level: 0.05, min_effect: DEFAULT_MIN_EFFECT, seed: 0, is_min_effect_given: false }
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

    /// Enough that the level can be reached with room to spare, though up to three tests share it.
    fn permutations(&self) -> usize {
        FEWEST_PERMUTATIONS.max((10.0 / self.level) as usize)
    }

    /// The default is there to damp the noise of fresh seeds. It would hide what pairs and rates show beyond doubt.
    fn least_effect(&self, is_paired_or_rate: bool) -> f64 {
        let is_default = self.min_effect == DEFAULT_MIN_EFFECT && !self.is_min_effect_given;
        if is_default && is_paired_or_rate { 0.0 } else { self.min_effect }
    }
}

/// The result of [`drift`].
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Drift {
    /// Whether one metric, or all together, moved with a p-value of at most the level and by the least effect or more.
    pub drifted: bool,
    /// Whether every seed that both have gives the same row, which is never drift.
    pub identical: bool,
    /// Whether the test compared each seed with itself.
    pub paired: bool,
    /// The rows of the baseline.
    pub n_baseline: usize,
    /// The rows of today.
    pub n_current: usize,
    /// The seeds that both have, or 0 if those are too few to pair the rows by.
    pub n_shared: usize,
    /// How many of those give another row than before.
    pub n_changed: usize,
    /// The unbiased energy distance of all metrics together, in pooled standard deviations.
    pub energy_unbiased: f64,
    /// The least p-value of the permutation tests, corrected for their number.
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
    /// What changed most clearly, if it moved.
    pub change: Option<MetricChange>,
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
    /// Its p-value, corrected for all the tests in the manner of Holm. It is given only if there is drift.
    pub p_holm: Option<f64>,
}

/// What about a metric has changed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum MetricChange {
    /// Its mean, or its rate.
    Mean,
    /// How far its values lie from their median.
    Spread,
    /// Its distribution, in some way that neither of those shows.
    Shape,
}

impl MetricChange {
    fn of(scores: Scores) -> Self {
        // The score of the shape answers to any change, so it must be far ahead to say something of its own.
        if scores.shape > 3.0 * scores.mean.max(scores.spread) {
            Self::Shape
        } else if scores.spread > 2.0 * scores.mean {
            Self::Spread
        } else {
            Self::Mean
        }
    }
}

/// Tests whether `current` differs from `baseline` in the baseline's metrics, all of which it must have.
pub fn drift(baseline: &Samples, current: &Samples, options: &DriftOptions) -> Result<Drift> {
    watched_drift(baseline, current, options, &mut |_| Ok(()))
}

/// As [`drift`], and tells `watch` the share that is done.
pub(super) fn watched_drift(
    baseline: &Samples,
    current: &Samples,
    options: &DriftOptions,
    watch: &mut dyn FnMut(f64) -> Result<()>,
) -> Result<Drift> {
    options.check()?;
    let mut warnings = Vec::new();
    let whole = columns::of(baseline, current, &mut warnings)?;
    let pairs = Pairs::by_seed(baseline, current);
    let of_pairs: Vec<TestColumn> = whole.iter().map(|column| column.of_pairs(&pairs)).collect();
    let n_changed = columns::changed_rows(&of_pairs);
    let identical = if pairs.len() > 0 {
        n_changed == 0
    } else {
        baseline.len() == current.len() && columns::changed_rows(&whole) == 0
    };
    let paired = pairs.len() > 0 && (identical || pairs.are_worth_using(&of_pairs, [baseline.len(), current.len()]));
    let design = if paired { Design::Paired } else { Design::Independent };
    let tested = if paired { &of_pairs } else { &whole };
    if !identical && tested[0].before.len().max(tested[0].after.len()) > MOST_ROWS {
        warnings.push(format!("the drift test takes at most {} of the rows of each side", words::thousands(MOST_ROWS)));
    }
    let permutations = if identical { 0 } else { options.permutations() };
    let evidence = Evidence::gather(tested, design, permutations, options.seed, watch)?;

    // The unbiased statistic can be negative, and a least effect of 0 is to leave the level alone.
    let counts = |found: &Finding, is_rate: bool| {
        found.p_value <= options.level && found.energy.max(0.0) >= options.least_effect(paired || is_rate)
    };
    let mut metrics = Vec::new();
    for (column, (found, scores)) in whole.iter().zip(&evidence.alone) {
        let before = Summary::of(&column.before);
        let after = Summary::of(&column.after);
        let moved = counts(found, column.is_rate);
        metrics.push(MetricShift {
            metric: column.name.clone(),
            moved,
            change: if moved { Some(MetricChange::of(*scores)) } else { None },
            mean_before: defined(before.mean),
            mean_after: defined(after.mean),
            sd_before: defined(before.sd),
            sd_after: defined(after.sd),
            energy_unbiased: found.energy,
            p_holm: Some(found.p_value),
        });
    }
    let drifted = counts(&evidence.together, false) || metrics.iter().any(|shift| shift.moved);
    if !drifted {
        for shift in &mut metrics {
            shift.p_holm = None;
        }
    }
    metrics.sort_by(|a, b| b.moved.cmp(&a.moved).then(b.energy_unbiased.total_cmp(&a.energy_unbiased)));
    Ok(Drift {
        drifted,
        identical,
        paired,
        n_baseline: baseline.len(),
        n_current: current.len(),
        n_shared: pairs.len(),
        n_changed,
        energy_unbiased: evidence.together.energy,
        p_value: evidence.least_p_value(),
        level: options.level,
        min_effect: options.least_effect(paired),
        metrics,
        warnings,
    })
}
