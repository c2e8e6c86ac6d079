//! Permutation tests of whether a sample has changed, whose rows may be pairs.
//!
//! Rows made from one seed before and after a change are alike, which hides a small change from a test that shuffles
//! all rows. So a permutation of paired rows only swaps the two sides of some pairs.

mod column;
mod paired_energy;
mod relabelling;

use pcgkit_core::{Result, Rng};
use rayon::prelude::*;

pub use self::column::Scores;
use self::column::SortedColumn;
pub use self::paired_energy::{PairedEnergy, paired_energy};
use self::relabelling::{LANES, Relabellings};

/// Statistics are summed in single precision, so those within this share of each other count as equal.
const TIE: f32 = 1e-4;
/// Batches of permutations between two calls of a watcher.
const BATCHES_AT_ONCE: usize = 8;

/// Whether row `i` of one sample belongs with row `i` of the other.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Design {
    /// It does, and the samples are of one size.
    Paired,
    /// All rows are independent.
    Independent,
}

/// One metric in both samples, with NaN where it is undefined.
#[derive(Debug, Clone, Copy)]
pub struct Column<'a> {
    /// The first sample.
    pub before: &'a [f64],
    /// The second sample.
    pub after: &'a [f64],
}

/// How one column has changed.
#[derive(Debug, Clone, Copy)]
pub struct ColumnShift {
    /// The evidence for each kind of change.
    pub scores: Scores,
    /// The p-value of the highest score, corrected for all the scores of all the columns.
    pub p_value: f64,
}

/// Tests each column for a change of its mean, its spread or its shape.
///
/// The correction is the step-down maxT of Westfall and Young, "Resampling-Based Multiple Testing". It is Holm's, but
/// costs nothing for columns that move together or never change. `watch` is told the share that is done.
pub fn test_columns(
    columns: &[Column],
    design: Design,
    permutations: usize,
    seed: u64,
    watch: &mut dyn FnMut(f64) -> Result<()>,
) -> Result<Vec<ColumnShift>> {
    let Some(first) = columns.first() else { return Ok(Vec::new()) };
    let sizes = [first.before.len(), first.after.len()];
    let sorted: Vec<SortedColumn> = columns.par_iter().map(|&column| SortedColumn::new(column, design)).collect();
    let as_observed = Relabellings::as_observed(sizes);
    let observed: Vec<Scores> = sorted.iter().map(|column| column.scores(&as_observed)[0]).collect();
    let mut weakest_first: Vec<usize> = (0..columns.len()).collect();
    weakest_first.sort_by(|&a, &b| observed[a].highest().total_cmp(&observed[b].highest()));

    // For each column, the permutations in which it or a weaker one scores as high.
    let count_batch = |&(seed, lanes): &(u64, usize)| {
        let relabellings = Relabellings::random(sizes, design, &mut Rng::new(seed));
        let mut highest = [0.0_f32; LANES];
        let mut counts = vec![0; columns.len()];
        for &column in &weakest_first {
            for (highest, scores) in highest.iter_mut().zip(sorted[column].scores(&relabellings)) {
                *highest = highest.max(scores.highest());
            }
            let threshold = observed[column].highest() * (1.0 - TIE) - TIE;
            counts[column] = highest[..lanes].iter().filter(|&&score| score >= threshold).count();
        }
        counts
    };
    let mut reached = vec![0; columns.len()];
    let batches = relabelling::batches(permutations, seed);
    for (number, some) in batches.chunks(BATCHES_AT_ONCE).enumerate() {
        watch((number * BATCHES_AT_ONCE) as f64 / batches.len() as f64)?;
        for counts in some.par_iter().map(count_batch).collect::<Vec<_>>() {
            for (reached, count) in reached.iter_mut().zip(counts) {
                *reached += count;
            }
        }
    }
    watch(1.0)?;

    let mut shifts: Vec<ColumnShift> = observed.iter().map(|&scores| ColumnShift { scores, p_value: 1.0 }).collect();
    let mut most = 0;
    for &column in weakest_first.iter().rev() {
        most = reached[column].max(most);
        shifts[column].p_value = (1 + most) as f64 / (1 + permutations) as f64;
    }
    Ok(shifts)
}

impl Column<'_> {
    /// The unbiased energy distance along this column, which must be defined throughout and have two rows a side.
    ///
    /// The two sides of a pair are not independent, so their distance is left out, as a row's from itself is.
    pub fn energy(&self, design: Design) -> f64 {
        let n = self.before.len() as f64;
        let m = self.after.len() as f64;
        let within_before = sum_of_distances(self.before.to_vec());
        let within_after = sum_of_distances(self.after.to_vec());
        let between = sum_of_distances([self.before, self.after].concat()) - within_before - within_after;
        let mean_between = match design {
            Design::Independent => between / (n * m),
            Design::Paired => {
                let within_pairs: f64 = self.before.iter().zip(self.after).map(|(a, b)| (a - b).abs()).sum();
                if within_pairs == 0.0 {
                    return 0.0;
                }
                (between - within_pairs) / (n * (n - 1.0))
            }
        };
        2.0 * (mean_between - within_before / (n * (n - 1.0)) - within_after / (m * (m - 1.0)))
    }
}

/// Over all pairs of values, each counted once.
fn sum_of_distances(mut values: Vec<f64>) -> f64 {
    values.sort_unstable_by(f64::total_cmp);
    let count = values.len();
    (1..count).map(|below| (values[below] - values[below - 1]) * below as f64 * (count - below) as f64).sum()
}

#[cfg(test)]
mod tests;
