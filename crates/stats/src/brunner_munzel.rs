//! Whether one sample tends to have greater values than another, whatever their spreads.
//!
//! This is the permutation test of Neubert and Brunner, "A Studentized Permutation Test for the Non-Parametric
//! Behrens-Fisher Problem". The values are sorted once, and a permutation then costs only as much as the smaller sample.

use crate::grouped::{UnitMean, two_sided_t};
use crate::subsets;

/// Where both samples are larger, Student's t stands in for the permutations.
pub const MOST_PERMUTED: usize = 2000;
/// Statistics that differ by less than this share are equal but for rounding.
const TIE: f64 = 1e-10;

/// The two-sided p-value, which is twice the smaller tail. Each sample needs two values, and none may be NaN.
pub fn p_value(first: &[f64], second: &[f64], permutations: usize, seed: u64) -> f64 {
    let [small, large] = if first.len() <= second.len() { [first, second] } else { [second, first] };
    let (pool, members) = Pool::new(small, large);
    let [of_small, of_large] = pool.placements(&members);
    let observed = statistic(&of_small, &of_large);
    if small.len() > MOST_PERMUTED {
        return two_sided_t(observed, of_small.freedom_with(&of_large));
    }
    let slack = if observed.is_finite() { TIE * observed.abs().max(1.0) } else { 0.0 };
    let mut at_most = 0;
    let mut at_least = 0;
    let seen = subsets::visit(small.len(), pool.ties.len(), permutations, seed, |members| {
        let [of_small, of_large] = pool.placements(members);
        let permuted = statistic(&of_small, &of_large);
        at_most += usize::from(permuted <= observed + slack);
        at_least += usize::from(permuted >= observed - slack);
    });
    (2.0 * seen.p_value(at_most.min(at_least))).min(1.0)
}

/// Infinite for samples that do not overlap.
fn statistic(of_small: &UnitMean, of_large: &UnitMean) -> f64 {
    if of_small.mean == 0.5 { 0.0 } else { (of_small.mean - 0.5) / (of_small.variance + of_large.variance).sqrt() }
}

/// Both samples in rising order.
struct Pool {
    /// For each place, the places that have the same value.
    ties: Vec<std::ops::Range<u32>>,
}

impl Pool {
    /// Also gives the places of the small sample.
    fn new(small: &[f64], large: &[f64]) -> (Self, Vec<usize>) {
        let marked = |values: &[f64], is_small| Vec::from_iter(values.iter().map(|&value| (value + 0.0, is_small)));
        let mut all = [marked(small, true), marked(large, false)].concat();
        all.sort_unstable_by(|(a, _), (b, _)| a.total_cmp(b));
        let mut ties = Vec::with_capacity(all.len());
        for tied in all.chunk_by(|(a, _), (b, _)| a == b) {
            let places = ties.len() as u32..(ties.len() + tied.len()) as u32;
            ties.extend(std::iter::repeat_n(places, tied.len()));
        }
        let members = (0..all.len()).filter(|&place| all[place].1).collect();
        (Self { ties }, members)
    }

    /// For each side, the mean share of the other side that lies below one of its values. A tie counts half.
    fn placements(&self, members: &[usize]) -> [UnitMean; 2] {
        let mut small = Sums::default();
        let mut large = Sums::default();
        let mut members_below = 0;
        let mut done = 0;
        while members_below < members.len() {
            let tied = &self.ties[members[members_below]];
            let [start, end] = [tied.start, tied.end].map(|place| place as usize);
            let own = members[members_below..].iter().take_while(|&&member| member < end).count();
            let others = end - start - own;
            small.add(own, 2 * (start - members_below) + others);
            large.add(start - done, 2 * members_below);
            large.add(others, 2 * members_below + own);
            members_below += own;
            done = end;
        }
        large.add(self.ties.len() - done, 2 * members_below);
        let rest = self.ties.len() - members.len();
        [small.as_shares(members.len(), rest), large.as_shares(rest, members.len())]
    }
}

/// Of doubled placements, which are whole numbers, so that equal statistics come out equal.
#[derive(Default)]
struct Sums {
    sum: u64,
    squares: u128,
}

impl Sums {
    #[inline]
    fn add(&mut self, times: usize, placement: usize) {
        let product = times as u64 * placement as u64;
        self.sum += product;
        self.squares += u128::from(product) * placement as u128;
    }

    fn as_shares(&self, own: usize, other: usize) -> UnitMean {
        let spread = (own as u128 * self.squares - u128::from(self.sum).pow(2)) as f64;
        let whole = 2.0 * own as f64 * other as f64;
        UnitMean { mean: self.sum as f64 / whole, variance: spread / (own as f64 - 1.0) / (whole * whole), units: own }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The example of Brunner and Munzel's paper, with SciPy's statistic and its p-value from Student's t.
    #[test]
    fn the_statistic_equals_scipys() {
        let first = [1, 2, 1, 1, 1, 1, 1, 1, 1, 1, 2, 4, 1, 1].map(f64::from);
        let second = [3, 3, 4, 3, 1, 2, 3, 1, 1, 5, 4].map(f64::from);
        let (pool, members) = Pool::new(&second, &first);
        let [of_small, of_large] = pool.placements(&members);
        let found = statistic(&of_small, &of_large);
        assert!((found - 3.1374674823029505).abs() < 1e-12);
        assert!((two_sided_t(found, of_small.freedom_with(&of_large)) - 0.005786208666151538).abs() < 1e-9);
    }

    #[test]
    fn samples_that_do_not_overlap_get_the_least_p_value_and_constants_the_greatest() {
        assert_eq!(p_value(&[1.0, 2.0, 3.0], &[4.0, 5.0, 6.0, 7.0], 999, 0), 2.0 / 35.0);
        assert_eq!(p_value(&[2.0; 30], &[2.0; 40], 999, 0), 1.0);
    }
}
