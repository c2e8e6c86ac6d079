//! Moving a file out of the way, and saying so.
//!
//! `0.txt` becomes `0.txt.kept-1`. With the old extension hidden, no folder and no pattern such as `*.txt` reads it.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use crate::io::some_of;

const MARK: &str = "kept-";
const MOST_NAMED: usize = 5;

/// Why a file may not be destroyed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Reason {
    /// It is a saved world, labels or a trained model.
    Work,
    /// The run went on from it.
    Input,
    Edited,
    Unrecorded,
    /// It is a baseline that holds more than the one that was blessed.
    OtherColumns,
}

impl Reason {
    fn explanation(self) -> &'static str {
        match self {
            Self::Work => "saved worlds, labels and models are never overwritten",
            Self::Input => "what a run reads is never overwritten",
            Self::Edited => "edited since pcgkit wrote it",
            Self::Unrecorded => "pcgkit has no record of writing it",
            Self::OtherColumns => "it has columns that the new baseline lacks",
        }
    }
}

/// The files that have been moved, each with its new name.
#[derive(Default)]
pub(super) struct Kept(BTreeMap<Reason, Vec<String>>);

impl Kept {
    /// Gives whatever is at `path`, be it a file, a link or a folder, the first name that is free.
    pub fn move_aside(&mut self, path: &Path, reason: Reason) -> io::Result<()> {
        let is_folder = path.symlink_metadata()?.is_dir();
        let new_path = free_name(path, is_folder)?;
        if let Err(error) = fs::rename(path, &new_path) {
            if !is_folder {
                _ = fs::remove_file(&new_path);
            }
            return Err(error);
        }
        self.0.entry(reason).or_default().push(format!("`{}` as `{}`", path.display(), new_path.display()));
        Ok(())
    }

    pub fn notes(&self) -> Vec<String> {
        let note =
            |(reason, moves): (&Reason, _)| format!("kept {} ({})", some_of(moves, MOST_NAMED), reason.explanation());
        self.0.iter().map(note).collect()
    }
}

/// A name for a file is taken by making an empty file, so that no other process can choose it too. A folder needs no
/// such care, since it cannot be renamed over anything that has content.
fn free_name(path: &Path, is_folder: bool) -> io::Result<PathBuf> {
    let mut number = 0_u64;
    loop {
        number += 1;
        let name = path.with_added_extension(format!("{MARK}{number}"));
        if name.symlink_metadata().is_ok() {
            continue;
        }
        if is_folder {
            return Ok(name);
        }
        match File::create_new(&name) {
            Ok(_) => return Ok(name),
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            Err(error) => return Err(error),
        }
    }
}

/// Whether it is named as a file is that pcgkit has moved out of the way.
pub(crate) fn is_kept(path: &Path) -> bool {
    let number = path.extension().and_then(|extension| extension.to_str()?.strip_prefix(MARK));
    number.is_some_and(|number| number.parse::<u64>().is_ok())
}
