//! Finished levels.

mod gather;
mod room;
#[cfg(test)]
mod tests;

use std::any::TypeId;
use std::sync::Arc;

pub(super) use self::gather::gather;
use super::{MetricSet, Registry, TagSource};
use crate::io::Remarks;
use crate::kinds::files::Collection;
use crate::kinds::{self, Kind};
use crate::{Artifact, Result, TileGrid};

/// Levels that exist already, each with an id.
#[derive(Clone)]
pub struct Corpus {
    pub(super) name: String,
    pub(crate) kind: &'static dyn Kind,
    pub(crate) ids: Arc<[String]>,
    /// One for each id, and all of that kind.
    pub(crate) contents: Arc<[Arc<dyn Artifact>]>,
    pub(crate) metrics: MetricSet,
    pub(crate) remarks: Remarks,
}

impl std::fmt::Debug for Corpus {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Corpus").field("name", &self.name).field("levels", &self.ids.len()).finish_non_exhaustive()
    }
}

impl Corpus {
    /// A corpus of these ids and levels, which offers the grid metrics of `registry`.
    pub fn new(name: &str, levels: impl IntoIterator<Item = (String, TileGrid)>, registry: &Registry) -> Self {
        let levels = levels.into_iter().map(|(id, level)| (id, Arc::new(level) as Arc<dyn Artifact>));
        Self::of_kind(name, kinds::of_type(TypeId::of::<TileGrid>()), levels, registry)
    }

    fn of_kind(
        name: &str,
        kind: &'static dyn Kind,
        levels: impl Iterator<Item = (String, Arc<dyn Artifact>)>,
        registry: &Registry,
    ) -> Self {
        let (ids, contents): (Vec<_>, Vec<_>) = levels.unzip();
        let contents: Arc<[Arc<dyn Artifact>]> = contents.into();
        let mut metrics = registry.metrics.for_content(kind.content_type());
        metrics.add_failed();
        let tagged = contents.clone();
        metrics.tags = TagSource::of(move || tagged.clone());
        Self { name: name.into(), kind, ids: ids.into(), contents, metrics, remarks: Remarks::default() }
    }

    pub(super) fn from_files(name: &str, kind: &'static dyn Kind, mut read: Collection, registry: &Registry) -> Self {
        let mut corpus = Self::of_kind(name, kind, read.take_items(), registry);
        corpus.remarks = read.remarks;
        corpus.remarks.abridge();
        corpus.metrics.missing_legend = read.missing_legend.map(|error| super::about_source(error, name));
        corpus
    }

    /// An error if some levels have no legend, so that none of their tiles is solid or has a tag.
    pub(crate) fn require_legend(&self) -> Result<()> {
        self.metrics.require_legend()
    }

    /// What reports call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Each level with its id, in order. There are none if its content is not tile grids.
    pub fn levels(&self) -> impl ExactSizeIterator<Item = (&str, &TileGrid)> {
        let count = if self.kind.content_type() == TypeId::of::<TileGrid>() { self.ids.len() } else { 0 };
        let levels = self.ids.iter().zip(&self.contents[..count]);
        levels.map(|(id, content)| (id.as_str(), kinds::downcast(&**content).expect("a corpus is of one kind")))
    }

    pub(crate) fn default_metrics(&self) -> Vec<String> {
        self.metrics.defaults(&|| self.contents.first().cloned())
    }
}
