//! `pcgkit adjectives train`.

use std::path::PathBuf;

use pcgkit_core::bail_option;

use super::method::{Labels, TrainOptions, Training, train_with};
use super::{open_wordnet, report};
use crate::commands::shared::defaults;
use crate::commands::shared::options::SourceArgs;
use crate::io::BaseFolder;
use crate::progress::Progress;
use crate::report::Outputs;
use crate::runner::{CommandOptions, Context, FromArguments, Job};
use crate::{GeneratorSource, ParamRange, Result};

const NO_WORDNET: &str = "WordNet was not found, so the model knows the labelled words only; install it (Debian: \
    wordnet-base), or name its folder with --wordnet or WNSEARCHDIR";

const EXAMPLES: &str = "\
Examples:
  pcgkit adjectives train tree --labels trees/labels.csv --out trees
  pcgkit adjectives train tree --labels team.csv --personal mine.csv";

/// Learn from a filled-in labels.csv, and write adjectives-model.json
#[derive(clap::Args, FromArguments)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Options {
    /// The generator whose content was labelled, with any settings
    #[arg(default_value = defaults::SOURCE)]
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

/// What training takes, with nothing left to refuse.
pub(crate) struct Trainer {
    generator: GeneratorSource,
    labels: Labels,
    options: TrainOptions,
    wants_wordnet: bool,
    progress: Progress,
}

impl CommandOptions for Options {
    const NAME: &str = "adjectives train";
    const OUTPUTS: Outputs = Outputs { files: &[report::MODEL_FILE], ..Outputs::MAIN };

    fn prepare(self, context: &mut Context) -> Result<Job> {
        let trainer = self.open(context)?;
        let folder = context.out.clone().unwrap_or_default();
        Ok(Box::new(move || report::train(trainer.train()?, &folder)))
    }
}

impl Options {
    pub fn open(self, context: &mut Context) -> Result<Trainer> {
        if !self.param.is_empty() && !self.source.starts_with("run:") {
            bail_option!(
                "param",
                "--param is only for a `run:` source here; training uses whatever varies in the labels"
            );
        }
        let generator = context.source(&self.source, &self.sources)?.into_generator()?;
        let labels = read_labels(&self.labels, &generator, context.base())?;
        let options = TrainOptions {
            wordnet: if self.no_wordnet { None } else { open_wordnet(self.wordnet.as_deref(), context.base())? },
            decay: self.decay,
            threshold: self.threshold,
            personal: read_labels(&self.personal, &generator, context.base())?,
            personal_weight: self.personal_weight,
            about: String::new(),
        };
        options.check()?;
        Ok(Trainer {
            generator,
            labels,
            options,
            wants_wordnet: !self.no_wordnet,
            progress: context.progress().clone(),
        })
    }
}

impl Trainer {
    pub fn train(&self) -> Result<Training> {
        let mut training = train_with(&self.generator, &self.labels, &self.options, &self.progress)?;
        if self.wants_wordnet && self.options.wordnet.is_none() {
            training.warnings.push(NO_WORDNET.into());
        }
        Ok(training)
    }
}

fn read_labels(paths: &[PathBuf], generator: &GeneratorSource, base: &BaseFolder) -> Result<Labels> {
    let mut labels = Labels::default();
    for path in paths {
        labels.append(Labels::read_in(path, generator, base)?);
    }
    Ok(labels)
}
