//! A range of data, and round ticks for it.

use pcgkit_core::{ParamKind, ParamSpec, words};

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
    pub fn new(label: impl Into<String>, low: f64, high: f64) -> Self {
        let (low, high) = match high - low {
            span if !span.is_finite() => (0.0, 1.0),
            span if span.abs() <= 1e-13 * low.abs() => {
                (low - 0.5_f64.max(0.05 * low.abs()), high + 0.5_f64.max(0.05 * low.abs()))
            }
            _ => (low, high),
        };
        Self { label: label.into(), low, high, scale: Scale::Linear, numbered: true }
    }

    /// An axis that holds all the values that are numbers, with a little room at both ends.
    pub fn covering(label: impl Into<String>, values: impl IntoIterator<Item = f64>) -> Self {
        let numbers = values.into_iter().filter(|value| value.is_finite());
        let (low, high) = numbers.fold((f64::NAN, f64::NAN), |(low, high), value| (low.min(value), high.max(value)));
        Self::new(label, low, high).padded(0.04)
    }

    /// An axis with these names at 0, 1, 2 and so on.
    pub fn names(label: impl Into<String>, names: Vec<String>) -> Self {
        let axis = Self::new(label, -0.5, names.len() as f64 - 0.5);
        Self { scale: Scale::Names(names), ..axis }
    }

    /// The axis of a parameter: its range, in its scale.
    pub fn of_param(spec: &ParamSpec) -> Self {
        let axis = Self::new(&spec.name, spec.min, spec.max);
        match spec.kind {
            _ if spec.is_categorical() => {
                Self::names(&spec.name, spec.steps(0).into_iter().map(|value| spec.value(value).to_string()).collect())
            }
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

    /// Round values with their labels, with at most about `most` steps between them.
    pub fn ticks(&self, most: usize) -> Vec<(f64, String)> {
        let (low, high) = (self.low.min(self.high), self.low.max(self.high));
        let most = most.max(2);
        match &self.scale {
            Scale::Names(names) => names.iter().enumerate().map(|(place, name)| (place as f64, name.clone())).collect(),
            Scale::Log if high / low >= 10.0 => log_ticks(low, high, most),
            scale => linear_ticks(low, high, most, if *scale == Scale::Whole { 1.0 } else { 0.0 }),
        }
    }
}

fn linear_ticks(low: f64, high: f64, most: usize, least_step: f64) -> Vec<(f64, String)> {
    let rough = ((high - low) / most as f64).max(least_step);
    let power = 10_f64.powf(rough.log10().floor());
    let multiples = |step: f64| (low / step - 1e-9).ceil() as i64..=(high / step + 1e-9).floor() as i64;
    let steps = [0.5, 1.0, 2.0, 5.0, 10.0].map(|factor| factor * power);
    let fitting = steps.iter().position(|&step| step >= rough * (1.0 - 1e-9)).unwrap_or(4).max(1);
    // A lone tick gives no scale.
    let is_sparse = multiples(steps[fitting]).count() < 2 && steps[fitting - 1] >= least_step;
    let step = steps[fitting - usize::from(is_sparse)];
    let size = low.abs().max(high.abs());
    let label = |value: f64| match value {
        0.0 if !(1e-4..1e7).contains(&size) => "0".into(),
        _ if !(1e-4..1e7).contains(&size) => {
            format!("{value:.*e}", (size.log10().floor() - step.log10().floor()).clamp(0.0, 15.0) as usize)
        }
        _ => format!("{value:.*}", (-(step.log10() + 1e-9).floor()).max(0.0) as usize),
    };
    multiples(step)
        .take(50)
        .map(|multiple| multiple as f64 * step)
        .map(|value| (value, label(value).replace('-', "−")))
        .collect()
}

fn log_ticks(low: f64, high: f64, most: usize) -> Vec<(f64, String)> {
    let decades = (high / low).log10();
    let factors: &[f64] = if 3.0 * decades <= most as f64 || decades < 2.0 { &[1.0, 2.0, 5.0] } else { &[1.0] };
    let every = (decades / most as f64).ceil().max(1.0) as i32;
    let powers = (low.log10().floor() as i32..=high.log10().ceil() as i32).filter(|power| power % every == 0);
    let values = powers.flat_map(|power| factors.iter().map(move |factor| factor * 10_f64.powi(power)));
    let inside = values.filter(|value| (low * 0.999..=high * 1.001).contains(value));
    inside.map(|value| (value, words::short(value))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(axis: &Axis, most: usize) -> String {
        axis.ticks(most).into_iter().map(|(_, label)| label).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn ticks_are_round_and_all_differ() {
        assert_eq!(labels(&Axis::new("", -0.04, 1.04), 6), "0.0 0.2 0.4 0.6 0.8 1.0");
        assert_eq!(labels(&Axis::new("", 0.0, 2.0).whole(), 10), "0 1 2");
        assert_eq!(labels(&Axis::new("", 0.01, 100.0).log(), 5), "0.01 0.1 1 10 100");
        assert_eq!(labels(&Axis::new("", 1e9, 1e9 + 2.0), 2), "1.000000000e9 1.000000001e9 1.000000002e9");
    }

    #[test]
    fn a_constant_or_nothing_still_gives_a_range() {
        assert_eq!(Axis::covering("", [3.0, 3.0]).share(3.0), 0.5);
        assert!(Axis::covering("", [f64::NAN]).share(0.5).is_finite());
    }
}
