//! For every place in a set of sequences, the longest run from there that another level also has.
//!
//! In the sorted suffixes, the best match of a suffix is the nearest one above or below that belongs to
//! another level. So two sweeps answer for all places at once, whatever the number of pairs.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::suffix_array::suffix_array;

/// Ends every sequence, and matches nothing.
pub const BREAK: u32 = 0;

/// Sequences of symbols end to end, each followed by a [`BREAK`].
#[derive(Default)]
pub struct Text {
    pub symbols: Vec<u32>,
    /// The level that each symbol comes from.
    pub levels: Vec<u32>,
}

pub struct Index<'a> {
    text: &'a Text,
    /// The places by rank.
    order: Vec<u32>,
    /// The ranks by place.
    ranks: Vec<u32>,
    /// The levels by rank, so that the sweeps read in order.
    levels: Vec<u32>,
    /// How many symbols the suffix of each rank shares with the one before.
    common: Vec<u32>,
}

impl<'a> Index<'a> {
    pub fn new(text: &'a Text, alphabet: usize) -> Self {
        let symbols = &text.symbols;
        let order = suffix_array(symbols, alphabet);
        let mut ranks = vec![0; order.len()];
        for (&at, rank) in order.iter().zip(0..) {
            ranks[at as usize] = rank;
        }
        // Kasai's method: from one place to the next, the shared length falls by one at most.
        let mut common = vec![0; order.len()];
        let mut length = 0_usize;
        for (at, &rank) in ranks.iter().enumerate().filter(|&(_, &rank)| rank > 0) {
            let other = order[rank as usize - 1] as usize;
            while symbols[at + length] != BREAK && symbols[at + length] == symbols[other + length] {
                length += 1;
            }
            common[rank as usize] = length as u32;
            length = length.saturating_sub(1);
        }
        let levels = order.iter().map(|&at| text.levels[at as usize]).collect();
        Self { text, order, ranks, levels, common }
    }

    /// For each place, the length of the longest run from there in one of the levels `among`, not its own.
    pub fn lengths(&self, among: &Range<u32>) -> Vec<u32> {
        let mut by_rank = vec![0; self.order.len()];
        let mut seen = LastTwo::default();
        for (rank, length) in by_rank.iter_mut().enumerate() {
            seen.shorten(self.common[rank]);
            *length = seen.visit(self.levels[rank], among);
        }
        seen = LastTwo::default();
        for (rank, length) in by_rank.iter_mut().enumerate().rev() {
            *length = seen.visit(self.levels[rank], among).max(*length);
            seen.shorten(self.common[rank]);
        }
        self.ranks.iter().map(|&rank| by_rank[rank as usize]).collect()
    }

    /// Finds the first place at which one of the levels `among` has a run, other than the run's own level.
    pub fn locator(&self, among: &Range<u32>) -> impl FnMut(Range<usize>) -> Option<usize> {
        // Flat ground is the longest run of thousands of levels, and occurs everywhere: look it up once.
        let mut known: FxHashMap<&[u32], [Option<usize>; 2]> = FxHashMap::default();
        move |run| {
            let firsts = known.entry(&self.text.symbols[run.clone()]).or_insert_with(|| self.first_two(&run, among));
            firsts.iter().flatten().copied().find(|&at| self.text.levels[at] != self.text.levels[run.start])
        }
    }

    /// The first place of the run among those levels, and its first place in another of them.
    fn first_two(&self, run: &Range<usize>, among: &Range<u32>) -> [Option<usize>; 2] {
        let rank = self.ranks[run.start] as usize;
        let is_shared = |common: &&u32| **common as usize >= run.len();
        let low = rank - self.common[..=rank].iter().rev().take_while(is_shared).count();
        let high = rank + self.common[rank + 1..].iter().take_while(is_shared).count();
        let first_outside = |level: Option<u32>| {
            let fits = |&rank: &usize| among.contains(&self.levels[rank]) && Some(self.levels[rank]) != level;
            (low..=high).filter(fits).map(|rank| self.order[rank] as usize).min()
        };
        let first = first_outside(None);
        [first, first_outside(first.map(|at| self.text.levels[at]))]
    }
}

/// What the suffix at which a sweep stands shares with the eligible suffixes that the sweep has passed.
#[derive(Default)]
struct LastTwo {
    /// The level of the last eligible suffix.
    level: u32,
    with_last: u32,
    /// With the last eligible suffix that is not of `level`.
    with_last_of_other_level: u32,
}

impl LastTwo {
    #[inline]
    fn shorten(&mut self, common: u32) {
        self.with_last = self.with_last.min(common);
        self.with_last_of_other_level = self.with_last_of_other_level.min(common);
    }

    /// The most that a suffix of `level` shares with one of another level.
    #[inline]
    fn visit(&mut self, level: u32, among: &Range<u32>) -> u32 {
        let longest = if level == self.level { self.with_last_of_other_level } else { self.with_last };
        if among.contains(&level) {
            *self = Self { level, with_last: u32::MAX, with_last_of_other_level: longest };
        }
        longest
    }
}
