//! Finding a move after which no play wins.

use super::Map;
use super::plays::{Plays, after, entry, first_state};
use super::things::{Entry, bit_of, has_entered, position};
use super::zones::Edge;
use crate::games::Searched;
use crate::games::states::{Budget, StateTable, clear_bit};
use crate::walk::Cell;

/// A move from where some play wins to where none does.
pub struct FatalMove {
    pub cells: [Cell; 2],
    pub spends_key: bool,
    /// The locks that were opened before it.
    pub opened: Vec<Cell>,
}

impl FatalMove {
    fn new(map: &Map, state: &[u64], edge: &Edge) -> Self {
        let things = map.things.all.iter().enumerate();
        let opened = things.filter(|&(number, thing)| thing.is_lock && has_entered(state, number));
        Self {
            cells: edge.cells,
            spends_key: entry(map, state, edge.to) == Entry::SpendsKey,
            opened: opened.map(|(_, thing)| thing.cell).collect(),
        }
    }
}

/// One of the earliest fatal moves of a level that can be won.
pub fn find(map: &Map, budget: Budget) -> Searched<Option<FatalMove>> {
    let plays = Plays::new(map, budget);
    if map.zones.is_two_way { among_locks(map, plays) } else { among_all_moves(map, plays) }
}

/// Where every move can be taken back, what was left lying can still be fetched. Only a lock can then be fatal.
fn among_locks(map: &Map, mut plays: Plays) -> Searched<Option<FatalMove>> {
    let mut state = first_state(map);
    plays.settler.settle(&mut state);
    let mut seen = StateTable::new(map.things.words);
    seen.insert(&state, &mut plays.budget)?;
    let mut next = 0;
    while next < seen.len() {
        state.copy_from_slice(seen.get(next));
        next += 1;
        plays.settler.settle(&mut state);
        if plays.settler.is_won(&state) {
            continue;
        }
        for edge in plays.settler.choices.clone() {
            let mut later = after(map, &state, &edge);
            if !plays.wins_from(&mut later)? {
                return Ok(Some(FatalMove::new(map, &state, &edge)));
            }
            seen.insert(&later, &mut plays.budget)?;
        }
    }
    Ok(None)
}

/// A player may go one way and leave a key behind, so here nothing is settled and zones are entered one by one.
fn among_all_moves(map: &Map, mut plays: Plays) -> Searched<Option<FatalMove>> {
    let mut seen = CarelessStates::new(map);
    seen.add(&first_state(map), &mut plays.budget)?;
    let mut next = 0;
    while next < seen.states.len() {
        let state = seen.states.get(next).to_vec();
        next += 1;
        let here = position(&state);
        if map.things.all.get(here).is_some_and(|thing| thing.is_exit) && map.things.has_all_required(&state) {
            continue;
        }
        for edge in map.zones.edges_from(here) {
            let cost = entry(map, &state, edge.to);
            if cost == Entry::Barred {
                continue;
            }
            let mut later = after(map, &state, edge);
            let can_be_undone =
                cost == Entry::Free && map.zones.has_edge(edge.to, here) && entry(map, &later, here) == Entry::Free;
            if seen.add(&later, &mut plays.budget)? && !can_be_undone && !plays.wins_from(&mut later)? {
                return Ok(Some(FatalMove::new(map, &state, edge)));
            }
        }
    }
    Ok(None)
}

/// The states that have been seen, but for those that differ from another only by having more of what is required.
/// Whatever is fatal with more of that is fatal with less.
struct CarelessStates {
    /// The bits of the things that are required and nothing else.
    only_required: Vec<usize>,
    states: StateTable,
    /// The states without those bits.
    groups: StateTable,
    /// The numbers of the states in each group.
    members: Vec<Vec<usize>>,
}

impl CarelessStates {
    fn new(map: &Map) -> Self {
        let things = map.things.all.iter().enumerate();
        let only_required = things.filter(|(_, thing)| thing.is_required && !thing.is_lock && thing.keys == 0);
        Self {
            only_required: only_required.map(|(number, _)| bit_of(number)).collect(),
            states: StateTable::new(map.things.words),
            groups: StateTable::new(map.things.words),
            members: Vec::new(),
        }
    }

    /// Returns whether the state is worth a look.
    fn add(&mut self, state: &[u64], budget: &mut Budget) -> Searched<bool> {
        let mut bare = state.to_vec();
        for &bit in &self.only_required {
            clear_bit(&mut bare, bit);
        }
        let (group, is_new) = self.groups.insert(&bare, budget)?;
        if is_new {
            self.members.push(Vec::new());
        }
        let members = &mut self.members[group];
        budget.spend(members.len() / 64)?;
        let has_no_more =
            |&other: &usize| self.states.get(other).iter().zip(state).all(|(other, own)| other & !own == 0);
        if members.iter().any(has_no_more) {
            return Ok(false);
        }
        members.push(self.states.insert(state, budget)?.0);
        Ok(true)
    }
}
