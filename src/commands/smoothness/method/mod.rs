//! Smoothness: how evenly a parameter moves a metric.
//!
//! This is section III of Cook, Colton, Gow and Smith, "General Analytical Techniques For
//! Parameter-Based Procedural Content Generators". We add error bars, a score without units and a
//! description of the shape. Where the points are unevenly spaced, which the paper's never are, each
//! gradient counts in the standard deviation by the width of its segment.

mod curve;
mod finding;
mod shape;
mod usable;

use pcgkit_stats::summary::defined;
use serde::Serialize;

pub use self::curve::{Curve, CurvePoint, Stretch};
pub use self::usable::UsableBand;
use crate::commands::shared::defaults;
use crate::commands::shared::sweep::{Profile, Sweep, check_steps, chord_error};
use crate::sample::Tally;
use crate::source::Swept;
use crate::{Interval, ParamRange, Result, Sampler};

/// The settings of [`smoothness`].
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct SmoothnessOptions {
    /// The parameters to sweep, one at a time; none means all that are not fixed.
    pub params: Vec<ParamRange>,
    /// Points along each parameter.
    pub steps: usize,
    /// Samples at each point.
    pub samples: usize,
    /// How many points may be added to each parameter where its curves bend.
    pub refine_points: usize,
    /// Bands in which metrics should stay.
    pub usable: Vec<UsableBand>,
}

impl Default for SmoothnessOptions {
    fn default() -> Self {
        Self {
            params: Vec::new(),
            steps: defaults::STEPS,
            samples: defaults::SAMPLES_PER_STEP,
            refine_points: 0,
            usable: Vec::new(),
        }
    }
}

impl SmoothnessOptions {
    /// Refuses what [`smoothness`] would, without sampling, and announces its samples.
    pub(crate) fn check(&self, sampler: &Sampler) -> Result<()> {
        check_steps(self.steps, self.refine_points)?;
        let params = sampler.source().swept(&self.params)?;
        for usable in &self.usable {
            usable.check(&sampler.metrics())?;
        }
        sampler.check_size(self.steps + self.refine_points, self.samples)?;
        sampler.announce(self.most_points(&params) * self.samples);
        Ok(())
    }

    fn most_points<'a>(&self, params: impl IntoIterator<Item = &'a Swept>) -> usize {
        let added = |param: &Swept| if param.spec.is_categorical() { 0 } else { self.refine_points };
        params.into_iter().map(|param| param.spec.steps(self.steps).len() + added(param)).sum()
    }
}

/// The result of [`smoothness`].
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Smoothness {
    /// The generator, with its settings.
    pub source: String,
    /// A curve for each parameter and metric, the metrics changing fastest.
    pub curves: Vec<Curve>,
    /// What the reader should know.
    #[serde(skip)]
    pub warnings: Vec<String>,
}

/// Sweeps each parameter with the others held, and describes how each metric's mean follows it.
pub fn smoothness(sampler: &Sampler, options: &SmoothnessOptions) -> Result<Smoothness> {
    options.check(sampler)?;
    let metrics = sampler.metrics();
    let mut tally = Tally::default();
    let params = sampler.source().swept(&options.params)?;
    let mut curves_by_param = vec![Vec::new(); params.len()];
    for group in sampler.groups(params.len(), options.most_points(&params), options.samples) {
        let members: Vec<&Swept> = group.iter().map(|&number| &params[number]).collect();
        let sweeps = Sweep::run_together(sampler, &members, options.steps, 0..options.samples as u64, &mut tally)?;
        for (number, mut sweep) in group.into_iter().zip(sweeps) {
            sweep.refine(options.refine_points, chord_error, &mut tally)?;
            for (index, metric) in metrics.iter().enumerate() {
                let band = UsableBand::band_for(&options.usable, metric);
                curves_by_param[number].push(Curve::new(&sweep, index, metric, band));
            }
        }
    }
    let curves = curves_by_param.into_iter().flatten().collect();
    Ok(Smoothness { source: sampler.source().label(), curves, warnings: tally.warnings()? })
}

/// The change of the mean per unit of the parameter, from a point to the next.
fn gradient(profile: &Profile, means: &[f64], segment: usize) -> f64 {
    (means[segment + 1] - means[segment]) / (profile.values[segment + 1] - profile.values[segment])
}

/// The paper's measure: the population standard deviation of the gradients, here with its interval.
fn gradient_sd(profile: &Profile, segments: &[usize]) -> (Option<f64>, Option<Interval>) {
    if segments.is_empty() {
        return (None, None);
    }
    let length: f64 = segments.iter().map(|&segment| profile.width(segment)).sum();
    let variance = |means: &[f64]| {
        let weighted =
            || segments.iter().map(|&segment| (profile.width(segment) / length, gradient(profile, means, segment)));
        let mean: f64 = weighted().map(|(weight, gradient)| weight * gradient).sum();
        weighted().map(|(weight, gradient)| weight * (gradient - mean).powi(2)).sum::<f64>()
    };
    let Some(sd) = defined(variance(profile.means()).sqrt()) else {
        return (None, None);
    };
    // Noise can only raise the estimate. The interval allows for that, and still holds the estimate itself.
    let interval =
        profile.jackknife.interval(variance).map(|interval| interval.map(|variance| variance.max(0.0).sqrt()));
    (Some(sd), interval.map(|Interval { low, high }| Interval { low: low.min(sd), high: high.max(sd) }))
}
