//! How much of a table of means is not the sum of a row effect and a column effect.
//!
//! Noise adds to both the residual and the total sum of squares. Cells share their seeds, so much of
//! their noise is common and never reaches the residuals: taking off s²/n per cell would take too much.
//! Leaving out each seed in turn takes off exactly the spread of the seeds' own residual surfaces.

use statrs::distribution::{ContinuousCDF, FisherSnedecor};

use crate::cholesky::{Cholesky, dot};
use crate::jackknife::{Estimate, Jackknife};
use crate::summary::{ALPHA, Interval, Summary};

/// Beyond this many seeds they are left out in groups, which estimates the same noise.
const MOST_GROUPS: usize = 500;
/// So many groups are enough to judge how correlated the noise is.
const MOST_MOVES: usize = 48;
/// How often noise alone may pass for a surface, or for an interaction.
const FALSE_ALARMS: f64 = 0.01;

/// The result of [`interaction`].
#[derive(Debug, Clone)]
pub struct Interaction {
    /// The residual share of the variance, from 0 to 1. `None` if the means do not differ by more than
    /// noise, or if so few are defined that row and column effects fit anything.
    pub share: Option<f64>,
    /// Its 95% interval, which needs two seeds.
    pub interval: Option<Interval>,
    /// Whether the residuals are more than noise.
    pub is_real: bool,
    /// Each mean less its row and column effects; NaN where undefined.
    pub residuals: Vec<f64>,
    /// The means with their errors, for other statistics of the same table.
    pub jackknife: Jackknife,
}

/// Analyses a table with `columns` cells to a row. Each cell has one value per seed, with NaN for undefined.
pub fn interaction(cells: &[&[f64]], columns: usize) -> Interaction {
    let jackknife = Jackknife::with_groups(cells, MOST_GROUPS);
    let model = Additive::new(jackknife.means(), columns);
    let total = Squares::of(&jackknife, |means| model.centred(means));
    let residual = Squares::of(&jackknife, |means| model.residuals(means));
    let mut residuals = vec![f64::NAN; cells.len()];
    for (&cell, &value) in model.cells.iter().zip(&residual.vector) {
        residuals[cell] = value;
    }

    let rounding = 1e-24 * model.cells.iter().map(|&cell| jackknife.means()[cell].powi(2)).sum::<f64>();
    if model.cells.len() <= model.factor.pivots().count() || !total.exceeds_noise(rounding) {
        return Interaction { share: None, interval: None, is_real: false, residuals, jackknife };
    }
    let share = residual.sum.corrected / total.sum.corrected;
    let excess: Vec<f64> =
        residual.sums.iter().zip(&total.sums).map(|(residual, total)| residual - share * total).collect();
    let margin = jackknife.critical(ALPHA) * Estimate::from_leave_outs(0.0, &excess).error / total.sum.corrected;
    let clamped = |share: f64| if share < 1e-20 { 0.0 } else { share.min(1.0) };
    Interaction {
        share: Some(clamped(share)),
        interval: Interval::around(share, margin).map(|interval| interval.map(clamped)),
        is_real: residual.exceeds_noise(rounding),
        residuals,
        jackknife,
    }
}

/// The least-squares fit of row and column effects over the defined cells.
struct Additive {
    cells: Vec<usize>,
    /// The two unknowns that each defined cell is the sum of.
    effects: Vec<[usize; 2]>,
    unknowns: usize,
    factor: Cholesky,
}

impl Additive {
    fn new(means: &[f64], columns: usize) -> Self {
        let cells: Vec<usize> = (0..means.len()).filter(|&cell| !means[cell].is_nan()).collect();
        let effects: Vec<[usize; 2]> = cells.iter().map(|cell| [cell % columns, columns + cell / columns]).collect();
        let unknowns = columns + means.len() / columns;
        let mut gram = vec![vec![0.0; unknowns]; unknowns];
        for &[column, row] in &effects {
            gram[column][column] += 1.0;
            gram[row][row] += 1.0;
            gram[row][column] += 1.0;
        }
        Self { cells, effects, unknowns, factor: Cholesky::new(unknowns, |row, column| gram[row][column]) }
    }

    fn centred(&self, means: &[f64]) -> Vec<f64> {
        let mut values: Vec<f64> = self.cells.iter().map(|&cell| means[cell]).collect();
        let mean = Summary::of(&values).mean;
        for value in values.iter_mut() {
            *value -= mean;
        }
        values
    }

    fn residuals(&self, means: &[f64]) -> Vec<f64> {
        let mut values = self.centred(means);
        let mut sums = vec![0.0; self.unknowns];
        for (value, &[column, row]) in values.iter().zip(&self.effects) {
            sums[column] += value;
            sums[row] += value;
        }
        let fitted = self.factor.solve(sums);
        for (value, &[column, row]) in values.iter_mut().zip(&self.effects) {
            *value -= fitted[column] + fitted[row];
        }
        values
    }
}

/// The squared length of a linear function of the means.
struct Squares {
    vector: Vec<f64>,
    sum: Estimate,
    /// The sum without each group of seeds.
    sums: Vec<f64>,
    /// How the vector moves without each of the first few groups.
    moves: Vec<Vec<f64>>,
}

impl Squares {
    fn of(jackknife: &Jackknife, function: impl Fn(&[f64]) -> Vec<f64>) -> Self {
        let vector = function(jackknife.means());
        let mut sums = Vec::new();
        let mut moves = Vec::new();
        for without in jackknife.leave_outs().iter().map(|means| function(means)) {
            sums.push(dot(&without, &without));
            if moves.len() < MOST_MOVES {
                moves.push(without.iter().zip(&vector).map(|(without, with)| without - with).collect());
            }
        }
        Self { sum: Estimate::from_leave_outs(dot(&vector, &vector), &sums), vector, sums, moves }
    }

    /// An F test with Satterthwaite's degrees of freedom, which are few if the cells' noise is correlated.
    fn exceeds_noise(&self, rounding: f64) -> bool {
        let noise = self.sum.value - self.sum.corrected;
        if self.sum.corrected <= rounding || noise <= 1e-9 * self.sum.value {
            return self.sum.corrected > rounding;
        }
        let trace: f64 = self.moves.iter().map(|one| dot(one, one)).sum();
        let squares: f64 =
            self.moves.iter().flat_map(|one| self.moves.iter().map(|other| dot(one, other).powi(2))).sum();
        let freedom = (trace * trace / squares).max(1.0);
        let chance =
            FisherSnedecor::new(freedom, freedom * (self.sums.len() - 1) as f64).map(|f| f.sf(self.sum.value / noise));
        chance.is_ok_and(|chance| chance < FALSE_ALARMS)
    }
}

#[cfg(test)]
mod tests {
    use pcgkit_core::Rng;

    use super::*;

    fn analyse(cells: &[Vec<f64>], columns: usize) -> Interaction {
        interaction(&cells.iter().map(Vec::as_slice).collect::<Vec<_>>(), columns)
    }

    #[test]
    fn the_correction_is_the_spread_of_each_seeds_own_surface() {
        let mut rng = Rng::new(0);
        let seeds = 9;
        let cells: Vec<Vec<f64>> =
            (0..12).map(|cell| (0..seeds).map(|_| (cell / 4 * (cell % 4)) as f64 + rng.normal()).collect()).collect();
        let centre =
            |cell: usize, seed: usize| cells[cell][seed] - (0..12).map(|other| cells[other][seed]).sum::<f64>() / 12.0;
        let residual = |cell: usize, seed: usize| {
            let row: f64 = (0..4).map(|column| centre(cell / 4 * 4 + column, seed)).sum();
            centre(cell, seed) - row / 4.0 - (0..3).map(|row| centre(row * 4 + cell % 4, seed)).sum::<f64>() / 3.0
        };
        let corrected = |surface: &dyn Fn(usize, usize) -> f64| -> f64 {
            let summaries =
                (0..12).map(|cell| Summary::of(&(0..seeds).map(|seed| surface(cell, seed)).collect::<Vec<_>>()));
            summaries.map(|summary| summary.mean.powi(2) - summary.standard_error().powi(2)).sum()
        };
        assert!((analyse(&cells, 4).share.unwrap() - corrected(&residual) / corrected(&centre)).abs() < 1e-10);
    }

    #[test]
    fn holes_do_not_make_an_additive_table_interact() {
        let value =
            |row: usize, column: usize| if row + column > 4 { f64::NAN } else { (row * row + 3 * column) as f64 };
        let found = analyse(&(0..25).map(|cell| vec![value(cell / 5, cell % 5)]).collect::<Vec<_>>(), 5);
        assert_eq!((found.share, found.is_real), (Some(0.0), false));
    }

    #[test]
    fn a_single_defined_row_says_nothing() {
        assert_eq!(analyse(&[1.0, 2.0, f64::NAN, f64::NAN].map(|value| vec![value]), 2).share, None);
    }
}
