//! The neighbours of each thing among the others of its set.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use multiversion::multiversion;
use pcgkit_core::distances::Distances;
use rayon::prelude::*;

use super::{BLOCK, Neighbour, Radius, blocks};
use crate::meter::Meter;

const LANES: usize = 8;

/// What a search within one set finds.
#[derive(Debug, Clone)]
pub struct Within {
    /// For each thing, the nearest other, if it has any.
    pub nearest: Vec<Option<Neighbour>>,
    /// The distance to the nearest that is no duplicate, or NaN.
    pub nearest_distinct: Vec<f64>,
    /// For each thing, the radius that reaches its kth neighbour, if all have so many.
    pub radii: Option<Vec<Radius>>,
    /// Over all pairs of different things. NaN if there is none.
    pub mean_distance: f64,
}

/// Things with the same number in `wholes` are pieces of one, and no neighbours.
pub fn within(distances: &dyn Distances, wholes: Option<&[u32]>, k: usize, seed: u64, meter: Meter) -> Within {
    let count = distances.count();
    let blocks = blocks(0..count);
    let search = Search { wholes, seed };
    let found: Vec<Mutex<Vec<Found>>> = blocks.iter().map(|block| vec![Found::new(k); block.len()].into()).collect();
    let share = 2.0 / (blocks.len() * (blocks.len() + 1)) as f64;
    let visit = |own: usize, other: usize, table: &mut Vec<f64>| {
        // Before the work, so that a meter that ends the search spares it.
        meter.add(share);
        let [rows, columns] = [own, other].map(|block| blocks[block].clone());
        table.resize(rows.len() * columns.len(), 0.0);
        distances.fill(rows.clone(), columns.clone(), table);
        let digest = digest(table, columns.len());
        let lock = |block: usize| found[block].lock().unwrap_or_else(PoisonError::into_inner);
        let width = columns.len();
        search.update(&mut lock(own), rows.start, &digest.row_minima, columns.clone(), |row, column| {
            table[row * width + column]
        });
        if own != other {
            search.update(&mut lock(other), columns.start, &digest.column_minima, rows, |column, row| {
                table[row * width + column]
            });
        }
        if own == other { digest.sum } else { 2.0 * digest.sum }
    };
    // The sums are added in order, so that threads do not change the mean.
    let sum_of_row = |own: usize| {
        let sums = (own..blocks.len()).into_par_iter().map_init(Vec::new, |table, other| visit(own, other, table));
        sums.collect::<Vec<f64>>().iter().sum::<f64>()
    };
    let sums: Vec<f64> = (0..blocks.len()).into_par_iter().with_max_len(1).map(sum_of_row).collect();

    let found: Vec<Found> =
        found.into_iter().flat_map(|block| block.into_inner().unwrap_or_else(PoisonError::into_inner)).collect();
    Within {
        nearest: found.iter().map(|own| Some(own.nearest).filter(|nearest| nearest.distance.is_finite())).collect(),
        nearest_distinct: found
            .iter()
            .map(|own| if own.distinct.is_finite() { own.distinct } else { f64::NAN })
            .collect(),
        radii: found.iter().map(|own| own.radii.last().copied().filter(|radius| radius.distance.is_finite())).collect(),
        mean_distance: sums.iter().sum::<f64>() / (count * count.saturating_sub(1)) as f64,
    }
}

/// What is known of one thing so far.
#[derive(Clone)]
struct Found {
    nearest: Neighbour,
    distinct: f64,
    /// The k least, in order.
    radii: Vec<Radius>,
    /// Nothing further away can change the rest.
    reach: f64,
}

impl Found {
    fn new(k: usize) -> Self {
        Self {
            nearest: Neighbour::NONE,
            distinct: f64::INFINITY,
            radii: vec![Radius::INFINITE; k],
            reach: f64::INFINITY,
        }
    }

    fn add(&mut self, index: usize, radius: Radius) {
        self.nearest.keep_nearer(Neighbour { distance: radius.distance, index });
        if radius.distance > 0.0 {
            self.distinct = self.distinct.min(radius.distance);
        }
        let place = self.radii.partition_point(|own| *own < radius);
        if place < self.radii.len() {
            self.radii[place..].rotate_right(1);
            self.radii[place] = radius;
        }
        self.reach = self.radii.last().map_or(0.0, |last| last.distance).max(self.distinct);
    }
}

struct Search<'a> {
    wholes: Option<&'a [u32]>,
    seed: u64,
}

impl Search<'_> {
    /// Shows `others` to the things from `first` on. `distance` takes a place in each of the two blocks.
    fn update(
        &self,
        found: &mut [Found],
        first: usize,
        minima: &[f64],
        others: Range<usize>,
        distance: impl Fn(usize, usize) -> f64,
    ) {
        for (place, (found, &least)) in found.iter_mut().zip(minima).enumerate() {
            if least > found.reach {
                continue;
            }
            let own = first + place;
            for (other_place, other) in others.clone().enumerate() {
                let distance = distance(place, other_place);
                if distance <= found.reach
                    && own != other
                    && self.wholes.is_none_or(|wholes| wholes[own] != wholes[other])
                {
                    found.add(other, Radius::of_pair(distance, [own, other], self.seed));
                }
            }
        }
    }
}

/// What one pass over a block tells, which is mostly that it holds nothing near.
struct Digest {
    row_minima: [f64; BLOCK],
    column_minima: [f64; BLOCK],
    sum: f64,
}

#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq+avx512bw", "x86_64+avx2"))]
fn digest(table: &[f64], width: usize) -> Digest {
    let lesser = |a: f64, b: f64| if a < b { a } else { b };
    let mut row_minima = [f64::INFINITY; BLOCK];
    let mut column_minima = [f64::INFINITY; BLOCK];
    let mut sums = [0.0; BLOCK];
    for (row, row_minimum) in table.chunks(width).zip(&mut row_minima) {
        for ((&distance, least), sum) in row.iter().zip(&mut column_minima).zip(&mut sums) {
            *least = lesser(distance, *least);
            *sum += distance;
        }
        let (chunks, rest) = row.as_chunks::<LANES>();
        let mut least = [f64::INFINITY; LANES];
        for chunk in chunks {
            for lane in 0..LANES {
                least[lane] = lesser(chunk[lane], least[lane]);
            }
        }
        *row_minimum = least.iter().chain(rest).copied().fold(f64::INFINITY, lesser);
    }
    Digest { row_minima, column_minima, sum: sums.iter().sum() }
}
