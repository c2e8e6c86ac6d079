//! `pcgkit list`.

pub(crate) mod report;

use crate::Result;
use crate::commands::shared::options::SourceArgs;
use crate::runner::{CommandOptions, Context, FromArguments, Job};

const EXAMPLES: &str = "\
Examples:
  pcgkit list
  pcgkit list cave --json
  pcgkit list levels/";

/// Show the generators and metrics, or one source's parameters and metrics
#[derive(clap::Args, FromArguments)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Options {
    /// The source to describe
    source: Option<String>,
    #[command(flatten)]
    sources: SourceArgs,
}

impl CommandOptions for Options {
    const NAME: &str = "list";
    const HAS_FIGURES: bool = false;

    fn writes_report(&self) -> bool {
        false
    }

    fn prepare(self, context: &mut Context) -> Result<Job> {
        let report = match &self.source {
            Some(source) => report::one(&context.source(source, &self.sources)?)?,
            None => report::everything(&context.configured(&self.sources)?)?,
        };
        Ok(Box::new(move || Ok(report)))
    }
}
