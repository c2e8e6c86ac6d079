//! The ends of passages.

use multiversion::multiversion;
use pcgkit::grid::{BitGrid, Count, Window};
use pcgkit::{Metric, MetricSpec, Result, Shared, TileGrid};

/// The metric `dead_ends`.
#[derive(Debug, Clone, Copy)]
pub struct DeadEnds;

impl Metric for DeadEnds {
    type Input = TileGrid;

    fn spec(&self) -> MetricSpec {
        MetricSpec::new("dead_ends", "Number of open tiles with exactly one open tile among their four neighbours.")
            .at_least(0.0)
    }

    fn measure(&self, grid: &TileGrid, _: &mut Shared) -> Result<Option<f64>> {
        Ok(Some(grid.floors().map(|floor| dead_ends(&floor.bits().clone().inverted())).sum::<usize>() as f64))
    }
}

#[multiversion(targets("x86_64+avx2+popcnt"))]
fn dead_ends(open: &BitGrid) -> usize {
    let [count] = open.count_where(
        (open.width(), open.height()),
        #[inline(always)]
        |window: &Window| {
            let Count([odd, several]) = Count::of(window.at(-1, 0), window.at(1, 0), window.at(0, -1));
            [window.at(0, 0) & !several & (odd ^ window.at(0, 1))]
        },
    );
    count
}
