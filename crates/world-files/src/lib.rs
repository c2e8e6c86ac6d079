//! The design file and the state file of a world, as they are written. `pcgkit-world` checks what they say.
//!
//! This is a crate of its own because tests optimise `pcgkit-world`, and the code that serde generates for these
//! formats takes longer to optimise than the whole simulation. So no function here that parses is generic or inline.
//!
//! This crate is internal: only what `pcgkit` re-exports is stable.

pub mod design;
pub mod state;
mod terms;

pub use terms::Terms;
