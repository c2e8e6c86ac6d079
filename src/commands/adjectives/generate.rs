//! `pcgkit adjectives generate`.

use std::path::PathBuf;

use super::method::{Answer, Model, SearchOptions};
use super::{open_model, open_wordnet, report};
use crate::cli::programs::starts_program;
use crate::cli::{Context, Job};
use crate::commands::shared::options::{self, SourceArgs};
use crate::commands::shared::report::Content;
use crate::sample::Plan;
use crate::source::settings;
use crate::{GeneratorSource, ParamKind, Result, Sampler};

const EXAMPLES: &str = "\
Examples:
  pcgkit adjectives generate terrain \"very rocky, wet, not flat\"
  pcgkit adjectives generate tree \"tall, drooping\" --answers 6 --set shape=conical
  pcgkit adjectives generate voice \"sad, quiet=0.4\"

Degrees: very, fairly, slightly, not very, not, not at all; or WORD=NUMBER from -1 to 1.
--set pins a parameter, and the others are searched.";

/// Find parameters that fit a description, and make the content
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// cave, terrain, tree, voice, or an adjectives-model.json
    model: String,
    /// Adjectives, each with any degree
    #[arg(required = true)]
    description: Vec<String>,
    /// How many different answers to give
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = options::count)]
    answers: usize,
    /// Run the program that the model names, if its generator is one
    #[arg(long)]
    allow_exec: bool,
    /// WordNet's folder, used only to suggest words [default: WNSEARCHDIR, else /usr/share/wordnet]
    #[arg(long, value_name = "DIR")]
    wordnet: Option<PathBuf>,
    #[command(flatten)]
    sources: SourceArgs,
}

impl Args {
    pub fn prepare(self, context: &mut Context) -> Result<Job> {
        let (model, description) = (open_model(&self.model)?, self.description.join(" "));
        let sources = self.sources;
        let options = SearchOptions {
            answers: self.answers,
            set: sources.options()?.set,
            seed: sources.seed(),
            // A missing WordNet must not hide the message about the word.
            wordnet: if model.understands(&description) {
                None
            } else {
                open_wordnet(self.wordnet.as_ref()).unwrap_or(None)
            },
        };
        let mut search = model.search(&description, &options)?;
        if !self.allow_exec && starts_program(&context.configured(&sources)?, &model.source) {
            let source = &model.source;
            search.warnings.push(format!(
                "no content was made, because `{source}` runs a program; add --allow-exec if you trust the model"
            ));
            return Ok(Box::new(move || report::generate(&model, &description, search, None)));
        }
        let generator = open_generator(&model, sources.clone(), context);
        let generator = generator.map_err(|error| error.context("the model's generator"))?;
        let sampler = Sampler::without_metrics(&generator, context.sampling(&sources, None));
        let rows = (0..)
            .zip(&search.answers)
            .map(|(index, answer)| Ok((sampler.seeds().get(index), values(&generator, answer)?)));
        let rows = rows
            .collect::<Result<_>>()
            .map_err(|error| error.context("the generator has changed since the model was trained"))?;
        Ok(Box::new(move || {
            let made = Content::make(&sampler, Plan::Rows(rows), usize::MAX)?;
            report::generate(&model, &description, search, Some(made))
        }))
    }
}

fn values(generator: &GeneratorSource, answer: &Answer) -> Result<Vec<f64>> {
    let mut generator = generator.clone();
    answer.params.iter().try_for_each(|(name, value)| generator.set(name, value))?;
    Ok(generator.values().into())
}

/// Opens the model's generator. A `run:` command has only the parameters that it is told of, so the model tells it.
fn open_generator(model: &Model, mut sources: SourceArgs, context: &mut Context) -> Result<GeneratorSource> {
    sources.set.clear();
    for spec in model.params.iter().filter(|_| model.source.starts_with("run:")) {
        let (name, min, max) = (&spec.name, spec.min, spec.max);
        match spec.kind {
            _ if min == max => sources.set.push(settings::join(&[(name.clone(), spec.value(min).to_string())])),
            ParamKind::Int => context.asked.ranges.push(format!("{name}={min}..{max}")),
            _ => context.asked.ranges.push(format!("{name}={min:?}..{max:?}")),
        }
    }
    context.source(&model.source, &sources)?.into_generator()
}
