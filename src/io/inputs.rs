//! The files that a run has read, which it must not write.
//!
//! A [`BaseFolder`](super::BaseFolder) adds each file as it is read, so no reader has to remember to.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};
use std::time::SystemTime;

use rayon::prelude::*;

use super::file_subject;
use super::links::real_path;
use crate::Error;
use crate::lock::lock;

/// What a run uses a file for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Level,
    /// All the levels in it are read.
    LevelFolder,
    Legend,
    Table,
    Labels,
    Model,
    Design,
    Config,
    Baseline,
    /// The baseline that `--bless` writes. Nothing else in the run may read or write it.
    NewBaseline,
    /// A word of the command that starts a generator or a metric.
    Program,
    SavedWorld,
    /// The report that `run` repeats.
    Report,
    Other,
}

impl Role {
    /// Whether the run writes the next version of it. It is then kept under another name, where any other is refused.
    pub fn is_continued(self) -> bool {
        matches!(self, Self::SavedWorld | Self::Report)
    }

    fn description(self) -> &'static str {
        match self {
            Self::Level => "a level that this run reads",
            Self::LevelFolder => "a folder of levels that this run reads",
            Self::Legend => "the legend that this run reads",
            Self::Table => "a table that this run reads",
            Self::Labels => "the labels that this run reads",
            Self::Model => "the model that this run reads",
            Self::Design => "the design that this run reads",
            Self::Config => "the configuration that this run reads",
            Self::Baseline => "the baseline that this run reads",
            Self::NewBaseline => "the baseline that --bless writes",
            Self::Program => "part of a program that this run starts",
            Self::SavedWorld => "the world that this run resumes",
            Self::Report => "the report that this run repeats",
            Self::Other => "a file that this run reads",
        }
    }
}

#[derive(Debug, Clone)]
pub struct Input {
    /// The path by which this process reaches it.
    pub path: PathBuf,
    pub role: Role,
}

impl Input {
    /// The refusal to write at `path`, which is this input under the same name or another.
    pub fn clash(&self, path: &Path, other_use: &str) -> Error {
        let alias = if self.path == path { String::new() } else { format!(" (as `{}`)", self.path.display()) };
        let way_out = "choose another folder with --out";
        let message =
            format!("`{}` is both {}{alias} and {other_use}; {way_out}", path.display(), self.role.description());
        Error::from(message).about(file_subject(&self.path))
    }

    /// The refusal to bless at `path`, which is this input.
    pub fn clash_with_blessing(&self, path: &Path) -> Error {
        let uses = format!("{} and {}", self.role.description(), Role::NewBaseline.description());
        Error::new(format_args!("`{}` is both {uses}; name another file with --baseline", path.display()))
    }
}

#[derive(Debug, Default)]
pub struct Inputs(Mutex<Vec<Input>>);

impl Inputs {
    pub fn add(&self, path: PathBuf, role: Role) {
        lock(&self.0).push(Input { path, role });
    }

    pub fn all(&self) -> Vec<Input> {
        lock(&self.0).clone()
    }

    pub fn with_role(&self, role: Role) -> Vec<Input> {
        lock(&self.0).iter().filter(|input| input.role == role).cloned().collect()
    }

    /// All that are read, ready to be found by any path that leads to them.
    pub fn index(&self) -> InputIndex {
        let is_read_file = |input: &&Input| !matches!(input.role, Role::NewBaseline | Role::LevelFolder);
        let inputs: Vec<Input> = lock(&self.0).iter().filter(is_read_file).cloned().collect();
        let stamps = inputs.par_iter().filter_map(|input| Stamp::of(&input.path)).collect();
        InputIndex { inputs, stamps, by_real_path: OnceLock::new() }
    }

    /// As [`Self::index`], but at no cost if `folder` holds nothing that could be an input.
    pub fn index_for(&self, folder: &Path) -> InputIndex {
        let is_empty = folder.join(".").read_dir().is_ok_and(|mut entries| {
            entries.all(|entry| entry.is_ok_and(|entry| super::write::is_bookkeeping(&entry.path())))
        });
        if is_empty { InputIndex::default() } else { self.index() }
    }
}

/// Finding the real paths of a large corpus is slow, so that is done only once a file's stamp is among the inputs'.
#[derive(Default)]
pub struct InputIndex {
    inputs: Vec<Input>,
    stamps: HashSet<Stamp>,
    by_real_path: OnceLock<HashMap<PathBuf, usize>>,
}

impl InputIndex {
    /// The input that `path` leads to, through any links and `..`.
    pub fn find(&self, path: &Path) -> Option<&Input> {
        if self.stamps.is_empty() || !self.stamps.contains(&Stamp::of(path)?) {
            return None;
        }
        let by_real_path = self.by_real_path.get_or_init(|| {
            let mut by_real_path = HashMap::new();
            for (index, input) in self.inputs.iter().enumerate() {
                let chosen = by_real_path.entry(real_path(&input.path)).or_insert(index);
                // Of a file's uses, the first that forbids writing counts.
                if self.inputs[*chosen].role.is_continued() {
                    *chosen = index;
                }
            }
            by_real_path
        });
        by_real_path.get(&real_path(path)).map(|&index| &self.inputs[index])
    }
}

/// What all paths to one file agree in.
#[derive(PartialEq, Eq, Hash)]
struct Stamp {
    length: u64,
    modified: Option<SystemTime>,
}

impl Stamp {
    fn of(path: &Path) -> Option<Self> {
        let file = path.metadata().ok()?;
        Some(Self { length: file.len(), modified: file.modified().ok() })
    }
}
