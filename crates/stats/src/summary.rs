//! Means, spreads, quantiles and the interval of a mean. NaN stands for undefined and is left out.

use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

use crate::binomial;

/// The chance that an interval misses the truth.
pub const ALPHA: f64 = 0.05;

/// A range of numbers, both ends included. Around an estimate, it is the 95% confidence interval.
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize)]
pub struct Interval {
    /// The lower end.
    pub low: f64,
    /// The upper end.
    pub high: f64,
}

impl Interval {
    /// `centre` plus and minus `margin`, if both are numbers.
    #[doc(hidden)]
    pub fn around(centre: f64, margin: f64) -> Option<Self> {
        if (centre + margin).is_finite() { Some(Self { low: centre - margin, high: centre + margin }) } else { None }
    }

    /// Whether `number` lies in it.
    pub fn contains(&self, number: f64) -> bool {
        (self.low..=self.high).contains(&number)
    }

    /// The least interval that holds both.
    #[must_use]
    #[doc(hidden)]
    pub fn hull(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// Both ends through a function that never falls.
    #[must_use]
    #[doc(hidden)]
    pub fn map(self, function: impl Fn(f64) -> f64) -> Self {
        Self { low: function(self.low), high: function(self.high) }
    }
}

/// The defined values of a column in five numbers. Those that need more values than there are are NaN.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Summary {
    /// How many values are defined.
    pub n: usize,
    /// Their mean.
    pub mean: f64,
    /// Their sample standard deviation, over n - 1.
    pub sd: f64,
    /// The least.
    pub min: f64,
    /// The greatest.
    pub max: f64,
}

impl Summary {
    /// Summarises the values that are not NaN.
    pub fn of(values: &[f64]) -> Self {
        let defined = || values.iter().copied().filter(|value| !value.is_nan());
        // Summing offsets from one value keeps large numbers precise and a constant exact.
        let origin = defined().next().unwrap_or(f64::NAN);
        let mut n = 0;
        let mut sum = 0.0;
        let mut min = origin;
        let mut max = origin;
        for value in defined() {
            n += 1;
            sum += value - origin;
            min = if value < min { value } else { min };
            max = if value > max { value } else { max };
        }
        let mean = origin + sum / n as f64;
        let squares: f64 = defined().map(|value| (value - mean) * (value - mean)).sum();
        let sd = if n > 1 { (squares / (n - 1) as f64).sqrt() } else { f64::NAN };
        Self { n, mean, sd, min, max }
    }

    /// The standard error of the mean.
    pub fn standard_error(&self) -> f64 {
        self.sd / (self.n as f64).sqrt()
    }

    /// The 95% interval of the mean: the exact one of a rate if the metric [`is_rate`], and otherwise Student's.
    pub fn mean_interval(&self, is_rate: bool) -> Option<Interval> {
        if is_rate && self.n > 0 {
            return Some(binomial::interval((self.mean * self.n as f64).round() as u64, self.n as u64));
        }
        Interval::around(self.mean, t_critical(self.n.saturating_sub(1), ALPHA) * self.standard_error())
    }
}

/// Whether every defined value is 0 or 1, so that their mean is a rate.
pub fn is_rate(values: &[f64]) -> bool {
    values.iter().all(|&value| value == 0.0 || value == 1.0 || value.is_nan())
}

/// The number, unless it is NaN or infinite.
pub fn defined(number: f64) -> Option<f64> {
    if number.is_finite() { Some(number) } else { None }
}

/// The defined values in rising order.
pub fn sorted(values: &[f64]) -> Vec<f64> {
    let mut sorted: Vec<f64> = values.iter().copied().filter(|value| !value.is_nan()).collect();
    sorted.sort_unstable_by(f64::total_cmp);
    sorted
}

/// The quantile of sorted values, interpolated as in R's type 7 and NumPy. NaN if there are none.
pub fn quantile(sorted: &[f64], share: f64) -> f64 {
    let Some(last) = sorted.len().checked_sub(1) else { return f64::NAN };
    let position = share.clamp(0.0, 1.0) * last as f64;
    let below = sorted[position.floor() as usize];
    let above = sorted[position.ceil() as usize];
    below + position.fract() * (above - below)
}

/// The value that Student's t exceeds in size with chance `alpha`. NaN without a degree of freedom.
pub fn t_critical(freedom: usize, alpha: f64) -> f64 {
    let freedom = freedom as f64;
    let share = 1.0 - alpha / 2.0;
    if freedom <= 500.0 {
        return StudentsT::new(0.0, 1.0, freedom).map_or(f64::NAN, |t| t.inverse_cdf(share));
    }
    // Inverting the beta function is slow out here, where Fisher's expansion is exact enough.
    let z = Normal::standard().inverse_cdf(share);
    z + (z.powi(3) + z) / (4.0 * freedom) + (5.0 * z.powi(5) + 16.0 * z.powi(3) + 3.0 * z) / (96.0 * freedom * freedom)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn undefined_values_are_left_out_and_offsets_cost_no_precision() {
        let summary = Summary::of(&[1e12 + 1.0, f64::NAN, 1e12 + 2.0, 1e12 + 3.0]);
        assert_eq!(summary, Summary { n: 3, mean: 1e12 + 2.0, sd: 1.0, min: 1e12 + 1.0, max: 1e12 + 3.0 });
        assert_eq!((Summary::of(&[0.1; 7]).mean, Summary::of(&[0.1; 7]).sd), (0.1, 0.0));
    }

    #[test]
    fn too_few_values_give_no_number() {
        assert!(Summary::of(&[f64::NAN]).mean.is_nan());
        assert_eq!(Summary::of(&[1.0]).mean_interval(false), None);
    }

    #[test]
    fn a_rate_has_its_exact_interval() {
        assert!(is_rate(&[0.0, f64::NAN, 1.0]) && !is_rate(&[0.0, 0.5]));
        let interval = Summary::of(&[1.0; 15]).mean_interval(true).unwrap();
        assert!((interval.low - 0.025_f64.powf(1.0 / 15.0)).abs() < 1e-12 && interval.high == 1.0);
    }

    #[test]
    fn critical_values_equal_the_tables() {
        for (freedom, expected) in [(1, 12.706205), (10, 2.228139), (100, 1.983972), (1000, 1.962339)] {
            assert!((t_critical(freedom, 0.05) - expected).abs() < 2e-6, "{freedom}");
        }
    }

    #[test]
    fn quantiles_interpolate() {
        assert_eq!([0.0, 0.5, 0.75, 1.0].map(|share| quantile(&[1.0, 2.0, 4.0], share)), [1.0, 2.0, 3.0, 4.0]);
    }
}
