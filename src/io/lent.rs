//! What a host, such as Python, holds in memory and lets a run read as if it were a file.
//!
//! So an array or a table goes through the same reader as its file would, with the same options and remarks.

use std::collections::HashMap;
use std::path::PathBuf;

/// By the paths under which they are read.
pub type LentFiles = HashMap<PathBuf, LentFile>;

/// Memory that its owner does not change.
pub type Buffer = Box<dyn AsRef<[u8]> + Send + Sync>;

#[derive(Debug, Default)]
pub struct LentFile {
    pub text: String,
    pub arrays: Vec<LentArray>,
    /// One for each level, one for all, or none.
    pub runs: Vec<String>,
    /// Likewise.
    pub steps: Vec<f64>,
}

/// Its values are in C's order and little-endian.
pub struct LentArray {
    pub shape: Vec<usize>,
    pub element: Element,
    pub buffer: Buffer,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Element {
    Byte,
    /// Of 32 bits.
    Float,
    /// Its code, in 32 bits.
    Character,
}

impl LentArray {
    pub fn bytes(&self) -> &[u8] {
        (*self.buffer).as_ref()
    }

    pub fn values(&self) -> Vec<f32> {
        let words = self.bytes().as_chunks::<4>().0.iter();
        match self.element {
            Element::Byte => self.bytes().iter().map(|&byte| byte.into()).collect(),
            Element::Float => words.map(|&word| f32::from_le_bytes(word)).collect(),
            Element::Character => words.map(|&word| u32::from_le_bytes(word) as f32).collect(),
        }
    }
}

impl std::fmt::Debug for LentArray {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("LentArray").field("shape", &self.shape).finish_non_exhaustive()
    }
}

/// The name within a SOURCE such as `<levels>.npy`. No file or generator has such a name, so a replay command or a
/// saved report cannot be taken for another source's.
pub fn bare_name(source: &str) -> Option<&str> {
    Some(source.strip_prefix('<')?.split_once('>')?.0)
}
