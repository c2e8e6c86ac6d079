//! One metric's values, with what bandwidth rules need to know of them.

use crate::scale::centre_and_spread;
use crate::summary::sorted;

/// Finite values that are not all equal.
#[derive(Debug, Clone)]
pub struct Variable<'a> {
    pub(super) values: &'a [f64],
    pub(super) mean: f64,
    pub(super) sd: f64,
    pub(super) min: f64,
    pub(super) max: f64,
    /// The least possible value, which may be infinite.
    pub(super) floor: f64,
    /// The greatest possible value, which may be infinite.
    pub(super) ceiling: f64,
    /// The spacing of values that lie on a lattice, as counts do.
    pub(super) step: Option<f64>,
}

impl<'a> Variable<'a> {
    /// `None` if the values, which must be finite, are all equal: they have a spike, not a density.
    ///
    /// A bound that some value breaks is ignored.
    pub fn new(values: &'a [f64], at_least: Option<f64>, at_most: Option<f64>) -> Option<Self> {
        let (mean, sd) = centre_and_spread(values)?;
        let mut min = f64::MAX;
        let mut max = f64::MIN;
        for &value in values {
            min = if value < min { value } else { min };
            max = if value > max { value } else { max };
        }
        let floor = at_least.filter(|&bound| bound <= min).unwrap_or(f64::NEG_INFINITY);
        let ceiling = at_most.filter(|&bound| bound >= max).unwrap_or(f64::INFINITY);
        Some(Self { values, mean, sd, min, max, floor, ceiling, step: lattice_step(values) })
    }

    /// Pearson's correlation with another variable.
    pub(super) fn correlation(&self, other: &Self) -> f64 {
        let products = self.values.iter().zip(other.values).map(|(&x, &y)| self.score(x) * other.score(y));
        (products.sum::<f64>() / (self.values.len() - 1) as f64).clamp(-1.0, 1.0)
    }

    /// Standard deviations from the mean.
    pub(super) fn score(&self, value: f64) -> f64 {
        (value - self.mean) / self.sd
    }
}

/// The spacing of the values, if some of them repeat and all lie whole steps apart.
pub fn lattice_step(values: &[f64]) -> Option<f64> {
    // Most columns are continuous, which their first rows show without sorting the rest.
    const FIRST_ROWS: usize = 2000;
    if values.len() > FIRST_ROWS && sorted(&values[..FIRST_ROWS]).windows(2).all(|pair| pair[0] < pair[1]) {
        return None;
    }
    let sorted = sorted(values);
    let noise = 1e-12 * (sorted.last()? - sorted[0]);
    let gaps: Vec<f64> = sorted.windows(2).map(|pair| pair[1] - pair[0]).filter(|&gap| gap > noise).collect();
    if gaps.len() + 1 == sorted.len() {
        return None;
    }
    let smallest = gaps.iter().copied().reduce(f64::min)?;
    // The slack admits fractions that were written with few digits.
    let fits = |step: f64| gaps.iter().all(|gap| (gap / step - (gap / step).round()).abs() < 0.05);
    (1..=4).map(|parts| smallest / f64::from(parts)).find(|&step| fits(step))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lattices_are_found_in_any_units_and_only_where_values_repeat() {
        assert_eq!(lattice_step(&[0.0, 2.0, 2.0, 5.0]), Some(1.0));
        assert_eq!(lattice_step(&[0.25, 0.25, 0.75, 1.75]), Some(0.5));
        assert_eq!(lattice_step(&[0.0, 1.0, 2.0]), None);
        assert_eq!(lattice_step(&[0.0, 0.0, 1.0, 2.137]), None);
        assert_eq!(lattice_step(&[3.0, 3.0]), None);
    }
}
