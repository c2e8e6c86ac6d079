//! The binary space partitioning dungeon of Bıyık and Sürer, "Developing a Space Syntax-Based Evaluation
//! Method for Procedurally Generated Game Levels", section 2.1.
//!
//! The paper states only the size of the map and of the largest room. All its levels have about 6,000 open
//! tiles, so larger rooms must come in fewer cells. Here the least area of a cell follows the room size.

use std::ops::Range;

use pcgkit::grid::BitGrid;
use pcgkit::{Generator, Result, Rng, TileGrid};
use pcgkit_derive::Params;

/// Rooms in the cells of a partition, joined by corridors. It is always connected.
#[derive(Debug, Clone, Params)]
pub struct Bsp {
    /// The shortest side of a room. If it exceeds `max_room`, that counts instead.
    #[param(min = 2, max = 20, default = 6)]
    pub min_room: usize,
    /// The longest side of a room.
    #[param(min = 5, max = 60, default = 25)]
    pub max_room: usize,
    /// The width of corridors.
    #[param(min = 1, max = 8, default = 3)]
    pub corridor: usize,
    /// How even the splits are: at 1 a cell is halved, and at 0 it is cut anywhere.
    #[param(min = 0.0, max = 1.0, default = 0.6)]
    pub balance: f64,
    /// A cell is split until an average room and its corridor would cover this share of it.
    #[param(min = 0.02, max = 0.5, default = 0.125)]
    pub coverage: f64,
    /// Columns.
    #[param(min = 3, max = 4096, default = 200, fixed)]
    pub width: usize,
    /// Rows.
    #[param(min = 3, max = 4096, default = 200, fixed)]
    pub height: usize,
}

/// A rectangle as its extent along each axis, so that one piece of code can cut or join along either.
type Area = [Range<usize>; 2];

const COLUMNS: usize = 0;
const ROWS: usize = 1;

impl Generator for Bsp {
    type Output = TileGrid;

    fn generate(&self, rng: &mut Rng) -> Result<TileGrid> {
        let open = BitGrid::new(self.width, self.height);
        let mut dungeon = Dungeon { settings: self, rng, rooms: Vec::new(), open };
        dungeon.fill([0..self.width, 0..self.height]);
        Ok(TileGrid::from_bits(dungeon.open.inverted()))
    }
}

impl Bsp {
    fn least_side(&self) -> usize {
        self.min_room.min(self.max_room)
    }
}

struct Dungeon<'a> {
    settings: &'a Bsp,
    rng: &'a mut Rng,
    rooms: Vec<Area>,
    open: BitGrid,
}

impl Dungeon<'_> {
    /// Makes the connected rooms of one cell.
    fn fill(&mut self, cell: Area) {
        let Some([first, second]) = self.split(&cell) else { return self.add_room(cell) };
        let start = self.rooms.len();
        self.fill(first);
        let middle = self.rooms.len();
        self.fill(second.clone());
        // Two rooms that face each other across the cut.
        let near = &self.rooms[start..middle];
        let far = &self.rooms[middle..];
        let to = nearest(far, nearest(near, &second));
        self.join(nearest(near, to).clone(), to.clone());
    }

    fn split(&mut self, cell: &Area) -> Option<[Area; 2]> {
        let Bsp { max_room, corridor, balance, coverage, .. } = *self.settings;
        let (width, height) = (cell[COLUMNS].len(), cell[ROWS].len());
        let average_side = (self.settings.least_side() + max_room) as f64 / 2.0;
        // Allowing for a corridor four rooms long keeps the open area level across room sizes.
        if average_side * (average_side + 4.0 * corridor as f64) >= coverage * (width * height) as f64 {
            return None;
        }
        // A room needs a wall on each side.
        let least = self.settings.least_side() + 2;
        let is_squarish = 4 * width.max(height) <= 5 * width.min(height) && width.min(height) >= 2 * least;
        let splits_rows = if is_squarish { self.rng.chance(0.5) } else { height > width };
        let axis = if splits_rows { ROWS } else { COLUMNS };
        let length = cell[axis].len();
        if length < 2 * least {
            return None;
        }
        let share = 0.5 + (1.0 - balance) * self.rng.uniform(-0.5, 0.5);
        let cut = cell[axis].start + ((share * length as f64).round() as usize).clamp(least, length - least);
        let mut first = cell.clone();
        first[axis].end = cut;
        let mut second = cell.clone();
        second[axis].start = cut;
        Some([first, second])
    }

    fn add_room(&mut self, cell: Area) {
        let room = cell.map(|extent| {
            let longest = self.settings.max_room.min(extent.len() - 2);
            let shortest = self.settings.least_side().min(longest);
            let side = shortest + self.rng.index(longest - shortest + 1);
            self.place(extent.start + 1..extent.end - 1, side)
        });
        self.carve(&room);
        self.rooms.push(room);
    }

    /// A straight corridor if the rooms face each other widely enough, and else one with a bend.
    fn join(&mut self, from: Area, to: Area) {
        let shared = |axis: usize| from[axis].start.max(to[axis].start)..from[axis].end.min(to[axis].end);
        if let Some(across) = [COLUMNS, ROWS].into_iter().find(|&axis| shared(axis).len() >= self.settings.corridor) {
            let mut corridor = hull(&from, &to);
            corridor[across] = self.place(shared(across), self.settings.corridor);
            return self.carve(&corridor);
        }
        let [start, end] = [from, to].map(|room| room.map(|extent| self.place(extent, self.settings.corridor)));
        let bend = if self.rng.chance(0.5) {
            [start[COLUMNS].clone(), end[ROWS].clone()]
        } else {
            [end[COLUMNS].clone(), start[ROWS].clone()]
        };
        self.carve(&hull(&start, &bend));
        self.carve(&hull(&bend, &end));
    }

    /// A random stretch of this length within `extent`, or all of that if it is shorter.
    fn place(&mut self, extent: Range<usize>, length: usize) -> Range<usize> {
        let length = length.min(extent.len());
        let start = extent.start + self.rng.index(extent.len() - length + 1);
        start..start + length
    }

    fn carve(&mut self, [columns, rows]: &Area) {
        for y in rows.clone() {
            for x in columns.clone() {
                self.open.set(x, y, true);
            }
        }
    }
}

/// The least area that covers both.
fn hull(first: &Area, second: &Area) -> Area {
    [COLUMNS, ROWS].map(|axis| first[axis].start.min(second[axis].start)..first[axis].end.max(second[axis].end))
}

/// The room whose centre is the shortest walk from that of `target`.
fn nearest<'a>(rooms: &'a [Area], target: &Area) -> &'a Area {
    let apart =
        |room: &Area, axis: usize| (room[axis].start + room[axis].end).abs_diff(target[axis].start + target[axis].end);
    rooms.iter().min_by_key(|room| apart(room, COLUMNS) + apart(room, ROWS)).expect("every cell has a room")
}

#[cfg(test)]
mod tests {
    use pcgkit::Rng;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn paper(max_room: usize) -> Bsp {
        Bsp { max_room, ..pcgkit::Params::defaults() }
    }

    fn open_tiles(grid: &TileGrid) -> usize {
        grid.bits().area() - grid.bits().count_ones()
    }

    #[test]
    fn the_open_area_is_near_the_papers_for_its_three_room_sizes() {
        for max_room in [15, 25, 35] {
            let area = |seed| open_tiles(&paper(max_room).generate(&mut Rng::new(seed)).unwrap());
            let mean = (0..100).map(area).sum::<usize>() / 100;
            assert!((5_600..6_400).contains(&mean), "max_room {max_room} gives {mean} tiles");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 500, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn is_one_piece_within_a_solid_border(
            (width, height) in (3..90_usize, 3..90_usize),
            (min_room, max_room, corridor) in (2..=20_usize, 5..=25_usize, 1..=8_usize),
            (balance, coverage) in (0.0..=1.0, 0.02..=0.5),
            seed: u64,
        ) {
            let bsp = Bsp { min_room, max_room, corridor, balance, coverage, width, height };
            let mut grid = bsp.generate(&mut Rng::new(seed)).unwrap();
            let first = (0..width * height).map(|at| (at % width, at / width)).find(|&(x, y)| !grid.is_solid(x, y));
            let mut pending = vec![first.expect("an open tile")];
            while let Some((x, y)) = pending.pop() {
                if !grid.is_solid(x, y) {
                    prop_assert!((1..width - 1).contains(&x) && (1..height - 1).contains(&y));
                    grid.set_solid(x, y, true);
                    pending.extend([(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)]);
                }
            }
            prop_assert_eq!(open_tiles(&grid), 0);
        }

        #[test]
        fn a_lone_room_keeps_to_its_limits(min_room in 10..=20_usize, max_room in 10..=28_usize, seed: u64) {
            let bsp = Bsp { min_room, max_room, coverage: 0.02, width: 30, height: 30, ..paper(25) };
            let grid = bsp.generate(&mut Rng::new(seed)).unwrap();
            let columns = (0..30).filter(|&x| (0..30).any(|y| !grid.is_solid(x, y))).count();
            for side in [columns, open_tiles(&grid) / columns] {
                prop_assert!((min_room.min(max_room)..=max_room).contains(&side));
            }
        }
    }
}
