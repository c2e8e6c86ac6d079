//! `pcgkit corner`.

mod figure;
pub(crate) mod method;
mod report;

use self::method::corner;
use self::report::report;
use crate::Result;
use crate::commands::shared::comparison::DensityArgs;
use crate::runner::{CommandOptions, Context, FromArguments, Job, Sharding};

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
        Ok(Box::new(move || report(corner(&sets.sample()?, &self.density.options())?, self.density.sets.limits)))
    }
}
