//! `pcgkit edistance`.

use super::options::{self, MeasureArgs};
use super::{Context, Job};
use crate::analysis::{EdistanceOptions, Scale, edistance};
use crate::report::commands::edistance::report;
use crate::{Result, bail};

const MOST_REPEATS: usize = 10_000_000;
const EXAMPLES: &str = "\
Examples:
  pcgkit edistance cave cave:isc=0.31 cave:itr=5
  pcgkit edistance levels/original levels/notch levels/ore --metric linearity,leniency,jumps,negative_space
  pcgkit edistance before.csv after.csv --permutations 9999 --splits 0
  pcgkit edistance platformer markov --scale reference --tile-kl --compression";

/// Test how far each candidate's output lies from a reference, in all metrics at once
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The generator, corpus or table to compare with
    reference: String,
    /// The generators, corpora or tables to judge
    #[arg(required = true)]
    candidates: Vec<String>,
    /// Samples of each generator; a corpus or a table is read whole
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = options::count)]
    samples: usize,
    /// Whose standard deviation is each metric's unit: that of each pair of sets, or one for all candidates
    #[arg(long, default_value = "pooled", value_parser = options::scale())]
    scale: Scale,
    /// Permutations in each test; 0 for no test
    #[arg(long, value_name = "N", default_value_t = 999)]
    permutations: usize,
    /// Random splits of the reference against itself, for the baseline row; 0 for none
    #[arg(long, value_name = "N", default_value_t = 10)]
    splits: usize,
    /// Also give the KL divergence of the tile patterns
    #[arg(long)]
    tile_kl: bool,
    /// The side of those patterns; implies --tile-kl [default: 3]
    #[arg(long, value_name = "N", value_parser = options::count)]
    pattern_size: Option<usize>,
    /// Also give the compression distance between levels
    #[arg(long)]
    compression: bool,
    #[command(flatten)]
    measure: MeasureArgs,
}

impl Args {
    pub fn prepare(self, context: &mut Context) -> Result<Job> {
        if self.permutations.max(self.splits) > MOST_REPEATS {
            bail!("--permutations and --splits must be in 0..{MOST_REPEATS}");
        }
        let surveys =
            context.surveys(&[vec![self.reference], self.candidates].concat(), &self.measure, self.samples)?;
        let options = EdistanceOptions {
            scale: self.scale,
            permutations: self.permutations,
            splits: self.splits,
            seed: self.measure.sources.seed,
            pattern_size: self.pattern_size.or(self.tile_kl.then_some(3)),
            compression: self.compression,
        };
        Ok(Box::new(move || {
            let samples = surveys.iter().map(|survey| survey.samples(self.samples)).collect::<Result<Vec<_>>>()?;
            report(edistance(&samples[0], &samples[1..], &options)?)
        }))
    }
}
