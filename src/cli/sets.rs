//! The options of the commands that draw several sets of output in shared axes.

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::Context;
use super::options::{self, MeasureArgs};
use crate::analysis::{Bandwidth, Contours, DensityOptions, check_limits};
use crate::{Interval, ParamRange, Result, Samples, Survey};

/// Which sets are drawn, and where the axes end. Flatten it last, since it starts a new heading in the help.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub(super) struct SetsArgs {
    /// Generators with any settings, corpora or tables
    #[arg(default_value = "cave")]
    sources: Vec<String>,
    /// Samples of each generator; a corpus or a table is read whole
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = options::count)]
    pub samples: usize,
    /// The ends of a metric's axis; repeat it, or separate them by commas
    #[arg(long, value_name = "METRIC=LOW..HIGH", value_delimiter = ',', value_parser = limits)]
    pub limits: Vec<(String, Interval)>,
    #[command(flatten)]
    pub measure: MeasureArgs,
}

impl SetsArgs {
    pub fn surveys(&self, context: &mut Context) -> Result<Vec<Survey>> {
        let surveys = context.surveys(&self.sources, &self.measure, self.samples)?;
        check_limits(&self.limits, &surveys[0].metrics())?;
        Ok(surveys)
    }

    pub fn sample(&self, surveys: &[Survey]) -> Result<Vec<Samples>> {
        surveys.iter().map(|survey| survey.samples(self.samples)).collect()
    }
}

fn limits(text: &str) -> Result<(String, Interval)> {
    let (metric, ends) = text.split_once('=').ok_or("write it as METRIC=LOW..HIGH")?;
    let (low, high) = ParamRange::parse_ends(ends)?;
    Ok((metric.trim().into(), Interval { low, high }))
}

/// How densities are estimated.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub(super) struct DensityArgs {
    /// plugin, scott, silverman, or the kernel's width as a multiple of the data's standard deviation
    #[arg(long, value_name = "RULE|NUMBER", default_value = "plugin", allow_negative_numbers = true)]
    bandwidth: Bandwidth,
    /// What the contours hold 25, 50 and 75% of: the samples, or the estimate
    #[arg(long, default_value = "rows", value_parser = contours())]
    contours: Contours,
}

impl DensityArgs {
    pub fn options(&self) -> DensityOptions {
        DensityOptions { bandwidth: self.bandwidth, contours: self.contours }
    }
}

fn contours() -> impl TypedValueParser<Value = Contours> {
    PossibleValuesParser::new(["rows", "mass"]).map(|name| if name == "rows" { Contours::Rows } else { Contours::Mass })
}
