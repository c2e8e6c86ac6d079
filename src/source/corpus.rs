//! Finished levels.

use std::any::TypeId;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::legend::Census;
use super::levels::Levels;
use super::{MetricSet, Registry};
use crate::io::Remarks;
use crate::{Artifact, Result, Tile, TileGrid};

/// Levels that exist already, each with an id.
#[derive(Clone)]
pub struct Corpus {
    pub(super) name: String,
    pub(crate) ids: Arc<[String]>,
    pub(crate) grids: Arc<[Arc<TileGrid>]>,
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
        let (ids, grids): (Vec<_>, Vec<_>) = levels.into_iter().map(|(id, level)| (id, Arc::new(level))).unzip();
        let metrics = registry.metrics.for_content(TypeId::of::<TileGrid>());
        Self { name: name.into(), ids: ids.into(), grids: grids.into(), metrics, remarks: Remarks::default() }
    }

    pub(super) fn from_files(name: &str, read: Levels, registry: &Registry) -> Self {
        let levels = read.ids().into_iter().zip(read.levels.into_iter().map(|level| level.grid));
        let mut corpus = Self { remarks: read.remarks, ..Self::new(name, levels, registry) };
        corpus.remarks.abridge();
        corpus.metrics.missing_legend = read.missing_legend;
        corpus
    }

    /// An error if some levels have no legend, so that none of their tiles is solid or has a tag.
    pub(crate) fn require_legend(&self) -> Result<()> {
        self.metrics.missing_legend.clone().map_or(Ok(()), Err)
    }

    /// What reports call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Each level with its id, in order.
    pub fn levels(&self) -> impl ExactSizeIterator<Item = (&str, &TileGrid)> {
        self.ids.iter().zip(self.grids.iter()).map(|(id, grid)| (id.as_str(), &**grid))
    }

    /// Each kind of tile with its tags and its count, the commonest first. Pooled legends may tag one tile in several ways.
    pub(crate) fn tile_counts(&self) -> Vec<((Tile, &[String]), usize)> {
        let mut counts = BTreeMap::new();
        for grid in self.grids.iter() {
            let tiles: Vec<Tile> =
                (0..grid.height()).flat_map(|y| (0..grid.width()).map(move |x| grid.tile(x, y))).collect();
            for (tile, count) in Census::of(&tiles.into()).ranked() {
                *counts.entry((tile, grid.legend().tags(tile).unwrap_or_default())).or_insert(0) += count;
            }
        }
        let mut ranked = Vec::from_iter(counts);
        ranked.sort_by_key(|&(_, count)| Reverse(count));
        ranked
    }

    pub(crate) fn default_metrics(&self) -> Vec<String> {
        self.metrics.defaults(|| self.grids.first().map(|grid| grid.clone() as Arc<dyn Artifact>))
    }
}
