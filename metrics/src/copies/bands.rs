//! Levels as sequences of symbols. A band is some consecutive rows of a view, and has one symbol per column.
//!
//! A run of whole columns is a run in the band of all rows. A rectangle is a run in a band of its height.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::index::{BREAK, Text};
use super::view::View;

/// An unbroken stretch of a band.
pub struct Strip {
    pub view: usize,
    /// The place of its first symbol in the text.
    pub start: usize,
    pub length: usize,
    /// Its first column and row in the view.
    pub x: usize,
    pub y: usize,
}

/// Strips in the order of their views. Equal columns have equal symbols.
#[derive(Default)]
pub struct Bands {
    pub text: Text,
    pub strips: Vec<Strip>,
    /// One more than the greatest symbol.
    pub alphabet: usize,
}

impl Bands {
    /// One band per view, of all its rows.
    pub fn whole(views: &[View]) -> Self {
        let mut bands = Self::default();
        let mut known = FxHashMap::default();
        let mut column = Vec::new();
        for (index, view) in views.iter().enumerate().filter(|(_, view)| view.height() > 0) {
            let symbols = (0..view.width()).map(|x| {
                column.clear();
                column.extend((0..view.height()).map(|y| view.tile(x, y)));
                known.get(&column).copied().unwrap_or_else(|| symbol_of(&mut known, column.clone()))
            });
            bands.push(views, index, (0, 0), symbols);
        }
        Self { alphabet: known.len() + 1, ..bands }
    }

    /// One band for each row of each view.
    pub fn single_rows(views: &[View]) -> Self {
        let mut bands = Self::default();
        let mut known = FxHashMap::default();
        for (index, view) in views.iter().enumerate() {
            for y in 0..view.height() {
                bands.push(views, index, (0, y), (0..view.width()).map(|x| symbol_of(&mut known, view.tile(x, y))));
            }
        }
        Self { alphabet: known.len() + 1, ..bands }
    }

    /// These bands of `height` rows with the next row added, keeping the places that `is_wanted`.
    pub fn taller(&self, views: &[View], height: usize, is_wanted: &[bool]) -> Self {
        let mut bands = Self::default();
        let mut known = FxHashMap::default();
        for strip in self.strips.iter().filter(|strip| strip.y + height < views[strip.view].height()) {
            let mut offset = 0;
            for piece in is_wanted[strip.start..][..strip.length].split(|wanted| !wanted) {
                let symbols = (offset..offset + piece.len()).map(|step| {
                    let below = views[strip.view].tile(strip.x + step, strip.y + height);
                    symbol_of(&mut known, (self.text.symbols[strip.start + step], below))
                });
                bands.push(views, strip.view, (strip.x + offset, strip.y), symbols);
                offset += piece.len() + 1;
            }
        }
        Self { alphabet: known.len() + 1, ..bands }
    }

    /// The strip that holds a place of the text.
    pub fn strip_at(&self, at: usize) -> &Strip {
        &self.strips[self.strips.partition_point(|strip| strip.start <= at) - 1]
    }

    fn push(&mut self, views: &[View], view: usize, (x, y): (usize, usize), symbols: impl Iterator<Item = u32>) {
        let start = self.text.symbols.len();
        self.text.symbols.extend(symbols);
        let length = self.text.symbols.len() - start;
        if length > 0 {
            self.text.symbols.push(BREAK);
            self.text.levels.resize(self.text.symbols.len(), views[view].level);
            self.strips.push(Strip { view, start, length, x, y });
        }
    }
}

/// The symbol of a tile or a column. They are numbered from 1 as they first come.
#[inline]
fn symbol_of<T: Hash + Eq>(known: &mut FxHashMap<T, u32>, content: T) -> u32 {
    let next = known.len() as u32 + 1;
    *known.entry(content).or_insert(next)
}
