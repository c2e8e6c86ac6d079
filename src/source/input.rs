//! Loading what the text settings of a generator or a metric name.

use super::{Registry, Source, SourceOptions};
use crate::{Error, Input, InputKind, InputSpec, Result, bail};

pub(super) fn load(spec: &InputSpec, value: &str, registry: &Registry, options: &SourceOptions) -> Result<Input> {
    match &spec.kind {
        InputKind::Text(presets) if presets.iter().any(|preset| preset == value) => Ok(Input::Preset(value.into())),
        InputKind::Text(presets) if !presets.is_empty() && !std::path::Path::new(value).exists() => {
            let hint = pcgkit_core::suggest::hint(value, presets.iter().map(String::as_str));
            bail!("`{value}` is neither a preset nor a file{hint}")
        }
        InputKind::Text(_) => Ok(Input::text(value, read_text(value)?)),
        _ => {
            let options = SourceOptions { set: Vec::new(), ..options.clone() };
            match registry.open_all(&[value], &options)?.pop() {
                Some(Source::Corpus(corpus)) => {
                    Ok(Input::Levels(corpus.levels().map(|(_, level)| level.clone()).collect()))
                }
                _ => bail!("`{value}` is no corpus; name a folder or a file of levels"),
            }
        }
    }
}

pub(super) fn read_text(path: &str) -> Result<String> {
    std::fs::read_to_string(path).map_err(|error| Error::new(format_args!("cannot read `{path}`: {error}")))
}
