//! The weights of a network: w = (HᵀKH + λI)⁻¹HᵀKy, with λ chosen by leave-one-out cross-validation.
//!
//! Rows are scaled by the root of their certainty, which makes this an ordinary ridge regression.

use super::{Labels, Unit};
use crate::cholesky::{Cholesky, dot};

/// The ridges that are tried, for labels whose mean certainty is 1.
const RIDGES: [f64; 12] = [1e-4, 3e-4, 1e-3, 3e-3, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0];

/// The normal equations of a growing set of units.
#[derive(Clone)]
pub(super) struct System {
    /// √K: the root of each certainty.
    roots: Vec<f64>,
    /// √K y.
    targets: Vec<f64>,
    /// √K H, a column per unit.
    design: Vec<Vec<f64>>,
    /// The lower triangle of HᵀKH, by rows.
    gram: Vec<Vec<f64>>,
}

/// The solution for one ridge.
pub(super) struct Solution {
    pub ridge: f64,
    pub weights: Vec<f64>,
    /// Each label less what the others predict for it.
    pub residuals: Vec<f64>,
    /// The sum of their squares, weighted by certainty.
    pub error: f64,
}

impl System {
    pub fn new(labels: &Labels) -> Self {
        let roots: Vec<f64> = labels.certainties.iter().map(|certainty| certainty.sqrt()).collect();
        let targets = labels.values.iter().zip(&roots).map(|(value, root)| value * root).collect();
        Self { roots, targets, design: Vec::new(), gram: Vec::new() }
    }

    pub fn add(&mut self, units: &[Unit], inputs: &[Vec<f64>]) {
        for unit in units {
            let mut column = vec![0.0; self.roots.len()];
            unit.respond(inputs, &mut column);
            for (response, root) in column.iter_mut().zip(&self.roots) {
                *response *= root;
            }
            self.gram.push(self.design.iter().chain([&column]).map(|other| dot(other, &column)).collect());
            self.design.push(column);
        }
    }

    /// Walks along [`RIDGES`] from the one nearest `start` for as long as the error falls.
    pub fn solve_best(&self, start: f64) -> Solution {
        let scale = dot(&self.roots, &self.roots) / self.roots.len() as f64;
        let first = RIDGES.partition_point(|ridge| ridge * scale * 1.5 < start).min(RIDGES.len() - 1);
        let mut index = first;
        let mut best = self.solve(RIDGES[first] * scale);
        for step in [1, -1] {
            while let Some(ridge) = RIDGES.get(index.wrapping_add_signed(step))
                && let next = self.solve(ridge * scale)
                && next.error < best.error
            {
                index = index.wrapping_add_signed(step);
                best = next;
            }
            if index != first {
                break;
            }
        }
        best
    }

    pub fn solve(&self, ridge: f64) -> Solution {
        let entry = |row: usize, column: usize| self.gram[row][column] + if row == column { ridge } else { 0.0 };
        let factor = Cholesky::new(self.gram.len(), entry);
        // With A = LLᵀ and Z = L⁻¹Hᵀ√K, the hat matrix is ZᵀZ and the weights are L⁻ᵀZ√Ky.
        let whitened = factor.forward_rows(&self.design);
        let projected: Vec<f64> = whitened.iter().map(|row| dot(row, &self.targets)).collect();
        let mut misses = self.targets.clone();
        let mut slack = vec![1.0; self.targets.len()];
        for (row, weight) in whitened.iter().zip(&projected) {
            for ((miss, slack), z) in misses.iter_mut().zip(&mut slack).zip(row) {
                *miss -= weight * z;
                *slack -= z * z;
            }
        }
        for (miss, slack) in misses.iter_mut().zip(slack) {
            *miss /= slack;
        }
        let residuals = misses.iter().zip(&self.roots).map(|(miss, root)| miss / root).collect();
        Solution { ridge, weights: factor.backward(projected), residuals, error: dot(&misses, &misses) }
    }
}

#[cfg(test)]
mod tests {
    use pcgkit_core::Rng;

    use super::super::Axis;
    use super::*;

    fn problem(seed: u64) -> (Vec<Vec<f64>>, Vec<Unit>, Labels) {
        let mut rng = Rng::new(seed);
        let mut column = |low, high| (0..37).map(|_| rng.uniform(low, high)).collect::<Vec<f64>>();
        let inputs = vec![column(0.0, 1.0), column(0.0, 1.0)];
        let labels = Labels { values: column(-1.0, 1.0), certainties: column(0.2, 3.0) };
        let mut axis = |input| Axis { input, centre: rng.unit(), radius: rng.uniform(0.2, 1.0) };
        (inputs, (0..11).map(|_| Unit(vec![axis(0), axis(1)])).collect(), labels)
    }

    fn gaussians(units: &[Unit], inputs: &[Vec<f64>], row: usize) -> Vec<f64> {
        let square = |axis: &Axis| ((inputs[axis.input][row] - axis.centre) / axis.radius).powi(2);
        units.iter().map(|unit| (-unit.0.iter().map(square).sum::<f64>()).exp()).collect()
    }

    /// The paper's formula as it stands, by Gauss-Jordan elimination.
    fn direct(units: &[Unit], inputs: &[Vec<f64>], labels: &Labels, ridge: f64) -> Vec<f64> {
        let m = units.len();
        let mut a = vec![vec![0.0; m + 1]; m];
        for (row, (y, k)) in labels.values.iter().zip(&labels.certainties).enumerate() {
            let h = gaussians(units, inputs, row);
            for i in 0..m {
                for j in 0..m {
                    a[i][j] += h[i] * k * h[j];
                }
                a[i][m] += h[i] * k * y;
            }
        }
        for (i, row) in a.iter_mut().enumerate() {
            row[i] += ridge;
        }
        for pivot in 0..m {
            let unit_row: Vec<f64> = a[pivot].iter().map(|entry| entry / a[pivot][pivot]).collect();
            for row in &mut a {
                let factor = row[pivot];
                for (entry, unit) in row.iter_mut().zip(&unit_row) {
                    *entry -= factor * unit;
                }
            }
            a[pivot] = unit_row;
        }
        a.iter().map(|row| row[m]).collect()
    }

    fn system(units: &[Unit], inputs: &[Vec<f64>], labels: &Labels) -> System {
        let mut system = System::new(labels);
        system.add(units, inputs);
        system
    }

    #[test]
    fn the_weighted_solve_matches_a_direct_solution() {
        for (seed, ridge) in (0..).zip(RIDGES) {
            let (inputs, units, labels) = problem(seed);
            let found = system(&units, &inputs, &labels).solve(ridge).weights;
            for (found, expected) in found.iter().zip(direct(&units, &inputs, &labels, ridge)) {
                assert!((found - expected).abs() < 1e-7, "{found} is not {expected} at ridge {ridge}");
            }
        }
    }

    #[test]
    fn residuals_are_those_of_refitting_without_each_label() {
        let (inputs, units, labels) = problem(20);
        for (row, found) in system(&units, &inputs, &labels).solve(0.05).residuals.iter().enumerate() {
            let mut others = labels.clone();
            others.certainties[row] = 0.0;
            let predicted = dot(&direct(&units, &inputs, &others, 0.05), &gaussians(&units, &inputs, row));
            assert!((labels.values[row] - predicted - found).abs() < 1e-8);
        }
    }

    #[test]
    fn noise_gets_a_large_ridge_and_a_clean_signal_a_small_one() {
        let (inputs, units, mut labels) = problem(21);
        assert!(system(&units, &inputs, &labels).solve_best(0.01).ridge > 1.0);
        labels.values = (0..37).map(|row| gaussians(&units, &inputs, row)[3]).collect();
        assert!(system(&units, &inputs, &labels).solve_best(0.01).ridge < 1e-3);
    }
}
