//! The share of differing tiles between levels of any sizes. The smaller is tried at every place in the larger.

use std::ops::Range;

use multiversion::multiversion;
use pcgkit::distances::{Distances, fill_by_pairs, key_of};

use super::coded::{Coded, EMPTY};

/// After so many tiles, a place is given up if it cannot be the best.
const STRETCH: usize = 512;

pub(super) struct Sliding {
    pub grids: Vec<Coded>,
    pub skips_empty: bool,
}

impl Distances for Sliding {
    fn count(&self) -> usize {
        self.grids.len()
    }

    fn fill(&self, rows: Range<usize>, columns: Range<usize>, out: &mut [f64]) {
        fill_by_pairs(rows, columns, out, |row, column| {
            fit(&self.grids[row], &self.grids[column], self.skips_empty).distance
        });
    }

    fn key(&self, index: usize) -> u64 {
        key_of(&self.grids[index])
    }
}

/// How two levels are most alike.
pub(super) struct Fit {
    pub distance: f64,
    /// In each of the two, the top left corner of the part that they share.
    pub corners: [[usize; 2]; 2],
}

pub(super) fn fit(first: &Coded, second: &Coded, skips_empty: bool) -> Fit {
    if first.fits_in(second) {
        let (distance, corner) = best_place(first, second, skips_empty);
        return Fit { distance, corners: [[0, 0], corner] };
    }
    if second.fits_in(first) {
        let (distance, corner) = best_place(second, first, skips_empty);
        return Fit { distance, corners: [corner, [0, 0]] };
    }
    // The padding differs from every tile, and so from other padding too.
    let [width, height] = [first.width.min(second.width), first.height.min(second.height)];
    let padding = first.width.max(second.width) * first.height.max(second.height) - width * height;
    let mut counts = Counts { differing: padding, compared: padding };
    for x in 0..width {
        counts.add(&first.column(x)[..height], &second.column(x)[..height], skips_empty);
    }
    Fit { distance: counts.share(), corners: [[0, 0]; 2] }
}

#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq+avx512bw", "x86_64+avx2"))]
fn best_place(small: &Coded, large: &Coded, skips_empty: bool) -> (f64, [usize; 2]) {
    // Columns of one height follow each other without a gap.
    let is_contiguous = small.height == large.height;
    let length = if is_contiguous { STRETCH } else { small.height.max(1) };
    let stride = if is_contiguous { STRETCH } else { large.height };
    let mut best = (f64::INFINITY, [0, 0]);
    for x in 0..=large.width - small.width {
        for y in 0..=large.height - small.height {
            let others = &large.codes[x * large.height + y..];
            let mut counts = Counts::default();
            let mut left = small.codes.len();
            for (index, own) in small.codes.chunks(length).enumerate() {
                counts.add(own, &others[index * stride..][..own.len()], skips_empty);
                left -= own.len();
                if counts.differing as f64 > best.0 * (counts.compared + left + 1) as f64 {
                    break;
                }
            }
            if left == 0 && counts.share() < best.0 {
                best = (counts.share(), [x, y]);
            }
        }
    }
    best
}

#[derive(Default)]
struct Counts {
    differing: usize,
    compared: usize,
}

impl Counts {
    #[inline(always)]
    fn add(&mut self, first: &[u16], second: &[u16], skips_empty: bool) {
        for (first, second) in first.chunks(STRETCH).zip(second.chunks(STRETCH)) {
            let mut differing = 0_u16;
            let mut occupied = 0_u16;
            for (a, b) in first.iter().zip(second) {
                differing = differing.wrapping_add(u16::from(a != b));
                occupied = occupied.wrapping_add(u16::from(a | b != EMPTY));
            }
            self.differing += usize::from(differing);
            self.compared += if skips_empty { usize::from(occupied) } else { first.len() };
        }
    }

    fn share(&self) -> f64 {
        self.differing as f64 / self.compared.max(1) as f64
    }
}
