//! What every command needs in order to turn its options into sources and samplers.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use pcgkit_core::words;
use serde_json::{Map, Value as Json};

use super::inputs::Invocation;
use super::output;
use super::programs::{self, Asked};
use super::progress::Bar;
use crate::commands::shared::expression::Name;
use crate::commands::shared::options::{MeasureArgs, SourceArgs};
use crate::io::config::Config;
use crate::sample::{Progress, Sampling, Store};
use crate::{Registry, Result, Sampler, Source, Survey};

pub(crate) struct Context<'a> {
    pub registry: &'a Registry,
    pub store: Option<Arc<Store>>,
    /// The options of the command being prepared that are not at their defaults.
    pub changed_inputs: Map<String, Json>,
    /// Where the report will be written.
    pub folder: PathBuf,
    progress: Option<Arc<Bar>>,
    quiet: bool,
    /// The notes so far, since a study may open one source many times.
    told: HashSet<String>,
    pub asked: Asked,
    /// Kept for the warnings that they gather.
    opened: Vec<Source>,
}

impl<'a> Context<'a> {
    pub fn new(registry: &'a Registry, quiet: bool) -> Self {
        Self {
            registry,
            store: None,
            changed_inputs: Map::new(),
            folder: PathBuf::new(),
            progress: if quiet { None } else { Bar::on_terminal().map(Arc::new) },
            quiet,
            told: HashSet::new(),
            asked: Asked::default(),
            opened: Vec::new(),
        }
    }

    /// Takes note of the command that is to be prepared next.
    pub fn asked_by(&mut self, invocation: &Invocation) {
        (self.asked, self.changed_inputs) = (invocation.asked.clone(), invocation.changed_inputs());
    }

    pub fn is_shard(&self) -> bool {
        self.store.as_ref().is_some_and(|store| store.is_shard())
    }

    /// Every source so far.
    pub fn opened(&self) -> &[Source] {
        &self.opened
    }

    pub fn sources(&mut self, texts: &[impl AsRef<str>], args: &SourceArgs) -> Result<Vec<Source>> {
        let sources = self.asked.open(&self.configured(args)?, texts, args.options()?)?;
        let notes =
            sources.iter().flat_map(Source::notes).filter(|&note| !self.quiet && self.told.insert(note.clone()));
        notes.for_each(|note| output::tell("note", note));
        self.opened.extend(sources.iter().cloned());
        Ok(sources)
    }

    /// The registry with the names of `--config`, or else of the file that it has already, or else of `pcgkit.toml`.
    pub fn configured(&self, args: &SourceArgs) -> Result<Registry> {
        if args.config.is_none() && !self.registry.config.path.as_os_str().is_empty() {
            return Ok(self.registry.clone());
        }
        Ok(self.registry.clone().with_config(Config::find(args.config.as_deref(), &crate::io::BaseFolder::default())?))
    }

    pub fn source(&mut self, text: &str, args: &SourceArgs) -> Result<Source> {
        Ok(self.sources(&[text], args)?.remove(0))
    }

    pub fn sampling(&self, args: &SourceArgs, undefined: Option<f64>) -> Sampling {
        let progress = self.progress.clone().map(|bar| bar as Arc<dyn Progress>);
        Sampling { seed: args.seed(), undefined, progress, store: self.store.clone() }
    }

    /// For a command that needs a generator.
    pub fn sampler(&mut self, text: &str, args: &MeasureArgs) -> Result<Sampler> {
        let generator = self.source(text, &args.sources)?.into_generator()?;
        let mut sampler = Sampler::new(&generator, &args.metric.iter().map(String::as_str).collect::<Vec<_>>())?;
        sampler.sampling = self.sampling(&args.sources, args.undefined);
        Ok(sampler)
    }

    /// Measures the metrics of a condition or of rules and then `more`, or else the source's default ones.
    pub fn survey_of<'n>(
        &self,
        source: &Source,
        named: impl Iterator<Item = &'n Name>,
        more: &[String],
        args: &MeasureArgs,
    ) -> Result<Survey> {
        let known = |name: &'n Name| {
            let found = Survey::new(source, &[&name.text]).map_err(|error| name.error(error))?.metrics();
            if found.iter().all(|spec| spec.name != name.text) {
                let names = words::list(found.iter().map(|spec| format!("`{}`", spec.name)));
                return Err(name.error(format_args!("`{}` stands for {names}; name one exactly", name.text)));
            }
            Ok(name.text.as_str())
        };
        let mut names = named.map(known).collect::<Result<Vec<&str>>>()?;
        names.retain(|name| !more.iter().any(|later| later == name));
        names.extend(more.iter().map(String::as_str));
        Survey::with_sampling(source, &names, self.sampling(&args.sources, args.undefined))
    }

    /// Clears the progress bar, and returns the sources' warnings.
    pub fn finish(self) -> Vec<String> {
        let mut told = HashSet::new();
        self.opened.iter().flat_map(Source::warnings).filter(|warning| told.insert(warning.clone())).collect()
    }
}

impl Drop for Context<'_> {
    fn drop(&mut self) {
        self.progress.iter().for_each(|bar| bar.clear());
        programs::show_evidence(&self.opened);
    }
}
