//! A TOML file in which every key and value remembers its place, so that any later stage can point at it.

use std::fmt::Display;
use std::ops::Range;
use std::sync::Arc;

use pcgkit_core::{Subject, suggest};
use toml::Spanned;
use toml::de::{DeTable, DeValue};
use unicode_width::UnicodeWidthStr;

use crate::{Error, Result};

/// The most characters of a line that an error shows on either side of the mistake.
const MARGIN: usize = 100;

/// A stretch of a file.
#[derive(Debug, Clone)]
pub(crate) struct Place {
    file: Arc<str>,
    text: Arc<str>,
    span: Range<usize>,
}

impl Place {
    /// `FILE:LINE:COLUMN: MESSAGE`, over the line with the place underlined.
    pub fn error(&self, message: impl Display) -> Error {
        let [start, end] = [self.span.start, self.span.end].map(|at| self.text.floor_char_boundary(at));
        let (earlier, later) = self.text.split_at(start);
        let line = earlier.matches('\n').count() + 1;
        let before = earlier.rsplit('\n').next().unwrap_or_default();
        let column = before.chars().count() + 1;
        let before = before.chars().skip(column.saturating_sub(MARGIN)).collect::<String>().replace('\t', " ");
        let after: String = later.lines().next().unwrap_or_default().chars().take(MARGIN).collect();
        let marked = &after[..after.floor_char_boundary(end.saturating_sub(start))];
        let indent = " ".repeat(before.width());
        let marks = "^".repeat(marked.width().max(1));
        Error::new(format_args!("{}:{line}:{column}: {message}", self.file))
            .with_excerpt(format!("\n    {before}{after}\n    {indent}{marks}"))
            .about(Subject::place(&self.file, line, column))
    }

    fn at(&self, span: Range<usize>) -> Self {
        Self { span, ..self.clone() }
    }
}

/// A value with its key. The items of a list have the list's key.
#[derive(Debug, Clone)]
pub(crate) struct Node {
    pub key: String,
    pub key_place: Place,
    pub place: Place,
    pub value: Value,
}

#[derive(Debug, Clone)]
pub(crate) enum Value {
    Text(String),
    /// In decimal digits, since a seed may be too large for an `f64`.
    Integer(String),
    Float(f64),
    Bool(bool),
    List(Vec<Node>),
    /// In the order of the file.
    Table(Vec<Node>),
}

impl Node {
    /// The top table of the file that messages call `file`.
    pub fn parse(file: &str, text: &str) -> Result<Self> {
        let text = text.trim_start_matches('\u{feff}');
        let start = Place { file: file.into(), text: text.into(), span: 0..0 };
        let table = DeTable::parse(text).map_err(|error| {
            let place = start.at(error.span().unwrap_or_default());
            let is_escape = error.message().contains("escape") || error.message().contains("unicode");
            let hint = if is_escape { "; put text with backslashes in 'single quotes'" } else { "" };
            place.error(format_args!("{}{hint}", error.message()))
        })?;
        Self::convert("", &start, &Spanned::new(0..0, DeValue::Table(table.into_inner())))
    }

    fn convert(key: &str, key_place: &Place, value: &Spanned<DeValue>) -> Result<Self> {
        let place = key_place.at(value.span());
        let out_of_range = || place.error("this number is out of range");
        let value = match value.get_ref() {
            DeValue::String(text) => Value::Text(text.to_string()),
            DeValue::Datetime(date) => Value::Text(date.to_string()),
            DeValue::Boolean(flag) => Value::Bool(*flag),
            DeValue::Float(number) => Value::Float(number.as_str().parse().map_err(|_| out_of_range())?),
            DeValue::Integer(number) => Value::Integer(
                i128::from_str_radix(number.as_str(), number.radix()).map_err(|_| out_of_range())?.to_string(),
            ),
            DeValue::Array(items) => {
                Value::List(items.iter().map(|item| Self::convert(key, key_place, item)).collect::<Result<_>>()?)
            }
            DeValue::Table(table) => {
                let entries =
                    table.iter().map(|(key, value)| Self::convert(key.get_ref(), &place.at(key.span()), value));
                let mut entries = entries.collect::<Result<Vec<_>>>()?;
                entries.sort_by_key(|entry| entry.key_place.span.start);
                Value::Table(entries)
            }
        };
        Ok(Self { key: key.into(), key_place: key_place.clone(), place, value })
    }

    /// An error that points at the value.
    pub fn error(&self, message: impl Display) -> Error {
        self.place.error(message)
    }

    /// An error that points at part of a text, unless the file does not spell it byte for byte.
    pub fn error_within(&self, part: Range<usize>, message: impl Display) -> Error {
        let written = &self.place.text[self.place.span.clone()];
        match self.text().ok().filter(|text| text.is_ascii()).and_then(|text| written.find(text)) {
            Some(skip) => self
                .place
                .at(self.place.span.start + skip + part.start..self.place.span.start + skip + part.end)
                .error(message),
            None => self.error(message),
        }
    }

    /// The error for a value that is not `what` it should be.
    pub fn expected(&self, what: &str) -> Error {
        self.error(format_args!("`{}` must be {what}", self.key))
    }

    pub fn entries(&self) -> Result<&[Self]> {
        match &self.value {
            Value::Table(entries) => Ok(entries),
            _ => Err(self.expected("a table of keys and values")),
        }
    }

    /// Refuses anything but a table with no other keys than these.
    pub fn check_keys(&self, known: &[&str]) -> Result<()> {
        match self.entries()?.iter().find(|entry| !known.contains(&entry.key.as_str())) {
            Some(Self { key, key_place, .. }) => {
                Err(key_place.error(format_args!("unknown key `{key}`{}", suggest::hint(key, known.iter().copied()))))
            }
            None => Ok(()),
        }
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        self.entries().ok()?.iter().find(|entry| entry.key == key)
    }

    pub fn require(&self, key: &str) -> Result<&Self> {
        self.get(key).ok_or_else(|| self.error(format_args!("`{}` needs the key `{key}`", self.key)))
    }

    /// The items of a list, or else the value alone.
    pub fn items(&self) -> &[Self] {
        match &self.value {
            Value::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    pub fn text(&self) -> Result<&str> {
        match &self.value {
            Value::Text(text) => Ok(text),
            _ => Err(self.expected("text in quotes")),
        }
    }

    /// The text of a key that may be left out.
    pub fn text_at(&self, key: &str) -> Result<Option<String>> {
        self.get(key).map(|node| node.text().map(Into::into)).transpose()
    }

    pub fn number(&self) -> Result<f64> {
        match &self.value {
            Value::Integer(digits) => digits.parse().map_err(Error::new),
            Value::Float(number) if number.is_finite() => Ok(*number),
            _ => Err(self.expected("a number")),
        }
    }

    /// Text, a number or a switch, as it would be typed on the command line.
    pub fn typed(&self) -> Result<String> {
        match &self.value {
            Value::Text(text) | Value::Integer(text) => Ok(text.clone()),
            Value::Float(number) => Ok(format!("{number:?}")),
            Value::Bool(flag) => Ok(flag.to_string()),
            _ => Err(self.expected("text, a number, true or false")),
        }
    }

    /// The value as JSON, with null for a number that JSON cannot hold.
    pub fn json(&self) -> serde_json::Value {
        match &self.value {
            Value::Text(text) => text.as_str().into(),
            Value::Integer(digits) => serde_json::from_str(digits).unwrap_or_default(),
            Value::Float(number) => (*number).into(),
            Value::Bool(flag) => (*flag).into(),
            Value::List(items) => items.iter().map(Self::json).collect(),
            Value::Table(entries) => entries.iter().map(|entry| (entry.key.clone(), entry.json())).collect(),
        }
    }
}
