//! `pcgkit measure`.

mod categories;
mod figure;
pub(crate) mod method;
mod report;

use self::method::overview;
use crate::Result;
use crate::commands::shared::defaults;
use crate::commands::shared::options::{MeasureArgs, OutputsArgs};
use crate::runner::{CommandOptions, Context, FromArguments, Job, Sharding};

const EXAMPLES: &str = "\
Examples:
  pcgkit measure cave
  pcgkit measure cave:isc=0.45 --metric density,connectedness --samples 1e6
  pcgkit measure dungeon --seeds 20270101..20270131        Your own seeds, or a file of them
  pcgkit measure levels/ --legend mario-ai --metric density,tag:enemy
  pcgkit measure 'a.csv + b.csv'";

/// Measure each output of a source: a table with a row per sample, and histograms
#[derive(clap::Args, FromArguments)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Options {
    /// A generator with any settings, a corpus or a table
    #[arg(default_value = defaults::SOURCE)]
    source: String,
    #[command(flatten)]
    outputs: OutputsArgs,
    #[command(flatten)]
    measure: MeasureArgs,
}

impl CommandOptions for Options {
    const NAME: &str = "measure";

    fn sharding(&self) -> Sharding {
        Sharding::Possible
    }

    fn prepare(self, context: &mut Context) -> Result<Job> {
        let source = context.source(&self.source, &self.measure.sources)?;
        let count = self.outputs.size.count(std::slice::from_ref(&source), context)?;
        let (categories, metrics) = categories::split(&source, &self.measure.metric);
        let filter = self.outputs.filter.open(context)?;
        let filtered = if metrics.is_empty() && !categories.is_empty() {
            filter.survey_without_metrics(&source, &self.measure.sources, context)?
        } else {
            filter.survey(&source, &metrics, &self.measure, context)?
        };
        filtered.survey.check_size(count)?;
        filtered.survey.announce(count);
        Ok(Box::new(move || {
            let mut samples = filtered.sample(count)?;
            let categories = categories.iter().map(|name| categories::expand(&mut samples, name)).collect();
            report::report(overview(&samples)?, samples, categories)
        }))
    }
}
