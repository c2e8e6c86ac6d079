//! `pcgkit corner`.

mod figure;
pub(crate) mod method;
mod report;

use pcgkit_core::{bail_option, words};

use self::method::corner_with;
use self::report::report;
use crate::Result;
use crate::commands::shared::comparison::DensityArgs;
use crate::runner::{CommandOptions, Context, FromArguments, Job, Sharding};

/// In the largest PNG, a panel of so many is 75 pixels wide.
const MOST_METRICS: usize = 64;

const EXAMPLES: &str = "\
Examples:
  pcgkit corner cave cave:isc=0.33
  pcgkit corner levels/original platformer --metric linearity,leniency,jumps,negative_space --samples 10000";

/// Draw the density of sets in every metric and every pair of metrics
#[derive(clap::Args, FromArguments)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Options {
    #[command(flatten)]
    density: DensityArgs,
}

impl CommandOptions for Options {
    const NAME: &str = "corner";
    const NAMING: &[&str] = &["sources", "metric"];

    fn sharding(&self) -> Sharding {
        Sharding::Possible
    }

    fn prepare(self, context: &mut Context) -> Result<Job> {
        let sets = self.density.sets.open(context)?;
        let count = sets.metrics.len();
        if count > MOST_METRICS {
            bail_option!(
                "metric",
                "{} make {}, which no figure can show; name up to {MOST_METRICS} with --metric, or let `pcgkit range` \
                 rank the pairs",
                words::count(count, "metric"),
                words::count(count * (count + 1) / 2, "panel")
            );
        }
        Ok(Box::new(move || {
            report(corner_with(&sets.sample()?, &self.density.options(), &sets.progress)?, self.density.sets.limits)
        }))
    }
}
