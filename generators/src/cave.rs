//! The cellular-automaton cave of Cook, Colton, Gow and Smith, "General Analytical Techniques For
//! Parameter-Based Procedural Content Generators".
//!
//! The paper does not state its settings. These defaults give its figures.

use multiversion::multiversion;
use pcgkit::grid::{BitGrid, Window};
use pcgkit::{Generator, Result, Rng, TileGrid};
use pcgkit_derive::Params;

use crate::automaton::iterate;

/// Random rock, smoothed into caves by a cellular automaton.
#[derive(Debug, Clone, Params)]
pub struct Cave {
    /// Initial solid chance: how likely a tile is to start as rock.
    #[param(min = 0.0, max = 1.0, default = 0.3)]
    pub isc: f64,
    /// Iterations of the automaton.
    #[param(min = 0, max = 10, default = 4)]
    pub itr: u32,
    /// Death limit: a solid tile with at most this many solid neighbours opens.
    #[param(min = 0, max = 8, default = 2)]
    pub dl: u32,
    /// Birth limit: an open tile with at least this many solid neighbours closes.
    #[param(min = 0, max = 8, default = 4)]
    pub bl: u32,
    /// Columns.
    #[param(min = 1, max = 4096, default = 40, fixed)]
    pub width: usize,
    /// Rows.
    #[param(min = 1, max = 4096, default = 40, fixed)]
    pub height: usize,
    /// Whether the outside counts as solid.
    #[param(default = true, fixed)]
    pub solid_edges: bool,
}

impl Generator for Cave {
    type Output = TileGrid;

    fn generate(&self, rng: &mut Rng) -> Result<TileGrid> {
        let rock = BitGrid::random(self.width, self.height, self.isc, rng);
        // A `BitGrid` has zeros outside, so with solid edges the automaton runs on the open tiles.
        let rock = if self.solid_edges {
            evolve(rock.inverted(), self.itr, 9 - self.bl, 8 - self.dl).inverted()
        } else {
            evolve(rock, self.itr, self.dl + 1, self.bl)
        };
        Ok(TileGrid::from_bits(rock))
    }
}

/// A set tile stays with `survival` set neighbours or more; a clear one is set with `birth` or more.
#[multiversion(targets("x86_64+avx512f+avx512vl+avx512vbmi2", "x86_64+avx2"))]
fn evolve(grid: BitGrid, passes: u32, survival: u32, birth: u32) -> BitGrid {
    iterate(
        grid,
        passes,
        #[inline(always)]
        |window: &Window| {
            let set = window.at(0, 0);
            let neighbours = window.neighbours();
            (set & neighbours.at_least(survival)) | (!set & neighbours.at_least(birth))
        },
    )
}

#[cfg(test)]
mod tests {
    use pcgkit::Rng;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn plain(cave: &Cave, rng: &mut Rng) -> TileGrid {
        let Cave { width, height, .. } = *cave;
        let mut grid = TileGrid::from_bits(BitGrid::random(width, height, cave.isc, rng));
        for _ in 0..cave.itr {
            let solid = |x, y| if x < width && y < height { grid.is_solid(x, y) } else { cave.solid_edges };
            grid = TileGrid::from_fn(width, height, |x, y| {
                let around = [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];
                let n = around.iter().filter(|(dx, dy)| solid(x.wrapping_add_signed(*dx), y.wrapping_add_signed(*dy)));
                if solid(x, y) { n.count() as u32 > cave.dl } else { n.count() as u32 >= cave.bl }
            });
        }
        grid
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 600, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn equals_the_rule_applied_tile_by_tile(
            width in prop_oneof![1..42_usize, 62..67_usize, 126..131_usize],
            height in 1..14_usize,
            (isc, itr, dl, bl) in (0.0..=1.0, 0..=10_u32, 0..=8_u32, 0..=8_u32),
            solid_edges: bool,
            seed: u64,
        ) {
            let cave = Cave { isc, itr, dl, bl, width, height, solid_edges };
            prop_assert_eq!(cave.generate(&mut Rng::new(seed)).unwrap(), plain(&cave, &mut Rng::new(seed)));
        }
    }
}
