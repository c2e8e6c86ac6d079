//! JSON and JSON Lines, with errors that name the line.

use std::borrow::Cow;

use pcgkit_core::{Error, Result};
use serde_json::{Map, Value};

use super::limits;

/// One JSON document.
pub fn parse(text: &str) -> Result<Value> {
    parse_from_line(text, 1)
}

/// The values of JSON Lines with their line numbers. Blank lines do not count.
pub fn lines(text: &str) -> impl Iterator<Item = Result<(usize, Value)>> {
    filled_lines(text).map(|(number, line)| Ok((number, parse_from_line(line, number)?)))
}

/// The lines that are not blank, with their numbers.
pub fn filled_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty())
}

/// The value of a text that starts at this line of its file.
pub fn parse_from_line(text: &str, first_line: usize) -> Result<Value> {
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
    let mut mended = String::with_capacity(text.len());
    let mut rest = text;
    let mut in_string = false;
    let mut escaped = false;
    while let Some(character) = rest.chars().next() {
        let after_word = ["NaN", "Infinity", "-Infinity"].iter().find_map(|word| rest.strip_prefix(word));
        if !in_string && let Some(after) = after_word {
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

/// A list or a dict of plain values, as Python prints it.
pub fn parse_python(text: &str) -> Option<Value> {
    let mut translated = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(start) = rest.find(['\'', '"']) {
        let (inside, after) = rest[start + 1..].split_once(&rest[start..=start])?;
        translated += &python_words(&rest[..start]);
        translated += &Value::from(inside).to_string();
        rest = after;
    }
    parse(text).or_else(|_| parse(&(translated + &python_words(rest)))).ok()
}

fn python_words(text: &str) -> String {
    let words = [("True", "true"), ("False", "false"), ("None", "null"), (",)", "]"), ("(", "["), (")", "]")];
    words.iter().fold(text.to_owned(), |text, (python, json)| text.replace(python, json))
}

/// The value of a key, in whatever case the key is written.
pub fn field<'a>(object: &'a Value, key: &str) -> Option<&'a Value> {
    object.get(key).or_else(|| {
        let (_, value) = object.as_object()?.iter().find(|(own, _)| own.trim().eq_ignore_ascii_case(key))?;
        Some(value)
    })
}

/// The value of a key, unless it is null, which serialisers write for a field that is not set.
pub fn given<'a>(object: &'a Map<String, Value>, key: &str) -> Option<&'a Value> {
    object.get(key).filter(|value| !value.is_null())
}

/// A string without its quotes, and any other value as JSON.
pub fn plain_text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

/// The [`plain_text`] of a key, or nothing.
pub fn text_at(object: &Map<String, Value>, key: &str) -> String {
    given(object, key).map(plain_text).unwrap_or_default()
}

/// Whether the text starts as an object or a list of them does.
pub fn starts_with_object(text: &str) -> bool {
    text.trim_start().trim_start_matches('[').trim_start().starts_with('{')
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
