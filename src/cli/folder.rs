//! Working in the folder of a study or a `pcgkit.toml`.
//!
//! Any option of any command may hold a path, and a program may hold more. Changing the folder is the one way
//! to make them all relative to the file.

use std::env;
use std::path::{Path, PathBuf};

use crate::{Error, Result};

/// Moves to the folder of `file`, and returns the file's name.
pub(crate) fn enter_that_of(file: &Path) -> Result<String> {
    if let Some(folder) = file.parent().filter(|folder| !folder.as_os_str().is_empty()) {
        env::set_current_dir(folder).map_err(|error| Error::new(error).context(folder.display()))?;
    }
    Ok(file.file_name().unwrap_or_default().to_string_lossy().into())
}

/// Moves to an output folder, which need not exist yet.
pub(crate) fn make_and_enter(folder: &Path) -> Result<()> {
    crate::io::write::check_writable(folder)?;
    let entered = std::fs::create_dir_all(folder).and_then(|()| env::set_current_dir(folder));
    entered.map_err(|error| Error::new(error).context(folder.display()))
}

/// The folder in which the command was given. Dropping it goes back there.
pub(crate) struct Start(Option<PathBuf>);

impl Start {
    pub fn here() -> Self {
        Self(env::current_dir().ok())
    }

    fn if_left(&self) -> Option<&PathBuf> {
        self.0.as_ref().filter(|&start| env::current_dir().ok().as_ref() != Some(start))
    }

    /// What the user should know if the folder was left.
    pub fn note(&self) -> Option<String> {
        let now = self.if_left().and(env::current_dir().ok())?;
        Some(format!("paths and replay commands start in `{}`", now.display()))
    }

    /// A path from the command line, as it is reached from the present folder.
    pub fn path(&self, path: PathBuf) -> PathBuf {
        self.if_left().map_or(path.clone(), |start| start.join(path))
    }
}

impl Drop for Start {
    fn drop(&mut self) {
        _ = self.if_left().map(env::set_current_dir);
    }
}
