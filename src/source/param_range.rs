//! Which parameters an analysis varies, and how far.

use std::str::FromStr;

use pcgkit_core::{bail_option, words};

use super::{GeneratorSource, about_parameter, settings};
use crate::{Error, Interval, ParamKind, ParamSpec, Result};

/// A parameter to vary, parsed from `NAME` or `NAME=LOW..HIGH`.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct ParamRange {
    /// The parameter.
    pub name: String,
    /// Both ends, or `None` for its whole range.
    pub range: Option<Interval>,
}

impl FromStr for ParamRange {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.split_once('=') {
            Some((name, range)) => Ok(Self { name: name.trim().into(), range: Some(Self::parse_interval(range)?) }),
            None => Ok(Self { name: text.trim().into(), range: None }),
        }
    }
}

impl std::fmt::Display for ParamRange {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.name)?;
        if let Some(Interval { low, high }) = self.range {
            write!(f, "={low}..{high}")?;
        }
        Ok(())
    }
}

impl ParamRange {
    pub(crate) fn parse_interval(range: &str) -> Result<Interval> {
        settings::parse_range(range)
    }

    /// The two numbers of `LOW..HIGH`.
    pub(crate) fn parse_ends(range: &str) -> Result<(f64, f64)> {
        settings::parse_range(range).map(|Interval { low, high }| (low, high))
    }
}

/// A parameter that is being varied.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Swept {
    /// Its place among the generator's parameters.
    pub index: usize,
    /// Its spec, narrowed to the range that was asked for.
    pub spec: ParamSpec,
}

impl Swept {
    /// A value for a message or a caption, with as many digits as its range calls for.
    pub fn shown(&self, value: f64) -> String {
        match self.spec.kind {
            ParamKind::Float => words::within(value, self.spec.max - self.spec.min),
            ParamKind::LogFloat => words::short(value),
            _ => self.spec.value(value).to_string(),
        }
    }
}

impl GeneratorSource {
    /// The parameters that are asked for, or else all that are not fixed.
    pub(crate) fn swept(&self, asked: &[ParamRange]) -> Result<Vec<Swept>> {
        let mut swept: Vec<Swept> = Vec::new();
        for range in asked {
            let one = self.swept_over(range).map_err(|error| error.about_option("param"))?;
            if swept.iter().any(|earlier| earlier.index == one.index) {
                let error = Error::new(format_args!("--param names `{}` twice", range.name));
                return Err(about_parameter(error, &range.name).about_option("param"));
            }
            swept.push(one);
        }
        if asked.is_empty() {
            let free = self.params().iter().enumerate().filter(|(_, spec)| !spec.fixed && spec.min < spec.max);
            swept.extend(free.map(|(index, spec)| Swept { index, spec: spec.clone() }));
        }
        if swept.is_empty() {
            bail_option!("param", "{} has no parameter to vary, fixed ones apart; name one with --param", self.name());
        }
        Ok(swept)
    }

    fn swept_over(&self, ParamRange { name, range }: &ParamRange) -> Result<Swept> {
        let index = self.index_of(name)?;
        let mut spec = self.params()[index].clone();
        if let Some(Interval { low, high }) = *range {
            spec = spec.narrowed(low, high)?;
        }
        if spec.min == spec.max {
            let message = format!("`{name}` has only one value, so it cannot be varied; give it a range");
            return Err(about_parameter(message.into(), name));
        }
        Ok(Swept { index, spec })
    }

    /// The parameters that are asked for, or else all that are neither fixed nor set.
    pub(crate) fn randomized(&self, asked: &[ParamRange]) -> Result<Vec<Swept>> {
        let mut drawn = self.swept(asked)?;
        if asked.is_empty() {
            drawn.retain(|swept| !self.is_set[swept.index]);
        }
        if drawn.is_empty() {
            bail_option!(
                "param",
                "every parameter of {} is fixed or set; name those to vary with --param",
                self.label()
            );
        }
        Ok(drawn)
    }
}
