//! The `NAME=VALUE,...` lists of a SOURCE and of `--set`.

use crate::{Result, bail};

/// One `NAME=VALUE`.
pub(crate) type Setting = (String, String);

/// A SOURCE's name or path, and its settings, which start at the first `:NAME=`.
pub(crate) fn split(source: &str) -> Result<(&str, Vec<Setting>)> {
    let starts_setting = |text: &str| {
        let name = text.split_once('=').map_or("", |(name, _)| name.trim());
        !name.is_empty() && name.chars().all(|letter| letter.is_alphanumeric() || "_-.".contains(letter))
    };
    match source.match_indices(':').find(|&(colon, _)| starts_setting(&source[colon + 1..])) {
        Some((colon, _)) => Ok((&source[..colon], parse(&source[colon + 1..])?)),
        None => Ok((source, Vec::new())),
    }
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
        if settings.iter().any(|(earlier, _)| earlier == name.trim()) {
            bail!("`{}` is set twice in `{list}`", name.trim());
        }
        settings.push((name.trim().into(), value.into()));
        match after.strip_prefix(',') {
            Some(more) if !more.is_empty() => rest = more,
            _ => return Ok(settings),
        }
    }
}

/// The text that [`parse`] reads as these settings.
pub(crate) fn join(settings: &[Setting]) -> String {
    let write = |(name, value): &Setting| match value {
        _ if !value.contains(',') && !value.starts_with(['"', '\'']) => format!("{name}={value}"),
        _ if value.contains('"') => format!("{name}='{value}'"),
        _ => format!("{name}=\"{value}\""),
    };
    settings.iter().map(write).collect::<Vec<_>>().join(",")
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
