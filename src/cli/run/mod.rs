//! `pcgkit run`.

mod items;
mod repeat;
mod study;

use std::path::PathBuf;

pub(super) use self::repeat::Earlier;
use super::{Context, Job};
use crate::Result;

const EXAMPLES: &str = "\
Examples:
  pcgkit run study.toml                              All its analyses, in one HTML report
  pcgkit run study.toml --store samples --shard 3/8  One part of their samples
  pcgkit run reports/measure-cave/measure.json       An earlier run again

A study is a pcgkit.toml with tables like this, whose keys are the command's options:
  [[analysis]]
  command = \"smoothness\"
  source = \"cave\"
  param = [\"isc\", \"itr\"]";

/// Run all the analyses of a study, or repeat an earlier run from its JSON report
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// A study in TOML, or a report in JSON
    #[arg(value_name = "STUDY|REPORT")]
    source: PathBuf,
    /// Let a report start the programs that it names
    #[arg(long)]
    allow_exec: bool,
}

impl Args {
    /// The run to repeat, if the file is a report.
    pub fn earlier(&self) -> Result<Option<Earlier>> {
        Earlier::read(&self.source, self.allow_exec)
    }

    pub fn prepare(self, context: &mut Context) -> Result<Job> {
        study::prepare(&self.source, context)
    }
}
