//! Holding equal small levels once.
//!
//! A grid takes over 300 bytes however few its tiles, and millions of tiny levels are bound to repeat themselves.

use std::hash::Hasher;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHasher};

use crate::kinds::downcast;
use crate::kinds::files::Item;
use crate::{Artifact, TileGrid};

/// Larger levels seldom repeat.
const MOST_TILES: usize = 64;
/// This bounds what is lost where none repeats.
const MOST_REMEMBERED: usize = 1 << 18;

/// Small grids by the hash of their tiles.
#[derive(Default)]
pub(super) struct Twins(FxHashMap<u64, Arc<dyn Artifact>>);

impl Twins {
    /// Gives each item that equals an earlier one that one's grid. Returns how many keep their own.
    pub fn share_grids(&mut self, items: &mut [Item]) -> usize {
        let mut own = 0;
        for item in items {
            match self.twin_of(&item.content) {
                Some(twin) => item.content = twin,
                None => own += 1,
            }
        }
        own
    }

    fn twin_of(&mut self, content: &Arc<dyn Artifact>) -> Option<Arc<dyn Artifact>> {
        let grid: &TileGrid = downcast(&**content)?;
        if grid.width() * grid.height() > MOST_TILES {
            return None;
        }
        let hash = hash_of(grid);
        if let Some(earlier) = self.0.get(&hash) {
            return if downcast(&**earlier) == Some(grid) { Some(earlier.clone()) } else { None };
        }
        if self.0.len() < MOST_REMEMBERED {
            self.0.insert(hash, content.clone());
        }
        None
    }
}

fn hash_of(grid: &TileGrid) -> u64 {
    let mut hasher = FxHasher::default();
    hasher.write_usize(grid.width());
    for y in 0..grid.height() {
        for x in 0..grid.width() {
            std::hash::Hash::hash(&grid.tile(x, y), &mut hasher);
        }
    }
    hasher.finish()
}
