//! Typed parameters, and their description at run time.

mod spec;
mod value;

pub use spec::{ParamKind, ParamSpec};
pub use value::Value;

/// A struct whose fields are a generator's parameters. Derive it rather than writing it.
pub trait Params: Sized {
    /// One line on what the generator makes.
    fn about() -> &'static str {
        ""
    }

    /// Each parameter's name, range and default.
    fn specs() -> Vec<ParamSpec>;

    /// Builds the struct from one number per spec, each within its range: a float or an integer as
    /// itself, a boolean as 0 or 1, a choice as its place in the list.
    fn from_numbers(numbers: &[f64]) -> Self;

    /// The struct with every parameter at its default.
    fn defaults() -> Self {
        Self::from_numbers(&Self::specs().iter().map(|spec| spec.default).collect::<Vec<_>>())
    }
}

/// An enum without fields that serves as a parameter. Derive it rather than writing it.
pub trait Choice: Sized {
    /// What users type for each variant, in order.
    const NAMES: &'static [&'static str];

    /// The variant at this place in [`Choice::NAMES`].
    fn from_index(index: usize) -> Self;
}
