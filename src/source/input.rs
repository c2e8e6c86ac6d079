//! Loading what the text settings of a generator or a metric name.

use pcgkit_core::{bail_about, suggest};

use super::{Corpus, Registry, Source, SourceOptions};
use crate::io::file_subject;
use crate::{Error, Input, InputKind, InputSpec, Result, bail};

/// A corpus that it reads is added to `corpora`, for the sake of its remarks.
pub(super) fn load(
    spec: &InputSpec,
    value: &str,
    registry: &Registry,
    options: &SourceOptions,
    corpora: &mut Vec<Corpus>,
) -> Result<Input> {
    let named = options.named.for_input(&spec.name, value);
    if let InputKind::Text(presets) = &spec.kind {
        if presets.iter().any(|preset| preset == value) {
            return Ok(Input::Preset(value.into()));
        }
        let path = named.folder.join(value);
        if !presets.is_empty() && !registry.base.exists(&path) {
            let hint = suggest::hint(value, presets.iter().map(String::as_str));
            bail_about!(file_subject(&path), "`{value}` is neither a preset nor a file{hint}");
        }
        return Ok(Input::text(value, registry.base.read_document(&path)?));
    }

    let no_corpus = || Error::new(format_args!("`{value}` is no corpus; name a folder or a file of levels"));
    // Opening it would start a program, or never end if a generator is to learn from itself.
    if registry.names_generator(value) {
        return Err(no_corpus());
    }
    let options = SourceOptions { set: Vec::new(), define: Vec::new(), named, ..options.clone() };
    let Some(Source::Corpus(corpus)) = registry.open_all(&[value], &options)?.pop() else { return Err(no_corpus()) };
    if corpus.levels().len() < corpus.ids.len() {
        bail!("`{value}` holds {}, and this needs tile grids", corpus.kind.name());
    }
    let levels = corpus.levels().map(|(_, level)| level.clone()).collect();
    corpora.push(corpus);
    Ok(Input::Levels(levels))
}
