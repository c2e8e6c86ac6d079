//! `pcgkit adjectives train`.

use std::path::PathBuf;

use super::method::{Labels, TrainOptions, train};
use super::{open_wordnet, report};
use crate::cli::{Context, Job};
use crate::commands::shared::options::SourceArgs;
use crate::{ParamRange, Result, bail};

const NO_WORDNET: &str = "WordNet was not found, so the model knows the labelled words only; install it (Debian: \
    wordnet-base), or name its folder with --wordnet or WNSEARCHDIR";

const EXAMPLES: &str = "\
Examples:
  pcgkit adjectives train tree --labels trees/labels.csv --out trees
  pcgkit adjectives train tree --labels team.csv --personal mine.csv";

/// Learn from a filled-in labels.csv, and write adjectives-model.json
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The generator whose content was labelled, with any settings
    #[arg(default_value = "cave")]
    source: String,
    /// A table of labels; repeat it for several
    #[arg(long, value_name = "FILE", required = true)]
    labels: Vec<PathBuf>,
    /// One user's labels, which count for more
    #[arg(long, value_name = "FILE")]
    personal: Vec<PathBuf>,
    /// How many other labels a personal one is worth
    #[arg(long, value_name = "N", default_value_t = TrainOptions::default().personal_weight)]
    personal_weight: f64,
    /// WordNet's folder [default: WNSEARCHDIR, else /usr/share/wordnet]
    #[arg(long, value_name = "DIR")]
    wordnet: Option<PathBuf>,
    /// Learn the labelled words only
    #[arg(long, conflicts_with = "wordnet")]
    no_wordnet: bool,
    /// The factor by which a label's certainty falls with each of WordNet's links
    #[arg(long, value_name = "X", default_value_t = TrainOptions::default().decay)]
    decay: f64,
    /// Labels spread while their certainty is at least this
    #[arg(long, value_name = "X", default_value_t = TrainOptions::default().threshold)]
    threshold: f64,
    /// The ranges of a `run:` command's parameters, as they were given to `sample`
    #[arg(long, value_name = "NAME[=LOW..HIGH]", value_delimiter = ',')]
    param: Vec<ParamRange>,
    #[command(flatten)]
    sources: SourceArgs,
}

impl Args {
    pub fn prepare(self, context: &mut Context) -> Result<Job> {
        if !self.param.is_empty() && !self.source.starts_with("run:") {
            bail!("--param is only for a `run:` source here; training uses whatever varies in the labels");
        }
        let generator = context.source(&self.source, &self.sources)?.into_generator()?;
        let read = |paths: &[PathBuf]| {
            let mut labels = Labels::default();
            paths
                .iter()
                .try_for_each(|path| Labels::read(path, &generator).map(|more| labels.append(more)))
                .map(|()| labels)
        };
        let labels = read(&self.labels)?;
        let options = TrainOptions {
            wordnet: if self.no_wordnet { None } else { open_wordnet(self.wordnet.as_ref())? },
            decay: self.decay,
            threshold: self.threshold,
            personal: read(&self.personal)?,
            personal_weight: self.personal_weight,
            about: String::new(),
        };
        options.check()?;
        let folder = context.folder.clone();
        Ok(Box::new(move || {
            let mut training = train(&generator, &labels, &options)?;
            if options.wordnet.is_none() && !self.no_wordnet {
                training.warnings.push(NO_WORDNET.into());
            }
            report::train(training, &folder)
        }))
    }
}
