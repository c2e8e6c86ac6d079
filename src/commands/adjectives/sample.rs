//! `pcgkit adjectives sample`.

use pcgkit_core::bail_option;

use super::labels::column_word;
use super::method::space_filling_plan;
use super::report;
use super::report::LABELS_FILE;
use crate::commands::shared::options::SourceArgs;
use crate::commands::shared::report::KeptContent;
use crate::commands::shared::{check_range, defaults, values};
use crate::report::Outputs;
use crate::runner::{CommandOptions, Context, FromArguments, Job};
use crate::source::settings;
use crate::{ParamRange, Result, Sampler};

const MOST_SAMPLES: usize = 10_000;

const EXAMPLES: &str = "\
Examples:
  pcgkit adjectives sample tree --out trees
  pcgkit adjectives sample cave --param isc=0.2..0.6,itr --adjectives open,cramped --samples 50";

/// Make varied content to look at, and a labels.csv in which to describe it
#[derive(clap::Args, FromArguments)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Options {
    /// A generator, with any settings
    #[arg(default_value = defaults::SOURCE)]
    source: String,
    /// Parameters to vary; repeat it, or separate them by commas [default: all that are neither fixed nor set]
    #[arg(long, value_name = "NAME[=LOW..HIGH]", value_delimiter = ',')]
    param: Vec<ParamRange>,
    /// Samples to make
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = values::count)]
    samples: usize,
    /// Give labels.csv a column for each of these words [default: one free-text `description` column]
    #[arg(long, value_name = "WORD", value_delimiter = ',')]
    adjectives: Vec<String>,
    #[command(flatten)]
    sources: SourceArgs,
}

impl CommandOptions for Options {
    const NAME: &str = "adjectives sample";
    const OUTPUTS: Outputs =
        Outputs { tables: &[], figures: &["", "#"], files: &[LABELS_FILE, "pictures/#.png", "content/#.*"] };

    fn prepare(self, context: &mut Context) -> Result<Job> {
        check_range("samples", self.samples, 1..=MOST_SAMPLES)?;
        let mut words = Vec::new();
        for text in &self.adjectives {
            let word = column_word(text).map_err(|error| error.context("--adjectives").about_option("adjectives"))?;
            if words.iter().any(|earlier| word.is(earlier)) {
                bail_option!("adjectives", "--adjectives names `{word}` twice");
            }
            words.push(word);
        }
        let labels = context.out.clone().unwrap_or_default().join(LABELS_FILE);
        let generator = context.source(&self.source, &self.sources)?.into_generator()?;
        let varied = generator.randomized(&self.param)?;
        let sampler = Sampler::without_metrics(&generator, context.sampling(&self.sources, None));
        let mut source = generator.arguments_at(generator.values());
        if self.source.starts_with("run:") {
            for range in &context.hints.ranges {
                source += &format!(" --param {}", settings::shell_word(range));
            }
        }
        Ok(Box::new(move || {
            let (samples, content) =
                KeptContent::make(&sampler, space_filling_plan(&sampler, &varied, self.samples), usize::MAX)?;
            report::sample(&samples, content, &words, &source, &labels)
        }))
    }
}
