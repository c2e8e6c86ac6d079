use pcgkit::analysis::{TuneOptions, Tuned, tune};
use pcgkit::{Sampler, Value};

use crate::formula::{assert_near, sampler};

fn tuned(sampler: &Sampler, target: &str, params: &[&str]) -> Tuned {
    let mut options = TuneOptions::new(vec![target.parse().unwrap()]);
    options.params = params.iter().map(|param| param.parse().unwrap()).collect();
    options.budget = 1500;
    tune(sampler, &options).unwrap()
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn both_roots_of_a_noisy_parabola_are_offered() {
    let found = tuned(&sampler(|point| point.a * point.a + 0.05 * point.noise), "f=0.49+-0.02", &["a"]);
    let mut roots: Vec<f64> = found.solutions.iter().map(|solution| number(&solution.params[0].1)).collect();
    roots.sort_by(f64::total_cmp);
    assert_eq!(roots.len(), 2);
    assert_near(roots[0], -0.7, 0.017);
    assert_near(roots[1], 0.7, 0.017);
    // A normal value is within 0.4 sd of its mean 31% of the time.
    assert_near(found.solutions[0].share_meeting, 0.31, 0.05);
}

#[test]
fn integers_and_floats_are_searched_together() {
    let found = tuned(&sampler(|point| f64::from(point.count) + 0.3 * point.a), "f=13.2+-0.01", &["count", "a"]);
    assert!(found.met);
    assert_eq!(found.params[0].1, Value::Int(13));
    assert_near(number(&found.params[1].1), 2.0 / 3.0, 0.034);
}

#[test]
fn a_target_out_of_reach_gives_the_nearest_within_the_budget() {
    let found = tuned(&sampler(|point| 1.0 - (point.a - 0.3).powi(2) - point.b.powi(2)), "f>=2", &["a", "b"]);
    assert!(!found.met && found.solutions.len() == 1 && found.search_samples <= 1500);
    assert_near(found.solutions[0].targets[0].mean, 1.0, 0.01);
}

#[test]
fn a_mean_over_a_few_lucky_outputs_meets_nothing() {
    let found =
        tuned(&sampler(|point| if point.a > 0.0 && point.noise < 1.0 { f64::NAN } else { point.a }), "f>=0.5", &["a"]);
    assert!(!found.met, "{found:?}");
}

#[test]
fn targets_far_narrower_than_the_noise_are_reached() {
    let sampler = sampler(|point| point.a + 0.3 * point.b + 0.1 * point.a * point.a + 0.1 * point.noise);
    for seed in 0..4 {
        let mut options = TuneOptions::new(vec!["f=0.5+-0.01".parse().unwrap()]);
        options.params = ["a", "b"].map(|param| param.parse().unwrap()).into();
        options.solutions = 1;
        let found = tune(&sampler.clone().seed(seed), &options).unwrap();
        let [a, b] = [0, 1].map(|param| number(&found.params[param].1));
        assert!(found.met && found.search_samples < 6000 && found.warnings.is_empty(), "{found:?}");
        assert_near(a + 0.3 * b + 0.1 * a * a, 0.5, 0.01);
    }
}

#[test]
fn a_tolerance_that_is_too_tight_for_the_noise_is_called_that() {
    let found = tuned(&sampler(|point| point.a + 0.1 * point.noise), "f=0.5+-0.001", &["a"]);
    assert!(found.warnings.iter().any(|warning| warning.contains("too tight for the noise")), "{found:?}");
    assert_near(number(&found.params[0].1), 0.5, 0.015);
}
