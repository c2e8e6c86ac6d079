//! What a search for neighbours needs of a list of things.

use std::ops::Range;

/// The distances within a list. None is stored, so memory grows only with the list.
pub trait Distances: Sync {
    /// The length of the list.
    fn count(&self) -> usize;

    /// Writes the distance from each of `rows` to each of `columns` into `out`, row by row.
    fn fill(&self, rows: Range<usize>, columns: Range<usize>, out: &mut [f64]);

    /// A hash that only equal things share.
    fn key(&self, index: usize) -> u64;
}

/// The same hash for the same value, throughout one run.
pub fn key_of(value: impl std::hash::Hash) -> u64 {
    use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

/// Fills `out` one pair at a time.
pub fn fill_by_pairs(
    rows: Range<usize>,
    columns: Range<usize>,
    out: &mut [f64],
    between: impl Fn(usize, usize) -> f64,
) {
    for (row, out) in rows.zip(out.chunks_mut(columns.len())) {
        for (column, out) in columns.clone().zip(out) {
            *out = between(row, column);
        }
    }
}
