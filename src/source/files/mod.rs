//! What every reader of users' files shares: limits, encodings, delimited text, JSON and paths.

mod decode;
pub mod delimited;
pub mod json;
pub mod limits;
pub mod paths;
mod remarks;

pub use decode::{decode, read_bytes, read_text};
pub use remarks::{Remarks, excerpt, some_of};

#[cfg(test)]
pub mod testing;
