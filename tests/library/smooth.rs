use pcgkit::analysis::{SmoothOptions, Smoothed, smooth};

use crate::formula::{Point, assert_near, sampler};

fn smoothed(formula: fn(&Point) -> f64, param: &str) -> Smoothed {
    let mut options = SmoothOptions::new(param.parse().unwrap());
    options.samples = 30;
    smooth(&sampler(formula), &options).unwrap()
}

#[test]
fn the_slider_is_the_inverse_function() {
    let found = smoothed(|point| (3.0 * point.a).exp(), "a");
    for position in [0.0, 0.1, 0.5, 0.9, 1.0] {
        let wanted = (1.0 - position) * (-3_f64).exp() + position * 3_f64.exp();
        assert_near(found.value_at(position), wanted.ln() / 3.0, 0.005);
    }
}

#[test]
fn noise_never_makes_the_slider_run_backward() {
    let found = smoothed(|point| -(4.0 * point.a).tanh() + 0.3 * point.noise, "a");
    assert_eq!(found.segments.len(), 1);
    assert!((0..=100).map(|step| found.value_at(f64::from(step) / 100.0).unwrap()).is_sorted());
    assert!((0..=100).map(|step| -found.expected_at(f64::from(step) / 100.0).unwrap()).is_sorted());
}

#[test]
fn a_parabola_gets_two_segments_sized_by_their_travel() {
    let found = smoothed(|point| (point.a - 0.3).powi(2) + 0.01 * point.noise, "a");
    let [falling, rising] = &found.segments[..] else { panic!("{:?}", found.segments) };
    assert_eq!([&falling.label, &rising.label], ["falling", "rising"]);
    assert_near(falling.values.high, 0.3, 0.06);
    assert_near(falling.positions.high, 1.69 / (1.69 + 0.49), 0.01);
    assert_near(found.max_error, 0.0, 0.02);
    assert_eq!((found.checks[0].segment, found.checks[10].segment), (0, 1));
}

#[test]
fn no_effect_gives_a_message_and_no_slider() {
    for found in [smoothed(|point| point.noise, "a"), smoothed(|_| 7.0, "a")] {
        assert!(
            found.value_at(0.5).is_none() && found.checks.is_empty() && found.finding.contains("no detectable effect")
        );
    }
}

#[test]
fn an_integer_takes_its_nearest_step_and_says_what_that_costs() {
    let found = smoothed(|point| point.count.pow(2).into(), "count=0..3");
    assert_eq!([0.0, 0.2, 0.5, 0.8].map(|position| found.value_at(position).unwrap()), [0.0, 1.0, 2.0, 3.0]);
    assert!(found.warnings[0].contains("whole number"), "{:?}", found.warnings);
}
