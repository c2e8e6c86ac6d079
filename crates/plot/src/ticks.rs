//! The ticks of an axis and their labels. plotters chooses the round values.

use pcgkit_core::words;
use plotters::coord::ranged1d::Ranged;
use plotters::coord::types::RangedCoordi64;

/// Forgives the rounding of an end that lies right on a tick.
const TOLERANCE: f64 = 1e-6;

/// A marked value of an axis.
#[derive(Debug, Clone, PartialEq)]
pub struct Tick {
    /// The value.
    pub value: f64,
    /// The value in writing.
    pub label: String,
}

/// Evenly spaced ticks, with about `most_steps` between them. `whole` keeps them to whole numbers.
pub(crate) fn linear(low: f64, high: f64, most_steps: usize, whole: bool) -> Vec<Tick> {
    // plotters' ticks for floats go astray on very narrow ranges, so it is asked for whole numbers of a small unit.
    let mut unit_power = ((high - low).log10().floor() as i32).max(-300) - 2;
    if whole {
        unit_power = unit_power.max(0);
    }
    let unit = 10_f64.powi(unit_power);
    let first = (low / unit - TOLERANCE).ceil() as i64;
    let last = (high / unit + TOLERANCE).floor() as i64;
    let multiples = round_numbers(first, last, most_steps);

    let step_in_units = if let [first, second, ..] = multiples[..] { second - first } else { 1 };
    let step_power = unit_power + step_in_units.ilog10() as i32;
    let size = low.abs().max(high.abs());
    let values = multiples.into_iter().map(|multiple| multiple as f64 * unit);
    values.map(|value| Tick { value, label: label(value, size, step_power).replace('-', "−") }).collect()
}

/// Ticks at powers of ten, and at twice and five times those if there is room.
pub(crate) fn logarithmic(low: f64, high: f64, most_steps: usize) -> Vec<Tick> {
    // Padding a vast range can take its ends to zero and infinity.
    let low = low.max(f64::MIN_POSITIVE);
    let high = high.min(f64::MAX);
    let decades = high.log10() - low.log10();
    let mut values = Vec::new();
    if 3.0 * decades <= most_steps as f64 || decades < 2.0 {
        for power in low.log10().floor() as i32..=high.log10().ceil() as i32 {
            values.extend([1.0, 2.0, 5.0].map(|factor| factor * 10_f64.powi(power)));
        }
        values.retain(|value| (low * 0.999..=high * 1.001).contains(value));
    } else {
        let first = (low.log10() - TOLERANCE).ceil() as i64;
        let last = (high.log10() + TOLERANCE).floor() as i64;
        values.extend(round_numbers(first, last, most_steps).into_iter().map(|power| 10_f64.powi(power as i32)));
    }
    values.into_iter().map(|value| Tick { value, label: words::short(value) }).collect()
}

/// Round numbers from `first` to `last`. There are two if at all possible, since a lone tick gives no scale.
fn round_numbers(first: i64, last: i64, most_steps: usize) -> Vec<i64> {
    if first >= last {
        return (first..=last).collect();
    }
    let mut most_ticks = most_steps + 1;
    loop {
        let mut numbers = RangedCoordi64::from(first..last).key_points(most_ticks);
        // Below zero, plotters goes one step past the end.
        numbers.retain(|&number| number <= last);
        if numbers.len() >= 2 {
            return numbers;
        }
        most_ticks += 1;
    }
}

/// `value` with the digits down to that of ten to the `step_power`, on an axis whose values reach `size`.
fn label(value: f64, size: f64, step_power: i32) -> String {
    if (1e-4..1e7).contains(&size) {
        let decimals = (-step_power).max(0) as usize;
        format!("{value:.decimals$}")
    } else if value == 0.0 {
        "0".into()
    } else {
        let decimals = (size.log10().floor() as i32 - step_power).clamp(0, 15) as usize;
        format!("{value:.decimals$e}")
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use crate::Axis;

    fn labels(axis: &Axis, most_steps: usize) -> String {
        axis.ticks(most_steps).into_iter().map(|tick| tick.label).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn ticks_are_round_and_all_differ() {
        assert_eq!(labels(&Axis::new("", -0.04, 1.04), 6), "0.0 0.2 0.4 0.6 0.8 1.0");
        assert_eq!(labels(&Axis::new("", 0.0, 0.3), 3), "0.0 0.1 0.2 0.3");
        assert_eq!(labels(&Axis::new("", -17.0, -2.0), 4), "−15 −10 −5");
        assert_eq!(labels(&Axis::new("", 0.0, 2.0).whole(), 10), "0 1 2");
        assert_eq!(labels(&Axis::new("", 0.01, 100.0).log(), 5), "0.01 0.1 1 10 100");
        assert_eq!(labels(&Axis::new("", 0.5, 20.0).log(), 5), "0.5 1 2 5 10 20");
        assert_eq!(labels(&Axis::new("", 0.0, 2e-20), 2), "0 1e−20 2e−20");
        assert_eq!(labels(&Axis::new("", 1e9, 1e9 + 2.0), 2), "1.000000000e9 1.000000001e9 1.000000002e9");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn each_label_reads_as_its_place_on_the_axis(
            start in -1e3..1e3_f64,
            length in 1e-3..1e3_f64,
            power in -200..200_i32,
            most_steps in 2..12_usize,
        ) {
            let scale = 10_f64.powi(power);
            let axis = Axis::new("", start * scale, (start + length) * scale);
            let ticks = axis.ticks(most_steps);
            prop_assert!((2..=most_steps + 2).contains(&ticks.len()), "{ticks:?}");
            for tick in ticks {
                let written: f64 = tick.label.replace('−', "-").parse().unwrap();
                prop_assert!((axis.share(written) - axis.share(tick.value)).abs() < 1e-6, "{tick:?}");
                prop_assert!((-1e-6..=1.0 + 1e-6).contains(&axis.share(tick.value)), "{tick:?}");
            }
        }
    }
}
