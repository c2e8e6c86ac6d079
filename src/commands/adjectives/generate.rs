//! `pcgkit adjectives generate`.

use std::path::PathBuf;

use super::method::{Answer, Model, Search, SearchOptions};
use super::{open_model, open_wordnet, report};
use crate::commands::shared::options::SourceArgs;
use crate::commands::shared::report::KeptContent;
use crate::commands::shared::values;
use crate::io::BaseFolder;
use crate::report::Outputs;
use crate::runner::{CommandOptions, Context, FromArguments, Job, starts_program};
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
#[derive(clap::Args, FromArguments)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Options {
    /// cave, terrain, tree, voice, or an adjectives-model.json
    model: String,
    /// Adjectives, each with any degree
    #[arg(required = true)]
    description: Vec<String>,
    /// How many different answers to give
    #[arg(long, alias = "count", value_name = "N", default_value_t = SearchOptions::default().answers, value_parser = values::count)]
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

impl CommandOptions for Options {
    const NAME: &str = "adjectives generate";
    const NAMING: &[&str] = &["model", "description"];
    const OUTPUTS: Outputs = Outputs { tables: &["", "words"], figures: &[""], files: &[Outputs::LEVELS] };

    fn prepare(self, context: &mut Context) -> Result<Job> {
        let model = open_model(&self.model, context.base())?;
        let mut search = self.search(&model, context.base())?;
        let description = self.description();
        if !self.allow_exec && starts_program(&context.configured(&self.sources)?, &model.source) {
            let source = &model.source;
            search.warnings.push(format!(
                "no content was made, because `{source}` runs a program; add --allow-exec if you trust the model"
            ));
            return Ok(Box::new(move || report::generate(&model, &description, search, None)));
        }
        let generator = open_generator(&model, self.sources.clone(), context);
        let generator = generator.map_err(|error| error.context("the model's generator"))?;
        let sampler = Sampler::without_metrics(&generator, context.sampling(&self.sources, None));
        let mut rows = Vec::new();
        for (index, answer) in (0..).zip(&search.answers) {
            let values = values_of(answer, &generator)
                .map_err(|error| error.context("the generator has changed since the model was trained"))?;
            rows.push((sampler.seeds().get(index), values));
        }
        Ok(Box::new(move || {
            let made = KeptContent::make(&sampler, Plan::Rows(rows), usize::MAX)?;
            report::generate(&model, &description, search, Some(made))
        }))
    }
}

impl Options {
    fn description(&self) -> String {
        self.description.join(" ")
    }

    /// The parameters that fit the description.
    pub fn search(&self, model: &Model, base: &BaseFolder) -> Result<Search> {
        let description = self.description();
        let set = self.sources.options()?.set;
        // WordNet only suggests words here, so an error in opening it must not hide the message about the word.
        let wordnet = if model.understands(&description) {
            None
        } else {
            open_wordnet(self.wordnet.as_deref(), base).unwrap_or(None)
        };
        model.search(&description, &SearchOptions { answers: self.answers, set, seed: self.sources.seed(), wordnet })
    }
}

fn values_of(answer: &Answer, generator: &GeneratorSource) -> Result<Vec<f64>> {
    let mut generator = generator.clone();
    for (name, value) in &answer.params {
        generator.set(name, value)?;
    }
    Ok(generator.values().into())
}

/// Opens the model's generator. A `run:` command has only the parameters that it is told of, so the model tells it.
fn open_generator(model: &Model, mut sources: SourceArgs, context: &mut Context) -> Result<GeneratorSource> {
    sources.set.clear();
    if model.source.starts_with("run:") {
        for spec in &model.params {
            if spec.min == spec.max {
                sources.set.push(settings::join(&[(spec.name.clone(), spec.value(spec.min).to_string())]));
            } else if spec.kind == ParamKind::Int {
                context.hints.ranges.push(format!("{}={}..{}", spec.name, spec.min, spec.max));
            } else {
                context.hints.ranges.push(format!("{}={:?}..{:?}", spec.name, spec.min, spec.max));
            }
        }
    }
    context.source(&model.source, &sources)?.into_generator()
}
