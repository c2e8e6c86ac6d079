//! Opening a SOURCE that is a program, or a name in `pcgkit.toml`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use pcgkit_metrics::games::Rules;

use super::external::{ExternalMetrics, HostedGenerator, is_program};
use super::settings::{self, Setting};
use super::{GameChoice, parameters_of};
use crate::io::config::{Config, FILE_NAME, NamedMetric, NamedSource, Node};
use crate::io::lent;
use crate::kinds::legend;
use crate::{Error, GeneratorSource, ParamSpec, Registry, Result, Source, SourceOptions, bail};

/// What comes with the name of the source that is being opened. For a source without a name it is empty.
#[derive(Debug, Clone, Default)]
pub(crate) struct Named {
    /// Where the file's paths start and its programs run.
    pub folder: PathBuf,
    /// The file's settings.
    pub preset: Vec<Setting>,
    /// The settings that the user put after the name.
    pub inline: Vec<Setting>,
    pub params: Vec<ParamSpec>,
    pub game: Option<GameChoice>,
}

impl Named {
    /// The file's settings, and then the user's.
    pub fn settings(&self) -> Vec<Setting> {
        [&self.preset[..], &self.inline].concat()
    }

    /// For loading what a text setting names: its path starts from the file only if the file has it.
    pub fn for_input(&self, name: &str, value: &str) -> Self {
        let is_preset = self.preset.contains(&(name.into(), value.into()));
        Self { folder: if is_preset { self.folder.clone() } else { PathBuf::new() }, ..Self::default() }
    }
}

impl Registry {
    /// Adds the sources and metrics that a `pcgkit.toml` names, in place of those of any earlier one.
    pub fn config_file(self, path: impl AsRef<Path>) -> Result<Self> {
        let config = Config::read(path.as_ref(), &self.base)?;
        Ok(self.with_config(config))
    }

    pub(crate) fn with_config(mut self, config: Config) -> Self {
        self.config = Arc::new(config);
        self.metrics.external = ExternalMetrics::new(&self, None);
        self
    }

    /// The entry of `pcgkit.toml` that a SOURCE refers to, if any. A prefix wins over a name.
    pub(crate) fn named(&self, text: &str) -> Option<&NamedSource> {
        let name = settings::head(text);
        let is_prefix = ["levels", "table"].contains(&name)
            && settings::split(text).is_ok_and(|(before_settings, _)| before_settings.contains(':'));
        if is_prefix { None } else { self.config.source(name) }
    }

    /// Whether a SOURCE is a generator or a program, under any name. Nothing is opened.
    pub(in crate::source) fn names_generator(&self, text: &str) -> bool {
        let text = self.named(text).map_or(text, |named| &named.source);
        is_program(text) || self.hosted(text).is_some() || self.generator_names().contains(&settings::head(text))
    }

    fn hosted(&self, text: &str) -> Option<&HostedGenerator> {
        self.hosted.iter().find(|hosted| hosted.declaration.name == settings::head(text))
    }

    pub(in crate::source) fn source_names(&self) -> Vec<&str> {
        self.config.sources.iter().map(|named| named.name.as_str()).chain(self.generator_names()).collect()
    }

    /// A note for each of these sources, and for each metric, whose name the file has taken from a built-in.
    pub(crate) fn hidden_builtins(&self, texts: &[impl AsRef<str>]) -> Vec<String> {
        let file = self.config.path.display();
        let mut notes = Vec::new();
        for NamedSource { name, source, .. } in texts.iter().filter_map(|text| self.named(text.as_ref())) {
            if self.generator_names().contains(&name.as_str()) {
                notes.push(format!("`{name}` is `{source}` in {file}, which hides the built-in generator"));
            }
        }
        for NamedMetric { name, exec, .. } in &self.config.metrics {
            if self.metrics.is_built_in(name) {
                notes.push(format!(
                    "`{name}` is `{exec}` in {file}, which hides the built-in metric and is measured only if named"
                ));
            }
        }
        notes
    }

    /// Opens the SOURCE at `place` among those of a run.
    pub(in crate::source) fn open_one(&self, text: &str, place: usize, options: &SourceOptions) -> Result<Source> {
        let mut source = match self.named(text) {
            Some(named) => self.open_named(named, text, place, options)?,
            None if is_program(text) => Source::Generator(self.open_program(text, text, place, options)?),
            None => match self.hosted(text) {
                Some(hosted) => Source::Generator(self.open_hosted(hosted, text, place, options)?),
                None => self.open_unnamed(text, place, options)?,
            },
        };
        if let Some(name) = lent::bare_name(text.trim_start_matches("table:"))
            && !matches!(source, Source::Generator(_))
        {
            source.call(name);
        }
        if let Source::Generator(generator) = &mut source {
            self.add_replay_options(generator, text, options);
        }
        Ok(source)
    }

    /// Records the options without which a command would not open the generator as it is.
    fn add_replay_options(&self, generator: &mut GeneratorSource, text: &str, options: &SourceOptions) {
        let named = self.named(text);
        if named.is_some() && self.config.path != Path::new(FILE_NAME) {
            generator.add_option("--config", &self.config.path.display().to_string());
        }
        let is_program = is_program(named.map_or(text, |named| &named.source));
        let reads_tiles = is_program || self.hosted(text).is_some() || !generator.input_specs.is_empty();
        if reads_tiles && let Some(legend) = &options.legend {
            generator.add_option("--legend", legend);
        }
        if reads_tiles && let Some(solid) = &options.solid {
            generator.add_option("--solid", solid);
        }
        if let Some(game) = &options.game {
            generator.add_option("--game", game);
        }
        // These change the verdict and the picture of a replayed level.
        let is_judged = generator.metrics.rules.game.is_some();
        for (name, value) in &options.metric_options {
            if (is_judged && Rules::options().iter().any(|option| option.name == *name))
                || ["moves", "blocked", "sea"].contains(&name.as_str())
            {
                generator.add_option("--metric-option", &format!("{name}={value}"));
            }
        }
        if is_program && let Some(timeout) = options.timeout {
            generator.add_option("--timeout", &timeout.as_secs_f64().to_string());
        }
    }

    /// Settings after the name win over `--set`, and that over the file's.
    fn open_named(&self, named: &NamedSource, text: &str, place: usize, shared: &SourceOptions) -> Result<Source> {
        let (name, inline) = settings::split(text)?;
        if name != named.name {
            bail!("cannot read the settings of `{text}`; write them as `{}:NAME=VALUE,NAME=VALUE`", named.name);
        }
        let overrides = [shared.settings_for(place), inline.clone()].concat();
        let mut options = self.options_for(named, inline, shared)?;
        let opened = if is_program(&named.source) {
            self.open_program(&named.source, name, place, &options).map(Source::Generator)
        } else if self.generator_names().contains(&settings::head(&named.source)) {
            self.open_named_generator(named, &overrides, place, &mut options)
        } else {
            self.open_named_files(named, place, &mut options)
        };
        let mut source = opened.map_err(|error| named.locate(error, &overrides))?;
        match &mut source {
            Source::Generator(generator) => generator.rename(name, &options.named.preset),
            Source::Corpus(corpus) => corpus.name = text.into(),
            Source::Table(table) => table.name = text.into(),
        }
        Ok(source)
    }

    /// The settings in the file's `source` join those of its `set` in `options`.
    fn open_named_generator(
        &self,
        named: &NamedSource,
        overrides: &[Setting],
        place: usize,
        options: &mut SourceOptions,
    ) -> Result<Source> {
        let (generator, in_source) = settings::split(&named.source)?;
        for (name, value) in in_source {
            if !settings::has(&options.named.preset, &name) {
                options.named.preset.push((name, value));
            }
        }
        let kept = options.named.preset.iter().filter(|(name, _)| !settings::has(overrides, name));
        let all: Vec<Setting> = kept.chain(&options.named.inline).cloned().collect();
        self.open_unnamed(&settings::after(generator, &all), place, options)
    }

    fn open_named_files(&self, named: &NamedSource, place: usize, options: &mut SourceOptions) -> Result<Source> {
        // A corpus's paths start from the file, but a legend after the name was typed in the base folder.
        for (name, value) in &mut options.named.inline {
            if name == "legend" && legend::preset(value).is_none() {
                *value = self.base.absolute(&value)?.to_string_lossy().into();
            }
        }
        self.open_unnamed(&named.source, place, options)
    }

    fn options_for(&self, named: &NamedSource, inline: Vec<Setting>, shared: &SourceOptions) -> Result<SourceOptions> {
        let mut options = shared.clone();
        let folder = self.config.folder();
        if let Some(node) = named.node.get("legend") {
            let name = node.text()?;
            let is_preset = legend::preset(name).is_some();
            options.legend = Some(if is_preset { name.into() } else { folder.join(name).to_string_lossy().into() });
            options.solid = None;
            self.check_legend(&options).map_err(|error| with_subjects_of(node.error(&error), &error))?;
        }
        let preset = named.settings().iter().map(|entry| Ok((entry.key.clone(), entry.typed()?)));
        let preset = preset.collect::<Result<_>>()?;
        let origin = self.config.path.display().to_string();
        let game = named.node.text_at("game")?.map(|name| GameChoice::new(&name, origin)).transpose()?;
        options.named = Named { folder: folder.into(), preset, inline, params: named.params.clone(), game };
        options.timeout = shared.timeout.or(named.timeout);
        Ok(options)
    }
}

impl NamedSource {
    /// Points an error from opening the source at its cause in the file. The file is not to blame for `overrides`.
    fn locate(&self, error: Error, overrides: &[Setting]) -> Error {
        let located = if let Some(entry) = self.culprit(&error)
            && !settings::has(overrides, &entry.key)
        {
            entry.key_place.error(&error)
        } else if is_program(&self.source) {
            return error;
        } else {
            self.node.get("source").unwrap_or(&self.node).error(&error)
        };
        with_subjects_of(located, &error)
    }

    /// The entry of `set` that an error is about.
    fn culprit(&self, error: &Error) -> Option<&Node> {
        self.settings().iter().find(|entry| parameters_of(error).any(|name| name == entry.key))
    }
}

/// An error that quotes `cause` is about all that `cause` is about.
fn with_subjects_of(error: Error, cause: &Error) -> Error {
    cause.subjects().iter().cloned().fold(error, Error::about)
}
