//! Tile grids, and the bit-packed form on which the fast code works.

mod bits;
mod count;
mod legend;
mod list;
mod random;
mod tiles;

pub use bits::{BitGrid, Window};
pub use count::Count;
pub use legend::{Legend, Tile};
pub use list::TileList;
pub use tiles::{OPEN_COLOUR, TAG_COLOURS, TileGrid};
