//! The energy test of all columns together, for rows that are pairs.
//!
//! The unbiased energy distance is a mean of one term for every two pairs, and swapping the sides of a pair only
//! changes the sign of its terms. So the terms are computed once, and each permutation is a quadratic form in signs.

use multiversion::multiversion;
use pcgkit_core::Rng;
use rayon::prelude::*;

use super::relabelling::{self, LANES};
use super::{Column, TIE};

/// The time grows with the square of the pairs that differ, so more of those are thinned evenly to this.
const MOST_CHANGED_PAIRS: usize = 2000;

/// How far apart two paired samples lie.
#[derive(Debug, Clone, Copy)]
pub struct PairedEnergy {
    /// The energy distance without the distances inside a pair: 0 on average for equal distributions.
    pub unbiased: f64,
    /// (1 + permutations at least as far apart) / (1 + permutations).
    pub p_value: f64,
}

/// The columns are used as they are, and must be defined throughout.
pub fn paired_energy(columns: &[Column], permutations: usize, seed: u64) -> PairedEnergy {
    let pairs = columns.first().map_or(0, |column| column.before.len());
    let differs = |&pair: &usize| columns.iter().any(|column| column.before[pair] != column.after[pair]);
    let changed: Vec<usize> = (0..pairs).filter(differs).collect();
    let count = changed.len().min(MOST_CHANGED_PAIRS);
    if count < 2 {
        return PairedEnergy { unbiased: 0.0, p_value: 1.0 };
    }
    let chosen = |values: &[f64]| (0..count).map(|place| values[changed[place * changed.len() / count]]).collect();
    let before: Vec<Vec<f64>> = columns.iter().map(|column| chosen(column.before)).collect();
    let after: Vec<Vec<f64>> = columns.iter().map(|column| chosen(column.after)).collect();
    let terms: Vec<Vec<f32>> =
        (0..count).into_par_iter().map(|pair| terms_with_earlier(&before, &after, pair)).collect();

    let all_terms = || terms.iter().flatten().map(|&term| f64::from(term));
    let observed: f64 = all_terms().sum();
    let chance_sd = all_terms().map(|term| term * term).sum::<f64>().sqrt();
    let threshold = observed - f64::from(TIE) * (chance_sd + observed.abs());
    let count_batch = |&(seed, lanes): &(u64, usize)| {
        let signs = relabelling::random_signs(count, &mut Rng::new(seed));
        let signs: Vec<[f32; LANES]> = signs.into_iter().map(|signs| signs.map(f32::from)).collect();
        signed_sums(&terms, &signs)[..lanes].iter().filter(|&&sum| sum >= threshold).count()
    };
    let reached: usize = relabelling::batches(permutations, seed).par_iter().map(count_batch).sum();

    let couples = |count: usize| count as f64 * (count - 1) as f64 / 2.0;
    PairedEnergy {
        unbiased: observed / couples(count) * couples(changed.len()) / couples(pairs),
        p_value: (1 + reached) as f64 / (1 + permutations) as f64,
    }
}

/// For one pair and each earlier one: the two distances between the samples, less the two within them.
#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq+avx512bw", "x86_64+avx2"))]
fn terms_with_earlier(before: &[Vec<f64>], after: &[Vec<f64>], pair: usize) -> Vec<f32> {
    let mut terms = vec![0.0; pair];
    let mut squares = vec![0.0; pair];
    for (own, others, sign) in
        [(before, after, 1.0), (after, before, 1.0), (before, before, -1.0), (after, after, -1.0)]
    {
        squares.fill(0.0);
        for (own, others) in own.iter().zip(others) {
            let value = own[pair];
            for (square, other) in squares.iter_mut().zip(others) {
                *square += (value - other) * (value - other);
            }
        }
        for (term, square) in terms.iter_mut().zip(&squares) {
            *term += sign * f64::sqrt(*square);
        }
    }
    terms.into_iter().map(|term: f64| term as f32).collect()
}

#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq+avx512bw", "x86_64+avx2"))]
fn signed_sums(terms: &[Vec<f32>], signs: &[[f32; LANES]]) -> [f64; LANES] {
    let mut sums = [0.0; LANES];
    for (terms, own_signs) in terms.iter().zip(signs) {
        let mut row = [0.0_f32; LANES];
        for (term, signs) in terms.iter().zip(signs) {
            for lane in 0..LANES {
                row[lane] += term * signs[lane];
            }
        }
        for lane in 0..LANES {
            sums[lane] += f64::from(row[lane] * own_signs[lane]);
        }
    }
    sums
}
