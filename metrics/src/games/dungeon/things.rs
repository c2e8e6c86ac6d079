//! The tiles that change or end a play, and the state of a play.
//!
//! A state is a slice of words. The first holds the player's position and the keys in hand. The rest are bits: one for
//! each thing that has been entered, and then one for each named key that is held.

use crate::games::states::{has_bit, set_bit};
use crate::walk::roles::{EXIT, KEY, LOCK, NAMED, REQUIRED};
use crate::walk::{Cell, Layout};

/// One tile that is a key, a lock, required, an exit, or several of these.
#[derive(Default)]
pub struct Thing {
    pub cell: Cell,
    pub keys: u32,
    /// Whether it spends a key.
    pub is_lock: bool,
    pub is_required: bool,
    pub is_exit: bool,
    /// The bits of the named keys that lie on it.
    pub gives: Vec<usize>,
    /// The bits of the named keys that it takes to enter.
    pub needs: Vec<usize>,
}

impl Thing {
    pub fn may_bar_the_way(&self) -> bool {
        self.is_lock || !self.needs.is_empty()
    }

    /// Whether entering it changes the state.
    pub fn is_remembered(&self) -> bool {
        self.is_lock || self.is_required || self.keys > 0 || !self.gives.is_empty()
    }
}

/// What it takes to enter a thing now.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Entry {
    Free,
    SpendsKey,
    Barred,
}

pub struct Things {
    /// In the order of their cells.
    pub all: Vec<Thing>,
    /// The names of the named locks, in the order of their bits.
    pub names: Vec<String>,
    /// The length of a state.
    pub words: usize,
    /// The state at the start, without a position.
    pub first_state: Vec<u64>,
    required: Vec<u64>,
    locks: Vec<u64>,
}

impl Things {
    pub fn new(layout: &Layout, start: Cell) -> Self {
        let mut all = Vec::new();
        for cell in layout.cells_with(KEY | LOCK | NAMED | REQUIRED | EXIT) {
            all.push(Thing {
                cell,
                keys: layout.count_at(cell, KEY) as u32,
                is_lock: layout.is(cell, LOCK),
                is_required: layout.is(cell, REQUIRED),
                is_exit: layout.is(cell, EXIT),
                ..Thing::default()
            });
        }
        let mut names: Vec<String> =
            layout.named.iter().filter_map(|(_, tag)| tag.strip_prefix("lock.")).map(String::from).collect();
        names.sort_unstable();
        names.dedup();
        let words = 1 + (all.len() + names.len()).div_ceil(64);
        let mut things =
            Self { all, names, words, first_state: vec![0; words], required: vec![0; words], locks: vec![0; words] };
        things.add_named(layout);
        things.pick_up_at_start(start);
        for (number, thing) in things.all.iter().enumerate() {
            if thing.is_required {
                set_bit(&mut things.required, bit_of(number));
            }
            if thing.is_lock {
                set_bit(&mut things.locks, bit_of(number));
            }
        }
        things
    }

    /// A named key without a lock of its name changes nothing, and is left out.
    fn add_named(&mut self, layout: &Layout) {
        for (cell, tag) in &layout.named {
            let Some((sort, name)) = tag.split_once('.') else { continue };
            let Ok(index) = self.names.binary_search_by(|other| other.as_str().cmp(name)) else { continue };
            let Some(number) = self.at(*cell) else { continue };
            let bit = bit_of(self.all.len() + index);
            let thing = &mut self.all[number];
            if sort == "key" { thing.gives.push(bit) } else { thing.needs.push(bit) }
        }
    }

    /// A lock on the start stays closed, though what lies there is picked up.
    fn pick_up_at_start(&mut self, start: Cell) {
        let Some(number) = self.at(start) else { return };
        let thing = &mut self.all[number];
        self.first_state[0] = u64::from(std::mem::take(&mut thing.keys)) << 32;
        for bit in std::mem::take(&mut thing.gives) {
            set_bit(&mut self.first_state, bit);
        }
        thing.is_required = false;
    }

    /// The number of the thing on a cell.
    pub fn at(&self, cell: Cell) -> Option<usize> {
        self.all.binary_search_by_key(&cell, |thing| thing.cell).ok()
    }

    pub fn name_of(&self, bit: usize) -> &str {
        &self.names[bit - bit_of(self.all.len())]
    }

    #[inline]
    pub fn entry(&self, state: &[u64], number: usize) -> Entry {
        let thing = &self.all[number];
        if !thing.needs.iter().all(|&bit| has_bit(state, bit)) {
            Entry::Barred
        } else if !thing.is_lock || has_entered(state, number) {
            Entry::Free
        } else if keys_in_hand(state) > 0 {
            Entry::SpendsKey
        } else {
            Entry::Barred
        }
    }

    /// Enters a thing that is not barred. Returns whether the state has changed.
    #[inline]
    pub fn enter(&self, state: &mut [u64], number: usize) -> bool {
        let thing = &self.all[number];
        if !thing.is_remembered() || has_entered(state, number) {
            return false;
        }
        set_bit(state, bit_of(number));
        state[0] = state[0] - (u64::from(thing.is_lock) << 32) + (u64::from(thing.keys) << 32);
        for &bit in &thing.gives {
            set_bit(state, bit);
        }
        true
    }

    #[inline]
    pub fn has_all_required(&self, state: &[u64]) -> bool {
        self.required.iter().zip(state).all(|(required, entered)| required & !entered == 0)
    }

    /// Whether the keys in hand would open every lock that is still closed. No choice of a lock can then go wrong.
    #[inline]
    pub fn has_keys_for_all(&self, state: &[u64]) -> bool {
        let closed: u32 = self.locks.iter().zip(state).map(|(locks, entered)| (locks & !entered).count_ones()).sum();
        keys_in_hand(state) >= closed
    }
}

/// The bit that says whether a thing has been entered.
#[inline]
pub fn bit_of(thing: usize) -> usize {
    64 + thing
}

#[inline]
pub fn has_entered(state: &[u64], thing: usize) -> bool {
    has_bit(state, bit_of(thing))
}

#[inline]
pub fn keys_in_hand(state: &[u64]) -> u32 {
    (state[0] >> 32) as u32
}

/// Each search has its own numbers for positions.
#[inline]
pub fn position(state: &[u64]) -> usize {
    state[0] as u32 as usize
}

#[inline]
pub fn set_position(state: &mut [u64], position: usize) {
    state[0] = state[0] >> 32 << 32 | position as u64;
}
