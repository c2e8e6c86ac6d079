//! The fewest moves that win, by A* over the order in which things are visited.
//!
//! A leg is a shortest walk from one thing to another that passes no lock. It may pass a key without taking it, since the
//! same walk as two legs is as long and no worse. So only locks and what is still wanted are ever walked to.

use super::Map;
use super::estimate::Estimator;
use super::things::{Entry, has_entered, position, set_position};
use crate::games::Searched;
use crate::games::states::{Buckets, Budget, StateTable, ancestry, has_bit};
use crate::walk::{Cell, Layout, UNREACHED};

/// A search that is in a hurry trusts its estimate so many times over.
const HASTE: usize = 4;
/// Tiles of a breadth-first search, or pairs of things, that cost as much as one state.
pub const STEPS_PER_STATE: usize = 64;
/// Likewise for sums of two distances.
const SUMS_PER_STATE: usize = 1024;

/// A play that wins.
pub struct Route {
    pub moves: usize,
    /// The start, and then the end of each leg.
    stops: Vec<Cell>,
}

impl Route {
    /// Every cell, in order.
    pub fn cells(&self, layout: &Layout, map: &Map) -> Vec<Cell> {
        let mut cells = vec![map.start];
        for leg in self.stops.windows(2) {
            let walk = layout.walk(leg[0], leg[1], |cell| bars_the_way(map, cell)).expect("a leg is a walk");
            cells.extend(&walk[1..]);
        }
        cells
    }
}

pub fn fewest_moves(layout: &Layout, map: &Map, budget: Budget) -> Searched<Option<Route>> {
    search(layout, map, budget, 1)
}

/// A play that wins, though perhaps not in the fewest moves.
pub fn some_route(layout: &Layout, map: &Map, budget: Budget) -> Searched<Option<Route>> {
    search(layout, map, budget, HASTE)
}

#[inline]
fn bars_the_way(map: &Map, cell: Cell) -> bool {
    map.zones.of(cell).and_then(|zone| map.things.all.get(zone)).is_some_and(|thing| thing.may_bar_the_way())
}

/// The moves between stops: the things by their numbers, and after them the start.
pub struct Distances {
    stops: usize,
    moves: Vec<u32>,
}

impl Distances {
    /// Of the walks that pass no lock.
    fn new(layout: &Layout, map: &Map, budget: &mut Budget) -> Searched<Self> {
        let cells: Vec<Cell> = map.things.all.iter().map(|thing| thing.cell).chain([map.start]).collect();
        budget.spend(cells.len() * (layout.len() + 8 * cells.len()) / STEPS_PER_STATE)?;
        let mut moves = Vec::with_capacity(cells.len() * cells.len());
        for &from in &cells {
            if map.zones.of(from).is_some() {
                let distances = layout.distances(from, |cell| bars_the_way(map, cell));
                moves.extend(cells.iter().map(|&to| distances[to]));
            } else {
                moves.resize(moves.len() + cells.len(), UNREACHED);
            }
        }
        Ok(Self { stops: cells.len(), moves })
    }

    /// As if all locks were open, by Floyd and Warshall's method with only the locks as stops between.
    pub fn through_locks(&self, map: &Map, budget: &mut Budget) -> Searched<Self> {
        let mut moves = self.moves.clone();
        for lock in (0..map.things.all.len()).filter(|&number| map.things.all[number].may_bar_the_way()) {
            budget.spend(moves.len() / SUMS_PER_STATE)?;
            let from_lock = moves[lock * self.stops..][..self.stops].to_vec();
            for row in moves.chunks_mut(self.stops) {
                let to_lock = row[lock];
                for (known, &onward) in row.iter_mut().zip(&from_lock) {
                    *known = (*known).min(to_lock.saturating_add(onward));
                }
            }
        }
        Ok(Self { stops: self.stops, moves })
    }

    #[inline]
    pub fn between(&self, from: usize, to: usize) -> u32 {
        self.moves[from * self.stops + to]
    }
}

struct Leg {
    to: usize,
    moves: usize,
    /// The things that lie on an equally short walk.
    passes: Vec<usize>,
}

fn legs_from(from: usize, map: &Map, distances: &Distances) -> Vec<Leg> {
    let things = &map.things.all;
    let near: Vec<usize> =
        (0..things.len()).filter(|&to| to != from && distances.between(from, to) != UNREACHED).collect();
    let leg = |&to: &usize| {
        let moves = distances.between(from, to);
        let is_on_the_way = |&other: &usize| {
            other != to
                && !things[other].may_bar_the_way()
                && distances.between(from, other).saturating_add(distances.between(other, to)) == moves
        };
        Leg { to, moves: moves as usize, passes: near.iter().copied().filter(is_on_the_way).collect() }
    };
    near.iter().map(leg).collect()
}

/// Whether entering a thing would bring something of use.
#[inline]
fn is_wanted(map: &Map, state: &[u64], needs_keys: bool, number: usize) -> bool {
    let thing = &map.things.all[number];
    !has_entered(state, number)
        && (thing.is_required || (thing.keys > 0 && needs_keys) || thing.gives.iter().any(|&bit| !has_bit(state, bit)))
}

/// How a state was best reached.
#[derive(Clone, Copy)]
struct Arrival {
    moves: u32,
    /// At most the moves that are left, or [`UNREACHED`] if no play wins.
    estimate: u32,
    parent: u32,
}

fn search(layout: &Layout, map: &Map, mut budget: Budget, haste: usize) -> Searched<Option<Route>> {
    let things = &map.things;
    let distances = Distances::new(layout, map, &mut budget)?;
    let mut estimator = Estimator::new(map, distances.through_locks(map, &mut budget)?);
    let mut legs: Vec<Option<Vec<Leg>>> = (0..distances.stops).map(|_| None).collect();
    let priority = |arrival: Arrival| arrival.moves as usize + haste * arrival.estimate as usize;

    let mut state = things.first_state.clone();
    set_position(&mut state, things.at(map.start).unwrap_or(things.all.len()));
    let mut states = StateTable::new(things.words);
    states.insert(&state, &mut budget)?;
    let mut arrivals = vec![Arrival { moves: 0, estimate: 0, parent: 0 }];
    let mut queue = Buckets::default();
    queue.push(0, 0);
    let mut later = state.clone();
    while let Some((queued_at, number)) = queue.pop() {
        let arrival = arrivals[number];
        if queued_at != priority(arrival) {
            continue;
        }
        state.copy_from_slice(states.get(number));
        let here = position(&state);
        let has_all_required = things.has_all_required(&state);
        if has_all_required && things.all.get(here).is_some_and(|thing| thing.is_exit) {
            let cell = |number| things.all.get(position(states.get(number))).map_or(map.start, |thing| thing.cell);
            let stops = ancestry(number, |number| arrivals[number].parent as usize).into_iter().map(cell).collect();
            return Ok(Some(Route { moves: arrival.moves as usize, stops }));
        }
        if legs[here].is_none() {
            budget.spend(distances.stops * distances.stops / STEPS_PER_STATE)?;
        }
        estimator.set_parent(&state, &mut budget)?;
        let needs_keys = !things.has_keys_for_all(&state);
        let is_wanted = |thing: &usize| is_wanted(map, &state, needs_keys, *thing);
        for leg in legs[here].get_or_insert_with(|| legs_from(here, map, &distances)).iter() {
            let thing = &things.all[leg.to];
            let is_worth_going = thing.may_bar_the_way() || (thing.is_exit && has_all_required) || is_wanted(&leg.to);
            if !is_worth_going || things.entry(&state, leg.to) == Entry::Barred || leg.passes.iter().any(is_wanted) {
                continue;
            }
            later.copy_from_slice(&state);
            things.enter(&mut later, leg.to);
            set_position(&mut later, leg.to);
            let moves = arrival.moves + leg.moves as u32;
            let (next, is_new) = states.insert(&later, &mut budget)?;
            if is_new {
                arrivals.push(Arrival {
                    moves: u32::MAX,
                    estimate: estimator.moves_left(&later, &mut budget)?,
                    parent: 0,
                });
            }
            if moves < arrivals[next].moves && arrivals[next].estimate != UNREACHED {
                arrivals[next] = Arrival { moves, parent: number as u32, ..arrivals[next] };
                queue.push(priority(arrivals[next]), next);
            }
        }
    }
    Ok(None)
}
