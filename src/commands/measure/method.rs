//! What a set of samples looks like, metric by metric.

use pcgkit_stats::grouped::mean_and_interval;
use pcgkit_stats::summary::{Summary, defined};
use rayon::prelude::*;
use serde::Serialize;

use crate::sample::{Magnitude, Tally};
use crate::{Interval, Result, Samples, Status};

const LISTED_FAILURES: usize = 20;
const LISTED_LOSSES: usize = 12;

/// The result of [`overview`].
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Overview {
    /// The source, with its settings.
    pub source: String,
    /// How many samples there are, failed ones included.
    pub samples: usize,
    /// How many failed.
    pub n_failed: usize,
    /// Each metric's summary.
    pub metrics: Vec<MetricOverview>,
    /// The first twenty failures.
    pub failures: Vec<FailedSample>,
    /// The first twelve levels that cannot be won, if a game was asked whether they can.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub lost: Vec<LostLevel>,
    /// What the reader should know.
    #[serde(skip)]
    pub warnings: Vec<String>,
}

/// The defined values of one metric.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct MetricOverview {
    /// Its name.
    pub metric: String,
    /// How many samples define it.
    pub n: usize,
    /// How many ran but left it undefined.
    pub n_undefined: usize,
    /// The mean. Where there are runs, it is the mean of their means.
    pub mean: Option<f64>,
    /// The 95% interval of the mean.
    pub ci: Option<Interval>,
    /// The sample standard deviation.
    pub sd: Option<f64>,
    /// The least value.
    pub min: Option<f64>,
    /// The greatest value.
    pub max: Option<f64>,
}

/// A sample that gave no measurements.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct FailedSample {
    /// Its id.
    pub id: String,
    /// Its seed, if it has one.
    pub seed: Option<u32>,
    /// How it ended.
    pub status: Status,
    /// Why.
    pub message: String,
}

/// A level that cannot be won.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct LostLevel {
    /// Its id.
    pub id: String,
    /// Its seed, if it has one.
    pub seed: Option<u32>,
    /// What keeps the player from winning.
    pub reason: String,
}

/// Summarises each metric, and counts what is undefined or failed. It is an error if every sample failed.
pub fn overview(samples: &Samples) -> Result<Overview> {
    let tally = Tally::of(samples);
    let units = samples.labels().units();
    let metrics = samples.metrics().par_iter().zip(samples.columns()).map(|(spec, column)| {
        let mut summary = Summary::of(column);
        if !Magnitude::of(&[summary.min, summary.max]).is_usable() {
            summary.mean = f64::NAN;
            summary.sd = f64::NAN;
        }
        let (mean, ci) = if summary.mean.is_nan() {
            (f64::NAN, None)
        } else {
            mean_and_interval(column, units.as_ref(), spec.may_be_a_rate())
        };
        MetricOverview {
            metric: spec.name.clone(),
            n: summary.n,
            n_undefined: (tally.total - summary.n).saturating_sub(tally.failed),
            mean: defined(mean),
            ci: ci.map(|interval| interval.map(|end| spec.clamp(end))),
            sd: defined(summary.sd),
            min: defined(summary.min),
            max: defined(summary.max),
        }
    });
    let metrics: Vec<MetricOverview> = metrics.collect();
    let mut warnings = tally.warnings_at_any_magnitude()?;
    for MetricOverview { metric, min, max, .. } in &metrics {
        let ends = [min.unwrap_or_default(), max.unwrap_or_default()];
        if let Err(error) = Magnitude::of(&ends).check(metric, samples.name()) {
            warnings.push(format!("{error}. Until then it has no mean and no sd"));
        }
    }
    let failures = samples.measured.messages.iter().take(LISTED_FAILURES).map(|(&row, message)| FailedSample {
        id: samples.id(row),
        seed: samples.seed(row),
        status: samples.status(row),
        message: message.clone(),
    });
    Ok(Overview {
        source: samples.name().into(),
        samples: tally.total,
        n_failed: tally.failed,
        metrics,
        failures: failures.collect(),
        lost: lost_levels(samples),
        warnings,
    })
}

fn lost_levels(samples: &Samples) -> Vec<LostLevel> {
    let playable = samples.column("playable").unwrap_or_default();
    let rows: Vec<usize> = (0..playable.len()).filter(|&row| playable[row] == 0.0).take(LISTED_LOSSES).collect();
    let explained =
        |row| Some(LostLevel { id: samples.id(row), seed: samples.seed(row), reason: samples.reason(row)? });
    rows.into_par_iter().filter_map(explained).collect()
}
