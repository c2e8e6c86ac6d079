//! What the command line adds to the opening of sources, for the sake of programs and `pcgkit.toml`.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use clap::ArgMatches;
use clap::parser::ValueSource;

use super::output;
use crate::source::external::is_program;
use crate::source::settings::{self, Setting};
use crate::{Registry, Result, Source, SourceOptions, bail};

/// After this long a silent program is more likely stuck than starting.
const PATIENCE: Duration = Duration::from_secs(6);

/// What a command's own options say about its sources, whichever command it is.
#[derive(Debug, Clone, Default)]
pub(crate) struct Asked {
    /// The texts of `--param`, whose spelling tells integers from fractions.
    pub ranges: Vec<String>,
    /// Whether the user left the source to its default.
    is_default_source: bool,
}

impl Asked {
    pub fn of(matches: &ArgMatches) -> Self {
        let texts = |id| matches.try_get_raw(id).ok().flatten();
        Self {
            ranges: texts("param").into_iter().flatten().map(|text| text.to_string_lossy().into()).collect(),
            is_default_source: ["source", "sources"]
                .into_iter()
                .any(|id| texts(id).is_some() && matches.value_source(id) == Some(ValueSource::DefaultValue)),
        }
    }

    pub fn open(&self, registry: &Registry, texts: &[impl AsRef<str>], options: SourceOptions) -> Result<Vec<Source>> {
        let mut programs = Vec::new();
        for text in texts.iter().map(AsRef::as_ref) {
            let named = registry.named(text);
            if is_program(named.map_or(text, |named| &named.source)) {
                programs.push(text);
            }
        }
        if let ([name, ..], true) = (&programs[..], self.is_default_source) {
            let file = registry.config.path.display();
            bail!("no source was named, and in {file} `{name}` is a program; name it if you want it to run");
        }
        registry.hidden_builtins(texts).iter().for_each(|note| output::tell("note", note));
        let (opening, opened) = mpsc::channel::<()>();
        if !programs.is_empty() {
            let note = format!(
                "still waiting for {}; a worker that does not flush stdout after each line will time out",
                programs.join(", ")
            );
            std::thread::spawn(move || {
                if opened.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout) {
                    output::tell("note", &note);
                }
            });
        }
        let sources = registry.open_all(texts, &SourceOptions { ranges: self.ranges.clone(), ..options });
        drop(opening);
        sources
    }
}

/// Whether opening a SOURCE would start a program, be it the source or one of its text settings.
pub(crate) fn starts_program(registry: &Registry, text: &str) -> bool {
    let has_program =
        |(_, settings): (_, Vec<Setting>)| settings.iter().any(|(_, value)| starts_program(registry, value));
    is_program(registry.named(text).map_or(text, |named| &named.source)) || settings::split(text).is_ok_and(has_program)
}

/// Prints what programs wrote when they first failed, which reports leave out.
pub(crate) fn show_evidence(sources: &[Source]) {
    let mut notes: Vec<String> = sources.iter().flat_map(Source::evidence).collect();
    notes.sort();
    notes.dedup();
    notes.iter().for_each(|note| output::tell("note", note));
}
