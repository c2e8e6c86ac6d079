//! `pcgkit corner`.

pub(crate) mod figure;
pub(crate) mod method;
pub(crate) mod report;

use self::method::corner;
use self::report::report;
use crate::Result;
use crate::cli::{Context, Job};
use crate::commands::shared::comparison::DensityArgs;

const EXAMPLES: &str = "\
Examples:
  pcgkit corner cave cave:isc=0.33
  pcgkit corner levels/original platformer --metric linearity,leniency,jumps,negative_space --samples 10000";

/// Draw the density of sets in every metric and every pair of metrics
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(flatten)]
    density: DensityArgs,
}

impl Args {
    pub fn prepare(self, context: &mut Context) -> Result<Job> {
        let sets = self.density.sets.open(context)?;
        Ok(Box::new(move || report(corner(&sets.sample()?, &self.density.options())?, self.density.sets.limits)))
    }
}
