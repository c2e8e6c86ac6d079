//! Opening a SOURCE that is a program, or a name in `pcgkit.toml`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::external::{ExternalMetrics, is_program};
use super::legend::{LegendChoice, preset};
use super::settings::{self, Setting};
use crate::io::config::{Config, FILE_NAME, NamedSource, Node};
use crate::{Error, ParamSpec, Registry, Result, Source, SourceOptions, bail};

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
        match text.split_once(':') {
            Some(("levels" | "table", _)) if settings::split(text).is_ok_and(|(head, _)| head.contains(':')) => None,
            split => self.config.source(split.map_or(text, |(name, _)| name)),
        }
    }

    /// Whether a SOURCE is a generator or a program, under any name. Nothing is opened.
    pub(in crate::source) fn names_generator(&self, text: &str) -> bool {
        let text = self.named(text).map_or(text, |named| &named.source);
        is_program(text) || self.generator_names().contains(&text.split_once(':').map_or(text, |(head, _)| head))
    }

    pub(in crate::source) fn source_names(&self) -> Vec<&str> {
        self.config.sources.iter().map(|named| named.name.as_str()).chain(self.generator_names()).collect()
    }

    /// A note for each of these sources, and for each metric, whose name the file has taken from a built-in.
    pub(crate) fn hidden_builtins(&self, texts: &[impl AsRef<str>]) -> Vec<String> {
        let (file, sources) = (self.config.path.display(), texts.iter().filter_map(|text| self.named(text.as_ref())));
        let sources = sources.filter(|named| self.generator_names().contains(&named.name.as_str())).map(|named| {
            format!("`{}` is `{}` in {file}, which hides the built-in generator", named.name, named.source)
        });
        let metrics = self.config.metrics.iter().filter(|named| self.metrics.is_built_in(&named.name)).map(|named| {
            let (name, exec) = (&named.name, &named.exec);
            format!("`{name}` is `{exec}` in {file}, which hides the built-in metric and is measured only if named")
        });
        sources.chain(metrics).collect()
    }

    /// Opens the SOURCE at `place` among those of a run.
    pub(in crate::source) fn open_one(&self, text: &str, place: usize, options: &SourceOptions) -> Result<Source> {
        let named = self.named(text);
        let mut source = match named {
            Some(named) => self.open_named(named, text, place, options)?,
            None if is_program(text) => Source::Generator(self.open_program(text, text, place, options)?),
            None => self.resolve(text, place, options)?,
        };
        if let Source::Generator(generator) = &mut source {
            let is_program = is_program(named.map_or(text, |named| &named.source));
            let reads_tiles = is_program || !generator.input_specs.is_empty();
            let file = named.map(|_| &self.config.path).filter(|&path| path != Path::new(FILE_NAME));
            for (option, value) in [
                ("--config", file.map(|path| path.display().to_string())),
                ("--legend", options.legend.clone().filter(|_| reads_tiles)),
                ("--solid", options.solid.clone().filter(|_| reads_tiles)),
                ("--timeout", options.timeout.filter(|_| is_program).map(|time| time.as_secs_f64().to_string())),
            ] {
                value.inspect(|value| generator.add_option(option, value));
            }
        }
        Ok(source)
    }

    /// Settings after the name win over `--set`, and that over the file's.
    fn open_named(&self, named: &NamedSource, text: &str, place: usize, shared: &SourceOptions) -> Result<Source> {
        let (name, inline) = settings::split(text)?;
        if name != named.name {
            bail!("cannot read the settings of `{text}`; write them as `{}:NAME=VALUE,NAME=VALUE`", named.name);
        }
        let mut options = self.options_for(named, inline, shared)?;
        let at_source = |error| named.node.get("source").unwrap_or(&named.node).error(error);
        let head = named.source.split_once(':').map_or(named.source.as_str(), |(head, _)| head);
        let opened = if is_program(&named.source) {
            self.open_program(&named.source, name, place, &options).map(Source::Generator)
        } else if self.generator_names().contains(&head) {
            let (head, own) = settings::split(&named.source).map_err(at_source)?;
            let preset = &mut options.named.preset;
            preset.extend(Vec::from_iter(own.into_iter().filter(|(name, _)| !has(preset, name))));
            let given = [shared.settings_for(place), options.named.inline.clone()].concat();
            let kept = options.named.preset.iter().filter(|(name, _)| !has(&given, name));
            let all: Vec<Setting> = kept.chain(&options.named.inline).cloned().collect();
            let text = if all.is_empty() { head.into() } else { format!("{head}:{}", settings::join(&all)) };
            self.resolve(&text, place, &options)
        } else {
            // A corpus's paths start from the file, but this one was typed in the current folder.
            for (_, legend) in
                options.named.inline.iter_mut().filter(|(name, value)| name == "legend" && preset(value).is_none())
            {
                *legend = self.base.absolute(&legend)?.to_string_lossy().into();
            }
            self.resolve(&named.source, place, &options)
        };
        let mut source = opened.map_err(|error| match named.culprit(&error) {
            Some(entry) if !has(&[shared.settings_for(place), options.named.inline.clone()].concat(), &entry.key) => {
                entry.key_place.error(error)
            }
            _ if is_program(&named.source) => error,
            _ => at_source(error),
        })?;
        match &mut source {
            Source::Generator(generator) => generator.rename(name, &options.named.preset),
            Source::Corpus(corpus) => corpus.name = text.into(),
            Source::Table(table) => table.name = text.into(),
        }
        Ok(source)
    }

    fn options_for(&self, named: &NamedSource, inline: Vec<Setting>, shared: &SourceOptions) -> Result<SourceOptions> {
        let (mut options, folder) = (shared.clone(), self.config.folder());
        if let Some(legend) = named.node.get("legend") {
            let name = legend.text()?;
            let name = if preset(name).is_some() { name.into() } else { folder.join(name).to_string_lossy().into() };
            (options.legend, options.solid) = (Some(name), None);
            let load = |choice: LegendChoice| choice.load(&Default::default(), &self.base, &mut Default::default());
            options.legend_choice()?.map(load).transpose().map_err(|error| legend.error(error))?;
        }
        let preset = named.settings().iter().map(|entry| Ok((entry.key.clone(), entry.typed()?)));
        let preset = preset.collect::<Result<_>>()?;
        options.named = Named { folder: folder.into(), preset, inline, params: named.params.clone() };
        options.timeout = shared.timeout.or(named.timeout);
        Ok(options)
    }
}

impl NamedSource {
    /// The entry of `set` that an error is about, going by the name in it.
    fn culprit(&self, error: &Error) -> Option<&Node> {
        let message = error.to_string();
        let message = message.lines().next()?.split("; ").next()?;
        let is_named = |key: &str| {
            [format!("`{key}`"), format!(" {key}="), format!("{key} of ")]
                .iter()
                .any(|form| format!(" {message}").contains(form))
        };
        self.settings().iter().find(|entry| is_named(&entry.key))
    }
}

fn has(settings: &[Setting], name: &str) -> bool {
    settings.iter().any(|(own, _)| own == name)
}
