//! The score of Friedman and Dieng, "The Vendi Score: A Diversity Evaluation Metric for Machine Learning".

use pcgkit_core::distances::Distances;
use rayon::prelude::*;

use super::blocks;
use crate::eigenvalues;

/// The effective number of different things, under the similarity exp(-distance / bandwidth). It holds all pairs.
pub fn vendi(distances: &dyn Distances, bandwidth: f64) -> f64 {
    let count = distances.count();
    let rows_of = |rows: std::ops::Range<usize>| {
        let mut table = vec![0.0; rows.len() * rows.end];
        distances.fill(rows.clone(), 0..rows.end, &mut table);
        let similarities =
            |(row, all): (usize, &[f64])| all[..=row].iter().map(|distance| (-distance / bandwidth).exp()).collect();
        Vec::from_iter(rows.clone().zip(table.chunks(rows.end)).map(similarities))
    };
    let lower = blocks(0..count).into_par_iter().with_max_len(1).flat_map_iter(rows_of).collect();
    // A distance that is not Euclidean can give negative eigenvalues. The authors' code leaves them out too.
    let shares =
        eigenvalues::of_symmetric(lower).into_iter().map(|value| value / count as f64).filter(|&share| share > 1e-14);
    shares.map(|share| -share * share.ln()).sum::<f64>().exp().clamp(1.0, count.max(1) as f64)
}
