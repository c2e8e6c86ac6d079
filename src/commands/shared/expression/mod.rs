//! The small language of `hunt`'s conditions and `check`'s rules.

mod condition;
mod rule;

pub use self::condition::Condition;
pub(crate) use self::condition::{Judgement, Verdict, beyond_bounds};
pub(crate) use self::rule::{Aggregate, CurveMeasure, Rule, Statistic};
