//! Diversity as in Khalifa et al., "The Procedural Content Generation Benchmark: An Open-source Testbed for Generative
//! Challenges in Games".

use pcgkit_core::distances::Distances;
use rayon::prelude::*;

use super::blocks;
use crate::meter::Meter;

/// Similarities are summed as whole numbers, so that a sum comes back to exactly 0.
const ONE: f64 = (1_u64 << 36) as f64;

/// How many things are left when the one most similar to the others is taken out, again and again, until all lie at least
/// `apart`. The similarity of a pair falls evenly from 1 at the distance 0 to 0 at that one.
pub fn count_apart(distances: &dyn Distances, apart: f64, meter: Meter) -> usize {
    let count = distances.count();
    let blocks = blocks(0..count);
    let similarity = |distance: f64| if distance < apart { (ONE * (1.0 - distance / apart)).ceil() as u64 } else { 0 };
    let sums_of = |rows: &std::ops::Range<usize>| {
        let mut sums = vec![0_u64; rows.len()];
        let mut table = Vec::new();
        for columns in &blocks {
            table.resize(rows.len() * columns.len(), 0.0);
            distances.fill(rows.clone(), columns.clone(), &mut table);
            for (sum, row) in sums.iter_mut().zip(table.chunks(columns.len())) {
                *sum += row.iter().map(|&distance| similarity(distance)).sum::<u64>();
            }
        }
        meter.add(0.2 / blocks.len() as f64);
        sums.into_iter().map(|sum| sum - similarity(0.0))
    };
    let mut sums: Vec<u64> = blocks.par_iter().flat_map_iter(sums_of).collect();
    let mut column = vec![0.0; count];
    let mut left = count;
    // Of equal sums, the first goes.
    while let Some(worst) = (0..count).rev().max_by_key(|&index| sums[index]).filter(|&worst| sums[worst] > 0) {
        distances.fill(0..count, worst..worst + 1, &mut column);
        for (sum, &distance) in sums.iter_mut().zip(&column) {
            *sum = sum.saturating_sub(similarity(distance));
        }
        sums[worst] = 0;
        left -= 1;
        meter.add(0.8 / count as f64);
    }
    left
}
