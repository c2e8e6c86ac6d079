//! The `NAME=VALUE,...` lists of a SOURCE and of `--set`, and the `LOW..HIGH` of a range.

use crate::{Interval, Result, bail};

/// One `NAME=VALUE`.
pub(crate) type Setting = (String, String);

/// A SOURCE's name or path, and its settings, which start at the first `:NAME=`.
pub(crate) fn split(source: &str) -> Result<(&str, Vec<Setting>)> {
    match source.match_indices(':').find(|&(colon, _)| starts_with_name(&source[colon + 1..])) {
        Some((colon, _)) => Ok((&source[..colon], parse(&source[colon + 1..])?)),
        None => Ok((source, Vec::new())),
    }
}

/// What stands before a SOURCE's first colon: a generator's name, or a prefix such as `exec`.
pub(crate) fn head(source: &str) -> &str {
    source.split_once(':').map_or(source, |(head, _)| head)
}

fn starts_with_name(text: &str) -> bool {
    text.split_once('=').is_some_and(|(name, _)| is_name(name.trim()))
}

/// Whether a parameter or an option can be called so.
pub(crate) fn is_name(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|letter| letter.is_alphanumeric() || "_-.".contains(letter))
}

pub(crate) fn has(settings: &[Setting], name: &str) -> bool {
    settings.iter().any(|(own, _)| own == name)
}

/// The value of the last setting with this name, which wins over any earlier one.
pub(crate) fn last<'a>(settings: &'a [Setting], name: &str) -> Option<&'a str> {
    settings.iter().rfind(|(own, _)| own == name).map(|(_, value)| value.as_str())
}

/// Settings separated by commas. A value in single or double quotes may hold commas itself.
pub(crate) fn parse(list: &str) -> Result<Vec<Setting>> {
    let mut settings: Vec<Setting> = Vec::new();
    let mut rest = list;
    loop {
        let Some((name, after)) =
            rest.split_once('=').filter(|(name, _)| !name.contains(',') && !name.trim().is_empty())
        else {
            let stray = rest.split(',').next().unwrap_or(rest);
            bail!("expected NAME=VALUE, found `{stray}` in `{list}`; put a value that holds commas in quotes");
        };
        let (value, after) = match after.chars().next() {
            Some(quote @ ('"' | '\'')) => match after[1..].split_once(quote) {
                Some((value, after)) if after.is_empty() || after.starts_with(',') => (value, after),
                Some(_) => bail!("expected a comma after the quoted value of `{name}` in `{list}`"),
                None => bail!("the quote after `{name}=` is never closed in `{list}`"),
            },
            _ => after.split_at(after.find(',').unwrap_or(after.len())),
        };
        let name = name.trim();
        if has(&settings, name) {
            bail!("`{name}` is set twice in `{list}`");
        }
        settings.push((name.into(), value.into()));
        match after.strip_prefix(',') {
            Some(more) if !more.is_empty() => rest = more,
            _ => return Ok(settings),
        }
    }
}

/// The text that [`parse`] reads as these settings.
pub(crate) fn join(settings: &[Setting]) -> String {
    let write = |(name, value): &Setting| {
        if !value.contains(',') && !value.starts_with(['"', '\'']) {
            format!("{name}={value}")
        } else if value.contains('"') {
            format!("{name}='{value}'")
        } else {
            format!("{name}=\"{value}\"")
        }
    };
    settings.iter().map(write).collect::<Vec<_>>().join(",")
}

/// The text that [`split`] reads as this name or path and these settings.
pub(crate) fn after(head: &str, settings: &[Setting]) -> String {
    if settings.is_empty() { head.into() } else { format!("{head}:{}", join(settings)) }
}

/// The two numbers of `LOW..HIGH`.
pub(crate) fn parse_range(range: &str) -> Result<Interval> {
    let number = |text: &str| text.trim().parse::<f64>().ok().filter(|number| number.is_finite());
    // In `0...5` the third dot could belong to either number.
    let ends = if range.contains("...") { None } else { range.split_once("..") };
    match ends.and_then(|(low, high)| number(low).zip(number(high))) {
        Some((low, high)) if low < high => Ok(Interval { low, high }),
        Some(_) => bail!("the range {range} is empty; its first number must be the smaller"),
        None => bail!("`{range}` is no range; write two numbers as LOW..HIGH"),
    }
}

pub(crate) fn switch(value: &str) -> Option<bool> {
    match value.trim().to_lowercase().as_str() {
        "true" | "yes" | "on" | "1" => Some(true),
        "false" | "no" | "off" | "0" => Some(false),
        _ => None,
    }
}

/// The two numbers of `WIDTHxHEIGHT`, each at least 1.
pub(crate) fn parse_size(text: &str) -> Option<[usize; 2]> {
    let side = |text: &str| text.trim().parse().ok().filter(|&side| side > 0);
    let (width, height) = text.split_once(['x', 'X'])?;
    Some([side(width)?, side(height)?])
}

/// `text` as one word of a POSIX shell command.
pub(crate) fn shell_word(text: &str) -> String {
    let is_plain =
        !text.is_empty() && text.chars().all(|letter| letter.is_alphanumeric() || "_-+.,:=/@%".contains(letter));
    if is_plain { text.into() } else { format!("'{}'", text.replace('\'', r"'\''")) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn settings_start_at_the_first_name_and_quotes_keep_commas() {
        let (head, settings) = split(r#"C:\maps:corpus="a/:x=1,y=2",order=3"#).unwrap();
        assert_eq!(head, r"C:\maps");
        assert_eq!(settings, [("corpus".into(), "a/:x=1,y=2".into()), ("order".into(), "3".into())]);
        assert_eq!(parse(&join(&settings)).unwrap(), settings);
    }

    #[test]
    fn mistakes_are_named() {
        for (list, expected) in
            [("a=1,b", "found `b`"), ("a=0,5", "found `5`"), ("a='1", "never closed"), ("a=1,a=2", "twice")]
        {
            let message = parse(list).unwrap_err().to_string();
            assert!(message.contains(expected), "{message}");
        }
    }
}
