//! Exact sums of Euclidean distances, sixteen at a time.
//!
//! The lanes fix the order of every addition, so the sums are the same for any vector width.

use std::array;

use multiversion::multiversion;
use rayon::prelude::*;

use crate::meter::Meter;

/// Points to a block.
pub const LANES: usize = 16;
/// Row sums are split into this many tasks, whatever the number of threads.
const STRIPES: usize = 32;

type Lanes = [f64; LANES];

/// Weighted points in blocks of [`LANES`]. The last block is filled up with points of no weight.
pub struct Points {
    metrics: usize,
    len: usize,
    /// Block after block, and within a block metric after metric.
    coordinates: Vec<Lanes>,
    weights: Vec<Lanes>,
}

impl Points {
    /// Room for `capacity` points of so many coordinates.
    pub fn with_capacity(metrics: usize, capacity: usize) -> Self {
        let blocks = capacity.div_ceil(LANES);
        Self { metrics, len: 0, coordinates: Vec::with_capacity(blocks * metrics), weights: Vec::with_capacity(blocks) }
    }

    /// Adds a point of weight 1.
    #[inline]
    pub fn push(&mut self, point: &[f64]) {
        let block = self.len / LANES;
        let lane = self.len % LANES;
        if lane == 0 {
            self.coordinates.extend(point.iter().map(|&value| [value; LANES]));
            self.weights.push([0.0; LANES]);
        }
        for (lanes, &value) in self.coordinates[block * self.metrics..].iter_mut().zip(point) {
            lanes[lane] = value;
        }
        self.weights[block][lane] = 1.0;
        self.len += 1;
    }

    /// Counts the last point once more.
    #[inline]
    pub fn repeat_last(&mut self) {
        self.weights.as_flattened_mut()[self.len - 1] += 1.0;
    }

    /// The number of blocks.
    pub fn blocks(&self) -> usize {
        self.weights.len()
    }

    /// The share of all pairs of blocks that pair this one with itself or a later one.
    pub fn share_of(&self, block: usize) -> f64 {
        let blocks = self.blocks() as f64;
        2.0 * (blocks - block as f64) / (blocks * (blocks + 1.0))
    }

    /// The coordinates of one block.
    #[inline(always)]
    pub fn block(&self, block: usize) -> &[Lanes] {
        &self.coordinates[block * self.metrics..][..self.metrics]
    }

    /// A length that no distance exceeds: twice the way from the origin to the furthest point.
    pub fn diameter(&self) -> f64 {
        let origin = vec![[0.0; LANES]; self.metrics];
        2.0 * (0..self.blocks()).flat_map(|block| distances(&origin, 0, self.block(block))).fold(0.0, f64::max)
    }

    /// The weighted sum of distances over all ordered pairs. Points on a line must be in rising order.
    pub fn total(&self, meter: Meter) -> f64 {
        if self.metrics > 1 {
            let blocks = (0..self.blocks()).into_par_iter().with_min_len(16);
            let total_of = |block| {
                let total = block_total(self, block);
                meter.add(self.share_of(block));
                total
            };
            return blocks.map(total_of).collect::<Vec<f64>>().iter().sum();
        }
        meter.add(1.0);
        let weights = self.weights.as_flattened();
        2.0 * running_sums(self.on_line()).zip(weights).map(|(sum, weight)| sum * weight).sum::<f64>()
    }

    /// For each point, the weighted sum of its distances to all. Points on a line must be in rising order.
    pub fn row_sums(&self, meter: Meter) -> Vec<f64> {
        if self.metrics == 1 {
            meter.add(1.0);
            let from_above: Vec<f64> = running_sums(self.on_line().rev()).collect();
            return running_sums(self.on_line()).zip(from_above.iter().rev()).map(|(a, b)| a + b).collect();
        }
        let stripes: Vec<Vec<Lanes>> =
            (0..STRIPES.min(self.blocks())).into_par_iter().map(|first| stripe_sums(self, first, meter)).collect();
        (0..self.len).map(|point| stripes.iter().map(|stripe| stripe.as_flattened()[point]).sum()).collect()
    }

    fn on_line(&self) -> impl DoubleEndedIterator<Item = (&f64, &f64)> {
        self.coordinates.as_flattened()[..self.len].iter().zip(self.weights.as_flattened())
    }
}

/// For each of the ordered, weighted points of a line, the sum of its distances to those before it.
fn running_sums<'a>(points: impl Iterator<Item = (&'a f64, &'a f64)>) -> impl Iterator<Item = f64> {
    let mut sum = 0.0;
    let mut weight_passed = 0.0;
    let mut previous = 0.0;
    points.map(move |(&position, &weight)| {
        sum += weight_passed * f64::abs(position - previous);
        weight_passed += weight;
        previous = position;
        sum
    })
}

/// The distances from one point of the block `from` to every point of the block `to`.
#[inline(always)]
pub fn distances(from: &[Lanes], lane: usize, to: &[Lanes]) -> Lanes {
    let mut squares = [0.0; LANES];
    for (from, to) in from.iter().zip(to) {
        let from = from[lane];
        squares = array::from_fn(|other| squares[other] + (from - to[other]) * (from - to[other]));
    }
    array::from_fn(|other| squares[other].sqrt())
}

#[inline(always)]
fn add_product(sum: &mut Lanes, a: &Lanes, b: &Lanes) {
    *sum = array::from_fn(|lane| sum[lane] + a[lane] * b[lane]);
}

/// What one block, paired with itself and with all later ones, adds to the total.
#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq+avx512bw", "x86_64+avx2"))]
fn block_total(points: &Points, own: usize) -> f64 {
    let from = points.block(own);
    let own_weights = &points.weights[own];
    let mut sums = [0.0; LANES];
    for other in own..points.blocks() {
        let to = points.block(other);
        let mut column = [0.0; LANES];
        for (lane, &weight) in own_weights.iter().enumerate() {
            add_product(&mut column, &distances(from, lane, to), &[weight; LANES]);
        }
        // A pair of different blocks is met once and stands for both orders.
        let orders = if other == own { 1.0 } else { 2.0 };
        add_product(&mut sums, &column, &array::from_fn(|lane| orders * points.weights[other][lane]));
    }
    sums.iter().sum()
}

/// What every [`STRIPES`]th block, paired with itself and with all later ones, adds to the row sums.
#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq+avx512bw", "x86_64+avx2"))]
fn stripe_sums(points: &Points, first: usize, meter: Meter) -> Vec<Lanes> {
    let mut sums = vec![[0.0; LANES]; points.blocks()];
    for own in (first..points.blocks()).step_by(STRIPES) {
        let from = points.block(own);
        let mut rows = [[0.0; LANES]; LANES];
        for (other, sum) in sums.iter_mut().enumerate().skip(own) {
            let to = points.block(other);
            let weights = points.weights[other];
            let mut column = *sum;
            for (lane, (row, &weight)) in rows.iter_mut().zip(&points.weights[own]).enumerate() {
                let distances = distances(from, lane, to);
                add_product(row, &distances, &weights);
                add_product(&mut column, &distances, &[weight; LANES]);
            }
            if other != own {
                *sum = column;
            }
        }
        for (sum, row) in sums[own].iter_mut().zip(&rows) {
            *sum += row.iter().sum::<f64>();
        }
        meter.add(points.share_of(own));
    }
    sums
}
