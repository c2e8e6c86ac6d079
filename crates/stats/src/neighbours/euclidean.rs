//! The straight distance between rows of numbers.

use std::ops::Range;

use pcgkit_core::distances::{Distances, key_of};

/// One column for each metric, and at least one.
pub struct Euclidean(pub Vec<Vec<f64>>);

impl Distances for Euclidean {
    fn count(&self) -> usize {
        self.0[0].len()
    }

    fn fill(&self, rows: Range<usize>, columns: Range<usize>, out: &mut [f64]) {
        out.fill(0.0);
        for (row, out) in rows.zip(out.chunks_mut(columns.len())) {
            for metric in &self.0 {
                let own = metric[row];
                for (square, other) in out.iter_mut().zip(&metric[columns.clone()]) {
                    *square += (own - other) * (own - other);
                }
            }
        }
        for distance in out {
            *distance = distance.sqrt();
        }
    }

    fn key(&self, index: usize) -> u64 {
        key_of(Vec::from_iter(self.0.iter().map(|metric| (metric[index] + 0.0).to_bits())))
    }
}
