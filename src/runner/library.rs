//! The door for Rust programs.

use std::fmt::Display;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use super::{Arguments, Definition, Observer, Run, RunSettings, in_pool};
use crate::lock::lock;
use crate::progress::{Progress, Watcher};
use crate::report::Report;
use crate::{Registry, Result};

/// Any command of the command line, to be run from Rust.
///
/// Options have the names, values and defaults that `pcgkit COMMAND --help` shows. Running it prints nothing and
/// saves nothing: that is up to you and the [`Report`].
///
/// ```
/// use pcgkit::Registry;
/// use pcgkit::commands::Command;
///
/// let command = Command::new("measure").source("cave:isc=0.4").option("metric", "density").option("samples", 20);
/// let report = command.run(&Registry::builtin())?;
/// assert_eq!(report.table("")?.numbers("density")?.len(), 20);
/// # Ok::<(), pcgkit::Error>(())
/// ```
#[derive(Debug, Clone)]
#[must_use = "a command does nothing until it is run"]
pub struct Command {
    name: String,
    sources: Vec<String>,
    options: Vec<(String, String)>,
    store: Option<PathBuf>,
    threads: Option<usize>,
}

impl Command {
    /// The command with this name, such as `smoothness` or `adjectives train`.
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), sources: Vec::new(), options: Vec::new(), store: None, threads: None }
    }

    /// Adds the next argument that has no flag. For most commands that is a SOURCE.
    pub fn source(mut self, source: impl Display) -> Self {
        self.sources.push(source.to_string());
        self
    }

    /// Sets an option, named without its dashes. Repeat it for a list, and give a switch `true`.
    pub fn option(mut self, name: &str, value: impl Display) -> Self {
        self.options.push((name.into(), value.to_string()));
        self
    }

    /// Keeps finished samples in this folder, and uses those that it holds, as `--store` does.
    pub fn store(mut self, folder: impl Into<PathBuf>) -> Self {
        self.store = Some(folder.into());
        self
    }

    /// Uses this many threads. The default, and 0, is one for each core.
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = Some(threads);
        self
    }

    /// Runs it with the generators and metrics of `registry`. A mistaken option is refused before any sampling.
    pub fn run(&self, registry: &Registry) -> Result<Report> {
        in_pool(self.threads, || {
            let notes = Notes::default();
            let settings = RunSettings::unsaved(Arc::new(notes.clone()), self.store.clone());
            let mut report = Run::prepare(registry, self.arguments()?, settings)?.finish()?;
            report.notes = notes.take();
            Ok(report)
        })
    }

    fn arguments(&self) -> Result<Arguments> {
        let mut arguments = Arguments::new(Definition::find(&self.name)?);
        for (name, value) in &self.options {
            arguments.add(name, value)?;
        }
        for source in &self.sources {
            arguments.add_positional(source)?;
        }
        Ok(arguments)
    }
}

/// Keeps a run's notes for its report.
#[derive(Clone, Default)]
struct Notes(Arc<Mutex<Vec<String>>>);

impl Notes {
    fn take(&self) -> Vec<String> {
        std::mem::take(&mut lock(&self.0))
    }
}

impl Observer for Notes {
    fn note(&self, text: &str) {
        lock(&self.0).push(text.into());
    }

    fn progress(&self) -> Progress {
        Progress::new(self.clone())
    }
}

impl Watcher for Notes {
    fn urgent_note(&self, text: &str) {
        self.note(text);
    }
}
