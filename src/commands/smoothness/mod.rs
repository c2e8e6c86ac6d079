//! `pcgkit smoothness`.

mod figure;
pub(crate) mod method;
mod report;
mod strongest;

use self::method::{SmoothnessOptions, UsableBand, smoothness};
use self::report::report;
use crate::Result;
use crate::commands::shared::options::{MeasureArgs, SweepArgs};
use crate::commands::shared::{defaults, values};
use crate::report::Outputs;
use crate::runner::{CommandOptions, Context, FromArguments, Job, Sharding};

/// The most points that `--refine` adds to each parameter.
const REFINE_POINTS: usize = 10;

const EXAMPLES: &str = "\
Examples:
  pcgkit smoothness --param isc --metric density
  pcgkit smoothness cave:dl=3,bl=5,itr=6 --param isc=0.4..0.6 --metric connectedness --refine
  pcgkit smoothness --param isc --metric density --usable 0.2..0.8 --scatter
  pcgkit smoothness cave    All parameters against the default metrics";

/// Show what a parameter does to a metric, and how evenly
#[derive(clap::Args, FromArguments)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Options {
    /// A generator, with any settings
    #[arg(default_value = defaults::SOURCE)]
    source: String,
    #[command(flatten)]
    sweep: SweepArgs,
    /// Add points where the curve bends
    #[arg(long)]
    refine: bool,
    /// Add up to this many points to each parameter; implies --refine [default: 10]
    #[arg(long, value_name = "N", value_parser = values::whole)]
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

impl CommandOptions for Options {
    const NAME: &str = "smoothness";
    const OUTPUTS: Outputs = Outputs { figures: &["", "scatter"], ..Outputs::MAIN };

    fn sharding(&self) -> Sharding {
        if self.refine {
            Sharding::AdaptiveWith("refine")
        } else if self.refine_points.is_some_and(|points| points > 0) {
            Sharding::AdaptiveWith("refine-points")
        } else {
            Sharding::Possible
        }
    }

    fn prepare(self, context: &mut Context) -> Result<Job> {
        let sampler = context.sampler(&self.source, &self.measure)?;
        let options = SmoothnessOptions {
            params: self.sweep.param,
            steps: self.sweep.steps,
            samples: self.sweep.samples,
            refine_points: self.refine_points.unwrap_or(if self.refine { REFINE_POINTS } else { 0 }),
            usable: self.usable,
        };
        options.check(&sampler)?;
        Ok(Box::new(move || report(smoothness(&sampler, &options)?, sampler, self.scatter)))
    }
}
