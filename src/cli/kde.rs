//! `pcgkit kde`.

use super::sets::{DensityArgs, SetsArgs};
use super::{Context, Job};
use crate::analysis::kde;
use crate::report::commands::kde::report;
use crate::{Result, bail};

const EXAMPLES: &str = "\
Examples:
  pcgkit kde cave cave:isc=0.33 --metric density,jaggedness
  pcgkit kde levels/original platformer --metric linearity,leniency --contours mass
  pcgkit kde metrics.csv --metric jumps --bandwidth scott";

/// Draw the smoothed density of sets in one or two metrics, with their volume and overlap
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(flatten)]
    density: DensityArgs,
    #[command(flatten)]
    sets: SetsArgs,
}

impl Args {
    pub fn prepare(self, context: &mut Context) -> Result<Job> {
        let surveys = self.sets.surveys(context)?;
        if !self.sets.measure.metric.is_empty() && surveys[0].metrics().len() > 2 {
            bail!("kde takes one or two metrics; `pcgkit corner` draws any number");
        }
        Ok(Box::new(move || report(kde(&self.sets.sample(&surveys)?, &self.density.options())?, self.sets.limits)))
    }
}
