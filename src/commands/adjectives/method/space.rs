//! Parameter space as the networks see it: a unit cube over the ranges that were labelled.

use crate::{ParamKind, ParamSpec};

/// Labels that come this near an end of a parameter's range are taken to reach it.
const END_MARGIN: f64 = 0.1;

/// One parameter that varied among the labelled examples.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Dimension {
    /// Its place among the generator's parameters.
    pub param: usize,
    /// Its spec, narrowed to the labelled range.
    pub spec: ParamSpec,
    /// The first of its inputs to the networks.
    pub input: usize,
}

impl Dimension {
    /// Its inputs. A choice has one for each of its values, since they have no order.
    pub fn inputs(&self) -> std::ops::Range<usize> {
        let count = if let ParamKind::Choice(names) = &self.spec.kind { names.len() } else { 1 };
        self.input..self.input + count
    }

    /// Writes a column of this parameter's values into its inputs.
    pub fn encode(&self, values: impl Iterator<Item = f64>, inputs: &mut [Vec<f64>]) {
        let columns = &mut inputs[self.inputs()];
        for column in &mut *columns {
            column.clear();
        }
        for value in values {
            if let ParamKind::Choice(_) = self.spec.kind {
                for (choice, column) in (0..).zip(&mut *columns) {
                    column.push(f64::from(value == f64::from(choice)));
                }
            } else {
                columns[0].push(self.spec.position(value).clamp(0.0, 1.0));
            }
        }
    }

    /// From 0 to 1, how far apart two of its values are.
    pub fn distance(&self, a: f64, b: f64) -> f64 {
        if self.spec.is_categorical() {
            f64::from(a != b)
        } else {
            (self.spec.position(a) - self.spec.position(b)).abs()
        }
    }
}

/// The parameters that the networks take.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct InputSpace {
    pub dimensions: Vec<Dimension>,
}

impl InputSpace {
    /// The space of the parameters that have a range, which is given for each or is `None`.
    pub fn new(params: &[ParamSpec], ranges: impl IntoIterator<Item = Option<[f64; 2]>>) -> Self {
        let mut space = Self { dimensions: Vec::new() };
        for (param, range) in ranges.into_iter().enumerate() {
            let Some(range) = range else { continue };
            let mut spec = params[param].clone();
            if !spec.is_categorical() {
                [spec.min, spec.max] = range;
            }
            space.dimensions.push(Dimension { param, spec, input: space.input_count() });
        }
        space
    }

    /// The space that these points span.
    pub fn spanned(params: &[ParamSpec], points: &[&[f64]]) -> Self {
        let range = |(param, spec): (usize, &ParamSpec)| {
            let values = points.iter().map(|point| point[param]);
            let low = values.clone().reduce(f64::min)?;
            let high = values.reduce(f64::max)?;
            let margin = END_MARGIN * (spec.position(high) - spec.position(low));
            let reach = |end: f64, seen: f64| {
                if (spec.position(end) - spec.position(seen)).abs() <= margin { end } else { seen }
            };
            if low < high { Some([reach(spec.min, low), reach(spec.max, high)]) } else { None }
        };
        Self::new(params, params.iter().enumerate().map(range))
    }

    /// The dimension of the generator's parameter at this place, if it varied.
    pub fn dimension_of(&self, param: usize) -> Option<&Dimension> {
        self.dimensions.iter().find(|dimension| dimension.param == param)
    }

    pub fn input_count(&self) -> usize {
        self.dimensions.last().map_or(0, |dimension| dimension.inputs().end)
    }

    /// A column per input, for points that hold a value per parameter.
    pub fn encode(&self, points: &[&[f64]]) -> Vec<Vec<f64>> {
        let mut inputs = vec![Vec::new(); self.input_count()];
        for dimension in &self.dimensions {
            dimension.encode(points.iter().map(|point| point[dimension.param]), &mut inputs);
        }
        inputs
    }
}

/// `value` with no more digits than tell apart ten thousand places in the range, so that people can read and type it.
pub(super) fn readable(spec: &ParamSpec, value: f64) -> f64 {
    let span = if spec.kind == ParamKind::LogFloat { value.min(spec.max - spec.min) } else { spec.max - spec.min };
    let decimals = (3.0 - span.log10().floor()).clamp(0.0, 340.0) as usize;
    format!("{value:.decimals$}").parse().unwrap_or(value).clamp(spec.min, spec.max) + 0.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn inputs_span_what_was_labelled_and_choices_get_one_each() {
        let params = [
            ParamSpec::float("steady", 0.0, 1.0, 0.0),
            ParamSpec::choice("kind", &["a", "b", "c"], 0),
            ParamSpec::log_float("size", 1.0, 1e4, 1.0),
            ParamSpec::float("share", 0.0, 1.0, 0.0),
        ];
        let points: [&[f64]; 2] = [&[0.5, 2.0, 10.0, 0.02], &[0.5, 1.0, 100.0, 0.5]];
        let expected = [[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [0.0, 1.0], [0.04, 1.0]];
        assert_eq!(InputSpace::spanned(&params, &points).encode(&points), expected);
    }

    #[test]
    fn readable_values_keep_the_precision_of_their_range() {
        assert_eq!(readable(&ParamSpec::float("p", 0.0, 1.0, 0.0), 0.123_456), 0.123);
        assert_eq!(readable(&ParamSpec::float("p", 1000.0, 1000.5, 1000.0), 1_000.123_456), 1000.1235);
        assert_eq!(readable(&ParamSpec::log_float("p", 1e-6, 1.0, 1.0), 1.234_56e-5), 1.235e-5);
    }
}
