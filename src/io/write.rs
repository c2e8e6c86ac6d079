//! Writing files whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use super::temporary::{self, Temporary};
use crate::{Error, Result};

/// Refuses a folder that could not be made or written to, and leaves no trace.
pub(crate) fn check_writable(folder: &Path) -> Result<()> {
    let existing = folder.ancestors().find(|ancestor| ancestor.symlink_metadata().is_ok()).unwrap_or(Path::new("."));
    let probe = if existing.is_dir() {
        tempfile::tempfile_in(existing).map(drop).map_err(|error| error.to_string())
    } else {
        Err(format!("`{}` is not a folder", existing.display()))
    };
    probe.map_err(|cause| {
        Error::new(format_args!("cannot write to `{}`: {cause}; choose another folder with --out", folder.display()))
    })
}

/// Refuses a path at which somebody's work may lie.
pub(crate) fn check_absent(path: &Path) -> Result<()> {
    match path.symlink_metadata() {
        Ok(_) => Err(Error::new(format_args!(
            "`{}` exists, and is never overwritten; choose another folder with --out",
            path.display()
        ))),
        Err(_) => Ok(()),
    }
}

pub(crate) fn save(path: &Path, bytes: &[u8]) -> Result<()> {
    save_with(path, |file| file.write_all(bytes))
}

/// Writes a file that must not exist yet.
pub(crate) fn create_new(path: &Path, bytes: &[u8]) -> Result<()> {
    let create = || {
        if let Some(folder) = path.parent() {
            fs::create_dir_all(folder)?;
        }
        File::create_new(path)?.write_all(bytes)
    };
    create().map_err(|error| cannot_write(path, &error))
}

/// Lets `write` fill a hidden file, which takes the place of `path` only once it is complete.
pub(crate) fn save_with(path: &Path, write: impl FnOnce(&mut File) -> io::Result<()>) -> Result<()> {
    let folder = path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let saved = temporary::uninterrupted(|| fs::create_dir_all(folder)).and_then(|()| {
        let (draft, mut file) = Temporary::file_in(folder)?;
        write(&mut file)?;
        temporary::uninterrupted(|| fs::rename(draft.path(), path))
    });
    saved.map_err(|error| cannot_write(path, &error))
}

fn cannot_write(path: &Path, cause: &io::Error) -> Error {
    Error::new(format_args!("cannot write `{}`: {cause}", path.display())).about(super::file_subject(path))
}

/// `text` in characters that any system allows in a file's name.
pub(crate) fn safe_name(text: &str) -> String {
    let words =
        text.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_').filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-")
}
