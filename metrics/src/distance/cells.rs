//! Distances between height maps, and between boxes of voxels.

use std::ops::Range;

use multiversion::multiversion;
use pcgkit::distances::{Distances, fill_by_pairs, key_of};
use pcgkit::{HeightMap, Result, Voxels, bail};

const LANES: usize = 16;
/// Sums in single precision are kept short.
const STRETCH: usize = 1024;

/// The root mean square of the differences in height, over the cells that both maps have data for.
pub struct HeightDifferences(Vec<Vec<f32>>);

impl HeightDifferences {
    /// The maps must have one size.
    pub fn new(maps: &[&HeightMap]) -> Result<Self> {
        let size = |map: &HeightMap| format!("{} x {}", map.columns(), map.rows());
        if let Some(other) = maps.iter().find(|map| size(map) != size(maps[0])) {
            bail!(
                "height maps of {} and of {} cells cannot be compared cell by cell; cut them to one size with `split=`, \
                 or take --distance metrics",
                size(maps[0]),
                size(other)
            );
        }
        Ok(Self(maps.iter().map(|map| map.heights().into()).collect()))
    }
}

impl Distances for HeightDifferences {
    fn count(&self) -> usize {
        self.0.len()
    }

    fn fill(&self, rows: Range<usize>, columns: Range<usize>, out: &mut [f64]) {
        fill_by_pairs(rows, columns, out, |row, column| root_mean_square(&self.0[row], &self.0[column]));
    }

    fn key(&self, index: usize) -> u64 {
        key_of(Vec::from_iter(self.0[index].iter().map(|height| (height + 0.0).to_bits())))
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn root_mean_square(first: &[f32], second: &[f32]) -> f64 {
    let mut sum = 0.0;
    let mut count = 0;
    for (first, second) in first.chunks(STRETCH).zip(second.chunks(STRETCH)) {
        let mut sums = [0.0_f32; LANES];
        let mut counts = [0_u32; LANES];
        let mut add = |first: &[f32], second: &[f32]| {
            for (lane, (a, b)) in first.iter().zip(second).enumerate() {
                let square = (a - b) * (a - b);
                sums[lane] += if square.is_nan() { 0.0 } else { square };
                counts[lane] += u32::from(!square.is_nan());
            }
        };
        let [(first, first_rest), (second, second_rest)] = [first, second].map(<[f32]>::as_chunks::<LANES>);
        for (a, b) in first.iter().zip(second) {
            add(a, b);
        }
        add(first_rest, second_rest);
        sum += sums.iter().map(|&part| f64::from(part)).sum::<f64>();
        count += counts.iter().sum::<u32>();
    }
    (sum / f64::from(count.max(1))).sqrt()
}

/// The share of voxels that differ. Two boxes share their first corner, and a cell that only one has differs.
pub struct VoxelDifferences(Vec<Voxels>);

impl VoxelDifferences {
    /// The distances among these.
    pub fn new(boxes: &[&Voxels]) -> Self {
        Self(boxes.iter().copied().cloned().collect())
    }
}

impl Distances for VoxelDifferences {
    fn count(&self) -> usize {
        self.0.len()
    }

    fn fill(&self, rows: Range<usize>, columns: Range<usize>, out: &mut [f64]) {
        fill_by_pairs(rows, columns, out, |row, column| {
            let pair = [&self.0[row], &self.0[column]];
            let [across, along, up] = [0, 1, 2].map(|axis| pair[0].size()[axis].min(pair[1].size()[axis]));
            let same = if pair[0].size() == pair[1].size() {
                count_equal(pair.map(Voxels::values))
            } else {
                let row = |y: usize, z: usize| {
                    pair.map(|voxels| &voxels.values()[(z * voxels.size()[1] + y) * voxels.size()[0]..][..across])
                };
                (0..along * up).map(|number| count_equal(row(number % along, number / along))).sum()
            };
            let either = pair[0].values().len() + pair[1].values().len() - across * along * up;
            (either - same) as f64 / either as f64
        });
    }

    fn key(&self, index: usize) -> u64 {
        key_of((self.0[index].size(), self.0[index].values()))
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn count_equal(pair: [&[u16]; 2]) -> usize {
    let mut count = 0;
    for (first, second) in pair[0].chunks(STRETCH).zip(pair[1].chunks(STRETCH)) {
        count += usize::from(first.iter().zip(second).fold(0_u16, |sum, (a, b)| sum.wrapping_add(u16::from(a == b))));
    }
    count
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gaps_are_left_out_of_the_root_mean_square() {
        let ramp: Vec<f32> = (0..2000).map(|cell| cell as f32).collect();
        let mut other: Vec<f32> =
            ramp.iter().enumerate().map(|(cell, height)| height + [3.0, -4.0][cell % 2]).collect();
        other[..2].fill(f32::NAN);
        assert_eq!(root_mean_square(&ramp, &other), 12.5_f64.sqrt());
    }

    #[test]
    fn a_voxel_that_only_one_box_has_differs() {
        let boxes = [([2, 1, 2], vec![1, 0, 2, 2]), ([2, 1, 2], vec![1, 0, 2, 0]), ([1, 1, 3], vec![1, 2, 2])]
            .map(|(size, values)| Voxels::new(size, values).unwrap());
        let mut found = [0.0; 3];
        VoxelDifferences::new(&boxes.each_ref()).fill(0..1, 0..3, &mut found);
        assert_eq!(found, [0.0, 0.25, 0.6]);
    }
}
