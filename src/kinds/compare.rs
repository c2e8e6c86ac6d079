//! Distances between sets of content, which need no metric.

use crate::{Artifact, Result};

/// How one kind is compared. It passes over content of any other kind.
pub(crate) trait Comparer: Sync {
    /// Refuses a size of pattern that nothing in the set called `name` holds.
    fn check_pattern_size(&self, set: &[&dyn Artifact], name: &str, size: usize) -> Result<()>;

    /// How many places in this content hold a pattern of this size.
    fn count_windows(&self, content: &dyn Artifact, size: usize) -> usize;

    /// KL(first || second) and KL(second || first) of the sets' patterns, in nats. `None` if either has no pattern.
    fn pattern_divergences(&self, first: &[&dyn Artifact], second: &[&dyn Artifact], size: usize) -> Option<[f64; 2]>;

    /// The mean normalised compression distance between a piece of each set, over at most `most_pairs` pairs.
    fn compression_distance(
        &self,
        first: &[&dyn Artifact],
        second: &[&dyn Artifact],
        most_pairs: usize,
        seed: u64,
    ) -> Option<f64>;

    /// What makes the distances between the two sets, which are called `names` together, mean less than they seem to.
    fn warnings(&self, first: &[&dyn Artifact], second: &[&dyn Artifact], names: &str, compresses: bool)
    -> Vec<String>;
}
