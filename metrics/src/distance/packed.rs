//! The share of differing tiles between levels of one size, 64 tiles to a word and many levels to a vector.

use std::ops::Range;

use multiversion::multiversion;
use pcgkit::TileGrid;
use pcgkit::distances::{Distances, key_of};
use rayon::prelude::*;

use super::coded::Coded;

/// Levels that are compared with one other at once.
const LANES: usize = 32;

/// One word of each of those levels. It starts on a cache line, or each load of a vector would touch two.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Lanes {
    words: [u64; LANES],
}

pub(super) struct Packed {
    /// For each level and each 64 of its tiles, a word for each bit of their codes.
    levels: Vec<Vec<u64>>,
    bits_per_tile: usize,
    area: usize,
    skips_empty: bool,
}

impl Packed {
    /// `None` unless all have one size.
    pub fn of(grids: &[Coded], skips_empty: bool) -> Option<Self> {
        let first = grids.first().filter(|first| grids.iter().all(|grid| grid.size() == first.size()))?;
        let greatest = grids.par_iter().filter_map(|grid| grid.codes.iter().max()).max().copied().unwrap_or(0);
        let bits_per_tile = greatest.max(1).ilog2() as usize + 1;
        let levels = grids.par_iter().map(|grid| bit_planes(&grid.codes, bits_per_tile)).collect();
        Some(Self { levels, bits_per_tile, area: first.codes.len(), skips_empty })
    }

    /// `None` unless all have one size, and are only solid and open.
    pub fn of_plain_levels(levels: &[&TileGrid]) -> Option<Self> {
        let size = |level: &TileGrid| [level.width(), level.height()];
        let first = levels.first()?;
        if !levels.iter().all(|level| level.has_only_bits() && level.is_only_tiles() && size(level) == size(first)) {
            return None;
        }
        let area = first.width() * first.height();
        let levels = levels.par_iter().map(|level| without_gaps(level)).collect();
        Some(Self { levels, bits_per_tile: 1, area, skips_empty: false })
    }
}

#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq+avx512bw", "x86_64+avx2"))]
fn bit_planes(codes: &[u16], bits_per_tile: usize) -> Vec<u64> {
    let mut words = Vec::with_capacity(codes.len().div_ceil(64) * bits_per_tile);
    for stretch in codes.chunks(64) {
        for bit in 0..bits_per_tile {
            let mut word = 0;
            for (place, &code) in stretch.iter().enumerate() {
                word |= u64::from(code >> bit & 1) << place;
            }
            words.push(word);
        }
    }
    words
}

/// A grid's own words end with each row.
fn without_gaps(level: &TileGrid) -> Vec<u64> {
    let mut words = vec![0; (level.width() * level.height()).div_ceil(64) + 1];
    let mut filled = 0;
    for strip in 0..level.bits().strips() {
        for &word in level.bits().strip(strip) {
            let shifted = u128::from(word) << (filled % 64);
            words[filled / 64] |= shifted as u64;
            words[filled / 64 + 1] |= (shifted >> 64) as u64;
            filled += (level.width() - 64 * strip).min(64);
        }
    }
    words.pop();
    words
}

impl Distances for Packed {
    fn count(&self) -> usize {
        self.levels.len()
    }

    fn fill(&self, rows: Range<usize>, columns: Range<usize>, out: &mut [f64]) {
        let mut lanes = vec![Lanes { words: [0; LANES] }; self.levels[0].len()];
        for (index, group) in self.levels[columns.clone()].chunks(LANES).enumerate() {
            for (lane, level) in group.iter().enumerate() {
                for (Lanes { words }, &word) in lanes.iter_mut().zip(level) {
                    words[lane] = word;
                }
            }
            fill_group(self, &self.levels[rows.clone()], &lanes, index * LANES, out);
        }
    }

    fn key(&self, index: usize) -> u64 {
        key_of(&self.levels[index])
    }
}

/// Writes the distances from each row to the levels in `lanes`, from this column of `out` on.
#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq+avx512bw+avx512vpopcntdq", "x86_64+avx2+popcnt"))]
fn fill_group(packed: &Packed, rows: &[Vec<u64>], lanes: &[Lanes], first: usize, out: &mut [f64]) {
    let width = out.len() / rows.len();
    for (row, out) in rows.iter().zip(out.chunks_mut(width)) {
        let mut distances = [0.0; LANES];
        if packed.bits_per_tile == 1 && !packed.skips_empty {
            let differing = differing_bits(row, lanes);
            for lane in 0..LANES {
                distances[lane] = differing[lane] as f64 / packed.area.max(1) as f64;
            }
        } else {
            let [differing, occupied] = differing_codes(row, lanes, packed.bits_per_tile);
            for lane in 0..LANES {
                let whole = if packed.skips_empty { occupied[lane] } else { packed.area as u64 };
                distances[lane] = differing[lane] as f64 / whole.max(1) as f64;
            }
        }
        match out[first..].first_chunk_mut() {
            Some(out) => *out = distances,
            None => out[first..].copy_from_slice(&distances[..width - first]),
        }
    }
}

#[inline(always)]
fn differing_bits(row: &[u64], lanes: &[Lanes]) -> [u64; LANES] {
    let mut counts = [0; LANES];
    for (&own, others) in row.iter().zip(lanes) {
        for (count, other) in counts.iter_mut().zip(&others.words) {
            *count += u64::from((own ^ other).count_ones());
        }
    }
    counts
}

/// The tiles that differ, and those that are not empty in at least one of the two.
#[inline(always)]
fn differing_codes(row: &[u64], lanes: &[Lanes], bits_per_tile: usize) -> [[u64; LANES]; 2] {
    let mut differing = [0; LANES];
    let mut occupied = [0; LANES];
    for (own, others) in row.chunks_exact(bits_per_tile).zip(lanes.chunks_exact(bits_per_tile)) {
        let mut differs = [0_u64; LANES];
        let mut own_tiles = 0;
        for (&own, others) in own.iter().zip(others) {
            own_tiles |= own;
            for (differs, other) in differs.iter_mut().zip(&others.words) {
                *differs |= own ^ other;
            }
        }
        for lane in 0..LANES {
            differing[lane] += u64::from(differs[lane].count_ones());
            occupied[lane] += u64::from((differs[lane] | own_tiles).count_ones());
        }
    }
    [differing, occupied]
}
