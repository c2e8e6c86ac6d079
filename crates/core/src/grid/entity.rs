//! Places in a level, and the things that lie on its tiles.

use std::fmt;

/// A tile of a level. Columns, rows and floors are counted from 0, and places sort in reading order, floor by floor.
///
/// It will never have more fields.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    /// The floor.
    pub floor: usize,
    /// The row, from the top.
    pub y: usize,
    /// The column, from the left.
    pub x: usize,
}

impl Place {
    /// A tile of floor 0.
    pub fn new(x: usize, y: usize) -> Self {
        Self { floor: 0, y, x }
    }

    /// The same column and row on another floor.
    #[must_use]
    pub fn on_floor(self, floor: usize) -> Self {
        Self { floor, ..self }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {})", self.x, self.y)?;
        if self.floor > 0 {
            write!(f, " on floor {}", self.floor)?;
        }
        Ok(())
    }
}

/// Something on a tile, such as a key, a monster or stairs. It gives its tags to the tile.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Entity {
    /// Its tile.
    pub place: Place,
    /// Its tags, in lower case. They need not be in the legend.
    pub tags: Vec<String>,
    /// The tile that it leads to in one move, one way.
    pub to: Option<Place>,
}

impl Entity {
    /// An entity that leads nowhere.
    pub fn new(place: Place, tags: &[&str]) -> Self {
        Self { place, tags: tags.iter().map(|tag| tag.trim().to_lowercase()).collect(), to: None }
    }

    /// Makes it a link, such as stairs or a teleporter. The way back needs an entity of its own.
    #[must_use]
    pub fn leading_to(self, to: Place) -> Self {
        Self { to: Some(to), ..self }
    }

    /// Whether it has the tag.
    pub fn has_tag(&self, tag: &str) -> bool {
        self.tags.iter().any(|own| own == tag)
    }
}
