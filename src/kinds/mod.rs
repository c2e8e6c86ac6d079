//! All that depends on the kind of content. Corpora, workers, the store and commands know kinds only as a [`Kind`].
//!
//! A kind is one folder here, with its entry in [`ALL`]. Its content is a type that implements [`Artifact`], which
//! draws and exports it. The files beside this one are what kinds share, and so is `legend/`, which gives tiles tags.

mod graph;
mod grid;
mod heights;
pub(crate) mod population;
mod speech;
mod terrain;
mod text;
mod tree;
mod voxels;

mod arrays;
pub(crate) mod change;
mod compare;
#[cfg(test)]
mod contract;
pub(crate) mod distance;
mod documents;
pub(crate) mod files;
pub(crate) mod foreign;
mod glimpse;
pub(crate) mod legend;
pub(crate) mod measure;
pub(crate) mod product;
mod prose;
pub(crate) mod read;
pub(crate) mod replies;

use std::any::{Any, TypeId};
use std::path::Path;
use std::sync::Arc;

use pcgkit_metrics::games::{Game, Question, Rules, Tags, Verdict};
use serde_json::{Map, Value as Json};
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

pub(crate) use self::arrays::is_array_file;
use self::change::Differ;
pub(crate) use self::compare::Comparer;
use self::distance::DistanceKinds;
pub(crate) use self::graph::is_for_graphs;
pub(crate) use self::grid::{own_marks_in, picture_from_png};
use self::measure::Measure;
use self::product::OwnMarks;
use self::read::{Draft, Reader};
use crate::io::BaseFolder;
use crate::{Artifact, Export, Legend, MetricSpec, Picture, Result, bail};

/// Every kind, in the order in which `pcgkit list` shows their metrics.
#[rustfmt::skip]
pub(crate) static ALL: &[&dyn Kind] = &[
    &grid::GridKind,
    &graph::GraphKind,
    &heights::HeightsKind,
    &voxels::VoxelsKind,
    &text::TextKind,
    &terrain::TerrainKind,
    &tree::TreeKind,
    &speech::SpeechKind,
    &population::PopulationKind,
];

/// The kind of a file or of a program's output that gives no sign of being another.
pub(crate) static ASSUMED: &dyn Kind = &grid::GridKind;

/// One kind of content. A method that takes content is given only this kind's.
pub(crate) trait Kind: Send + Sync {
    /// What messages call content of this kind, in the plural.
    fn name(&self) -> &'static str;

    /// The type of its content.
    fn content_type(&self) -> TypeId;

    /// Content for the contract test, which differs with the seed.
    #[cfg(test)]
    fn example(&self, seed: u64) -> Arc<dyn Artifact>;

    /// Its built-in metrics. The spec of each says whether it is a default one.
    fn metrics(&self) -> Vec<Arc<dyn Measure>>;

    /// A metric that is made from its name, such as `tag:enemy`, and so cannot be listed.
    fn unlisted_metric(&self, _name: &str) -> Option<Arc<dyn Measure>> {
        None
    }

    /// The tags that such a metric names, if it would measure 0 or nothing for a misspelt one.
    fn tags_in_metric(&self, _name: &str) -> Vec<String> {
        Vec::new()
    }

    /// Refuses one of its metrics that lacks an option.
    fn check_metric(&self, _spec: &MetricSpec) -> Result<()> {
        Ok(())
    }

    /// What it assumes of content under the rules, in place of what their game would say.
    fn assumptions(&self, _rules: &Rules) -> Option<String> {
        None
    }

    /// The metric that puts a question to a game, if games can judge the kind.
    fn game_metric(&self, _game: &'static dyn Game, _question: Question) -> Option<Arc<dyn Measure>> {
        None
    }

    /// Why the content is won or lost, if the rules have a game.
    fn verdict(&self, _content: &dyn Artifact, _rules: &Rules) -> Option<Verdict> {
        None
    }

    /// How it looks under the rules, with what the user points out in it.
    fn picture(&self, content: &dyn Artifact, _rules: &Rules, _own: &OwnMarks) -> Option<Picture> {
        content.picture()
    }

    /// The tags that some content of it has.
    fn tags(&self, _contents: &[Arc<dyn Artifact>]) -> Tags {
        Tags::default()
    }

    /// A sentence that tells users of the unlisted metrics.
    fn about_unlisted_metrics(&self) -> Option<&'static str> {
        None
    }

    /// Other default metrics, if a source's content calls for them. Asking for the `example` may cost a sample.
    fn special_defaults(&self, _example: &dyn Fn() -> Option<Arc<dyn Artifact>>) -> Option<Vec<String>> {
        None
    }

    /// How it is read from files and programs, unless only generators in Rust make it.
    fn reader(&self) -> Option<&'static dyn Reader> {
        None
    }

    /// The keys and values that carry content to a metric worker. Without them it gets `export` as a file.
    fn request_fields(&self, _content: &dyn Artifact, _export: &Export) -> Option<Map<String, Json>> {
        None
    }

    /// The legend that must be saved beside the content's file, if that is to read back the same.
    fn legend(&self, _content: &dyn Artifact) -> Option<Arc<Legend>> {
        None
    }

    /// If `exported` is a file of this kind that depends on where it lies, its bytes for `path`.
    fn placed_at(&self, _path: &Path, _exported: &[u8], _base: &BaseFolder) -> Option<Vec<u8>> {
        None
    }

    /// Bytes that stand for the content on any machine. They key stores, so a release must not change them.
    fn fingerprint(&self, content: &dyn Artifact) -> Option<Vec<u8>> {
        content.export().map(|export| fingerprint_of_file(&export))
    }

    /// A hash of the content alone, which its saved file shares if that holds all of it. Baselines keep it, so a
    /// release must not change it.
    fn content_hash(&self, content: &dyn Artifact) -> Option<u64> {
        let bytes = self.fingerprint(content).or_else(|| Some(content.picture()?.pixels().concat()))?;
        Some(xxh3_64(&bytes))
    }

    /// How two pieces of it are compared part by part.
    fn differ(&self) -> Option<&'static dyn Differ> {
        None
    }

    /// How two sets of it are compared without metrics.
    fn comparer(&self) -> Option<&'static dyn Comparer> {
        None
    }

    /// Its number of cells along each axis, if it is made of cells.
    fn size(&self, _content: &dyn Artifact) -> Option<Vec<usize>> {
        None
    }

    /// About how much memory it takes.
    fn bytes(&self, content: &dyn Artifact) -> usize {
        3 * self.size(content).map_or(0, |size| size.iter().product())
    }

    /// The part of it within `area`, which lies inside its size.
    fn crop(&self, _content: &dyn Artifact, _area: Area) -> Result<Arc<dyn Artifact>> {
        bail!("{} cannot be cut into pieces", self.name())
    }

    /// How far apart two pieces of it lie, if that can be told without metrics.
    fn distances(&self) -> Option<&'static dyn DistanceKinds> {
        None
    }

    /// What `pcgkit list` says of a corpus. Without `has_legend`, some of its content has no tags.
    fn describe(&self, _contents: &[Arc<dyn Artifact>], _has_legend: bool) -> Description {
        Description::default()
    }
}

/// A rectangle of cells.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Area {
    pub x: usize,
    pub y: usize,
    pub width: usize,
    pub height: usize,
}

/// What a kind has to say of a corpus, besides how many levels it has.
#[derive(Debug, Default)]
pub(crate) struct Description {
    /// Follows the number of levels, as in "20 tiles wide and 14 high".
    pub extent: Option<String>,
    /// The columns of a table of what occurs in it, or none.
    pub columns: &'static [&'static str],
    pub rows: Vec<Vec<String>>,
    /// Paragraphs that follow the table.
    pub paragraphs: Vec<String>,
    /// Keys of the result in JSON.
    pub json: Map<String, Json>,
}

impl Description {
    const MOST_ROWS: usize = 50;

    /// That of pieces with these numbers of some `parts`.
    fn of_sizes(parts: &str, sizes: impl Iterator<Item = usize> + Clone) -> Self {
        let ends = [sizes.clone().min(), sizes.max()].map(Option::unwrap_or_default);
        let [least, most] = ends.map(pcgkit_core::words::thousands);
        let extent =
            if least == most { format!("each of {least} {parts}") } else { format!("of {least} to {most} {parts}") };
        Self { extent: Some(extent), json: Map::from_iter([(parts.into(), ends.into())]), ..Self::default() }
    }
}

/// The kind of every type that is not listed, such as a user's own artifact.
struct OtherKind;

impl Kind for OtherKind {
    fn name(&self) -> &'static str {
        "other content"
    }

    fn content_type(&self) -> TypeId {
        TypeId::of::<dyn Artifact>()
    }

    #[cfg(test)]
    fn example(&self, seed: u64) -> Arc<dyn Artifact> {
        Arc::new(contract::UsersOwn(seed))
    }

    fn metrics(&self) -> Vec<Arc<dyn Measure>> {
        Vec::new()
    }
}

pub(crate) fn of_type(content_type: TypeId) -> &'static dyn Kind {
    ALL.iter().copied().find(|kind| kind.content_type() == content_type).unwrap_or(&OtherKind)
}

pub(crate) fn of(content: &dyn Artifact) -> &'static dyn Kind {
    of_type((content as &dyn Any).type_id())
}

/// The tags of some contents of one kind.
pub(crate) fn tags_of(contents: &[Arc<dyn Artifact>]) -> Tags {
    contents.first().map(|first| of(&**first).tags(contents)).unwrap_or_default()
}

pub(crate) fn are_same(first: &dyn Kind, second: &dyn Kind) -> bool {
    first.content_type() == second.content_type()
}

/// The content as a `T`, if it is one.
pub(crate) fn downcast<T: Artifact>(content: &dyn Artifact) -> Option<&T> {
    (content as &dyn Any).downcast_ref()
}

pub(crate) fn downcast_shared<T: Artifact>(content: Arc<dyn Artifact>) -> Option<Arc<T>> {
    (content as Arc<dyn Any + Send + Sync>).downcast().ok()
}

/// Those of the contents that are `T`s.
fn downcast_all<'a, T: Artifact>(contents: &[&'a dyn Artifact]) -> Vec<&'a T> {
    contents.iter().filter_map(|&content| downcast(content)).collect()
}

/// Takes back a draft that the kind's own reader made.
fn take_draft<T: Artifact + Clone>(draft: Arc<dyn Draft>) -> T {
    Arc::unwrap_or_clone(downcast_shared(draft).expect("a kind is given only its own drafts"))
}

/// The bytes to save at `path` in place of `exported`, if they differ. Content is exported before its place is known.
pub(crate) fn placed_at(path: &Path, exported: &[u8], base: &BaseFolder) -> Option<Vec<u8>> {
    ALL.iter().find_map(|kind| kind.placed_at(path, exported, base))
}

/// A short name for these contents in this order, if each has a fingerprint.
pub(crate) fn digest<'a>(contents: impl IntoIterator<Item = &'a dyn Artifact>) -> Option<String> {
    let mut hasher = Xxh3Default::new();
    for content in contents {
        hasher.update(&of(content).fingerprint(content)?);
    }
    Some(format!("{:032x}", hasher.digest128()))
}

/// The length comes first, so that the fingerprints of several files cannot run together.
fn fingerprint_of_file(file: &Export) -> Vec<u8> {
    [format!("{} {}\n", file.extension, file.bytes.len()).as_bytes(), &file.bytes].concat()
}
