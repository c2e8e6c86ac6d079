//! The parameters being tuned, as a unit cube.

use pcgkit_core::{Rng, words};

use crate::ParamKind;
use crate::source::Swept;

/// Two solutions are different if some parameter differs by this share of its range.
const DIFFERENT: f64 = 0.2;
/// An integer with this many steps is as good as continuous.
const FINE_INTEGER_STEPS: f64 = 50.0;

pub(super) struct TunedParams {
    pub params: Vec<Swept>,
}

impl TunedParams {
    /// The value of each tuned parameter at a place, with its index. Values are short enough to type.
    pub fn values(&self, place: &[f64]) -> Vec<(usize, f64)> {
        let value = |(Swept { index, spec }, &position): (&Swept, &f64)| {
            let exact = spec.at(position);
            let rounded = match spec.kind {
                ParamKind::LogFloat => words::rounded(exact, 5).parse().unwrap_or(exact),
                ParamKind::Float => {
                    let step = 10_f64.powf((spec.max - spec.min).log10().floor() - 4.0);
                    spec.tidy((exact / step).round() * step)
                }
                _ => exact,
            };
            (*index, rounded.clamp(spec.min, spec.max))
        };
        self.params.iter().zip(place).map(value).collect()
    }

    /// Where these values of all the generator's parameters lie.
    pub fn place_of(&self, values: &[f64]) -> Vec<f64> {
        self.params.iter().map(|Swept { index, spec }| spec.position(values[*index]).clamp(0.0, 1.0)).collect()
    }

    /// The parameters that can move by any small step.
    pub fn continuous_axes(&self) -> Vec<usize> {
        let is_continuous = |&axis: &usize| {
            let spec = &self.params[axis].spec;
            !spec.is_discrete() || (spec.kind == ParamKind::Int && spec.max - spec.min >= FINE_INTEGER_STEPS)
        };
        (0..self.params.len()).filter(is_continuous).collect()
    }

    pub fn random(&self, rng: &mut Rng) -> Vec<f64> {
        self.params.iter().map(|param| param.spec.position(param.spec.draw(rng.unit()))).collect()
    }

    /// A place near `from`: a few parameters move, by steps of any size from a nudge to half the range.
    pub fn near(&self, from: &[f64], rng: &mut Rng) -> Vec<f64> {
        let reach = 0.5 * 0.005_f64.powf(rng.unit());
        let surely = rng.index(from.len());
        let moves = |(number, (param, &position)): (usize, (&Swept, &f64))| {
            let spec = &param.spec;
            if number != surely && !rng.chance((2.0 / from.len() as f64).min(0.5)) {
                return position;
            }
            if spec.is_categorical() {
                return spec.position(spec.draw(rng.unit()));
            }
            let step = if spec.kind == ParamKind::Int { reach.max(0.8 / (spec.max - spec.min)) } else { reach };
            spec.position(spec.at(position + step * rng.normal()))
        };
        self.params.iter().zip(from).enumerate().map(moves).collect()
    }

    /// Whether no parameter differs by `share` of its range or more. Different choices are never near.
    pub fn is_within(&self, share: f64, a: &[f64], b: &[f64]) -> bool {
        (0..a.len()).all(|axis| {
            (a[axis] - b[axis]).abs() < share && (a[axis] == b[axis] || !self.params[axis].spec.is_categorical())
        })
    }

    pub fn are_alike(&self, a: &[f64], b: &[f64]) -> bool {
        self.is_within(DIFFERENT - 1e-9, a, b)
    }
}
