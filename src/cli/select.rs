//! `pcgkit select`.

use super::options::{self, MeasureArgs};
use super::{Context, Job};
use crate::Result;
use crate::analysis::{Scale, SelectOptions, select};
use crate::report::commands::select::report;

const EXAMPLES: &str = "\
Examples:
  pcgkit select platformer markov --metric negative_space,linearity,leniency,jumps
  pcgkit select levels/ platformer --exemplar mario-1-1";

/// Choose levels to show without picking cherries: the closest to a reference, and the furthest from it
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The original content: a corpus, a generator or a table
    #[arg(value_name = "REF")]
    reference: String,
    /// The content to choose from
    #[arg(value_name = "CAND")]
    candidate: String,
    /// Also find the candidates closest to and furthest from this level of REF
    #[arg(long, value_name = "ID")]
    exemplar: Option<String>,
    /// Whose standard deviation is the unit of each metric
    #[arg(long, default_value = "pooled", value_parser = options::scale())]
    scale: Scale,
    /// Samples of each generator; a corpus or a table is read whole
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = options::count)]
    samples: usize,
    #[command(flatten)]
    measure: MeasureArgs,
}

impl Args {
    pub fn prepare(self, context: &mut Context) -> Result<Job> {
        let surveys = context.surveys(&[&self.reference, &self.candidate], &self.measure, self.samples)?;
        let scale = self.scale;
        Ok(Box::new(move || {
            let sets = [surveys[0].samples(self.samples)?, surveys[1].samples(self.samples)?];
            report(select(&sets[0], &sets[1], &SelectOptions { exemplar: self.exemplar, scale })?, sets, scale)
        }))
    }
}
