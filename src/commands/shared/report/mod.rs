//! The tables and marks that several reports have in common.

mod content;
pub(crate) mod density_marks;
pub(crate) mod gallery;
pub(crate) mod histogram;
pub(crate) mod level_pair;
pub(crate) mod samples;
pub(crate) mod sets;

pub(crate) use self::content::KeptContent;
