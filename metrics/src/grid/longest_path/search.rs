//! Breadth-first search of one region.
//!
//! In a small region a whole step is a few vector operations. In a large one most words would be idle
//! in most steps, so it is walked with a queue.

use std::borrow::Cow;

use multiversion::multiversion;

use crate::grid::regions::Run;

/// The most rows of a region that is searched by whole words.
const SMALL_HEIGHT: usize = 128;
const UNREACHED: u32 = u32::MAX - 1;
const WALL: u32 = u32::MAX;

/// A set of tiles, one bit each, in the layout of a [`Region`].
#[derive(Clone)]
pub(super) struct Tiles(Vec<u64>);

/// A region cropped to its bounds, with an empty row above and below.
pub(super) struct Region {
    pub tiles: Tiles,
    words_per_row: usize,
    is_small: bool,
    /// Its first column and row in the grid.
    left: usize,
    top: usize,
}

/// How far each tile of a region is from one of them.
pub(super) struct Search {
    /// The distance of the farthest.
    pub reach: usize,
    found: Found,
}

enum Found {
    /// The tiles within 0 steps, then those within 1, and so on, each set `words` long.
    Sets {
        sets: Vec<u64>,
        words: usize,
    },
    Distances(Vec<u32>),
}

impl Region {
    /// From at least one run, in reading order.
    pub fn new(runs: &[Run]) -> Self {
        let left = runs.iter().map(|run| run.start).fold(u32::MAX, u32::min);
        let right = runs.iter().map(|run| run.end).fold(0, u32::max);
        let (width, height) = ((right - left) as usize, (runs[runs.len() - 1].y - runs[0].y) as usize + 1);
        let is_small = width <= 64 && height <= SMALL_HEIGHT;
        // The queue needs an empty column too, or one row would run into the next.
        let words_per_row = if is_small { 1 } else { width / 64 + 1 };
        let mut words = vec![0; words_per_row * (height.next_multiple_of(4) + 2)];
        for run in runs {
            let row = &mut words[(run.y - runs[0].y + 1) as usize * words_per_row..];
            let start = (run.start - left) as usize;
            let end = (run.end - left) as usize;
            for (index, word) in row.iter_mut().enumerate().take(end.div_ceil(64)).skip(start / 64) {
                *word |=
                    u64::MAX << start.saturating_sub(64 * index) & u64::MAX >> (64 * index + 64).saturating_sub(end);
            }
        }
        Self { tiles: Tiles(words), words_per_row, is_small, left: left as usize, top: runs[0].y as usize }
    }

    /// The columns and rows in the grid along a shortest walk between a tile and the one farthest from it.
    pub fn walk_from(&self, from: usize) -> Vec<(usize, usize)> {
        let search = self.search(from);
        let row = 64 * self.words_per_row;
        let mut walk = Vec::new();
        let mut next = search.farthest(&self.tiles);
        let mut steps = search.reach;
        while let Some(tile) = next {
            walk.push((self.left + tile % row, self.top + tile / row - 1));
            if steps == 0 {
                break;
            }
            steps -= 1;
            // A small region may fill its words, so the next bit can be in another row.
            let touches = |other: usize| other / row == tile / row || other % row == tile % row;
            let around = [tile - 1, tile + 1, tile - row, tile + row];
            next = around.into_iter().find(|&other| touches(other) && search.has_within(steps, other));
        }
        walk
    }

    pub fn search(&self, from: usize) -> Search {
        let open = &self.tiles.0;
        if self.is_small {
            let sets = flood(open, from);
            return Search { reach: sets.len() / open.len() - 1, found: Found::Sets { sets, words: open.len() } };
        }
        let mut distances = vec![WALL; 64 * open.len()];
        for (tiles, word) in distances.as_chunks_mut::<64>().0.iter_mut().zip(open).filter(|(_, word)| **word != 0) {
            // Taking 1 turns `WALL` into `UNREACHED`.
            for (bit, tile) in tiles.iter_mut().enumerate() {
                *tile -= (word >> bit & 1) as u32;
            }
        }
        distances[from] = 0;
        let mut front = vec![from];
        let mut next = Vec::new();
        let mut reach = 0;
        let row = 64 * self.words_per_row;
        loop {
            for tile in front.drain(..).flat_map(|tile| [tile - 1, tile + 1, tile - row, tile + row]) {
                if distances[tile] == UNREACHED {
                    distances[tile] = reach + 1;
                    next.push(tile);
                }
            }
            if next.is_empty() {
                return Search { reach: reach as usize, found: Found::Distances(distances) };
            }
            std::mem::swap(&mut front, &mut next);
            reach += 1;
        }
    }
}

/// Grows one tile until it is all of `open`, which must be connected, and returns every stage.
#[multiversion(targets("x86_64+avx2"))]
fn flood(open: &[u64], from: usize) -> Vec<u64> {
    let mut sets = Vec::with_capacity(3 * open.len() * open.len());
    let mut reached = &mut [0; SMALL_HEIGHT + 2][..open.len()];
    let mut grown = &mut [0; SMALL_HEIGHT + 2][..open.len()];
    reached[from / 64] = 1 << (from % 64);
    loop {
        sets.extend_from_slice(reached);
        let mut changes = 0;
        for ((grown, open), &[above, row, below]) in grown[1..].iter_mut().zip(&open[1..]).zip(reached.array_windows())
        {
            *grown = (above | row << 1 | row | row >> 1 | below) & open;
            changes |= *grown ^ row;
        }
        if changes == 0 {
            return sets;
        }
        std::mem::swap(&mut reached, &mut grown);
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn at_most(distances: &[u32], radius: u32) -> Vec<u64> {
    let mut words = vec![0; distances.len() / 64];
    for (word, tiles) in words.iter_mut().zip(distances.as_chunks::<64>().0) {
        for (bit, &distance) in tiles.iter().enumerate() {
            *word |= u64::from(distance <= radius) << bit;
        }
    }
    words
}

impl Search {
    /// The tiles at most `radius` steps away.
    pub fn within(&self, radius: usize) -> Cow<'_, [u64]> {
        let radius = radius.min(self.reach);
        match &self.found {
            Found::Sets { sets, words } => sets[radius * words..][..*words].into(),
            Found::Distances(distances) => at_most(distances, radius as u32).into(),
        }
    }

    fn has_within(&self, radius: usize, tile: usize) -> bool {
        match &self.found {
            Found::Sets { sets, words } => sets[radius * words + tile / 64] >> (tile % 64) & 1 == 1,
            Found::Distances(distances) => distances[tile] as usize <= radius,
        }
    }

    /// One of the farthest of `tiles`.
    pub fn farthest(&self, tiles: &Tiles) -> Option<usize> {
        let mut outermost = tiles.clone();
        if let Some(nearer) = least(self.reach, |radius| tiles.is_within(&self.within(radius))).checked_sub(1) {
            outermost.remove(&self.within(nearer));
        }
        outermost.first()
    }
}

/// The least number up to `most` from which on `holds` is true, or else `most`.
pub(super) fn least(most: usize, holds: impl Fn(usize) -> bool) -> usize {
    let mut low = 0;
    let mut high = most;
    while low < high {
        let middle = low.midpoint(high);
        if holds(middle) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    low
}

impl Tiles {
    pub fn first(&self) -> Option<usize> {
        let index = self.0.iter().position(|&word| word != 0)?;
        Some(64 * index + self.0[index].trailing_zeros() as usize)
    }

    /// A tile of the middle one of the words that have any.
    pub fn middle(&self) -> Option<usize> {
        let occupied = || self.0.iter().enumerate().filter(|(_, word)| **word != 0);
        let (index, word) = occupied().nth(occupied().count() / 2)?;
        Some(64 * index + word.trailing_zeros() as usize)
    }

    pub fn remove(&mut self, others: &[u64]) {
        for (word, other) in self.0.iter_mut().zip(others) {
            *word &= !other;
        }
    }

    pub fn keep(&mut self, others: &[u64]) {
        for (word, other) in self.0.iter_mut().zip(others) {
            *word &= other;
        }
    }

    pub fn is_within(&self, others: &[u64]) -> bool {
        self.0.iter().zip(others).fold(0, |outside, (word, other)| outside | word & !other) == 0
    }
}
