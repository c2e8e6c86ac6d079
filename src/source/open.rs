//! From the text of a SOURCE to something that can be sampled.

use std::time::Duration;

use pcgkit_core::suggest;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::external::ExternalMetrics;
use super::legend::{Census, LegendChoice};
use super::named::Named;
use super::registry::{Entry, Start};
use super::settings::{self, Setting};
use super::{GeneratorSource, Registry, Source, input};
use crate::io::Remarks;
use crate::{Inputs, Result, bail};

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
    pub(crate) named: Named,
}

impl SourceOptions {
    /// The legend for the levels that name none themselves.
    pub(crate) fn legend_choice(&self) -> Result<Option<LegendChoice>> {
        match (self.legend.clone(), self.solid.clone()) {
            (Some(_), Some(_)) => bail!("give --legend or --solid, not both"),
            (Some(name), None) => Ok(Some(LegendChoice::Named(name, Default::default()))),
            (None, solid) => Ok(solid.map(LegendChoice::Solid)),
        }
    }

    /// The settings of `set` that are meant for the source at `place`, counted from 0, the general ones first.
    pub(crate) fn settings_for(&self, place: usize) -> Vec<Setting> {
        let aimed_at = |wanted: Option<usize>| {
            let aimed = self.set.iter().filter(move |(name, _)| target(name).0 == wanted);
            aimed.map(|(name, value)| (target(name).1.to_owned(), value.clone()))
        };
        aimed_at(None).chain(aimed_at(Some(place + 1))).collect()
    }
}

/// The number of the source that a name of `--set` is aimed at, if any, and the name proper.
fn target(name: &str) -> (Option<usize>, &str) {
    match name.split_once('.').and_then(|(number, rest)| Some((number.parse().ok()?, rest))) {
        Some((number, rest)) => (Some(number), rest),
        None => (None, name),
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
        for (name, value) in &options.metric_options {
            registry.metrics.set_option(name, value, &self.base)?;
        }
        // A mistaken legend is refused even where no source turns out to need it.
        if let Some(choice) = options.legend_choice()? {
            choice.load(&Census::default(), &self.base, &mut Remarks::default())?;
        }
        let opened = sources.iter().enumerate().map(|(place, text)| registry.open_one(text.as_ref(), place, options));
        let mut opened = opened.collect::<Result<Vec<_>>>()?;
        assign_streams(&mut opened);
        options.set.iter().try_for_each(|(name, _)| check_reached(name, &opened))?;
        Ok(opened)
    }

    pub(super) fn resolve(&self, text: &str, place: usize, options: &SourceOptions) -> Result<Source> {
        let name = text.split_once(':').map_or(text, |(name, _)| name);
        let Some(entry) = self.generators.iter().find(|entry| entry.name == name) else {
            return self.open_stored(text, &options.named.folder, options);
        };
        match settings::split(text)? {
            (head, inline) if head == name => {
                Ok(Source::Generator(self.open_generator(entry, inline, place, options)?))
            }
            _ => bail!("cannot read the settings of `{text}`; write them as `{name}:NAME=VALUE,NAME=VALUE`"),
        }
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
            Start::Opens(open) => return open(inline, place, options, &self.base),
        };
        let is_param = |name: &str| entry.params.iter().any(|spec| spec.name == name);
        let mut settings = options.settings_for(place);
        settings.retain(|(name, _)| is_param(name) || entry.inputs.iter().any(|spec| spec.name == *name));
        settings.retain(|(name, _)| inline.iter().all(|(winner, _)| winner != name));
        settings.extend(inline);

        let (mut inputs, mut named, mut corpora) = (Inputs::new(), Vec::new(), Vec::new());
        for spec in &entry.inputs {
            if let Some((name, value)) = settings.iter().rfind(|(name, _)| *name == spec.name) {
                let input = input::load(spec, value, self, options, &mut corpora);
                inputs.insert(
                    name.clone(),
                    input.map_err(|error| error.context(format_args!("{name} of {}", entry.name)))?,
                );
                named.push((name.clone(), value.clone()));
            }
        }
        let producer = start(inputs).map_err(|error| error.context(&entry.name))?;
        let mut source =
            GeneratorSource::new(&entry.name, entry.params.clone(), producer, self.metrics.for_content(entry.output))?;
        source.about = entry.about.into();
        (source.input_specs, source.inputs) = (entry.inputs.clone(), named);
        // What is in doubt about a training corpus is in doubt about the levels that are made from it.
        for corpus in corpora {
            source.metrics.missing_legend = source.metrics.missing_legend.take().or(corpus.metrics.missing_legend);
            source.remarks.append(corpus.remarks);
        }
        for (name, value) in settings.iter().filter(|(name, _)| entry.inputs.iter().all(|spec| spec.name != *name)) {
            source.set(name, value)?;
        }
        Ok(source)
    }
}

/// Keys the seeds of each source but the first by its name and parameters. Text settings stay out of the key, so
/// that moving a training corpus changes nothing. Only sources with equal keys are told apart by their order.
fn assign_streams(sources: &mut [Source]) {
    let mut keys: Vec<String> = Vec::new();
    for source in sources.iter_mut().skip(1) {
        let Source::Generator(generator) = source else { continue };
        let mut params = generator.changed_settings(generator.values()).split_off(generator.inputs.len());
        params.sort();
        let key = format!("{}:{}", generator.name(), settings::join(&params));
        let repeats = keys.iter().filter(|&earlier| *earlier == key).count();
        generator.stream = xxh3_64_with_seed(key.as_bytes(), repeats as u64).max(1);
        keys.push(key);
    }
}

/// Refuses a `--set` that changed nothing because no source has the name.
fn check_reached(name: &str, sources: &[Source]) -> Result<()> {
    let (number, bare) = target(name);
    let aimed = sources.iter().enumerate().filter(|(place, _)| number.is_none_or(|number| number == place + 1));
    let generators: Vec<&GeneratorSource> = aimed
        .filter_map(|(_, source)| match source {
            Source::Generator(generator) => Some(generator),
            _ => None,
        })
        .collect();
    let known: Vec<&str> = generators.iter().flat_map(|generator| generator.setting_names()).collect();
    match (generators.as_slice(), number) {
        _ if known.contains(&bare) => Ok(()),
        ([], Some(number)) => bail!("--set {name} reaches nothing: source {number}, counted from 1, is no generator"),
        ([], None) => bail!("--set {name} reaches nothing: no source is a generator"),
        ([only], _) => only.index_of(bare).map(drop),
        _ => bail!("--set {name} reaches nothing: no source has that parameter{}", suggest::hint(bare, known)),
    }
}
