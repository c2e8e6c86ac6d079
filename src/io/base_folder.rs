//! The folder in which relative paths start.
//!
//! A study's paths start beside its file, yet its messages, ids and replay commands must show them as they were typed.
//! So paths are kept as typed everywhere, and are joined to the base only at the moment a file is touched.

use std::path::{Path, PathBuf};

use pcgkit_core::{Error, Result, Subject};

use super::{Remarks, decode, limits};

/// Where relative paths start and programs run. The default is the current folder.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct BaseFolder(PathBuf);

impl BaseFolder {
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self(path.into())
    }

    /// It is empty for the current folder.
    pub fn path(&self) -> &Path {
        &self.0
    }

    /// The path by which this process reaches `typed`. An empty one stands for the base itself.
    pub fn resolve(&self, typed: impl AsRef<Path>) -> PathBuf {
        self.0.join(typed)
    }

    /// As [`BaseFolder::resolve`], but an empty path names no file, as it names none to the system.
    fn resolve_file(&self, typed: &Path) -> PathBuf {
        if typed.as_os_str().is_empty() { PathBuf::new() } else { self.resolve(typed) }
    }

    pub fn exists(&self, typed: impl AsRef<Path>) -> bool {
        self.resolve_file(typed.as_ref()).exists()
    }

    pub fn is_dir(&self, typed: impl AsRef<Path>) -> bool {
        self.resolve_file(typed.as_ref()).is_dir()
    }

    pub fn is_file(&self, typed: impl AsRef<Path>) -> bool {
        self.resolve_file(typed.as_ref()).is_file()
    }

    /// The absolute path of `typed`. Links in the base are followed, as they are in a working directory.
    pub fn absolute(&self, typed: impl AsRef<Path>) -> std::io::Result<PathBuf> {
        let real_base = self.0.canonicalize().map_or_else(|_| self.clone(), Self);
        std::path::absolute(real_base.resolve_file(typed.as_ref()))
    }

    /// A whole file of at most `limit` bytes. The caller puts the file's name in front of an error.
    pub fn read_bytes(&self, typed: impl AsRef<Path>, limit: u64) -> Result<Vec<u8>> {
        let typed = typed.as_ref();
        decode::read_bytes(&self.resolve_file(typed), limit).map_err(|error| error.about(file_subject(typed)))
    }

    /// A whole text file of at most `limit` bytes. The caller puts the file's name in front of an error.
    pub fn read_text(&self, typed: impl AsRef<Path>, limit: u64, remarks: &mut Remarks) -> Result<String> {
        let typed = typed.as_ref();
        decode::read_text(&self.resolve_file(typed), limit, remarks).map_err(|error| error.about(file_subject(typed)))
    }

    /// The text of a file that an option names, such as a design. An error names the file.
    pub fn read_document(&self, typed: impl AsRef<Path>) -> Result<String> {
        let typed = typed.as_ref();
        let text = self.read_text(typed, limits::DOCUMENT_BYTES, &mut Remarks::default());
        text.map_err(|error| error.context(format_args!("cannot read `{}`", typed.display())))
    }
}

/// A file or a folder as the subject of an error.
pub fn file_subject(typed: impl AsRef<Path>) -> Subject {
    Subject::File(typed.as_ref().display().to_string())
}

/// Puts a file's name in front of an error that was found in it, and makes the file a subject if it is none yet.
pub fn in_file(error: Error, typed: impl AsRef<Path>) -> Error {
    let subject = file_subject(&typed);
    let error = error.context(typed.as_ref().display());
    if error.subjects().contains(&subject) { error } else { error.about(subject) }
}
