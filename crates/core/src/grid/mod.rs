//! Tile grids, and the bit-packed form on which the fast code works.

mod bits;
mod count;
mod drawing;
mod entity;
mod json;
mod legend;
mod level;
mod list;
mod looks;
mod random;
mod tiles;

pub use bits::{BitGrid, Window};
pub use count::Count;
pub use drawing::{Drawing, Tint};
pub use entity::{Entity, Place};
pub use legend::{Legend, Tile};
pub use list::TileList;
pub use looks::is_telling;
pub(crate) use looks::{CUT_OFF, OPEN_COLOUR, REACHED, looks_of_tags, palette_colour};
pub use tiles::TileGrid;
