//! Error bars for any function of means that share their seeds.
//!
//! Every cell of a sweep is sampled with the same seeds, so the errors of its means are correlated.
//! Leaving out a group of seeds from all cells at once keeps that correlation, whatever the statistic
//! and whichever samples are undefined. See Efron and Tibshirani, "An Introduction to the Bootstrap",
//! chapter 11.

use crate::summary::{ALPHA, Interval, Summary, t_critical};

/// More groups than this would narrow an interval by under 1%.
const MOST_GROUPS: usize = 100;

/// The means of some cells, and what they become without each group of seeds.
#[derive(Debug, Clone)]
pub struct Jackknife {
    means: Vec<f64>,
    without: Vec<Vec<f64>>,
}

/// A statistic with its error.
#[derive(Debug, Clone, Copy)]
pub struct Estimate {
    /// The statistic of the means.
    pub value: f64,
    /// The same without its first-order bias. For a sum of squares, that removes the noise exactly.
    pub corrected: f64,
    /// The standard error; NaN with a single seed.
    pub error: f64,
}

/// The defined values of one cell in one group of seeds.
#[derive(Clone, Copy, Default)]
struct GroupTotal {
    /// The sum of their differences from the cell's mean.
    offset: f64,
    count: usize,
}

impl Jackknife {
    /// Each cell holds one value per seed, in the same order, with NaN for undefined.
    pub fn new(cells: &[&[f64]]) -> Self {
        Self::with_groups(cells, MOST_GROUPS)
    }

    /// As [`Jackknife::new`], with each seed a group of its own unless that would make more than `most`.
    pub(crate) fn with_groups(cells: &[&[f64]], most: usize) -> Self {
        let groups = cells.first().map_or(0, |cell| cell.len()).min(most);
        let means: Vec<f64> = cells.iter().map(|cell| Summary::of(cell).mean).collect();
        let mut without = vec![means.clone(); groups];
        for (index, cell) in cells.iter().enumerate() {
            let mut totals = vec![GroupTotal::default(); groups];
            for round in cell.chunks(groups.max(1)) {
                for (total, value) in totals.iter_mut().zip(round) {
                    if !value.is_nan() {
                        total.offset += value - means[index];
                        total.count += 1;
                    }
                }
            }
            let n: usize = totals.iter().map(|total| total.count).sum();
            for (means, total) in without.iter_mut().zip(totals) {
                // A cell defined in one group only keeps its mean, so that it leaves no hole in the statistic.
                if total.count < n {
                    means[index] -= total.offset / (n - total.count) as f64;
                }
            }
        }
        Self { means, without }
    }

    /// The mean of each cell; NaN where no value is defined.
    pub fn means(&self) -> &[f64] {
        &self.means
    }

    /// The means without each group in turn.
    pub fn leave_outs(&self) -> &[Vec<f64>] {
        &self.without
    }

    /// A function of the means, with its bias and error.
    pub fn estimate(&self, statistic: impl Fn(&[f64]) -> f64) -> Estimate {
        let values: Vec<f64> = self.without.iter().map(|means| statistic(means)).collect();
        Estimate::from_leave_outs(statistic(&self.means), &values)
    }

    /// How many standard errors chance exceeds with probability `alpha`.
    pub fn critical(&self, alpha: f64) -> f64 {
        t_critical(self.without.len().saturating_sub(1), alpha)
    }

    /// The 95% interval of a function of the means, centred on its corrected value.
    pub fn interval(&self, statistic: impl Fn(&[f64]) -> f64) -> Option<Interval> {
        let Estimate { corrected, error, .. } = self.estimate(statistic);
        Interval::around(corrected, self.critical(ALPHA) * error)
    }
}

impl Estimate {
    /// From a statistic of all the data, and of the data without each group in turn.
    pub(crate) fn from_leave_outs(value: f64, without: &[f64]) -> Self {
        let spread = Summary::of(without);
        let groups = without.len() as f64;
        let error = if spread.n == without.len() { spread.sd * (groups - 1.0) / groups.sqrt() } else { f64::NAN };
        Self { value, corrected: value - (groups - 1.0) * (spread.mean - value), error }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_difference_has_the_error_of_the_paired_t_test() {
        let a = [1.0, 5.0, 2.0, 9.0, 4.0];
        let b = [2.0, 5.5, 3.5, 9.0, 6.0];
        let paired = Summary::of(&[1.0, 0.5, 1.5, 0.0, 2.0]).mean_interval(false).unwrap();
        let found = Jackknife::new(&[&a, &b]).interval(|means| means[1] - means[0]).unwrap();
        assert!((found.low - paired.low).abs() < 1e-12 && (found.high - paired.high).abs() < 1e-12);
    }

    #[test]
    fn a_squared_mean_loses_exactly_its_noise() {
        let values = [1.0, 5.0, 2.0, 9.0, 4.0];
        let summary = Summary::of(&values);
        let corrected = Jackknife::new(&[&values]).estimate(|means| means[0] * means[0]).corrected;
        assert!((corrected - (summary.mean.powi(2) - summary.standard_error().powi(2))).abs() < 1e-12);
    }

    #[test]
    fn one_seed_gives_no_interval() {
        assert_eq!(Jackknife::new(&[&[1.0]]).interval(|means| means[0]), None);
    }
}
