//! A setting, confirmed on seeds that played no part in choosing it.

use pcgkit_core::words;
use pcgkit_stats::summary::{Summary, defined, is_rate};
use serde::Serialize;

use super::Target;
use super::target::Band;
use super::trial::LEAST_DEFINED;
use crate::{GeneratorSource, Interval, Samples, Value};

/// Settings, and how they do on fresh seeds.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Solution {
    /// The generator with these settings, as the words of a command line.
    pub source: String,
    /// The value of each tuned parameter.
    #[serde(serialize_with = "crate::commands::shared::as_map")]
    pub params: Vec<(String, Value)>,
    /// Whether the mean output meets every target.
    pub met: bool,
    /// The share of single outputs that meet every target. Undefined and failed ones do not.
    pub share_meeting: f64,
    /// Each target's outcome.
    pub targets: Vec<TargetOutcome>,
    /// Every parameter's value.
    #[serde(skip)]
    pub(crate) values: Vec<f64>,
}

/// How one target fares.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct TargetOutcome {
    /// The target as it was written.
    pub target: String,
    /// Its metric.
    pub metric: String,
    /// The least mean that meets it, if there is one.
    pub low: Option<f64>,
    /// The greatest.
    pub high: Option<f64>,
    /// How many fresh samples define the metric.
    pub n: usize,
    /// How many ran but left it undefined.
    pub n_undefined: usize,
    /// How many failed.
    pub n_failed: usize,
    /// The mean.
    pub mean: Option<f64>,
    /// Its 95% interval.
    pub ci: Option<Interval>,
    /// The sample standard deviation.
    pub sd: Option<f64>,
    /// Whether the mean meets the target, and at least half of the samples are defined.
    pub met: bool,
    /// The share of single outputs that meet it.
    pub share_meeting: f64,
}

impl TargetOutcome {
    /// Whether the target was missed by so little that other seeds might have met it.
    pub(in crate::commands::tune) fn is_within_noise(&self) -> bool {
        let reaches =
            |ci: Interval| self.low.is_none_or(|low| low <= ci.high) && self.high.is_none_or(|high| ci.low <= high);
        self.ci.is_some_and(reaches) && self.n >= self.n_undefined + self.n_failed
    }

    /// Says so if the target is narrower than the interval of the mean, so that meeting it is partly luck.
    pub(super) fn tightness_warning(&self) -> Option<String> {
        let tolerance = (self.high? - self.low?) / 2.0;
        let margin = (self.ci?.high - self.ci?.low) / 2.0;
        if margin <= tolerance || tolerance <= 0.0 || self.sd? == 0.0 || !self.is_within_noise() {
            return None;
        }
        // With room for the search's own error.
        let needed = (2.0 * self.n as f64 * (margin / tolerance).powi(2) / 100.0).ceil() * 100.0;
        Some(format!(
            "the tolerance of `{}` (±{}) is too tight for the noise: {} has an sd of {}, so {} fix its mean only to ±{}; \
             widen the target, or raise --samples to {} and --budget with it",
            self.target,
            words::short(tolerance),
            self.metric,
            words::short(self.sd?),
            words::count(self.n, "sample"),
            words::short(margin),
            words::thousands(needed as usize),
        ))
    }
}

impl Solution {
    pub(super) fn judge(
        source: &GeneratorSource,
        tuned: &[usize],
        values: &[f64],
        fresh: &Samples,
        targets: &[Target],
        bands: &[Band],
    ) -> Self {
        let meets = |band: &Band, row: usize| band.miss(fresh.columns()[band.column][row]) <= 0.0;
        let share = |test: &dyn Fn(usize) -> bool| {
            (0..fresh.len()).filter(|&row| test(row)).count() as f64 / fresh.len() as f64
        };
        let n_failed = crate::sample::Tally::of(fresh).failed;
        let outcome = |(target, band): (&Target, &Band)| {
            let column = &fresh.columns()[band.column];
            let summary = Summary::of(column);
            TargetOutcome {
                target: target.to_string(),
                metric: target.metric().into(),
                low: defined(band.low),
                high: defined(band.high),
                n: summary.n,
                n_undefined: (fresh.len() - summary.n).saturating_sub(n_failed),
                n_failed,
                mean: defined(summary.mean),
                ci: summary
                    .mean_interval(fresh.metrics()[band.column].may_be_a_rate() && is_rate(column))
                    .map(|interval| interval.map(|end| fresh.metrics()[band.column].clamp(end))),
                sd: defined(summary.sd),
                met: band.miss(summary.mean) <= 0.0 && summary.n as f64 >= LEAST_DEFINED * fresh.len() as f64,
                share_meeting: share(&|row| meets(band, row)),
            }
        };
        let targets: Vec<TargetOutcome> = targets.iter().zip(bands).map(outcome).collect();
        let named = source.named(values);
        Self {
            source: source.arguments_at(values),
            params: tuned.iter().map(|&index| named[index].clone()).collect(),
            met: targets.iter().all(|target| target.met),
            share_meeting: share(&|row| bands.iter().all(|band| meets(band, row))),
            targets,
            values: values.into(),
        }
    }
}
