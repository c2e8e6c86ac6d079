//! Which rows of the baseline and of today come from one seed, and whether a test gains by knowing that.

use pcgkit_stats::summary::Summary;
use rustc_hash::FxHashMap;

use super::columns::TestColumn;
use crate::Samples;

/// Chance gives a correlation this many standard errors from 0 in 3 of 1,000 cases.
const CLEAR_CORRELATION: f64 = 3.0;
/// A correlation as high as this counts as clear, however few the pairs.
const HIGH_CORRELATION: f64 = 0.9;

/// The rows that share a seed, as their places in the baseline and in today's samples.
#[derive(Default)]
pub(super) struct Pairs {
    pub before: Vec<usize>,
    pub after: Vec<usize>,
}

impl Pairs {
    /// There are none if either side repeats a seed, as a sweep does, or if most rows of the smaller have no partner.
    pub fn by_seed(baseline: &Samples, current: &Samples) -> Self {
        let (Some(earlier), Some(later)) = (rows_by_seed(baseline), rows_by_seed(current)) else {
            return Self::default();
        };
        let mut pairs: Vec<(usize, usize)> =
            earlier.iter().filter_map(|(seed, &before)| Some((before, *later.get(seed)?))).collect();
        if 2 * pairs.len() < baseline.len().min(current.len()).max(3) {
            return Self::default();
        }
        pairs.sort_unstable();
        let (before, after) = pairs.into_iter().unzip();
        Self { before, after }
    }

    pub fn len(&self) -> usize {
        self.before.len()
    }

    /// Whether these columns, which hold the pairs alone, make a stronger test than all `rows` of both sides would.
    ///
    /// They do not if the seed no longer decides the output, or if they are loosely alike and leave out many rows.
    /// Swapping the sides of a pair never changes the answer, so asking costs the test nothing of its level.
    pub fn are_worth_using(&self, columns: &[TestColumn], rows: [usize; 2]) -> bool {
        let pairs = self.len() as f64;
        let clear = (CLEAR_CORRELATION / pairs.sqrt()).min(HIGH_CORRELATION);
        let has_all_rows = rows == [self.len(); 2];
        // At this correlation, a difference of means has the same variance either way.
        let break_even = 1.0 - pairs / 2.0 * (1.0 / rows[0] as f64 + 1.0 / rows[1] as f64);
        let gains = |column: &TestColumn| {
            let correlation = correlation(column);
            let is_unchanged = correlation == 1.0;
            correlation <= -clear || (correlation >= clear.max(break_even) && (has_all_rows || !is_unchanged))
        };
        self.len() > 0 && columns.iter().any(gains)
    }
}

fn rows_by_seed(samples: &Samples) -> Option<FxHashMap<u64, usize>> {
    let mut rows = FxHashMap::default();
    for row in 0..samples.len() {
        let seed = samples.seed(row).map(f64::from).or_else(|| samples.recorded_seed(row))?;
        if seed.fract() != 0.0 || rows.insert(seed as i64 as u64, row).is_some() {
            return None;
        }
    }
    Some(rows)
}

/// The correlation inside the pairs that are defined, about the mean of both sides. NaN for a constant.
fn correlation(column: &TestColumn) -> f64 {
    let pairs = column.before.iter().zip(&column.after).filter(|(before, after)| !(*before - *after).is_nan());
    let values: Vec<f64> = pairs.flat_map(|(&before, &after)| [before, after]).collect();
    let squares: f64 = values.chunks(2).map(|pair| (pair[0] - pair[1]).powi(2)).sum();
    1.0 - squares / (values.len() as f64 * Summary::of(&values).sd.powi(2))
}
