//! Content from a description, after Hultquist, Gain and Cairns, "An Adjectival Interface for Procedural Content
//! Generation".
//!
//! [`train`] learns a function from parameters to each adjective. [`Model::describe`] evaluates those functions, and
//! [`Model::search`] looks for parameters at which they have the values asked for.

mod describe;
mod misses;
mod model;
mod sample;
mod search;
mod space;
mod spread;
mod stored;
mod train;
mod vocabulary;

pub use self::describe::{Description, Reading};
pub(crate) use self::model::LEAST_SKILL;
pub use self::model::Model;
pub(crate) use self::sample::space_filling_plan;
pub use self::search::{Answer, Search, SearchOptions, WordFit};
pub(crate) use self::train::train_with;
pub use self::train::{TrainOptions, Training, WordSkill, train};

pub use super::labels::Labels;
pub use super::wordnet::WordNet;
