//! The tables and marks that several reports have in common.

mod content;
pub(crate) mod density_marks;
pub(crate) mod gallery;
pub(crate) mod histogram;
pub(crate) mod level_pair;
pub(crate) mod samples;
pub(crate) mod sets;

pub(crate) use self::content::KeptContent;

use pcgkit_core::words;

/// The confidence interval of a share, as a sentence gives it.
pub(crate) fn percent_interval(interval: crate::Interval) -> String {
    words::interval(&words::percent(interval.low), &words::percent(interval.high))
}
