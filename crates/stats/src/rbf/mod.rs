//! A Gaussian radial basis function network with certainty weights, as in sections 3.4 and 3.5 of Hultquist, Gain
//! and Cairns, "An Adjectival Interface for Procedural Content Generation".
//!
//! The paper takes its units from one regression tree. One tree spends its rows on the two or three strongest
//! inputs, so we grow further trees on what the network still gets wrong, while the leave-one-out error falls.
//!
//! Inputs are given as columns, and lie between 0 and 1.

mod ridge;
mod tree;
mod unit;

use rayon::prelude::*;

use ridge::System;
use tree::Binned;
pub use unit::{Axis, Unit};

/// How many times wider than its box a unit may be. Cross-validation picks one for each tree.
const SCALES: [f64; 2] = [1.25, 2.0];
const MOST_TREES: usize = 12;
const ROWS_PER_SPLIT: usize = 50;
const MOST_SPLITS: usize = 48;
const MOST_UNITS: usize = 400;
/// A tree is kept if it leaves no more than this share of the error.
const ENOUGH_PROGRESS: f64 = 0.98;
const FOLDS: usize = 5;

/// What is known of the function at each point.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Labels {
    /// Its value.
    pub values: Vec<f64>,
    /// How much that value counts; above 0.
    pub certainties: Vec<f64>,
}

/// A weighted sum of Gaussians.
#[derive(Debug, Clone, PartialEq)]
pub struct Network {
    /// The hidden units. The first is flat.
    pub units: Vec<Unit>,
    /// The weight of each.
    pub weights: Vec<f64>,
    /// The penalty on the squared weights.
    pub ridge: f64,
}

/// A network with the units of one more tree, at one scale.
struct Trial {
    grown: System,
    added: Vec<Unit>,
    error: f64,
}

impl Network {
    /// Learns at least one label.
    pub fn fit(inputs: &[Vec<f64>], labels: &Labels) -> Self {
        let rows = labels.values.len();
        let binned = Binned::new(inputs, rows);
        let mut matters = vec![false; inputs.len()];
        let mut units = vec![Unit::default()];
        let mut system = System::new(labels);
        system.add(&units, inputs);
        let mut solution = system.solve(1e-3);
        for _ in 0..MOST_TREES {
            let splits = (rows / ROWS_PER_SPLIT).clamp(2, MOST_SPLITS).min((MOST_UNITS - units.len()) / 2);
            let cells = binned.grow(&solution.residuals, &labels.certainties, splits, &mut matters);
            let [narrow, wide] = SCALES.map(|scale| {
                let mut added: Vec<Unit> = cells.iter().map(|cell| cell.unit(scale)).collect();
                added.retain(|unit| !units.contains(unit));
                let mut grown = system.clone();
                grown.add(&added, inputs);
                Trial { error: grown.solve(solution.ridge).error, grown, added }
            });
            let Trial { grown, added, .. } = if narrow.error < wide.error { narrow } else { wide };
            let better = grown.solve_best(solution.ridge);
            if better.error >= ENOUGH_PROGRESS * solution.error {
                break;
            }
            units.extend(added);
            system = grown;
            solution = better;
        }
        Self { units, weights: solution.weights, ridge: solution.ridge }
    }

    /// Learns only the weights of these units. The search for the ridge starts at `ridge`.
    pub fn with_units(units: Vec<Unit>, inputs: &[Vec<f64>], labels: &Labels, ridge: f64) -> Self {
        let mut system = System::new(labels);
        system.add(&units, inputs);
        let solution = system.solve_best(ridge);
        Self { units, weights: solution.weights, ridge: solution.ridge }
    }

    /// Its value at each of `count` points.
    pub fn predict(&self, inputs: &[Vec<f64>], count: usize) -> Vec<f64> {
        let mut sums = vec![0.0; count];
        let mut responses = vec![0.0; count];
        for (unit, weight) in self.units.iter().zip(&self.weights) {
            unit.respond(inputs, &mut responses);
            for (sum, response) in sums.iter_mut().zip(&responses) {
                *sum += weight * response;
            }
        }
        sums
    }

    /// Whether any unit varies along this input.
    pub fn uses(&self, input: usize) -> bool {
        self.units.iter().flat_map(|unit| &unit.0).any(|axis| axis.input == input)
    }
}

/// What networks that never saw a label predict for it. Their trees did not see it either, so unlike the
/// leave-one-out error this is not flattered. `folds` gives each row any number; equal numbers are held out together.
pub fn cross_validate(inputs: &[Vec<f64>], labels: &Labels, folds: &[usize]) -> Vec<f64> {
    let predict_fold = |fold: usize| {
        let (held, kept): (Vec<usize>, Vec<usize>) = (0..folds.len()).partition(|&row| folds[row] % FOLDS == fold);
        let pick = |column: &[f64], rows: &[usize]| rows.iter().map(|&row| column[row]).collect::<Vec<f64>>();
        let points = |rows: &[usize]| inputs.iter().map(|column| pick(column, rows)).collect::<Vec<_>>();
        if held.is_empty() || kept.is_empty() {
            return Vec::new();
        }
        let known = Labels { values: pick(&labels.values, &kept), certainties: pick(&labels.certainties, &kept) };
        let predicted = Network::fit(&points(&kept), &known).predict(&points(&held), held.len());
        held.into_iter().zip(predicted).collect()
    };
    let mut predictions = vec![0.0; folds.len()];
    for (row, predicted) in (0..FOLDS).into_par_iter().flat_map_iter(predict_fold).collect::<Vec<_>>() {
        predictions[row] = predicted;
    }
    predictions
}

impl Labels {
    /// The share of the labels' variance that `predictions` explain, weighted by certainty: 1 is perfect, and 0 no
    /// better than their mean. Labels that are all alike have none.
    pub fn skill(&self, predictions: &[f64]) -> Option<f64> {
        let pairs = || self.values.iter().zip(&self.certainties);
        let mean =
            pairs().map(|(value, certainty)| certainty * value).sum::<f64>() / self.certainties.iter().sum::<f64>();
        let variance: f64 = pairs().map(|(value, certainty)| certainty * (value - mean).powi(2)).sum();
        let error: f64 =
            pairs().zip(predictions).map(|((value, certainty), found)| certainty * (value - found).powi(2)).sum();
        if variance > 1e-12 { Some(1.0 - error / variance) } else { None }
    }
}

#[cfg(test)]
mod tests {
    use pcgkit_core::Rng;

    use super::*;

    fn points(inputs: usize, rows: usize, rng: &mut Rng) -> Vec<Vec<f64>> {
        (0..inputs).map(|_| (0..rows).map(|_| rng.unit()).collect()).collect()
    }

    fn certain(values: impl Iterator<Item = f64>) -> Labels {
        let values: Vec<f64> = values.collect();
        Labels { certainties: vec![1.0; values.len()], values }
    }

    #[test]
    fn four_inputs_that_matter_are_found_among_forty() {
        let mut rng = Rng::new(1);
        let truth = |x: &[Vec<f64>], row: usize| (4.0 * x[3][row]).sin() + 2.0 * x[17][row] * x[20][row] - x[38][row];
        let known = points(40, 300, &mut rng);
        let fresh = points(40, 500, &mut rng);
        let network = Network::fit(&known, &certain((0..300).map(|row| truth(&known, row) + 0.1 * rng.normal())));
        let used: Vec<usize> = (0..40).filter(|&input| network.uses(input)).collect();
        assert!([3, 17, 20, 38].iter().all(|input| used.contains(input)) && used.len() <= 5, "{used:?}");
        let skill = certain((0..500).map(|row| truth(&fresh, row))).skill(&network.predict(&fresh, 500)).unwrap();
        assert!(skill > 0.95, "{skill}");
    }

    #[test]
    fn noise_has_no_cross_validated_skill() {
        let mut rng = Rng::new(2);
        let folds: Vec<usize> = (0..100).collect();
        for _ in 0..10 {
            let inputs = points(30, 100, &mut rng);
            let labels = certain((0..100).map(|_| rng.normal()));
            let skill = labels.skill(&cross_validate(&inputs, &labels, &folds)).unwrap();
            assert!(skill < 0.1, "{skill}");
        }
    }

    #[test]
    fn conflicting_labels_settle_on_their_weighted_mean() {
        let labels = Labels { values: [1.0, -1.0].repeat(200), certainties: [1.0, 0.2].repeat(200) };
        let inputs = [vec![0.5; 400]];
        assert!((Network::fit(&inputs, &labels).predict(&inputs, 1)[0] - 0.8 / 1.2).abs() < 1e-3);
    }

    #[test]
    fn labels_that_are_all_alike_have_no_skill() {
        assert_eq!(certain([0.3; 9].into_iter()).skill(&[0.3; 9]), None);
    }
}
