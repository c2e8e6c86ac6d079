//! `pcgkit generate`.

mod report;

use pcgkit_core::bail_option;

use crate::commands::shared::filter::FilterArgs;
use crate::commands::shared::options::{SeedsArgs, SourceArgs};
use crate::commands::shared::report::KeptContent;
use crate::commands::shared::{defaults, values};
use crate::report::Outputs;
use crate::runner::{CommandOptions, Context, FromArguments, Job};
use crate::sample::{Plan, SeedRange};
use crate::{Result, Sampler};

const MOST_FILES: usize = 100_000;

const EXAMPLES: &str = "\
Examples:
  pcgkit generate cave:isc=0.4,width=80 --samples 9
  pcgkit generate cave --replay 1804289383    Make the level of a seed from any report again";

/// Make some content: a file for each sample, and a contact sheet
#[derive(clap::Args, FromArguments)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Options {
    /// A generator, with any settings
    #[arg(default_value = defaults::SOURCE)]
    source: String,
    /// Samples to make
    #[arg(long, value_name = "N", default_value_t = 16, value_parser = values::count)]
    samples: usize,
    /// Make the samples with these seeds instead, as in a report's `seed` column; A..B is a range of them
    #[arg(long, value_name = "SEED", value_delimiter = ',', conflicts_with = "seeds")]
    replay: Vec<SeedRange>,
    #[command(flatten)]
    named: SeedsArgs,
    #[command(flatten)]
    filter: FilterArgs,
    #[command(flatten)]
    sources: SourceArgs,
}

impl CommandOptions for Options {
    const NAME: &str = "generate";
    const OUTPUTS: Outputs = Outputs { files: &[Outputs::LEVELS, report::LEGEND_FILE], ..Outputs::MAIN };

    fn prepare(self, context: &mut Context) -> Result<Job> {
        check_count("samples", self.samples)?;
        check_count("replay", self.replay.iter().map(SeedRange::len).sum())?;
        let source = context.source(&self.source, &self.sources)?;
        let generator = source.clone().into_generator()?;
        let count = self.named.count_or(self.samples, std::slice::from_ref(&source), context)?;
        check_count("seeds", count)?;
        let sampler = Sampler::without_metrics(&generator, context.sampling(&self.sources, None));
        let is_replay = !self.replay.is_empty();
        let is_by_seed = is_replay || self.named.seeds.is_some();
        if is_replay && self.filter.condition.is_some() {
            bail_option!("where", "--where cannot be used with --replay; name the seeds with --seeds");
        }
        let first_pass = self.filter.open(context)?.first_pass(&source, &self.sources, context)?;
        let mut plan = if is_replay {
            let seeds = self.replay.into_iter().flat_map(|range| range.0);
            Plan::Rows(seeds.map(|seed| (seed, generator.values().into())).collect())
        } else {
            sampler.plan_as_set(0..count)
        };
        Ok(Box::new(move || {
            if let Some(rows) = first_pass.rows(count)? {
                plan = plan.keeping_rows(&rows);
            }
            let (samples, content) = KeptContent::make(&sampler, plan, report::MOST_PICTURES)?;
            let mut report = report::report(samples, content, is_by_seed)?;
            // Seeds are replayed one after another to collect their levels.
            report.adds_to_earlier_levels = is_replay;
            Ok(report)
        }))
    }
}

fn check_count(option: &str, count: usize) -> Result<()> {
    if count > MOST_FILES {
        bail_option!(
            option,
            "--{option} asks for {count}, more than the {MOST_FILES} files that `generate` writes; `measure` has no need of files"
        );
    }
    Ok(())
}
