//! The cheapest way through a level, under the movement rules of the VGLC's pathfinder (Summerville,
//! Snodgrass, Mateas and Ontañón, "The VGLC: The Video Game Level Corpus").
//!
//! There a state is a cell together with the progress along a jump. But a jump can be broken off at any
//! cell, so here each beginning of a jump is one edge from its take-off, and Dijkstra's algorithm runs
//! on the cells alone. The distances are the same.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::physics::{LONGEST_STEP, Offset, Physics};
use super::stage::{Cell, ENEMY, FOOTING, ONE_WAY, SOLID, Stage};

/// Enemies touched, then distance in fifths of a step, then jumps: one number that sorts in that order.
/// Without the last, a jump that costs no more than walking would be counted or not by chance.
type Cost = u64;
const JUMP: Cost = 1;
const FIFTH: Cost = 1 << 20;
const STEP: Cost = 5 * FIFTH;
const ENEMY_TOUCHED: Cost = 1 << 48;
const UNREACHED: Cost = Cost::MAX;

const WALKS: [(Offset, Cost); 2] = [((1, 0), STEP), ((-1, 0), STEP)];
const FALLS: [(Offset, Cost); 5] =
    [((0, 1), STEP), ((1, 1), 7 * FIFTH), ((-1, 1), 7 * FIFTH), ((1, 2), 2 * STEP), ((-1, 2), 2 * STEP)];

/// The beginning of one of the physics' jumps.
#[derive(Clone, Copy, Default)]
struct Leap {
    jump: u16,
    /// 1 to the right, -1 to the left.
    direction: i8,
    /// 0 for a move that is no jump.
    steps: u16,
}

/// One cell of the path.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Waypoint {
    pub cell: Cell,
    /// Whether a jump starts here.
    pub takes_off: bool,
}

/// The cheapest way from the start to every cell.
pub struct Search<'a> {
    stage: &'a Stage,
    physics: &'a Physics,
    /// Whether every move costs one step, however far it falls.
    counts_moves: bool,
    costs: Vec<Cost>,
    came_from: Vec<(u32, Leap)>,
    queue: BinaryHeap<Reverse<(Cost, u32)>>,
}

impl<'a> Search<'a> {
    pub fn run(stage: &'a Stage, physics: &'a Physics) -> Self {
        Self::run_counting(stage, physics, false)
    }

    fn run_counting(stage: &'a Stage, physics: &'a Physics, counts_moves: bool) -> Self {
        let costs = vec![UNREACHED; stage.area()];
        let came_from = vec![Default::default(); stage.area()];
        let mut search = Self { stage, physics, counts_moves, costs, came_from, queue: BinaryHeap::new() };
        if let Some(start) = stage.start() {
            search.offer(start, 0, start, Leap::default());
        }
        while let Some(Reverse((cost, index))) = search.queue.pop() {
            if cost == search.costs[index as usize] {
                search.leave(stage.cell(index as usize), cost);
            }
        }
        search
    }

    /// Every cell that the player can get to, from left to right.
    pub fn reached(&self) -> impl Iterator<Item = Cell> {
        (0..self.costs.len()).filter(|&index| self.costs[index] != UNREACHED).map(|index| self.stage.cell(index))
    }

    /// The cheapest path to the goal, from the start.
    pub fn path(&self) -> Option<Vec<Waypoint>> {
        let mut index = self.arrival()?;
        let mut path = vec![Waypoint { cell: self.stage.cell(index), takes_off: false }];
        while self.costs[index] != 0 {
            let (from, leap) = self.came_from[index];
            index = from as usize;
            let cell = self.stage.cell(index);
            if leap.steps > 0 {
                let flight = self.flight(cell, leap.jump, leap.direction).take(usize::from(leap.steps) - 1);
                let between: Vec<_> = flight.map(|cell| Waypoint { cell, takes_off: false }).collect();
                path.extend(between.into_iter().rev());
            }
            path.push(Waypoint { cell, takes_off: leap.steps > 0 });
        }
        path.reverse();
        Some(path)
    }

    /// The cheapest reached cell in the goal's column or beyond.
    fn arrival(&self) -> Option<usize> {
        let beyond = self.stage.index((self.stage.goal().max(0), 0))..self.costs.len();
        beyond.filter(|&index| self.costs[index] != UNREACHED).min_by_key(|&index| self.costs[index])
    }

    fn leave(&mut self, from: Cell, cost: Cost) {
        let (x, y) = from;
        if y == self.stage.height - 1 {
            return;
        }
        let is_standing = self.stage.is((x, y + 1), FOOTING);
        let moves = if is_standing { &WALKS[..] } else { &FALLS[..] };
        for &((dx, dy), price) in moves {
            let to = (x + dx, y + dy);
            if can_move(self.stage, self.physics.strict, from, to) {
                let price = if self.counts_moves { STEP } else { price };
                self.offer(to, self.add(cost, price, to), from, Leap::default());
            }
        }
        if !is_standing {
            return;
        }
        for jump in 0..self.physics.jumps.len() as u16 {
            for direction in [1, -1] {
                let mut cost = cost.saturating_add(JUMP);
                for (to, steps) in self.flight(from, jump, direction).zip(1..) {
                    cost = self.add(cost, STEP, to);
                    self.offer(to, cost, from, Leap { jump, direction, steps });
                }
            }
        }
    }

    /// The cells of a jump, until something stops it. At the top edge it slides along the first row.
    #[inline]
    fn flight(&self, take_off: Cell, jump: u16, direction: i8) -> impl Iterator<Item = Cell> + use<'a> {
        let Self { stage, physics, .. } = *self;
        physics.jumps[usize::from(jump)].iter().scan(take_off, move |at, &(dx, dy)| {
            let (x, y) = *at;
            let to = (x + dx * i32::from(direction), (y + dy).max(0));
            let is_free = y < stage.height - 1 && can_move(stage, physics.strict, *at, to);
            *at = to;
            if is_free { Some(to) } else { None }
        })
    }

    #[inline]
    fn add(&self, cost: Cost, price: Cost, to: Cell) -> Cost {
        let penalty = if self.physics.avoid_enemies && self.stage.is(to, ENEMY) { ENEMY_TOUCHED } else { 0 };
        // Past 65,000 enemies the count stops, and the distance still grows.
        (cost + price).checked_add(penalty).filter(|&sum| sum < UNREACHED - ENEMY_TOUCHED).unwrap_or(cost + price)
    }

    #[inline]
    fn offer(&mut self, to: Cell, cost: Cost, from: Cell, leap: Leap) {
        let index = self.stage.index(to);
        if cost < self.costs[index] {
            self.costs[index] = cost;
            self.came_from[index] = (self.stage.index(from) as u32, leap);
            self.queue.push(Reverse((cost, index as u32)));
        }
    }
}

/// The fewest moves to the goal. The cheapest path may have more, since it is the shortest by length.
pub fn fewest_moves(stage: &Stage, physics: &Physics) -> Option<usize> {
    let physics = Physics { avoid_enemies: false, ..physics.clone() };
    Search::run_counting(stage, &physics, true).path().map(|path| path.len() - 1)
}

#[inline]
fn can_move(stage: &Stage, strict: bool, from: Cell, to: Cell) -> bool {
    let (_, from_y) = from;
    let (_, to_y) = to;
    let may_be_barred = strict || (to_y > from_y && stage.has(ONE_WAY));
    stage.is_open(to) && (!may_be_barred || has_way(stage, strict, from, to))
}

/// Whether steps along rows and columns, each towards the second cell, lead there from the first without sinking
/// into a one-way platform or, if `strict`, crossing a solid tile.
fn has_way(stage: &Stage, strict: bool, (x, y): Cell, (to_x, to_y): Cell) -> bool {
    let (dx, dy) = (to_x - x, to_y - y);
    let mut reached = [false; LONGEST_STEP as usize + 1];
    for row in 0..=dy.abs() {
        let mut beside = row == 0;
        for (column, reached) in (0..=dx.abs()).zip(&mut reached) {
            let cell = (x + column * dx.signum(), y + row * dy.signum());
            let vertically = *reached && !(dy > 0 && stage.is(cell, ONE_WAY));
            *reached = (beside || vertically) && !(strict && stage.is(cell, SOLID));
            beside = *reached;
        }
    }
    reached[dx.unsigned_abs() as usize]
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use pcgkit::{Rng, TileGrid};

    use super::*;

    /// A cell, and within a jump its number, direction and next step.
    type State = (Cell, Option<(usize, i32, usize)>);

    /// Fifths of a step and jumps to each cell, with the jump in the state, relaxed until nothing changes.
    fn plain(stage: &Stage, physics: &Physics) -> HashMap<Cell, (u64, u64)> {
        let mut best: HashMap<State, (u64, u64)> = HashMap::new();
        let mut open: std::collections::VecDeque<_> =
            stage.start().map(|at| ((at, None), (0, 0))).into_iter().collect();
        while let Some((state @ ((x, y), flight), cost)) = open.pop_front() {
            let (fifths, jumps_before) = cost;
            if !stage.is_open((x, y)) || best.get(&state).is_some_and(|&known| known <= cost) {
                continue;
            }
            best.insert(state, cost);
            if y == stage.height - 1 {
                continue;
            }
            let mut flights: Vec<_> = flight.map(|flight| (flight, 0)).into_iter().collect();
            let mut moves = vec![(0, 1, 5), (1, 1, 7), (-1, 1, 7), (1, 2, 10), (-1, 2, 10)];
            if !stage.is_open((x, y + 1)) {
                moves = vec![(1, 0, 5), (-1, 0, 5)];
                flights.extend((0..physics.jumps.len()).flat_map(|jump| [((jump, 1, 0), 1), ((jump, -1, 0), 1)]));
            }
            open.extend(moves.iter().map(|(dx, dy, price)| (((x + dx, y + dy), None), (fifths + price, jumps_before))));
            for ((jump, direction, step), jumps) in flights {
                if let Some((dx, dy)) = physics.jumps[jump].get(step) {
                    let state = ((x + dx * direction, (y + dy).max(0)), Some((jump, direction, step + 1)));
                    open.push_back((state, (fifths + 5, jumps_before + jumps)));
                }
            }
        }
        let mut cells = HashMap::new();
        for ((cell, _), cost) in best {
            cells.entry(cell).and_modify(|known| *known = cost.min(*known)).or_insert(cost);
        }
        cells
    }

    fn random_stage(rng: &mut Rng) -> Stage {
        let width = 1 + rng.index(30);
        let height = 1 + rng.index(11);
        let rock = rng.uniform(0.0, 0.45);
        let level = TileGrid::from_fn(width, height, |_, y| rng.chance(if y == height - 1 { 0.7 } else { rock }));
        Stage::new(&level, &[])
    }

    #[test]
    fn costs_equal_those_of_a_search_with_the_jump_in_its_state() {
        let mut rng = Rng::new(1);
        let mut physics = Physics::default();
        physics.jumps.push(vec![(1, -1), (2, 0), (1, 1), (0, 2), (1, -1)]);
        for _ in 0..150 {
            let stage = random_stage(&mut rng);
            let search = Search::run(&stage, &physics);
            let cost = |cell| search.costs[stage.index(cell)];
            let found: HashMap<_, _> = search.reached().map(|at| (at, (cost(at) / FIFTH, cost(at) % FIFTH))).collect();
            assert_eq!(found, plain(&stage, &physics));
        }
    }

    #[test]
    fn the_path_is_made_of_legal_moves_and_has_the_counted_jumps() {
        let mut rng = Rng::new(2);
        let physics = Physics::default();
        let mut jumps_seen = 0;
        for _ in 0..300 {
            let stage = random_stage(&mut rng);
            let search = Search::run(&stage, &physics);
            let Some(path) = search.path() else { continue };
            assert_eq!((Some(path[0].cell), path[path.len() - 1].cell.0), (stage.start(), stage.width - 1));
            for [(x, y), (to_x, to_y)] in path.array_windows().map(|pair: &[_; 2]| pair.map(|point| point.cell)) {
                assert!(stage.is_open((to_x, to_y)) && (to_x - x).abs() <= 1 && (-1..=2).contains(&(to_y - y)));
            }
            let jumps = path.iter().filter(|point| point.takes_off).count() as u64;
            assert_eq!(jumps, search.costs[search.arrival().unwrap()] % FIFTH);
            jumps_seen += jumps;
        }
        assert!(jumps_seen > 100);
    }

    #[test]
    fn a_strict_player_stays_within_the_region_that_a_flood_fills() {
        let mut rng = Rng::new(3);
        let physics = Physics { strict: true, ..Physics::default() };
        for _ in 0..300 {
            let stage = random_stage(&mut rng);
            let mut region = vec![false; stage.area()];
            let mut open = Vec::from_iter(stage.start());
            while let Some((x, y)) = open.pop() {
                if stage.is_open((x, y)) && !std::mem::replace(&mut region[stage.index((x, y))], true) {
                    open.extend([(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)]);
                }
            }
            assert!(Search::run(&stage, &physics).reached().all(|cell| region[stage.index(cell)]));
        }
    }
}
