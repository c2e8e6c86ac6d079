//! How much two estimates of the same variables have in common.

use super::{Density, Line};

impl Density {
    /// The integral of the lower of the two densities: 0 if they lie apart, 1 if they are equal.
    pub fn shared_mass(&self, other: &Self) -> f64 {
        self.integrate_with(other, f64::min).min(1.0)
    }

    /// The area in which each density reaches its level.
    pub fn shared_area(&self, level: f64, other: &Self, other_level: f64) -> f64 {
        self.integrate_with(other, |own, others| f64::from(own >= level && others >= other_level))
    }

    /// Integrates where the grids meet, on cells half as wide as the finer of theirs.
    fn integrate_with(&self, other: &Self, integrand: impl Fn(f64, f64) -> f64) -> f64 {
        let mut common = [Line::new(0.0, 1.0, 1); 2];
        for ((common, own), others) in common.iter_mut().zip(&self.lines).zip(&other.lines) {
            let low = own.low.max(others.low);
            let high = own.high.min(others.high);
            if low >= high {
                return 0.0;
            }
            *common = Line::new(low, high, 2 * ((high - low) / own.step.min(others.step)).round().max(1.0) as usize);
        }
        let [x, y] = common;
        let points = (0..y.cells).flat_map(|row| (0..x.cells).map(move |column| [x.middle(column), y.middle(row)]));
        points.map(|point| integrand(self.at(point), other.at(point))).sum::<f64>() * x.step * y.step
    }
}
