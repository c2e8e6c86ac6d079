//! The search over a player's choices.
//!
//! Picking something up never harms, so a state is first *settled*: the player takes all that lies in the zones from which
//! there is a way back. What is left are the moves that cannot be undone, which are opening a lock and going one way.
//! Those moves never lead in a circle, and most levels have few of them.

use super::Map;
use super::things::{Entry, position, set_position};
use super::zones::Edge;
use crate::games::Searched;
use crate::games::states::{Budget, StateTable, has_bit, set_bit};

/// Settling a state costs as much as one more state for so many zones.
const ZONES_PER_STATE: usize = 16;

/// Whether some play from the start wins.
pub fn can_be_won(map: &Map, budget: Budget) -> Searched<bool> {
    let mut plays = Plays::new(map, budget);
    let mut state = first_state(map);
    plays.settler.settle(&mut state);
    if plays.settler.is_won(&state) {
        return Ok(true);
    }
    Ok(!plays.settler.choices.is_empty() && may_be_won(map, &within_hope(map, None)) && plays.wins_from(&mut state)?)
}

/// For each zone, whether the player is there in some play.
pub fn reach(map: &Map, mut budget: Budget) -> Searched<Vec<bool>> {
    let mut unreached = within_hope(map, None).iter().filter(|&&is_there| is_there).count();
    let mut is_reached = vec![false; map.zones.count];
    let mut settler = Settler::new(map);
    let mut seen = StateTable::new(map.things.words);
    let mut unvisited = vec![first_state(map)];
    while let Some(mut state) = unvisited.pop() {
        settler.settle(&mut state);
        budget.spend(settler.cost())?;
        if !seen.insert(&state, &mut budget)?.1 {
            continue;
        }
        for &zone in &settler.zones {
            unreached -= usize::from(!std::mem::replace(&mut is_reached[zone], true));
        }
        if unreached == 0 {
            break;
        }
        unvisited.extend(settler.choices.iter().map(|edge| after(map, &state, edge)));
    }
    Ok(is_reached)
}

/// The zones that the player could reach with keys to spare and no choice ever wrong, but never entering `avoided`.
pub fn within_hope(map: &Map, avoided: Option<usize>) -> Vec<bool> {
    let mut state = map.things.first_state.clone();
    let mut is_reached = vec![false; map.zones.count];
    is_reached[map.zones.start] = true;
    let mut waiting: Vec<usize> = map.zones.edges_from(map.zones.start).iter().map(|edge| edge.to).collect();
    let mut barred = Vec::new();
    while let Some(zone) = waiting.pop() {
        if is_reached[zone] || Some(zone) == avoided {
            continue;
        }
        if let Some(thing) = map.things.all.get(zone) {
            if !thing.needs.iter().all(|&bit| has_bit(&state, bit)) {
                barred.push(zone);
                continue;
            }
            for &bit in &thing.gives {
                set_bit(&mut state, bit);
                waiting.append(&mut barred);
            }
        }
        is_reached[zone] = true;
        waiting.extend(map.zones.edges_from(zone).iter().map(|edge| edge.to));
    }
    is_reached
}

/// Whether these zones hold an exit and all that is required.
pub fn may_be_won(map: &Map, is_reached: &[bool]) -> bool {
    let things = || map.things.all.iter().zip(is_reached);
    things().any(|(thing, &is_reached)| thing.is_exit && is_reached)
        && things().all(|(thing, &is_reached)| is_reached || !thing.is_required)
}

pub fn first_state(map: &Map) -> Vec<u64> {
    let mut state = map.things.first_state.clone();
    set_position(&mut state, map.zones.start);
    state
}

/// The state after a move that is not barred.
pub fn after(map: &Map, state: &[u64], edge: &Edge) -> Vec<u64> {
    let mut state = state.to_vec();
    if edge.to < map.things.all.len() {
        map.things.enter(&mut state, edge.to);
    }
    set_position(&mut state, edge.to);
    state
}

pub fn entry(map: &Map, state: &[u64], zone: usize) -> Entry {
    if zone < map.things.all.len() { map.things.entry(state, zone) } else { Entry::Free }
}

/// Knows from which settled states a play wins.
pub struct Plays<'a> {
    map: &'a Map,
    pub settler: Settler<'a>,
    pub budget: Budget,
    states: StateTable,
    /// For each state, whether a play wins from it. It is false while that is being found out.
    wins: Vec<bool>,
}

/// A state whose choices are being tried.
struct OpenState {
    number: usize,
    choices: Vec<Edge>,
}

impl<'a> Plays<'a> {
    pub fn new(map: &'a Map, budget: Budget) -> Self {
        Self { map, settler: Settler::new(map), budget, states: StateTable::new(map.things.words), wins: Vec::new() }
    }

    /// Whether some play wins from a state, which it settles.
    pub fn wins_from(&mut self, state: &mut [u64]) -> Searched<bool> {
        let mut open = Vec::new();
        let mut is_won = self.visit(state, &mut open)?;
        while !is_won && let Some(last) = open.last_mut() {
            if let Some(edge) = last.choices.pop() {
                let mut next = after(self.map, self.states.get(last.number), &edge);
                is_won = self.visit(&mut next, &mut open)?;
            } else {
                open.pop();
            }
        }
        for OpenState { number, .. } in open {
            self.wins[number] = true;
        }
        Ok(is_won)
    }

    /// Returns whether the state is known to win. A new one joins `open`.
    fn visit(&mut self, state: &mut [u64], open: &mut Vec<OpenState>) -> Searched<bool> {
        self.settler.settle(state);
        if self.settler.is_won(state) {
            return Ok(true);
        }
        self.budget.spend(self.settler.cost())?;
        let (number, is_new) = self.states.insert(state, &mut self.budget)?;
        if is_new {
            self.wins.push(false);
            open.push(OpenState { number, choices: self.settler.choices.clone() });
        }
        Ok(self.wins[number])
    }
}

/// Settles states, and holds what it found for the latest.
pub struct Settler<'a> {
    map: &'a Map,
    /// Empty if every move can be taken back.
    predecessors: Vec<Vec<usize>>,
    marks: Vec<Mark>,
    /// The zones that the player can walk to, and back from.
    zones: Vec<usize>,
    /// The moves out of those zones that are not barred, one for each zone that they lead to.
    pub choices: Vec<Edge>,
}

#[derive(Clone, Copy, PartialEq)]
enum Mark {
    Unseen,
    Ahead,
    Within,
    Chosen,
}

impl<'a> Settler<'a> {
    fn new(map: &'a Map) -> Self {
        let predecessors = if map.zones.is_two_way { Vec::new() } else { map.zones.predecessors() };
        let marks = vec![Mark::Unseen; map.zones.count];
        Self { map, predecessors, marks, zones: Vec::with_capacity(map.zones.count), choices: Vec::new() }
    }

    /// Equal chances give equal states: the position becomes the first of the zones.
    pub fn settle(&mut self, state: &mut [u64]) {
        let things = &self.map.things;
        loop {
            self.find_zones(state);
            let mut has_changed = false;
            for &zone in self.zones.iter().filter(|&&zone| zone < things.all.len()) {
                if self.is_free(state, zone) {
                    has_changed |= things.enter(state, zone);
                }
            }
            // More keys matter only once they are enough for all locks.
            if !has_changed || (things.names.is_empty() && !things.has_keys_for_all(state)) {
                break;
            }
        }
        set_position(state, self.zones.iter().copied().min().unwrap_or_default());
        self.choices.clear();
        for edge in self.zones.iter().flat_map(|&zone| self.map.zones.edges_from(zone)) {
            if matches!(self.marks[edge.to], Mark::Unseen | Mark::Ahead)
                && entry(self.map, state, edge.to) != Entry::Barred
            {
                self.marks[edge.to] = Mark::Chosen;
                self.choices.push(*edge);
            }
        }
    }

    /// Whether the latest state, which this must be, has an exit at hand and all that is required.
    pub fn is_won(&self, state: &[u64]) -> bool {
        let things = &self.map.things;
        things.has_all_required(state)
            && self.zones.iter().any(|&zone| things.all.get(zone).is_some_and(|thing| thing.is_exit))
    }

    fn cost(&self) -> usize {
        1 + self.map.zones.count / ZONES_PER_STATE
    }

    fn is_free(&self, state: &[u64], zone: usize) -> bool {
        match entry(self.map, state, zone) {
            Entry::Free => true,
            Entry::SpendsKey => self.map.things.has_keys_for_all(state) && zone != position(state),
            Entry::Barred => false,
        }
    }

    fn find_zones(&mut self, state: &[u64]) {
        let here = position(state);
        let found = if self.map.zones.is_two_way { Mark::Within } else { Mark::Ahead };
        self.marks.fill(Mark::Unseen);
        self.marks[here] = Mark::Within;
        self.zones.clear();
        self.zones.push(here);
        let mut next = 0;
        while let Some(&zone) = self.zones.get(next) {
            next += 1;
            for edge in self.map.zones.edges_from(zone) {
                if self.marks[edge.to] == Mark::Unseen && self.is_free(state, edge.to) {
                    self.marks[edge.to] = found;
                    self.zones.push(edge.to);
                }
            }
        }
        if !self.map.zones.is_two_way {
            self.keep_zones_with_a_way_back(state);
        }
    }

    fn keep_zones_with_a_way_back(&mut self, state: &[u64]) {
        self.zones.truncate(1);
        // The start may be on a closed lock.
        if !self.is_free(state, position(state)) {
            return;
        }
        let mut next = 0;
        while let Some(&zone) = self.zones.get(next) {
            next += 1;
            for &from in &self.predecessors[zone] {
                if self.marks[from] == Mark::Ahead {
                    self.marks[from] = Mark::Within;
                    self.zones.push(from);
                }
            }
        }
    }
}
