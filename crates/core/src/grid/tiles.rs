//! The artifact of most level generators.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, LazyLock};

use super::level::Additions;
use super::{BitGrid, Drawing, Legend, Tile, TileList};
use crate::{Artifact, Export, Picture, Result, bail};

static SOLID_OR_OPEN: LazyLock<Arc<Legend>> =
    LazyLock::new(|| Arc::new(Legend::default().with('#', &[Legend::SOLID]).with('.', &[])));

/// A rectangle of tiles, each solid or open. With a [`Legend`] there can be more kinds than two.
///
/// Column 0 is on the left and row 0 at the top. A level may also have [entities](Self::with_entities) and
/// [further floors](Self::from_floors).
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TileGrid {
    pub(super) solid: BitGrid,
    /// Absent where `#` and `.` say it all, which keeps such a grid at one bit per tile.
    kinds: Option<TileKinds>,
    pub(super) additions: Option<Box<Additions>>,
}

/// The kind of each tile, row by row, and what each kind means.
#[derive(Debug, Clone, PartialEq, Eq)]
struct TileKinds {
    tiles: TileList,
    legend: Arc<Legend>,
}

impl TileGrid {
    /// A grid of open tiles.
    pub fn new(width: usize, height: usize) -> Self {
        Self::from_bits(BitGrid::new(width, height))
    }

    /// A grid whose tile in column `x` and row `y` is solid if `is_solid(x, y)`, asked row by row.
    pub fn from_fn(width: usize, height: usize, is_solid: impl FnMut(usize, usize) -> bool) -> Self {
        Self::from_bits(BitGrid::from_fn(width, height, is_solid))
    }

    /// A grid of any kinds of tile, given row by row. Those that `legend` tags `solid` are solid.
    pub fn from_tiles(width: usize, tiles: Vec<Tile>, legend: Arc<Legend>) -> Result<Self> {
        Self::from_list(width, tiles.into(), legend)
    }

    #[doc(hidden)]
    pub fn from_list(width: usize, tiles: TileList, legend: Arc<Legend>) -> Result<Self> {
        if width == 0 || !tiles.len().is_multiple_of(width) {
            bail!("{} tiles do not make whole rows of {width}", tiles.len());
        }
        let solid = tagged(width, &tiles, &legend, Legend::SOLID);
        Ok(Self { solid, kinds: Some(TileKinds { tiles, legend }), additions: None })
    }

    #[doc(hidden)]
    pub fn from_bits(solid: BitGrid) -> Self {
        Self { solid, kinds: None, additions: None }
    }

    /// The solid tiles, for the built-in metrics.
    #[doc(hidden)]
    #[inline]
    pub fn bits(&self) -> &BitGrid {
        &self.solid
    }

    /// The tiles of floor 0 whose kind has a tag, whatever entities lie on them.
    #[doc(hidden)]
    pub fn tiles_tagged(&self, tag: &str) -> BitGrid {
        match &self.kinds {
            Some(TileKinds { tiles, legend }) => tagged(self.width(), tiles, legend, tag),
            None if tag == Legend::SOLID => self.solid.clone(),
            None => BitGrid::new(self.width(), self.height()),
        }
    }

    /// The number of columns.
    #[inline]
    pub fn width(&self) -> usize {
        self.solid.width()
    }

    /// The number of rows.
    #[inline]
    pub fn height(&self) -> usize {
        self.solid.height()
    }

    /// Whether the tile is solid; false outside the grid.
    #[inline]
    pub fn is_solid(&self, x: usize, y: usize) -> bool {
        self.solid.get(x, y)
    }

    /// Makes a tile solid or open. In a grid with a legend, a tile that changes becomes the legend's
    /// first of that sort.
    ///
    /// # Panics
    /// If the tile is outside the grid, or the legend has no tile of that sort.
    pub fn set_solid(&mut self, x: usize, y: usize, solid: bool) {
        let changes = self.is_solid(x, y) != solid;
        self.solid.set(x, y, solid);
        if changes && let Some(TileKinds { tiles, legend }) = &mut self.kinds {
            let fitting =
                legend.iter().map(|(tile, _)| tile).find(|&tile| legend.has_tag(tile, Legend::SOLID) == solid);
            tiles.set(y * self.solid.width() + x, fitting.expect("the legend has no tile of that sort"));
        }
    }

    /// The kind of a tile: `#` or `.` in a grid made without a legend.
    ///
    /// # Panics
    /// If the tile is outside the grid.
    #[inline]
    pub fn tile(&self, x: usize, y: usize) -> Tile {
        assert!(x < self.width() && y < self.height(), "tile ({x}, {y}) is outside the grid");
        match &self.kinds {
            Some(kinds) => kinds.tiles.at(y * self.width() + x),
            None => Tile::from(if self.is_solid(x, y) { '#' } else { '.' }),
        }
    }

    /// Whether its tiles are only `#` and `.`, as its bits say.
    #[doc(hidden)]
    #[inline]
    pub fn has_only_bits(&self) -> bool {
        self.kinds.is_none()
    }

    /// The number of tiles of each kind on floor 0.
    #[doc(hidden)]
    pub fn tile_counts(&self) -> BTreeMap<Tile, usize> {
        if let Some(kinds) = &self.kinds {
            return kinds.tiles.counts();
        }
        let solid = self.solid.count_ones();
        let counts = [('#', solid), ('.', self.solid.area() - solid)].into_iter().filter(|&(_, count)| count > 0);
        counts.map(|(letter, count)| (letter.into(), count)).collect()
    }

    /// What the tiles mean.
    pub fn legend(&self) -> &Arc<Legend> {
        self.kinds.as_ref().map_or(&SOLID_OR_OPEN, |kinds| &kinds.legend)
    }

    /// Makes the kinds of its tiles stay as they are, whatever becomes solid.
    pub(super) fn keep_kinds(&mut self) {
        if self.kinds.is_none() {
            let tiles = (0..self.solid.area()).map(|index| self.tile(index % self.width(), index / self.width()));
            self.kinds = Some(TileKinds { tiles: tiles.collect::<Vec<_>>().into(), legend: SOLID_OR_OPEN.clone() });
        }
    }

    /// Whether every tile can be written as one character.
    pub(super) fn is_text(&self) -> bool {
        self.kinds.as_ref().is_none_or(|kinds| kinds.tiles.iter().all(|tile| tile.as_char().is_some()))
    }
}

fn tagged(width: usize, tiles: &TileList, legend: &Legend, tag: &str) -> BitGrid {
    let wanted = legend.iter().filter(|(_, tags)| tags.iter().any(|own| own == tag)).map(|(tile, _)| tile);
    tiles.among(width, &wanted.collect::<Vec<_>>())
}

/// One line per row, and a blank line between floors. Tiles are separated by commas if any needs more than one character.
impl fmt::Display for TileGrid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let separator = if self.floors().all(Self::is_text) { "" } else { "," };
        for (number, floor) in self.floors().enumerate() {
            if number > 0 {
                writeln!(f)?;
            }
            for y in 0..floor.height() {
                for x in 0..floor.width() {
                    write!(f, "{}{}", if x == 0 { "" } else { separator }, floor.tile(x, y))?;
                }
                writeln!(f)?;
            }
        }
        Ok(())
    }
}

impl Artifact for TileGrid {
    fn picture(&self) -> Option<Picture> {
        Some(Drawing::of(self).finish())
    }

    fn export(&self) -> Option<Export> {
        if !self.is_only_tiles() {
            return Some(Export::new("json", self.to_json_text()));
        }
        Some(Export::new(if self.is_text() { "txt" } else { "csv" }, self.to_string()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_legend_decides_what_is_solid_and_edits_keep_both_views_in_step() {
        let legend = Legend::default().with('█', &["solid"]).with('-', &[]).with('E', &["enemy"]);
        let tiles = "-E?██-".chars().map(Tile::from).collect();
        let mut grid = TileGrid::from_tiles(3, tiles, legend.into()).unwrap();
        assert_eq!((grid.bits().count_ones(), grid.tiles_tagged("enemy").count_ones()), (2, 1));
        grid.set_solid(0, 0, true);
        grid.set_solid(1, 0, false);
        assert_eq!((grid.to_string().as_str(), grid.is_solid(0, 0)), ("█E?\n██-\n", true));
    }

    #[test]
    fn numbers_of_several_digits_are_exported_as_csv() {
        let tiles = [0, 12].map(|number| Tile::from_number(number).unwrap()).to_vec();
        let grid = TileGrid::from_tiles(2, tiles, Arc::default()).unwrap();
        assert_eq!(grid.export(), Some(Export::new("csv", "0,12\n")));
    }
}
