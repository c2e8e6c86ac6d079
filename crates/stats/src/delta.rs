//! Cliff's delta: P(first > second) - P(first < second), for a value of each sample.
//!
//! Its variance is Brunner and Munzel's, taken over units. The interval is made on Fisher's scale, so it stays within -1 and 1.

use statrs::distribution::{ContinuousCDF, StudentsT};

use crate::grouped::{UnitMean, Units, row_weights, two_sided_t};
use crate::summary::{ALPHA, Interval};

/// Values, which may be NaN, with their units. Without units, each value is one.
#[derive(Debug, Clone, Copy)]
pub struct Side<'a> {
    /// One for each row.
    pub values: &'a [f64],
    /// The unit of each row.
    pub units: Option<&'a Units>,
}

/// Cliff's delta with its uncertainty.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Delta {
    /// From -1 to 1.
    pub delta: f64,
    /// The 95% interval. It needs two units on each side.
    pub interval: Option<Interval>,
    /// The two-sided p-value that goes with the interval.
    pub p_value: Option<f64>,
}

/// `None` if a side has no defined value.
pub fn cliffs_delta(first: Side, second: Side) -> Option<Delta> {
    let mut of_first = UnitMean::of(&dominances(first.values, second), first.units);
    let mut of_second = UnitMean::of(&dominances(second.values, first), second.units);
    if of_first.units == 0 || of_second.units == 0 {
        return None;
    }
    let delta = of_first.mean.clamp(-1.0, 1.0) + 0.0;
    if of_first.units < 2 || of_second.units < 2 {
        return Some(Delta { delta, interval: None, p_value: None });
    }
    // Samples that do not overlap show no variance, so they are taken to be as unsure as if one pair of units did.
    let one_pair = 2.0 / (of_first.units as f64 * of_second.units as f64);
    let inner = delta.clamp(-1.0 + one_pair, 1.0 - one_pair);
    if inner != delta {
        of_first.variance = of_first.variance.max(one_pair.powi(2));
        of_second.variance = of_second.variance.max(one_pair.powi(2));
    }
    let error = (of_first.variance + of_second.variance).sqrt() / (1.0 - inner * inner);
    // With a few runs, Satterthwaite's degrees of freedom raise too many false alarms.
    let has_units = first.units.is_some() || second.units.is_some();
    let freedom = if has_units { of_first.least_freedom_with(&of_second) } else { of_first.freedom_with(&of_second) };
    let critical = StudentsT::new(0.0, 1.0, freedom.min(1e4)).map_or(f64::NAN, |t| t.inverse_cdf(1.0 - ALPHA / 2.0));
    let interval = Interval::around(inner.atanh(), critical * error).map(|interval| interval.map(f64::tanh));
    Some(Delta {
        delta,
        interval: interval.map(|interval| interval.hull(Interval { low: delta, high: delta })),
        p_value: Some(two_sided_t(inner.atanh() / error, freedom)),
    })
}

/// For each value, the share of `other` below it less the share above it.
fn dominances(values: &[f64], other: Side) -> Vec<f64> {
    let sorted = Sorted::of(other.values);
    let totals = sorted.running_totals(&row_weights(other.values, other.units));
    let dominance = |&value: &f64| if value.is_nan() { f64::NAN } else { sorted.place_of(value).dominance(&totals) };
    values.iter().map(dominance).collect()
}

/// The defined values of a column in rising order.
pub(crate) struct Sorted {
    values: Vec<f64>,
    rows: Vec<usize>,
}

/// Where a value falls among sorted ones.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    below: usize,
    at_most: usize,
}

impl Sorted {
    pub fn of(column: &[f64]) -> Self {
        let mut rows: Vec<usize> = (0..column.len()).filter(|&row| !column[row].is_nan()).collect();
        rows.sort_unstable_by(|&a, &b| column[a].total_cmp(&column[b]));
        Self { values: rows.iter().map(|&row| column[row]).collect(), rows }
    }

    pub fn place_of(&self, value: f64) -> Place {
        Place {
            below: self.values.partition_point(|&own| own < value),
            at_most: self.values.partition_point(|&own| own <= value),
        }
    }

    /// The weight of the first so many values, from none to all. `weights` has one for each row.
    pub fn running_totals(&self, weights: &[f64]) -> Vec<f64> {
        let mut totals = vec![0.0];
        let mut total = 0.0;
        for &row in &self.rows {
            total += weights[row];
            totals.push(total);
        }
        totals
    }
}

impl Place {
    pub fn dominance(self, totals: &[f64]) -> f64 {
        let whole = totals[totals.len() - 1];
        (totals[self.below] - (whole - totals[self.at_most])) / whole
    }
}

#[cfg(test)]
mod tests {
    use pcgkit_core::Rng;

    use super::*;

    fn side(values: &[f64]) -> Side<'_> {
        Side { values, units: None }
    }

    #[test]
    fn it_equals_a_count_of_all_pairs() {
        let mut rng = Rng::new(0);
        let first: Vec<f64> = (0..40).map(|_| rng.index(9) as f64).chain([f64::NAN]).collect();
        let second: Vec<f64> = (0..13).map(|_| rng.index(6) as f64).collect();
        let signs = first.iter().flat_map(|a| second.iter().map(move |b| i32::from(a > b) - i32::from(a < b)));
        let found = cliffs_delta(side(&first), side(&second)).unwrap();
        assert!((found.delta - f64::from(signs.sum::<i32>()) / 520.0).abs() < 1e-12);
    }

    #[test]
    fn samples_that_do_not_overlap_still_have_an_interval() {
        let found = cliffs_delta(side(&[5.0, 6.0, 7.0, 8.0]), side(&[1.0, 2.0, 3.0, 4.0])).unwrap();
        let interval = found.interval.unwrap();
        assert!(found.delta == 1.0 && interval.high == 1.0 && interval.low < 0.5, "{found:?}");
    }

    #[test]
    fn intervals_cover_the_truth_under_unequal_spreads() {
        let mut rng = Rng::new(1);
        // The difference is normal with mean 2 and variance 1 + 9.
        let truth = statrs::function::erf::erf(2.0 / 20_f64.sqrt());
        let is_covered = |_: &usize| {
            let first: Vec<f64> = (0..200).map(|_| 2.0 + rng.normal()).collect();
            let second: Vec<f64> = (0..15).map(|_| 3.0 * rng.normal()).collect();
            cliffs_delta(side(&first), side(&second)).unwrap().interval.unwrap().contains(truth)
        };
        let covered = (0..1000).filter(is_covered).count();
        assert!((930..=985).contains(&covered), "{covered}");
    }
}
