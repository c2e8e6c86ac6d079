//! Loading what the text settings of a generator or a metric name.

use super::{Corpus, Registry, Source, SourceOptions};
use crate::{Error, Input, InputKind, InputSpec, Result, bail};

/// A corpus that it reads is added to `corpora`, for the sake of its remarks.
pub(super) fn load(
    spec: &InputSpec,
    value: &str,
    registry: &Registry,
    options: &SourceOptions,
    corpora: &mut Vec<Corpus>,
) -> Result<Input> {
    let options =
        SourceOptions { set: Vec::new(), named: options.named.for_input(&spec.name, value), ..options.clone() };
    let path = options.named.folder.join(value);
    let no_corpus = || Error::new(format_args!("`{value}` is no corpus; name a folder or a file of levels"));
    match &spec.kind {
        InputKind::Text(presets) if presets.iter().any(|preset| preset == value) => Ok(Input::Preset(value.into())),
        InputKind::Text(presets) if !presets.is_empty() && !registry.base.exists(&path) => {
            let hint = pcgkit_core::suggest::hint(value, presets.iter().map(String::as_str));
            bail!("`{value}` is neither a preset nor a file{hint}")
        }
        InputKind::Text(_) => Ok(Input::text(value, registry.base.read_document(&path)?)),
        // Opening it would start a program, or never end if a generator is to learn from itself.
        _ if registry.names_generator(value) => Err(no_corpus()),
        _ => match registry.open_all(&[value], &options)?.pop() {
            Some(Source::Corpus(corpus)) => {
                let levels = corpus.levels().map(|(_, level)| level.clone()).collect();
                corpora.push(corpus);
                Ok(Input::Levels(levels))
            }
            _ => Err(no_corpus()),
        },
    }
}
