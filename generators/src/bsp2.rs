//! The other reading of the dungeon of Bıyık and Sürer, "Developing a Space Syntax-Based Evaluation Method for
//! Procedurally Generated Game Levels", section 2.1.
//!
//! The paper calls 15, 25 and 35 the largest side of a room, but its tables fit them as the least side of a cell. The
//! number of cuts, the least area, the insets and the corridors were fitted to those tables.

use std::collections::VecDeque;
use std::ops::Range;

use pcgkit::grid::BitGrid;
use pcgkit::{Generator, Result, Rng, TileGrid, bail};
use pcgkit_derive::Params;

/// A cell is cut only if it would hold so many of the least size.
const LEAST_CELLS_IN_CUT: usize = 4;
/// Each wall of a room moves inward by up to one in so many tiles of its side.
const TILES_PER_INSET: usize = 5;
const MOST_DRAWS: usize = 1000;

/// Rooms that nearly fill the cells of a partition, joined by straight corridors. It is always connected.
#[derive(Debug, Clone, Params)]
pub struct Bsp2 {
    /// The shortest side of a cell.
    #[param(min = 12, max = 60, default = 25)]
    pub min_cell: usize,
    /// The most cuts, each of which adds a room.
    #[param(min = 0, max = 60, default = 22)]
    pub cuts: usize,
    /// The width of corridors.
    #[param(min = 1, max = 4, default = 3)]
    pub corridor: usize,
    /// Columns.
    #[param(min = 3, max = 4096, default = 200, fixed)]
    pub width: usize,
    /// Rows.
    #[param(min = 3, max = 4096, default = 200, fixed)]
    pub height: usize,
}

/// A rectangle as its extent along each axis.
type Area = [Range<usize>; 2];

/// The two halves of a cell, of which the first lies lower along `axis`.
struct Cut {
    axis: usize,
    halves: [Area; 2],
}

impl Generator for Bsp2 {
    type Output = TileGrid;

    fn generate(&self, rng: &mut Rng) -> Result<TileGrid> {
        for _ in 0..MOST_DRAWS {
            let (cuts, cells) = self.partition(rng);
            let rooms: Vec<Area> = cells.into_iter().map(|cell| room_in(cell, rng)).collect();
            let corridors: Option<Vec<Area>> = cuts.iter().rev().map(|cut| self.corridor(cut, &rooms, rng)).collect();
            let Some(corridors) = corridors else { continue };
            let mut open = BitGrid::new(self.width, self.height);
            for [columns, rows] in rooms.into_iter().chain(corridors) {
                for y in rows {
                    for x in columns.clone() {
                        open.set(x, y, true);
                    }
                }
            }
            return Ok(TileGrid::from_bits(open.inverted()));
        }
        bail!("no rooms face each other widely enough for a corridor; lower `corridor`, or make the map larger")
    }
}

impl Bsp2 {
    /// The cuts in the order of their depth, and the cells that they leave.
    fn partition(&self, rng: &mut Rng) -> (Vec<Cut>, Vec<Area>) {
        let least = self.min_cell;
        let mut waiting = VecDeque::from([[0..self.width, 0..self.height]]);
        let mut cuts = Vec::new();
        let mut cells = Vec::new();
        while let Some(cell) = waiting.pop_front() {
            let is_large = cell[0].len() * cell[1].len() >= LEAST_CELLS_IN_CUT * least * least;
            if cuts.len() == self.cuts || !is_large {
                cells.push(cell);
                continue;
            }
            let long_axes: Vec<usize> = (0..2).filter(|&axis| cell[axis].len() >= 2 * least).collect();
            let axis = long_axes[rng.index(long_axes.len())];
            let place = cell[axis].start + least + rng.index(cell[axis].len() - 2 * least + 1);
            let mut halves = [cell.clone(), cell];
            halves[0][axis].end = place;
            halves[1][axis].start = place;
            waiting.extend(halves.clone());
            cuts.push(Cut { axis, halves });
        }
        (cuts, cells)
    }

    /// Joins the nearest two rooms that face each other across a cut, with a tile of wall on each side.
    fn corridor(&self, cut: &Cut, rooms: &[Area], rng: &mut Rng) -> Option<Area> {
        let along = cut.axis;
        let across = 1 - along;
        let rooms_in = |half: &Area| {
            let is_inside = |room: &&Area| (0..2).all(|axis| half[axis].contains(&room[axis].start));
            Vec::from_iter(rooms.iter().filter(is_inside))
        };
        let mut shortest: Option<Area> = None;
        for near in rooms_in(&cut.halves[0]) {
            for far in rooms_in(&cut.halves[1]) {
                let mut between = near.clone();
                between[along] = near[along].end..far[along].start;
                between[across] = near[across].start.max(far[across].start)..near[across].end.min(far[across].end);
                let is_shorter = shortest.as_ref().is_none_or(|other| between[along].len() < other[along].len());
                if between[across].len() >= self.corridor + 2 && is_shorter {
                    shortest = Some(between);
                }
            }
        }
        let mut corridor = shortest?;
        let start = corridor[across].start + 1 + rng.index(corridor[across].len() - self.corridor - 1);
        corridor[across] = start..start + self.corridor;
        Some(corridor)
    }
}

fn room_in(cell: Area, rng: &mut Rng) -> Area {
    cell.map(|extent| {
        let most_inset = (extent.len() - 2) / TILES_PER_INSET;
        extent.start + 1 + rng.index(most_inset + 1)..extent.end - 1 - rng.index(most_inset + 1)
    })
}

#[cfg(test)]
mod tests {
    use pcgkit::Params;

    use super::*;

    #[test]
    fn the_cells_tile_the_map_and_keep_their_least_side() {
        for seed in 0..50 {
            let (cuts, cells) = Bsp2 { min_cell: 15, ..Bsp2::defaults() }.partition(&mut Rng::new(seed));
            assert_eq!((cuts.len(), cells.len()), (22, 23));
            assert_eq!(cells.iter().map(|cell| cell[0].len() * cell[1].len()).sum::<usize>(), 200 * 200);
            assert!(cells.iter().flatten().all(|extent| extent.len() >= 15));
        }
    }

    #[test]
    fn is_one_piece_within_a_solid_border() {
        let mut rng = Rng::new(1);
        for _ in 0..200 {
            let numbers: Vec<f64> = Bsp2::specs().iter().map(|spec| spec.at(rng.unit())).collect();
            let (width, height) = (12 + rng.index(120), 12 + rng.index(120));
            let mut grid = Bsp2 { width, height, ..Bsp2::from_numbers(&numbers) }.generate(&mut rng).unwrap();
            let first = (0..width * height).map(|at| (at % width, at / width)).find(|&(x, y)| !grid.is_solid(x, y));
            let mut pending = vec![first.expect("an open tile")];
            while let Some((x, y)) = pending.pop() {
                if !grid.is_solid(x, y) {
                    assert!((1..width - 1).contains(&x) && (1..height - 1).contains(&y));
                    grid.set_solid(x, y, true);
                    pending.extend([(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)]);
                }
            }
            assert_eq!(grid.bits().count_ones(), width * height);
        }
    }
}
