//! The energy test where rows come in units, such as training runs.
//!
//! The energy distance is the squared distance between the means of two samples in a certain space. So each unit has a
//! mean there, and the two sides can be compared as Welch compares two means.

use multiversion::multiversion;
use rayon::prelude::*;

use crate::grouped::{UnitMean, Units, two_sided_t};
use crate::subsets;

/// With more runs in all, their table of distances would be large, and Welch's way is accurate.
const MOST_PERMUTED_RUNS: usize = 200;

/// Complete rows, as one column per metric.
#[derive(Debug, Clone, Copy)]
pub struct Sample<'a> {
    /// The values.
    pub columns: &'a [&'a [f64]],
    /// Without them, each row is a unit.
    pub units: Option<&'a Units>,
}

/// The p-value from dealing whole runs to the two sides, if both have runs.
pub fn p_of_runs(first: Sample, second: Sample, permutations: usize, seed: u64) -> Option<f64> {
    let [Some(own), Some(other)] = [first, second].map(|side| side.units.filter(|units| units.weigh_equally)) else {
        return None;
    };
    let count = own.count + other.count;
    if count > MOST_PERMUTED_RUNS || own.count < 2 || other.count < 2 {
        return None;
    }
    let runs = [split(first.columns, own), split(second.columns, other)].concat();
    let row = |run: usize| Vec::from_iter(runs[..run].iter().map(|earlier| mean_distance(&runs[run], earlier)));
    let between: Vec<Vec<f64>> = (0..count).into_par_iter().map(row).collect();
    // No run is paired with itself, so this is 0 on average for runs of one model.
    let statistic = |members: &[usize]| {
        let [of_first, of_second] = [own.count, other.count].map(|runs| runs as f64);
        let weights = [
            -2.0 / (of_second * (of_second - 1.0)),
            2.0 / (of_first * of_second),
            -2.0 / (of_first * (of_first - 1.0)),
        ];
        let mut is_first = vec![0; count];
        for &member in members {
            is_first[member] = 1;
        }
        let of_run = |run: usize| -> f64 {
            between[run]
                .iter()
                .zip(&is_first)
                .map(|(distance, earlier)| distance * weights[is_first[run] + earlier])
                .sum()
        };
        (0..count).map(of_run).sum::<f64>()
    };
    let threshold = statistic(&Vec::from_iter(0..own.count)) - 1e-11 * between[1][0];
    let mut as_far = 0;
    let seen = subsets::visit(own.count, count, permutations, seed, |members| {
        as_far += usize::from(statistic(members) >= threshold);
    });
    Some(seen.p_value(as_far))
}

/// The p-value of an `energy_distance` against the spread of the units of each side.
///
/// It takes all spread to lie along one direction. Székely and Bakirov, "Extremal Probabilities for Gaussian Quadratic
/// Forms", show that case to have the longest tail, so this errs on the safe side.
pub fn p_of_units(first: Sample, second: Sample, energy_distance: f64) -> f64 {
    let [first, second] = [first, second].map(spread);
    two_sided_t((energy_distance / (first.variance + second.variance)).sqrt(), first.least_freedom_with(&second))
}

/// The variance of the sample's mean, from the energy distance between each unit and the whole.
fn spread(sample: Sample) -> UnitMean {
    let whole: Vec<Vec<f64>> = sample.columns.iter().map(|column| column.to_vec()).collect();
    let rows = whole[0].len();
    let Some(units) = sample.units else {
        return UnitMean { mean: 0.0, variance: mean_distance(&whole, &whole) / (rows as f64 - 1.0), units: rows };
    };
    let parts = split(sample.columns, units);
    let share = |part: &Vec<Vec<f64>>| part[0].len() as f64 / rows as f64;
    let to_whole: Vec<f64> = parts.par_iter().map(|part| mean_distance(part, &whole)).collect();
    let within_whole: f64 = parts.iter().zip(&to_whole).map(|(part, distance)| share(part) * distance).sum();
    let square = |(part, to_whole): (&Vec<Vec<f64>>, &f64)| {
        share(part).powi(2) * (2.0 * to_whole - mean_distance(part, part) - within_whole).max(0.0)
    };
    let count = units.count as f64;
    UnitMean {
        mean: 0.0,
        variance: parts.iter().zip(&to_whole).map(square).sum::<f64>() * count / (count - 1.0),
        units: units.count,
    }
}

/// The columns of each unit.
fn split(columns: &[&[f64]], units: &Units) -> Vec<Vec<Vec<f64>>> {
    let of_unit =
        |rows: Vec<usize>| columns.iter().map(|column| rows.iter().map(|&row| column[row]).collect()).collect();
    units.members().into_iter().map(of_unit).collect()
}

fn mean_distance(from: &[Vec<f64>], to: &[Vec<f64>]) -> f64 {
    let sums: Vec<f64> =
        (0..from[0].len()).into_par_iter().with_min_len(64).map(|row| summed_distance(from, row, to)).collect();
    sums.iter().sum::<f64>() / (from[0].len() * to[0].len()) as f64
}

#[multiversion(targets("x86_64+avx2"))]
fn summed_distance(from: &[Vec<f64>], row: usize, to: &[Vec<f64>]) -> f64 {
    const STRETCH: usize = 64;
    let mut sums = [0.0; STRETCH];
    for start in (0..to[0].len()).step_by(STRETCH) {
        let mut squares = [0.0_f64; STRETCH];
        for (own, others) in from.iter().zip(to) {
            let own = own[row];
            for (square, other) in squares.iter_mut().zip(&others[start..]) {
                *square += (own - other) * (own - other);
            }
        }
        for (sum, square) in sums.iter_mut().zip(squares) {
            *sum += square.sqrt();
        }
    }
    sums.iter().sum()
}
