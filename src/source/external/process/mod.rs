//! Starting programs, talking to them through pipes, and ending them with all that they started.

mod child;
mod group;
mod program;

pub use child::{Child, Stop};
pub use group::Group;
pub use program::{DEFAULT_TIMEOUT, Program};
