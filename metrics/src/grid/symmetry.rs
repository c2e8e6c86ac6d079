//! How nearly a level is its own mirror image.

use multiversion::multiversion;
use pcgkit::grid::BitGrid;
use pcgkit::{Metric, MetricSpec, Result, Shared, TileGrid};

/// The metric `symmetry`.
#[derive(Debug, Clone, Copy)]
pub struct Symmetry;

impl Metric for Symmetry {
    type Input = TileGrid;

    fn spec(&self) -> MetricSpec {
        MetricSpec::new(
            "symmetry",
            "Share of tiles that equal their mirror image, left to right or top to bottom, whichever is more.",
        )
        .between(0.0, 1.0)
    }

    fn measure(&self, grid: &TileGrid, _: &mut Shared) -> Result<Option<f64>> {
        Ok(crate::share_on_all_floors(grid, |solid| [solid.area() - fewest_mismatches(solid), solid.area()]))
    }
}

#[multiversion(targets("x86_64+avx2+popcnt"))]
fn fewest_mismatches(solid: &BitGrid) -> usize {
    let mut across = 0;
    let mut down = 0;
    for strip in 0..solid.strips() {
        let rows = solid.strip(strip);
        // The mirror image of this strip ends here, and is as wide as the strip.
        let end = solid.width() - 64 * strip;
        let width = end.min(64);
        for (y, (&row, &opposite)) in rows.iter().zip(rows.iter().rev()).enumerate() {
            let mirrored = solid.word_at(end - width, y).reverse_bits() >> (64 - width);
            across += (row ^ mirrored).count_ones() as usize;
            down += (row ^ opposite).count_ones() as usize;
        }
    }
    across.min(down)
}
