//! What is drawn over a picture of a level. It is kept apart from the pixels, so that figures draw it sharply at any size.

use crate::Rgb;

/// A point of a line is counted in this many parts of a tile.
pub const PARTS_OF_TILE: i32 = 16;

/// A column and a row of the picture.
pub type Spot = [usize; 2];

/// All that is drawn over one picture, and what it means.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Annotations {
    /// The picture's size in tiles, which stays if the picture is shrunk.
    pub size: Spot,
    /// The looks of the tags of each tile that has a glyph.
    pub symbols: Vec<(Spot, Vec<Look>)>,
    /// Lines through points, in parts of a tile.
    pub lines: Vec<(LineKind, Vec<[i32; 2]>)>,
    /// The tiles that are pointed out.
    pub marks: Vec<(Mark, Spot)>,
    /// The first column of each floor, if there are several.
    pub floors: Vec<usize>,
    /// What each look in the picture stands for.
    pub key: Vec<(Look, String)>,
    /// Why the level is won or lost.
    pub reason: Option<String>,
}

impl Annotations {
    /// Whether the pixels alone show it all.
    pub fn are_only_a_key(&self) -> bool {
        self.symbols.is_empty() && self.lines.is_empty() && self.marks.is_empty() && self.floors.is_empty()
    }
}

/// How a tag is shown.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Look {
    /// The colour of its tile.
    pub colour: Rgb,
    /// What is drawn on that, where there is room.
    pub glyph: Option<Glyph>,
    /// Whether it decides a game, and so is drawn larger than its tile if that is tiny.
    pub is_landmark: bool,
}

/// A sign on a tile.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs, reason = "each is the shape of its name")]
pub enum Glyph {
    Disc,
    Ring,
    Star,
    Key,
    Padlock,
    Diamond,
    Frame,
    Triangle,
    Steps,
    Letter(char),
}

/// What a line stands for. Later kinds are drawn over earlier ones.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum LineKind {
    /// From stairs or a teleporter to where they lead.
    Link,
    /// A play that wins.
    Route,
    /// A move of that play by a link.
    RouteByLink,
    /// The way of a box.
    Push,
    /// The user's own path.
    OwnPath,
    /// A move after which no play wins.
    FatalMove,
}

/// Why a tile is pointed out.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mark {
    /// The user asked for it.
    Own,
    /// Its place among the pickups of the route, from 1.
    Pickup(usize),
    /// The player must get there, and cannot.
    OutOfReach,
    /// It stops the player.
    Obstacle,
}
