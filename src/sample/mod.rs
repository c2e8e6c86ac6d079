//! Which samples to make, making them in parallel, and the table of results.

mod derive;
mod failure_log;
mod level_set;
mod magnitude;
mod metric_warnings;
mod parallel;
mod plan;
mod sampler;
mod samples;
mod sampling;
mod seed_list;
mod stability;
mod store;
mod survey;
mod tally;
mod unfilled;
mod with_content;

pub(crate) use failure_log::FailureLog;
pub(crate) use level_set::{Level, LevelSet, check_exemplar, find_exemplar};
pub(crate) use magnitude::Magnitude;
pub(crate) use plan::Plan;
pub use sampler::Sampler;
pub(crate) use samples::Origin;
pub use samples::Samples;
pub(crate) use sampling::Sampling;
pub(crate) use seed_list::{SeedList, SeedRange, parse_seed};
pub(crate) use stability::{Contents, FirstMade, Repeater};
pub(crate) use store::{Rescue, Shard, Store};
pub use survey::Survey;
pub(crate) use tally::Tally;
pub(crate) use with_content::WithContent;

pub use crate::kinds::product::Status;
