//! Numbers picked from the results of a study: `id.key.0`, `mean(id.list.*.key)`, and differences of those.

use std::str::FromStr;

use pcgkit_core::suggest;
use serde_json::Value as Json;

use crate::{Error, Result, bail};

/// Each analysis's `result`, by its id.
pub(crate) type Results<'a> = [(&'a str, &'a Json)];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Function {
    /// The length of each list or table that the path ends at.
    Count,
    Max,
    /// The greatest without its sign.
    MaxAbs,
    Mean,
    Min,
}

const FUNCTIONS: [(&str, Function); 5] = [
    ("count", Function::Count),
    ("max", Function::Max),
    ("max_abs", Function::MaxAbs),
    ("mean", Function::Mean),
    ("min", Function::Min),
];

/// Its first term, less the others.
pub(crate) struct Quantity(Vec<Term>);

struct Term {
    function: Option<Function>,
    analysis: String,
    steps: Vec<String>,
}

impl FromStr for Quantity {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        text.split(" - ").map(|term| Term::parse(term.trim())).collect::<Result<_>>().map(Self)
    }
}

impl Quantity {
    /// The ids of the analyses that it reads.
    pub fn analyses(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|term| term.analysis.as_str())
    }

    /// NaN stands for undefined. Lists are subtracted item by item.
    pub fn numbers(&self, results: &Results) -> Result<Vec<f64>> {
        let mut numbers = self.0[0].numbers(results)?;
        for term in &self.0[1..] {
            let less = term.numbers(results)?;
            if less.len() != numbers.len() {
                bail!("a list of {} cannot be taken from one of {}", less.len(), numbers.len());
            }
            for (number, less) in numbers.iter_mut().zip(less) {
                *number -= less;
            }
        }
        Ok(numbers)
    }
}

impl Term {
    fn parse(text: &str) -> Result<Self> {
        let (function, path) = match text.strip_suffix(')').and_then(|call| call.split_once('(')) {
            Some((name, path)) => match FUNCTIONS.into_iter().find(|(known, _)| *known == name) {
                None => bail!("unknown function `{name}`{}", suggest::hint(name, FUNCTIONS.map(|(name, _)| name))),
                Some((_, function)) => (Some(function), path.trim()),
            },
            None => (None, text),
        };
        let mut steps: Vec<String> = path.split('.').map(Into::into).collect();
        if steps.len() < 2 || steps.iter().any(|step| step.is_empty() || step.contains([' ', '(', ')'])) {
            bail!(
                "`{path}` is no path into a result; write the analysis's id and then keys, as in `isc.curves.0.impact`"
            );
        }
        Ok(Self { function, analysis: steps.remove(0), steps })
    }

    fn numbers(&self, results: &Results) -> Result<Vec<f64>> {
        let Some((_, result)) = results.iter().find(|(id, _)| *id == self.analysis) else {
            bail!("no analysis has the id `{}`", self.analysis);
        };
        let mut found = vec![*result];
        for step in &self.steps {
            found = found.into_iter().map(|value| follow(value, step)).collect::<Result<Vec<_>>>()?.concat();
        }
        let numbers = found.into_iter().map(|value| match (value, self.function) {
            (Json::Null, _) => Ok(f64::NAN),
            (Json::Array(items), Some(Function::Count)) => Ok(items.len() as f64),
            (Json::Object(entries), Some(Function::Count)) => Ok(entries.len() as f64),
            (_, Some(Function::Count)) => bail!("`count` needs a path that ends at a list or a table"),
            (Json::Bool(flag), _) => Ok(u8::from(*flag).into()),
            _ => value.as_f64().ok_or_else(|| format!("`{}` holds no number", self.steps.join(".")).into()),
        });
        let numbers: Vec<f64> = numbers.collect::<Result<_>>()?;
        let defined = || numbers.iter().copied().filter(|number| !number.is_nan());
        Ok(match self.function {
            None | Some(Function::Count) => numbers,
            Some(Function::Max) => vec![defined().fold(f64::NAN, f64::max)],
            Some(Function::MaxAbs) => vec![defined().map(f64::abs).fold(f64::NAN, f64::max)],
            Some(Function::Mean) => vec![defined().sum::<f64>() / defined().count() as f64],
            Some(Function::Min) => vec![defined().fold(f64::NAN, f64::min)],
        })
    }
}

/// Whatever lies inside something undefined is undefined too.
fn follow<'a>(value: &'a Json, step: &str) -> Result<Vec<&'a Json>> {
    match value {
        Json::Null => Ok(vec![value]),
        Json::Array(items) if step == "*" => Ok(items.iter().collect()),
        Json::Array(items) => match step.parse().ok().and_then(|index: usize| items.get(index)) {
            Some(item) => Ok(vec![item]),
            None => bail!("a list of {} has no item `{step}`; count from 0, or take all with `*`", items.len()),
        },
        Json::Object(entries) => match entries.get(step) {
            Some(entry) => Ok(vec![entry]),
            None => bail!("unknown key `{step}`{}", suggest::hint(step, entries.keys().map(String::as_str))),
        },
        _ => bail!("{value} is a plain value, with no `{step}` in it"),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn numbers(text: &str) -> Result<Vec<f64>> {
        let result = json!({ "met": true, "gone": null, "levels": [
            { "low": 1, "high": 4.5, "doors": [0, 0] },
            { "low": 3, "high": null, "doors": [] },
        ]});
        text.parse::<Quantity>()?.numbers(&[("a-1", &result)])
    }

    #[test]
    fn paths_pick_numbers_and_functions_leave_out_the_undefined() {
        for (text, expected) in [
            ("a-1.levels.1.low", "[3.0]"),
            ("a-1.met", "[1.0]"),
            ("a-1.gone.deeper", "[NaN]"),
            ("a-1.levels.*.high - a-1.levels.*.low", "[3.5, NaN]"),
            ("mean(a-1.levels.*.high) - min(a-1.levels.*.low) - max(a-1.levels.*.low)", "[0.5]"),
            ("count(a-1.levels.*.doors)", "[2.0, 0.0]"),
        ] {
            assert_eq!(format!("{:?}", numbers(text).unwrap()), expected, "{text}");
        }
    }

    #[test]
    fn a_path_that_leads_nowhere_is_an_error_and_no_zero() {
        for (text, expected) in [
            ("a-1.level.0.low", "did you mean `levels`?"),
            ("a-1.levels.2.low", "a list of 2 has no item `2`"),
            ("a-1.levels", "holds no number"),
            ("count(a-1.met)", "ends at a list"),
            ("a-1.levels.*.low - a-1.met", "a list of 1 cannot be taken from one of 2"),
            ("men(a-1.met)", "did you mean `mean`?"),
            ("a-1.met + 1", "is no path"),
            ("", "is no path"),
        ] {
            let error = numbers(text).unwrap_err().to_string();
            assert!(error.contains(expected), "{text}: {error}");
        }
    }
}
