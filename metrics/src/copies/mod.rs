//! The parts that levels have in common: runs of whole columns or rows, and rectangles.
//!
//! All levels go into one suffix array, so the time grows with the number of tiles and not with the
//! number of pairs. Rectangles take one such pass per height.

mod alphabet;
mod bands;
mod index;
mod suffix_array;
#[cfg(test)]
mod tests;
mod view;

use std::hash::{Hash, Hasher};
use std::ops::Range;

use pcgkit::{Result, TileGrid, bail};
use rustc_hash::{FxHashMap, FxHasher};

pub use self::alphabet::{Foreign, foreign_tiles};
use self::bands::{Bands, Strip};
use self::index::Index;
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
    let size: usize = views.iter().map(|view| (view.width() + 1) * if is_rect { view.height() } else { 1 }).sum();
    if size > MOST_SYMBOLS {
        let unit = if is_rect { "tiles" } else { "columns or rows" };
        bail!("{size} {unit} are too many to compare at once (the limit is {MOST_SYMBOLS}); use fewer levels");
    }
    let mut searches: Vec<_> = questions.iter().map(|question| Search::new(question, &views, rules)).collect();
    let mut bands = if is_rect { Bands::single_rows(&views) } else { Bands::whole(&views) };
    let mut read = 0;
    for height in 1.. {
        let index = Index::new(&bands.text, bands.alphabet);
        searches.iter_mut().for_each(|search| search.read(&bands, &index, is_rect.then_some(height)));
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
    let first = |(index, &level): (usize, &&TileGrid)| {
        let mut hasher = FxHasher::default();
        tiles(level).for_each(|tile| tile.hash(&mut hasher));
        let alike = seen.entry((level.width(), level.height(), hasher.finish())).or_default();
        alike.iter().copied().find(|&other| tiles(level).eq(tiles(levels[other]))).unwrap_or_else(|| {
            alike.push(index);
            index
        })
    };
    levels.iter().enumerate().map(first).collect()
}

/// The answer to one question, as it grows.
struct Search<'a> {
    question: &'a Question,
    views: &'a [View<'a>],
    rules: &'a Rules,
    largest: Vec<Option<Part>>,
    /// For each level, its width in the view, and for each place how many bands' rows down are covered.
    covered: Vec<(usize, Vec<u32>)>,
}

impl<'a> Search<'a> {
    fn new(question: &'a Question, views: &'a [View], rules: &'a Rules) -> Self {
        let asked = views.iter().filter(|view| !view.mirrored && question.of.contains(&(view.level as usize)));
        let rows = |view: &View| if rules.shape == Shape::Rect { view.height() } else { 1 };
        let covered = asked.map(|view| (view.width(), vec![0; view.width() * rows(view)])).collect();
        Self { question, views, rules, largest: vec![None; question.of.len()], covered }
    }

    /// Takes in the runs of bands of `height` rows, or of whole columns.
    fn read(&mut self, bands: &Bands, index: &Index, height: Option<usize>) {
        if self.question.of.is_empty() {
            return;
        }
        let among = self.question.among.start as u32..self.question.among.end as u32;
        let (lengths, mut locate) = (index.lengths(&among), index.locator(&among));
        let mut counts = vec![0; bands.alphabet];
        for strip in &bands.strips {
            let view = &self.views[strip.view];
            if view.mirrored || !self.question.of.contains(&(view.level as usize)) {
                continue;
            }
            let slot = view.level as usize - self.question.of.start;
            let Some((run, distinct)) = self.scan(slot, strip, height, (&bands.text.symbols, &lengths), &mut counts)
            else {
                continue;
            };
            let length = run.len() * height.unwrap_or(1);
            if self.largest[slot].is_some_and(|known| known.length >= length) {
                continue;
            }
            let place = |at: usize| {
                let Strip { view, start, x, y, .. } = *bands.strip_at(at);
                let view = &self.views[view];
                let area = Area { x: x + at - start, y, width: run.len(), height: height.unwrap_or(view.height()) };
                (view, view.in_level(area))
            };
            self.largest[slot] = locate(run.clone()).map(place).map(|(other, there)| {
                let here = place(run.start).1;
                Part { other: other.level as usize, here, there, length, distinct, mirrored: other.mirrored }
            });
        }
    }

    /// Marks what a strip's runs cover, and returns its longest with the number of different symbols in it.
    ///
    /// The longest run from a place also has the most different symbols, and ends no sooner than the one
    /// from the place before. So one window slides over them all.
    fn scan(
        &mut self,
        slot: usize,
        strip: &Strip,
        height: Option<usize>,
        (symbols, lengths): (&[u32], &[u32]),
        counts: &mut [u32],
    ) -> Option<(Range<usize>, usize)> {
        let (width, covered) = &mut self.covered[slot];
        let covered = &mut covered[strip.y * *width + strip.x..][..strip.length];
        let is_tall = height.is_none_or(|height| height >= self.rules.min_length);
        let (mut end, mut distinct, mut covered_to) = (strip.start, 0, 0);
        let mut longest: Option<(Range<usize>, usize)> = None;
        for (at, covered) in (strip.start..).zip(covered) {
            let length = lengths[at] as usize;
            if length == 0 {
                end = at + 1;
                continue;
            }
            for &symbol in &symbols[end..at + length] {
                distinct += usize::from(counts[symbol as usize] == 0);
                counts[symbol as usize] += 1;
            }
            end = at + length;
            if distinct >= self.rules.min_distinct {
                if longest.as_ref().is_none_or(|(run, _)| length > run.len()) {
                    longest = Some((at..end, distinct));
                }
                if is_tall && length >= self.rules.min_length {
                    covered_to = end;
                }
            }
            if at < covered_to {
                *covered = height.unwrap_or(1) as u32;
            }
            counts[symbols[at] as usize] -= 1;
            distinct -= usize::from(counts[symbols[at] as usize] == 0);
        }
        longest
    }

    fn finish(self) -> Vec<Finding> {
        let finding = |(largest, (width, mut down)): (_, (usize, Vec<u32>))| {
            for at in width..down.len() {
                down[at] = down[at].max(down[at - width].saturating_sub(1));
            }
            let covered = down.iter().filter(|&&rows| rows > 0).count() as f64 / down.len().max(1) as f64;
            Finding { largest, covered }
        };
        self.largest.into_iter().zip(self.covered).map(finding).collect()
    }
}
