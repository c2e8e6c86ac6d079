//! How varied a level is at the smallest scale.

use multiversion::multiversion;
use pcgkit::grid::{BitGrid, Window};
use pcgkit::{Metric, MetricSpec, Result, Shared, TileGrid};

/// The metric `entropy`.
#[derive(Debug, Clone, Copy)]
pub struct Entropy;

impl Metric for Entropy {
    type Input = TileGrid;

    fn spec(&self) -> MetricSpec {
        MetricSpec::new(
            "entropy",
            "Entropy of the 2 x 2 patterns of solid and open tiles, over its greatest value of 4 bits.",
        )
        .between(0.0, 1.0)
    }

    fn measure(&self, grid: &TileGrid, _: &mut Shared) -> Result<Option<f64>> {
        let mut counts = [0; 16];
        for floor in grid.floors() {
            for (count, on_floor) in counts.iter_mut().zip(pattern_counts(floor.bits())) {
                *count += on_floor;
            }
        }
        let total = counts.iter().sum::<usize>() as f64;
        if total == 0.0 {
            return Ok(None);
        }
        let bits = counts
            .iter()
            .filter(|&&count| count > 0)
            .map(|&count| count as f64 / total * (total / count as f64).log2());
        Ok(Some((bits.sum::<f64>() / 4.0).min(1.0)))
    }
}

#[multiversion(targets("x86_64+avx2+popcnt"))]
fn pattern_counts(solid: &BitGrid) -> [usize; 16] {
    let blocks = (solid.width().saturating_sub(1), solid.height().saturating_sub(1));
    solid.count_where(
        blocks,
        #[inline(always)]
        |window: &Window| {
            let upper = pair_patterns(window.at(0, 0), window.at(1, 0));
            let lower = pair_patterns(window.at(0, 1), window.at(1, 1));
            let mut patterns = [0; 16];
            for (index, pattern) in patterns.iter_mut().enumerate() {
                *pattern = upper[index / 4] & lower[index % 4];
            }
            patterns
        },
    )
}

/// Where two tiles side by side show each of their four patterns.
#[inline(always)]
fn pair_patterns(left: u64, right: u64) -> [u64; 4] {
    [!left & !right, left & !right, !left & right, left & right]
}
