//! The statistics of one column, for a batch of permutations in one pass over its sorted values.

use multiversion::multiversion;

use super::relabelling::{LANES, Relabellings};
use super::{Column, Design};
use crate::summary::{Summary, quantile, sorted};

/// Three statistics, each scaled to be 1 on average if nothing has changed.
#[derive(Debug, Clone, Copy, Default)]
pub struct Scores {
    /// The squared difference of the means.
    pub mean: f32,
    /// The same of the distances from the median, as in the test of Brown and Forsythe.
    pub spread: f32,
    /// The energy distance, which any change raises.
    pub shape: f32,
}

impl Scores {
    /// The greatest of the three.
    pub fn highest(&self) -> f32 {
        self.mean.max(self.spread).max(self.shape)
    }
}

/// The defined values of both samples, in rising order. Pairs that are equal would cancel, and are left out.
pub(super) struct SortedColumn(Vec<Entry>);

/// What one value adds to each statistic, in the units of [`Scores`].
struct Entry {
    /// Its place among the rows of both samples.
    row: u32,
    mean: f32,
    spread: f32,
    /// The distance to the next value.
    gap: f32,
}

/// A value with its terms in their own units.
struct Term {
    row: usize,
    value: f64,
    mean: f64,
    spread: f64,
}

impl SortedColumn {
    pub fn new(column: Column, design: Design) -> Self {
        let pooled = [column.before, column.after].concat();
        let median = quantile(&sorted(&pooled), 0.5);
        let mut terms = match design {
            Design::Paired => paired_terms(column, median),
            Design::Independent => independent_terms(&pooled, median),
        };
        terms.sort_by(|a, b| a.value.total_cmp(&b.value));
        let count = terms.len();
        let gap = |place: usize| terms.get(place + 1).map_or(0.0, |next| next.value - terms[place].value);

        // The variance of one row's side, and the mean of the energy statistic, over all permutations.
        let (variance, usual_shape) = match design {
            Design::Paired => (1.0, terms.iter().map(|term| term.mean.abs()).sum()),
            Design::Independent => {
                let rows = pooled.len() as f64;
                let variance = 4.0 * column.before.len() as f64 * column.after.len() as f64 / (rows * (rows - 1.0));
                let spanning = |place: usize| gap(place) * (place + 1) as f64 * (count - place - 1) as f64;
                (variance, variance * (0..count).map(spanning).sum::<f64>() / count as f64)
            }
        };
        let usual_mean = (variance * terms.iter().map(|term| term.mean.powi(2)).sum::<f64>()).sqrt();
        let usual_spread = (variance * terms.iter().map(|term| term.spread.powi(2)).sum::<f64>()).sqrt();
        // Two values, equally common, are equally far from their median. What is left of that spread is rounding.
        let usual_spread = if usual_spread > 1e-9 * usual_mean { usual_spread } else { 0.0 };
        let scaled = |number: f64, usual: f64| if usual > 0.0 { (number / usual) as f32 } else { 0.0 };
        let entry = |(place, term): (usize, &Term)| Entry {
            row: term.row as u32,
            mean: scaled(term.mean, usual_mean),
            spread: scaled(term.spread, usual_spread),
            gap: scaled(gap(place), usual_shape),
        };
        Self(terms.iter().enumerate().map(entry).collect())
    }

    pub fn scores(&self, relabellings: &Relabellings) -> [Scores; LANES] {
        scores(&self.0, &relabellings.0)
    }
}

/// A pair's later value carries the whole difference, which keeps the digits of a small one.
fn paired_terms(column: Column, median: f64) -> Vec<Term> {
    let mut terms = Vec::new();
    for (pair, (&before, &after)) in column.before.iter().zip(column.after).enumerate() {
        if (after - before).abs() > 0.0 {
            let spread = (after - median).abs() - (before - median).abs();
            terms.push(Term { row: pair, value: before, mean: 0.0, spread: 0.0 });
            terms.push(Term { row: column.before.len() + pair, value: after, mean: after - before, spread });
        }
    }
    terms
}

fn independent_terms(pooled: &[f64], median: f64) -> Vec<Term> {
    let distances: Vec<f64> = pooled.iter().map(|value| (value - median).abs()).collect();
    let mean = Summary::of(pooled).mean;
    let spread = Summary::of(&distances).mean;
    let term = |row: usize| Term { row, value: pooled[row], mean: pooled[row] - mean, spread: distances[row] - spread };
    (0..pooled.len()).filter(|&row| !pooled[row].is_nan()).map(term).collect()
}

/// In one dimension the energy statistic is the integral of the squared difference of the distribution functions.
#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq+avx512bw", "x86_64+avx2"))]
fn scores(entries: &[Entry], sides: &[[i8; LANES]]) -> [Scores; LANES] {
    let mut side_sums = [0.0_f32; LANES];
    let mut means = [0.0_f32; LANES];
    let mut spreads = [0.0_f32; LANES];
    for entry in entries {
        let sides = sides[entry.row as usize];
        for lane in 0..LANES {
            let side = f32::from(sides[lane]);
            side_sums[lane] += side;
            means[lane] += side * entry.mean;
            spreads[lane] += side * entry.spread;
        }
    }
    // Undefined rows make the share of each side differ between permutations.
    let mean_sides = side_sums.map(|sum| sum / entries.len().max(1) as f32);
    let mut sums_below = [0.0_f32; LANES];
    let mut shapes = [0.0_f32; LANES];
    for (place, entry) in entries.iter().enumerate() {
        let sides = sides[entry.row as usize];
        for lane in 0..LANES {
            sums_below[lane] += f32::from(sides[lane]);
            let excess = sums_below[lane] - mean_sides[lane] * (place + 1) as f32;
            shapes[lane] += entry.gap * excess * excess;
        }
    }
    std::array::from_fn(|lane| Scores { mean: means[lane].powi(2), spread: spreads[lane].powi(2), shape: shapes[lane] })
}
