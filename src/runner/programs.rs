//! What a command adds to the opening of sources, for the sake of programs and `pcgkit.toml`.

use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use super::{Arguments, Observer};
use crate::source::external::is_program;
use crate::source::settings;
use crate::{Registry, Result, Source, SourceOptions, bail};

/// After this long a silent program is more likely stuck than starting.
const PATIENCE: Duration = Duration::from_secs(6);

/// What a command's own options say about its sources, whichever command it is.
#[derive(Debug, Clone, Default)]
pub(crate) struct SourceHints {
    /// The texts of `--param`, whose spelling tells integers from fractions.
    pub ranges: Vec<String>,
    /// Whether the user left the source to its default.
    is_default_source: bool,
    /// `hunt --shrink` starts from settings that break.
    may_fail_as_set: bool,
}

impl SourceHints {
    pub(super) fn of(arguments: &Arguments) -> Self {
        Self {
            ranges: arguments.texts("param"),
            is_default_source: !arguments.has("source") && !arguments.texts("source").is_empty(),
            may_fail_as_set: arguments.texts("shrink") == ["true"],
        }
    }

    pub(super) fn open(
        &self,
        registry: &Registry,
        texts: &[&str],
        options: SourceOptions,
        observer: &Arc<dyn Observer>,
    ) -> Result<Vec<Source>> {
        let programs: Vec<&str> = texts.iter().copied().filter(|text| names_program(registry, text)).collect();
        if self.is_default_source
            && let Some(name) = programs.first()
        {
            let file = registry.config.path.display();
            bail!("no source was named, and in {file} `{name}` is a program; name it if you want it to run");
        }
        for note in registry.hidden_builtins(texts) {
            observer.urgent_note(&note);
        }
        // Dropping the sender ends the wait.
        let (opening, opened) = mpsc::channel::<()>();
        if !programs.is_empty() {
            let note = format!(
                "still waiting for a first sample of {}; it may be slow or hang, or not flush stdout after each line",
                programs.join(", ")
            );
            let observer = observer.clone();
            std::thread::spawn(move || {
                if opened.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout) {
                    observer.urgent_note(&note);
                }
            });
        }
        let options = SourceOptions { ranges: self.ranges.clone(), may_fail_as_set: self.may_fail_as_set, ..options };
        let sources = registry.open_all(texts, &options);
        drop(opening);
        sources
    }
}

/// Whether a SOURCE is a program, or the name of one in `pcgkit.toml`.
fn names_program(registry: &Registry, text: &str) -> bool {
    is_program(registry.named(text).map_or(text, |named| &named.source))
}

/// Whether opening a SOURCE would start a program, be it the source or one of its text settings.
pub(crate) fn starts_program(registry: &Registry, text: &str) -> bool {
    if names_program(registry, text) {
        return true;
    }
    settings::split(text).is_ok_and(|(_, settings)| settings.iter().any(|(_, value)| starts_program(registry, value)))
}
