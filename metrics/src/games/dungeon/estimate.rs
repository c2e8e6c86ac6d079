//! A lower bound on the moves that are left, which keeps the search for the fewest from trying every order of things.

use super::Map;
use super::plays::{may_be_won, within_hope};
use super::shortest::Distances;
use super::things::{bit_of, has_entered, keys_in_hand, position};
use super::tour::{Errands, Tour};
use crate::games::Searched;
use crate::games::states::{Budget, StateTable, bits_of, set_bit};
use crate::walk::UNREACHED;

pub struct Estimator<'a> {
    map: &'a Map,
    /// As if all locks were open.
    distances: Distances,
    /// From each stop to the nearest exit.
    to_exit: Vec<u32>,
    /// The bits of the things that every winning play enters.
    necessary: Vec<u64>,
    /// The things that have keys and can be reached.
    key_things: Vec<usize>,
    /// Every winning play picks up at least so many keys.
    keys_to_find: u32,
    /// Each set of necessary things that has been left, and the tour through it.
    sets: StateTable,
    tours: Vec<Option<Tour>>,
    set_of_parent: usize,
    set: Vec<u64>,
    left: Vec<usize>,
    detours: Vec<(u32, u32)>,
}

impl<'a> Estimator<'a> {
    pub fn new(map: &'a Map, distances: Distances) -> Self {
        let things = &map.things.all;
        let exits = || (0..things.len()).filter(|&number| things[number].is_exit);
        let to_exit = |from| exits().map(|exit| distances.between(from, exit)).min().unwrap_or(UNREACHED);
        let is_reached = within_hope(map, None);
        let key_things: Vec<usize> =
            (0..things.len()).filter(|&number| things[number].keys > 0 && is_reached[number]).collect();
        let keys_to_find = locks_to_open(map).saturating_sub(keys_in_hand(&map.things.first_state));
        let all_keys: u32 = key_things.iter().map(|&number| things[number].keys).sum();

        let mut necessary = vec![0; map.things.words];
        for (number, thing) in things.iter().enumerate() {
            let has_needed_key = thing.keys > 0 && is_reached[number] && all_keys - thing.keys < keys_to_find;
            let may_decide = thing.is_lock || !thing.gives.is_empty();
            if thing.is_required || has_needed_key || (may_decide && !may_be_won(map, &within_hope(map, Some(number))))
            {
                set_bit(&mut necessary, bit_of(number));
            }
        }
        Self {
            map,
            to_exit: (0..=things.len()).map(to_exit).collect(),
            distances,
            key_things,
            keys_to_find,
            sets: StateTable::new(map.things.words),
            tours: Vec::new(),
            set_of_parent: 0,
            set: necessary.clone(),
            necessary,
            left: Vec::new(),
            detours: Vec::new(),
        }
    }

    /// It is [`UNREACHED`] only if no play wins from the state.
    pub fn moves_left(&mut self, state: &[u64], budget: &mut Budget) -> Searched<u32> {
        let here = position(state);
        Ok(self.to_exit[here].max(self.for_keys(state)).max(self.for_necessary_things(state, budget)?))
    }

    #[inline]
    fn by_way_of(&self, here: usize, thing: usize) -> u32 {
        self.distances.between(here, thing).saturating_add(self.to_exit[thing])
    }

    /// If keys are lacking, the player must go at least as far out of the way as for that many of the handiest.
    fn for_keys(&mut self, state: &[u64]) -> u32 {
        let mut lacking = self.keys_to_find;
        self.detours.clear();
        for &number in &self.key_things {
            let keys = self.map.things.all[number].keys;
            if has_entered(state, number) {
                lacking = lacking.saturating_sub(keys);
            } else {
                self.detours.push((self.by_way_of(position(state), number), keys));
            }
        }
        if lacking == 0 {
            return 0;
        }
        self.detours.sort_unstable();
        for &(moves, keys) in &self.detours {
            if keys >= lacking {
                return moves;
            }
            lacking -= keys;
        }
        UNREACHED
    }

    fn for_necessary_things(&mut self, state: &[u64], budget: &mut Budget) -> Searched<u32> {
        let set = self.set_left_in(state, budget)?;
        self.left.clear();
        self.left.extend(bits_of(&self.set).map(|bit| bit - bit_of(0)));
        let here = position(state);
        let Some(longest_detour) = self.left.iter().map(|&thing| self.by_way_of(here, thing)).max() else {
            return Ok(0);
        };
        if self.left.len() == 1 {
            return Ok(longest_detour);
        }
        let errands = Errands { things: &self.left, distances: &self.distances, to_exit: &self.to_exit };
        if self.tours[set].is_none() {
            self.tours[set] = Some(Tour::new(&errands, here, self.tours[self.set_of_parent].as_ref(), budget)?);
        }
        Ok(longest_detour.max(self.tours[set].as_ref().map_or(0, |tour| tour.moves_from(&errands, here))))
    }

    /// Names the state whose successors are estimated next. Their tours start from its own.
    pub fn set_parent(&mut self, state: &[u64], budget: &mut Budget) -> Searched<()> {
        self.for_necessary_things(state, budget)?;
        self.set_of_parent = self.set_left_in(state, budget)?;
        Ok(())
    }

    /// Fills `set` with the necessary things that are left, and returns its number.
    fn set_left_in(&mut self, state: &[u64], budget: &mut Budget) -> Searched<usize> {
        for (left, (necessary, entered)) in self.set.iter_mut().zip(self.necessary.iter().zip(state)) {
            *left = necessary & !entered;
        }
        let (set, is_new) = self.sets.insert(&self.set, budget)?;
        if is_new {
            self.tours.push(None);
        }
        Ok(set)
    }
}

/// The fewest locks on any way to an exit, or to a required thing if that takes more.
fn locks_to_open(map: &Map) -> u32 {
    let ways = map.zones.ways(&map.things, |_| false);
    let things = || map.things.all.iter().zip(&ways);
    let to_exit = things().filter(|(thing, _)| thing.is_exit).map(|(_, way)| way.locks).min();
    let to_required = things().filter(|(thing, _)| thing.is_required).map(|(_, way)| way.locks).max();
    to_exit.max(to_required).unwrap_or(0)
}
