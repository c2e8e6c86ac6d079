//! Giving the copy of a revision what git ignores, such as installed packages and a model's weights.
//!
//! The old code may write wherever it likes in its copy, so no folder of the user's is linked but those of installed
//! packages. Small files are copied, and only large ones are linked.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::time::{Duration, SystemTime};

use crate::io::write::RECORD_NAME;

const LARGEST_COPY: u64 = 16 << 20;
const MOST_COPIED_BYTES: u64 = 256 << 20;
const PACKAGE_FOLDERS: [&str; 4] = ["node_modules", "site-packages", "__pypackages__", "vendor"];

pub(super) fn is_python_environment(folder: &Path) -> bool {
    folder.join("pyvenv.cfg").is_file() || folder.join("conda-meta").is_dir()
}

/// Whether the folder holds other people's code, which is the same for both sides.
pub(super) fn holds_packages(folder: &Path) -> bool {
    is_python_environment(folder)
        || folder.file_name().is_some_and(|name| PACKAGE_FOLDERS.iter().any(|known| name == *known))
}

/// Whether the folder holds what was made from today's code, and is made again when it is missing.
fn is_cache(folder: &Path) -> bool {
    folder.file_name().is_some_and(|name| name == "__pycache__" || name == ".git")
        || folder.join("CACHEDIR.TAG").is_file()
        || folder.join(RECORD_NAME).is_file()
}

#[derive(Default)]
pub(super) struct Borrower {
    copied_bytes: u64,
}

impl Borrower {
    /// Makes `from` appear at `to`, but for what is there already. Returns whether it added anything.
    pub fn borrow(&mut self, from: &Path, to: &Path) -> io::Result<bool> {
        let found = from.symlink_metadata()?;
        let is_taken = to.symlink_metadata().is_ok_and(|there| !there.is_dir() || !found.is_dir());
        if is_taken || (found.is_dir() && !holds_packages(from) && is_cache(from)) {
            return Ok(false);
        }
        fs::create_dir_all(to.parent().unwrap_or(to))?;
        if found.is_symlink() {
            link(&fs::read_link(from)?, to)?;
        } else if found.is_dir() && is_python_environment(from) && !to.exists() {
            link(from, to)?;
        } else if found.is_dir() && holds_packages(from) {
            link_each_package(from, to)?;
        } else if found.is_dir() {
            fs::create_dir_all(to)?;
            let mut has_added = false;
            for entry in fs::read_dir(from)? {
                let name = entry?.file_name();
                has_added |= self.borrow(&from.join(&name), &to.join(&name))?;
            }
            return Ok(has_added);
        } else if !found.is_file() {
            return Ok(false);
        } else if found.len() > LARGEST_COPY || self.copied_bytes > MOST_COPIED_BYTES {
            link(from, to)?;
        } else {
            self.copied_bytes += fs::copy(from, to)?;
            // It may have been built from today's code, so to `make` it must look older than any source.
            File::open(to)?.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(86_400))?;
        }
        Ok(true)
    }
}

/// A package of the user's own workspace is a relative link, which in the copy leads to its old code.
fn link_each_package(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let place = to.join(entry.file_name());
        if place.symlink_metadata().is_ok() {
            continue;
        }
        if entry.file_type()?.is_symlink() {
            link(&fs::read_link(entry.path())?, &place)?;
        } else if entry.file_name().as_encoded_bytes().starts_with(b"@") || entry.file_name() == ".bin" {
            link_each_package(&entry.path(), &place)?;
        } else {
            link(&entry.path(), &place)?;
        }
    }
    Ok(())
}

#[cfg(unix)]
fn link(target: &Path, place: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, place)
}

#[cfg(windows)]
fn link(target: &Path, place: &Path) -> io::Result<()> {
    if place.with_file_name("").join(target).is_dir() {
        std::os::windows::fs::symlink_dir(target, place)
    } else {
        std::os::windows::fs::symlink_file(target, place)
    }
}
