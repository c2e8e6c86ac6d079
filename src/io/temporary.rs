//! Temporary files and folders that have a name, and so could outlive the process.
//!
//! A signal runs no destructors, so each one is on a list that [`remove_all`] works through. A file that needs no name,
//! such as a spool, does not belong here: the system removes it however the process ends.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError, RwLock};

use tempfile::{Builder, TempDir};

use crate::lock::lock;

/// How the names of temporary files start in a user's folder.
pub const HIDDEN_PREFIX: &str = ".pcgkit-";

static EXISTING: Mutex<Existing> = Mutex::new(Existing { paths: BTreeSet::new(), is_ending: false });
/// Held for reading by each step that must not be interrupted.
static STEPS: RwLock<()> = RwLock::new(());

struct Existing {
    paths: BTreeSet<PathBuf>,
    /// Whether [`remove_all`] has been called.
    is_ending: bool,
}

/// A file or a folder that is removed when this is dropped.
#[derive(Debug)]
pub struct Temporary(PathBuf);

impl Temporary {
    /// A folder in the system's temporary folder.
    pub fn folder() -> io::Result<Self> {
        let mut existing = existing_unless_ending();
        Ok(existing.add(TempDir::with_prefix("pcgkit-")?.keep()))
    }

    /// A hidden folder in `folder`, for files that are to be moved there.
    pub fn folder_in(folder: &Path) -> io::Result<Self> {
        let mut existing = existing_unless_ending();
        // Made by hand, since an error of `TempDir` would name a folder that the user has never seen.
        let made = Builder::new().prefix(HIDDEN_PREFIX).make_in(folder, |path| fs::create_dir(path))?;
        let ((), path) = made.keep()?;
        Ok(existing.add(path))
    }

    /// A file in the system's temporary folder, whose name ends in `suffix`.
    pub fn file(suffix: &str) -> io::Result<(Self, File)> {
        let mut existing = existing_unless_ending();
        let (file, path) = Builder::new().prefix("pcgkit-").suffix(suffix).tempfile()?.keep()?;
        Ok((existing.add(path), file))
    }

    /// A hidden file in `folder`, which is to take the place of another there.
    pub fn file_in(folder: &Path) -> io::Result<(Self, File)> {
        let mut existing = existing_unless_ending();
        // Made by hand, since a plain temporary file would be readable by its owner alone.
        let (file, path) =
            Builder::new().prefix(HIDDEN_PREFIX).make_in(folder, |path| File::create_new(path))?.keep()?;
        Ok((existing.add(path), file))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for Temporary {
    fn drop(&mut self) {
        let mut existing = lock(&EXISTING);
        remove(&self.0);
        existing.paths.remove(&self.0);
    }
}

impl Existing {
    fn add(&mut self, path: PathBuf) -> Temporary {
        self.paths.insert(path.clone());
        Temporary(path)
    }
}

/// Removes every temporary file and folder. The process must exit next: from here on, a thread that asks for another
/// one, or begins an [`uninterrupted`] step, waits for ever.
pub fn remove_all() {
    let _no_steps = STEPS.write().unwrap_or_else(PoisonError::into_inner);
    let mut existing = lock(&EXISTING);
    existing.is_ending = true;
    for path in std::mem::take(&mut existing.paths) {
        remove(&path);
    }
}

/// Does a short step wholly before [`remove_all`], or not at all. Steps must not be nested.
///
/// Making a folder inside a temporary one is such a step, since it could bring back what has just been removed.
pub fn uninterrupted<T>(step: impl FnOnce() -> T) -> T {
    let running = STEPS.read().unwrap_or_else(PoisonError::into_inner);
    if lock(&EXISTING).is_ending {
        drop(running);
        wait_for_exit();
    }
    step()
}

fn existing_unless_ending() -> MutexGuard<'static, Existing> {
    let existing = lock(&EXISTING);
    if existing.is_ending {
        drop(existing);
        wait_for_exit();
    }
    existing
}

/// An error in place of this would be reported, or even stored, as the failure of a sample.
fn wait_for_exit() -> ! {
    loop {
        std::thread::park();
    }
}

fn remove(path: &Path) {
    _ = if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) };
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_is_listed_while_it_exists_and_no_longer() {
        let folder = Temporary::folder().unwrap();
        let (file, _) = Temporary::file(".txt").unwrap();
        let (draft, _) = Temporary::file_in(folder.path()).unwrap();
        fs::write(folder.path().join("content"), "").unwrap();
        for temporary in [draft, file, folder] {
            let path = temporary.path().to_owned();
            assert!(path.exists() && lock(&EXISTING).paths.contains(&path));
            drop(temporary);
            assert!(!path.exists() && !lock(&EXISTING).paths.contains(&path));
        }
    }
}
