//! Levels as small numbers, with one for each kind of tile together with the entities on it.

use std::collections::{BTreeMap, BTreeSet};

use pcgkit::{Place, Result, Tile, TileGrid, bail};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

pub(super) const EMPTY: u16 = 0;

/// A level, column by column. Its floors lie one under another, and a narrow one is filled up with [`EMPTY`].
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct Coded {
    pub width: usize,
    pub height: usize,
    pub codes: Vec<u16>,
}

/// One way for a level to lie.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Pose {
    pub quarters: u8,
    pub is_mirrored: bool,
}

impl Pose {
    /// Where a tile of the posed level lies in the upright one, which has this size.
    pub fn origin_of(self, [x, y]: [usize; 2], [width, height]: [usize; 2]) -> [usize; 2] {
        let [x, y] = match self.quarters {
            0 => [x, y],
            1 => [y, height - 1 - x],
            2 => [width - 1 - x, height - 1 - y],
            _ => [width - 1 - y, x],
        };
        [if self.is_mirrored { width - 1 - x } else { x }, y]
    }
}

impl Coded {
    pub fn size(&self) -> [usize; 2] {
        [self.width, self.height]
    }

    pub fn at(&self, [x, y]: [usize; 2]) -> u16 {
        self.codes[x * self.height + y]
    }

    #[inline]
    pub fn column(&self, x: usize) -> &[u16] {
        &self.codes[x * self.height..][..self.height]
    }

    pub fn fits_in(&self, other: &Self) -> bool {
        self.width <= other.width && self.height <= other.height
    }

    pub fn posed(&self, pose: Pose) -> Self {
        let [width, height] = if pose.quarters.is_multiple_of(2) { self.size() } else { [self.height, self.width] };
        let mut codes = Vec::with_capacity(self.codes.len());
        for x in 0..width {
            codes.extend((0..height).map(|y| self.at(pose.origin_of([x, y], self.size()))));
        }
        Self { width, height, codes }
    }
}

/// Each grid as a number for each of its columns.
pub(super) fn columns_as_symbols(grids: &[Coded]) -> Vec<Vec<u32>> {
    let mut symbols: FxHashMap<&[u16], u32> = FxHashMap::default();
    let mut sequences = Vec::new();
    for grid in grids {
        let mut sequence = Vec::with_capacity(grid.width);
        for x in 0..grid.width {
            let next = symbols.len() as u32;
            sequence.push(*symbols.entry(grid.column(x)).or_insert(next));
        }
        sequences.push(sequence);
    }
    sequences
}

/// A kind of tile, with the tags of each entity on it.
type Occupied = (Tile, Vec<BTreeSet<String>>);

pub(super) struct Alphabet {
    of_ascii: [u16; 128],
    of_tiles: FxHashMap<Tile, u16>,
    of_occupied: BTreeMap<Occupied, u16>,
}

impl Alphabet {
    /// The `empty` tiles share the code [`EMPTY`].
    pub fn of(levels: &[&TileGrid], empty: &[Tile]) -> Result<Self> {
        let tiles: BTreeSet<Tile> = levels.par_iter().flat_map_iter(|level| kinds_in(level)).collect();
        let occupied: BTreeSet<Occupied> =
            levels.iter().flat_map(|level| occupied_places(level).into_values()).collect();
        if tiles.len() + occupied.len() >= usize::from(u16::MAX) {
            bail!("the levels have more than 65,000 kinds of tile, which is too many to compare them tile by tile");
        }
        // Without a use for `EMPTY`, two kinds need only one bit.
        let needs_empty = !empty.is_empty() || levels.iter().any(|level| level.floor_count() > 1);
        let mut codes = u16::from(needs_empty)..;
        let mut alphabet =
            Self { of_ascii: [EMPTY; 128], of_tiles: FxHashMap::default(), of_occupied: BTreeMap::new() };
        for tile in tiles {
            let code = if empty.contains(&tile) { EMPTY } else { codes.next().unwrap_or_default() };
            alphabet.of_tiles.insert(tile, code);
            if let Some(place) = ascii(tile) {
                alphabet.of_ascii[place] = code;
            }
        }
        alphabet.of_occupied.extend(occupied.into_iter().zip(codes));
        Ok(alphabet)
    }

    pub fn code(&self, level: &TileGrid) -> Coded {
        let width = level.floors().map(TileGrid::width).max().unwrap_or(0);
        let height = level.floors().map(TileGrid::height).sum();
        let mut codes = vec![EMPTY; width * height];
        let mut tops = Vec::new();
        let mut top = 0;
        for floor in level.floors() {
            for y in 0..floor.height() {
                for x in 0..floor.width() {
                    let tile = floor.tile(x, y);
                    codes[x * height + top + y] =
                        ascii(tile).map_or_else(|| self.of_tiles[&tile], |at| self.of_ascii[at]);
                }
            }
            tops.push(top);
            top += floor.height();
        }
        for (place, occupied) in occupied_places(level) {
            codes[place.x * height + tops[place.floor] + place.y] = self.of_occupied[&occupied];
        }
        Coded { width, height, codes }
    }
}

#[inline]
fn ascii(tile: Tile) -> Option<usize> {
    tile.as_char().filter(char::is_ascii).map(|letter| letter as usize)
}

fn kinds_in(level: &TileGrid) -> Vec<Tile> {
    level.floors().flat_map(|floor| floor.tile_counts().into_keys()).collect()
}

fn occupied_places(level: &TileGrid) -> BTreeMap<Place, Occupied> {
    let mut places: BTreeMap<Place, Occupied> = BTreeMap::new();
    for entity in level.entities() {
        let Place { floor, y, x } = entity.place;
        let tile = level.floor(floor).unwrap_or(level).tile(x, y);
        let (_, entities) = places.entry(entity.place).or_insert((tile, Vec::new()));
        entities.push(entity.tags.iter().cloned().collect());
        entities.sort();
    }
    places
}
