//! Metrics of any tile grid, which but for `tag:` and `count:` see only what is solid and what is open.
//!
//! They work on whole words of the bit-packed grid. The tests hold each equal to a version that goes
//! tile by tile. Counts are summed over the floors. Where links or options change how one walks, `walk/` takes over.

mod connectedness;
mod count;
mod dead_ends;
mod density;
mod entropy;
mod jaggedness;
mod longest_path;
mod openness;
#[cfg(test)]
mod plain;
mod regions;
mod symmetry;
mod tag;

pub use connectedness::Connectedness;
pub use count::TagCount;
pub use dead_ends::DeadEnds;
pub use density::Density;
pub use entropy::Entropy;
pub use jaggedness::Jaggedness;
pub use longest_path::{LongestPath, longest_walk};
pub use openness::Openness;
pub use regions::RegionCount;
pub use symmetry::Symmetry;
pub use tag::TagShare;
