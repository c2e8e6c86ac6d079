//! One parameter's range, and the ways to move through it.
//!
//! Inside pcgkit every value is an `f64`, so that plans and tables need no types. The spec turns that
//! number into a [`Value`] and text into that number.

use super::Value;
use crate::{Result, Subject, bail_about};

/// Integers up to this size are exact in an `f64`, and so in JSON.
const LARGEST_INT: f64 = (1_u64 << 53) as f64;

/// The type of a parameter.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum ParamKind {
    /// A real number, swept in equal steps.
    Float,
    /// A positive real number, swept in equal ratios.
    LogFloat,
    /// A whole number.
    Int,
    /// False (0) or true (1).
    Bool,
    /// One of these names, numbered from 0.
    Choice(Vec<String>),
}

/// What pcgkit knows of a parameter.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct ParamSpec {
    /// The name given to `--param` and `--set`.
    pub name: String,
    /// What it does.
    pub doc: String,
    /// Its type.
    pub kind: ParamKind,
    /// The least value.
    pub min: f64,
    /// The greatest value.
    pub max: f64,
    /// The value when none is set.
    pub default: f64,
    /// Whether it is left out when all parameters are swept.
    pub fixed: bool,
}

impl ParamSpec {
    fn new(name: &str, kind: ParamKind, min: f64, max: f64, default: f64) -> Self {
        Self { name: name.into(), doc: String::new(), kind, min, max, default, fixed: false }
    }

    /// A real parameter.
    pub fn float(name: &str, min: f64, max: f64, default: f64) -> Self {
        Self::new(name, ParamKind::Float, min, max, default)
    }

    /// A real parameter on a logarithmic scale.
    pub fn log_float(name: &str, min: f64, max: f64, default: f64) -> Self {
        Self::new(name, ParamKind::LogFloat, min, max, default)
    }

    /// A whole-number parameter.
    pub fn int(name: &str, min: i64, max: i64, default: i64) -> Self {
        Self::new(name, ParamKind::Int, min as f64, max as f64, default as f64)
    }

    /// A switch.
    pub fn bool(name: &str, default: bool) -> Self {
        Self::new(name, ParamKind::Bool, 0.0, 1.0, f64::from(default))
    }

    /// A choice among `names`; `default` is a place in that list.
    pub fn choice(name: &str, names: &[&str], default: usize) -> Self {
        let kind = ParamKind::Choice(names.iter().map(ToString::to_string).collect());
        Self::new(name, kind, 0.0, names.len() as f64 - 1.0, default as f64)
    }

    /// Adds the explanation that `list` shows.
    #[must_use]
    pub fn with_doc(self, doc: &str) -> Self {
        Self { doc: doc.into(), ..self }
    }

    /// Leaves the parameter out when all are swept.
    #[must_use]
    pub fn fixed(self) -> Self {
        Self { fixed: true, ..self }
    }

    /// The value that `number` stands for.
    pub fn value(&self, number: f64) -> Value {
        match &self.kind {
            ParamKind::Float | ParamKind::LogFloat => Value::Float(number),
            ParamKind::Int => Value::Int(number as i64),
            ParamKind::Bool => Value::Bool(number != 0.0),
            ParamKind::Choice(names) => match names.get(number as usize) {
                Some(name) => Value::Choice(name.clone()),
                None => Value::Int(number as i64),
            },
        }
    }
}

/// For the other crates of pcgkit.
#[doc(hidden)]
impl ParamSpec {
    /// Refuses a spec that contradicts itself.
    pub fn validate(&self) -> Result<()> {
        let Self { name, min, max, .. } = self;
        if !(max - min).is_finite() || min > max {
            bail_about!(self.subject(), "parameter `{name}` has the empty or endless range {min}..{max}");
        }
        if self.kind == ParamKind::LogFloat && *min <= 0.0 {
            bail_about!(
                self.subject(),
                "parameter `{name}` is on a log scale, so its minimum must be above 0, not {min}"
            );
        }
        if self.is_discrete() && (*min < -LARGEST_INT || *max > LARGEST_INT) {
            bail_about!(self.subject(), "parameter `{name}` reaches past 2^53, where integers are no longer exact");
        }
        if !(*min..=*max).contains(&self.default) {
            bail_about!(self.subject(), "the default {} of parameter `{name}` is outside {min}..{max}", self.default);
        }
        Ok(())
    }

    fn subject(&self) -> Subject {
        Subject::Parameter(self.name.clone())
    }

    /// Whether it takes only whole steps: an integer, a boolean or a choice.
    pub fn is_discrete(&self) -> bool {
        !matches!(self.kind, ParamKind::Float | ParamKind::LogFloat)
    }

    /// Whether its values are names rather than amounts: a boolean or a choice.
    pub fn is_categorical(&self) -> bool {
        matches!(self.kind, ParamKind::Bool | ParamKind::Choice(_))
    }

    /// The allowed values as a user would type them: `0..1`, `false, true`.
    pub fn range_text(&self) -> String {
        match &self.kind {
            ParamKind::Bool => "false, true".into(),
            ParamKind::Choice(names) => names.join(", "),
            _ => format!("{}..{}", self.value(self.min), self.value(self.max)),
        }
    }

    /// The number for a value that a user typed.
    pub fn parse(&self, text: &str) -> Result<f64> {
        let name = &self.name;
        let text = text.trim();
        let found = match &self.kind {
            ParamKind::Bool => match text.to_ascii_lowercase().as_str() {
                "false" | "0" => Some(0),
                "true" | "1" => Some(1),
                _ => None,
            },
            ParamKind::Choice(names) => names.iter().position(|choice| choice == text),
            _ => return self.parse_amount(text),
        };
        match found {
            Some(index) => Ok(index as f64),
            None => bail_about!(self.subject(), "`{name}` cannot be `{text}`; its values are {}", self.range_text()),
        }
    }

    fn parse_amount(&self, text: &str) -> Result<f64> {
        let name = &self.name;
        let range = self.range_text();
        let Some(number) = text.parse::<f64>().ok().filter(|number| number.is_finite()) else {
            bail_about!(self.subject(), "`{name}` must be a number in {range}, not `{text}`");
        };
        if self.is_discrete() && number.fract() != 0.0 {
            bail_about!(self.subject(), "`{name}` must be a whole number in {range}, not {text}");
        }
        if !(self.min..=self.max).contains(&number) {
            bail_about!(self.subject(), "{name}={text} is outside its range {range}");
        }
        // Adding zero turns -0 into 0.
        Ok(number + 0.0)
    }

    /// The same parameter over the part `low..high` of its range.
    pub fn narrowed(&self, low: f64, high: f64) -> Result<Self> {
        let name = &self.name;
        if self.is_categorical() {
            bail_about!(self.subject(), "`{name}` takes no range; its values are {}", self.range_text());
        }
        let min = self.parse_amount(&low.to_string())?;
        let max = self.parse_amount(&high.to_string())?;
        if min >= max {
            bail_about!(
                self.subject(),
                "the range {name}={low}..{high} is empty; its first number must be the smaller"
            );
        }
        Ok(Self { min, max, default: self.default.clamp(min, max), ..self.clone() })
    }

    /// Where `number` lies on a slider that runs from 0 at the minimum to 1 at the maximum.
    pub fn position(&self, number: f64) -> f64 {
        if self.min == self.max {
            return 0.0;
        }
        match self.kind {
            ParamKind::LogFloat => (number.ln() - self.min.ln()) / (self.max.ln() - self.min.ln()),
            _ => (number - self.min) / (self.max - self.min),
        }
    }

    /// The allowed value nearest to a slider position from 0 to 1.
    pub fn at(&self, position: f64) -> f64 {
        let Self { min, max, .. } = *self;
        let number = if position <= 0.0 {
            min
        } else if position >= 1.0 {
            max
        } else {
            match self.kind {
                ParamKind::LogFloat => (min.ln() + position * (max.ln() - min.ln())).exp(),
                ParamKind::Float => min + position * (max - min),
                _ => (min + position * (max - min)).round(),
            }
        };
        number.clamp(min, max) + 0.0
    }

    /// The value for a uniform draw from 0 to 1. Unlike [`ParamSpec::at`], it gives the two ends of a
    /// discrete range their full share.
    pub fn draw(&self, unit: f64) -> f64 {
        if self.is_discrete() {
            (self.min + (unit * (self.max - self.min + 1.0)).floor()).clamp(self.min, self.max)
        } else {
            self.at(unit)
        }
    }

    /// Up to `count` evenly spread values from end to end, none repeated. A boolean or a choice gives
    /// all of its values.
    pub fn steps(&self, count: usize) -> Vec<f64> {
        let count = if self.is_categorical() { (self.max - self.min) as usize + 1 } else { count };
        let last = count.saturating_sub(1).max(1) as f64;
        let mut values: Vec<f64> = (0..count).map(|step| self.tidy(self.at(step as f64 / last))).collect();
        values.dedup();
        values
    }

    /// Drops the rounding error of arithmetic, so that a step is 0.3 and not 0.30000000000000004.
    pub fn tidy(&self, number: f64) -> f64 {
        if self.is_discrete() || number == self.min || number == self.max {
            return number;
        }
        let size = match self.kind {
            ParamKind::LogFloat => number,
            _ => self.min.abs().max(self.max.abs()),
        };
        let decimals = (13.0 - size.log10().floor()).clamp(0.0, 340.0) as usize;
        let rounded: f64 = format!("{number:.decimals$}").parse().unwrap_or(number);
        rounded.clamp(self.min, self.max) + 0.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steps_are_round_numbers() {
        assert_eq!(ParamSpec::float("p", -0.3, 0.3, 0.0).steps(7), [-0.3, -0.2, -0.1, 0.0, 0.1, 0.2, 0.3]);
        assert_eq!(ParamSpec::log_float("p", 0.01, 100.0, 1.0).steps(5), [0.01, 0.1, 1.0, 10.0, 100.0]);
    }

    #[test]
    fn integer_steps_never_repeat() {
        assert_eq!(ParamSpec::int("p", 2, 5, 2).steps(11), [2.0, 3.0, 4.0, 5.0]);
        assert_eq!(ParamSpec::int("p", 0, 100, 2).steps(3), [0.0, 50.0, 100.0]);
    }

    #[test]
    fn categories_are_swept_whole() {
        assert_eq!(ParamSpec::choice("p", &["a", "b", "c"], 0).steps(2), [0.0, 1.0, 2.0]);
    }

    #[test]
    fn draws_give_every_integer_the_same_share() {
        let spec = ParamSpec::int("p", 1, 4, 1);
        let draws: Vec<f64> = (0..8).map(|i| spec.draw(f64::from(i) / 8.0)).collect();
        assert_eq!(draws, [1.0, 1.0, 2.0, 2.0, 3.0, 3.0, 4.0, 4.0]);
    }

    #[test]
    fn bad_values_are_refused_with_the_range() {
        for text in ["NaN", "inf", "", "4.5", "9", "-1", "1,5"] {
            let error = ParamSpec::int("p", 0, 8, 1).parse(text).unwrap_err();
            assert!(error.to_string().contains("0..8"), "{error}");
            assert_eq!(error.subjects(), [Subject::Parameter("p".into())]);
        }
    }

    #[test]
    fn bad_choices_and_ranges_are_about_their_parameter() {
        let errors = [
            ParamSpec::bool("p", true).parse("maybe").unwrap_err(),
            ParamSpec::bool("p", true).narrowed(0.0, 1.0).unwrap_err(),
            ParamSpec::int("p", 0, 8, 1).narrowed(3.0, 2.0).unwrap_err(),
            ParamSpec::int("p", 0, 8, 1).narrowed(3.0, 9.0).unwrap_err(),
        ];
        for error in errors {
            assert_eq!(error.subjects(), [Subject::Parameter("p".into())], "{error}");
        }
    }

    #[test]
    fn contradictory_specs_are_refused() {
        let specs = [
            ParamSpec::float("p", 1.0, 0.0, 0.5),
            ParamSpec::float("p", 0.0, f64::NAN, 0.5),
            ParamSpec::float("p", 0.0, 1.0, 2.0),
            ParamSpec::log_float("p", 0.0, 1.0, 0.5),
            ParamSpec::int("p", 0, i64::MAX, 0),
            ParamSpec::choice("p", &[], 0),
        ];
        for spec in specs {
            assert_eq!(spec.validate().unwrap_err().subjects(), [Subject::Parameter("p".into())]);
        }
    }
}
