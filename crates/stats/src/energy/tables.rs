//! The distances within many groups at once, by the "Four Russians" method.
//!
//! The distance matrix is visited once, in tiles of 16 rows by 48 columns above the diagonal. For every
//! six columns of a tile, a table holds the sums of all 64 subsets, so one vector addition accounts for
//! 96 pairs of a group. A tile's tables fill 32 KiB and stay in the first-level cache.
//!
//! Distances are rounded to integers. Sums of those are exact in any order, and their error has a hard bound.

use std::array;

use multiversion::multiversion;
use rayon::prelude::*;

use super::group::Group;
use super::points::{LANES, Points, distances};
use crate::meter::Meter;

const TABLE_COLUMNS: usize = 6;
const SUBSETS: usize = 1 << TABLE_COLUMNS;
const TABLES: usize = 8;
const TILE_COLUMNS: usize = TABLES * TABLE_COLUMNS;
const TILE_BLOCKS: usize = TILE_COLUMNS / LANES;
/// Tiles whose sums are gathered in 32 bits before they are widened.
const RUN: usize = 5;
/// The integer that stands for the greatest distance.
const STEPS: u32 = u32::MAX / (RUN * TILE_COLUMNS) as u32 - 1;
/// Adding this to a small positive number leaves the nearest integer in its lowest bits.
const ROUNDER: f64 = (1_u64 << 52) as f64;

/// A sum of distances, which lies no further than `error` from `value`.
pub struct Estimate {
    pub value: f64,
    pub error: f64,
}

/// An integer for each row of a tile, in one cache line.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Column([u32; LANES]);

impl Column {
    #[inline(always)]
    fn plus(&self, other: &Self) -> Self {
        Self(array::from_fn(|lane| self.0[lane].wrapping_add(other.0[lane])))
    }

    #[inline(always)]
    fn sum_of(&self, rows: u32) -> u64 {
        let kept: [u32; LANES] = array::from_fn(|lane| if rows & (1 << lane) == 0 { 0 } else { self.0[lane] });
        kept.iter().fold(0, |sum, &value| sum.wrapping_add(u64::from(value)))
    }
}

/// The sum of every subset of six columns. It is flat because a shift and a mask then give an address.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Table([u32; SUBSETS * LANES]);

impl Table {
    #[inline(always)]
    fn add_column(&mut self, bit: usize, column: &Column) {
        let (without, with) = self.0.as_chunks_mut().0.split_at_mut(1 << bit);
        for (with, without) in with.iter_mut().zip(without) {
            *with = Column(*without).plus(column).0;
        }
    }

    /// The sum of the subset in the six bits above the lowest four.
    #[inline(always)]
    fn sum(&self, bits: u64) -> Column {
        let start = bits as usize & ((SUBSETS - 1) * LANES);
        Column(array::from_fn(|lane| self.0[start + lane]))
    }
}

/// For each group, the sum of distances over its ordered pairs.
pub fn within(points: &Points, groups: &[Group], meter: Meter) -> Vec<Estimate> {
    let step = points.diameter().max(f64::EPSILON) / f64::from(STEPS);
    let members: Vec<Vec<u64>> = (0..points.blocks())
        .step_by(TILE_BLOCKS)
        .map(|first| {
            let bits = |group: &Group, block: usize| u64::from(group.block(first + block)) << (block * LANES);
            groups.iter().map(|group| (0..TILE_BLOCKS).map(|block| bits(group, block)).sum()).collect()
        })
        .collect();
    let zeros = || vec![0_u128; groups.len()];
    let sums = (0..points.blocks())
        .into_par_iter()
        .with_max_len(4)
        .map(|block| {
            let sums = block_sums(points, block, &members, step);
            meter.add(points.share_of(block));
            sums.into_iter().map(u128::from).collect()
        })
        .reduce(zeros, |a, b| a.iter().zip(b).map(|(a, b)| a + b).collect());
    // Each of the n (n - 1) distances is off by at most half a step. The rest covers floating-point rounding.
    let error = |group: &Group| 0.501 * step * (group.len() as f64).powi(2);
    sums.iter()
        .zip(groups)
        .map(|(&sum, group)| Estimate { value: 2.0 * step * sum as f64, error: error(group) })
        .collect()
}

/// For each group, the steps from its members in one block to its later members. `members` holds, for
/// each tile's columns, the bits of every group.
#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq+avx512bw+bmi1+bmi2", "x86_64+avx2+bmi1+bmi2"))]
fn block_sums(points: &Points, block: usize, members: &[Vec<u64>], step: f64) -> Vec<u64> {
    let first_tile = block / TILE_BLOCKS;
    let mut sums = vec![0_u64; members[0].len()];
    let mut running = vec![Column::default(); sums.len()];
    let mut tables = [Table([0; SUBSETS * LANES]); TABLES];
    for (tile, columns) in members.iter().enumerate().skip(first_tile) {
        for (index, table) in tables.iter_mut().enumerate() {
            for bit in 0..TABLE_COLUMNS {
                let column = rounded(points, block, tile * TILE_COLUMNS + index * TABLE_COLUMNS + bit, 1.0 / step);
                table.add_column(bit, &column);
            }
        }
        for (running, &columns) in running.iter_mut().zip(columns) {
            let mut sum = *running;
            for (index, table) in tables.iter().enumerate() {
                sum = sum.plus(&table.sum((columns * LANES as u64) >> (index * TABLE_COLUMNS)));
            }
            *running = sum;
        }
        if (tile + 1 - first_tile).is_multiple_of(RUN) || tile + 1 == members.len() {
            for ((sum, running), rows) in sums.iter_mut().zip(&mut running).zip(&members[first_tile]) {
                *sum += std::mem::take(running).sum_of((rows >> (block % TILE_BLOCKS * LANES)) as u32);
            }
        }
    }
    sums
}

/// The steps from the rows of a block to one point; 0 for rows that do not come before it.
#[inline(always)]
fn rounded(points: &Points, block: usize, point: usize, steps_per_unit: f64) -> Column {
    if point / LANES < block || point / LANES >= points.blocks() {
        return Column::default();
    }
    let distances = distances(points.block(point / LANES), point % LANES, points.block(block));
    let mut steps: [u32; LANES] = array::from_fn(|lane| (distances[lane] * steps_per_unit + ROUNDER).to_bits() as u32);
    if point / LANES == block {
        steps[point % LANES..].fill(0);
    }
    Column(steps)
}
