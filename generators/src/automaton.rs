//! What the cellular-automaton caves have in common.

use pcgkit::grid::{BitGrid, Window};

/// Applies `rule` to the whole grid `passes` times. Call it from a function with vector dispatch.
#[inline(always)]
pub(crate) fn iterate(mut grid: BitGrid, passes: u32, rule: impl Fn(&Window) -> u64 + Copy) -> BitGrid {
    let mut next = grid.clone();
    for _ in 0..passes {
        grid.map_into(&mut next, rule);
        std::mem::swap(&mut grid, &mut next);
    }
    grid
}
