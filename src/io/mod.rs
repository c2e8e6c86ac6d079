//! What every reader of users' files shares: limits, encodings, delimited text, JSON and paths.

mod base_folder;
pub mod config;
mod decode;
pub mod delimited;
pub mod json;
pub mod limits;
pub mod paths;
mod remarks;
pub mod write;

pub use self::base_folder::{BaseFolder, file_subject};
pub use self::decode::{decode, is_plain_text};
pub use self::remarks::{Remarks, excerpt, some_of};

#[cfg(test)]
pub mod testing;
