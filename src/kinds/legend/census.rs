//! Which tiles occur, and how often.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use pcgkit_core::Tile;
use pcgkit_core::grid::TileList;

/// The number of tiles of each kind.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Census(BTreeMap<Tile, usize>);

impl Census {
    pub fn of(tiles: &TileList) -> Self {
        Self(tiles.counts())
    }

    #[must_use]
    pub fn merged(mut self, other: Self) -> Self {
        for (tile, count) in other.0 {
            *self.0.entry(tile).or_insert(0) += count;
        }
        self
    }

    pub fn remove(&mut self, tile: Tile) {
        self.0.remove(&tile);
    }

    pub fn has(&self, tile: Tile) -> bool {
        self.0.contains_key(&tile)
    }

    /// The kinds of tile that occur.
    pub fn kinds(&self) -> impl Iterator<Item = Tile> {
        self.0.keys().copied()
    }

    /// Each kind with its count, the commonest first.
    pub fn ranked(&self) -> Vec<(Tile, usize)> {
        let mut ranked: Vec<_> = self.0.iter().map(|(&tile, &count)| (tile, count)).collect();
        ranked.sort_by_key(|&(_, count)| Reverse(count));
        ranked
    }

    /// The share of all tiles that pass `test`.
    pub fn share(&self, test: impl Fn(Tile) -> bool) -> f64 {
        let passing: usize = self.0.iter().filter(|&(&tile, _)| test(tile)).map(|(_, count)| count).sum();
        passing as f64 / self.0.values().sum::<usize>().max(1) as f64
    }
}
