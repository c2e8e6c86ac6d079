//! The files of one run, which wait in a hidden folder until all of them are complete.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use super::cannot_write;
use super::new_folders::NewFolders;
use crate::Result;
use crate::io::digest::{Digest, DigestingWriter};
use crate::io::temporary::{self, Temporary};

/// Where the files for one output folder wait. Many threads may add to it at once.
pub(crate) struct Drafts {
    pub(super) folder: PathBuf,
    count: AtomicUsize,
    // It lies in the new folders, so it must be dropped first.
    hidden: Temporary,
    _new_folders: NewFolders,
}

/// A complete file that is not in its place yet.
pub(crate) struct Draft {
    /// Its path in the output folder, with `/` on any system.
    pub name: String,
    pub digest: Digest,
    /// Whether it is a saved world, labels or a model. Such a file is the user's from the moment that it is written.
    pub is_work: bool,
    pub(super) path: PathBuf,
}

impl Drafts {
    pub fn new(folder: &Path) -> Result<Self> {
        let failed = |error| cannot_write(folder, &error);
        let new_folders = NewFolders::make(folder).map_err(failed)?;
        let hidden = Temporary::folder_in(folder).map_err(failed)?;
        Ok(Self { folder: folder.to_owned(), count: AtomicUsize::new(0), hidden, _new_folders: new_folders })
    }

    /// Where the file with this name will be.
    pub fn destination(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    pub fn write(&self, name: String, bytes: &[u8]) -> Result<Draft> {
        let (path, mut file) = self.create(&name)?;
        file.write_all(bytes).map_err(|error| cannot_write(&self.destination(&name), &error))?;
        Ok(Draft { name, digest: Digest::of_bytes(bytes), is_work: false, path })
    }

    /// For a file that is too large to be held in memory.
    pub fn write_with(
        &self,
        name: String,
        fill: impl FnOnce(&mut (dyn Write + Send)) -> io::Result<()>,
    ) -> Result<Draft> {
        let (path, file) = self.create(&name)?;
        let mut writer = DigestingWriter::new(file);
        fill(&mut writer).map_err(|error| cannot_write(&self.destination(&name), &error))?;
        Ok(Draft { name, digest: writer.digest(), is_work: false, path })
    }

    fn create(&self, name: &str) -> Result<(PathBuf, File)> {
        let path = self.hidden.path().join(self.count.fetch_add(1, Ordering::Relaxed).to_string());
        match temporary::uninterrupted(|| File::create_new(&path)) {
            Ok(file) => Ok((path, file)),
            Err(error) => Err(cannot_write(&self.destination(name), &error)),
        }
    }
}
