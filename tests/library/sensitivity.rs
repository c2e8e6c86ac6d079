use std::f64::consts::PI;

use pcgkit::Sampler;
use pcgkit::analysis::{MetricSensitivity, SensitivityOptions, sensitivity};

use crate::formula::{Point, assert_coverage, assert_near, sampler};

fn analysed(sampler: &Sampler, samples: usize) -> MetricSensitivity {
    let mut options = SensitivityOptions::default();
    options.samples = samples;
    sensitivity(sampler, &options).unwrap().metrics.remove(0)
}

fn ishigami(point: &Point) -> f64 {
    let a = PI * point.a;
    let b = PI * point.b;
    let c = PI * point.c;
    a.sin() + 7.0 * b.sin().powi(2) + 0.1 * c.powi(4) * a.sin()
}

#[test]
fn ishigami_has_its_analytic_indices() {
    let expected = [(0.313_905, 0.557_589), (0.442_411, 0.442_411), (0.0, 0.243_684), (0.0, 0.0)];
    for (samples, tolerance) in [(1024, 0.05), (8192, 0.015)] {
        for (index, (first, total)) in analysed(&sampler(ishigami), samples).indices.iter().zip(expected) {
            assert_near(index.first, first, tolerance);
            assert_near(index.total, total, tolerance);
        }
    }
}

#[test]
fn the_seed_is_one_more_factor() {
    // The variances are 3 from a and 1 from the seed.
    let found = analysed(&sampler(|point| 3.0 * point.a + point.shared_noise), 4096);
    assert_eq!(found.indices[3].param, "seed");
    assert_near(found.indices[3].first, 0.25, 0.04);
    assert_near(found.indices[0].total, 0.75, 0.04);
    assert!(found.finding.contains("b and c: not distinguishable from 0"), "{}", found.finding);
}

#[test]
fn a_constant_and_a_metric_with_holes_have_no_indices() {
    let constant = analysed(&sampler(|point| 0.1 + point.a - point.a), 64);
    assert!(constant.finding.contains("constant, indices undefined") && constant.indices[0].first.is_none());
    let holed = sampler(|point| point.a.sqrt());
    let found = analysed(&holed, 64);
    assert!(found.n_undefined > 0 && found.indices.iter().all(|index| index.total.is_none()));
    assert_near(analysed(&holed.undefined_as(0.0), 1024).indices[0].first, 1.0, 0.05);
}

#[test]
fn intervals_cover_the_truth() {
    // The variances are 1/3 from a, 1/3 from a b, and 1/3 from the seed.
    let sampler = sampler(|point| point.a + 3_f64.sqrt() * point.a * point.b + point.shared_noise / 3_f64.sqrt());
    assert_coverage(|seed| {
        let indices = analysed(&sampler.clone().seed(seed), 64).indices;
        let intervals = [
            (indices[0].first_ci, 1.0),
            (indices[0].total_ci, 2.0),
            (indices[1].total_ci, 1.0),
            (indices[3].first_ci, 1.0),
        ];
        intervals.map(|(interval, thirds)| interval.unwrap().contains(thirds / 3.0))
    });
}

#[test]
fn a_parameter_that_only_reseeds_is_called_that() {
    // All three parameters change the noise, which is 3/4 of the variance, but only a moves the mean.
    let found = analysed(&sampler(|point| point.a + point.noise), 2048);
    assert_near(found.indices[1].total, 0.75, 0.06);
    for (index, on_mean) in found.indices.iter().zip([0.25, 0.0, 0.0]) {
        assert_near(index.on_mean, on_mean, 0.06);
    }
    assert_eq!(found.indices[3].on_mean, None);
    assert!(found.finding.starts_with("f: a moves the mean most"), "{}", found.finding);
    assert!(found.finding.contains("b and c only reseed"), "{}", found.finding);
}

#[test]
fn a_parameter_that_changes_the_spread_is_not_said_to_reseed() {
    let found = analysed(&sampler(|point| point.a + (1.0 + point.b) * point.shared_noise), 1024);
    assert!(found.finding.contains("b changes the spread") && !found.finding.contains("reseed"), "{}", found.finding);
}

#[test]
fn intervals_of_the_effect_on_the_mean_cover_the_truth() {
    let sampler = sampler(|point| point.a + point.noise);
    assert_coverage(|seed| {
        let indices = analysed(&sampler.clone().seed(seed), 32).indices;
        [(0, 0.25), (1, 0.0)].map(|(param, truth)| indices[param].on_mean_ci.unwrap().contains(truth))
    });
}
