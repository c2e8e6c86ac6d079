//! What several commands share.

pub(crate) mod baseline;
pub(crate) mod comparison;
pub(crate) mod defaults;
pub(crate) mod density;
pub(crate) mod expression;
pub(crate) mod filter;
pub(crate) mod named_seeds;
pub(crate) mod options;
pub(crate) mod report;
pub(crate) mod sets;
pub(crate) mod short_names;
pub(crate) mod sweep;
pub(crate) mod values;
pub(crate) mod variety;

use std::fmt::Display;
use std::ops::RangeInclusive;

use pcgkit_core::bail_option;
use serde::{Serialize, Serializer};

use crate::Result;

/// Refuses a number outside the range of the option with this name.
pub(crate) fn check_range<T: PartialOrd + Display>(option: &str, value: T, range: RangeInclusive<T>) -> Result<()> {
    if !range.contains(&value) {
        bail_option!(option, "--{option} {value} is outside its range {}..{}", range.start(), range.end());
    }
    Ok(())
}

/// Writes named values as one JSON object.
pub(crate) fn as_map<S: Serializer>(pairs: &[(String, impl Serialize)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().map(|(name, value)| (name, value)))
}
