//! A program to start, and why it could not be.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use crate::io::BaseFolder;
use crate::io::command::split_words;
use crate::io::inputs::Role;
use crate::progress::Progress;
use crate::{Error, Result};

pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);

/// What to start, where, and how long to wait for it.
#[derive(Debug, Clone)]
pub struct Program {
    /// What messages call it.
    pub name: String,
    /// At least one.
    pub words: Vec<String>,
    /// Where it runs, as typed. It is empty for the base folder.
    pub folder: PathBuf,
    pub base: BaseFolder,
    /// For one sample.
    pub timeout: Duration,
    pub has_default_timeout: bool,
    /// Where to tell of its hangs.
    pub progress: Progress,
}

impl Program {
    pub fn new(
        name: &str,
        command: &str,
        folder: &Path,
        base: &BaseFolder,
        timeout: Option<Duration>,
        progress: &Progress,
    ) -> Result<Self> {
        let words = split_words(command)?;
        for word in &words {
            // A file may also be the value of an option, as in `--rules=rules.json`.
            for name in [Some(word.as_str()), word.split_once('=').map(|(_, value)| value)].into_iter().flatten() {
                if base.is_file(folder.join(name)) {
                    base.add_input(folder.join(name), Role::Program);
                }
            }
        }
        // The files that it hands over are its output, and no inputs of the run.
        Ok(Self {
            name: name.into(),
            words,
            folder: folder.into(),
            base: base.probing(),
            timeout: timeout.unwrap_or(DEFAULT_TIMEOUT),
            has_default_timeout: timeout.is_none(),
            progress: progress.clone(),
        })
    }

    pub(super) fn command(&self) -> io::Result<Command> {
        let name = Path::new(&self.words[0]);
        // Systems disagree on whether a relative path starts from the old folder or the new.
        let is_path = name.components().count() > 1;
        let program = if is_path { self.base.absolute(self.folder.join(name))? } else { name.into() };
        let mut command = Command::new(program);
        command.args(&self.words[1..]);
        let working_folder = self.base.resolve(&self.folder);
        if !working_folder.as_os_str().is_empty() {
            command.current_dir(working_folder);
        }
        Ok(command)
    }

    pub(super) fn cannot_start(&self, error: &io::Error) -> Error {
        let name = &self.words[0];
        let is_local_file = self.base.is_file(self.folder.join(name));
        let cause = match error.kind() {
            ErrorKind::NotFound if is_local_file && !name.contains('/') => {
                format!("it is not on the PATH; write `./{name}`, or put its interpreter in front")
            }
            ErrorKind::NotFound if is_local_file => "its interpreter is missing".into(),
            ErrorKind::NotFound if name.contains('=') => "no shell is used; put `env` in front to set variables".into(),
            ErrorKind::NotFound => "there is no such program".into(),
            ErrorKind::PermissionDenied => "it is not executable; make it so, or put its interpreter in front".into(),
            _ => error.to_string(),
        };
        Error::new(format_args!("cannot start `{name}`: {cause}"))
    }
}
