//! A set of districts, relation kinds or resources, by their indices in the design.

use std::ops::{BitAnd, BitOr, Sub};

/// A set of numbers below [`Set::CAPACITY`], in one word so that offspring cost no allocation.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Set(u64);

impl Set {
    /// How many districts, relation kinds or resources a design may have.
    pub const CAPACITY: usize = 64;

    /// All of `0..count`.
    pub fn all(count: usize) -> Self {
        (0..count).collect()
    }

    /// The set with `item` too.
    #[must_use]
    pub fn with(self, item: usize) -> Self {
        Self(self.0 | 1 << item)
    }

    /// The set without `item`.
    #[must_use]
    pub fn without(self, item: usize) -> Self {
        Self(self.0 & !(1 << item))
    }

    /// Whether `item` is a member.
    pub fn contains(self, item: usize) -> bool {
        self.0 >> item & 1 == 1
    }

    /// The number of members.
    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Whether it has no member.
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The members, from the least.
    pub fn iter(mut self) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            if self.is_empty() {
                return None;
            }
            let least = self.0.trailing_zeros() as usize;
            self.0 &= self.0 - 1;
            Some(least)
        })
    }

    /// A member at random.
    pub(crate) fn draw(self, rng: &mut pcgkit_core::Rng) -> Option<usize> {
        match self.len() {
            0 | 1 => self.iter().next(),
            count => self.iter().nth(rng.index(count)),
        }
    }
}

impl FromIterator<usize> for Set {
    fn from_iter<I: IntoIterator<Item = usize>>(items: I) -> Self {
        items.into_iter().fold(Self::default(), Self::with)
    }
}

impl BitOr for Set {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Set {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for Set {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}
