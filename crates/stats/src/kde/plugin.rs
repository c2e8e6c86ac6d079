//! The two-stage plug-in bandwidth matrix of Duong and Hazelton (2003), as `Hpi` in R's ks gives it.
//!
//! The data are sphered. A normal reference sets the pilot for the sixth derivatives, which set the pilot
//! for the fourth, which define the error that the matrix minimises. The functionals are sums over all
//! pairs of rows, taken in the frequency domain so that they cost the same for any number of rows.

use std::f64::consts::{SQRT_2, TAU};

use super::spectrum::{Spectrum, Wave};
use super::{Kernel, Variable};

/// The side of the grid. It is periodic, so a far outlier costs no resolution.
const CELLS: usize = 256;
/// Cells to the first pilot bandwidth.
const PILOT_CELLS: f64 = 8.0;

/// The kernel for two variables that do not lie on one line.
pub fn kernel(x: &Variable, y: &Variable, correlation: f64) -> Kernel {
    let rows = x.values.len() as f64;
    // From sphered coordinates to scores: the symmetric root of the covariance, over the standard deviations.
    let sx = x.sd / x.sd.hypot(y.sd);
    let sy = y.sd / x.sd.hypot(y.sd);
    let across = (1.0 - correlation.powi(2)).sqrt();
    let norm = (1.0 + 2.0 * sx * sy * across).sqrt();
    let [a, b, c, d] =
        [sx + sy * across, correlation * sy, correlation * sx, sy + sx * across].map(|entry| entry / norm);

    let first_pilot = pilot(6, rows, &normal_derivatives(8, SQRT_2));
    let cell = first_pilot / PILOT_CELLS;
    let sphered = x.values.iter().zip(y.values).map(|(&u, &v)| {
        let (u, v) = (x.score(u), y.score(v));
        [(d * u - b * v) / (across * cell), (a * v - c * u) / (across * cell)]
    });
    let waves = Spectrum::of_points(sphered, CELLS, CELLS).waves();
    let sixth: [f64; 7] = functionals(&waves, cell, first_pilot);
    // The paper takes entries 0, 2, 4 and 6 here. These are the ones that ks takes, and we match ks.
    let second_pilot = pilot(4, rows, &[sixth[0], sixth[1], sixth[1], sixth[2]]);
    let [xx, xy, yy] = least_error(functionals(&waves, cell, second_pilot), rows);

    let entry = |[p, q]: [f64; 2], [r, s]: [f64; 2]| p * r * xx + (p * s + q * r) * xy + q * s * yy;
    let scores = Kernel::from_covariance(entry([a, b], [a, b]), entry([a, b], [c, d]), entry([c, d], [c, d]));
    Kernel { sd: [scores.sd[0] * x.sd, scores.sd[1] * y.sd], ..scores }
}

/// The derivatives at 0 of a round normal density, of this total order and with 0, 2, 4... of them in y.
fn normal_derivatives(order: i32, sd: f64) -> Vec<f64> {
    let along = |order: i32| (1..order).step_by(2).map(|odd| -f64::from(odd)).product::<f64>();
    (0..=order).step_by(2).map(|in_y| along(order - in_y) * along(in_y) / (TAU * sd.powi(order + 2))).collect()
}

/// The one pilot bandwidth that minimises the summed error of all even functionals of this order, given
/// those of two orders more.
fn pilot(order: i32, rows: f64, higher: &[f64]) -> f64 {
    let kernel = normal_derivatives(order, 1.0);
    let bias: Vec<f64> = higher.windows(2).map(|pair| pair[0] + pair[1]).collect();
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let quadratic = f64::from(2 * order + 4) * dot(&kernel, &kernel);
    let linear = f64::from(order) * dot(&kernel, &bias);
    let root = ((linear * linear + 4.0 * quadratic * dot(&bias, &bias)).sqrt() - linear) / (2.0 * quadratic);
    (root * rows).powf(-1.0 / f64::from(order + 4))
}

/// The density functionals of order `COUNT - 1`, with 0, 1, 2... of the derivatives in y.
fn functionals<const COUNT: usize>(waves: &[Wave], cell: f64, pilot: f64) -> [f64; COUNT] {
    let mut sums = [0.0; COUNT];
    for wave in waves {
        let [u, v] = wave.frequency.map(|frequency| frequency / cell);
        let exponent = 0.5 * pilot * pilot * (u * u + v * v);
        if exponent < 30.0 {
            let weight = wave.power * (-exponent).exp();
            for (in_y, sum) in sums.iter_mut().enumerate() {
                *sum += weight * u.powi((COUNT - 1 - in_y) as i32) * v.powi(in_y as i32);
            }
        }
    }
    let sign = if COUNT % 4 == 1 { 1.0 } else { -1.0 };
    sums.map(|sum| sign * sum / (CELLS as f64 * cell).powi(2))
}

/// The entries xx, xy and yy of the matrix with the least asymptotic mean integrated squared error.
fn least_error(fourth: [f64; 5], rows: f64) -> [f64; 3] {
    // The variance depends on the determinant alone. So find the shape of least bias, then its size.
    let matrix =
        |[stretch, shear]: [f64; 2]| [stretch.exp() * shear.cosh(), shear.sinh(), shear.cosh() / stretch.exp()];
    let bias = |shape| {
        let [a, b, c] = matrix(shape);
        let weights = [a * a, 4.0 * a * b, 2.0 * a * c + 4.0 * b * b, 4.0 * b * c, c * c];
        weights.iter().zip(fourth).map(|(weight, functional)| weight * functional).sum::<f64>()
    };
    let mut shape = [0.0; 2];
    let mut stride = 0.5;
    for _ in 0..400 {
        let moves = [[stride, 0.0], [-stride, 0.0], [0.0, stride], [0.0, -stride]];
        match moves.map(|[a, b]| [shape[0] + a, shape[1] + b]).into_iter().find(|&next| bias(next) < bias(shape)) {
            Some(better) => shape = better,
            None if stride < 1e-7 => break,
            None => stride /= 2.0,
        }
    }
    let size = (TAU * rows * bias(shape)).recip().cbrt();
    matrix(shape).map(|entry| entry * size)
}
