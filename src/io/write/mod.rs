//! Writing files whole or not at all, and without destroying anybody's work.
//!
//! Whatever goes into an output folder is first written to [`Drafts`], so a full disk changes nothing. The drafts then
//! take their places together. The folder's record tells what pcgkit wrote there earlier, and only that is replaced or
//! removed. Any other file in the way is kept under another name.

mod drafts;
mod keep;
mod new_folders;
mod placing;
mod record;
#[cfg(test)]
mod tests;

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

pub(crate) use self::drafts::{Draft, Drafts};
pub(crate) use self::keep::is_kept;
use self::keep::{Kept, Reason};
use self::new_folders::NewFolders;
pub use self::placing::Saved;
pub(crate) use self::placing::{Author, Unrecorded, Withdrawn, withdraw};
pub(crate) use self::record::FILE_NAME as RECORD_NAME;
use super::links::real_path;
use super::paths::folder_of;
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
    })?;
    record::check_version(folder)
}

/// Writes a file whose path the user has named in order to have it replaced. A link is followed.
pub(crate) fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    let target = real_path(path);
    let write = || {
        let _folders = NewFolders::make(folder_of(&target))?;
        let draft = draft_beside(&target, bytes)?;
        temporary::uninterrupted(|| fs::rename(draft.path(), &target))
    };
    write().map_err(|error| cannot_write(path, &error))
}

/// As [`replace`], for a table that has columns which the new one lacks, and so stays under another name.
/// Returns the note that says so.
pub(crate) fn replace_and_keep(path: &Path, bytes: &[u8]) -> Result<Vec<String>> {
    let target = if path.is_symlink() { real_path(path) } else { path.to_owned() };
    let mut kept = Kept::default();
    let mut write = || {
        let draft = draft_beside(&target, bytes)?;
        temporary::uninterrupted(|| {
            kept.move_aside(&target, Reason::OtherColumns)?;
            fs::rename(draft.path(), &target)
        })
    };
    write().map_err(|error| cannot_write(path, &error))?;
    Ok(kept.notes())
}

/// Saves a world, labels or a model as all that a run of `command` has made.
pub(crate) fn save_work(folder: &Path, command: &str, name: &str, bytes: &[u8]) -> Result<Saved> {
    let waiting = Drafts::new(folder)?;
    let mut draft = waiting.write(name.into(), bytes)?;
    draft.is_work = true;
    waiting.place_alone(&[draft], command)
}

/// Writes all of these files or none. One that is there already must have this very text.
pub(crate) fn create_all(files: &[(PathBuf, String)]) -> Result<()> {
    let mut folders = Vec::new();
    let mut drafts = Vec::new();
    for (path, text) in files.iter().filter(|(path, text)| !holds(path, text)) {
        let failed = |error| cannot_write(path, &error);
        // The newest comes first, so that after a failure an inner folder is removed before the outer one.
        folders.insert(0, NewFolders::make(folder_of(path)).map_err(failed)?);
        drafts.push((path, draft_beside(path, text.as_bytes()).map_err(failed)?));
    }
    temporary::uninterrupted(|| {
        let mut created = Vec::new();
        for (path, draft) in &drafts {
            let placed = File::create_new(path).and_then(|_| {
                created.push(path);
                fs::rename(draft.path(), path)
            });
            if let Err(error) = placed {
                for path in created {
                    _ = fs::remove_file(path);
                }
                return Err(cannot_write(path, &error));
            }
        }
        Ok(())
    })
}

/// Whether there is a file at `path` with exactly this text.
pub(crate) fn holds(path: &Path, text: &str) -> bool {
    let has_length = path.metadata().is_ok_and(|file| file.is_file() && file.len() == text.len() as u64);
    has_length && fs::read(path).is_ok_and(|bytes| bytes == text.as_bytes())
}

/// Adds `bytes` to a file of `length` bytes, and returns once they are on disk. If that fails, the file is as it was.
pub(crate) fn append(path: &Path, length: usize, bytes: &[u8]) -> Result<()> {
    let append = || {
        let mut file = File::options().append(true).open(path)?;
        let appended = file.write_all(bytes).and_then(|()| file.sync_data());
        if appended.is_err() {
            _ = file.set_len(length as u64);
        }
        appended
    };
    temporary::uninterrupted(append).map_err(|error| cannot_write(path, &error))
}

/// Whether it is one of the hidden files with which pcgkit manages an output folder.
pub(crate) fn is_bookkeeping(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    name.starts_with(temporary::HIDDEN_PREFIX.as_bytes())
}

/// `text` in characters that any system allows in a file's name.
pub(crate) fn safe_name(text: &str) -> String {
    let words =
        text.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_').filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-")
}

fn draft_beside(path: &Path, bytes: &[u8]) -> io::Result<Temporary> {
    let (draft, mut file) = Temporary::file_in(folder_of(path))?;
    file.write_all(bytes)?;
    Ok(draft)
}

fn cannot_write(path: &Path, cause: &io::Error) -> Error {
    Error::new(format_args!("cannot write `{}`: {cause}", path.display())).about(super::file_subject(path))
}
