//! One metric's surface over two parameters.

use std::ops::Range;

use pcgkit_core::words;
use pcgkit_stats::interaction::interaction;
use pcgkit_stats::jackknife::Jackknife;
use pcgkit_stats::summary::{Summary, defined};
use serde::Serialize;

use super::Hotspot;
use crate::source::Swept;
use crate::{Interval, Samples, Status, Value};

/// A parameter with the values that it takes along one side of a surface.
#[derive(Debug, Clone)]
pub(crate) struct Side {
    pub param: Swept,
    pub values: Vec<f64>,
}

/// The mean of one metric over a grid of two parameters.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct ParamPair {
    /// The first parameter.
    pub param_a: String,
    /// The second.
    pub param_b: String,
    /// The metric.
    pub metric: String,
    /// The share of the variance of the cell means that row and column effects leave unexplained, corrected
    /// for noise: 0 if the effects just add up. `None` if the surface is flat or hardly defined.
    pub interaction: Option<f64>,
    /// Its 95% interval.
    pub interaction_ci: Option<Interval>,
    /// Whether the interaction is more than noise.
    pub interacts: bool,
    /// Where it concentrates, if it is real.
    pub hotspot: Option<Hotspot>,
    /// The result in a sentence.
    pub finding: String,
    /// The grid, with the second parameter changing fastest.
    pub cells: Vec<SurfaceCell>,
    #[serde(skip)]
    pub(crate) sides: [Side; 2],
}

/// The samples at one value of each parameter.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct SurfaceCell {
    /// The first parameter's value.
    pub value_a: Value,
    /// The second's.
    pub value_b: Value,
    /// How many samples define the metric.
    pub n: usize,
    /// How many ran but left it undefined.
    pub n_undefined: usize,
    /// How many failed.
    pub n_failed: usize,
    /// The mean.
    pub mean: Option<f64>,
    /// The sample standard deviation.
    pub sd: Option<f64>,
    /// The mean less what the two parameters would give if their effects just added up.
    pub residual: Option<f64>,
}

impl ParamPair {
    /// `rows` are those of `samples` that lie on the surface.
    pub(super) fn new([a, b]: [&Side; 2], samples: &Samples, rows: Range<usize>, metric: usize) -> (Self, Jackknife) {
        let columns = b.values.len();
        let each = rows.len() / (a.values.len() * b.values.len());
        let values: Vec<&[f64]> = samples.columns()[metric][rows.clone()].chunks(each).collect();
        let found = interaction(&values, columns);
        let cells = values.iter().zip(samples.measured.status[rows].chunks(each)).enumerate().map(
            |(cell, (values, status))| {
                let summary = Summary::of(values);
                let n_failed = status.iter().filter(|&&status| status != Status::Ok).count();
                SurfaceCell {
                    value_a: a.param.spec.value(a.values[cell / columns]),
                    value_b: b.param.spec.value(b.values[cell % columns]),
                    n: summary.n,
                    n_undefined: (each - summary.n).saturating_sub(n_failed),
                    n_failed,
                    mean: defined(summary.mean),
                    sd: defined(summary.sd),
                    residual: defined(found.residuals[cell]),
                }
            },
        );
        let mut pair = Self {
            param_a: a.param.spec.name.clone(),
            param_b: b.param.spec.name.clone(),
            metric: samples.metrics()[metric].name.clone(),
            interaction: found.share,
            interaction_ci: found.interval,
            interacts: found.is_real,
            hotspot: if found.is_real { Some(Hotspot::find(&found.residuals, [a, b])) } else { None },
            finding: String::new(),
            cells: cells.collect(),
            sides: [a.clone(), b.clone()],
        };
        pair.finding = pair.sentence();
        (pair, found.jackknife)
    }

    fn sentence(&self) -> String {
        let Self { param_a: a, param_b: b, metric, .. } = self;
        let gaps = self.cells.iter().filter(|cell| cell.n == 0).count();
        if gaps == self.cells.len() {
            return format!("{metric} is undefined for all values of {a} and {b}.");
        }
        let main = match (self.interaction, &self.hotspot) {
            (None, _) if gaps > 0 => {
                format!("{metric} is flat over {a} and {b}, or defined too seldom to show an interaction")
            }
            (None, _) => format!("{metric} is flat over {a} and {b}, so there is no interaction to measure"),
            (Some(_), None) => format!("{a} and {b} act on {metric} independently, as far as the samples show"),
            (Some(share), Some(hotspot)) => {
                let share = words::percent(share);
                let place = hotspot.words(&self.sides);
                format!("{share} of what {a} and {b} do to {metric} depends on their combination; {place}")
            }
        };
        if gaps == 0 {
            format!("{main}.")
        } else {
            format!("{main}; {gaps} of {} cells are undefined.", self.cells.len())
        }
    }
}
