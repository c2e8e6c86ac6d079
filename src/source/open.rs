//! From the text of a SOURCE to something that can be sampled.

use std::time::Duration;

use pcgkit_core::{Subject, bail_option, suggest};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::definitions::Definitions;
use super::external::{ExternalMetrics, is_program};
use super::named::Named;
use super::registry::{Entry, Start};
use super::settings::{self, Setting};
use super::{
    GameChoice, GeneratorSource, Registry, Source, TagSource, about_parameter, about_source, input, parameters_of,
};
use crate::io::Remarks;
use crate::io::write::RECORD_NAME;
use crate::kinds::legend::{Census, LegendChoice};
use crate::{Error, Inputs, Result, bail};

/// A generator that fails so often gives no example.
const TRIES_FOR_EXAMPLE: u64 = 10;

/// What applies to all the sources of a run.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct SourceOptions {
    /// Names and values for every generator that has the name; `2.NAME` reaches only the second source.
    pub set: Vec<(String, String)>,
    /// Names and values for every metric that has the option.
    pub metric_options: Vec<(String, String)>,
    /// The name of a preset, or the path of a file, that gives the tiles of levels their tags.
    pub legend: Option<String>,
    /// The tiles that are solid, in place of a legend.
    pub solid: Option<String>,
    /// How long a program may take over one sample. The default is 30 seconds.
    pub timeout: Option<Duration>,
    /// Texts of the form `NAME=LOW..HIGH`, which give the placeholders of a `run:` command their ranges.
    pub ranges: Vec<String>,
    /// The game by which levels are judged, such as `dungeon`.
    pub game: Option<String>,
    /// Names and formulas of further metrics.
    pub define: Vec<(String, String)>,
    pub(crate) named: Named,
    /// Chooses the levels of `limit=`.
    pub(crate) seed: u64,
    /// Whether a program is of use though every sample fails at its settings, as long as its defaults work.
    pub(crate) may_fail_as_set: bool,
}

impl SourceOptions {
    /// The legend for the levels that name none themselves.
    pub(crate) fn legend_choice(&self) -> Result<Option<LegendChoice>> {
        match (self.legend.clone(), self.solid.clone()) {
            (Some(_), Some(_)) => bail_option!("solid", "give --legend or --solid, not both"),
            (Some(name), None) => Ok(Some(LegendChoice::Named { name, folder: Default::default() })),
            (None, solid) => Ok(solid.map(LegendChoice::Solid)),
        }
    }

    /// The settings of `set` that are meant for the source at `place`, counted from 0, the general ones first.
    pub(crate) fn settings_for(&self, place: usize) -> Vec<Setting> {
        let mut settings = Vec::new();
        for wanted in [None, Some(place + 1)] {
            for (name, value) in &self.set {
                let target = SetTarget::parse(name);
                if target.source == wanted {
                    settings.push((target.name.to_owned(), value.clone()));
                }
            }
        }
        settings
    }
}

/// What a name of `--set` is aimed at.
struct SetTarget<'a> {
    /// The number of the only source that it is for, counted from 1.
    source: Option<usize>,
    name: &'a str,
}

impl<'a> SetTarget<'a> {
    fn parse(text: &'a str) -> Self {
        if let Some((number, name)) = text.split_once('.')
            && let Ok(number) = number.parse()
        {
            return Self { source: Some(number), name };
        }
        Self { source: None, name: text }
    }
}

impl Registry {
    /// Opens a SOURCE as the command line takes it, such as `cave:isc=0.4`.
    pub fn open(&self, source: &str) -> Result<Source> {
        Ok(self.open_all(&[source], &SourceOptions::default())?.remove(0))
    }

    /// Opens the sources of one comparison. Generators among them get independent seeds: the first source those
    /// that it has alone, and each later one its own, whatever stands before it.
    pub fn open_all(&self, sources: &[impl AsRef<str>], options: &SourceOptions) -> Result<Vec<Source>> {
        let mut registry = self.clone();
        registry.metrics.external = ExternalMetrics::new(self, options.timeout);
        registry.metrics.definitions = Definitions::new(&self.config, &options.define)?;
        options.game_choice()?;
        for (name, value) in &options.metric_options {
            let set = registry.metrics.set_option(name, value, &self.base);
            set.map_err(|error| error.about(Subject::MetricOption(name.clone())).about_option("metric-option"))?;
        }
        self.check_legend(options)?;
        let mut opened = Vec::new();
        for (place, text) in sources.iter().map(AsRef::as_ref).enumerate() {
            let source = registry.open_one(text, place, options);
            opened.push(source.map_err(|error| with_subjects(error, text, &options.settings_for(place)))?);
        }
        assign_streams(&mut opened);
        for source in &mut opened {
            source.add_game_note();
        }
        for (name, _) in &options.set {
            check_reached(name, &opened).map_err(|error| error.about_option("set"))?;
        }
        Ok(opened)
    }

    /// Refuses a mistaken legend, even where no source turns out to need it.
    pub(super) fn check_legend(&self, options: &SourceOptions) -> Result<()> {
        let Some(choice) = options.legend_choice()? else { return Ok(()) };
        if crate::kinds::is_for_graphs(&choice, &self.base) {
            return Ok(());
        }
        let option = if options.legend.is_some() { "legend" } else { "solid" };
        let loaded = choice.load(&Census::default(), &self.base, &mut Remarks::default());
        loaded.map(drop).map_err(|error| error.about_option(option))
    }

    /// Opens a SOURCE that is neither a program nor a name in `pcgkit.toml`.
    pub(super) fn open_unnamed(&self, text: &str, place: usize, options: &SourceOptions) -> Result<Source> {
        let name = settings::head(text);
        let Some(entry) =
            self.generators.iter().find(|entry| entry.name == name && !self.is_older_folder(entry, text, options))
        else {
            let mut source = self.open_stored(text, options)?;
            if let Source::Corpus(corpus) = &mut source
                && self.generator_names().contains(&name)
            {
                corpus
                    .remarks
                    .note(format!("`{name}` is the folder of that name; set a parameter to get the generator"));
            }
            return Ok(source);
        };
        let (head, inline) = settings::split(text)?;
        if head != name {
            bail!("cannot read the settings of `{text}`; write them as `{name}:NAME=VALUE,NAME=VALUE`");
        }
        let mut generator = self.open_generator(entry, inline, place, options)?;
        if text == name && self.base.is_dir(options.named.folder.join(name)) {
            generator.remarks.note(format!("`{name}` is the generator; write `{name}/` for the folder of that name"));
        }
        Ok(Source::Generator(generator))
    }

    /// A script for release 0.1.0 may name a folder of levels `dungeon`, which was no generator then.
    pub(super) fn is_older_folder(&self, entry: &Entry, text: &str, options: &SourceOptions) -> bool {
        let folder = options.named.folder.join(&entry.name);
        let is_param = |(name, _): &Setting| entry.params.iter().any(|spec| spec.name == *name);
        entry.name == "dungeon"
            && entry.game.is_some()
            && settings::split(text).is_ok_and(|(_, inline)| !inline.iter().any(is_param))
            && self.base.is_dir(&folder)
            && !self.base.exists(folder.join(RECORD_NAME))
    }

    fn open_generator(
        &self,
        entry: &Entry,
        inline: Vec<Setting>,
        place: usize,
        options: &SourceOptions,
    ) -> Result<GeneratorSource> {
        let start = match entry.start {
            Start::Fixed(start) => start,
            Start::Opens(open) => {
                let mut source = open(inline, place, options, &self.base)?;
                source.metrics.adopt_settings(&self.metrics);
                source.metrics.play(options.game_choice()?)?;
                return Ok(source);
            }
        };
        let is_param = |name: &str| entry.params.iter().any(|spec| spec.name == name);
        let is_input = |name: &str| entry.inputs.iter().any(|spec| spec.name == name);
        let mut given = options.settings_for(place);
        given.retain(|(name, _)| (is_param(name) || is_input(name)) && !settings::has(&inline, name));
        given.extend(inline);

        let mut inputs = Inputs::new();
        let mut input_settings = Vec::new();
        let mut corpora = Vec::new();
        for spec in &entry.inputs {
            let name = &spec.name;
            let Some(value) = settings::last(&given, name) else { continue };
            let input = input::load(spec, value, self, options, &mut corpora)
                .map_err(|error| about_parameter(error.context(format_args!("{name} of {}", entry.name)), name))?;
            inputs.insert(name.clone(), input);
            input_settings.push((name.clone(), value.into()));
        }
        let producer = start(inputs).map_err(|error| error.context(&entry.name))?;
        let mut source =
            GeneratorSource::new(&entry.name, entry.params.clone(), producer, self.metrics.for_content(entry.output))?;
        source.about = entry.about.into();
        source.input_specs = entry.inputs.clone();
        source.inputs = input_settings;
        let mut game = options.game_choice()?;
        if let Some(own) = entry.game {
            game.get_or_insert(GameChoice::new(own, "default")?);
        }
        // What is in doubt about a training corpus is in doubt about the levels that are made from it.
        for corpus in corpora {
            if source.metrics.missing_legend.is_none() {
                source.metrics.missing_legend = corpus.metrics.missing_legend;
            }
            game = game.or(corpus.metrics.game);
            source.remarks.append(corpus.remarks);
        }
        for (name, value) in given.iter().filter(|(name, _)| !is_input(name)) {
            source.set(name, value)?;
        }
        source.metrics.play(game)?;
        let plain = source.clone();
        source.metrics.tags = TagSource::of(move || {
            (0..TRIES_FOR_EXAMPLE).find_map(|replicate| plain.example(replicate)).into_iter().collect()
        });
        Ok(source)
    }
}

/// Adds the SOURCE to an error's subjects, after `--set` if the error is about a value that only `set` gave.
fn with_subjects(error: Error, text: &str, set: &[Setting]) -> Error {
    let inline = match settings::split(text) {
        Ok((_, inline)) if !is_program(text) => inline,
        _ => Vec::new(),
    };
    let is_from_set = parameters_of(&error).any(|name| settings::has(set, name) && !settings::has(&inline, name));
    let error = if is_from_set { error.about_option("set") } else { error };
    about_source(error, text)
}

/// Keys the seeds of each source but the first by its name and parameters. Text settings stay out of the key, so
/// that moving a training corpus changes nothing. Only sources with equal keys are told apart by their order.
fn assign_streams(sources: &mut [Source]) {
    let mut keys: Vec<String> = Vec::new();
    for source in sources.iter_mut().skip(1) {
        let Source::Generator(generator) = source else { continue };
        let mut params = generator.changed_params(generator.values());
        params.sort();
        let key = format!("{}:{}", generator.name(), settings::join(&params));
        let repeats = keys.iter().filter(|&earlier| *earlier == key).count();
        generator.stream = xxh3_64_with_seed(key.as_bytes(), repeats as u64).max(1);
        keys.push(key);
    }
}

/// Refuses a `--set` that changed nothing because no source has the name.
fn check_reached(text: &str, sources: &[Source]) -> Result<()> {
    let target = SetTarget::parse(text);
    let mut generators: Vec<&GeneratorSource> = Vec::new();
    for (number, source) in (1..).zip(sources) {
        if let Source::Generator(generator) = source
            && target.source.is_none_or(|wanted| wanted == number)
        {
            generators.push(generator);
        }
    }
    let known: Vec<&str> = generators.iter().flat_map(|generator| generator.setting_names()).collect();
    if known.contains(&target.name) {
        return Ok(());
    }
    let cause = match (generators.as_slice(), target.source) {
        ([only], _) => return only.index_of(target.name).map(drop),
        ([], Some(number)) => format!("source {number}, counted from 1, is no generator"),
        ([], None) => "no source is a generator".into(),
        _ => format!("no source has that parameter{}", suggest::hint(target.name, known)),
    };
    Err(about_parameter(format!("--set {text} reaches nothing: {cause}").into(), target.name))
}
