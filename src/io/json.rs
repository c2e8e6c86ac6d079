//! JSON and JSON Lines, with errors that name the line.

use std::borrow::Cow;

use pcgkit_core::{Error, Result};
use serde_json::Value;

use super::limits;

/// One JSON document.
pub fn parse(text: &str) -> Result<Value> {
    parse_from_line(text, 1)
}

/// The values of JSON Lines with their line numbers. Blank lines do not count.
pub fn lines(text: &str) -> impl Iterator<Item = Result<(usize, Value)>> {
    let filled = (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty());
    filled.map(|(number, line)| Ok((number, parse_from_line(line, number)?)))
}

fn parse_from_line(text: &str, first_line: usize) -> Result<Value> {
    limits::check_bytes(text.len() as u64, limits::DOCUMENT_BYTES)
        .map_err(|error| error.context(format_args!("the JSON from line {first_line}")))?;
    serde_json::from_str(text).or_else(|_| serde_json::from_str(&without_python_words(text))).map_err(|error| {
        let message = error.to_string();
        let cause = match message.split(" at line ").next().unwrap_or_default() {
            "recursion limit exceeded" => format!("nesting past the limit of {}", limits::NESTING),
            cause if error.is_eof() => cause.replace("EOF while parsing", "it ends in the middle of"),
            cause => cause.to_owned(),
        };
        let line = first_line + error.line().saturating_sub(1);
        Error::new(format_args!("line {line}, character {} is not valid JSON: {cause}", error.column()))
    })
}

/// Python's `json` module writes undefined numbers as bare words, which JSON forbids. They become `null`.
fn without_python_words(text: &str) -> Cow<'_, str> {
    if !text.contains("NaN") && !text.contains("Infinity") {
        return text.into();
    }
    let (mut mended, mut rest) = (String::with_capacity(text.len()), text);
    let (mut in_string, mut escaped) = (false, false);
    while let Some(character) = rest.chars().next() {
        let after_word = ["NaN", "Infinity", "-Infinity"].iter().find_map(|word| rest.strip_prefix(word));
        if let Some(after) = after_word.filter(|_| !in_string) {
            mended.push_str("null");
            rest = after;
            continue;
        }
        in_string ^= character == '"' && !escaped;
        escaped = character == '\\' && !escaped;
        mended.push(character);
        rest = &rest[character.len_utf8()..];
    }
    mended.into()
}

/// The value of a key, in whatever case the key is written.
pub fn field<'a>(object: &'a Value, key: &str) -> Option<&'a Value> {
    let in_any_case = || object.as_object()?.iter().find(|(own, _)| own.trim().eq_ignore_ascii_case(key));
    object.get(key).or_else(|| Some(in_any_case()?.1))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::io::testing::assert_refused;

    #[test]
    fn pythons_undefined_numbers_are_null_but_strings_stay() {
        assert_eq!(parse(r#"[NaN, -Infinity, "a \" NaN"]"#).unwrap(), json!([null, null, "a \" NaN"]));
    }

    #[test]
    fn errors_name_the_line_of_the_file() {
        assert_refused(lines("{}\n\n{\"a\": }\n").collect::<Result<Vec<_>>>(), "line 3, character 7 is not valid");
        assert_refused(parse(&"[".repeat(100_000)), "nesting past the limit of 128");
    }
}
