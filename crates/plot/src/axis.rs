//! A range of data, which plotters can use as a coordinate.

use std::ops::Range;

use pcgkit_core::{ParamKind, ParamSpec};
use plotters::coord::ranged1d::{DefaultFormatting, KeyPointHint, Ranged};

use crate::backend::to_units;
use crate::outliers::{HIGHEST_SHARE, LOWEST_SHARE};
use crate::{Tick, theme, ticks};

/// One direction of a plot.
#[derive(Debug, Clone, PartialEq)]
pub struct Axis {
    /// Its name; empty for none.
    pub label: String,
    /// The value at the left or the bottom.
    pub low: f64,
    /// The value at the right or the top.
    pub high: f64,
    scale: Scale,
    /// Whether the ticks carry their values.
    pub(crate) numbered: bool,
}

#[derive(Debug, Clone, PartialEq)]
enum Scale {
    Linear,
    Whole,
    Log,
    Names(Vec<String>),
}

impl Axis {
    /// An axis from `low` to `high`. An empty range is widened, so that a constant can be drawn.
    pub fn new(label: impl Into<String>, mut low: f64, mut high: f64) -> Self {
        let span = high - low;
        if !span.is_finite() {
            low = 0.0;
            high = 1.0;
        } else if span.abs() <= 1e-13 * low.abs() {
            let room = 0.5_f64.max(0.05 * low.abs());
            low -= room;
            high += room;
        }
        Self { label: label.into(), low, high, scale: Scale::Linear, numbered: true }
    }

    /// An axis that holds all the values that are numbers, with a little room at both ends.
    pub fn covering(label: impl Into<String>, values: impl IntoIterator<Item = f64>) -> Self {
        let mut low = f64::NAN;
        let mut high = f64::NAN;
        for value in values {
            if value.is_finite() {
                low = low.min(value);
                high = high.max(value);
            }
        }
        Self::new(label, low, high).padded(0.04)
    }

    /// An axis with these names at 0, 1, 2 and so on.
    pub fn names(label: impl Into<String>, names: Vec<String>) -> Self {
        let axis = Self::new(label, -0.5, names.len() as f64 - 0.5);
        Self { scale: Scale::Names(names), ..axis }
    }

    /// The axis of a parameter: its range, in its scale.
    pub fn of_param(spec: &ParamSpec) -> Self {
        if spec.is_categorical() {
            let names = spec.steps(0).into_iter().map(|value| spec.value(value).to_string());
            return Self::names(&spec.name, names.collect());
        }
        let axis = Self::new(&spec.name, spec.min, spec.max);
        match spec.kind {
            ParamKind::Int => axis.whole(),
            ParamKind::LogFloat => axis.log(),
            _ => axis,
        }
    }

    /// Ticks only at whole numbers.
    #[must_use]
    pub fn whole(self) -> Self {
        Self { scale: Scale::Whole, ..self }
    }

    /// Equal ratios take equal lengths, if both ends are positive.
    #[must_use]
    pub fn log(self) -> Self {
        if self.low.min(self.high) > 0.0 { Self { scale: Scale::Log, ..self } } else { self }
    }

    /// Without its name and tick values, as for the inner panels of a grid.
    #[must_use]
    pub fn bare(self) -> Self {
        Self { label: String::new(), numbered: false, ..self }
    }

    /// Running the other way.
    #[must_use]
    pub fn reversed(self) -> Self {
        Self { low: self.high, high: self.low, ..self }
    }

    /// Longer at each end by this share of its length. An axis of names has its room already.
    #[must_use]
    pub fn padded(self, share: f64) -> Self {
        if self.is_names() { self } else { Self { low: self.value(-share), high: self.value(1.0 + share), ..self } }
    }

    /// How far along the axis a value lies, from 0 to 1.
    pub fn share(&self, value: f64) -> f64 {
        match self.scale {
            Scale::Log => (value / self.low).ln() / (self.high / self.low).ln(),
            _ => (value - self.low) / (self.high - self.low),
        }
    }

    /// The value that lies this far along the axis.
    pub fn value(&self, share: f64) -> f64 {
        match self.scale {
            Scale::Log => self.low * (self.high / self.low).powf(share),
            _ => self.low + share * (self.high - self.low),
        }
    }

    pub(crate) fn is_names(&self) -> bool {
        matches!(self.scale, Scale::Names(_))
    }

    /// Round values with their labels, with at most about `most_steps` between them.
    pub fn ticks(&self, most_steps: usize) -> Vec<Tick> {
        let low = self.low.min(self.high);
        let high = self.low.max(self.high);
        let most_steps = most_steps.max(2);
        match &self.scale {
            Scale::Names(names) => names
                .iter()
                .enumerate()
                .map(|(index, name)| Tick { value: index as f64, label: name.clone() })
                .collect(),
            Scale::Log if high / low >= 10.0 => ticks::logarithmic(low, high, most_steps),
            Scale::Log | Scale::Linear => ticks::linear(low, high, most_steps, false),
            Scale::Whole => ticks::linear(low, high, most_steps, true),
        }
    }
}

impl Ranged for Axis {
    type FormatOption = DefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (start, end): (i32, i32)) -> i32 {
        let share = self.share(*value).clamp(LOWEST_SHARE, HIGHEST_SHARE);
        start + (share * f64::from(end - start)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        match hint.max_num_points() {
            0 => Vec::new(),
            most_steps => self.ticks(most_steps).into_iter().map(|tick| tick.value).collect(),
        }
    }

    fn range(&self) -> Range<f64> {
        self.low..self.high
    }

    /// The line of the axis runs on by half its thickness, so that two axes meet in a square corner.
    fn axis_pixel_range(&self, (start, end): (i32, i32)) -> Range<i32> {
        let overhang = to_units(theme::AXIS.width / 2.0);
        start.min(end) - overhang..start.max(end) + overhang
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_constant_or_nothing_still_gives_a_range() {
        assert_eq!(Axis::covering("", [3.0, 3.0]).share(3.0), 0.5);
        assert!(Axis::covering("", [f64::NAN]).share(0.5).is_finite());
    }
}
