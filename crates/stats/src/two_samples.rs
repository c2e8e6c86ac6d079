//! One metric in two samples: the size of the difference, and the test that suits the data.

use crate::delta::{Side, cliffs_delta};
use crate::grouped::parts;
use crate::summary::{Interval, is_rate};
use crate::{binomial, brunner_munzel};

/// A test of whether one sample tends to be greater.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Test {
    /// The permuted test on the rows.
    BrunnerMunzel,
    /// With Student's t in place of permutations, for large samples.
    BrunnerMunzelT,
    /// For rates.
    FisherExact,
    /// The permuted test on the means of the runs, where both sides have runs.
    BrunnerMunzelOfRuns,
    /// With the variance taken over units. It never says less than the test on the rows.
    BrunnerMunzelClustered,
}

/// How the first sample differs from the second.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Difference {
    /// Cliff's delta.
    pub delta: f64,
    /// Its 95% interval.
    pub interval: Option<Interval>,
    /// Two-sided. It needs two units on each side.
    pub p_value: Option<f64>,
    /// The test that gave it.
    pub test: Test,
}

/// `None` if a side has no defined value.
pub fn difference(first: Side, second: Side, permutations: usize, seed: u64) -> Option<Difference> {
    let of_rows = |permutations| difference_of_rows(first.values, second.values, permutations, seed);
    if first.units.is_none() && second.units.is_none() {
        return of_rows(permutations);
    }
    let of_units = cliffs_delta(first, second)?;
    let run_means = [first, second].map(|side| {
        let runs = side.units.filter(|units| units.weigh_equally)?;
        Some(defined(&Vec::from_iter(parts(side.values, runs).iter().map(|part| part.mean))))
    });
    // A few units may agree by chance, and that must not make them surer than all their rows would be.
    let of_rows = of_rows(if run_means.iter().all(Option::is_some) { 0 } else { permutations })?;
    let interval = of_units.interval.zip(of_rows.interval).map(|(of_units, of_rows)| of_units.hull(of_rows));
    let (p_value, test) = match run_means {
        [Some(first), Some(second)] => (permuted(&first, &second, permutations, seed), Test::BrunnerMunzelOfRuns),
        _ => (of_units.p_value.zip(of_rows.p_value).map(|(a, b)| a.max(b)), Test::BrunnerMunzelClustered),
    };
    Some(Difference { delta: of_units.delta, interval, p_value, test })
}

fn difference_of_rows(first: &[f64], second: &[f64], permutations: usize, seed: u64) -> Option<Difference> {
    let found = cliffs_delta(Side { values: first, units: None }, Side { values: second, units: None })?;
    let [first, second] = [first, second].map(defined);
    if is_rate(&first) && is_rate(&second) {
        let [first, second] = [first, second].map(|values| [values.iter().sum::<f64>() as u64, values.len() as u64]);
        let rate = |[hits, trials]: [u64; 2]| (hits as f64 / trials as f64, binomial::interval(hits, trials));
        return Some(Difference {
            delta: rate(first).0 - rate(second).0,
            interval: Some(binomial::interval_of_difference(rate(first), rate(second))),
            p_value: if permutations > 0 { Some(binomial::fisher_exact(first, second)) } else { None },
            test: Test::FisherExact,
        });
    }
    let is_large = first.len().min(second.len()) > brunner_munzel::MOST_PERMUTED;
    Some(Difference {
        delta: found.delta,
        interval: found.interval,
        p_value: permuted(&first, &second, permutations, seed),
        test: if is_large { Test::BrunnerMunzelT } else { Test::BrunnerMunzel },
    })
}

fn permuted(first: &[f64], second: &[f64], permutations: usize, seed: u64) -> Option<f64> {
    if permutations == 0 || first.len() < 2 || second.len() < 2 {
        return None;
    }
    Some(brunner_munzel::p_value(first, second, permutations, seed))
}

fn defined(values: &[f64]) -> Vec<f64> {
    values.iter().copied().filter(|value| !value.is_nan()).collect()
}
