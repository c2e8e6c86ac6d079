//! `pcgkit run`.

mod saved_report;

use std::path::PathBuf;

pub(crate) use self::saved_report::SavedReport;
use crate::io::BaseFolder;
use crate::report::Outputs;
use crate::runner::{Arguments, CommandOptions, Context, FromArguments, Job, Recording, Sharding};
use crate::{Result, study};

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
#[derive(clap::Args, FromArguments)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Options {
    /// A study in TOML, or a report in JSON
    #[arg(value_name = "STUDY|REPORT")]
    source: PathBuf,
    /// Let a report start the programs that it names
    #[arg(long)]
    allow_exec: bool,
}

impl CommandOptions for Options {
    const NAME: &str = "run";
    const RECORDING: Recording = Recording::Study;
    const OUTPUTS: Outputs = Outputs { tables: &[], figures: &[], files: &["run.html"] };

    fn sharding(&self) -> Sharding {
        Sharding::Possible
    }

    /// The file is a study. If it were a report, the runner would have taken that report's command in place of this.
    fn prepare(self, context: &mut Context) -> Result<Job> {
        study::prepare(&self.source, context)
    }
}

/// The report to repeat, if these are the arguments of a `run` that names one.
pub(crate) fn saved_report_in(arguments: &Arguments, base: &BaseFolder) -> Result<Option<SavedReport>> {
    if arguments.definition.name != Options::NAME {
        return Ok(None);
    }
    let options: Options = arguments.read()?;
    SavedReport::read(&options.source, base, options.allow_exec)
}
