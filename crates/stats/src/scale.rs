//! Puts metrics in common units before distances are taken.

/// Whose standard deviation is the unit of each metric.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Scale {
    /// That of both samples together. No permutation changes it, so permutation tests stay exact.
    Pooled,
    /// That of the reference, so that all candidates share one scale.
    Reference,
    /// None: the metrics keep their own units.
    None,
}

/// Two samples in common units, as one column per metric.
#[derive(Debug, Clone, PartialEq)]
pub struct Standardised {
    /// The first sample.
    pub reference: Vec<Vec<f64>>,
    /// The second sample.
    pub candidate: Vec<Vec<f64>>,
    /// What each metric was divided by.
    pub units: Vec<f64>,
    /// The metrics with one value throughout. Their columns are all 0, which leaves them out of any distance.
    pub constant: Vec<usize>,
    /// The metrics that were pooled under [`Scale::Reference`], because only the candidate varies in them.
    pub pooled_instead: Vec<usize>,
}

/// Centres each metric and divides it by its sample standard deviation. The values must be finite.
pub fn standardise(reference: &[impl AsRef<[f64]>], candidate: &[impl AsRef<[f64]>], scale: Scale) -> Standardised {
    let mut scaled =
        Standardised { reference: vec![], candidate: vec![], units: vec![], constant: vec![], pooled_instead: vec![] };
    for (metric, (a, b)) in reference.iter().zip(candidate).enumerate() {
        let a = a.as_ref();
        let b = b.as_ref();
        let (centre, unit) = match (scale, centre_and_spread(&[a, b].concat())) {
            (_, None) => {
                scaled.constant.push(metric);
                (a.iter().chain(b).next().copied().unwrap_or(0.0), 1.0)
            }
            (Scale::None, _) => (0.0, 1.0),
            (Scale::Pooled, Some(pooled)) => pooled,
            (Scale::Reference, Some(pooled)) => centre_and_spread(a).unwrap_or_else(|| {
                scaled.pooled_instead.push(metric);
                pooled
            }),
        };
        scaled.reference.push(a.iter().map(|value| (value - centre) / unit).collect());
        scaled.candidate.push(b.iter().map(|value| (value - centre) / unit).collect());
        scaled.units.push(unit);
    }
    scaled
}

/// The mean and the sample standard deviation, unless the values are all equal but for rounding.
///
/// It works on offsets from the first value, as shares of the largest, so neither 1e9 ± 1 nor 1e200 loses digits.
pub(crate) fn centre_and_spread(values: &[f64]) -> Option<(f64, f64)> {
    let first = *values.first()?;
    let count = values.len() as f64;
    let reach = values.iter().map(|value| (value - first).abs()).fold(0.0, f64::max);
    if reach <= 4.0 * f64::EPSILON * first.abs() {
        return None;
    }
    let offsets = || values.iter().map(|value| (value - first) / reach);
    let mean = offsets().sum::<f64>() / count;
    let variance = offsets().map(|offset| (offset - mean).powi(2)).sum::<f64>() / (count - 1.0);
    Some((first + mean * reach, variance.sqrt() * reach))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_constant_metric_is_named_and_adds_no_distance() {
        let scaled = standardise(&[[0.1, 0.1], [0.0, 2.0]], &[[0.1], [1.0]], Scale::Pooled);
        assert_eq!(scaled.constant, [0]);
        assert_eq!((scaled.reference, scaled.candidate), (vec![vec![0.0, 0.0], vec![-1.0, 1.0]], vec![vec![0.0]; 2]));
    }

    #[test]
    fn rounding_noise_is_not_blown_up_to_unit_variance() {
        assert_eq!(centre_and_spread(&[0.3, 0.1 + 0.2]), None);
    }

    #[test]
    fn a_difference_in_a_metric_that_is_constant_in_the_reference_is_kept() {
        let scaled = standardise(&[[1.0; 3], [0.0, 2.0, 4.0]], &[[5.0], [8.0]], Scale::Reference);
        assert_eq!((scaled.pooled_instead, scaled.units), (vec![0], vec![2.0, 2.0]));
        assert_eq!(scaled.candidate, [[1.5], [3.0]]);
    }
}
