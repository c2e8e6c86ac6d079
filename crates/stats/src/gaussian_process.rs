//! A guess, with its uncertainty, of a function that has been measured at a few points.
//!
//! This is Gaussian-process regression with a Matérn 3/2 kernel and a length scale for each direction;
//! see Rasmussen and Williams, "Gaussian Processes for Machine Learning", chapters 2 and 5.

use statrs::function::erf::erfc;

use crate::cholesky::{Cholesky, dot};
use crate::summary::Summary;

/// The limits of a length scale.
const SHORTEST: f64 = 0.03;
const LONGEST: f64 = 30.0;

/// A noisy measurement.
#[derive(Debug, Clone)]
pub struct Observation<'a> {
    /// Where it was made, in the unit cube.
    pub place: &'a [f64],
    /// Its value.
    pub value: f64,
    /// The variance of its error.
    pub noise: f64,
}

/// How far apart two places are.
#[derive(Debug, Clone)]
pub struct Kernel {
    lengths: Vec<f64>,
    /// The directions whose values are names, which are equal or not but never near.
    unordered: Vec<bool>,
}

/// A fitted process.
#[derive(Debug, Clone)]
pub struct Process<'a> {
    kernel: Kernel,
    observations: &'a [Observation<'a>],
    factor: Cholesky,
    weights: Vec<f64>,
    mean: f64,
    sd: f64,
    /// Minus twice the log-likelihood, but for a constant.
    misfit: f64,
}

/// A normal belief about one value.
#[derive(Debug, Clone, Copy)]
pub struct Belief {
    /// The best guess.
    pub mean: f64,
    /// Its standard deviation.
    pub sd: f64,
}

impl Kernel {
    /// A kernel that knows nothing yet of which directions matter.
    pub fn new(unordered: Vec<bool>) -> Self {
        Self { lengths: vec![0.4 * (unordered.len() as f64).sqrt(); unordered.len()], unordered }
    }

    /// Halves or doubles each length in turn, wherever that explains the observations better.
    pub fn adapt(&mut self, observations: &[Observation]) {
        // The penalty keeps lengths near their start until the data have something to say.
        let start = 0.4 * (self.lengths.len() as f64).sqrt();
        let cost = |kernel: &Self| {
            kernel.fit(observations).misfit
                + kernel.lengths.iter().map(|length| (length / start).ln().powi(2)).sum::<f64>()
        };
        let mut least = cost(self);
        for direction in 0..self.lengths.len() {
            for factor in [2.0, 0.5] {
                let mut other = self.clone();
                other.lengths[direction] = (factor * other.lengths[direction]).clamp(SHORTEST, LONGEST);
                let other_cost = cost(&other);
                if other_cost < least {
                    *self = other;
                    least = other_cost;
                    break;
                }
            }
        }
    }

    /// The process through at least one observation.
    pub fn fit<'a>(&self, observations: &'a [Observation<'a>]) -> Process<'a> {
        let values: Vec<f64> = observations.iter().map(|observation| observation.value).collect();
        let Summary { mean, sd, .. } = Summary::of(&values);
        let sd = if sd > 0.0 { sd } else { mean.abs().max(1.0) };
        let factor = Cholesky::new(values.len(), |row, column| {
            if row == column {
                1.0 + 1e-6 + observations[row].noise / (sd * sd)
            } else {
                self.correlation(observations[row].place, observations[column].place)
            }
        });
        let standard: Vec<f64> = values.iter().map(|value| (value - mean) / sd).collect();
        let weights = factor.solve(standard.clone());
        let misfit = dot(&standard, &weights) + 2.0 * factor.pivots().map(f64::ln).sum::<f64>();
        Process { kernel: self.clone(), observations, factor, weights, mean, sd, misfit }
    }

    fn correlation(&self, a: &[f64], b: &[f64]) -> f64 {
        let mut squares = 0.0;
        for (((a, b), length), &unordered) in a.iter().zip(b).zip(&self.lengths).zip(&self.unordered) {
            let step = if unordered { f64::from(a != b) } else { a - b } / length;
            squares += step * step;
        }
        let distance = (3.0 * squares).sqrt();
        (1.0 + distance) * (-distance).exp()
    }
}

impl Process<'_> {
    /// What the function may be at `place`.
    pub fn predict(&self, place: &[f64]) -> Belief {
        let near: Vec<f64> = self.observations.iter().map(|seen| self.kernel.correlation(seen.place, place)).collect();
        let mean = self.mean + self.sd * dot(&near, &self.weights);
        let explained = self.factor.forward(near);
        Belief { mean, sd: self.sd * (1.0 - dot(&explained, &explained)).max(1e-9).sqrt() }
    }
}

impl Belief {
    /// The logarithm of the chance that the value lies between `low` and `high`, either of which may be infinite.
    pub fn log_chance_within(&self, low: f64, high: f64) -> f64 {
        let low = (low - self.mean) / self.sd;
        let high = (high - self.mean) / self.sd;
        let (near, far) = if high < 0.0 { (-high, -low) } else { (low, high) };
        let beyond = |z: f64| erfc(z / std::f64::consts::SQRT_2) / 2.0;
        // Far out the chance underflows, but places must still be ranked.
        if near > 30.0 { -near * near } else { (beyond(near) - beyond(far)).max(f64::MIN_POSITIVE).ln() }
    }
}

#[cfg(test)]
mod tests {
    use pcgkit_core::Rng;

    use super::*;

    #[test]
    fn it_learns_a_function_and_which_direction_matters() {
        let mut rng = Rng::new(0);
        let places: Vec<[f64; 2]> = (0..40).map(|_| [rng.unit(), rng.unit()]).collect();
        let seen: Vec<_> =
            places.iter().map(|place| Observation { place, value: (6.0 * place[0]).sin(), noise: 0.0 }).collect();
        let mut kernel = Kernel::new(vec![false; 2]);
        for _ in 0..4 {
            kernel.adapt(&seen);
        }
        assert!(kernel.lengths[1] > 4.0 * kernel.lengths[0], "{kernel:?}");
        let inside = kernel.fit(&seen).predict(&[0.5, 0.5]);
        let outside = kernel.fit(&seen).predict(&[3.0, 0.5]);
        assert!((inside.mean - 3_f64.sin()).abs() < 0.01 && outside.sd > 10.0 * inside.sd);
    }

    #[test]
    fn chances_are_those_of_the_normal_distribution() {
        let belief = Belief { mean: 1.0, sd: 2.0 };
        assert!((belief.log_chance_within(-1.0, 3.0).exp() - 0.682_689_5).abs() < 1e-6);
        assert!((belief.log_chance_within(f64::NEG_INFINITY, -3.0).exp() - 0.022_750_1).abs() < 1e-6);
    }
}
