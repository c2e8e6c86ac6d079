//! The solve-the-equation bandwidth of Sheather and Jones (1991), with the constants of R's `bw.SJ`.
//!
//! The sums over all pairs of rows are taken in the frequency domain, so each costs the same for any
//! number of rows.

use std::f64::consts::PI;

use super::spectrum::Spectrum;
use super::{Note, Variable};
use crate::summary::{quantile, sorted};

/// The grid is periodic, so a far outlier costs no resolution: it wraps around, and counts as one row more.
const CELLS: usize = 1 << 14;
/// Cells to the first pilot bandwidth.
const PILOT_CELLS: f64 = 64.0;
/// A value that this share of the rows have is a heap.
const HEAP: f64 = 0.05;

/// The bandwidth as a multiple of the standard deviation.
pub fn factor(variable: &Variable, notes: &mut Vec<Note>) -> f64 {
    let sorted = sorted(variable.values);
    let rows = variable.values.len() as f64;
    // Silverman's rule of thumb, for data whose equal values the equation would resolve into spikes.
    let fallback = 0.9 * rows.powf(-0.2);
    let spread = variable.sd.min((quantile(&sorted, 0.75) - quantile(&sorted, 0.25)) / 1.349);
    if spread <= 1e-12 * variable.sd {
        notes.push(Note::NoInterquartileRange(0));
        return fallback;
    }
    let solved = solve(variable, quantile(&sorted, 0.5), spread);
    let has_heap = sorted.chunk_by(|a, b| a == b).any(|equal| equal.len() as f64 >= (HEAP * rows).max(3.0));
    let half_step = variable.step.unwrap_or(0.0) / 2.0 / variable.sd;
    if has_heap && solved.max(half_step) < fallback / 4.0 {
        notes.push(Note::Heaped(0));
        return fallback;
    }
    solved
}

fn solve(variable: &Variable, median: f64, spread: f64) -> f64 {
    let rows = variable.values.len() as f64;
    let cell = 1.24 * spread * rows.powf(-1.0 / 7.0) / PILOT_CELLS;
    let waves =
        Spectrum::of_points(variable.values.iter().map(|value| [(value - median) / cell, 0.0]), CELLS, 1).waves();
    // The integral of the squared derivative of this order. From here on, lengths are in cells.
    let roughness = |order: i32, pilot: f64| {
        let passed = waves.iter().map(|wave| (wave.frequency[0], wave.power)).take_while(|(w, _)| w * pilot < 9.0);
        passed.map(|(w, power)| power * w.powi(2 * order) * (-0.5 * (w * pilot).powi(2)).exp()).sum::<f64>()
            / CELLS as f64
    };
    let spread = spread / cell;
    let ratio = roughness(2, PILOT_CELLS) / roughness(3, 1.23 * spread * rows.powf(-1.0 / 9.0));
    let pilot = |bandwidth: f64| 1.357 * ratio.powf(1.0 / 7.0) * bandwidth.powf(5.0 / 7.0);
    // R averages over n (n - 1) pairs where the spectrum has n².
    let variance_factor = 2.0 * PI.sqrt() * rows * rows / (rows - 1.0);
    let is_too_wide = |bandwidth| bandwidth > (variance_factor * roughness(2, pilot(bandwidth))).powf(-0.2);

    // Rounded data have further roots near 0, so the search comes down from the oversmoothed bandwidth.
    let oversmoothed = 1.144 * spread * rows.powf(-0.2);
    let mut widening = (0..40).map(|steps| oversmoothed * 1.2_f64.powi(steps));
    let mut high = widening.find(|&bandwidth| is_too_wide(bandwidth)).unwrap_or(oversmoothed);
    let mut low = high / 1.2;
    while is_too_wide(low) && pilot(low) > 2.0 {
        high = low;
        low /= 1.2;
    }
    for _ in 0..32 {
        let middle = (low + high) / 2.0;
        if is_too_wide(middle) {
            high = middle;
        } else {
            low = middle;
        }
    }
    high * cell / variable.sd
}
