//! The two-phase cave that Cook et al. mention as Danesh's second example.
//!
//! Its second rule seeds rock in empty places, which breaks up halls. The defaults use it in the first
//! phase only, so that the second can smooth the result.

use multiversion::multiversion;
use pcgkit::grid::{BitGrid, Count, Window};
use pcgkit::{Generator, Result, Rng, TileGrid};
use pcgkit_derive::Params;

use crate::automaton::iterate;

/// Winding caves from two phases of a cellular automaton that also fills empty space.
#[derive(Debug, Clone, Params)]
pub struct Cave2 {
    /// Initial solid chance: how likely a tile is to start as rock.
    #[param(min = 0.0, max = 1.0, default = 0.4)]
    pub isc: f64,
    /// Passes of the first phase.
    #[param(min = 0, max = 10, default = 4)]
    pub passes1: u32,
    /// In the first phase, a tile with at least this many solids in its 3 x 3 block becomes solid.
    #[param(min = 0, max = 9, default = 5)]
    pub min1: u32,
    /// In the first phase, so does one with at most this many in its 5 x 5 block; -1 for never.
    #[param(min = -1, max = 25, default = 2)]
    pub max1: i32,
    /// Passes of the second phase.
    #[param(min = 0, max = 10, default = 3)]
    pub passes2: u32,
    /// As `min1`, for the second phase.
    #[param(min = 0, max = 9, default = 5)]
    pub min2: u32,
    /// As `max1`, for the second phase.
    #[param(min = -1, max = 25, default = -1)]
    pub max2: i32,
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

/// The settings of one phase, named as the parameters are.
struct Phase {
    passes: u32,
    min: u32,
    max: i32,
}

impl Cave2 {
    fn phases(&self) -> [Phase; 2] {
        [
            Phase { passes: self.passes1, min: self.min1, max: self.max1 },
            Phase { passes: self.passes2, min: self.min2, max: self.max2 },
        ]
    }
}

impl Generator for Cave2 {
    type Output = TileGrid;

    fn generate(&self, rng: &mut Rng) -> Result<TileGrid> {
        // A `BitGrid` has zeros outside, so with solid edges the automaton runs on the open tiles.
        let flip = |grid: BitGrid| if self.solid_edges { grid.inverted() } else { grid };
        let mut grid = flip(BitGrid::random(self.width, self.height, self.isc, rng));
        for Phase { passes, min, max } in self.phases() {
            grid = evolve(grid, passes, min, (max + 1) as u32, self.solid_edges);
        }
        Ok(TileGrid::from_bits(flip(grid)))
    }
}

/// A tile becomes solid with `crowded` solids or more nearby, or with fewer than `empty` further around.
#[multiversion(targets("x86_64+avx512f+avx512vl+avx512vbmi2", "x86_64+avx2"))]
fn evolve(grid: BitGrid, passes: u32, crowded: u32, empty: u32, bits_are_open: bool) -> BitGrid {
    let flip = if bits_are_open { !0 } else { 0 };
    iterate(
        grid,
        passes,
        #[inline(always)]
        |window: &Window| {
            let left = Column::at(window, -1, flip);
            let middle = Column::at(window, 0, flip);
            let right = Column::at(window, 1, flip);
            let near: Count<4> = left.inner.plus::<2, 3>(middle.inner).plus(right.inner);
            if empty == 0 {
                return near.at_least(crowded) ^ flip;
            }
            let ends: Count<3> = left.outer.plus::<2, 3>(middle.outer).plus(right.outer);
            let sides: Count<4> = Column::at(window, -2, flip).total().plus(Column::at(window, 2, flip).total());
            let around: Count<5> = near.plus::<3, 4>(ends).plus(sides);
            (near.at_least(crowded) | !around.at_least(empty)) ^ flip
        },
    )
}

/// The solids among five tiles in a column.
struct Column {
    /// Among the middle three.
    inner: Count<2>,
    /// Among the top one and the bottom one.
    outer: Count<2>,
}

impl Column {
    #[inline(always)]
    fn at(window: &Window, dx: isize, flip: u64) -> Self {
        Self {
            inner: Count::of(window.at(dx, -1) ^ flip, window.at(dx, 0) ^ flip, window.at(dx, 1) ^ flip),
            outer: Count::of(window.at(dx, -2) ^ flip, window.at(dx, 2) ^ flip, 0),
        }
    }

    #[inline(always)]
    fn total(self) -> Count<3> {
        self.inner.plus(self.outer)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::{ProptestConfig, prop_assert_eq, prop_oneof, proptest};
    use proptest::test_runner::RngSeed;

    use super::*;

    fn plain(cave: &Cave2, rng: &mut Rng) -> TileGrid {
        let Cave2 { width, height, .. } = *cave;
        let mut grid = TileGrid::from_bits(BitGrid::random(width, height, cave.isc, rng));
        let phases = cave.phases();
        for &Phase { min, max, .. } in phases.iter().flat_map(|phase| std::iter::repeat_n(phase, phase.passes as usize))
        {
            let solid = |x, y| if x < width && y < height { grid.is_solid(x, y) } else { cave.solid_edges };
            let block = |x: usize, y: usize, reach: isize| {
                let offsets = (-reach..=reach).flat_map(|dx| (-reach..=reach).map(move |dy| (dx, dy)));
                offsets.filter(|&(dx, dy)| solid(x.wrapping_add_signed(dx), y.wrapping_add_signed(dy))).count()
            };
            grid =
                TileGrid::from_fn(width, height, |x, y| block(x, y, 1) as u32 >= min || block(x, y, 2) as i32 <= max);
        }
        grid
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn equals_the_rule_applied_tile_by_tile(
            width in prop_oneof![1..20_usize, 62..67_usize, 126..131_usize],
            height in 1..11_usize,
            isc in 0.0..=1.0,
            (passes1, min1, max1) in (0..=3_u32, 0..=9_u32, -1..=25),
            (passes2, min2, max2) in (0..=1_u32, 0..=9_u32, -1..=25),
            solid_edges: bool,
            seed: u64,
        ) {
            let cave = Cave2 { isc, passes1, min1, max1, passes2, min2, max2, width, height, solid_edges };
            prop_assert_eq!(cave.generate(&mut Rng::new(seed)).unwrap(), plain(&cave, &mut Rng::new(seed)));
        }
    }
}
