//! Sobol' points, and Sobol' indices by the estimators of Saltelli et al., "Variance Based Sensitivity
//! Analysis of Model Output".

use std::ops::Range;

use crate::jackknife::Estimate;
use crate::summary::{ALPHA, Interval, Summary, t_critical};

/// The most points of one scrambled sequence.
pub const MOST_POINTS: usize = 1 << 16;

/// One coordinate, from 0 up to 1, of a point of the Owen-scrambled Sobol' sequence that `key` chooses.
///
/// # Panics
/// If `point` is not below [`MOST_POINTS`].
pub fn coordinate(point: usize, dimension: usize, key: u32) -> f64 {
    assert!(point < MOST_POINTS);
    // Past the table's dimensions, an independent scrambling starts it again.
    let lap = dimension as u32 / sobol_burley::NUM_DIMENSIONS;
    let dimension = dimension as u32 % sobol_burley::NUM_DIMENSIONS;
    sobol_burley::sample(point as u32, dimension, key ^ lap.wrapping_mul(0x9e37_79b9)).into()
}

/// A function's values at the points of two matrices, A and B.
#[derive(Debug, Clone, Default)]
pub struct Outputs {
    /// At A.
    pub a: Vec<f64>,
    /// At B.
    pub b: Vec<f64>,
    /// For each factor, at A with that factor's column taken from B.
    pub mixed: Vec<Vec<f64>>,
}

/// One share of the variance.
#[derive(Debug, Clone, Copy)]
pub struct Share {
    /// The estimate, which noise can push outside 0..1.
    pub value: f64,
    /// Its 95% interval.
    pub interval: Option<Interval>,
}

impl Outputs {
    /// The first-order and the total index of each factor, or `None` if the values do not vary.
    ///
    /// The rows of one Sobol' sequence are not independent, so a bootstrap over rows would give intervals
    /// several times too wide. Here the error comes from `blocks` of rows that were scrambled apart.
    pub fn indices(&self, blocks: &[Range<usize>]) -> Option<Vec<[Share; 2]>> {
        let columns = || [&self.a, &self.b].into_iter().chain(&self.mixed);
        let centre = Summary::of(&columns().map(|column| Summary::of(column).mean).collect::<Vec<_>>()).mean;
        let sums = |term: &dyn Fn(usize) -> f64| -> Vec<f64> {
            blocks.iter().map(|block| block.clone().map(term).sum()).collect()
        };
        let a = |row: usize| self.a[row] - centre;
        let b = |row: usize| self.b[row] - centre;
        let counts = sums(&|_| 1.0);
        let values = sums(&|row| (a(row) + b(row)) / 2.0);
        let squares = sums(&|row| (a(row) * a(row) + b(row) * b(row)) / 2.0);
        let mean = |sums: &[f64], without: Option<usize>| {
            let total = |sums: &[f64]| {
                (0..sums.len()).filter(|&block| Some(block) != without).map(|block| sums[block]).sum::<f64>()
            };
            total(sums) / total(&counts)
        };
        let variance = |without| mean(&squares, without) - mean(&values, without).powi(2);
        let share = |terms: Vec<f64>| {
            let ratio = |without| mean(&terms, without) / variance(without);
            let without: Vec<f64> = (0..blocks.len()).map(|block| ratio(Some(block))).collect();
            let Estimate { value, error, .. } = Estimate::from_leave_outs(ratio(None), &without);
            Share { value, interval: Interval::around(value, t_critical(blocks.len() - 1, ALPHA) * error) }
        };
        let factor = |mixed: &Vec<f64>| {
            let change = |row: usize| mixed[row] - self.a[row];
            [share(sums(&|row| b(row) * change(row))), share(sums(&|row| change(row).powi(2) / 2.0))]
        };
        let varies = self.a.iter().chain(&self.b).any(|&value| (value - self.a[0]).abs() > 1e-13 * centre.abs());
        if varies { Some(self.mixed.iter().map(factor).collect()) } else { None }
    }
}
