//! Loading what the text settings of a generator or a metric name.

use super::files::{self, Remarks, limits};
use super::{Corpus, Registry, Source, SourceOptions};
use crate::{Input, InputKind, InputSpec, Result, bail};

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
    match &spec.kind {
        InputKind::Text(presets) if presets.iter().any(|preset| preset == value) => Ok(Input::Preset(value.into())),
        InputKind::Text(presets) if !presets.is_empty() && !path.exists() => {
            let hint = pcgkit_core::suggest::hint(value, presets.iter().map(String::as_str));
            bail!("`{value}` is neither a preset nor a file{hint}")
        }
        InputKind::Text(_) => Ok(Input::text(value, read_text(&path.to_string_lossy())?)),
        _ if super::external::is_program(value) => bail!("`{value}` is no corpus; name a folder or a file of levels"),
        _ => match registry.open_all(&[value], &options)?.pop() {
            Some(Source::Corpus(corpus)) => {
                let levels = corpus.levels().map(|(_, level)| level.clone()).collect();
                corpora.push(corpus);
                Ok(Input::Levels(levels))
            }
            _ => bail!("`{value}` is no corpus; name a folder or a file of levels"),
        },
    }
}

pub(crate) fn read_text(path: &str) -> Result<String> {
    let text = files::read_text(path.as_ref(), limits::DOCUMENT_BYTES, &mut Remarks::default());
    text.map_err(|error| error.context(format_args!("cannot read `{path}`")))
}
