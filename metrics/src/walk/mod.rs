//! Walking through a whole level: over its floors, through its links, and by the moves that the user chose.

mod diameter;
mod distance;
mod graph;
#[allow(missing_docs, clippy::len_without_is_empty, reason = "it is for the games, and always has a border")]
mod layout;
mod movement;
mod regions;
pub(crate) mod roles;
#[cfg(test)]
pub(crate) mod testing;

pub use diameter::longest_walk;
pub use distance::WalkLength;
pub use graph::GraphLayout;
pub use layout::{Cell, Layout};
pub(crate) use layout::{UNREACHED, shortest_walk};
pub use movement::Movement;
pub(crate) use movement::tag_list;
pub use regions::{WalkRegions, cut_off_places};
