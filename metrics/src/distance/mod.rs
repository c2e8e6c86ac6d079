//! Distances between two pieces of content.

pub mod cells;
mod coded;
pub mod edit;
mod marks;
mod packed;
mod sliding;
pub mod structure;
#[cfg(test)]
mod tests;

use std::ops::Range;

use pcgkit::distances::Distances;
use pcgkit::{Result, Tile, TileGrid};
use rayon::prelude::*;

use self::coded::{Alphabet, Coded, Pose};
use self::edit::Sequences;
pub use self::marks::{Marks, PairMarks};
use self::packed::Packed;
use self::sliding::Sliding;

/// What is counted between two grids.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Counted {
    /// The share of all tiles that differ.
    Tiles,
    /// The same among the tiles that at least one of the two has not empty.
    NonEmptyTiles,
    /// The columns to insert, delete or replace, over the greater width.
    ColumnEdits,
}

/// A distance between tile grids.
#[derive(Debug, Clone)]
pub struct GridDistance {
    /// What it counts.
    pub counted: Counted,
    /// Whether a level flipped from left to right is the same level.
    pub mirror: bool,
    /// Whether a level turned by quarters is.
    pub turn: bool,
    /// The tiles that [`Counted::NonEmptyTiles`] takes for empty.
    pub empty: Vec<Tile>,
}

impl GridDistance {
    /// The distances among these levels.
    pub fn among(&self, levels: &[&TileGrid]) -> Result<Box<dyn Distances>> {
        let poses = self.poses();
        let skips_empty = self.counted == Counted::NonEmptyTiles;
        if self.counted == Counted::Tiles
            && poses.len() == 1
            && let Some(packed) = Packed::of_plain_levels(levels)
        {
            return Ok(Box::new(packed));
        }
        let upright = self.coded(levels)?;
        let mut grids: Vec<Coded> = Vec::new();
        for &pose in &poses[1..] {
            grids.par_extend(upright.par_iter().map(|grid| grid.posed(pose)));
        }
        grids.splice(0..0, upright);
        let all: Box<dyn Distances> = if self.counted == Counted::ColumnEdits {
            Box::new(Sequences::new(coded::columns_as_symbols(&grids)))
        } else if let Some(packed) = Packed::of(&grids, skips_empty) {
            Box::new(packed)
        } else {
            Box::new(Sliding { grids, skips_empty })
        };
        Ok(if poses.len() == 1 { all } else { Box::new(InAnyPose { all, count: levels.len() }) })
    }

    fn coded(&self, levels: &[&TileGrid]) -> Result<Vec<Coded>> {
        let empty = if self.counted == Counted::NonEmptyTiles { &self.empty[..] } else { &[] };
        let alphabet = Alphabet::of(levels, empty)?;
        Ok(levels.par_iter().map(|level| alphabet.code(level)).collect())
    }

    /// The upright one comes first.
    fn poses(&self) -> Vec<Pose> {
        let mut poses = Vec::new();
        for quarters in 0..if self.turn { 4 } else { 1 } {
            poses.push(Pose { quarters, is_mirrored: false });
            if self.mirror {
                poses.push(Pose { quarters, is_mirrored: true });
            }
        }
        poses
    }
}

/// The least distance over the poses of one of the two. `all` lists every level in each pose in turn.
struct InAnyPose {
    all: Box<dyn Distances>,
    count: usize,
}

impl InAnyPose {
    fn starts(&self) -> impl Iterator<Item = usize> {
        (0..self.all.count()).step_by(self.count.max(1))
    }
}

impl Distances for InAnyPose {
    fn count(&self) -> usize {
        self.count
    }

    fn fill(&self, rows: Range<usize>, columns: Range<usize>, out: &mut [f64]) {
        out.fill(f64::INFINITY);
        let mut posed = vec![0.0; out.len()];
        for start in self.starts() {
            self.all.fill(start + rows.start..start + rows.end, columns.clone(), &mut posed);
            for (least, distance) in out.iter_mut().zip(&posed) {
                *least = least.min(*distance);
            }
        }
    }

    fn key(&self, index: usize) -> u64 {
        self.starts().map(|start| self.all.key(start + index)).min().unwrap_or_default()
    }
}
