//! How far one piece of content lies from another.

use pcgkit_core::distances::Distances;
use pcgkit_metrics::distance::PairMarks;

use crate::{Artifact, Result};

/// The distances that one kind offers.
pub(crate) trait DistanceKinds: Sync {
    /// As `--distance` takes them, with the default first.
    fn names(&self) -> &'static [&'static str];

    /// Whether content can be compared mirrored and turned.
    fn takes_poses(&self) -> bool {
        false
    }

    /// `sets` holds all the content that will be compared, with the reference first.
    fn choose(&self, choice: DistanceChoice, sets: &[Vec<&dyn Artifact>]) -> Box<dyn ContentDistance>;
}

/// What the user has asked for.
#[derive(Debug, Clone, Copy)]
pub(crate) struct DistanceChoice {
    /// One of the kind's names.
    pub name: &'static str,
    pub mirror: bool,
    pub turn: bool,
}

/// One distance, for content of one kind.
pub(crate) trait ContentDistance: Send + Sync {
    fn among(&self, contents: &[&dyn Artifact]) -> Result<Box<dyn Distances>>;

    /// What it is, as in "the share of tiles that differ".
    fn in_words(&self) -> String;

    /// What makes it mean less than it seems to, for the sets that it was chosen for.
    fn warnings(&self) -> Vec<String> {
        Vec::new()
    }

    /// A sentence for a reader who has been told of near copies, if another distance might find none.
    fn advice_on_copies(&self) -> Option<&'static str> {
        None
    }

    /// Where two differ.
    fn marks(&self, _first: &dyn Artifact, _second: &dyn Artifact) -> Option<PairMarks> {
        None
    }
}

/// The distance of a kind that has only one, without options.
#[derive(Clone, Copy)]
pub(super) struct OneDistance {
    pub names: &'static [&'static str],
    pub in_words: &'static str,
    pub among: Among,
}

type Among = fn(&[&dyn Artifact]) -> Result<Box<dyn Distances>>;

impl DistanceKinds for OneDistance {
    fn names(&self) -> &'static [&'static str] {
        self.names
    }

    fn choose(&self, _: DistanceChoice, _: &[Vec<&dyn Artifact>]) -> Box<dyn ContentDistance> {
        Box::new(*self)
    }
}

impl ContentDistance for OneDistance {
    fn among(&self, contents: &[&dyn Artifact]) -> Result<Box<dyn Distances>> {
        (self.among)(contents)
    }

    fn in_words(&self) -> String {
        self.in_words.into()
    }
}
