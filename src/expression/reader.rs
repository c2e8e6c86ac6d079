//! Reading names, numbers and signs off a text, with errors that underline their place.

use std::fmt::Display;
use std::ops::Range;
use std::sync::Arc;

use pcgkit_core::Subject;
use unicode_width::UnicodeWidthStr;

use crate::{Error, Result};

/// What people write who know another language, and what to write here.
const FOREIGN: [(&str, &str); 9] = [
    ("&&", "and"),
    ("&", "and"),
    ("||", "or"),
    ("|", "or"),
    ("=<", "<="),
    ("=>", ">="),
    ("<>", "!="),
    ("=", "=="),
    ("!", "not"),
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Comparison {
    Below,
    AtMost,
    Above,
    AtLeast,
    Equal,
    Unequal,
}

impl Comparison {
    const SIGNS: [(&str, Self); 8] = [
        ("<=", Self::AtMost),
        ("≤", Self::AtMost),
        (">=", Self::AtLeast),
        ("≥", Self::AtLeast),
        ("==", Self::Equal),
        ("!=", Self::Unequal),
        ("<", Self::Below),
        (">", Self::Above),
    ];

    pub fn holds(self, left: f64, right: f64) -> bool {
        match self {
            Self::Below => left < right,
            Self::AtMost => left <= right,
            Self::Above => left > right,
            Self::AtLeast => left >= right,
            Self::Equal => left == right,
            Self::Unequal => left != right,
        }
    }

    /// By how much it holds, or, if negative, fails.
    pub fn margin(self, left: f64, right: f64) -> f64 {
        match self {
            Self::Below | Self::AtMost => right - left,
            Self::Above | Self::AtLeast => left - right,
            Self::Equal => -(left - right).abs(),
            Self::Unequal => (left - right).abs(),
        }
    }
}

/// A name, which remembers where it stands in case it turns out to be unknown.
#[derive(Debug, Clone)]
pub(crate) struct Name {
    pub text: String,
    whole: Arc<str>,
    span: Range<usize>,
}

impl Name {
    pub fn error(&self, message: impl Display) -> Error {
        underlined(&self.whole, self.span.clone(), message)
    }
}

fn underlined(text: &str, span: Range<usize>, message: impl Display) -> Error {
    let indent = " ".repeat(text[..span.start].width());
    let marks = "^".repeat(text[span.clone()].width().max(1));
    let excerpt = format!("\n    {text}\n    {indent}{marks}");
    Error::new(message).with_excerpt(excerpt).about(Subject::text(text, span))
}

/// A finite number or a percentage.
pub(super) fn as_number(word: &str) -> Option<f64> {
    // Moving the point in the text makes 7% exactly 0.07.
    let digits = word.strip_suffix('%').map_or(word.into(), |digits| format!("{digits}e-2"));
    digits.parse().ok().filter(|number: &f64| number.is_finite())
}

#[derive(Debug, Clone)]
pub(crate) struct Reader {
    text: Arc<str>,
    /// Never at a space.
    at: usize,
}

impl Reader {
    pub fn new(text: &str) -> Self {
        let mut reader = Self { text: text.replace(char::is_control, " ").into(), at: 0 };
        reader.pass(0);
        reader
    }

    fn rest(&self) -> &str {
        &self.text[self.at..]
    }

    fn pass(&mut self, length: usize) {
        self.at = self.text.len() - self.rest()[length..].trim_start().len();
    }

    /// The name or number that comes next, if one does. It may hold a dash, and so be several.
    pub fn word(&self) -> &str {
        let is_part = |letter: char| letter.is_alphanumeric() || "_.:-+%/\\".contains(letter);
        self.rest().split(|letter| !is_part(letter)).next().unwrap_or_default()
    }

    /// Takes this punctuation if it comes next.
    pub fn sign(&mut self, sign: &str) -> bool {
        let is_next = self.rest().starts_with(sign);
        if is_next {
            self.pass(sign.len());
        }
        is_next
    }

    /// Takes this word, in any case, if it comes next.
    pub fn keyword(&mut self, keyword: &str) -> bool {
        let is_next = self.word().eq_ignore_ascii_case(keyword);
        if is_next {
            self.pass(keyword.len());
        }
        is_next
    }

    pub fn require(&mut self, sign: &str) -> Result<()> {
        if self.sign(sign) { Ok(()) } else { Err(self.expected(&format!("`{sign}`"))) }
    }

    pub fn comparison(&mut self) -> Option<Comparison> {
        if self.rest().starts_with("<>") {
            return None;
        }
        let (sign, comparison) = Comparison::SIGNS.into_iter().find(|(sign, _)| self.rest().starts_with(sign))?;
        self.pass(sign.len());
        Some(comparison)
    }

    /// Takes a finite number or a percentage if one comes next.
    pub fn number(&mut self) -> Option<f64> {
        let number = as_number(self.word())?;
        self.pass(self.word().len());
        Some(number)
    }

    /// Takes the first bytes of the next word as a name.
    pub(super) fn part_of_word(&mut self, length: usize) -> Name {
        let start = self.at;
        self.pass(length);
        self.name_since(start)
    }

    /// How far it has come.
    pub fn place(&self) -> usize {
        self.at
    }

    /// All that has been taken since that place, as one name.
    pub fn name_since(&self, start: usize) -> Name {
        let text = self.text[start..self.at].trim_end();
        Name { text: text.into(), whole: self.text.clone(), span: start..start + text.len() }
    }

    /// Takes a name, which may hold anything if it is in quotes. `what` is for the error if none comes next.
    pub fn name(&mut self, what: &str) -> Result<Name> {
        let (text, length) = match self.rest().chars().next() {
            Some(quote @ ('"' | '\'' | '`')) => match self.rest()[1..].split_once(quote) {
                Some((quoted, _)) => (quoted, quoted.len() + 2),
                None => return Err(self.error("this quote is never closed")),
            },
            _ => {
                let word = self.word();
                if ["", "and", "or", "not"].contains(&word) {
                    return Err(self.expected(what));
                }
                (word, word.len())
            }
        };
        let name = Name { text: text.into(), whole: self.text.clone(), span: self.at..self.at + length };
        self.pass(length);
        Ok(name)
    }

    /// Refuses anything more; `what` could have come instead.
    pub fn end(&self, what: &str) -> Result<()> {
        if self.rest().is_empty() { Ok(()) } else { Err(self.expected(what)) }
    }

    fn next_thing(&self) -> &str {
        let foreign = FOREIGN.iter().map(|(sign, _)| *sign).find(|sign| self.rest().starts_with(sign));
        let first = &self.rest()[..self.rest().chars().next().map_or(0, char::len_utf8)];
        foreign.unwrap_or(if self.word().is_empty() { first } else { self.word() })
    }

    /// An error that points at what comes next.
    pub fn error(&self, message: impl Display) -> Error {
        underlined(&self.text, self.at..self.at + self.next_thing().len(), message)
    }

    pub fn expected(&self, what: &str) -> Error {
        let found = self.next_thing();
        let ours = FOREIGN.iter().find(|(sign, _)| *sign == found).map(|(_, ours)| *ours);
        let is_digit = |letter: char| letter.is_ascii_digit();
        let meant = ours.or_else(|| pcgkit_core::suggest::nearest(found, ["and", "or", "not"]));
        let hint = if let Some(meant) = meant
            && meant != found
        {
            format!("; did you mean `{meant}`?")
        } else if found == "," && self.text[..self.at].ends_with(is_digit) && self.rest()[1..].starts_with(is_digit) {
            "; write numbers with a decimal point and no commas".into()
        } else {
            String::new()
        };
        let found = if found.is_empty() { "the end".into() } else { format!("`{found}`") };
        self.error(format_args!("expected {what}, found {found}{hint}"))
    }
}
