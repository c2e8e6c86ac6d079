//! Both samples as one table, and the sums of distances for any way of splitting it.

use super::cost::Size;
use super::group::Group;
use super::points::Points;
use crate::meter::Meter;

/// The rows of both samples in sorted order, so that equal rows are neighbours and count as one point.
pub struct Pool {
    /// The size of the smaller sample.
    pub small: usize,
    /// The length that is 1 here. It is a power of two that keeps squares from overflowing.
    pub unit: f64,
    metrics: usize,
    /// Row after row, centred.
    values: Vec<f64>,
    /// For each row, which of the distinct points it is.
    point_of: Vec<usize>,
    /// For each row, the sum of its distances to all rows.
    row_sums: Vec<f64>,
    total: f64,
}

/// The sums of distances, over ordered pairs, for one split into `n` and `m` rows.
pub struct Sums {
    n: f64,
    m: f64,
    within_small: f64,
    within_large: f64,
    between: f64,
}

impl Sums {
    /// The energy distance.
    pub fn energy(&self) -> f64 {
        self.energy_over(self.n * self.n, self.m * self.m)
    }

    /// The energy distance without self-pairs.
    pub fn unbiased(&self) -> Option<f64> {
        if self.n > 1.0 { Some(self.energy_over(self.n * (self.n - 1.0), self.m * (self.m - 1.0))) } else { None }
    }

    fn energy_over(&self, small_pairs: f64, large_pairs: f64) -> f64 {
        2.0 * self.between / (self.n * self.m) - self.within_small / small_pairs - self.within_large / large_pairs
    }
}

/// A row's values, and its index among the rows of the smaller sample and then the larger.
#[derive(PartialEq, PartialOrd)]
struct Row<'a> {
    values: &'a [f64],
    index: usize,
}

impl Pool {
    /// The pool, and where in it the smaller sample lies.
    pub fn new(small: &[&[f64]], large: &[&[f64]], meter: Meter) -> (Self, Group) {
        let metrics = small.len();
        let n = small[0].len();
        let rows = n + large[0].len();
        let value = |row: usize, metric: usize| if row < n { small[metric][row] } else { large[metric][row - n] };
        let mut middles = Vec::new();
        let mut reach = f64::MIN_POSITIVE;
        for metric in 0..metrics {
            // Halves cannot overflow when they are added.
            let halves = || small[metric].iter().chain(large[metric]).map(|value| value / 2.0);
            let low = halves().fold(f64::MAX, f64::min);
            let high = halves().fold(f64::MIN, f64::max);
            middles.push(low + high);
            reach = reach.max(high - low);
        }
        let unit = reach.log2().floor().exp2();
        let mut unsorted = Vec::with_capacity(rows * metrics);
        for row in 0..rows {
            unsorted.extend((0..metrics).map(|metric| (value(row, metric) - middles[metric]) / unit));
        }

        let mut order: Vec<Row> =
            unsorted.chunks_exact(metrics).zip(0..).map(|(values, index)| Row { values, index }).collect();
        order.sort_unstable_by(|a, b| a.partial_cmp(b).expect("the values are finite"));
        let mut distinct = Points::with_capacity(metrics, rows);
        let mut point_of = Vec::with_capacity(rows);
        for (point, equal) in order.chunk_by(|a, b| a.values == b.values).enumerate() {
            distinct.push(equal[0].values);
            for _ in 1..equal.len() {
                distinct.repeat_last();
            }
            point_of.extend(std::iter::repeat_n(point, equal.len()));
        }
        let point_sums = distinct.row_sums(meter);
        let row_sums: Vec<f64> = point_of.iter().map(|&point| point_sums[point]).collect();
        let total = row_sums.chunks(256).map(|chunk| chunk.iter().sum::<f64>()).sum();
        let values = order.iter().flat_map(|row| row.values).copied().collect();
        let observed = Group::of((0..rows).filter(|&row| order[row].index < n), rows);
        (Self { small: n, unit, metrics, values, point_of, row_sums, total }, observed)
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.point_of.len()
    }

    /// The mean distance between two rows.
    pub fn mean_distance(&self) -> f64 {
        self.total / (self.len() as f64).powi(2)
    }

    /// The sum of distances over the ordered pairs of a group.
    pub fn within(&self, group: &Group, meter: Meter) -> f64 {
        let mut points = Points::with_capacity(self.metrics, self.small);
        let mut last = None;
        group.visit_members(|row| {
            if last.replace(self.point_of[row]) == Some(self.point_of[row]) {
                points.repeat_last();
            } else {
                points.push(&self.values[row * self.metrics..][..self.metrics]);
            }
        });
        points.total(meter)
    }

    /// All three sums for the split into `group` and the rest, from the sum `within` the group.
    pub fn sums(&self, group: &Group, within: f64) -> Sums {
        let mut to_all = 0.0;
        group.visit_members(|row| to_all += self.row_sums[row]);
        Sums {
            n: self.small as f64,
            m: (self.len() - self.small) as f64,
            within_small: within,
            within_large: self.total - 2.0 * to_all + within,
            between: to_all - within,
        }
    }

    /// One point for each row, equal or not.
    pub fn every_row(&self) -> Points {
        let mut points = Points::with_capacity(self.metrics, self.len());
        for row in self.values.chunks_exact(self.metrics) {
            points.push(row);
        }
        points
    }

    pub fn size(&self) -> Size {
        let distinct = self.point_of[self.len() - 1] + 1;
        Size { rows: self.len(), distinct, small: self.small, metrics: self.metrics }
    }
}
