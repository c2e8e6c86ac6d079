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
    /// Content that has no pixels of its own.
    pub sketch: Option<Sketch>,
}

impl Annotations {
    /// Whether the pixels alone show it all.
    pub fn are_only_a_key(&self) -> bool {
        let has_nothing_on_tiles = self.symbols.is_empty() && self.lines.is_empty() && self.marks.is_empty();
        has_nothing_on_tiles && self.floors.is_empty() && self.sketch.is_none()
    }
}

/// A length in a sketch is counted in this many parts of the picture's width.
pub const PARTS_OF_SKETCH: i32 = 100_000;

/// What figures draw on a blank picture.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Sketch {
    /// Nodes and edges.
    Graph(GraphSketch),
    /// The start of a text.
    Text(String),
}

/// A graph that has been laid out.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct GraphSketch {
    /// In the graph's order.
    pub nodes: Vec<SketchNode>,
    /// One for each pair of nodes that are joined.
    pub edges: Vec<SketchEdge>,
    /// Each lies midway between two nodes, which are the same for a mark on a node.
    pub marks: Vec<(Mark, [usize; 2])>,
    /// The usual length of an edge.
    pub spacing: i32,
}

/// A node that has been laid out.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SketchNode {
    /// Its middle.
    pub at: [i32; 2],
    /// Its id.
    pub name: String,
    /// Those of its tags.
    pub looks: Vec<Look>,
    /// Tells whether the player can get there.
    pub shade: Option<Rgb>,
}

/// All the edges between two nodes.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SketchEdge {
    /// The places of the nodes.
    pub ends: [usize; 2],
    /// Whether one can go from the first to the second, and back.
    pub leads: [bool; 2],
    /// Those of their tags.
    pub looks: Vec<Look>,
    /// Whether a play that wins takes it.
    pub is_on_route: bool,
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
