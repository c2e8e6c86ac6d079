//! Folders that are made for files, and that go again if the files never come.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::io::temporary;

/// The folders that had to be made, the innermost first. Those that are still empty when this is dropped are removed.
pub(super) struct NewFolders(Vec<PathBuf>);

impl NewFolders {
    pub fn make(folder: &Path) -> io::Result<Self> {
        let missing = folder.ancestors().take_while(|ancestor| ancestor.symlink_metadata().is_err());
        let made = Self(missing.map(Path::to_owned).collect());
        temporary::uninterrupted(|| fs::create_dir_all(folder))?;
        Ok(made)
    }
}

impl Drop for NewFolders {
    fn drop(&mut self) {
        // An outer folder holds the innermost unless that has gone, and one before a `..` is needed to reach it.
        if self.0.first().is_some_and(|innermost| innermost.exists() && fs::remove_dir(innermost).is_err()) {
            return;
        }
        for folder in &self.0 {
            _ = fs::remove_dir(folder);
        }
    }
}
