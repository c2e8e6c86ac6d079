//! Which metrics carry a difference.

use pcgkit_stats::energy::units::{Sample, p_of_units};
use pcgkit_stats::energy::{self, Energy};
use pcgkit_stats::scale::Standardised;
use pcgkit_stats::summary::{ALPHA, Summary};
use serde::Serialize;

use crate::commands::shared::sets::Set;
use crate::{MetricSpec, Result};

/// The 95% point of chi-squared with one degree of freedom. For large samples of one distribution, whatever
/// it is, the e-distance exceeds its own mean by this factor at most 5% of the time.
const CLEAR: f64 = 3.84;

/// How far a candidate lies from the reference in one metric alone.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct MetricDifference {
    /// The metric.
    pub metric: String,
    /// Its mean in the reference, in its own units.
    pub mean_reference: f64,
    /// Its mean in the candidate.
    pub mean_candidate: f64,
    /// What it was divided by.
    pub unit: f64,
    /// The unbiased energy distance along it.
    pub energy_unbiased: Option<f64>,
    /// Its part, from 0 to 1, in the sum of those distances that are positive.
    pub share: Option<f64>,
    /// Whether the distance is clearly more than chance would give.
    pub stands_out: bool,
}

pub(super) fn by_metric(
    metrics: &[MetricSpec],
    reference: &Set,
    candidate: &Set,
    scaled: &Standardised,
) -> Result<Vec<MetricDifference>> {
    let distances = energy::by_metric(&scaled.reference, &scaled.candidate)?;
    let excess = |energy: &Energy| energy.unbiased.map(|unbiased| unbiased.max(0.0));
    let total: f64 = distances.iter().filter_map(excess).sum();
    let holds_over_units = |metric: usize, energy: &Energy| {
        let first = Sample { columns: &[&scaled.reference[metric]], units: reference.units.as_ref() };
        let second = Sample { columns: &[&scaled.candidate[metric]], units: candidate.units.as_ref() };
        (first.units.is_none() && second.units.is_none()) || p_of_units(first, second, energy.energy_distance) <= ALPHA
    };
    let difference = |(metric, energy): (usize, &Energy)| MetricDifference {
        metric: metrics[metric].name.clone(),
        mean_reference: Summary::of(&reference.columns[metric]).mean,
        mean_candidate: Summary::of(&candidate.columns[metric]).mean,
        unit: scaled.units[metric],
        energy_unbiased: energy.unbiased,
        share: if total > 0.0 { excess(energy).map(|excess| excess / total) } else { None },
        // The bias of the plain statistic is what equal distributions give on average.
        stands_out: energy
            .unbiased
            .is_some_and(|unbiased| energy.energy_distance > CLEAR * (energy.energy_distance - unbiased))
            && holds_over_units(metric, energy),
    };
    Ok(distances.iter().enumerate().map(difference).collect())
}
