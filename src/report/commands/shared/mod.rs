//! The tables and marks that several reports have in common.

mod content;
pub(super) mod density_marks;
pub(super) mod histogram;
pub(super) mod level_pair;
pub(super) mod samples;
pub(super) mod sets;

pub(crate) use self::content::Content;
