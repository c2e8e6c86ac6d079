//! `pcgkit run`.

pub(crate) mod analyses;
pub(crate) mod claims;
pub(crate) mod items;
pub(crate) mod repeat;

use std::path::PathBuf;

pub(crate) use self::repeat::Earlier;
use crate::Result;
use crate::cli::{Context, Job};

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
pub(crate) struct Args {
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
        analyses::prepare(&self.source, context)
    }
}
