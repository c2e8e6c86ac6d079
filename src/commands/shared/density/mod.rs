//! Kernel density estimates of an expressive range, and corner plots of them, after Summerville, "Expanding
//! Expressive Range: Evaluation Methodologies for Procedural Content Generation", Figures 1b and 2.
//!
//! Beyond the paper, estimates are reflected at a metric's bounds and smoothed over the steps of a count.

mod remarks;

use std::fmt;
use std::str::FromStr;

use pcgkit_core::suggest;
use pcgkit_stats::kde::{Density, Enclose, Note, Options, Rule, Variable};
use serde::Serialize;

use super::sets::Set;
use crate::{Error, MetricSpec, Result, bail};

/// The paper's contours.
const PERCENTS: [f64; 3] = [25.0, 50.0, 75.0];
const FACTORS: std::ops::RangeInclusive<f64> = 1e-6..=100.0;

/// How wide the kernel is. It parses from `plugin`, `scott`, `silverman` or a number.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
#[non_exhaustive]
pub enum Bandwidth {
    /// Sheather and Jones's rule for one metric, and `Hpi` of R's ks for two.
    #[default]
    Plugin,
    /// Scott's rule.
    Scott,
    /// Silverman's rule, as in SciPy.
    Silverman,
    /// The kernel's covariance is the sample's times the square of this number.
    Factor(f64),
}

impl FromStr for Bandwidth {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text {
            "plugin" => Ok(Self::Plugin),
            "scott" => Ok(Self::Scott),
            "silverman" => Ok(Self::Silverman),
            _ => {
                let Ok(factor) = text.parse() else {
                    bail!("it must be a rule or a number{}", suggest::hint(text, ["plugin", "scott", "silverman"]));
                };
                let bandwidth = Self::Factor(factor);
                bandwidth.rule()?;
                Ok(bandwidth)
            }
        }
    }
}

impl fmt::Display for Bandwidth {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Plugin => f.write_str("plugin"),
            Self::Scott => f.write_str("scott"),
            Self::Silverman => f.write_str("silverman"),
            Self::Factor(factor) => factor.fmt(f),
        }
    }
}

impl Serialize for Bandwidth {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl Bandwidth {
    fn rule(self) -> Result<Rule> {
        Ok(match self {
            Self::Plugin => Rule::Plugin,
            Self::Scott => Rule::Scott,
            Self::Silverman => Rule::Silverman,
            Self::Factor(factor) if FACTORS.contains(&factor) => Rule::Factor(factor),
            Self::Factor(_) => {
                bail!("a bandwidth is a multiple of the standard deviation, in {}..{}", FACTORS.start(), FACTORS.end())
            }
        })
    }
}

/// What a contour holds its share of.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ContourBasis {
    /// The rows, as in R's ks.
    #[default]
    Rows,
    /// The estimate's mass, which gives larger regions.
    Mass,
}

/// How [`kde`](crate::analysis::kde) and [`corner`](crate::analysis::corner) estimate.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct DensityOptions {
    /// How wide the kernel is.
    pub bandwidth: Bandwidth,
    /// What the contours hold their share of.
    pub contours: ContourBasis,
}

impl DensityOptions {
    /// The estimator's settings for this bandwidth, on its default grid.
    pub(crate) fn numerics(&self) -> Result<Options> {
        let rule = self.bandwidth.rule().map_err(|error| error.about_option("bandwidth"))?;
        Ok(Options { rule, ..Options::default() })
    }
}

/// The region in which the density is at least some level.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Contour {
    /// The share that it holds: 25, 50 or 75.
    pub percent: u32,
    /// The density on its edge.
    pub level: f64,
    /// The expressive volume: its area, or its length for one metric.
    pub area: f64,
    #[serde(skip)]
    pub(crate) outlines: Vec<Vec<(f64, f64)>>,
}

/// The density of one set in one or two metrics. If one of them is constant there is none, but a spike.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct DensityEstimate {
    /// The kernel's covariance matrix.
    pub bandwidth: Option<Vec<Vec<f64>>>,
    /// The contours from the innermost out.
    pub contours: Vec<Contour>,
    #[serde(skip)]
    pub(crate) density: Option<Density>,
    #[serde(skip)]
    notes: Vec<Note>,
}

impl DensityEstimate {
    pub(crate) fn new(variables: &[Option<&Variable>], options: Options, contours: ContourBasis) -> Self {
        let Some(variables) = variables.iter().copied().collect::<Option<Vec<_>>>() else {
            return Self { bandwidth: None, contours: Vec::new(), density: None, notes: Vec::new() };
        };
        let density = Density::estimate(&variables, options);
        let enclose = if contours == ContourBasis::Rows { Enclose::Rows } else { Enclose::Mass };
        let contours = density.contours(&PERCENTS, enclose).into_iter().map(|contour| Contour {
            percent: contour.percent as u32,
            level: contour.level,
            area: contour.area,
            outlines: contour.outlines,
        });
        Self {
            bandwidth: Some(density.kernel.covariance(variables.len())),
            contours: contours.collect(),
            notes: density.notes.clone(),
            density: Some(density),
        }
    }

    /// The area of each of the paper's contours, from the innermost out. A spike has none.
    pub(crate) fn areas(&self) -> [Option<f64>; PERCENTS.len()] {
        std::array::from_fn(|index| self.contours.get(index).map(|contour| contour.area))
    }
}

/// Each of a set's metrics, unless it is constant.
pub(crate) fn variables<'a>(set: &'a Set, metrics: &[MetricSpec]) -> Vec<Option<Variable<'a>>> {
    set.columns.iter().zip(metrics).map(|(values, spec)| Variable::new(values, spec.min, spec.max)).collect()
}
