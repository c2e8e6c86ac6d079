//! `pcgkit edistance`.

mod figure;
pub(crate) mod method;
mod report;

use pcgkit_stats::energy;

use self::method::{EdistanceOptions, edistance_with};
use self::report::report;
use crate::Result;
use crate::commands::shared::comparison::{ComparedSources, Footprint};
use crate::commands::shared::options::{MeasureArgs, OutputsArgs, ScaleArgs};
use crate::commands::shared::values;
use crate::report::Outputs;
use crate::runner::{CommandOptions, Context, FromArguments, Job, Sharding};

/// The side of the patterns that `--tile-kl` compares.
const PATTERN_SIZE: usize = 3;
/// The complete rows, their whitened values, and those again in order and in blocks.
const COPIES: usize = 5;
/// The least that a level takes, where the tiles are compared.
const BYTES_PER_LEVEL: usize = 400;

const EXAMPLES: &str = "\
Examples:
  pcgkit edistance cave cave:isc=0.31 cave:itr=5
  pcgkit edistance levels/original levels/notch levels/ore --metric linearity,leniency,jumps,negative_space
  pcgkit edistance before.csv after.csv --permutations 9999 --splits 0
  pcgkit edistance platformer markov --scale reference --tile-kl --compression";

/// Test how far each candidate's output lies from a reference, in all metrics at once
#[derive(clap::Args, FromArguments)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Options {
    /// What to compare with: a generator with any settings, a corpus or a table
    #[arg(value_name = "REF")]
    reference: String,
    /// What to judge: generators with any settings, corpora or tables
    #[arg(value_name = "SOURCE", required = true)]
    candidates: Vec<String>,
    #[command(flatten)]
    outputs: OutputsArgs,
    #[command(flatten)]
    units: ScaleArgs,
    /// Permutations in each test; 0 for no test
    #[arg(long, value_name = "N", default_value_t = EdistanceOptions::default().permutations, value_parser = values::whole)]
    permutations: usize,
    /// Random splits of the reference against itself, for the held-out row; 0 for none
    #[arg(long, value_name = "N", default_value_t = EdistanceOptions::default().splits, value_parser = values::whole)]
    splits: usize,
    /// Also give the KL divergence of the tile patterns
    #[arg(long)]
    tile_kl: bool,
    /// The side of the tile patterns, in tiles; implies --tile-kl [default: 3]
    #[arg(long, value_name = "N", value_parser = values::count)]
    pattern_size: Option<usize>,
    /// Also give the compression distance between levels
    #[arg(long)]
    compression: bool,
    #[command(flatten)]
    measure: MeasureArgs,
}

impl CommandOptions for Options {
    const NAME: &str = "edistance";
    const NAMING: &[&str] = &["reference", "candidates", "metric"];
    const OUTPUTS: Outputs = Outputs { tables: &["", "metrics"], figures: &[""], files: &["edistance.tex"] };

    fn sharding(&self) -> Sharding {
        Sharding::Possible
    }

    fn prepare(self, context: &mut Context) -> Result<Job> {
        let options = EdistanceOptions {
            scale: self.units.scale,
            permutations: self.permutations,
            splits: self.splits,
            seed: self.measure.sources.seed(),
            pattern_size: if self.tile_kl { self.pattern_size.or(Some(PATTERN_SIZE)) } else { self.pattern_size },
            compression: self.compression,
        };
        options.check()?;
        let compares_tiles = options.pattern_size.is_some() || options.compression;
        let bytes_per_row = energy::BYTES_PER_ROW + if compares_tiles { BYTES_PER_LEVEL } else { 0 };
        let sets = ComparedSources::open(
            &[vec![self.reference], self.candidates].concat(),
            &self.outputs,
            &self.measure,
            Footprint { copies: COPIES, bytes_per_row },
            context,
        )?;
        if compares_tiles {
            let option = if options.pattern_size.is_some() { "tile-kl" } else { "compression" };
            for source in &sets.sources {
                source.require_grids(&format!("--{option}")).map_err(|error| error.about_option(option))?;
            }
        }
        let test_to_come = sets.progress.stage_to_come("testing");
        Ok(Box::new(move || {
            let samples = sets.sample()?;
            drop(test_to_come);
            report(edistance_with(&samples[0], &samples[1..], &options, &sets.progress)?)
        }))
    }
}
