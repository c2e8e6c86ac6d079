//! Descriptions such as "very rocky, wet, not flat", which serve both as labels and as requests.
//!
//! People prefer a few words of degree to numbers, so these part the range -1..1 (the paper's section 3.1).

use std::fmt;

use crate::commands::adjectives::wordnet::lemma;
use crate::source::table;
use crate::{Result, bail};

/// The value of an adjective that stands alone.
const PLAIN: f64 = 0.75;
/// Each degree's value and the ways to say it. The first way is the one that reports use.
const DEGREES: [(f64, &[&str]); 7] = [
    (1.0, &["very", "very very", "extremely", "really", "highly", "completely"]),
    (PLAIN, &[""]),
    (0.5, &["fairly", "quite", "rather", "somewhat", "moderately"]),
    (0.25, &["slightly", "mildly", "bit", "little", "little bit"]),
    (-0.25, &["not very", "not too", "not so", "not quite", "not really", "barely", "hardly"]),
    (-PLAIN, &["not", "no", "neither", "nor"]),
    (-1.0, &["not at all", "never", "definitely not"]),
];
const FILLERS: [&str; 7] = ["a", "an", "the", "and", "but", "yet", "&"];

/// An adjective in one of its meanings.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Word {
    pub lemma: String,
    /// The number of its sense in WordNet, from 1, if one was given.
    pub sense: Option<usize>,
}

/// A word, and how far it applies from -1 to 1.
pub(crate) type Term = (Word, f64);

impl Word {
    /// `rocky` or `rocky#2`.
    pub fn parse(text: &str) -> Result<Self> {
        let (word, sense) = match text.split_once('#').map(|(word, number)| (word, number.trim().parse())) {
            None => (text, None),
            Some((word, Ok(sense @ 1..))) => (word, Some(sense)),
            Some(_) => bail!("cannot read `{text}`; a sense is a number from 1, as in `rocky#2`"),
        };
        let lemma = lemma(word);
        if !lemma.starts_with(char::is_alphanumeric) || !lemma.contains(char::is_alphabetic) {
            bail!("`{text}` is no adjective; give a number as in `rocky=0.4`");
        }
        Ok(Self { lemma, sense })
    }

    /// Whether both name one sense of one word. A word without a number has its commonest sense.
    pub fn is(&self, other: &Self) -> bool {
        self.lemma == other.lemma && self.sense.unwrap_or(1) == other.sense.unwrap_or(1)
    }
}

impl fmt::Display for Word {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.lemma)?;
        if let Some(sense) = self.sense {
            write!(f, "#{sense}")?;
        }
        Ok(())
    }
}

fn degree(words: &[&str]) -> Option<f64> {
    let text = words.join(" ");
    DEGREES.iter().find(|(_, ways)| ways.contains(&text.as_str())).map(|&(value, _)| value)
}

/// The adjective with the degree that is nearest to `value`, as in "not very wet".
pub(crate) fn say(adjective: &str, value: f64) -> String {
    let nearest =
        DEGREES.iter().min_by(|(first, _), (second, _)| (first - value).abs().total_cmp(&(second - value).abs()));
    format!("{} {adjective}", nearest.map_or("", |(_, ways)| ways[0])).trim_start().into()
}

fn number(text: &str) -> Option<Result<f64>> {
    let number = text.replace(',', ".").parse::<f64>().ok()?;
    Some(if (-1.0..=1.0).contains(&number) { Ok(number) } else { Err(format!("{text} is outside -1..1").into()) })
}

/// The terms of a description, in order.
pub(crate) fn parse(description: &str) -> Result<Vec<Term>> {
    let is_of_degree =
        |token: &str| DEGREES.iter().flat_map(|(_, ways)| *ways).any(|way| way.split(' ').any(|word| word == token));
    let text = description.to_lowercase().split('=').map(str::trim).collect::<Vec<_>>().join("=");
    let mut terms: Vec<Term> = Vec::new();
    for clause in text.split([',', ';', '/', '|', '\n']) {
        let mut pending: Vec<&str> = Vec::new();
        let tokens = clause
            .split_whitespace()
            .map(|token| token.trim_end_matches(['.', '!']).trim_matches(['"', '\'', '“', '”']));
        for token in tokens.filter(|token| !token.is_empty() && !FILLERS.contains(token)) {
            if is_of_degree(token) {
                pending.push(token);
            } else if token == "or" {
                if terms.last().is_none_or(|(_, value)| *value >= 0.0) {
                    bail!("`{}` leaves a choice open with `or`; name only what should apply", clause.trim());
                }
                pending.push("nor");
            } else {
                terms.push(term(token, &std::mem::take(&mut pending))?);
            }
        }
        match pending[..] {
            [] => {}
            // As a degree it would need an adjective after it.
            ["little"] => terms.push((Word::parse("little")?, PLAIN)),
            _ => bail!("`{}` is followed by no adjective in `{}`", pending.join(" "), description.trim()),
        }
    }
    Ok(terms)
}

fn term(token: &str, degree_words: &[&str]) -> Result<Term> {
    match (token.split_once('='), degree(degree_words)) {
        (Some((word, value)), _) if degree_words.is_empty() => match number(value) {
            Some(value) => Ok((Word::parse(word)?, value?)),
            None => bail!("cannot read `{token}`; after `=` comes a number from -1 to 1"),
        },
        (None, Some(value)) => Ok((Word::parse(token)?, value)),
        _ => bail!("cannot read the degree of `{} {token}`; use one of {}", degree_words.join(" "), degree_names()),
    }
}

fn degree_names() -> String {
    DEGREES.iter().map(|(_, ways)| ways[0]).filter(|way| !way.is_empty()).collect::<Vec<_>>().join(", ")
}

/// Whether a cell is empty, or marked as having nothing to say.
pub(crate) fn is_blank(cell: &str) -> bool {
    cell.trim() == "?" || table::is_missing(cell.trim())
}

/// What a cell in the column of `word` says, or `None` if it says nothing.
pub(crate) fn parse_cell(cell: &str, word: &Word) -> Result<Option<f64>> {
    let text = cell.trim().to_lowercase();
    let tokens: Vec<&str> =
        text.split_whitespace().filter(|&token| token != "a" && lemma(token) != word.lemma).collect();
    if is_blank(&text) {
        Ok(None)
    } else if ["yes", "y", "x", "true", "✓"].contains(&text.as_str()) {
        Ok(Some(PLAIN))
    } else if ["n", "false"].contains(&text.as_str()) {
        Ok(Some(-PLAIN))
    } else if let Some(value) = number(&text) {
        value.map(Some)
    } else if text != "a"
        && let Some(value) = degree(&tokens)
    {
        Ok(Some(value))
    } else {
        bail!("cannot read `{}`; write a number from -1 to 1, yes, or one of {}", cell.trim(), degree_names())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(description: &str) -> String {
        parse(description).unwrap().iter().map(|(word, value)| format!("{word}={value}")).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn degrees_reach_only_the_next_adjective() {
        assert_eq!(read("very rocky, wet, not flat"), "rocky=1 wet=0.75 flat=-0.75");
        assert_eq!(read("A bit Steep and not at all dry but lush."), "steep=0.25 dry=-1 lush=0.75");
        assert_eq!(read("not wet or flat; neither tall nor thin"), "wet=-0.75 flat=-0.75 tall=-0.75 thin=-0.75");
        assert_eq!(read("rocky#2 = -0.4, galore(ip), not very bone-dry"), "rocky#2=-0.4 galore=0.75 bone-dry=-0.25");
    }

    #[test]
    fn an_accent_is_the_same_whether_composed_or_not() {
        assert_eq!(read("very ae\u{301}re\u{301}"), "aéré=1");
        assert_eq!(parse_cell("very ae\u{301}re\u{301}", &Word::parse("Aéré").unwrap()), Ok(Some(1.0)));
    }

    #[test]
    fn what_is_said_can_be_read_back() {
        for (value, _) in DEGREES {
            assert_eq!(read(&say("wet", value + 0.1)), format!("wet={value}"));
        }
    }

    #[test]
    fn unclear_descriptions_are_refused() {
        for text in
            ["wet, very", "wet or dry", "wet=2", "wet=0,5", "wet=nan", "very not wet", "wet#0", "not wet=1", "-wet"]
        {
            assert!(parse(text).is_err(), "{text}");
        }
    }

    #[test]
    fn cells_hold_numbers_or_degrees() {
        let cell = |text| parse_cell(text, &Word::parse("wet").unwrap());
        let read = ["", "0", "-0,5", "Very", "not very wet", "wet", "no"].map(|text| cell(text).unwrap());
        assert_eq!(read, [None, Some(0.0), Some(-0.5), Some(1.0), Some(-0.25), Some(0.75), Some(-0.75)]);
        assert!(["5", "dry", "inf", "a"].iter().all(|text| cell(text).is_err()));
    }
}
