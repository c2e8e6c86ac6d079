//! What every command needs in order to turn its options into sources and samplers.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use pcgkit_core::{bail_option, words};

use super::clashes::Destination;
use super::definition::AnyOptions;
use super::programs::SourceHints;
use super::time_bound::{SharedTime, TimeBound};
use super::{Arguments, CommandOptions, Job, Observer, Prepared};
use crate::commands::shared::filter::Filter;
use crate::commands::shared::named_seeds::NamedSeeds;
use crate::commands::shared::options::{MeasureArgs, SourceArgs};
use crate::commands::shared::values;
use crate::expression::Name;
use crate::io::BaseFolder;
use crate::io::config::Config;
use crate::lock::lock;
use crate::progress::{Progress, Stage};
use crate::report::Report;
use crate::sample::{FailureLog, Magnitude, Rescue, Sampling, SeedList, Store};
use crate::source::TIME;
use crate::{GeneratorSource, MetricSpec, Registry, Result, Sampler, Source, Survey};

pub(crate) struct Context {
    pub registry: Registry,
    pub store: Option<Arc<Store>>,
    pub rescue: Option<Arc<Rescue>>,
    /// Gets each failed sample, in a run whose report may be thrown away.
    pub failure_log: Option<FailureLog>,
    /// The `--max-time` of the study that is being prepared.
    pub(super) shared_time: Option<Arc<SharedTime>>,
    pub observer: Arc<dyn Observer>,
    /// Where the report will be saved, if the door knows that yet.
    pub out: Option<PathBuf>,
    /// The folder that the user named for the report, if any.
    pub named_out: Option<PathBuf>,
    /// Where the paths in the report start, if a command has moved them from the current folder.
    pub paths_start_in: Option<PathBuf>,
    /// Those of the command that is being prepared.
    pub arguments: Arguments,
    pub hints: SourceHints,
    /// Stand in for the command's sources, in order. The live page and `inspect` keep their workers running with these.
    pub stand_ins: Option<Vec<Source>>,
    /// Under `--max-time` a command is prepared again and again. These are its sources, by all that opened them.
    kept_open: HashMap<String, Vec<Source>>,
    /// Where each command that has been prepared will have its files.
    pub(super) destinations: Vec<Destination>,
    /// The seeds that the user has named for the command that is being prepared.
    pub seeds: Option<SeedList>,
    /// Those of `--where`, which have something to add to the command's report.
    pub filters: Vec<Filter>,
    /// What was found doubtful in preparing it.
    warnings: Vec<String>,
    /// The notes so far, since a study may open one source many times.
    noted: Arc<Mutex<HashSet<String>>>,
    /// Every source so far, kept for the warnings that they gather.
    pub(super) opened: Vec<Source>,
}

impl Context {
    pub fn new(mut registry: Registry, arguments: Arguments, observer: Arc<dyn Observer>) -> Self {
        registry.progress = observer.progress();
        Self {
            registry,
            store: None,
            rescue: None,
            failure_log: None,
            shared_time: None,
            observer,
            out: None,
            named_out: None,
            paths_start_in: None,
            hints: SourceHints::of(&arguments),
            arguments,
            stand_ins: None,
            kept_open: HashMap::new(),
            destinations: Vec::new(),
            seeds: None,
            filters: Vec::new(),
            warnings: Vec::new(),
            noted: Arc::default(),
            opened: Vec::new(),
        }
    }

    /// One for preparing commands later, while a job runs. It repeats no note.
    pub fn fork(&self) -> Self {
        Self {
            registry: self.registry.clone(),
            store: self.store.clone(),
            rescue: self.rescue.clone(),
            failure_log: self.failure_log.clone(),
            out: self.out.clone(),
            named_out: self.named_out.clone(),
            stand_ins: self.stand_ins.clone(),
            kept_open: self.kept_open.clone(),
            noted: self.noted.clone(),
            ..Self::new(Registry::default(), self.arguments.clone(), self.observer.clone())
        }
    }

    /// Keeps the sources that a fork has opened.
    pub fn learn_from(&mut self, fork: Self) {
        self.kept_open = fork.kept_open;
    }

    /// Prepares a command whose report will be saved in this folder of the present command's.
    pub fn prepare_section(&mut self, folder: &str, arguments: Arguments) -> Result<Prepared> {
        let whole = self.out.clone();
        self.out = whole.as_ref().map(|out| out.join(folder));
        let prepared = self.prepare(arguments);
        self.out = whole;
        prepared
    }

    /// Prepares a command on behalf of another.
    pub fn prepare(&mut self, arguments: Arguments) -> Result<Prepared> {
        let options = arguments.definition.read(&arguments)?;
        self.prepare_options(arguments, options)
    }

    pub(super) fn prepare_options(&mut self, arguments: Arguments, options: AnyOptions) -> Result<Prepared> {
        self.begin(&arguments);
        arguments.page()?;
        if options.writes_report
            && let Some(folder) = self.out.clone()
        {
            self.destinations.push(Destination { folder, command: arguments.definition });
        }
        let first_source = self.opened.len();
        let first_warning = self.warnings.len();
        let first_filter = self.filters.len();
        if let Some(time) = SharedTime::of(&arguments, self)? {
            self.shared_time = Some(Arc::new(time));
        }
        let job = (options.prepare)(self)?;
        let filters = self.filters.split_off(first_filter);
        let warnings = self.warnings.split_off(first_warning);
        let sources = self.opened[first_source..].to_vec();
        if let Some(note) = note_on_unused_samples(&arguments, &sources) {
            self.note_once(&note);
        }
        let bound = TimeBound::of(&arguments, &sources, self)?.map(Box::new);
        // Each attempt has a job of its own, and this one would count as work to come.
        let job: Job = if bound.is_some() { Box::new(|| Report::new(&(), &[])) } else { job };
        Ok(Prepared {
            bound,
            arguments,
            sharding: options.sharding,
            job,
            sources,
            filters,
            warnings,
            base: self.base().clone(),
        })
    }

    /// Reads the options of a command whose parts the caller uses itself, and turns to that command.
    pub fn read<Options: CommandOptions>(&mut self, arguments: &Arguments) -> Result<Options> {
        self.begin(arguments);
        arguments.read()
    }

    fn begin(&mut self, arguments: &Arguments) {
        self.hints = SourceHints::of(arguments);
        self.arguments = arguments.clone();
        self.seeds = None;
    }

    pub fn warn(&mut self, warning: String) {
        self.warnings.push(warning);
    }

    /// Reads an option whose value names seeds.
    pub fn read_seeds(&mut self, option: &str, text: &str) -> Result<NamedSeeds> {
        let named = NamedSeeds::read(option, text, self.base())?;
        for note in &named.remarks.notices {
            self.note_once(note);
        }
        self.warnings.extend(named.remarks.warnings.clone());
        Ok(named)
    }

    /// Gives the seeds of `--seeds` to all later sampling, and returns their number.
    pub fn use_seeds(&mut self, text: Option<&str>, sources: &[Source]) -> Result<Option<usize>> {
        let Some(text) = text else { return Ok(None) };
        let generators: Vec<GeneratorSource> =
            sources.iter().filter_map(|source| source.clone().into_generator().ok()).collect();
        if generators.is_empty() {
            bail_option!("seeds", "--seeds needs a generator; a corpus or a table is read whole");
        }
        let named = self.read_seeds("seeds", text)?;
        // Parameters that are drawn at random come from the seed, as they did in the run that wrote the file.
        if self.hints.ranges.is_empty() && self.arguments.texts("randomize") != ["true"] && generators.len() == 1 {
            self.warnings.extend(named.warning_on_settings(&generators[0]));
        }
        if generators.len() > 1 && !self.arguments.definition.pairs_seeds {
            self.note_once(
                "with --seeds all generators take the same seeds, so their samples may be more alike than independent \
                 ones; `diff` makes use of that",
            );
        }
        let count = named.seeds.len();
        self.seeds = Some(named.seeds);
        Ok(Some(count))
    }

    /// Where the paths in options start, and where programs run.
    pub fn base(&self) -> &BaseFolder {
        &self.registry.base
    }

    pub fn progress(&self) -> &Progress {
        &self.registry.progress
    }

    /// Lets all later paths start in the folder of `file`, and returns the file's path from there.
    pub fn start_paths_beside(&mut self, file: &Path) -> Result<String> {
        if let Some(folder) = file.parent().filter(|folder| !folder.as_os_str().is_empty()) {
            let folder = self.base().resolve(folder).canonicalize()?;
            self.registry.base = self.base().moved_to(&folder);
            self.paths_start_in = Some(folder);
        }
        Ok(file.file_name().unwrap_or_default().to_string_lossy().into())
    }

    pub fn is_shard(&self) -> bool {
        self.store.as_ref().is_some_and(|store| store.is_shard())
    }

    pub fn sources(&mut self, texts: &[impl AsRef<str>], args: &SourceArgs) -> Result<Vec<Source>> {
        if let Some(sources) = self.stand_ins.clone() {
            self.opened.extend(sources.iter().cloned());
            return Ok(sources);
        }
        let texts: Vec<&str> = texts.iter().map(AsRef::as_ref).collect();
        let options = args.options()?;
        let key = format!("{texts:?} {options:?} {:?} {:?} {:?}", self.hints, args.config, self.base().path());
        let is_repeated = self.arguments.has("max-time") || self.shared_time.is_some() || !self.kept_open.is_empty();
        let mut sources = match self.kept_open.get(&key) {
            Some(sources) => sources.clone(),
            None => self.hints.open(&self.configured(args)?, &texts, options, &self.observer)?,
        };
        if is_repeated {
            self.kept_open.insert(key, sources.clone());
        }
        args.give_names(&mut sources)?;
        for note in sources.iter().filter_map(|source| source.labels().note(&source.name())) {
            self.note_once(&note);
        }
        for note in sources.iter().flat_map(Source::notes) {
            self.note_once(note);
        }
        self.opened.extend(sources.iter().cloned());
        Ok(sources)
    }

    /// Opens a source under another registry. Its warnings are the caller's to report.
    pub fn source_under(&self, registry: &Registry, text: &str, args: &SourceArgs) -> Result<Source> {
        Ok(self.hints.open(registry, &[text], args.options()?, &self.observer)?.remove(0))
    }

    pub fn source(&mut self, text: &str, args: &SourceArgs) -> Result<Source> {
        Ok(self.sources(&[text], args)?.remove(0))
    }

    /// The registry with the names of `--config`, or else of the file that it has already, or else of `pcgkit.toml`.
    pub fn configured(&self, args: &SourceArgs) -> Result<Registry> {
        if args.config.is_none() && !self.registry.config.path.as_os_str().is_empty() {
            return Ok(self.registry.clone());
        }
        Ok(self.registry.clone().with_config(Config::find(args.config.as_deref(), self.base())?))
    }

    pub fn sampling(&self, args: &SourceArgs, undefined: Option<f64>) -> Sampling {
        Sampling {
            seed: args.seed(),
            seeds: self.seeds.clone(),
            undefined,
            progress: self.progress().clone(),
            stage: Stage::default(),
            store: self.store.clone(),
            rescue: self.rescue.clone(),
            failure_log: self.failure_log.clone(),
            least_batch: 1,
        }
    }

    /// For a command that needs a generator.
    pub fn sampler(&mut self, text: &str, options: &MeasureArgs) -> Result<Sampler> {
        Magnitude::check_undefined(options.undefined)?;
        let source = self.source(text, &options.sources)?;
        let generator = source.clone().into_generator()?;
        let metrics: Vec<&str> = options.metric.iter().map(String::as_str).collect();
        let mut sampler = Sampler::new(&generator, &metrics)?;
        self.note_lack_of_game(&source, &sampler.metrics(), metrics.is_empty());
        sampler.sampling = self.sampling(&options.sources, options.undefined).of_source(generator.name());
        self.check_timing(&sampler)?;
        Ok(sampler)
    }

    /// A store keeps no times, so a shard would be lost work.
    pub fn check_timing(&self, sampler: &Sampler) -> Result<()> {
        if sampler.is_timed() && self.is_shard() {
            bail_option!("metric", "a store keeps no `{TIME}`, so this cannot be sharded; run it without --shard");
        }
        Ok(())
    }

    /// Measures these metrics, or else the source's default ones.
    pub fn survey(&self, source: &Source, metrics: &[String], options: &MeasureArgs) -> Result<Survey> {
        self.survey_for_expressions(source, std::iter::empty(), metrics, options)
    }

    /// As [`Self::survey`], with the metrics that a condition or some rules name coming first.
    pub fn survey_for_expressions<'a>(
        &self,
        source: &Source,
        in_expressions: impl Iterator<Item = &'a Name>,
        metrics: &[String],
        options: &MeasureArgs,
    ) -> Result<Survey> {
        let mut names = Vec::new();
        for name in in_expressions {
            check_names_one_metric(source, name)?;
            if !metrics.contains(&name.text) {
                names.push(name.text.as_str());
            }
        }
        names.extend(metrics.iter().map(String::as_str));
        let survey = Survey::with_sampling(source, &names, self.sampling(&options.sources, options.undefined))?;
        self.note_lack_of_game(source, &survey.metrics(), names.is_empty());
        if let Some(sampler) = survey.sampler() {
            self.check_timing(sampler)?;
        }
        Ok(survey)
    }

    pub fn note_lack_of_game(&self, source: &Source, metrics: &[MetricSpec], are_defaults: bool) {
        let names: Vec<String> = metrics.iter().map(|spec| spec.name.clone()).collect();
        if let Some(note) = source.note_on_lack_of_game(&names, are_defaults) {
            self.note_once(&note);
        }
    }

    pub fn note_once(&self, note: &str) {
        if lock(&self.noted).insert(note.into()) {
            self.observer.note(note);
        }
    }

    /// Tells what programs wrote when they first failed, which reports leave out.
    pub(super) fn end_sampling(&self) {
        let mut notes: Vec<String> = self.opened.iter().flat_map(Source::evidence).collect();
        notes.sort();
        notes.dedup();
        for note in notes {
            self.observer.urgent_note(&note);
        }
    }
}

/// `--samples` is for generators, so without one it does nothing.
fn note_on_unused_samples(arguments: &Arguments, sources: &[Source]) -> Option<String> {
    let asked = values::whole(arguments.texts("samples").first()?).ok()?;
    // A report that is repeated gives even the default, which can mislead only if there is more to read than that.
    let is_default = !arguments.changed_inputs().contains_key("samples");
    let mut wholes = Vec::new();
    for source in sources {
        let (count, noun) = match source {
            Source::Generator(_) => return None,
            Source::Corpus(corpus) => (corpus.ids.len(), "level"),
            Source::Table(table) => (table.status.len(), "row"),
        };
        if count > asked || (count < asked && !is_default) {
            wholes.push(format!("all {} of {}", words::count(count, noun), source.name()));
        }
    }
    wholes.dedup();
    if wholes.is_empty() || !arguments.has("samples") {
        return None;
    }
    Some(format!("--samples is only for generators; {} are read", words::list(wholes)))
}

fn check_names_one_metric(source: &Source, name: &Name) -> Result<()> {
    let found = Survey::new(source, &[&name.text]).map_err(|error| name.error(error))?.metrics();
    if found.iter().all(|spec| spec.name != name.text) {
        let names = words::list(found.iter().map(|spec| format!("`{}`", spec.name)));
        return Err(name.error(format_args!("`{}` stands for {names}; name one exactly", name.text)));
    }
    Ok(())
}
