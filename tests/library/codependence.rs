use pcgkit::analysis::{CodependenceOptions, ParamChange, ParamPair, codependence};
use pcgkit::{Interval, Sampler};

use crate::formula::{assert_coverage, assert_near, sampler};

fn options(params: &[&str], steps: usize, samples: usize) -> CodependenceOptions {
    let mut options = CodependenceOptions::default();
    options.params = params.iter().map(|param| param.parse().unwrap()).collect();
    options.steps = steps;
    options.samples = samples;
    options
}

fn pair(sampler: &Sampler, steps: usize, samples: usize) -> ParamPair {
    codependence(sampler, &options(&["a", "b"], steps, samples)).unwrap().pairs.remove(0)
}

#[test]
fn a_sum_has_no_interaction_and_a_product_nothing_else() {
    let sum = pair(&sampler(|point| point.a + point.b.exp() + 3.0 * point.shared_noise), 7, 20);
    assert_eq!((sum.interaction, sum.interacts), (Some(0.0), false));
    assert_near(pair(&sampler(|point| point.a * point.b + point.shared_noise), 7, 20).interaction, 1.0, 1e-9);
}

#[test]
fn noise_of_either_kind_neither_adds_to_the_interaction_nor_takes_from_it() {
    // With three steps, a has the variance 2/3 and a b has 4/9. Uncorrected the share would be near 0.45.
    let sampler = sampler(|point| point.a + point.a * point.b + 3.0 * point.shared_noise + 1.5 * point.noise);
    let shares: Vec<f64> = (0..300).filter_map(|seed| pair(&sampler.clone().seed(seed), 3, 10).interaction).collect();
    assert_near(shares.iter().sum::<f64>() / shares.len() as f64, 0.4, 0.025);
}

#[test]
fn the_order_of_the_parameters_does_not_matter() {
    let sampler =
        sampler(|point| if point.a + point.b > 1.0 { f64::NAN } else { (point.a + 2.0 * point.b).exp() + point.noise });
    let swapped = codependence(&sampler, &options(&["b", "a"], 6, 20)).unwrap().pairs.remove(0);
    assert_near(pair(&sampler, 6, 20).interaction, swapped.interaction.unwrap(), 1e-12);
}

#[test]
fn noise_alone_and_a_constant_are_flat() {
    assert_eq!(pair(&sampler(|_| 0.1), 5, 10).interaction, None);
    for noise in [sampler(|point| point.noise), sampler(|point| point.a * point.shared_noise)] {
        let alarms = (0..300).filter(|&seed| pair(&noise.clone().seed(seed), 4, 20).interaction.is_some()).count();
        assert!(alarms <= 9, "{alarms}");
    }
}

#[test]
fn the_hotspot_is_where_the_effects_stop_adding_up() {
    let found = pair(&sampler(|point| point.a + point.b + f64::from(point.a > 0.7 && point.b < -0.9)), 11, 2);
    let hotspot = found.hotspot.unwrap();
    assert_eq!((hotspot.a, hotspot.b), (Interval { low: 0.8, high: 1.0 }, Interval { low: -1.0, high: -1.0 }));
    assert!(found.finding.contains("at a=0.8..1 and b=-1"), "{}", found.finding);
}

#[test]
fn with_no_parameter_named_all_pairs_are_taken() {
    let found = codependence(&sampler(|point| point.a + point.b * (1.0 + point.c)), &options(&[], 3, 2)).unwrap();
    let pairs: Vec<_> =
        found.pairs.iter().map(|pair| (pair.param_a.as_str(), pair.param_b.as_str(), pair.interacts)).collect();
    assert_eq!(pairs, [("a", "b", false), ("a", "c", false), ("b", "c", true)]);
}

#[test]
fn highlighting_tells_a_move_from_a_change_of_shape() {
    let mut options = options(&[], 3, 5);
    options.change = Some(ParamChange::new("a", 1));
    let found = codependence(
        &sampler(|point| 2.0 * point.a + 3.0 * point.a * point.c + point.b + point.shared_noise),
        &options,
    )
    .unwrap();
    let [c, b] = &found.highlights[..] else { panic!("{:?}", found.highlights) };
    assert_eq!((c.param.as_str(), c.shift_rank, c.shape_rank, b.shift_rank), ("c", 1, 1, 2));
    for (found, expected) in [(b.shift, 2.0), (b.shape, 0.0), (c.shift, 10_f64.sqrt()), (c.shape, 6_f64.sqrt())] {
        assert_near(found, expected, 1e-6);
    }
}

#[test]
fn intervals_cover_the_truth() {
    let sampler = sampler(|point| point.a + point.a * point.b + point.shared_noise + 0.5 * point.noise);
    let mut change = options(&["b"], 3, 20);
    change.change = Some(ParamChange::new("a", 1));
    assert_coverage(|seed| {
        let sampler = sampler.clone().seed(seed);
        let moved = codependence(&sampler, &change).unwrap().highlights.remove(0);
        let intervals = [
            (pair(&sampler, 3, 20).interaction_ci, 0.4),
            (moved.shift_ci, (5.0_f64 / 3.0).sqrt()),
            (moved.shape_ci, (2.0_f64 / 3.0).sqrt()),
        ];
        intervals.map(|(interval, truth)| interval.unwrap().contains(truth))
    });
}
