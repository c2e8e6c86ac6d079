//! Levenshtein's distance over the greater length.
//!
//! This is Myers, "A Fast Bit-Vector Algorithm for Approximate String Matching Based on Dynamic Programming". A word
//! holds 64 cells of the table, and a vector holds the words of several sequences.

use std::ops::Range;

use multiversion::multiversion;
use pcgkit::distances::{Distances, key_of};

const LANES: usize = 16;
type Words = [u64; LANES];

/// Sequences of symbols, which are numbered from 0 without wide gaps.
pub struct Sequences {
    sequences: Vec<Vec<u32>>,
    symbols: usize,
}

impl Sequences {
    /// The distances among these.
    pub fn new(sequences: Vec<Vec<u32>>) -> Self {
        let symbols = sequences.iter().flatten().max().map_or(0, |&last| last as usize + 1);
        Self { sequences, symbols }
    }
}

impl Distances for Sequences {
    fn count(&self) -> usize {
        self.sequences.len()
    }

    fn fill(&self, rows: Range<usize>, columns: Range<usize>, out: &mut [f64]) {
        let mut matches = Matches { places: vec![0; self.symbols], words: Vec::new(), words_per_symbol: 0 };
        for (index, group) in self.sequences[columns.clone()].chunks(LANES).enumerate() {
            matches.learn(group);
            fill_group(&self.sequences[rows.clone()], group, &matches, index * LANES, out);
            for &symbol in group.iter().flatten() {
                matches.places[symbol as usize] = 0;
            }
        }
    }

    fn key(&self, index: usize) -> u64 {
        key_of(&self.sequences[index])
    }
}

/// Where each symbol occurs in some sequences.
struct Matches {
    /// For each symbol, where its words start. Those at 0 have no bit set.
    places: Vec<u32>,
    words: Vec<Words>,
    words_per_symbol: usize,
}

impl Matches {
    fn learn(&mut self, group: &[Vec<u32>]) {
        self.words_per_symbol = group.iter().map(Vec::len).max().unwrap_or(0).div_ceil(64);
        self.words.clear();
        self.words.resize(self.words_per_symbol, [0; LANES]);
        for (lane, sequence) in group.iter().enumerate() {
            for (position, &symbol) in sequence.iter().enumerate() {
                let place = &mut self.places[symbol as usize];
                if *place == 0 {
                    *place = self.words.len() as u32;
                    self.words.resize(self.words.len() + self.words_per_symbol, [0; LANES]);
                }
                self.words[*place as usize + position / 64][lane] |= 1 << (position % 64);
            }
        }
    }
}

/// Which cells of a column of the table are one more than the cell above, and which one less.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Steps {
    up: Words,
    down: Words,
}

/// Writes the distances from each row to the sequences of `group`, from this column of `out` on.
#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq+avx512bw+popcnt", "x86_64+avx2+popcnt"))]
fn fill_group(rows: &[Vec<u32>], group: &[Vec<u32>], matches: &Matches, first: usize, out: &mut [f64]) {
    let width = out.len() / rows.len();
    let start = Steps { up: [u64::MAX; LANES], down: [0; LANES] };
    let mut column = vec![start; matches.words_per_symbol];
    for (row, out) in rows.iter().zip(out.chunks_mut(width)) {
        column.fill(start);
        for &symbol in row {
            let mut carried = Steps { up: [1; LANES], down: [0; LANES] };
            for (steps, equal) in column.iter_mut().zip(&matches.words[matches.places[symbol as usize] as usize..]) {
                advance(steps, equal, &mut carried);
            }
        }
        for (lane, (sequence, out)) in group.iter().zip(&mut out[first..]).enumerate() {
            let mut edits = row.len();
            for (steps, part) in column.iter().zip(sequence.chunks(64)) {
                let used = u64::MAX >> (64 - part.len());
                edits += (steps.up[lane] & used).count_ones() as usize;
                edits -= (steps.down[lane] & used).count_ones() as usize;
            }
            *out = edits as f64 / row.len().max(sequence.len()).max(1) as f64;
        }
    }
}

/// Moves 64 cells on by one symbol. `carried` is the step from left to right in the row above them, and then in their last.
#[inline(always)]
fn advance(steps: &mut Steps, equal: &Words, carried: &mut Steps) {
    let Steps { mut up, mut down } = *steps;
    for lane in 0..LANES {
        let cheap = equal[lane] | carried.down[lane];
        let diagonal = ((cheap & up[lane]).wrapping_add(up[lane]) ^ up[lane]) | cheap | down[lane];
        let rising = down[lane] | !(diagonal | up[lane]);
        let falling = diagonal & up[lane];
        let rising_above = rising << 1 | carried.up[lane];
        let falling_above = falling << 1 | carried.down[lane];
        carried.up[lane] = rising >> 63;
        carried.down[lane] = falling >> 63;
        up[lane] = falling_above | !(diagonal | rising_above);
        down[lane] = rising_above & diagonal;
    }
    *steps = Steps { up, down };
}

/// The plain table of edits between each start of `first` and each start of `second`.
pub(super) fn table(first: &[u32], second: &[u32]) -> Vec<Vec<u32>> {
    let mut table = vec![Vec::from_iter(0..=second.len() as u32)];
    for (above, own) in first.iter().enumerate() {
        let mut row = vec![above as u32 + 1];
        for (left, other) in second.iter().enumerate() {
            let replaced = table[above][left] + u32::from(own != other);
            row.push(replaced.min(table[above][left + 1] + 1).min(row[left] + 1));
        }
        table.push(row);
    }
    table
}
