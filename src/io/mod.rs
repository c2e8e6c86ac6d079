//! What every reader of users' files shares: limits, encodings, delimited text, JSON and paths.

pub mod config;
mod decode;
pub mod delimited;
pub mod json;
pub mod limits;
pub mod paths;
mod remarks;
pub mod write;

pub use self::decode::{decode, read_bytes, read_text};
pub use self::remarks::{Remarks, excerpt, some_of};

#[cfg(test)]
pub mod testing;
