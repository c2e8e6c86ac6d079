//! `pcgkit measure`.

pub(crate) mod figure;
pub(crate) mod method;
pub(crate) mod report;

use self::method::overview;
use crate::Result;
use crate::cli::{Context, Job};
use crate::commands::shared::options::{MeasureArgs, SizeArgs};

const EXAMPLES: &str = "\
Examples:
  pcgkit measure cave
  pcgkit measure cave:isc=0.45 --metric density,connectedness --samples 1e6
  pcgkit measure levels/ --legend mario-ai --metric density,tag:enemy
  pcgkit measure 'a.csv + b.csv'";

/// Measure each output of a source: a table with a row per sample, and histograms
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// A generator with any settings, a corpus or a table
    #[arg(default_value = "cave")]
    source: String,
    #[command(flatten)]
    size: SizeArgs,
    #[command(flatten)]
    measure: MeasureArgs,
}

impl Args {
    pub fn prepare(self, context: &mut Context) -> Result<Job> {
        let source = context.source(&self.source, &self.measure.sources)?;
        let survey = context.survey_of(&source, std::iter::empty(), &self.measure.metric, &self.measure)?;
        survey.check_size(self.size.samples)?;
        Ok(Box::new(move || {
            let samples = survey.sample(self.size.samples)?;
            report::report(overview(&samples)?, samples)
        }))
    }
}
