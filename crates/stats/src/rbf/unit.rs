//! One Gaussian, evaluated at many points at once.

use multiversion::multiversion;

/// How a unit falls off along one input.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Axis {
    /// The input's number.
    pub input: usize,
    /// Where the unit peaks.
    pub centre: f64,
    /// The distance at which it has fallen to 1/e.
    pub radius: f64,
}

/// A hidden unit, exp(-Σ ((x - centre) / radius)²). It is flat along the inputs for which it has no axis.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Unit(pub Vec<Axis>);

impl Unit {
    /// Its value at each point. `inputs` holds a column per input.
    pub fn respond(&self, inputs: &[Vec<f64>], responses: &mut [f64]) {
        respond(&self.0, inputs, responses);
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn respond(axes: &[Axis], inputs: &[Vec<f64>], responses: &mut [f64]) {
    responses.fill(0.0);
    for axis in axes {
        let scale = axis.radius.recip();
        for (sum, x) in responses.iter_mut().zip(&inputs[axis.input]) {
            let distance = (x - axis.centre) * scale;
            *sum += distance * distance;
        }
    }
    for response in responses {
        *response = decay(*response);
    }
}

/// exp(-x) for x ≥ 0, within 1e-10. Plain arithmetic, so that it vectorises and is the same on every machine.
#[inline(always)]
fn decay(x: f64) -> f64 {
    let t = if x < 40.0 { x / -64.0 } else { -0.625 };
    let series = [1.0 / 720.0, 1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0];
    let mut value = series.into_iter().fold(1.0 / 5040.0, |sum, term| sum * t + term);
    for _ in 0..6 {
        value *= value;
    }
    value
}

#[cfg(test)]
mod tests {
    #[test]
    fn decay_is_the_exponential() {
        for x in (0..10_000).map(|step| f64::from(step) / 100.0) {
            assert!((super::decay(x) - (-x).exp()).abs() < 1e-10, "{x}");
        }
    }
}
