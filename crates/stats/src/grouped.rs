//! Values that come in units, such as the levels of one training run. Only the units are independent of each other.

use statrs::distribution::{ContinuousCDF, StudentsT};

use crate::summary::{ALPHA, Interval, Summary, is_rate, t_critical};

/// The unit of each row.
#[derive(Debug, Clone, PartialEq)]
pub struct Units {
    /// Counted from 0.
    pub of_row: Vec<u32>,
    /// How many there are.
    pub count: usize,
    /// Whether each unit counts the same, however many rows it has. Otherwise each row does.
    pub weigh_equally: bool,
}

impl Units {
    /// Numbers the labels in the order in which they first occur.
    pub fn of(labels: impl IntoIterator<Item = u32>, weigh_equally: bool) -> Self {
        let mut numbers = std::collections::HashMap::new();
        let mut of_row = Vec::new();
        for label in labels {
            let next = numbers.len() as u32;
            of_row.push(*numbers.entry(label).or_insert(next));
        }
        Self { of_row, count: numbers.len(), weigh_equally }
    }

    /// Each row by itself.
    pub fn single(rows: usize) -> Self {
        Self { of_row: (0..rows as u32).collect(), count: rows, weigh_equally: true }
    }

    /// Those of some rows.
    #[must_use]
    pub fn of_rows(&self, rows: &[usize]) -> Self {
        Self::of(rows.iter().map(|&row| self.of_row[row]), self.weigh_equally)
    }

    /// The rows of each unit.
    pub fn members(&self) -> Vec<Vec<usize>> {
        let mut members = vec![Vec::new(); self.count];
        for (row, &unit) in self.of_row.iter().enumerate() {
            members[unit as usize].push(row);
        }
        members
    }
}

/// A mean over units, with what its interval needs.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct UnitMean {
    /// The mean.
    pub mean: f64,
    /// Its squared standard error. NaN with fewer than two units.
    pub variance: f64,
    /// The units that have a value.
    pub units: usize,
}

impl UnitMean {
    /// Of values that may be NaN. Without `units`, each value is one.
    pub fn of(values: &[f64], units: Option<&Units>) -> Self {
        let Some(units) = units else {
            let summary = Summary::of(values);
            return Self { mean: summary.mean, variance: summary.standard_error().powi(2), units: summary.n };
        };
        let parts: Vec<Part> = parts(values, units).into_iter().filter(|part| part.rows > 0).collect();
        let weight = |part: &Part| if units.weigh_equally { 1.0 } else { part.rows as f64 };
        let total: f64 = parts.iter().map(weight).sum();
        // Offsets from one value keep a constant exact.
        let origin = parts.first().map_or(f64::NAN, |part| part.mean);
        let mean = origin + parts.iter().map(|part| weight(part) * (part.mean - origin)).sum::<f64>() / total;
        let squares: f64 = parts.iter().map(|part| (weight(part) / total * (part.mean - mean)).powi(2)).sum();
        let count = parts.len() as f64;
        Self {
            mean,
            variance: if count > 1.0 { squares * count / (count - 1.0) } else { f64::NAN },
            units: parts.len(),
        }
    }

    /// Student's 95% interval.
    pub fn interval(&self) -> Option<Interval> {
        Interval::around(self.mean, t_critical(self.units.saturating_sub(1), ALPHA) * self.variance.sqrt())
    }

    /// Welch's p-value for two means being equal.
    pub fn p_of_equal(&self, other: &Self) -> f64 {
        if self.mean == other.mean {
            return 1.0;
        }
        two_sided_t((self.mean - other.mean) / (self.variance + other.variance).sqrt(), self.freedom_with(other))
    }

    /// The degrees of freedom of the side with fewer units, which are safe whatever the variances.
    pub fn least_freedom_with(&self, other: &Self) -> f64 {
        self.units.min(other.units) as f64 - 1.0
    }

    /// Satterthwaite's degrees of freedom for the sum of the two variances.
    pub fn freedom_with(&self, other: &Self) -> f64 {
        let sum = self.variance + other.variance;
        let share = |own: &Self| (own.variance / sum).powi(2) / (own.units as f64 - 1.0);
        if sum > 0.0 { 1.0 / (share(self) + share(other)) } else { self.least_freedom_with(other) }
    }
}

/// The chance that Student's t is at least as large in size. It is 1 if either number is undefined.
pub fn two_sided_t(t: f64, freedom: f64) -> f64 {
    match StudentsT::new(0.0, 1.0, freedom.min(1e6)) {
        Ok(distribution) if !t.is_nan() && !freedom.is_nan() => 2.0 * distribution.cdf(-t.abs()),
        _ => 1.0,
    }
}

/// The mean and its 95% interval. That of a rate is never narrower than the exact one of its rows.
pub fn mean_and_interval(values: &[f64], units: Option<&Units>, may_be_a_rate: bool) -> (f64, Option<Interval>) {
    let summary = Summary::of(values);
    let is_rate = may_be_a_rate && is_rate(values);
    let of_rows = summary.mean_interval(is_rate);
    if units.is_none() {
        return (summary.mean, of_rows);
    }
    let estimate = UnitMean::of(values, units);
    let interval = match (estimate.interval(), of_rows) {
        (Some(of_units), Some(exact)) if is_rate => Some(of_units.hull(exact).map(|end| end.clamp(0.0, 1.0))),
        (of_units, _) => of_units,
    };
    (estimate.mean, interval)
}

/// The defined values of one unit.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Part {
    /// How many there are.
    pub rows: usize,
    /// NaN if there are none.
    pub mean: f64,
}

/// One part for each unit.
pub fn parts(values: &[f64], units: &Units) -> Vec<Part> {
    let origin = values.iter().copied().find(|value| !value.is_nan()).unwrap_or(0.0);
    let mut sums = vec![0.0; units.count];
    let mut rows = vec![0; units.count];
    for (&value, &unit) in values.iter().zip(&units.of_row).filter(|(value, _)| !value.is_nan()) {
        sums[unit as usize] += value - origin;
        rows[unit as usize] += 1;
    }
    sums.into_iter().zip(rows).map(|(sum, rows)| Part { rows, mean: origin + sum / rows as f64 }).collect()
}

/// The share of each row in a mean, which is 0 where its value is NaN.
pub fn row_weights(values: &[f64], units: Option<&Units>) -> Vec<f64> {
    let mut weights: Vec<f64> = values.iter().map(|value| f64::from(!value.is_nan())).collect();
    if let Some(units) = units.filter(|units| units.weigh_equally) {
        let parts = parts(values, units);
        for (weight, &unit) in weights.iter_mut().zip(&units.of_row) {
            *weight /= parts[unit as usize].rows.max(1) as f64;
        }
    }
    let total: f64 = weights.iter().sum();
    weights.into_iter().map(|weight| weight / total).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_give_the_interval_of_their_means() {
        let values = [1.0, 3.0, 10.0, f64::NAN, 5.0, 6.0, 7.0];
        let (mean, interval) = mean_and_interval(&values, Some(&Units::of([7, 7, 3, 3, 9, 9, 9], true)), true);
        let expected = Summary::of(&[2.0, 10.0, 6.0]).mean_interval(false).unwrap();
        assert_eq!(mean, 6.0);
        assert!((interval.unwrap().low - expected.low).abs() < 1e-12);
    }

    #[test]
    fn pieces_keep_the_mean_of_all_rows() {
        let units = Units::of([0, 0, 0, 1], false);
        assert_eq!(UnitMean::of(&[1.0, 1.0, 1.0, 5.0], Some(&units)), UnitMean { mean: 2.0, variance: 2.25, units: 2 });
    }

    #[test]
    fn runs_that_all_win_leave_room_for_a_loss() {
        let (_, interval) = mean_and_interval(&[1.0; 6], Some(&Units::of([0, 0, 1, 1, 2, 2], true)), true);
        assert!((interval.unwrap().low - 0.025_f64.powf(1.0 / 6.0)).abs() < 1e-12);
    }
}
