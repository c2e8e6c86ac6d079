//! How a kind reads the files of a corpus. Finding them, and saying which were left out, is the corpus's own work.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use pcgkit_core::{Subject, suggest};
use pcgkit_metrics::games::Game;
use rustc_hash::FxHashSet;
use serde_json::Value as Json;

use super::legend::LegendChoice;
use super::read::{Draft, Readable};
use crate::io::settings::Setting;
use crate::io::{BaseFolder, Remarks, delimited, json, json_table, paths};
use crate::progress::Progress;
use crate::{Artifact, Error, Result};

/// How the files of one path are to be read.
#[derive(Debug, Clone, Default)]
pub(crate) struct CorpusOptions {
    pub base: BaseFolder,
    /// Where the paths in `settings` start, within the base.
    pub folder: PathBuf,
    /// The `NAME=VALUE`s after the path.
    pub settings: Vec<Setting>,
    /// `--legend` or `--solid`.
    pub legend: Option<LegendChoice>,
    /// The game that the user named, which may bring a legend.
    pub game: Option<&'static dyn Game>,
    /// Whether the user has said that the files hold levels, even if they look like tables.
    pub is_declared: bool,
    /// The option `kind=`.
    pub kind: Option<Readable>,
    /// Whether the path names one file, and no folder or pattern.
    pub is_lone_file: bool,
    pub progress: Progress,
}

impl CorpusOptions {
    /// The legend that `legend=` or `solid=` gives, or else that of the run.
    pub fn legend_choice(&self) -> Option<LegendChoice> {
        let own = self.settings.iter().rev().find_map(|(name, value)| match name.as_str() {
            "legend" => Some(LegendChoice::Named { name: value.clone(), folder: self.folder.clone() }),
            "solid" => Some(LegendChoice::Solid(value.clone())),
            _ => None,
        });
        own.or_else(|| self.legend.clone())
    }

    /// Gives each setting to `set`, and refuses one that is not `known`.
    pub fn read_settings(&self, known: &[&str], mut set: impl FnMut(&str, &str) -> Result<()>) -> Result<()> {
        for (name, value) in &self.settings {
            let subject = Subject::Parameter(name.clone());
            if !known.contains(&name.as_str()) {
                let hint = suggest::hint(name, known.iter().copied().chain(["kind", "game", "limit"]));
                let content =
                    self.kind.filter(|kind| !kind.is_assumed()).map(|kind| format!(" of {}", kind.kind.name()));
                return Err(Error::from(format!(
                    "a corpus{} has no option `{name}`{hint}",
                    content.unwrap_or_default()
                ))
                .about(subject));
            }
            set(name, value).map_err(|error| error.context(format_args!("{name}={value}")).about(subject))?;
        }
        Ok(())
    }
}

pub(crate) trait FileReader: Send + Sync {
    /// Many threads call this at once. The caller puts the file's name in front of an error and of each remark.
    fn read(&self, file: &Path, remarks: &mut Remarks) -> Result<FileContent>;

    /// Takes out of a batch the files that are only pictures, such as previews, and returns them.
    fn remove_pictures(&self, _batch: &mut Batch, _stems: &HashSet<String>) -> Vec<PathBuf> {
        Vec::new()
    }

    /// Once all of `path` is read, takes out the files that only repeat others. Returns each with the reason.
    fn sift(&self, _path: &Path, _batches: &mut [Batch]) -> Result<Vec<(PathBuf, &'static str)>> {
        Ok(Vec::new())
    }

    /// Finishes all that was read of `path`, and adds it to `collection`.
    fn finish(&self, _path: &Path, batches: Vec<Batch>, collection: &mut Collection) -> Result<()> {
        finish_each(batches, collection, |draft| Ok(draft))
    }
}

/// Adds what `finish` makes of each draft to `collection`.
pub(super) fn finish_each(
    batches: Vec<Batch>,
    collection: &mut Collection,
    finish: impl Fn(Arc<dyn Draft>) -> Result<Arc<dyn Artifact>>,
) -> Result<()> {
    for (origin, draft) in batches.into_iter().flat_map(|batch| batch.files).flat_map(ReadFile::into_pieces) {
        collection.items.push(origin.item(finish(draft)?));
    }
    Ok(())
}

/// What a file turned out to hold.
pub(crate) enum FileContent {
    /// Content, with its number of cells, which counts towards the limit of a corpus.
    Pieces {
        pieces: Vec<Piece>,
        cells: usize,
    },
    Empty,
    Legend,
    /// Something else that may well lie among levels, and what it is.
    Other(&'static str),
    /// Text that cannot be parsed, so that there is no telling what it was meant to be.
    Broken(Error),
}

impl FileContent {
    /// These drafts, each with any name of its own.
    pub(super) fn of<T: Draft>(drafts: impl IntoIterator<Item = (Option<String>, T)>) -> Self {
        let pieces: Vec<Piece> =
            drafts.into_iter().map(|(name, draft)| Piece { name, draft: Arc::new(draft) }).collect();
        let sizes = pieces.iter().filter_map(|piece| super::of(&*piece.draft).size(&*piece.draft));
        let cells = sizes.map(|size| size.iter().product::<usize>()).sum();
        if pieces.is_empty() { Self::Empty } else { Self::Pieces { pieces, cells } }
    }
}

/// One piece of content in a file.
pub(crate) struct Piece {
    /// Its own name, in a file that may hold several.
    pub name: Option<String>,
    pub draft: Arc<dyn Draft>,
}

pub(crate) struct ReadFile {
    pub path: PathBuf,
    pub pieces: Vec<Piece>,
}

impl ReadFile {
    pub fn into_pieces(self) -> impl Iterator<Item = (Origin, Arc<dyn Draft>)> {
        let file: Arc<Path> = self.path.into();
        let has_several = self.pieces.len() > 1;
        self.pieces.into_iter().enumerate().map(move |(index, Piece { name, draft })| {
            let index = if has_several { Some(index) } else { None };
            (Origin { file: file.clone(), name, index }, draft)
        })
    }
}

/// What was read in one folder, and so shares a legend.
#[derive(Default)]
pub(crate) struct Batch {
    pub folder: PathBuf,
    pub files: Vec<ReadFile>,
    /// The files that were read and hold neither content nor a legend.
    pub others: Vec<PathBuf>,
}

/// Where a piece came from.
pub(crate) struct Origin {
    pub file: Arc<Path>,
    name: Option<String>,
    /// Its place in a file that holds several.
    index: Option<usize>,
}

impl Origin {
    /// How a message names the piece.
    pub fn describe(&self) -> String {
        let file = self.file.display();
        match (&self.name, self.index) {
            (Some(name), _) => format!("{file}, level {name}"),
            (None, Some(index)) => format!("{file}, level {index}"),
            (None, None) => file.to_string(),
        }
    }

    pub fn short_id(&self) -> String {
        match (&self.name, self.index) {
            (Some(name), _) => name.clone(),
            (None, Some(index)) => format!("{}-{index}", paths::stem(&self.file)),
            (None, None) => paths::stem(&self.file),
        }
    }

    pub fn item(&self, content: Arc<dyn Artifact>) -> Item {
        Item { short_id: self.short_id(), file: self.file.clone(), has_own_name: self.name.is_some(), content }
    }
}

/// One finished piece of a corpus.
pub(crate) struct Item {
    /// Its id, unless another has the same.
    short_id: String,
    pub file: Arc<Path>,
    has_own_name: bool,
    pub content: Arc<dyn Artifact>,
}

impl Item {
    /// What goes in front of its id, if another has the same.
    fn place(&self) -> PathBuf {
        if self.has_own_name { self.file.with_extension("") } else { paths::folder_of(&self.file).to_owned() }
    }
}

/// What has been read from one or more paths.
#[derive(Default)]
pub(crate) struct Collection {
    /// The game of each legend that names one, with the legend's name.
    pub games: Vec<(&'static str, String)>,
    pub items: Vec<Item>,
    pub remarks: Remarks,
    /// Why some of the items have no tags, for the analyses that need them.
    pub missing_legend: Option<Error>,
}

impl std::fmt::Debug for Collection {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Collection").field("ids", &self.ids()).finish_non_exhaustive()
    }
}

impl Collection {
    /// The id of each item, with as much of its folder as tells it from the others.
    pub fn ids(&self) -> Vec<String> {
        let places: Vec<PathBuf> = self.items.iter().map(Item::place).collect();
        let places: Vec<&Path> = places.iter().map(PathBuf::as_path).collect();
        paths::distinct_ids(self.items.iter().map(|item| item.short_id.clone()).collect(), &places)
    }

    /// Takes the items out, each with its id. Unless some ids clash, nothing is copied.
    pub fn take_items(&mut self) -> impl Iterator<Item = (String, Arc<dyn Artifact>)> + use<> {
        let mut seen = FxHashSet::with_capacity_and_hasher(self.items.len(), Default::default());
        let has_clashes = !self.items.iter().all(|item| seen.insert(&item.short_id));
        drop(seen);
        if has_clashes {
            for (id, item) in self.ids().into_iter().zip(&mut self.items) {
                item.short_id = id;
            }
        }
        std::mem::take(&mut self.items).into_iter().map(|item| (item.short_id, item.content))
    }
}

/// The stems, in lower case, of the files that are no images. A file with one of them may be a copy or a preview.
pub(crate) fn stems(files: &[PathBuf]) -> HashSet<String> {
    let not_images = files.iter().filter(|file| paths::extension(file) != "png");
    not_images.map(|file| paths::stem(file).to_lowercase()).collect()
}

/// A format in which tables of metrics come, as well as content.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum TableFormat {
    Delimited,
    Json,
    JsonLines,
}

impl TableFormat {
    pub fn of(file: &Path) -> Option<Self> {
        match paths::extension(file).as_str() {
            "csv" | "tsv" => Some(Self::Delimited),
            "json" => Some(Self::Json),
            "jsonl" | "ndjson" => Some(Self::JsonLines),
            _ => None,
        }
    }
}

/// Whether a file with this text holds a table of metrics: it has the form of one, and no kind claims it.
pub(crate) fn is_table(file: &Path, text: &str) -> bool {
    let is_row = |value: &Json| !Readable::all().any(|readable| readable.reader.claims_json(value));
    match TableFormat::of(file) {
        Some(TableFormat::Delimited) => !Readable::all().any(|readable| readable.reader.claims_delimited(text)),
        Some(TableFormat::Json | TableFormat::JsonLines) if text.trim_start().starts_with('[') => {
            json::starts_with_object(text) && json::parse(text).is_ok_and(|list| is_row(&list[0]))
        }
        Some(TableFormat::JsonLines) => {
            json::lines(text).next().is_none_or(|line| line.is_ok_and(|(_, value)| is_row(&value)))
        }
        Some(TableFormat::Json) => json_table::is_by_columns(text, is_row),
        None => delimited::is_spaced_table(text),
    }
}
