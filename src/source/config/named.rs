//! Opening a source that `pcgkit.toml` names.

use std::path::Path;
use std::sync::Arc;

use super::{Config, FILE_NAME, NamedSource};
use crate::source::settings::{self, Setting};
use crate::{Registry, Result, Source, SourceOptions, bail};

impl Registry {
    /// Adds the sources and metrics that a `pcgkit.toml` names, in place of those of any earlier one.
    pub fn config_file(self, path: impl AsRef<Path>) -> Result<Self> {
        Ok(self.with_config(Config::read(path.as_ref())?))
    }

    pub(crate) fn with_config(mut self, config: Config) -> Self {
        self.config = Arc::new(config);
        self
    }

    /// Opens the SOURCE at `place` among those of a run.
    pub(in crate::source) fn open_one(&self, text: &str, place: usize, options: &SourceOptions) -> Result<Source> {
        match self.config.source(text.split_once(':').map_or(text, |(name, _)| name)) {
            Some(named) => self.open_named(named, text, place, options),
            None => self.resolve(text, place, options),
        }
    }

    /// Settings after the name win over `--set`, and that over the file's.
    fn open_named(&self, named: &NamedSource, text: &str, place: usize, options: &SourceOptions) -> Result<Source> {
        let (name, inline) = settings::split(text)?;
        if name != named.name {
            bail!("cannot read the settings of `{text}`; write them as `{}:NAME=VALUE,NAME=VALUE`", named.name);
        }
        let at_source = |error| named.node.get("source").unwrap_or(&named.node).error(error);
        let (head, mut preset) = settings::split(&named.source).map_err(at_source)?;
        for entry in named.settings() {
            preset.retain(|(name, _)| *name != entry.key);
            preset.push((entry.key.clone(), entry.typed()?));
        }
        let given = [options.settings_for(place), inline.clone()].concat();
        let kept = preset.iter().filter(|(name, _)| given.iter().all(|(winner, _)| winner != name));
        let all: Vec<Setting> = kept.cloned().chain(inline).collect();
        let text = if all.is_empty() { head.into() } else { format!("{head}:{}", settings::join(&all)) };
        let mut source = self.resolve(&text, place, options).map_err(at_source)?;
        if let Source::Generator(generator) = &mut source {
            generator.rename(&named.name, &preset);
            if self.config.path != Path::new(FILE_NAME) {
                generator.add_option("--config", &self.config.path.to_string_lossy());
            }
        }
        Ok(source)
    }
}
