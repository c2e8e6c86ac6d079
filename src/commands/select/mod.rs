//! `pcgkit select`.

mod figure;
pub(crate) mod method;
mod report;

use self::method::{SelectOptions, select_with};
use self::report::report;
use crate::Result;
use crate::commands::shared::comparison::{ComparedSources, Footprint};
use crate::commands::shared::options::{MeasureArgs, OutputsArgs, ScaleArgs};
use crate::report::Outputs;
use crate::runner::{CommandOptions, Context, FromArguments, Job};
use crate::sample::check_exemplar;

/// The complete rows, their whitened values, and those again in a tree with its boxes.
const FOOTPRINT: Footprint = Footprint { copies: 4, bytes_per_row: 96 };

const EXAMPLES: &str = "\
Examples:
  pcgkit select platformer markov --metric negative_space,linearity,leniency,jumps
  pcgkit select levels/ platformer --exemplar mario-1-1";

/// Choose levels to show without picking cherries: the closest to a reference, and the furthest from it
#[derive(clap::Args, FromArguments)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Options {
    /// What to compare with: a generator with any settings, a corpus or a table
    #[arg(value_name = "REF")]
    reference: String,
    /// What to choose from: a generator with any settings, a corpus or a table
    #[arg(value_name = "SOURCE")]
    candidate: String,
    /// Also find the candidates closest to and furthest from this level of REF
    #[arg(long, value_name = "ID")]
    exemplar: Option<String>,
    #[command(flatten)]
    units: ScaleArgs,
    #[command(flatten)]
    outputs: OutputsArgs,
    #[command(flatten)]
    measure: MeasureArgs,
}

impl CommandOptions for Options {
    const NAME: &str = "select";
    const NAMING: &[&str] = &["reference", "candidate", "metric"];
    const OUTPUTS: Outputs = Outputs { tables: &["", "candidates", "references"], ..Outputs::MAIN };

    fn prepare(self, context: &mut Context) -> Result<Job> {
        let sets =
            ComparedSources::open(&[self.reference, self.candidate], &self.outputs, &self.measure, FOOTPRINT, context)?;
        if let Some(id) = &self.exemplar {
            check_exemplar(id, &sets.sources[0], sets.samples)?;
        }
        let options = SelectOptions { exemplar: self.exemplar, scale: self.units.scale };
        Ok(Box::new(move || {
            let mut samples = sets.sample()?;
            let reference = samples.remove(0);
            let candidate = samples.remove(0);
            report(select_with(&reference, &candidate, &options, &sets.progress)?, [reference, candidate])
        }))
    }
}
