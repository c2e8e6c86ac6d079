//! What every reader of users' files shares: limits, encodings, delimited text, JSON, paths, settings and
//! commands. It knows nothing of sources or of kinds of content.

mod base_folder;
pub mod command;
pub mod config;
pub mod declared;
mod decode;
pub mod delimited;
pub mod digest;
pub mod image;
pub mod inputs;
pub mod json;
pub mod json_table;
pub mod lent;
pub mod limits;
pub mod links;
pub mod paths;
mod pattern;
mod remarks;
pub mod settings;
pub mod temporary;
pub mod write;
pub mod xml;

pub use self::base_folder::{BaseFolder, file_subject, in_file};
pub use self::decode::{decode, is_plain_text};
pub use self::remarks::{Remarks, excerpt, some_of};

#[cfg(test)]
pub mod testing;
