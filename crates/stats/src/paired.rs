//! The mean difference within pairs, gathered one pair at a time.

use statrs::distribution::{Binomial, ContinuousCDF, DiscreteCDF, StudentsT};

use crate::binomial;
use crate::summary::{ALPHA, Interval, t_critical};

/// A mean and the squares about it, by Welford's method.
#[derive(Debug, Clone, Copy, Default)]
struct Moments {
    mean: f64,
    squares: f64,
}

impl Moments {
    /// `share` is 1 over the number of values, with this one.
    fn add(&mut self, value: f64, share: f64) {
        let deviation = value - self.mean;
        self.mean += deviation * share;
        self.squares += deviation * (value - self.mean);
    }
}

/// Values before and after.
#[derive(Debug, Clone, Copy, Default)]
pub struct Paired {
    /// The pairs in which both are defined.
    pub n: usize,
    /// Those in which the second is the greater.
    pub rises: usize,
    /// Those in which the first is.
    pub falls: usize,
    before: Moments,
    after: Moments,
    difference: Moments,
    is_no_rate: bool,
}

impl Paired {
    /// Adds pairs, but for those with a NaN.
    pub fn add(&mut self, before: &[f64], after: &[f64]) {
        for (&before, &after) in before.iter().zip(after).filter(|(before, after)| !(*before - *after).is_nan()) {
            self.n += 1;
            let share = 1.0 / self.n as f64;
            self.before.add(before, share);
            self.after.add(after, share);
            self.difference.add(after - before, share);
            self.rises += usize::from(after > before);
            self.falls += usize::from(after < before);
            self.is_no_rate |= [before, after].iter().any(|&value| value != 0.0 && value != 1.0);
        }
    }

    /// The means before and after. NaN without a pair.
    pub fn means(&self) -> [f64; 2] {
        if self.n == 0 { [f64::NAN; 2] } else { [self.before.mean, self.after.mean] }
    }

    /// The mean of after less before. NaN without a pair.
    pub fn difference(&self) -> f64 {
        if !self.is_no_rate {
            return (self.rises as f64 - self.falls as f64) / self.n as f64;
        }
        self.difference.mean
    }

    /// The variance of the differences over that which unrelated values would have. NaN for constants.
    pub fn unrelatedness(&self) -> f64 {
        self.difference.squares / (self.before.squares + self.after.squares)
    }

    fn standard_error(&self) -> f64 {
        (self.difference.squares / (self.n as f64 - 1.0) / self.n as f64).sqrt()
    }

    /// Student's 95% interval, or for values that are only 0 or 1, that made of the exact ones of rises and falls.
    pub fn interval(&self) -> Option<Interval> {
        if self.is_no_rate {
            return Interval::around(self.difference(), t_critical(self.n - 1, ALPHA) * self.standard_error());
        }
        if self.n == 0 {
            return None;
        }
        let rate = |count: usize| (count as f64 / self.n as f64, binomial::interval(count as u64, self.n as u64));
        Some(binomial::interval_of_difference(rate(self.rises), rate(self.falls)))
    }

    /// Two-sided, for no difference: by Student's test, or by the exact test of signs for a rate or a constant difference.
    pub fn p_value(&self) -> f64 {
        let t = self.difference() / self.standard_error();
        if self.is_no_rate
            && t.is_finite()
            && let Ok(student) = StudentsT::new(0.0, 1.0, self.n as f64 - 1.0)
        {
            return 2.0 * student.sf(t.abs());
        }
        let fewer = self.rises.min(self.falls) as u64;
        Binomial::new(0.5, (self.rises + self.falls) as u64).map_or(1.0, |signs| (2.0 * signs.cdf(fewer)).min(1.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn students_sleep_data_give_the_published_interval() {
        let mut paired = Paired::default();
        paired.add(&[0.7, -1.6, -0.2, -1.2, -0.1, f64::NAN], &[1.9, 0.8, 1.1, 0.1, -0.1, 9.0]);
        paired.add(&[3.4, 3.7, 0.8, 0.0, 2.0], &[4.4, 5.5, 1.6, 4.6, 3.4]);
        let interval = paired.interval().unwrap();
        let found = [paired.difference(), interval.low, interval.high, paired.p_value()];
        for (found, expected) in found.into_iter().zip([1.58, 0.700_114, 2.459_886, 0.002_833]) {
            assert!((found - expected).abs() < 1e-6, "{found} for {expected}");
        }
    }

    #[test]
    fn a_rate_is_judged_by_the_pairs_that_differ() {
        let mut paired = Paired::default();
        paired.add(&[1.0; 100], &[[0.0; 6].as_slice(), &[1.0; 94]].concat());
        assert_eq!(paired.difference(), -0.06);
        assert!((paired.p_value() - 2.0 / 64.0).abs() < 1e-12);
        assert_eq!(Paired::default().p_value(), 1.0);
    }
}
