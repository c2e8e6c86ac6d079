//! The fewest moves, by A* over pushes. The walk between two pushes is part of the second.

use super::puzzle::{NEVER, Push, Puzzle, Square, Walks, boxes, make_push};
use crate::games::Searched;
use crate::games::states::{Buckets, Budget, StateTable, ancestry};

/// A search that is in a hurry trusts its estimate so many times over.
const HASTE: usize = 12;
/// With more boxes, the best way to share out the goals costs more than it saves.
const MOST_MATCHED: usize = 6;
/// Looking at a state costs as much as one more state for so many squares.
pub const SQUARES_PER_STATE: usize = 64;

pub struct Solution {
    pub moves: usize,
    pub pushes: Vec<Push>,
}

impl Solution {
    /// The player's square before the first move and after each.
    pub fn squares(&self, puzzle: &Puzzle) -> Vec<Square> {
        let mut state = puzzle.first_state.clone();
        let mut walks = Walks::new(puzzle);
        let mut squares = vec![state[0] as Square];
        for &push in &self.pushes {
            walks.find(puzzle, &state);
            squares.extend(walks.walk_to(puzzle, push.behind));
            squares.push(push.from);
            make_push(&mut state, push);
        }
        squares
    }
}

pub fn fewest_moves(puzzle: &Puzzle, budget: Budget) -> Searched<Option<Solution>> {
    search(puzzle, budget, 1)
}

/// A solution, though perhaps not the shortest.
pub fn some_solution(puzzle: &Puzzle, budget: Budget) -> Searched<Option<Solution>> {
    search(puzzle, budget, HASTE)
}

/// How a state was best reached.
#[derive(Clone, Copy)]
struct Arrival {
    moves: u32,
    /// At most the pushes that are left, or [`NEVER`] if no play wins.
    estimate: u32,
    parent: u32,
    /// Where the player stood for the last push.
    behind: u32,
}

fn search(puzzle: &Puzzle, mut budget: Budget, haste: usize) -> Searched<Option<Solution>> {
    let mut estimator = Estimator::new(puzzle);
    let priority = |arrival: Arrival| arrival.moves as usize + haste * arrival.estimate as usize;
    let mut states = StateTable::new(puzzle.first_state.len());
    states.insert(&puzzle.first_state, &mut budget)?;
    let mut arrivals = vec![Arrival { moves: 0, estimate: 0, parent: 0, behind: 0 }];
    let mut queue = Buckets::default();
    queue.push(0, 0);
    let mut walks = Walks::new(puzzle);
    let mut state = puzzle.first_state.clone();
    let mut later = state.clone();
    while let Some((queued_at, number)) = queue.pop() {
        let arrival = arrivals[number];
        if queued_at != priority(arrival) {
            continue;
        }
        state.copy_from_slice(states.get(number));
        if puzzle.is_won(&state) {
            return Ok(Some(Solution {
                moves: arrival.moves as usize,
                pushes: pushes_up_to(number, &states, &arrivals),
            }));
        }
        budget.spend(puzzle.cells.len() / SQUARES_PER_STATE)?;
        walks.find(puzzle, &state);
        puzzle.for_each_push(&state, &walks, |push| {
            later.copy_from_slice(&state);
            make_push(&mut later, push);
            if puzzle.is_stuck(&later, push.to) {
                return Ok(());
            }
            let moves = arrival.moves + walks.steps[push.behind] + 1;
            let (next, is_new) = states.insert(&later, &mut budget)?;
            if is_new {
                arrivals.push(Arrival {
                    moves: u32::MAX,
                    estimate: estimator.pushes_left(&later),
                    parent: 0,
                    behind: 0,
                });
            }
            let estimate = arrivals[next].estimate;
            if moves < arrivals[next].moves && estimate < NEVER {
                arrivals[next] = Arrival { moves, estimate, parent: number as u32, behind: push.behind as u32 };
                queue.push(priority(arrivals[next]), next);
            }
            Ok(())
        })?;
    }
    Ok(None)
}

fn pushes_up_to(last: usize, states: &StateTable, arrivals: &[Arrival]) -> Vec<Push> {
    let push = |pair: &[usize]| {
        let before = states.get(pair[0]);
        let after = states.get(pair[1]);
        let to = boxes(after).find(|&square| boxes(before).all(|other| other != square)).expect("a push moves a box");
        Push { from: after[0] as Square, to, behind: arrivals[pair[1]].behind as Square }
    };
    ancestry(last, |number| arrivals[number].parent as usize).windows(2).map(push).collect()
}

/// A lower bound on the pushes that are left: those that each box would need if it were alone.
struct Estimator<'a> {
    puzzle: &'a Puzzle,
    /// For each square, the pushes to each goal. It is empty if there are too many goals to share out.
    to_goals: Vec<[u32; MOST_MATCHED]>,
    goals: usize,
    /// For each set of goals, the fewest pushes that bring the first boxes onto them.
    best: [u32; 1 << MOST_MATCHED],
}

impl<'a> Estimator<'a> {
    fn new(puzzle: &'a Puzzle) -> Self {
        let goals = puzzle.goals().count();
        let mut to_goals = Vec::new();
        if goals <= MOST_MATCHED {
            to_goals = vec![[NEVER; MOST_MATCHED]; puzzle.cells.len() + 1];
            for (number, goal) in puzzle.goals().enumerate() {
                for (square, pushes) in puzzle.pushes_to([goal].into_iter()).into_iter().enumerate() {
                    to_goals[square][number] = pushes;
                }
            }
        }
        Self { puzzle, to_goals, goals, best: [0; 1 << MOST_MATCHED] }
    }

    #[inline]
    fn pushes_left(&mut self, state: &[u64]) -> u32 {
        if self.to_goals.is_empty() {
            return boxes(state).map(|square| self.puzzle.to_nearest_goal[square]).sum();
        }
        let mut of_boxes = [&self.to_goals[0]; MOST_MATCHED];
        for (of_box, square) in of_boxes.iter_mut().zip(boxes(state)) {
            *of_box = &self.to_goals[square];
        }
        let all = (1_usize << self.goals) - 1;
        for set in 1..=all {
            let of_last_box = of_boxes[set.count_ones() as usize - 1];
            let mut best = NEVER;
            let mut goals = set;
            while goals != 0 {
                let goal = goals.trailing_zeros() as usize;
                goals &= goals - 1;
                best = best.min(self.best[set ^ 1 << goal] + of_last_box[goal]);
            }
            self.best[set] = best;
        }
        self.best[all]
    }
}
