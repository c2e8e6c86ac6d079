//! Finished levels.

mod gather;
mod room;
pub(super) mod shaping;
#[cfg(test)]
mod tests;

use std::any::TypeId;
use std::sync::Arc;

pub(super) use self::gather::gather;
use self::shaping::Row;
use super::labels::Names;
use super::{Labels, MetricSet, Registry, TagSource};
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
    pub(crate) labels: Labels,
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
        Self {
            name: name.into(),
            kind,
            ids: ids.into(),
            contents,
            labels: Labels::default(),
            metrics,
            remarks: Remarks::default(),
        }
    }

    pub(super) fn from_files(
        name: &str,
        kind: &'static dyn Kind,
        rows: Vec<Row>,
        read: Collection,
        registry: &Registry,
    ) -> Self {
        let labels = labels_of(&rows);
        let mut corpus = Self::of_kind(name, kind, rows.into_iter().map(|row| (row.id, row.content)), registry);
        corpus.labels = labels;
        corpus.remarks = read.remarks;
        corpus.remarks.abridge();
        corpus.metrics.missing_legend = read.missing_legend.map(|error| super::about_source(error, name));
        corpus
    }

    pub(crate) fn keeping_rows(&self, rows: &[usize]) -> Self {
        Self {
            ids: rows.iter().map(|&row| self.ids[row].clone()).collect(),
            contents: rows.iter().map(|&row| self.contents[row].clone()).collect(),
            labels: self.labels.of_rows(rows),
            ..self.clone()
        }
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

/// In a pool, a level that was not cut is a whole of its own.
fn labels_of(rows: &[Row]) -> Labels {
    let mut labels = Labels::default();
    if rows.iter().any(|row| row.labels.run.is_some()) {
        labels.runs = Some(Names::of(rows.iter().map(|row| row.labels.run.as_deref().unwrap_or_default())));
    }
    if rows.iter().any(|row| row.labels.step.is_some()) {
        labels.steps = Some(rows.iter().map(|row| row.labels.step.unwrap_or(f64::NAN)).collect());
    }
    if rows.iter().any(|row| row.whole.is_some()) {
        labels.wholes = Some(Names::of(rows.iter().map(|row| row.whole.as_ref().unwrap_or(&row.id))));
    }
    labels
}
