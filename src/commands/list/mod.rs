//! `pcgkit list`.

pub(crate) mod report;

use crate::Result;
use crate::cli::{Context, Job};
use crate::commands::shared::options::SourceArgs;

const EXAMPLES: &str = "\
Examples:
  pcgkit list
  pcgkit list cave --json
  pcgkit list levels/";

/// Show the generators and metrics, or one source's parameters and metrics
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The source to describe
    source: Option<String>,
    #[command(flatten)]
    sources: SourceArgs,
}

impl Args {
    pub fn prepare(self, context: &mut Context) -> Result<Job> {
        let report = match &self.source {
            Some(source) => report::one(&context.source(source, &self.sources)?)?,
            None => report::everything(&context.configured(&self.sources)?)?,
        };
        Ok(Box::new(move || Ok(report)))
    }
}
