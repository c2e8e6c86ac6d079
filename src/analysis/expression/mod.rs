//! The small language of `hunt`'s conditions and `check`'s rules.

mod condition;
mod reader;
mod rule;

pub use condition::Condition;
pub(crate) use condition::{Verdict, beyond_bounds};
pub(crate) use reader::{Comparison, Name, Reader};
pub(crate) use rule::{CurveMeasure, Rule, Statistic, Summary};
