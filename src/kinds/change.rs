//! How one piece of content differs from another of its kind.

use std::collections::BTreeMap;

use crate::{Artifact, Picture};

/// Compares two pieces of one kind. It has no answer for content of any other.
pub(crate) trait Differ: Sync {
    fn change(&self, old: &dyn Artifact, new: &dyn Artifact) -> Option<Change>;

    /// The share of their parts that differ.
    fn distance(&self, old: &dyn Artifact, new: &dyn Artifact) -> Option<f64>;

    /// Whether the new is mostly the old in another place.
    fn is_shifted(&self, old: &dyn Artifact, new: &dyn Artifact) -> Option<bool>;

    /// Where they differ.
    fn picture(&self, old: &dyn Artifact, new: &dyn Artifact) -> Option<Picture>;
}

/// The gravest sort of difference, from the least.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ChangeKind {
    /// The same things lie in other places.
    Moved,
    /// Things have come, gone or become others, within the same walls.
    Things,
    Walls,
    Size,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Change {
    pub sort: ChangeKind,
    /// The tiles that differ, or have other entities.
    pub tiles: usize,
    /// All the tiles that either has.
    pub area: usize,
    /// If the walls are the same, each kind of thing that differs, with how many more there are of it.
    pub things: BTreeMap<String, i64>,
}
