//! Kinds of tile, and what each means.

use std::collections::BTreeMap;
use std::fmt;

/// Codes from here up are numbers; characters all lie below.
const FIRST_NUMBER: u32 = char::MAX as u32 + 1;
/// The code of the number 0, had it no digit.
const NUMBER_ORIGIN: i64 = 1 << 31;

/// A kind of tile: a character of a text level, or an integer of a numeric one.
///
/// The numbers 0 to 9 are the same tiles as their digits.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Tile(pub(super) u32);

impl Tile {
    /// The tile for an integer, unless that lies beyond about two thousand million either way.
    pub fn from_number(number: i64) -> Option<Self> {
        if (0..=9).contains(&number) {
            return Some(Self(u32::from(b'0') + number as u32));
        }
        let code = u32::try_from(number.checked_add(NUMBER_ORIGIN)?).ok()?;
        if code >= FIRST_NUMBER { Some(Self(code)) } else { None }
    }

    /// Its character, if it is written as one.
    #[inline]
    pub fn as_char(self) -> Option<char> {
        char::from_u32(self.0)
    }

    /// Its integer, if it is a number or a digit.
    pub fn as_number(self) -> Option<i64> {
        match self.as_char() {
            Some(character) => character.to_digit(10).map(i64::from),
            None => Some(i64::from(self.0) - NUMBER_ORIGIN),
        }
    }
}

impl From<char> for Tile {
    #[inline]
    fn from(character: char) -> Self {
        Self(character.into())
    }
}

impl fmt::Display for Tile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.as_char() {
            Some(character) => character.fmt(f),
            None => (i64::from(self.0) - NUMBER_ORIGIN).fmt(f),
        }
    }
}

/// The tags of each kind of tile, such as `solid` or `enemy`. A tile that it lacks has none.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Legend {
    tags: BTreeMap<Tile, Vec<String>>,
}

impl Legend {
    /// The tag of tiles that block movement and sight.
    pub const SOLID: &str = "solid";

    /// Adds a kind of tile, or replaces its tags.
    #[must_use]
    pub fn with(mut self, tile: impl Into<Tile>, tags: &[&str]) -> Self {
        self.tags.insert(tile.into(), tags.iter().map(ToString::to_string).collect());
        self
    }

    /// The tags of a tile, or `None` if the legend lacks it.
    pub fn tags(&self, tile: Tile) -> Option<&[String]> {
        self.tags.get(&tile).map(Vec::as_slice)
    }

    /// Whether the tile has the tag.
    pub fn has_tag(&self, tile: Tile, tag: &str) -> bool {
        self.tags(tile).is_some_and(|tags| tags.iter().any(|own| own == tag))
    }

    /// Every kind of tile with its tags, in order.
    pub fn iter(&self) -> impl Iterator<Item = (Tile, &[String])> {
        self.tags.iter().map(|(&tile, tags)| (tile, tags.as_slice()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_survive_and_stay_apart_from_characters() {
        for number in [-2_000_000_000, -1, 0, 9, 10, 35, 2_000_000_000] {
            let tile = Tile::from_number(number).unwrap();
            assert_eq!((tile.as_number(), tile.to_string()), (Some(number), number.to_string()));
        }
        assert_eq!(Tile::from_number(1), Some('1'.into()));
        assert_ne!(Tile::from_number(35), Some('#'.into()));
        assert_eq!([i64::MAX, i64::MIN, -(1 << 31)].map(Tile::from_number), [None; 3]);
    }
}
