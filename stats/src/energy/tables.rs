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

const TABLE_COLUMNS: usize = 6;
const SUBSETS: usize = 1 << TABLE_COLUMNS;
const TABLES: usize = 8;
const TILE_COLUMNS: usize = TABLES * TABLE_COLUMNS;
/// The integer that stands for the greatest distance. The rows of two tiles or more can be summed in 32 bits.
const STEPS: u32 = u32::MAX / (2 * TILE_COLUMNS) as u32 - 1;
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
        with.iter_mut().zip(without).for_each(|(with, without)| *with = Column(*without).plus(column).0);
    }

    /// The sum of the subset in the six bits above the lowest four.
    #[inline(always)]
    fn sum(&self, bits: u64) -> Column {
        let start = bits as usize & ((SUBSETS - 1) * LANES);
        Column(array::from_fn(|lane| self.0[start + lane]))
    }
}

/// For each group, the sum of distances over its ordered pairs.
pub fn within(points: &Points, groups: &[Group]) -> Vec<Estimate> {
    let step = points.diameter().max(f64::EPSILON) / f64::from(STEPS);
    let tile = |first| groups.iter().map(|group| group.bits_from(first)).collect();
    let tiles = 0..(points.blocks() * LANES).div_ceil(TILE_COLUMNS);
    let members: Vec<Vec<u64>> = tiles.into_par_iter().map(|index| tile(index * TILE_COLUMNS)).collect();
    let none = || vec![0_u128; groups.len()];
    let sums = (0..points.blocks())
        .into_par_iter()
        .with_max_len(4)
        .map(|block| block_sums(points, block, &members, step).into_iter().map(u128::from).collect())
        .reduce(none, |a, b| a.iter().zip(b).map(|(a, b)| a + b).collect());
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
    let first_tile = block * LANES / TILE_COLUMNS;
    let mut totals = Totals::new(&members[first_tile], block * LANES % TILE_COLUMNS);
    let mut tables = [Table([0; SUBSETS * LANES]); TABLES];
    for (tile, members) in members.iter().enumerate().skip(first_tile) {
        // In a loop of their own, the slow square roots overlap.
        let mut columns = [Column::default(); TILE_COLUMNS];
        for (index, column) in columns.iter_mut().enumerate() {
            *column = rounded(points, block, tile * TILE_COLUMNS + index, 1.0 / step);
        }
        for (index, table) in tables.iter_mut().enumerate() {
            for bit in 0..TABLE_COLUMNS {
                table.add_column(bit, &columns[index * TABLE_COLUMNS + bit]);
            }
        }
        totals.make_room(&look_up(&tables, !0, Column::default()));
        for (running, &members) in totals.running.iter_mut().zip(members) {
            *running = look_up(&tables, members, *running);
        }
    }
    totals.widen();
    totals.sums
}

/// `sum` and the columns of a tile whose bits are set in `members`.
#[inline(always)]
fn look_up(tables: &[Table; TABLES], members: u64, mut sum: Column) -> Column {
    for (index, table) in tables.iter().enumerate() {
        sum = sum.plus(&table.sum((members << LANES.ilog2()) >> (index * TABLE_COLUMNS)));
    }
    sum
}

/// Each group's sum, gathered row by row in 32 bits for as long as that is safe.
struct Totals {
    /// Which of the block's rows each group has.
    rows: Vec<u32>,
    running: Vec<Column>,
    /// What a group of all columns would have in `running`.
    most: Column,
    sums: Vec<u64>,
}

impl Totals {
    fn new(members: &[u64], first_row: usize) -> Self {
        let rows = members.iter().map(|members| (members >> first_row) as u32).collect();
        let (running, sums) = (vec![Column::default(); members.len()], vec![0; members.len()]);
        Self { rows, running, most: Column::default(), sums }
    }

    #[inline(always)]
    fn make_room(&mut self, more: &Column) {
        if self.most.0.iter().zip(more.0).any(|(most, more)| most.checked_add(more).is_none()) {
            self.widen();
        }
        self.most = self.most.plus(more);
    }

    #[inline(always)]
    fn widen(&mut self) {
        for ((sum, running), &rows) in self.sums.iter_mut().zip(&mut self.running).zip(&self.rows) {
            *sum += std::mem::take(running).sum_of(rows);
        }
        self.most = Column::default();
    }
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
