//! Parsers for the values of options.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use pcgkit_core::Seeds;

use crate::{Result, bail};

/// Parses the name of one of these values. Help for each would give that command's `--help` another layout.
pub(crate) fn one_of<T: Copy + Send + Sync + 'static>(
    choices: &'static [(&'static str, T)],
) -> impl TypedValueParser<Value = T> {
    let names = PossibleValuesParser::new(choices.iter().map(|(name, _)| *name));
    names.try_map(move |given| match choices.iter().find(|(name, _)| *name == given) {
        Some((_, value)) => Ok(*value),
        None => Err("unknown"),
    })
}

/// The name that [`one_of`] parses as `value`.
pub(crate) fn name_in<T: PartialEq>(choices: &[(&'static str, T)], value: T) -> &'static str {
    let (name, _) = choices.iter().find(|(_, choice)| *choice == value).expect("a default is one of the choices");
    name
}

/// Parses a number that is neither NaN nor infinite.
pub(crate) fn finite(text: &str) -> Result<f64> {
    match text.trim().parse::<f64>() {
        Ok(number) if number.is_finite() => Ok(number),
        _ => bail!("it must be a finite number"),
    }
}

/// Parses a count of at least 1, also written as `1e6` or `1_000`.
pub(crate) fn count(text: &str) -> Result<usize> {
    whole_from(1, text)
}

/// As [`count`], and 0 too.
pub(crate) fn whole(text: &str) -> Result<usize> {
    whole_from(0, text)
}

fn whole_from(least: u8, text: &str) -> Result<usize> {
    match text.replace('_', "").parse::<f64>() {
        Ok(number) if number.fract() == 0.0 && (least.into()..=Seeds::COUNT as f64).contains(&number) => {
            Ok(number as usize)
        }
        _ => bail!("it must be a whole number in {least}..{}", Seeds::COUNT),
    }
}
