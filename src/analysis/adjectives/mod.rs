//! Content from a description, after Hultquist, Gain and Cairns, "An Adjectival Interface for Procedural Content
//! Generation".
//!
//! [`train`] learns a function from parameters to each adjective. [`Model::describe`] evaluates those functions, and
//! [`Model::search`] looks for parameters at which they have the values asked for.
//!
//! ```
//! use pcgkit::analysis::adjectives::{Model, SearchOptions};
//!
//! let model = Model::shipped("terrain").expect("it ships with pcgkit");
//! let found = model.search("mountainous, dry", &SearchOptions::default())?;
//! assert!(found.answers[0].met);
//! # Ok::<(), pcgkit::Error>(())
//! ```

mod describe;
mod doubts;
mod model;
mod sample;
mod search;
mod space;
mod spread;
mod stored;
mod train;
mod vocabulary;

pub use describe::{Description, Reading};
pub(crate) use model::LEAST_SKILL;
pub use model::Model;
pub(crate) use sample::space_filling_plan;
pub use search::{Answer, Search, SearchOptions, WordFit};
pub use train::{TrainOptions, Training, WordSkill, train};

pub use crate::source::labels::Labels;
pub use crate::source::wordnet::WordNet;
