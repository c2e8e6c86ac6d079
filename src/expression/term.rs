//! Arithmetic as a tree. NaN stands for undefined, and whatever is computed from it is undefined too.

use crate::Result;

/// `Leaf` stands for a metric.
#[derive(Debug, Clone)]
pub(crate) enum Term<Leaf> {
    Number(f64),
    Metric(Leaf),
    Apply(Operation, Vec<Term<Leaf>>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Operation {
    Negate,
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
    Abs,
    Sqrt,
    Log,
    Exp,
    Floor,
    Ceil,
    Round,
    Min,
    Max,
}

pub(crate) const FUNCTIONS: [(&str, Operation); 9] = [
    ("abs", Operation::Abs),
    ("sqrt", Operation::Sqrt),
    ("log", Operation::Log),
    ("exp", Operation::Exp),
    ("floor", Operation::Floor),
    ("ceil", Operation::Ceil),
    ("round", Operation::Round),
    ("min", Operation::Min),
    ("max", Operation::Max),
];

impl Operation {
    /// Whether it takes two values or more, and not exactly one.
    pub(super) fn takes_several(self) -> bool {
        matches!(self, Self::Min | Self::Max)
    }

    fn of_one(self, value: f64) -> f64 {
        match self {
            Self::Negate => -value,
            Self::Abs => value.abs(),
            Self::Sqrt => value.sqrt(),
            Self::Log => value.ln(),
            Self::Exp => value.exp(),
            Self::Floor => value.floor(),
            Self::Ceil => value.ceil(),
            Self::Round => value.round(),
            _ => value,
        }
    }

    fn of_two(self, left: f64, right: f64) -> f64 {
        match self {
            _ if left.is_nan() || right.is_nan() => f64::NAN,
            Self::Add => left + right,
            Self::Subtract => left - right,
            Self::Multiply => left * right,
            Self::Divide => left / right,
            Self::Power => left.powf(right),
            Self::Min => left.min(right),
            _ => left.max(right),
        }
    }
}

impl<Leaf> Term<Leaf> {
    /// It is NaN where a step has no finite result, as in a division by 0.
    pub fn value(&self, of_metric: &impl Fn(&Leaf) -> f64) -> f64 {
        match self {
            Self::Number(number) => *number,
            Self::Metric(leaf) => of_metric(leaf),
            Self::Apply(operation, terms) => {
                let first = operation.of_one(terms[0].value(of_metric));
                let value = terms[1..].iter().fold(first, |left, term| operation.of_two(left, term.value(of_metric)));
                // Adding 0 turns -0 into 0.
                if value.is_finite() { value + 0.0 } else { f64::NAN }
            }
        }
    }

    /// The same arithmetic on other leaves.
    pub fn map<Other>(&self, change: &mut dyn FnMut(&Leaf) -> Result<Other>) -> Result<Term<Other>> {
        Ok(match self {
            Self::Number(number) => Term::Number(*number),
            Self::Metric(leaf) => Term::Metric(change(leaf)?),
            Self::Apply(operation, terms) => {
                Term::Apply(*operation, terms.iter().map(|term| term.map(change)).collect::<Result<_>>()?)
            }
        })
    }

    /// From left to right.
    pub fn leaves(&self) -> Vec<&Leaf> {
        match self {
            Self::Number(_) => Vec::new(),
            Self::Metric(leaf) => vec![leaf],
            Self::Apply(_, terms) => terms.iter().flat_map(Self::leaves).collect(),
        }
    }
}
