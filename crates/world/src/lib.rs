//! Settlements, their relations and their characters, after in het Veld, "Procedural generation of populations for
//! storytelling". Section numbers in comments are that thesis's. Nothing here reads or writes a file.
//!
//! A [`Design`] and a terrain give [`Maps`]. On those stands a [`World`], which can be stepped, given an [`Edit`] or a
//! new design, saved as a [`State`], and peopled with a [`Society`], in any order.
//!
//! This crate is internal: only what `pcgkit` re-exports is stable.

mod characters;
mod design;
mod edit;
mod explain;
#[cfg(test)]
mod fixtures;
mod landscape;
mod measure;
mod picture;
mod set;
mod simulation;
mod state;
mod streams;
mod world;

pub use characters::{Character, Contact, Reason, Society};
pub use design::{
    Attitude, Chances, Curve, Deposit, Design, District, Function, Images, LandRules, Named, PRESETS, Product,
    Prototype, RelationKind, Rules, Search, SocialType, Terms, parse_colour, preset,
};
pub use edit::Edit;
pub use explain::{Assessment, Complaint, Supply};
pub use landscape::{Maps, Point, Shape};
pub use measure::Measure;
pub use pcgkit_world_files::state::{Origin, Record, State};
pub use set::Set;
pub use simulation::Exchange;
pub use world::{Plan, Relation, Settlement, World};
