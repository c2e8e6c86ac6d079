//! A level as its file has it, before a legend gives the tiles a meaning.

use std::sync::Arc;

use pcgkit_core::grid::TileList;
use pcgkit_core::{Artifact, Legend, Picture, Result, Tile, TileGrid, words};

use super::additions::Additions;
use super::numbering::Numbering;
use crate::io::{Remarks, limits};
use crate::kinds::legend::{Alphabet, Census, spelling};
use crate::kinds::product::LARGEST_PICTURE;

/// Stands where a row was too short, until the legend tells which tile is open. No file can hold it.
pub const PADDING: char = '\0';

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RawLevel {
    /// Its own name, in a file that may hold several.
    pub name: Option<String>,
    pub alphabet: Alphabet,
    pub width: usize,
    /// Row by row.
    pub tiles: TileList,
    /// Whether any tile is [`PADDING`].
    pub is_padded: bool,
    /// Whether it is one layer of an editor's file.
    pub is_layer: bool,
    /// How many lines above and below it were left out. `rows=` counts them, since it counts rows of the file.
    pub captions: [usize; 2],
    pub numbering: Option<Arc<Numbering>>,
    pub additions: Option<Box<Additions>>,
}

/// A row's length, and where a message finds it.
#[derive(Debug, Clone, Copy)]
pub struct RowShape {
    pub length: usize,
    /// The line of the file, or `None` in a format without lines.
    pub line: Option<usize>,
}

impl RawLevel {
    pub fn new(alphabet: Alphabet, width: usize, tiles: Vec<Tile>) -> Self {
        Self::of_list(alphabet, width, tiles.into())
    }

    pub fn of_list(alphabet: Alphabet, width: usize, tiles: TileList) -> Self {
        Self {
            name: None,
            alphabet,
            width,
            tiles,
            is_padded: false,
            is_layer: false,
            captions: [0; 2],
            numbering: None,
            additions: None,
        }
    }

    /// A level with rows of these shapes, whose tiles `push_row` appends. Short rows are padded, with a warning.
    pub fn from_rows(
        alphabet: Alphabet,
        shapes: &[RowShape],
        remarks: &mut Remarks,
        mut push_row: impl FnMut(usize, &mut Vec<Tile>) -> Result<()>,
    ) -> Result<Self> {
        let width = shapes.iter().map(|shape| shape.length).max().unwrap_or(0);
        let mut tiles = Vec::with_capacity(limits::level_area(width, shapes.len())?);
        for row in 0..shapes.len() {
            push_row(row, &mut tiles)?;
            tiles.resize((row + 1) * width, PADDING.into());
        }
        let short = shapes.iter().filter(|shape| shape.length < width).count();
        if short > 0 {
            // Point at the exception, be it the long rows or the short ones.
            let long_is_usual = 2 * short <= shapes.len();
            let odd = shapes.iter().position(|shape| (shape.length < width) == long_is_usual).unwrap_or(0);
            let place = shapes[odd].line.map_or(format!("row {odd}"), |line| format!("line {line}"));
            remarks.warn(format!(
                "rows differ in length ({place} has {}); padded {} to {width} with open tiles",
                words::count(shapes[odd].length, "tile"),
                words::count(short, "row"),
            ));
        }
        Ok(Self { is_padded: short > 0, ..Self::new(alphabet, width, tiles) })
    }

    /// Puts `open` wherever a row was too short.
    pub fn pad_with(&mut self, open: Tile) {
        if self.floors().any(|floor| floor.is_padded) {
            self.replace_each(&|tile| if tile == PADDING.into() { open } else { tile });
        }
    }

    /// Replaces each tile of each floor by what `change` makes of it.
    pub fn replace_each(&mut self, change: &impl Fn(Tile) -> Tile) {
        self.tiles.replace_each(change);
        for floor in self.additions.iter_mut().flat_map(|additions| &mut additions.upper_floors) {
            floor.tiles.replace_each(change);
        }
    }

    /// Itself, and then its upper floors.
    pub fn floors(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(self.additions.iter().flat_map(|additions| &additions.upper_floors))
    }

    /// The number of tiles on all floors.
    pub fn area(&self) -> usize {
        self.floors().map(|floor| floor.tiles.len()).sum()
    }

    /// The tiles of all floors, with any padding.
    pub fn census(&self) -> Census {
        self.floors().skip(1).fold(Census::of(&self.tiles), |census, floor| census.merged(Census::of(&floor.tiles)))
    }

    /// The level with a meaning for its tiles.
    pub fn finish(self, legend: &Arc<Legend>) -> Result<TileGrid> {
        let grid = TileGrid::from_list(self.width, self.tiles, legend.clone())?;
        let Some(additions) = self.additions else { return Ok(grid) };
        let Additions { upper_floors, entities, own } = *additions;
        let upper_floors = upper_floors.into_iter().map(|floor| floor.finish(legend));
        let level = TileGrid::from_floors([Ok(grid)].into_iter().chain(upper_floors).collect::<Result<_>>()?)?;
        Ok(level.with_entities(entities)?.with_path(own.path).with_marks(own.marks))
    }

    pub fn height(&self) -> usize {
        self.tiles.len() / self.width
    }

    pub fn kinds_of_tile(&self) -> usize {
        Census::of(&self.tiles).kinds().count()
    }

    #[must_use]
    pub fn named(self, name: Option<String>) -> Self {
        Self { name, ..self }
    }

    /// The rows with `/` between them, and `_` for padding.
    #[cfg(test)]
    pub fn sketch(&self) -> String {
        let separator = if self.alphabet == Alphabet::Characters { "" } else { " " };
        let row = |row: &[Tile]| row.iter().map(Tile::to_string).collect::<Vec<_>>().join(separator);
        Vec::from_iter(self.tiles.iter())
            .chunks(self.width)
            .map(row)
            .collect::<Vec<_>>()
            .join("/")
            .replace(PADDING, "_")
    }

    #[cfg(test)]
    pub fn is_rectangle(&self) -> bool {
        !self.tiles.is_empty() && self.tiles.len().is_multiple_of(self.width)
    }
}

impl Artifact for RawLevel {
    /// The image that it was read from. A tile that is no colour is white.
    fn picture(&self) -> Option<Picture> {
        let colour = |x, y| spelling::colour_of(self.tiles.at(y * self.width + x)).unwrap_or([255; 3]);
        Some(Picture::from_fn(self.width, self.height(), colour).shrunk_to(LARGEST_PICTURE))
    }
}
