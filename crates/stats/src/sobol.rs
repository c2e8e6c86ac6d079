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

/// A function's values at the points of two matrices, A and B. Its last factor is the seed.
#[derive(Debug, Clone, Default)]
pub struct Outputs {
    /// At A.
    pub a: Vec<f64>,
    /// At B.
    pub b: Vec<f64>,
    /// For each factor, at A with that factor's column taken from B.
    pub mixed: Vec<Vec<f64>>,
    /// For each factor but the seed, at A with both that factor's column and the seed taken from B.
    pub reseeded: Vec<Vec<f64>>,
}

/// One share of the variance.
#[derive(Debug, Clone, Copy)]
pub struct Share {
    /// The estimate, which noise can push outside 0..1.
    pub value: f64,
    /// Its 95% interval.
    pub interval: Option<Interval>,
}

/// One factor's shares of the variance.
#[derive(Debug, Clone, Copy)]
pub struct Indices {
    /// What it causes alone.
    pub first: Share,
    /// What it causes alone or with other factors.
    pub total: Share,
    /// The part of `total` that remains in the mean over seeds. The seed has none.
    pub on_mean: Option<Share>,
}

impl Outputs {
    /// All the matrices, in the order of the fields.
    pub fn matrices(&self) -> impl Iterator<Item = &Vec<f64>> {
        [&self.a, &self.b].into_iter().chain(&self.mixed).chain(&self.reseeded)
    }

    /// As [`Self::matrices`].
    pub fn matrices_mut(&mut self) -> impl Iterator<Item = &mut Vec<f64>> {
        [&mut self.a, &mut self.b].into_iter().chain(&mut self.mixed).chain(&mut self.reseeded)
    }

    /// The outputs' distances from their mean. What moves the mean of those changes the spread.
    #[must_use]
    pub fn deviations(&self) -> Self {
        let centre = self.centre();
        let mut deviations = self.clone();
        for value in deviations.matrices_mut().flatten() {
            *value = (*value - centre).abs();
        }
        deviations
    }

    fn centre(&self) -> f64 {
        let matrices = [&self.a, &self.b].into_iter().chain(&self.mixed);
        Summary::of(&matrices.map(|matrix| Summary::of(matrix).mean).collect::<Vec<_>>()).mean
    }

    /// The indices of each factor, or `None` if the values do not vary.
    ///
    /// The rows of one Sobol' sequence are not independent, so a bootstrap over rows would give intervals
    /// several times too wide. Here the error comes from `blocks` of rows that were scrambled apart.
    pub fn indices(&self, blocks: &[Range<usize>]) -> Option<Vec<Indices>> {
        let centre = self.centre();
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
        let a_reseeded = self.mixed.last()?;
        let factor = |factor: usize| {
            let change = |row: usize| self.mixed[factor][row] - self.a[row];
            // The same change on two seeds has only its effect on the mean in common.
            let on_mean =
                |reseeded: &Vec<f64>| share(sums(&|row| change(row) * (reseeded[row] - a_reseeded[row]) / 2.0));
            Indices {
                first: share(sums(&|row| b(row) * change(row))),
                total: share(sums(&|row| change(row).powi(2) / 2.0)),
                on_mean: self.reseeded.get(factor).map(on_mean),
            }
        };
        let varies = self.a.iter().chain(&self.b).any(|&value| (value - self.a[0]).abs() > 1e-13 * centre.abs());
        if varies { Some((0..self.mixed.len()).map(factor).collect()) } else { None }
    }
}
