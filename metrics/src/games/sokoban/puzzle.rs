//! The squares that the player could stand on, and what is known of them before any search.
//!
//! A state is a slice of words: the player's square, and then a bit for each square that has a box.

use crate::games::states::{bits_of, clear_bit, has_bit, set_bit};
use crate::walk::roles::{BOX, GOAL, SOLID};
use crate::walk::{Cell, Layout};

/// A number for a cell, from 0 without gaps. The number after the last stands for every wall.
pub type Square = usize;

/// The distance of a square that no walk or push gets to.
pub const NEVER: u32 = 1 << 24;
/// The distance of a wall or a box.
const TAKEN: u32 = NEVER + 1;

/// Up, left, down and right, so that the opposite of a direction is two on.
const DIRECTIONS: usize = 4;

#[derive(Debug, Clone, Copy)]
pub struct Push {
    /// Where the box was, and the player now is.
    pub from: Square,
    pub to: Square,
    /// Where the player stood.
    pub behind: Square,
}

pub struct Puzzle {
    /// The cell of each square.
    pub cells: Vec<Cell>,
    neighbours: Vec<[u32; DIRECTIONS]>,
    pub first_state: Vec<u64>,
    /// The bits of the goals, as a state has those of the boxes.
    goals: Vec<u64>,
    /// For each square, the fewest pushes that bring a lone box from it to some goal.
    pub to_nearest_goal: Vec<u32>,
}

impl Puzzle {
    pub fn new(layout: &Layout, player: Cell) -> Self {
        let around = |cell: Cell| [cell - layout.stride, cell - 1, cell + layout.stride, cell + 1];
        let mut square_of = vec![None; layout.len()];
        let mut cells = vec![player];
        square_of[player] = Some(0);
        let mut next = 0;
        while let Some(&cell) = cells.get(next) {
            next += 1;
            for other in around(cell) {
                if !layout.is(other, SOLID) && square_of[other].is_none() {
                    square_of[other] = Some(cells.len() as u32);
                    cells.push(other);
                }
            }
        }
        let wall = cells.len() as u32;
        let mut neighbours: Vec<_> =
            cells.iter().map(|&cell| around(cell).map(|other| square_of[other].unwrap_or(wall))).collect();
        neighbours.push([wall; DIRECTIONS]);
        let with_role = |role| {
            let mut state = vec![0; 1 + (cells.len() + 1).div_ceil(64)];
            for square in (0..cells.len()).filter(|&square| layout.is(cells[square], role)) {
                set_bit(&mut state[1..], square);
            }
            state
        };
        let mut puzzle = Self {
            first_state: with_role(BOX),
            goals: with_role(GOAL),
            cells,
            neighbours,
            to_nearest_goal: Vec::new(),
        };
        puzzle.to_nearest_goal = puzzle.pushes_to(puzzle.goals());
        puzzle
    }

    pub fn goals(&self) -> impl Iterator<Item = Square> + '_ {
        boxes(&self.goals)
    }

    #[inline]
    fn wall(&self) -> Square {
        self.cells.len()
    }

    #[inline]
    fn next(&self, square: Square, direction: usize) -> Square {
        self.neighbours[square][direction % DIRECTIONS] as Square
    }

    /// For each square, the fewest pushes that bring a lone box from it to one of `goals`.
    pub fn pushes_to(&self, goals: impl Iterator<Item = Square>) -> Vec<u32> {
        let mut pushes = vec![NEVER; self.cells.len() + 1];
        let mut queue: Vec<Square> = goals.collect();
        for &goal in &queue {
            pushes[goal] = 0;
        }
        let mut next = 0;
        while let Some(&square) = queue.get(next) {
            next += 1;
            for direction in 0..DIRECTIONS {
                let from = self.next(square, direction);
                if self.next(from, direction) != self.wall() && pushes[from] == NEVER {
                    pushes[from] = pushes[square] + 1;
                    queue.push(from);
                }
            }
        }
        pushes
    }

    /// A box that is off the goals, and that no push brings onto one.
    pub fn hopeless_box(&self, layout: &Layout) -> Option<Cell> {
        let is_stuck = |&square: &Square| self.is_stuck(&self.first_state, square);
        let inside = boxes(&self.first_state).find(is_stuck).map(|square| self.cells[square]);
        let is_hopeless =
            |&cell: &Cell| layout.count_at(cell, BOX) > 1 || (!layout.is(cell, GOAL) && !self.cells.contains(&cell));
        inside.or_else(|| layout.cells_with(BOX).find(is_hopeless))
    }

    /// A goal that is walled off without a box.
    pub fn hopeless_goal(&self, layout: &Layout) -> Option<Cell> {
        layout.cells_with(GOAL).find(|&cell| !layout.is(cell, BOX) && !self.cells.contains(&cell))
    }

    #[inline]
    pub fn is_won(&self, state: &[u64]) -> bool {
        state[1..].iter().zip(&self.goals[1..]).all(|(boxes, goals)| boxes == goals)
    }

    /// Whether the box on a square shows at a glance that the state is lost: no goal is in its reach, or it is in a
    /// square of four walls and boxes, of which one is off the goals.
    #[inline]
    pub fn is_stuck(&self, state: &[u64], square: Square) -> bool {
        if self.to_nearest_goal[square] == NEVER {
            return true;
        }
        let has_box = |square| has_bit(&state[1..], square);
        let is_taken = |square| square == self.wall() || has_box(square);
        (0..DIRECTIONS).any(|direction| {
            let first = self.next(square, direction);
            let second = self.next(square, direction + 1);
            if !is_taken(first) || !is_taken(second) {
                return false;
            }
            // Between two walls this gives a wall, which is right: the box is in a corner.
            let across =
                if first == self.wall() { self.next(second, direction) } else { self.next(first, direction + 1) };
            is_taken(across)
                && [square, first, second, across].iter().any(|&one| has_box(one) && self.to_nearest_goal[one] > 0)
        })
    }

    /// Shows `visit` every push that the player of `walks` can walk to.
    #[inline]
    pub fn for_each_push<E>(
        &self,
        state: &[u64],
        walks: &Walks,
        mut visit: impl FnMut(Push) -> Result<(), E>,
    ) -> Result<(), E> {
        for from in boxes(state) {
            for direction in 0..DIRECTIONS {
                let behind = self.next(from, direction + 2);
                let to = self.next(from, direction);
                if walks.steps[behind] < NEVER && walks.steps[to] != TAKEN {
                    visit(Push { from, to, behind })?;
                }
            }
        }
        Ok(())
    }
}

#[inline]
pub fn boxes(state: &[u64]) -> impl Iterator<Item = Square> + '_ {
    bits_of(&state[1..])
}

#[inline]
pub fn make_push(state: &mut [u64], push: Push) {
    state[0] = push.from as u64;
    clear_bit(&mut state[1..], push.from);
    set_bit(&mut state[1..], push.to);
}

/// Where the player can walk without pushing.
pub struct Walks {
    /// For each square, the steps to it.
    pub steps: Vec<u32>,
    /// Only its first `count` are reached, the nearest first.
    queue: Vec<u32>,
    count: usize,
}

impl Walks {
    pub fn new(puzzle: &Puzzle) -> Self {
        Self { steps: vec![NEVER; puzzle.cells.len() + 1], queue: vec![0; puzzle.cells.len() + 1], count: 0 }
    }

    #[inline]
    pub fn find(&mut self, puzzle: &Puzzle, state: &[u64]) {
        let Self { steps, queue, .. } = self;
        steps.fill(NEVER);
        steps[puzzle.wall()] = TAKEN;
        for square in boxes(state) {
            steps[square] = TAKEN;
        }
        steps[state[0] as usize] = 0;
        queue[0] = state[0] as u32;
        let mut count = 1;
        let mut next = 0;
        while next < count {
            let square = queue[next] as usize;
            next += 1;
            let further = steps[square] + 1;
            // Whether a neighbour is new cannot be foreseen, so this has no branch.
            for other in puzzle.neighbours[square] {
                let known = steps[other as usize];
                let is_new = known == NEVER;
                steps[other as usize] = if is_new { further } else { known };
                queue[count] = other;
                count += usize::from(is_new);
            }
        }
        self.count = count;
    }

    pub fn reached(&self) -> impl Iterator<Item = Square> + '_ {
        self.queue[..self.count].iter().map(|&square| square as Square)
    }

    /// The squares of a shortest walk to one that is reached, without the player's own.
    pub fn walk_to(&self, puzzle: &Puzzle, end: Square) -> Vec<Square> {
        let mut squares = Vec::new();
        let mut square = end;
        while self.steps[square] > 0 {
            squares.push(square);
            let neighbours = puzzle.neighbours[square].map(|other| other as Square);
            square = neighbours.into_iter().min_by_key(|&other| self.steps[other]).unwrap_or(square);
        }
        squares.reverse();
        squares
    }
}
