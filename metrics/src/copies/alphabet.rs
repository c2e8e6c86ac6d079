//! The kinds of tile that levels use, since a tile that one side lacks can be part of no match.

use pcgkit::{Tile, TileGrid};
use rustc_hash::FxHashSet;

use super::view::View;
use super::{Rules, Shape};

/// What a set of levels has that another lacks.
#[derive(Debug, Clone, PartialEq)]
pub struct Foreign {
    /// The kinds of tile, in order.
    pub tiles: Vec<Tile>,
    /// For each level, the share of its columns (or rows, or tiles, by the shape) that hold one of them.
    pub shares: Vec<f64>,
}

/// The tiles of the levels from place `first` on that no earlier level has.
pub fn foreign_tiles(levels: &[&TileGrid], first: usize, rules: &Rules) -> Foreign {
    let views = View::all(levels, &Rules { mirror: false, ..*rules });
    let mut known = FxHashSet::default();
    for view in &views[..first] {
        for x in 0..view.width() {
            known.extend((0..view.height()).map(|y| view.tile(x, y)));
        }
    }
    let mut tiles = FxHashSet::default();
    let share = |view: &View| {
        let mut foreign_tiles = 0;
        let mut foreign_columns = 0;
        for x in 0..view.width() {
            let before = foreign_tiles;
            for tile in (0..view.height()).map(|y| view.tile(x, y)).filter(|tile| !known.contains(tile)) {
                tiles.insert(tile);
                foreign_tiles += 1;
            }
            if foreign_tiles > before {
                foreign_columns += 1;
            }
        }
        match rules.shape {
            Shape::Rect => foreign_tiles as f64 / (view.width() * view.height()).max(1) as f64,
            Shape::Columns | Shape::Rows => foreign_columns as f64 / view.width().max(1) as f64,
        }
    };
    let shares = views[first..].iter().map(share).collect();
    let mut tiles = Vec::from_iter(tiles);
    tiles.sort_unstable();
    Foreign { tiles, shares }
}
