//! The two-sample energy test of Székely and Rizzo, "Testing for Equal Distributions in High Dimension".
//!
//! The statistic needs the sums of distances within each sample and between the two. Once every row's
//! summed distance to all others is known, all three follow from the sum within the *smaller* sample,
//! so that is all that a permutation has to compute. Where even that is much, `tables.rs` estimates it
//! for all permutations at once, and only those too close to call are computed exactly. The p-value
//! is the same either way. No n x n matrix is ever held.

mod cost;
mod group;
mod points;
mod pool;
mod tables;
pub mod units;

use pcgkit_core::{Result, Rng, bail};
use rayon::prelude::*;

use crate::meter::Meter;
use cost::Size;
use group::Group;
use pool::Pool;

/// Statistics that differ by less than this share of the mean distance are equal but for rounding.
const TIE: f64 = 1e-11;
/// Permutations that are held at once.
const BATCH: usize = 1024;
/// Work that costs less, which is about a tenth of a second, tells of its progress only when it is done.
const BRIEF: f64 = 3e8;

/// About the most memory that a test takes for each row of the two samples, besides copies of the row.
pub const BYTES_PER_ROW: usize = 400;

/// How far apart two samples lie.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Energy {
    /// `energy_distance` times nm / (n + m), as R's `eqdist.e` gives it.
    pub e_distance: f64,
    /// 2 mean|a - b| - mean|a - a'| - mean|b - b'|, with each row also paired with itself.
    pub energy_distance: f64,
    /// The same without self-pairs: 0 on average for equal distributions. It needs two rows in each sample.
    pub unbiased: Option<f64>,
    /// (1 + permutations at least as far apart) / (1 + permutations), unless there were none.
    pub p_value: Option<f64>,
}

/// The distance between two samples, each given as one column per metric, without a test.
pub fn distance(a: &[impl AsRef<[f64]>], b: &[impl AsRef<[f64]>]) -> Result<Energy> {
    test(a, b, 0, 0)
}

/// The distance between two samples, each given as one column per metric, and its permutation test.
///
/// The columns are used as they are; see [`crate::scale`]. With no columns the distance is undefined,
/// which is an error. The result depends neither on the order of rows nor on the number of threads.
pub fn test(a: &[impl AsRef<[f64]>], b: &[impl AsRef<[f64]>], permutations: usize, seed: u64) -> Result<Energy> {
    metered_test(a, b, permutations, seed, Meter::NONE)
}

/// As [`test()`], and tells `meter` how far it has come.
pub fn metered_test(
    a: &[impl AsRef<[f64]>],
    b: &[impl AsRef<[f64]>],
    permutations: usize,
    seed: u64,
    meter: Meter,
) -> Result<Energy> {
    let a: Vec<&[f64]> = a.iter().map(AsRef::as_ref).collect();
    let b: Vec<&[f64]> = b.iter().map(AsRef::as_ref).collect();
    test_slices(&a, &b, permutations, seed, meter)
}

/// A number that grows as the time of a test of samples with so many rows does.
pub fn cost(rows: [usize; 2], metrics: usize, permutations: usize) -> f64 {
    let size = Size::at_most(rows, metrics);
    size.pooling() + size.one_group() + cost_of_permutations(size, permutations)
}

fn cost_of_permutations(size: Size, permutations: usize) -> f64 {
    (permutations / BATCH) as f64 * size.batch(BATCH) + size.batch(permutations % BATCH)
}

/// Does work of this cost. Brief work would spend much of its time on telling of its every step.
fn metered<T>(cost: f64, meter: Meter, work: impl FnOnce(Meter) -> T) -> T {
    if cost > BRIEF {
        return work(meter);
    }
    let result = work(Meter::NONE);
    meter.add(1.0);
    result
}

fn test_slices(a: &[&[f64]], b: &[&[f64]], permutations: usize, seed: u64, meter: Meter) -> Result<Energy> {
    check(a, b)?;
    let rows = [a[0].len(), b[0].len()];
    let size = Size::at_most(rows, a.len());
    let whole_cost = cost(rows, a.len(), permutations);
    let part = |cost: f64| meter.part(cost / whole_cost);

    let [small, large] = if a[0].len() <= b[0].len() { [a, b] } else { [b, a] };
    let (pool, observed) = metered(size.pooling(), part(size.pooling()), |meter| Pool::new(small, large, meter));
    let within = metered(size.one_group(), part(size.one_group()), |meter| pool.within(&observed, meter));
    let sums = pool.sums(&observed, within);
    let energy = if sums.energy() < TIE * pool.mean_distance() { 0.0 } else { sums.energy() };

    let threshold = sums.energy() - TIE * pool.mean_distance();
    let permuting = part(cost_of_permutations(size, permutations));
    let p_value = if permutations > 0 { Some(p_value(&pool, threshold, permutations, seed, permuting)) } else { None };

    let n = a[0].len() as f64;
    let m = b[0].len() as f64;
    Ok(Energy {
        e_distance: energy * pool.unit * (n * m / (n + m)),
        energy_distance: energy * pool.unit,
        unbiased: sums.unbiased().map(|unbiased| unbiased * pool.unit),
        p_value,
    })
}

/// The distance along each metric alone, which shows the metrics that carry a difference.
pub fn by_metric(a: &[impl AsRef<[f64]>], b: &[impl AsRef<[f64]>]) -> Result<Vec<Energy>> {
    a.iter().zip(b).map(|(a, b)| distance(&[a], &[b])).collect()
}

fn check(a: &[&[f64]], b: &[&[f64]]) -> Result<()> {
    if a.is_empty() || a.len() != b.len() {
        bail!("an energy distance needs the same metrics, at least one, in both samples");
    }
    for sample in [a, b] {
        if sample[0].is_empty() || sample.iter().any(|column| column.len() != sample[0].len()) {
            bail!("an energy distance needs complete rows, at least one, in both samples");
        }
        if !sample.iter().all(|column| column.iter().all(|value| value.is_finite())) {
            bail!("an energy distance needs finite values");
        }
    }
    Ok(())
}

/// The share of random splits, and the observed one, whose statistic reaches `threshold`.
fn p_value(pool: &Pool, threshold: f64, permutations: usize, seed: u64, meter: Meter) -> f64 {
    let mut rng = Rng::new(seed);
    let size = pool.size();
    let mut reached = 0;
    for first in (0..permutations).step_by(BATCH) {
        let seeds: Vec<u64> = (first..permutations.min(first + BATCH)).map(|_| rng.next_u64()).collect();
        let draw = |&seed| Group::random(pool.small, pool.len(), &mut Rng::new(seed));
        let groups: Vec<Group> = seeds.par_iter().with_min_len(32).map(draw).collect();
        let count = if size.suits_tables(groups.len()) { count_by_tables } else { count_exactly };
        let batch_cost = size.batch(groups.len());
        let batch_meter = meter.part(batch_cost / cost_of_permutations(size, permutations));
        reached += metered(batch_cost, batch_meter, |meter| count(pool, &groups, threshold, meter));
    }
    (1 + reached) as f64 / (1 + permutations) as f64
}

fn reaches(pool: &Pool, group: &Group, threshold: f64, meter: Meter) -> bool {
    pool.sums(group, pool.within(group, meter)).energy() >= threshold
}

fn count_exactly(pool: &Pool, groups: &[Group], threshold: f64, meter: Meter) -> usize {
    let group_cost = pool.size().one_group();
    let each = meter.part(1.0 / groups.len() as f64);
    groups.par_iter().filter(|group| metered(group_cost, each, |meter| reaches(pool, group, threshold, meter))).count()
}

fn count_by_tables(pool: &Pool, groups: &[Group], threshold: f64, meter: Meter) -> usize {
    let estimates = tables::within(&pool.every_row(), groups, meter);
    let verdicts = groups.par_iter().zip(estimates).filter(|(group, estimate)| {
        // The statistic falls as the distances within the group grow.
        let lowest = pool.sums(group, estimate.value + estimate.error).energy();
        let highest = || pool.sums(group, estimate.value - estimate.error).energy();
        lowest >= threshold || (highest() >= threshold && reaches(pool, group, threshold, Meter::NONE))
    });
    verdicts.count()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::{ProptestConfig, prop_assert, prop_assert_eq, proptest};
    use proptest::test_runner::RngSeed;

    use super::*;

    fn sample(rng: &mut Rng, rows: usize, metrics: usize, round: bool) -> Vec<Vec<f64>> {
        let mut draw = || if round { rng.normal().round() } else { rng.normal() };
        (0..metrics).map(|_| (0..rows).map(|_| draw()).collect()).collect()
    }

    fn plain_sum(a: &[Vec<f64>], b: &[Vec<f64>]) -> f64 {
        let between = |i: usize, j: usize| a.iter().zip(b).map(|(a, b)| (a[i] - b[j]).powi(2)).sum::<f64>().sqrt();
        (0..a[0].len()).flat_map(|i| (0..b[0].len()).map(move |j| between(i, j))).sum()
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(0), ..ProptestConfig::default() })]

        #[test]
        fn the_statistics_equal_their_definitions(n in 2..70_usize, m in 2..70_usize, metrics in 1..6_usize, round: bool) {
            let mut rng = Rng::new(1);
            let a = sample(&mut rng, n, metrics, round);
            let b = sample(&mut rng, m, metrics, round);
            let ab = plain_sum(&a, &b);
            let aa = plain_sum(&a, &a);
            let bb = plain_sum(&b, &b);
            let n = n as f64;
            let m = m as f64;
            let energy = distance(&a, &b).unwrap();
            prop_assert!((energy.energy_distance - (2.0 * ab / (n * m) - aa / (n * n) - bb / (m * m))).abs() < 1e-12);
            let unbiased = 2.0 * ab / (n * m) - aa / (n * (n - 1.0)) - bb / (m * (m - 1.0));
            prop_assert!((energy.unbiased.unwrap() - unbiased).abs() < 1e-12);
        }

        #[test]
        fn tables_and_exact_sums_count_the_same_permutations(n in 1..150_usize, extra in 0..200_usize, round: bool) {
            let mut rng = Rng::new(2);
            let a = sample(&mut rng, n, 2, round);
            let b = sample(&mut rng, n + extra, 2, round);
            let (pool, _) = Pool::new(&[&a[0], &a[1]], &[&b[0], &b[1]], Meter::NONE);
            let groups: Vec<Group> = (0..20).map(|_| Group::random(n, pool.len(), &mut rng)).collect();
            for (group, estimate) in groups.iter().zip(tables::within(&pool.every_row(), &groups, Meter::NONE)) {
                prop_assert!((estimate.value - pool.within(group, Meter::NONE)).abs() <= estimate.error);
            }
            // A threshold on one of the permutations is too close for the tables to call.
            let close = pool.sums(&groups[0], pool.within(&groups[0], Meter::NONE)).energy();
            for threshold in [close, close.next_up()] {
                let exactly = count_exactly(&pool, &groups, threshold, Meter::NONE);
                prop_assert_eq!(count_by_tables(&pool, &groups, threshold, Meter::NONE), exactly);
            }
        }
    }

    #[test]
    fn identical_tables_tie_with_every_permutation() {
        for table in [sample(&mut Rng::new(3), 200, 3, false), vec![vec![7.0; 20]; 2], vec![vec![0.0, 1.0, 1.0]]] {
            let energy = test(&table, &table, 999, 0).unwrap();
            assert_eq!((energy.e_distance, energy.p_value), (0.0, Some(1.0)));
        }
    }

    #[test]
    fn extreme_magnitudes_neither_overflow_nor_vanish() {
        for unit in [1e-200, 1e200] {
            let energy = distance(&[[0.0], [0.0]], &[[3.0 * unit], [4.0 * unit]]).unwrap();
            assert!((energy.energy_distance / unit - 10.0).abs() < 1e-12 && energy.unbiased.is_none());
        }
    }

    #[test]
    fn empty_ragged_and_undefined_samples_are_refused() {
        let good = [vec![1.0], vec![2.0]];
        for bad in [vec![], vec![vec![]; 2], vec![vec![1.0], vec![1.0, 2.0]], vec![vec![1.0], vec![f64::NAN]]] {
            assert!(distance(&good, &bad).is_err());
        }
    }
}
