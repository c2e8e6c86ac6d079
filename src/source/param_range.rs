//! Which parameters an analysis varies, and how far.

use std::str::FromStr;

use pcgkit_core::words;

use super::GeneratorSource;
use crate::{Error, Interval, ParamKind, ParamSpec, Result, bail};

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
        self.range.map_or(Ok(()), |Interval { low, high }| write!(f, "={low}..{high}"))
    }
}

impl ParamRange {
    pub(crate) fn parse_interval(range: &str) -> Result<Interval> {
        Self::parse_ends(range).map(|(low, high)| Interval { low, high })
    }

    /// The two numbers of `LOW..HIGH`.
    pub(crate) fn parse_ends(range: &str) -> Result<(f64, f64)> {
        let number = |text: &str| text.trim().parse::<f64>().ok().filter(|number| number.is_finite());
        // In `0...5` the third dot could belong to either number.
        let ends = range.split_once("..").filter(|_| !range.contains("..."));
        match ends.and_then(|(low, high)| number(low).zip(number(high))) {
            Some((low, high)) if low < high => Ok((low, high)),
            Some(_) => bail!("the range {range} is empty; its first number must be the smaller"),
            None => bail!("`{range}` is no range; write two numbers as LOW..HIGH"),
        }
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
        for ParamRange { name, range } in asked {
            let index = self.index_of(name)?;
            let whole = &self.params()[index];
            let spec = range.map_or_else(|| Ok(whole.clone()), |Interval { low, high }| whole.narrowed(low, high))?;
            if spec.min == spec.max {
                bail!("`{name}` has only one value, so it cannot be varied; give it a range");
            }
            if swept.iter().any(|earlier| earlier.index == index) {
                bail!("--param names `{name}` twice");
            }
            swept.push(Swept { index, spec });
        }
        if asked.is_empty() {
            let free = self.params().iter().enumerate().filter(|(_, spec)| !spec.fixed && spec.min < spec.max);
            swept.extend(free.map(|(index, spec)| Swept { index, spec: spec.clone() }));
        }
        if swept.is_empty() {
            bail!("{} has no parameter to vary, fixed ones apart; name one with --param", self.name());
        }
        Ok(swept)
    }

    /// The parameters that are asked for, or else all that are neither fixed nor set.
    pub(crate) fn randomized(&self, asked: &[ParamRange]) -> Result<Vec<Swept>> {
        let mut drawn = self.swept(asked)?;
        drawn.retain(|swept| !asked.is_empty() || !self.is_set[swept.index]);
        if drawn.is_empty() {
            bail!("every parameter of {} is fixed or set; name those to vary with --param", self.label());
        }
        Ok(drawn)
    }
}
