//! Short names for long texts, which are the same on every machine and in every release.

use xxhash_rust::xxh3::xxh3_128;

pub fn of_text(text: &str) -> String {
    format!("{:032x}", xxh3_128(text.as_bytes()))
}
