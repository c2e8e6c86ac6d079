//! `pcgkit measure`.

use super::options::{self, MeasureArgs};
use super::{Context, Job};
use crate::Result;
use crate::analysis::overview;
use crate::report::commands::measure;

const EXAMPLES: &str = "\
Examples:
  pcgkit measure cave
  pcgkit measure cave:isc=0.45 --metric density,connectedness --samples 1e6
  pcgkit measure levels/ --legend mario-ai --metric density,tag:enemy
  pcgkit measure 'a.csv + b.csv'";

/// Measure each output of a source: a table with a row per sample, and histograms
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// A generator with any settings, a corpus or a table
    #[arg(default_value = "cave")]
    source: String,
    /// Samples of a generator; a corpus or a table is read whole
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = options::count)]
    samples: usize,
    #[command(flatten)]
    measure: MeasureArgs,
}

impl Args {
    pub fn prepare(self, context: &mut Context) -> Result<Job> {
        let survey = context.surveys(&[&self.source], &self.measure, self.samples)?.remove(0);
        Ok(Box::new(move || {
            let samples = survey.samples(self.samples)?;
            measure::report(overview(&samples)?, samples)
        }))
    }
}
