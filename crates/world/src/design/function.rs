//! The resource functions of figure 3.1. The thesis only draws them; these are smooth curves of the same shapes.

use std::f64::consts::PI;

/// How the yield of a product depends on a map's value d, with t = (d - min) / (max - min) clamped to 0..1.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Function {
    /// (1 + cos πt) / 2: the nearer the better.
    DistanceOpen,
    /// The same, but 0 nearer than `min`.
    DistanceClose,
    /// sin² πt: best half way.
    Balance,
}

/// A resource function over one map.
#[derive(Debug, Clone, PartialEq)]
pub struct Curve {
    /// Its shape.
    pub function: Function,
    /// The map's index in [`Design::layers`](super::Design::layers).
    pub layer: usize,
    /// The value at which t is 0.
    pub min: f64,
    /// The value at which t is 1.
    pub max: f64,
}

impl Curve {
    /// The share of the full yield where the map has this value.
    pub fn at(&self, value: f64) -> f64 {
        let t = (value - self.min) / (self.max - self.min);
        if t >= 1.0 {
            return 0.0;
        }
        if t < 0.0 {
            return if self.function == Function::DistanceOpen { 1.0 } else { 0.0 };
        }
        match self.function {
            Function::DistanceOpen | Function::DistanceClose => (1.0 + (PI * t).cos()) / 2.0,
            Function::Balance => (PI * t).sin().powi(2),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_three_shapes_have_their_closed_forms() {
        let expected = [
            (Function::DistanceOpen, [1.0, 1.0, 0.75, 0.5, 0.0, 0.0]),
            (Function::DistanceClose, [0.0, 1.0, 0.75, 0.5, 0.0, 0.0]),
            (Function::Balance, [0.0, 0.0, 0.75, 1.0, 0.0, 0.0]),
        ];
        for (function, yields) in expected {
            let curve = Curve { function, layer: 0, min: 30.0, max: 150.0 };
            for (distance, expected) in [29.0, 30.0, 70.0, 90.0, 150.0, f64::INFINITY].into_iter().zip(yields) {
                assert!((curve.at(distance) - expected).abs() < 1e-12, "{function:?} at {distance}");
            }
        }
    }
}
