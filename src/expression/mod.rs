//! What formulas, conditions and rules have in common: reading a text, and arithmetic.

mod arithmetic;
mod reader;
mod term;

pub(crate) use self::arithmetic::{IsMetric, check_formula, parse_formula, read_either_way, read_term};
pub(crate) use self::reader::{Comparison, Name, Reader};
pub(crate) use self::term::{FUNCTIONS, Term};
