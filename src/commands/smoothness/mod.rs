//! `pcgkit smoothness`.

pub(crate) mod figure;
pub(crate) mod method;
pub(crate) mod report;

use self::method::{SmoothnessOptions, UsableBand, smoothness};
use self::report::report;
use crate::Result;
use crate::cli::{Context, Job};
use crate::commands::shared::options::{self, MeasureArgs, SweepArgs};

const EXAMPLES: &str = "\
Examples:
  pcgkit smoothness --param isc --metric density
  pcgkit smoothness cave:dl=3,bl=5,itr=6 --param isc=0.4..0.6 --metric connectedness --refine
  pcgkit smoothness --param isc --metric density --usable 0.2..0.8 --scatter
  pcgkit smoothness cave    All parameters against the default metrics";

/// Show what a parameter does to a metric, and how evenly
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// A generator, with any settings
    #[arg(default_value = "cave")]
    source: String,
    #[command(flatten)]
    sweep: SweepArgs,
    /// Add points where the curve bends
    #[arg(long)]
    refine: bool,
    /// Add up to this many points to each parameter; implies --refine [default: 10]
    #[arg(long, value_name = "N", value_parser = options::whole)]
    refine_points: Option<usize>,
    /// Find the values that keep the metric's mean in this band
    #[arg(long, value_name = "[METRIC=]LOW..HIGH", value_delimiter = ',', allow_hyphen_values = true)]
    usable: Vec<UsableBand>,
    /// Also draw every single output
    #[arg(long)]
    scatter: bool,
    #[command(flatten)]
    measure: MeasureArgs,
}

impl Args {
    pub fn prepare(self, context: &mut Context) -> Result<Job> {
        let sampler = context.sampler(&self.source, &self.measure)?;
        let options = SmoothnessOptions {
            params: self.sweep.param,
            steps: self.sweep.steps,
            samples: self.sweep.samples,
            refine_points: self.refine_points.unwrap_or(if self.refine { 10 } else { 0 }),
            usable: self.usable,
        };
        options.check(&sampler)?;
        Ok(Box::new(move || report(smoothness(&sampler, &options)?, sampler, self.scatter)))
    }
}
