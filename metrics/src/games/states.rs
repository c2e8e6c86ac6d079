//! What every search needs: a budget, and a number for each state that it has seen.

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

/// A search gave up, so its question has no answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct OutOfBudget;

/// The answer of a search.
pub type Searched<T> = Result<T, OutOfBudget>;

/// How many more states a search may look at. It counts states and not time, so that a verdict is the same on any machine.
#[derive(Debug, Clone, Copy)]
pub struct Budget(usize);

impl Budget {
    pub fn new(states: usize) -> Self {
        Self(states)
    }

    #[inline]
    pub fn spend(&mut self, states: usize) -> Searched<()> {
        self.0 = self.0.checked_sub(states).ok_or(OutOfBudget)?;
        Ok(())
    }
}

/// States of equally many words, numbered from 0 in the order in which they came.
pub struct StateTable {
    words: usize,
    states: Vec<u64>,
    numbers: HashTable<u32>,
}

impl StateTable {
    pub fn new(words: usize) -> Self {
        Self { words, states: Vec::new(), numbers: HashTable::new() }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.numbers.len()
    }

    #[inline]
    pub fn get(&self, number: usize) -> &[u64] {
        &self.states[number * self.words..][..self.words]
    }

    /// The state's number, and whether it is new. A long state costs as much as several, which bounds the memory.
    #[inline]
    pub fn insert(&mut self, state: &[u64], budget: &mut Budget) -> Searched<(usize, bool)> {
        let Self { words, states, numbers } = self;
        let stored = |number: &u32| &states[*number as usize * *words..][..*words];
        let count = numbers.len();
        let is_same = |number: &u32| stored(number).iter().zip(state).all(|(a, b)| a == b);
        match numbers.entry(hash(state), is_same, |number| hash(stored(number))) {
            Entry::Occupied(known) => Ok((*known.get() as usize, false)),
            Entry::Vacant(vacant) => {
                budget.spend(words.div_ceil(3))?;
                vacant.insert(count as u32);
                states.extend_from_slice(state);
                Ok((count, true))
            }
        }
    }
}

#[inline]
fn hash(state: &[u64]) -> u64 {
    state.iter().fold(0, |hash, &word| {
        let product = u128::from(hash ^ word) * 0x9e37_79b9_7f4a_7c15;
        (product >> 64) as u64 ^ product as u64
    })
}

#[inline]
pub fn has_bit(words: &[u64], bit: usize) -> bool {
    words[bit / 64] >> (bit % 64) & 1 == 1
}

#[inline]
pub fn set_bit(words: &mut [u64], bit: usize) {
    words[bit / 64] |= 1 << (bit % 64);
}

#[inline]
pub fn clear_bit(words: &mut [u64], bit: usize) {
    words[bit / 64] &= !(1 << (bit % 64));
}

/// The set bits, the lowest first.
#[inline]
pub fn bits_of(words: &[u64]) -> impl Iterator<Item = usize> + '_ {
    words.iter().enumerate().flat_map(|(index, &word)| {
        let mut left = word;
        std::iter::from_fn(move || {
            if left == 0 {
                return None;
            }
            let bit = left.trailing_zeros() as usize;
            left &= left - 1;
            Some(64 * index + bit)
        })
    })
}

/// The numbers of the states from the first to `last`, where the first is its own parent.
pub fn ancestry(last: usize, parent_of: impl Fn(usize) -> usize) -> Vec<usize> {
    let mut states = vec![last];
    while let Some(&state) = states.last().filter(|&&state| parent_of(state) != state) {
        states.push(parent_of(state));
    }
    states.reverse();
    states
}

/// A queue of states by a small whole number. Among equals the latest comes first, which is the nearest to a win.
#[derive(Default)]
pub struct Buckets {
    buckets: Vec<Vec<u32>>,
    lowest: usize,
}

impl Buckets {
    #[inline]
    pub fn push(&mut self, priority: usize, state: usize) {
        if priority >= self.buckets.len() {
            self.buckets.resize_with(priority + 1, Vec::new);
        }
        self.buckets[priority].push(state as u32);
        self.lowest = self.lowest.min(priority);
    }

    /// The least priority, and a state that has it.
    #[inline]
    pub fn pop(&mut self) -> Option<(usize, usize)> {
        loop {
            if let Some(state) = self.buckets.get_mut(self.lowest)?.pop() {
                return Some((self.lowest, state as usize));
            }
            self.lowest += 1;
        }
    }
}
