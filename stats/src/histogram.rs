//! The two-dimensional histogram of an expressive range, and the choice of its two metrics.

use crate::kde::{Line, lattice_step};
use crate::scale::centre_and_spread;

/// About `bins` cells that span these finite values, of which there must be one.
///
/// Counts and other stepped values get a whole number of steps to each cell, or the cells would show stripes.
pub fn cells_spanning(values: &[f64], bins: usize) -> Line {
    let (low, high) =
        (values.iter().copied().fold(f64::MAX, f64::min), values.iter().copied().fold(f64::MIN, f64::max));
    if centre_and_spread(values).is_none() {
        let margin = (0.05 * low.abs()).max(0.5);
        return Line::new(low - margin, low + margin, 1);
    }
    let is_whole = values.iter().all(|value| value.fract() == 0.0);
    let Some(step) = lattice_step(values).or(is_whole.then_some(1.0)) else { return Line::new(low, high, bins) };
    let places = ((high - low) / step).round() + 1.0;
    if places > 20.0 * bins as f64 {
        return Line::new(low, high, bins);
    }
    let (step, steps_to_cell) = ((high - low) / (places - 1.0), (places / bins as f64).ceil());
    let cells = (places / steps_to_cell).ceil();
    Line::new(low - step / 2.0, low + (cells * steps_to_cell - 0.5) * step, cells as usize)
}

/// The cell of a value. One on an edge goes to the cell above, except at the very top.
pub fn cell_of(line: &Line, value: f64) -> Option<usize> {
    // The slack keeps 0.3 in the cell that starts at 3 x 0.1.
    let cell = ((value - line.low) / line.step + 1e-9) as usize;
    (line.low..=line.high).contains(&value).then_some(cell.min(line.cells - 1))
}

/// The rows in each cell, with x running fastest. Rows outside the lines are not counted.
pub fn count(xs: &[f64], ys: &[f64], x: &Line, y: &Line) -> Vec<usize> {
    let mut counts = vec![0; x.cells * y.cells];
    for (column, row) in xs.iter().zip(ys).filter_map(|(&u, &v)| cell_of(x, u).zip(cell_of(y, v))) {
        counts[row * x.cells + column] += 1;
    }
    counts
}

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
pub fn rank_pairs(columns: &[impl AsRef<[f64]>]) -> Vec<AxisPair> {
    let scored = columns.iter().enumerate().filter_map(|(index, column)| Some((index, rank_scores(column.as_ref())?)));
    let (varying, scores): (Vec<usize>, Vec<Vec<f64>>) = scored.unzip();
    let spearman = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>() / (a.len() - 1) as f64;
    let matrix: Vec<Vec<f64>> = scores.iter().map(|a| scores.iter().map(|b| spearman(a, b)).collect()).collect();
    let mut pairs = Vec::new();
    for (a, b) in (0..varying.len()).flat_map(|a| (a + 1..varying.len()).map(move |b| (a, b))) {
        let others = (0..varying.len()).filter(|&other| other != a && other != b);
        let strongest = others.fold(0.0, |sum, other| sum + matrix[a][other].abs().max(matrix[b][other].abs()));
        let (correlation, represents) = (matrix[a][b], strongest / (varying.len() - 2).max(1) as f64);
        let score = represents - correlation.abs();
        pairs.push(AxisPair { columns: [varying[a], varying[b]], correlation, represents, score });
    }
    pairs.sort_by(|a, b| b.score.total_cmp(&a.score));
    pairs
}

/// The standardised ranks, with ties sharing their mean rank.
fn rank_scores(values: &[f64]) -> Option<Vec<f64>> {
    centre_and_spread(values)?;
    let mut order: Vec<usize> = (0..values.len()).collect();
    order.sort_unstable_by(|&a, &b| values[a].total_cmp(&values[b]));
    let (mut ranks, mut below) = (vec![0.0; values.len()], 0);
    for tied in order.chunk_by(|&a, &b| values[a] == values[b]) {
        tied.iter().for_each(|&row| ranks[row] = below as f64 + tied.len() as f64 / 2.0);
        below += tied.len();
    }
    let (mean, sd) = centre_and_spread(&ranks)?;
    Some(ranks.iter().map(|rank| (rank - mean) / sd).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn edges_go_to_the_cell_above_and_the_top_stays_inside() {
        let line = Line::new(0.0, 1.0, 10);
        let cells = [-0.01, 0.0, 0.3, 0.7, 1.0, 1.01].map(|value| cell_of(&line, value));
        assert_eq!(cells, [None, Some(0), Some(3), Some(7), Some(9), None]);
    }

    #[test]
    fn evenly_spread_counts_fill_every_cell_alike() {
        let values: Vec<f64> = (0..300).map(|row| f64::from(row % 30 - 7)).collect();
        let (x, y) = (cells_spanning(&values, 20), cells_spanning(&[4.0], 20));
        assert_eq!((x.low, x.step), (-7.5, 2.0));
        assert_eq!(count(&values, &[4.0; 300], &x, &y), [20; 15]);
    }

    #[test]
    fn the_best_pair_is_unrelated_and_stands_for_the_rest() {
        let (a, b) = ([1.0, 2.0, 3.0, 4.0], [1.0, 2.0, 2.0, 1.0]);
        let pairs = rank_pairs(&[a, a.map(|value: f64| -value.exp()), [9.0; 4], b]);
        assert_eq!(pairs.iter().map(|pair| pair.columns).collect::<Vec<_>>(), [[0, 3], [1, 3], [0, 1]]);
        assert!((pairs[0].score - 1.0).abs() < 1e-12 && (pairs[2].correlation + 1.0).abs() < 1e-12);
    }
}
