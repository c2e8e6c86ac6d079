//! The folder in which relative paths start.
//!
//! A study's paths start beside its file, yet its messages, ids and replay commands must show them as they were typed.
//! So paths are kept as typed everywhere, and are joined to the base only at the moment a file is touched.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use pcgkit_core::{Error, Result, Subject};

use super::inputs::{Inputs, Role};
use super::lent::{LentFile, LentFiles};
use super::{Remarks, decode, limits};

/// Where relative paths start and programs run. The default is the current folder.
#[derive(Debug, Clone, Default)]
pub struct BaseFolder {
    path: PathBuf,
    /// What the run has read through this and all its copies. Outside a run there is no list.
    inputs: Option<Arc<Inputs>>,
    /// What a file that is read now goes on that list as. With none, it stays off it.
    role: Option<Role>,
    /// What a host holds in memory.
    lent: Option<Arc<LentFiles>>,
}

impl BaseFolder {
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), ..Self::default() }
    }

    /// The same folder, with these besides its own files.
    pub fn lending(&self, files: LentFiles) -> Self {
        Self { lent: Some(Arc::new(files)), ..self.clone() }
    }

    pub fn lent(&self, typed: impl AsRef<Path>) -> Option<&LentFile> {
        self.lent.as_ref()?.get(typed.as_ref())
    }

    /// The same folder, from which every file that is read is added to `inputs`.
    pub fn listing_in(&self, inputs: Arc<Inputs>) -> Self {
        Self { inputs: Some(inputs), role: Some(Role::Other), ..self.clone() }
    }

    /// Another folder within the same run.
    pub fn moved_to(&self, path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), ..self.clone() }
    }

    /// For reading files that a message would call by this role.
    pub fn reading(&self, role: Role) -> Self {
        Self { role: Some(role), ..self.clone() }
    }

    /// For reading files that may turn out to be of no use. Those that are used need [`Self::add_input`].
    pub fn probing(&self) -> Self {
        Self { role: None, ..self.clone() }
    }

    /// Protects a file from being written by this run.
    pub fn add_input(&self, typed: impl AsRef<Path>, role: Role) {
        if let Some(inputs) = &self.inputs {
            inputs.add(self.resolve(typed), role);
        }
    }

    pub fn inputs(&self) -> Arc<Inputs> {
        self.inputs.clone().unwrap_or_default()
    }

    /// It is empty for the current folder.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The path by which this process reaches `typed`. An empty one stands for the base itself.
    pub fn resolve(&self, typed: impl AsRef<Path>) -> PathBuf {
        self.path.join(typed)
    }

    /// As [`BaseFolder::resolve`], but an empty path names no file, as it names none to the system.
    fn resolve_file(&self, typed: &Path) -> PathBuf {
        if typed.as_os_str().is_empty() { PathBuf::new() } else { self.resolve(typed) }
    }

    pub fn exists(&self, typed: impl AsRef<Path>) -> bool {
        self.lent(&typed).is_some() || self.resolve_file(typed.as_ref()).exists()
    }

    pub fn is_dir(&self, typed: impl AsRef<Path>) -> bool {
        self.resolve_file(typed.as_ref()).is_dir()
    }

    pub fn is_file(&self, typed: impl AsRef<Path>) -> bool {
        self.lent(&typed).is_some() || self.resolve_file(typed.as_ref()).is_file()
    }

    /// The absolute path of `typed`. Links in the base are followed, as they are in a working directory.
    pub fn absolute(&self, typed: impl AsRef<Path>) -> std::io::Result<PathBuf> {
        let real_base = self.path.canonicalize().map_or_else(|_| self.clone(), Self::new);
        std::path::absolute(real_base.resolve_file(typed.as_ref()))
    }

    /// A whole file of at most `limit` bytes. The caller puts the file's name in front of an error.
    pub fn read_bytes(&self, typed: impl AsRef<Path>, limit: u64) -> Result<Vec<u8>> {
        let typed = typed.as_ref();
        if let Some(file) = self.lent(typed) {
            return Ok(file.text.clone().into());
        }
        self.add_read_file(typed);
        decode::read_bytes(&self.resolve_file(typed), limit).map_err(|error| error.about(file_subject(typed)))
    }

    /// A whole text file of at most `limit` bytes. The caller puts the file's name in front of an error.
    pub fn read_text(&self, typed: impl AsRef<Path>, limit: u64, remarks: &mut Remarks) -> Result<String> {
        let typed = typed.as_ref();
        if let Some(file) = self.lent(typed) {
            return Ok(file.text.clone());
        }
        self.add_read_file(typed);
        decode::read_text(&self.resolve_file(typed), limit, remarks).map_err(|error| error.about(file_subject(typed)))
    }

    /// The text of a file that an option names, such as a design. An error names the file.
    pub fn read_document(&self, typed: impl AsRef<Path>) -> Result<String> {
        let typed = typed.as_ref();
        let text = self.read_text(typed, limits::DOCUMENT_BYTES, &mut Remarks::default());
        text.map_err(|error| error.context(format_args!("cannot read `{}`", typed.display())))
    }

    fn add_read_file(&self, typed: &Path) {
        if let Some(role) = self.role {
            self.add_input(typed, role);
        }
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
