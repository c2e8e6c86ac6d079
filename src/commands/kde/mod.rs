//! `pcgkit kde`.

mod figure;
pub(crate) mod method;
mod report;

use pcgkit_core::bail_option;

use self::method::kde_with;
use self::report::report;
use crate::Result;
use crate::commands::shared::comparison::DensityArgs;
use crate::commands::shared::sets::check_choice;
use crate::report::Outputs;
use crate::runner::{CommandOptions, Context, FromArguments, Job, Sharding};

const EXAMPLES: &str = "\
Examples:
  pcgkit kde cave cave:isc=0.33 --metric density,jaggedness
  pcgkit kde levels/original platformer --metric linearity,leniency --contours mass
  pcgkit kde metrics.csv --metric jumps --bandwidth scott";

/// Draw the smoothed density of sets in one or two metrics, with their volume and overlap
#[derive(clap::Args, FromArguments)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Options {
    #[command(flatten)]
    density: DensityArgs,
}

impl CommandOptions for Options {
    const NAME: &str = "kde";
    const NAMING: &[&str] = &["sources", "metric"];
    const OUTPUTS: Outputs = Outputs { tables: &["", "grid", "pairs", "overlap"], ..Outputs::MAIN };

    fn sharding(&self) -> Sharding {
        Sharding::Possible
    }

    fn prepare(self, context: &mut Context) -> Result<Job> {
        let sets = self.density.sets.open(context)?;
        if sets.has_named_metrics && sets.metrics.len() > 2 {
            bail_option!("metric", "kde takes one or two metrics; `pcgkit corner` draws any number");
        }
        check_choice(&sets.metrics)?;
        Ok(Box::new(move || {
            report(kde_with(&sets.sample()?, &self.density.options(), &sets.progress)?, self.density.sets.limits)
        }))
    }
}
