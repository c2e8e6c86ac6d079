//! `pcgkit compare`.

mod figure;
mod groups;
mod method;
mod report;
mod whole_sets;

use pcgkit_core::bail_option;

use self::method::{CompareOptions, compare};
use self::whole_sets::WholeSetOptions;
use crate::Result;
use crate::commands::shared::comparison::{ComparedSources, Footprint};
use crate::commands::shared::options::{MeasureArgs, OutputsArgs};
use crate::commands::shared::variety::{Distance, DistanceArgs, not_negative};
use crate::commands::shared::{check_range, values};
use crate::report::Outputs;
use crate::runner::{CommandOptions, Context, FromArguments, Job, Sharding};

/// The groups, and each value's weight and place for the ranking.
const FOOTPRINT: Footprint = Footprint { copies: 7, bytes_per_row: 100 };
const BY: [(&str, ()); 1] = [("step", ())];

const EXAMPLES: &str = "\
Examples:
  pcgkit compare platformer markov:order=1 markov:order=4 --metric leniency,jumps,playable
  pcgkit compare real/ 'gan/{run}/' 'vae/{run}/' --edistance --diversity --copying
  pcgkit compare real/ 'runs/{run}/step{step}/' --by step --width 3.3in --format pdf";

/// Make a paper's table: each generator's metrics, with effect sizes and tests against a reference
#[derive(clap::Args, FromArguments)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("scale", |arg| arg.help("Each metric's unit under --distance metrics: its standard deviation in all sets, that in the reference, or its own")))]
pub(crate) struct Options {
    /// The real levels: a corpus, a table or a generator
    #[arg(value_name = "REF")]
    reference: String,
    /// What to judge: generators with any settings, corpora or tables
    #[arg(value_name = "SOURCE", required = true)]
    sources: Vec<String>,
    /// Judge each step of training by itself, and draw curves over them
    #[arg(long, value_name = "LABEL", value_parser = values::one_of(&BY))]
    by: Option<()>,
    /// Add the e-distance in all metrics at once, at equal n
    #[arg(long)]
    edistance: bool,
    /// Add the Vendi score and the mean distance between samples, at equal n
    #[arg(long)]
    diversity: bool,
    /// Add the share of near copies of the reference
    #[arg(long)]
    copying: bool,
    /// At most this far is a near copy [default: the 5th percentile of the nearest distances within REF]
    #[arg(long, value_name = "D", value_parser = not_negative, requires = "copying")]
    near: Option<f64>,
    /// Permutations in each test; 0 for no test [default: 9,999, or more where Holm's correction needs them]
    #[arg(long, value_name = "N", value_parser = values::whole)]
    permutations: Option<usize>,
    #[command(flatten)]
    outputs: OutputsArgs,
    #[command(flatten)]
    distance: DistanceArgs,
    #[command(flatten)]
    measure: MeasureArgs,
}

impl CommandOptions for Options {
    const NAME: &str = "compare";
    const NAMING: &[&str] = &["reference", "sources", "metric"];
    const OUTPUTS: Outputs =
        Outputs { tables: &["", "sets", "ranking", "runs"], figures: &["", "means"], files: &report::FILES };

    fn sharding(&self) -> Sharding {
        if self.diversity || self.copying { Sharding::NeedsContent } else { Sharding::Possible }
    }

    fn prepare(self, context: &mut Context) -> Result<Job> {
        check_range("permutations", self.permutations.unwrap_or(0), 0..=10_000_000)?;
        let texts = [vec![self.reference], self.sources].concat();
        let sets = ComparedSources::open(&texts, &self.outputs, &self.measure, FOOTPRINT, context)?;
        if self.by.is_some() && sets.sources[1..].iter().all(|source| source.labels().distinct_steps().is_empty()) {
            bail_option!(
                "by",
                "--by step needs steps: write {{step}} in a source's path, or give its table a column `step`"
            );
        }
        let distance = if self.diversity || self.copying { Some(self.distance.choose(&sets.sources)?) } else { None };
        let options = CompareOptions {
            is_by_step: self.by.is_some(),
            permutations: self.permutations,
            whole_sets: WholeSetOptions {
                has_edistance: self.edistance,
                has_diversity: self.diversity,
                has_copying: self.copying,
                distance: distance.clone(),
                near: self.near,
            },
            seed: self.measure.sources.seed(),
        };
        let tests_to_come = sets.progress.stage_to_come("testing");
        Ok(Box::new(move || {
            let samples = sets.sample_with_content(distance.as_ref().is_some_and(Distance::needs_content))?;
            drop(tests_to_come);
            report::report(compare(samples, &options, &sets.progress)?)
        }))
    }
}
