use pcgkit::analysis::{Curve, SmoothnessOptions, smoothness};
use pcgkit::{Interval, Sampler, Value};

use crate::formula::{assert_coverage, assert_near, sampler};

fn curve(sampler: &Sampler, param: &str, change: impl Fn(&mut SmoothnessOptions)) -> Curve {
    let mut options = SmoothnessOptions::default();
    options.params = vec![param.parse().unwrap()];
    options.samples = 40;
    change(&mut options);
    smoothness(sampler, &options).unwrap().curves.remove(0)
}

#[test]
fn a_straight_line_is_perfectly_smooth_in_any_units() {
    let line = curve(&sampler(|point| 1e6 - 300.0 * point.a + point.shared_noise), "a", |_| {});
    assert_near(line.max_gradient, -300.0, 1e-6);
    assert_near(line.gradient_sd, 0.0, 1e-6);
    assert_near(line.impact, 600.0, 1e-6);
    assert_near(line.score, 1.0, 1e-9);
    // The noise is the same at every point, so a paired interval has none of it.
    assert_near(line.points[0].gradient_ci.unwrap().low, -300.0, 1e-5);
    assert!(line.cliffs.is_empty() && line.dead_ranges.is_empty() && line.finding.contains("evenly"));
}

#[test]
fn a_step_is_a_cliff_between_two_dead_ranges() {
    let step = curve(&sampler(|point| f64::from(point.a > 0.3)), "a", |_| {});
    assert_eq!(step.cliffs, [Interval { low: 0.2, high: 0.4 }]);
    assert_eq!(step.dead_ranges, [Interval { low: -1.0, high: 0.2 }, Interval { low: 0.4, high: 1.0 }]);
    // One gradient of 5 among nine of 0.
    assert_near(step.gradient_sd, 1.5, 1e-9);
    assert_near(step.score, 0.1, 1e-9);
}

#[test]
fn refining_closes_in_on_a_step_and_leaves_a_line_alone() {
    let refined = |formula| curve(&sampler(formula), "a", |options| options.refine_points = 12);
    let steepest = refined(|point| f64::from(point.a > 0.33)).steepest.unwrap();
    assert!(steepest.contains(0.33) && steepest.high - steepest.low < 0.02, "{steepest:?}");
    assert_eq!(refined(|point| point.a + point.shared_noise).points.len(), 11);
}

#[test]
fn a_parabola_turns_once() {
    let parabola = curve(&sampler(|point| point.a * point.a + 0.01 * point.noise), "a", |_| {});
    let stretches: Vec<_> =
        parabola.stretches.iter().map(|stretch| (stretch.low, stretch.high, stretch.rising)).collect();
    assert_eq!(stretches, [(-1.0, 0.0, false), (0.0, 1.0, true)]);
    assert!(parabola.finding.contains("falls until 0 and rises until 1"), "{}", parabola.finding);
}

#[test]
fn noise_is_seldom_an_effect_and_a_constant_never() {
    let noise = sampler(|point| point.noise);
    let alarms = (0..200).filter(|&seed| curve(&noise.clone().seed(seed), "a", |_| {}).has_effect).count();
    assert!(alarms <= 14, "{alarms}");
    let constant = curve(&sampler(|_| 0.1), "a", |_| {});
    assert_eq!((constant.has_effect, constant.score, constant.gradient_sd), (false, None, Some(0.0)));
}

#[test]
fn no_gradient_spans_a_gap() {
    let holed = curve(&sampler(|point| if point.a == 0.0 { f64::NAN } else { point.a.signum() }), "a", |_| {});
    assert_eq!((holed.points[4].gradient, holed.points[5].gradient, holed.max_gradient), (None, None, Some(0.0)));
    assert_eq!((holed.points[5].n, holed.points[5].n_undefined, holed.points[5].mean), (0, 40, None));
}

#[test]
fn usable_ranges_are_where_the_mean_is_in_the_band() {
    let usable = |formula, param, band: &str| {
        curve(&sampler(formula), param, |options| options.usable = vec![band.parse().unwrap()]).usable
    };
    let found = usable(|point| point.a.abs(), "a", "0.25..0.5");
    assert_eq!(found.len(), 2);
    for (end, expected) in found.iter().flat_map(|range| [range.low, range.high]).zip([-0.5, -0.25, 0.25, 0.5]) {
        assert_near(end, expected, 1e-9);
    }
    assert_eq!(usable(|point| point.count.into(), "count", "f=2.5..7.5"), [Interval { low: 3.0, high: 7.0 }]);
}

#[test]
fn refining_never_repeats_an_integer() {
    let squares = curve(&sampler(|point| point.count.pow(2).into()), "count=0..6", |options| {
        options.steps = 3;
        options.refine_points = 20;
    });
    assert!(squares.points.into_iter().map(|point| point.value).eq((0..=6).map(Value::Int)));
}

#[test]
fn intervals_cover_the_truth() {
    let sampler = sampler(|point| point.a * point.a + 0.5 * point.shared_noise + 0.3 * point.noise);
    assert_coverage(|seed| {
        let found = curve(&sampler.clone().seed(seed), "a", |options| (options.steps, options.samples) = (5, 30));
        // The gradients are -1.5, -0.5, 0.5 and 1.5.
        let intervals =
            [(found.points[1].ci, 0.25), (found.points[1].gradient_ci, -0.5), (found.gradient_sd_ci, 1.25_f64.sqrt())];
        intervals.map(|(interval, truth)| interval.unwrap().contains(truth))
    });
}

#[test]
fn a_rate_has_exact_intervals_even_where_all_samples_agree() {
    let mut options = SmoothnessOptions::default();
    options.params = vec!["a".parse().unwrap()];
    options.samples = 15;
    let least = 0.025_f64.powf(1.0 / 15.0);
    let step = smoothness(&sampler(|point| f64::from(point.a > 0.1)), &options).unwrap().curves.remove(0);
    assert_near(step.points[0].ci.unwrap().high, 1.0 - least, 1e-9);
    assert_near(step.points[10].ci.unwrap().low, least, 1e-9);
    assert!(step.points[0].gradient_ci.unwrap().high > 0.0);
    // A metric that is 1 at one point, and other numbers elsewhere, is no rate.
    let line = smoothness(&sampler(|point| point.a), &options).unwrap().curves.remove(0);
    assert_eq!(line.points[10].ci.unwrap().low, 1.0);
}
