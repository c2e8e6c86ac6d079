//! The parts that levels have in common: runs of whole columns or rows, and rectangles.
//!
//! All levels go into one suffix array, so the time grows with the number of tiles and not with the
//! number of pairs. Rectangles take one such pass per height.

mod alphabet;
mod bands;
mod index;
mod search;
mod suffix_array;
#[cfg(test)]
mod tests;
mod view;

use std::hash::{Hash, Hasher};
use std::ops::Range;

use pcgkit::{Result, TileGrid, bail};
use rustc_hash::{FxHashMap, FxHasher};

pub use self::alphabet::{Foreign, foreign_tiles};
use self::bands::Bands;
use self::index::Index;
use self::search::Search;
use self::view::View;

/// The most symbols in one suffix array, which with its tables takes about 40 bytes for each.
const MOST_SYMBOLS: usize = 100_000_000;

/// What counts as a copied part.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Shape {
    /// Consecutive whole columns.
    Columns,
    /// Consecutive whole rows.
    Rows,
    /// Any rectangle.
    Rect,
}

impl Shape {
    /// The size of an area, in the unit of this shape.
    #[doc(hidden)]
    pub fn length(self, width: usize, height: usize) -> usize {
        match self {
            Self::Columns => width,
            Self::Rows => height,
            Self::Rect => width * height,
        }
    }

    /// "column", "row" or "tile".
    #[doc(hidden)]
    pub fn unit(self) -> &'static str {
        match self {
            Self::Columns => "column",
            Self::Rows => "row",
            Self::Rect => "tile",
        }
    }
}

/// Which end of longer columns (or rows) is kept, to compare them with the shortest.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Align {
    /// The top of a column, the left of a row.
    Start,
    /// The bottom of a column, the right of a row.
    End,
}

/// How to compare.
#[derive(Debug, Clone, Copy)]
pub struct Rules {
    /// What counts as a copied part.
    pub shape: Shape,
    /// A part with fewer different columns (or rows) does not count.
    pub min_distinct: usize,
    /// A shorter run, or a rectangle with a shorter side, does not count towards coverage.
    pub min_length: usize,
    /// Whether a part may be flipped from left to right.
    pub mirror: bool,
    /// Whether, and how, to crop all levels to the same breadth.
    pub align: Option<Align>,
}

/// A rectangle of tiles.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Area {
    /// The first column.
    pub x: usize,
    /// The first row.
    pub y: usize,
    /// The number of columns.
    pub width: usize,
    /// The number of rows.
    pub height: usize,
}

/// A part that a level shares with another.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Part {
    /// The other level's place in the list.
    pub other: usize,
    /// Where it is in this level.
    pub here: Area,
    /// Where it is in the other.
    pub there: Area,
    /// Its columns, rows or tiles, by the shape.
    pub length: usize,
    /// How many different columns (or rows) it has.
    pub distinct: usize,
    /// Whether it is flipped from left to right.
    pub mirrored: bool,
}

/// What one level shares with others.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Finding {
    /// The largest part. Among equals the first, in the first other level that has it.
    pub largest: Option<Part>,
    /// The share of the level that lies in any shared part.
    pub covered: f64,
}

/// Asks what each of the levels `of` shares with any other of the levels `among`.
#[derive(Debug, Clone)]
pub struct Question {
    /// Places in the list of levels.
    pub of: Range<usize>,
    /// Places in the list of levels.
    pub among: Range<usize>,
}

/// Answers each question, with a finding for each level that it asks about.
///
/// `progress` is told the share of the work that is done, which ends at 1. An error from it stops the search.
pub fn find(
    levels: &[&TileGrid],
    questions: &[Question],
    rules: &Rules,
    mut progress: impl FnMut(f64) -> Result<()>,
) -> Result<Vec<Vec<Finding>>> {
    let views = View::all(levels, rules);
    let is_rect = rules.shape == Shape::Rect;
    let size: usize = views.iter().map(|view| (view.width() + 1) * view.bands(rules.shape)).sum();
    if size > MOST_SYMBOLS {
        let unit = if is_rect { "tiles" } else { "columns or rows" };
        bail!("{size} {unit} are too many to compare at once (the limit is {MOST_SYMBOLS}); use fewer levels");
    }
    let mut searches: Vec<_> = questions.iter().map(|question| Search::new(question, &views, rules)).collect();
    let mut bands = if is_rect { Bands::single_rows(&views) } else { Bands::whole(&views) };
    let mut read = 0;
    for height in 1.. {
        let index = Index::new(&bands.text, bands.alphabet);
        for search in &mut searches {
            search.read(&bands, &index, if is_rect { Some(height) } else { None });
        }
        if !is_rect || bands.strips.is_empty() {
            break;
        }
        // A column that no other level has cannot be part of a taller rectangle either.
        let is_shared: Vec<bool> = index.lengths(&(0..levels.len() as u32)).iter().map(|&length| length > 0).collect();
        drop(index);
        read += bands.strips.iter().map(|strip| strip.length).sum::<usize>();
        bands = bands.taller(&views, height, &is_shared);
        let most_left = bands.strips.iter().map(|strip| strip.length * (views[strip.view].height() - strip.y - height));
        progress(read as f64 / (read + most_left.sum::<usize>()).max(1) as f64)?;
    }
    progress(1.0)?;
    Ok(searches.into_iter().map(Search::finish).collect())
}

/// For each level, the first in the list with exactly its tiles. That may be itself.
pub fn first_duplicates(levels: &[&TileGrid]) -> Vec<usize> {
    fn tiles(level: &TileGrid) -> impl Iterator<Item = pcgkit::Tile> {
        (0..level.height()).flat_map(move |y| (0..level.width()).map(move |x| level.tile(x, y)))
    }
    let mut seen: FxHashMap<_, Vec<usize>> = FxHashMap::default();
    let mut firsts = Vec::with_capacity(levels.len());
    for (index, level) in levels.iter().enumerate() {
        let mut hasher = FxHasher::default();
        for tile in tiles(level) {
            tile.hash(&mut hasher);
        }
        let alike = seen.entry((level.width(), level.height(), hasher.finish())).or_default();
        match alike.iter().find(|&&other| tiles(level).eq(tiles(levels[other]))) {
            Some(&first) => firsts.push(first),
            None => {
                alike.push(index);
                firsts.push(index);
            }
        }
    }
    firsts
}
