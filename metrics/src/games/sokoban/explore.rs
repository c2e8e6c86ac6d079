//! Searches over all pushes, the foolish ones too. States that differ only by a walk are one.

use super::puzzle::{Puzzle, Square, Walks, make_push};
use super::shortest::SQUARES_PER_STATE;
use crate::games::Searched;
use crate::games::states::{Budget, StateTable};

struct Exploration<'a> {
    puzzle: &'a Puzzle,
    states: StateTable,
    walks: Walks,
    budget: Budget,
}

impl<'a> Exploration<'a> {
    fn new(puzzle: &'a Puzzle, budget: Budget) -> Self {
        Self { puzzle, states: StateTable::new(puzzle.first_state.len()), walks: Walks::new(puzzle), budget }
    }

    /// Gives the state a number, with the player on the first square that they can walk to. `walks` is then its own.
    fn add(&mut self, mut state: Vec<u64>) -> Searched<usize> {
        self.budget.spend(1 + self.puzzle.cells.len() / SQUARES_PER_STATE)?;
        self.walks.find(self.puzzle, &state);
        state[0] = self.walks.reached().min().unwrap_or_default() as u64;
        Ok(self.states.insert(&state, &mut self.budget)?.0)
    }

    /// The state after each push from this one, and whether it is lost at a glance.
    fn successors(&mut self, number: usize) -> Searched<Vec<(Vec<u64>, bool)>> {
        let state = self.states.get(number);
        self.walks.find(self.puzzle, state);
        let mut successors = Vec::new();
        self.puzzle.for_each_push(state, &self.walks, |push| {
            let mut later = state.to_vec();
            make_push(&mut later, push);
            let is_stuck = self.puzzle.is_stuck(&later, push.to);
            successors.push((later, is_stuck));
            Ok(())
        })?;
        Ok(successors)
    }
}

/// The squares on which the player is in some play.
pub fn reach(puzzle: &Puzzle, budget: Budget) -> Searched<Vec<Square>> {
    let mut exploration = Exploration::new(puzzle, budget);
    exploration.add(puzzle.first_state.clone())?;
    let mut is_reached = vec![false; puzzle.cells.len()];
    let mut next = 0;
    while next < exploration.states.len() {
        let successors = exploration.successors(next)?;
        next += 1;
        for square in exploration.walks.reached() {
            is_reached[square] = true;
        }
        if !is_reached.contains(&false) {
            break;
        }
        for (later, _) in successors {
            exploration.add(later)?;
        }
    }
    Ok((0..is_reached.len()).filter(|&square| is_reached[square]).collect())
}

/// Whether some pushes lead to where none win. Nearly always a box can be pushed into a corner, which ends the search.
pub fn has_softlock(puzzle: &Puzzle, budget: Budget) -> Searched<bool> {
    let mut exploration = Exploration::new(puzzle, budget);
    exploration.add(puzzle.first_state.clone())?;
    let mut wins = Vec::new();
    // The state after each push, and the one before it.
    let mut pushes = Vec::new();
    let mut next = 0;
    while next < exploration.states.len() {
        if puzzle.is_won(exploration.states.get(next)) {
            wins.push(next);
        } else {
            for (later, is_stuck) in exploration.successors(next)? {
                if is_stuck {
                    return Ok(true);
                }
                pushes.push((exploration.add(later)?, next));
            }
        }
        next += 1;
    }
    pushes.sort_unstable();
    let mut can_win = vec![false; exploration.states.len()];
    while let Some(state) = wins.pop() {
        if !std::mem::replace(&mut can_win[state], true) {
            let first = pushes.partition_point(|&(after, _)| after < state);
            wins.extend(pushes[first..].iter().take_while(|&&(after, _)| after == state).map(|&(_, before)| before));
        }
    }
    Ok(can_win.contains(&false))
}
