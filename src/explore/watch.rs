//! Which files the page follows, and whether they have changed.
//!
//! They are looked at again and again. Unlike the system's notices, that also works on a shared or a mounted folder, and
//! for an editor that saves by replacing the file.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::api::labels::WORDS_FILE;
use super::snapshot::BEFORE_FOLDER;
use crate::commands::adjectives::report::{LABELS_FILE, MODEL_FILE};
use crate::io::inputs::{Input, Role};
use crate::io::links::real_path;
use crate::io::write::{self, RECORD_NAME};
use crate::io::{config, paths};

/// What running or building a generator leaves in these is no edit.
const BY_PRODUCTS: [&str; 4] = ["__pycache__", "node_modules", "reports", "target"];

#[derive(Clone, Default)]
pub(super) struct Watched {
    /// What a program may read when it starts. A folder stands for all below it.
    pub code: BTreeSet<PathBuf>,
    /// What is read once and held in memory. A folder stands for the files in it.
    pub data: BTreeSet<PathBuf>,
    /// The real path of the page's own folder.
    out: PathBuf,
    /// Files that the generator writes itself.
    pub ignored: BTreeSet<PathBuf>,
}

/// The length and the time of each file that exists.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Stamps(BTreeMap<PathBuf, (u64, Option<SystemTime>)>);

impl Watched {
    pub fn new(named: &[PathBuf], out: &Path) -> Self {
        Self {
            code: named.iter().cloned().collect(),
            data: [config::FILE_NAME.into()].into(),
            out: real_path(out),
            ignored: BTreeSet::new(),
        }
    }

    /// Adds the files that opening the sources has read.
    pub fn add(&mut self, inputs: &[Input]) {
        for Input { path, role } in inputs {
            if *role == Role::Level {
                self.data.insert(paths::folder_of(path).join("."));
            } else if *role == Role::Program {
                self.code.insert(path.clone());
            } else if *role != Role::LevelFolder {
                self.data.insert(path.clone());
            }
        }
    }

    pub fn stamps(&self) -> Stamps {
        let mut stamps = self.code_stamps();
        for path in &self.data {
            self.stamp(path, false, &mut stamps);
        }
        stamps
    }

    pub fn code_stamps(&self) -> Stamps {
        let mut stamps = Stamps::default();
        for path in &self.code {
            self.stamp(path, true, &mut stamps);
        }
        stamps
    }

    fn stamp(&self, path: &Path, goes_below: bool, stamps: &mut Stamps) {
        let Ok(found) = path.metadata() else { return };
        if !found.is_dir() {
            if !self.ignored.contains(path) {
                stamps.0.insert(path.into(), (found.len(), found.modified().ok()));
            }
            return;
        }
        let is_out = real_path(path) == self.out;
        for entry in path.read_dir().into_iter().flatten().flatten() {
            let inner = entry.path();
            let name = paths::name(&inner);
            if paths::is_hidden(&inner) || name.ends_with('~') || (is_out && is_written_by_page(&inner)) {
                continue;
            }
            if !inner.is_dir() {
                self.stamp(&inner, false, stamps);
                continue;
            }
            let is_output = BY_PRODUCTS.contains(&name.as_str()) || inner.join(RECORD_NAME).exists();
            if goes_below && !is_output && !inner.is_symlink() && real_path(&inner) != self.out {
                self.stamp(&inner, true, stamps);
            }
        }
    }
}

fn is_written_by_page(path: &Path) -> bool {
    let name = paths::name(path);
    [LABELS_FILE, WORDS_FILE, MODEL_FILE, BEFORE_FOLDER].contains(&name.as_str())
        || name.starts_with("populate")
        || write::is_kept(path)
}

impl Stamps {
    /// The files that have changed, come or gone.
    pub fn differences(&self, other: &Self) -> BTreeSet<PathBuf> {
        let paths = self.0.keys().chain(other.0.keys());
        paths.filter(|&path| self.0.get(path) != other.0.get(path)).cloned().collect()
    }

    /// Those of its own files that are no longer as they were.
    pub fn edited(&self) -> impl Iterator<Item = &PathBuf> {
        let now = |path: &Path| path.metadata().ok().map(|found| (found.len(), found.modified().ok()));
        self.0.iter().filter(move |&(path, stamp)| now(path) != Some(*stamp)).map(|(path, _)| path)
    }

    /// With the stamps of `earlier` for the files that it has too, so that an edit in between is not missed.
    pub fn backdated(mut self, earlier: &Self) -> Self {
        for (path, stamp) in &mut self.0 {
            *stamp = earlier.0.get(path).copied().unwrap_or(*stamp);
        }
        self
    }

    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.0.keys()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_users_own_files_count_as_edits() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path();
        let watched = Watched::new(&[root.into()], root);
        let changed_by = |name: &str| {
            let earlier = watched.stamps();
            std::fs::create_dir_all(root.join(name).parent().unwrap()).unwrap();
            std::fs::write(root.join(name), "x").unwrap();
            !watched.stamps().differences(&earlier).is_empty()
        };
        let record = format!("run/{RECORD_NAME}");
        for ours in ["labels.csv", "populate.png", "before/0.txt", "reports/a/b.csv", &record, "run/measure.csv"] {
            assert!(!changed_by(ours), "{ours}");
        }
        assert!(!changed_by(".rules.py.swp") && !changed_by("src/__pycache__/rules.pyc"));
        assert!(changed_by("rules.py") && changed_by("src/deep/labels.csv"));
    }
}
