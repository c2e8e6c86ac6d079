//! A function's level and slopes at one place, pooled from noisy measurements around it.
//!
//! This is weighted least squares with a slope and a curvature in each direction, as in Box and Wilson, "On the
//! Experimental Attainment of Optimum Conditions".

use crate::cholesky::{Cholesky, dot};

/// The mean of some samples at one place.
#[derive(Debug, Clone)]
pub struct Measurement {
    /// Its place less the centre of the fit, in units that make it about 1 at most.
    pub offset: Vec<f64>,
    /// The mean.
    pub mean: f64,
    /// The number of samples that it counts for.
    pub weight: f64,
}

/// A fitted surface.
#[derive(Debug, Clone)]
pub struct LocalFit {
    factor: Cholesky,
    coefficients: Vec<f64>,
}

impl LocalFit {
    /// Slopes and curvatures that the measurements do not decide are 0.
    pub fn new(directions: usize, measurements: &[Measurement]) -> Self {
        let size = 1 + 2 * directions;
        let total_weight: f64 = measurements.iter().map(|measurement| measurement.weight).sum();
        let mut products = vec![vec![0.0; size]; size];
        let mut right = vec![0.0; size];
        for Measurement { offset, mean, weight } in measurements {
            let terms = terms(offset);
            for row in 0..size {
                right[row] += weight * terms[row] * mean;
                for column in 0..=row {
                    products[row][column] += weight * terms[row] * terms[column];
                }
            }
        }
        let ridge = |row: usize, column: usize| if row == column && row > 0 { 1e-6 * total_weight } else { 0.0 };
        let factor = Cholesky::new(size, |row, column| products[row][column] + ridge(row, column));
        Self { coefficients: factor.solve(right), factor }
    }

    /// The function's value.
    pub fn at(&self, offset: &[f64]) -> f64 {
        dot(&terms(offset), &self.coefficients)
    }

    /// The standard error of that value, as a share of one sample's standard deviation.
    pub fn error_at(&self, offset: &[f64]) -> f64 {
        let solved = self.factor.forward(terms(offset));
        dot(&solved, &solved).sqrt()
    }

    /// The same at the centre.
    pub fn error_at_centre(&self) -> f64 {
        self.error_at(&vec![0.0; self.coefficients.len() / 2])
    }
}

fn terms(offset: &[f64]) -> Vec<f64> {
    std::iter::once(1.0).chain(offset.iter().flat_map(|&step| [step, step * step])).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_parabola_is_recovered_with_the_error_of_its_centre() {
        let parabola = |step: f64| 2.0 + 3.0 * step - step * step;
        let measured = |(step, weight)| Measurement { offset: vec![step], mean: parabola(step), weight };
        let fit = LocalFit::new(1, &[(-1.0, 25.0), (0.0, 100.0), (1.0, 25.0)].map(measured));
        assert!((fit.at(&[0.5]) - parabola(0.5)).abs() < 1e-4);
        assert!((fit.error_at_centre() - 0.1).abs() < 1e-4);
    }
}
