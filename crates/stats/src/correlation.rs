//! Spearman's rank correlation, and the pair of metrics that it recommends as axes.

use rayon::prelude::*;

use crate::meter::Meter;
use crate::scale::centre_and_spread;

/// How well two metrics would serve as the axes of a histogram.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct AxisPair {
    /// Which columns they are.
    pub columns: [usize; 2],
    /// Their rank correlation with each other.
    pub correlation: f64,
    /// The mean, over the other metrics, of the stronger absolute rank correlation with one of the two.
    pub represents: f64,
    /// `represents` minus the size of `correlation`.
    pub score: f64,
}

/// Every pair of the columns that vary, the best first.
pub fn rank_pairs(columns: &[Vec<f64>], meter: Meter) -> Vec<AxisPair> {
    // Ranking a column takes about as long as this many of its correlations.
    const RANKING: f64 = 100.0;
    let ranking_share = RANKING / (RANKING + columns.len() as f64 / 2.0);
    let scored = columns.par_iter().enumerate().filter_map(|(index, column)| {
        let scores = rank_scores(column);
        meter.add(ranking_share / columns.len() as f64);
        Some((index, scores?))
    });
    let (varying, scores): (Vec<usize>, Vec<Vec<f64>>) = scored.unzip();
    let matrix = correlations(&scores, meter.part(1.0 - ranking_share));

    let pair = |a: usize, b: usize| {
        let others = (0..varying.len()).filter(|&other| other != a && other != b);
        let strongest = others.fold(0.0, |sum, other| sum + matrix[a][other].abs().max(matrix[b][other].abs()));
        let correlation = matrix[a][b];
        let represents = strongest / (varying.len() - 2).max(1) as f64;
        AxisPair { columns: [varying[a], varying[b]], correlation, represents, score: represents - correlation.abs() }
    };
    let pairs_from = |a: usize| (a + 1..varying.len()).map(move |b| pair(a, b));
    let mut pairs: Vec<AxisPair> = (0..varying.len()).into_par_iter().flat_map_iter(pairs_from).collect();
    pairs.sort_by(|a, b| b.score.total_cmp(&a.score));
    pairs
}

/// The rank correlation of two columns without NaN, unless one is constant.
pub fn spearman(first: &[f64], second: &[f64]) -> Option<f64> {
    let products = rank_scores(first)?.into_iter().zip(rank_scores(second)?).map(|(a, b)| a * b);
    Some((products.sum::<f64>() / (first.len() - 1) as f64).clamp(-1.0, 1.0))
}

/// The matrix of correlations between standardised columns.
fn correlations(scores: &[Vec<f64>], meter: Meter) -> Vec<Vec<f64>> {
    let count = scores.len();
    let correlation = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>() / (a.len() - 1) as f64;
    let row_to_diagonal = |row: usize| {
        let found: Vec<f64> = scores[..=row].iter().map(|other| correlation(&scores[row], other)).collect();
        meter.add(2.0 * (row + 1) as f64 / (count * (count + 1)) as f64);
        found
    };
    let lower: Vec<Vec<f64>> = (0..count).into_par_iter().with_max_len(1).map(row_to_diagonal).collect();
    (0..count).map(|a| (0..count).map(|b| lower[a.max(b)][a.min(b)]).collect()).collect()
}

/// The standardised ranks, with ties sharing their mean rank.
fn rank_scores(values: &[f64]) -> Option<Vec<f64>> {
    centre_and_spread(values)?;
    let mut order: Vec<usize> = (0..values.len()).collect();
    order.sort_unstable_by(|&a, &b| values[a].total_cmp(&values[b]));
    let mut ranks = vec![0.0; values.len()];
    let mut below = 0;
    for tied in order.chunk_by(|&a, &b| values[a] == values[b]) {
        for &row in tied.iter() {
            ranks[row] = below as f64 + tied.len() as f64 / 2.0;
        }
        below += tied.len();
    }
    let (mean, sd) = centre_and_spread(&ranks)?;
    Some(ranks.iter().map(|rank| (rank - mean) / sd).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_best_pair_is_unrelated_and_stands_for_the_rest() {
        let a = [1.0, 2.0, 3.0, 4.0];
        let b = [1.0, 2.0, 2.0, 1.0];
        let pairs = rank_pairs(&[a, a.map(|value: f64| -value.exp()), [9.0; 4], b].map(Vec::from), Meter::NONE);
        assert_eq!(pairs.iter().map(|pair| pair.columns).collect::<Vec<_>>(), [[0, 3], [1, 3], [0, 1]]);
        assert!((pairs[0].score - 1.0).abs() < 1e-12 && (pairs[2].correlation + 1.0).abs() < 1e-12);
    }
}
