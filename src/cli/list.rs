//! `pcgkit list`.

use super::options::SourceArgs;
use super::{Context, Job};
use crate::Result;
use crate::report::commands::list;

const EXAMPLES: &str = "\
Examples:
  pcgkit list
  pcgkit list cave --json
  pcgkit list levels/";

/// Show the generators and metrics, or one source's parameters and metrics
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The source to describe
    source: Option<String>,
    #[command(flatten)]
    sources: SourceArgs,
}

impl Args {
    pub fn prepare(self, context: &mut Context) -> Result<Job> {
        let report = match &self.source {
            Some(source) => list::one(&context.source(source, &self.sources)?)?,
            None => list::everything(&context.configured(&self.sources)?)?,
        };
        Ok(Box::new(move || Ok(report)))
    }
}
