use pcgkit_core::Rng;

use super::*;
use crate::meter::Meter;

fn on_a_line(values: &[f64]) -> Euclidean {
    Euclidean(vec![values.into()])
}

fn fidelity(samples: &[f64], reference: &[f64], k: usize) -> Fidelity {
    let radii =
        [(samples, 1), (reference, 2)].map(|(set, seed)| within(&on_a_line(set), None, k, seed, Meter::NONE).radii);
    let radii = radii.each_ref().map(Option::as_deref);
    across(&on_a_line(&[samples, reference].concat()), samples.len(), radii, k, 3, Meter::NONE).fidelity
}

#[test]
fn neighbours_equal_those_of_a_plain_search() {
    let mut rng = Rng::new(0);
    let values = Vec::from_iter((0..300).map(|_| rng.index(400) as f64));
    let wholes = Vec::from_iter((0..300).map(|index| index / 7));
    let found = within(&on_a_line(&values), Some(&wholes), 3, 0, Meter::NONE);
    let mut sum = 0.0;
    for own in 0..300 {
        let all = (0..300).map(|index| Neighbour { distance: (values[own] - values[index]).abs(), index });
        sum += all.clone().map(|other| other.distance).sum::<f64>();
        let mut others = Vec::from_iter(all.filter(|other| wholes[other.index] != wholes[own]));
        others.sort_by(|a, b| a.partial_cmp(b).unwrap());
        assert_eq!(found.nearest[own], Some(others[0]));
        assert_eq!(found.nearest_distinct[own], others.iter().find(|other| other.distance > 0.0).unwrap().distance);
        assert_eq!(found.radii.as_ref().unwrap()[own].distance, others[2].distance);
    }
    assert_eq!(found.mean_distance, sum / (300.0 * 299.0));
}

#[test]
fn the_four_scores_follow_their_definitions() {
    // The balls of the reference have the radii 1, 1, 2 and 7, and those of the samples 1.3, 1.3 and 28.3.
    let expected =
        Fidelity { precision: Some(2.0 / 3.0), recall: Some(1.0), knn_density: Some(4.0 / 3.0), coverage: Some(0.75) };
    assert_eq!(fidelity(&[0.4, 1.7, 30.0], &[0.0, 1.0, 3.0, 10.0], 1), expected);
    assert_eq!(fidelity(&[0.4, 1.7], &[0.0], 1).precision, None);
}

#[test]
fn ties_do_not_make_one_distribution_look_like_two() {
    let mut rng = Rng::new(1);
    let [samples, reference] = [(); 2].map(|()| Vec::from_iter((0..400).map(|_| rng.index(3) as f64)));
    let found = fidelity(&samples, &reference, 5);
    assert!((found.knn_density.unwrap() - 1.0).abs() < 0.12 && found.coverage.unwrap() > 0.93, "{found:?}");
}

#[test]
fn the_vendi_score_counts_groups_that_lie_far_apart() {
    let values = Vec::from_iter((0..150).map(|index| f64::from(index % 3) * 100.0));
    assert!((vendi(&on_a_line(&values), 1.0) - 3.0).abs() < 1e-9);
}

#[test]
fn the_middle_of_a_chain_goes_first_and_one_of_each_duplicate_stays() {
    assert_eq!(count_apart(&on_a_line(&[0.0, 0.6, 1.2, 5.0, 5.0, 5.0, 6.0]), 1.0, Meter::NONE), 4);
}
