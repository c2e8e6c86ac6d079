//! The result for one parameter and one metric.

use pcgkit_stats::summary::defined;
use serde::Serialize;

use super::shape::Shape;
use super::{finding, gradient, gradient_sd, usable};
use crate::commands::shared::sweep::Sweep;
use crate::source::Swept;
use crate::{Interval, MetricSpec, Value};

/// How many single outputs of each point are kept for the scatter plot.
const KEPT_OUTPUTS: usize = 500;

/// How one metric's mean follows one parameter. A boolean or a choice has no gradients and no shape.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Curve {
    /// The parameter.
    pub param: String,
    /// The metric.
    pub metric: String,
    /// The result in a sentence.
    pub finding: String,
    /// The population standard deviation of the gradients: 0 for a straight line.
    pub gradient_sd: Option<f64>,
    /// Its 95% interval.
    pub gradient_sd_ci: Option<Interval>,
    /// The steepest gradient, with its sign.
    pub max_gradient: Option<f64>,
    /// The segment that has it.
    pub steepest: Option<Interval>,
    /// The greatest mean less the least.
    pub impact: Option<f64>,
    /// Whether any two points differ by more than noise.
    pub has_effect: bool,
    /// 1 for a straight line, falling toward 0 as the change gathers in one place or turns back.
    pub score: Option<f64>,
    /// The values between which 90% of the change happens.
    pub working_range: Option<Interval>,
    /// Where the slope is surely under a tenth of the average.
    pub dead_ranges: Vec<Interval>,
    /// Where it is at least three times the average.
    pub cliffs: Vec<Interval>,
    /// The stretches between real turning points: more than one if the curve is not monotonic.
    pub stretches: Vec<Stretch>,
    /// The band in which the metric should stay, if one was given.
    pub usable_band: Option<Interval>,
    /// The ranges of the parameter that keep the mean in that band.
    pub usable: Vec<Interval>,
    /// Each sampled value, in rising order.
    pub points: Vec<CurvePoint>,
    #[serde(skip)]
    pub(crate) swept: Swept,
}

/// A range of a parameter over which a metric moves one way.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Stretch {
    /// Where it starts.
    pub low: f64,
    /// Where it ends.
    pub high: f64,
    /// Whether the metric rises with the parameter.
    pub rising: bool,
}

/// The samples at one value of a parameter.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct CurvePoint {
    /// The parameter's value.
    pub value: Value,
    /// How many samples define the metric.
    pub n: usize,
    /// How many ran but left it undefined.
    pub n_undefined: usize,
    /// How many failed.
    pub n_failed: usize,
    /// The mean, which the paper calls the centroid.
    pub mean: Option<f64>,
    /// The sample standard deviation.
    pub sd: Option<f64>,
    /// The 95% interval of the mean.
    pub ci: Option<Interval>,
    /// Two standard deviations to each side, within the metric's bounds.
    pub band: Option<Interval>,
    /// The gradient to the next point, if both are defined.
    pub gradient: Option<f64>,
    /// Its 95% interval.
    pub gradient_ci: Option<Interval>,
    #[serde(skip)]
    pub(crate) number: f64,
    #[serde(skip)]
    pub(crate) outputs: Vec<f64>,
}

impl Curve {
    pub(super) fn new(sweep: &Sweep, column: usize, metric: &MetricSpec, usable_band: Option<Interval>) -> Self {
        let profile = sweep.profile(column);
        let cells = sweep.cells(column);
        let failures = sweep.failures();
        let segments = if profile.spec.is_categorical() { Vec::new() } else { profile.segments() };
        let slope = |segment| gradient(&profile, profile.means(), segment);
        let within_bounds = |interval: Interval| {
            interval.map(|end| if profile.is_rate { end.clamp(0.0, 1.0) } else { metric.clamp(end) })
        };

        let points = profile.summaries.iter().enumerate().map(|(point, summary)| {
            let gradient = if segments.contains(&point) { Some(slope(point)) } else { None };
            let gradient_ci = || {
                let step = profile.values[point + 1] - profile.values[point];
                Some(profile.change_interval(point, point + 1)?.map(|change| change / step))
            };
            CurvePoint {
                value: profile.spec.value(profile.values[point]),
                n: summary.n,
                n_undefined: (cells[point].len() - summary.n).saturating_sub(failures[point]),
                n_failed: failures[point],
                mean: defined(summary.mean),
                sd: defined(summary.sd),
                ci: summary.mean_interval(profile.is_rate).map(within_bounds),
                band: Interval::around(summary.mean, 2.0 * summary.sd).map(within_bounds),
                gradient,
                gradient_ci: gradient.and_then(|_| gradient_ci()),
                number: profile.values[point],
                outputs: cells[point].iter().copied().take(KEPT_OUTPUTS).collect(),
            }
        });
        let steepest = segments.iter().copied().rev().max_by(|&a, &b| slope(a).abs().total_cmp(&slope(b).abs()));
        let (gradient_sd, gradient_sd_ci) = gradient_sd(&profile, &segments);
        let Shape { has_effect, score, working_range, dead_ranges, cliffs, stretches } = Shape::of(&profile);
        let mut curve = Self {
            param: profile.spec.name.clone(),
            metric: metric.name.clone(),
            finding: String::new(),
            gradient_sd,
            gradient_sd_ci,
            max_gradient: steepest.map(slope),
            steepest: steepest
                .map(|segment| Interval { low: profile.values[segment], high: profile.values[segment + 1] }),
            impact: defined(profile.impact),
            has_effect,
            score,
            working_range,
            dead_ranges,
            cliffs,
            stretches,
            usable_band,
            usable: usable_band.map(|band| usable::ranges(&profile, band)).unwrap_or_default(),
            points: points.collect(),
            swept: sweep.param.clone(),
        };
        curve.finding = finding::sentence(&curve);
        curve
    }
}
