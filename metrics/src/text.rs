//! Metrics of a text.

use std::collections::HashSet;
use std::rc::Rc;

use pcgkit::{Metric, MetricSpec, Result, Shared, Subject, Text, bail_about};
use regex::{Regex, RegexBuilder};
use unicode_segmentation::UnicodeSegmentation;

use crate::gauge::Gauge;
use crate::share;

/// The metrics of a [`Text`] that need no option.
pub fn metrics() -> Vec<Gauge<Text>> {
    let amount = |name, definition| MetricSpec::new(name, definition).at_least(0.0);
    vec![
        Gauge::new(amount("length", "Number of characters."), |text, _| Some(text.as_str().chars().count() as f64)),
        Gauge::new(amount("words", "Number of words."), |text, shared| Some(words(text, shared).0.len() as f64)),
        Gauge::new(
            amount("repetition", "Share of the words that repeat an earlier one.").at_most(1.0),
            |text, shared| repeated_share(words(text, shared).0.iter()),
        ),
        Gauge::new(
            amount("letter_repetition", "Share of the pairs of letters in words that repeat an earlier pair.")
                .at_most(1.0)
                .on_request(),
            |text, shared| {
                let words = words(text, shared);
                repeated_share(words.0.iter().flat_map(|word| word.chars().zip(word.chars().skip(1))))
            },
        ),
        Gauge::new(amount("lines", "Number of lines.").on_request(), |text, _| {
            Some(text.as_str().lines().count() as f64)
        }),
    ]
}

/// In lower case, as Unicode's rules for text segmentation part them.
struct Words(Vec<String>);

fn words(text: &Text, shared: &mut Shared) -> Rc<Words> {
    shared.get_or_compute(|_| Words(text.as_str().unicode_words().map(str::to_lowercase).collect()))
}

fn repeated_share<T: std::hash::Hash + Eq>(items: impl Iterator<Item = T>) -> Option<f64> {
    let mut count = 0;
    let distinct: HashSet<T> = items.inspect(|_| count += 1).collect();
    share(count - distinct.len(), count)
}

/// What a [`Search`] looks for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Sought {
    Pattern,
    BannedWords,
    BannedInside,
}

/// A metric that counts matches of what an option gives. It is a default one once that is given.
#[derive(Debug, Clone)]
pub struct Search {
    sought: Sought,
    expression: Option<Regex>,
}

impl Search {
    /// Each, still without its option.
    pub fn all() -> [Self; 3] {
        [Sought::Pattern, Sought::BannedWords, Sought::BannedInside].map(|sought| Self { sought, expression: None })
    }

    /// The entries of a list as one expression. The longest comes first, so that it wins.
    fn any_of(&self, list: &str) -> Option<String> {
        let mut entries: Vec<&str> =
            list.lines().map(str::trim).filter(|entry| !entry.is_empty() && !entry.starts_with('#')).collect();
        entries.sort_by_key(|entry| std::cmp::Reverse(entry.len()));
        if entries.is_empty() {
            return None;
        }
        let choices = Vec::from_iter(entries.into_iter().map(regex::escape)).join("|");
        Some(if self.sought == Sought::BannedWords {
            format!(r"\b{{start-half}}(?:{choices})\b{{end-half}}")
        } else {
            choices
        })
    }
}

impl Metric for Search {
    type Input = Text;

    fn spec(&self) -> MetricSpec {
        let list = "A file with a banned word or phrase on each line.";
        let spec = match self.sought {
            Sought::Pattern => {
                MetricSpec::new("matches", "Matches of `pattern`.").option("pattern", "A regular expression.")
            }
            Sought::BannedWords => {
                MetricSpec::new("banned", "Banned words, whole and in any case.").file_option("banned", list)
            }
            Sought::BannedInside => {
                MetricSpec::new("banned_inside", "Banned words, also inside other words.").file_option("banned", list)
            }
        };
        if self.expression.is_some() { spec.at_least(0.0) } else { spec.at_least(0.0).on_request() }
    }

    fn measure(&self, text: &Text, _: &mut Shared) -> Result<Option<f64>> {
        Ok(self.expression.as_ref().map(|expression| expression.find_iter(text.as_str()).count() as f64))
    }

    fn set_option(&mut self, name: &str, value: &str) -> Result<()> {
        let subject = Subject::MetricOption(name.into());
        let is_list = self.sought != Sought::Pattern;
        let Some(source) = (if is_list { self.any_of(value) } else { Some(value.into()) }) else {
            bail_about!(subject, "the list has no word");
        };
        match RegexBuilder::new(&source).case_insensitive(is_list).size_limit(1 << 28).build() {
            Ok(expression) if expression.is_match("") => bail_about!(subject, "the pattern matches even an empty text"),
            Ok(expression) => self.expression = Some(expression),
            Err(error) => bail_about!(subject, "{error}"),
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gauge::assert_readings;

    #[test]
    fn words_are_counted_in_any_case_and_script() {
        let expected = [("length", 29.0), ("words", 6.0), ("repetition", 2.0 / 6.0), ("lines", 2.0)];
        let text = Text::new("The orc's axe,\nthe ЁЖ — ёж!  ");
        assert_readings(&metrics(), &text, &expected.map(|(name, value)| (name, Some(value))));
        assert_readings(&metrics(), &Text::new("Banana"), &[("letter_repetition", Some(0.4))]);
        assert_readings(&metrics(), &Text::new(""), &[("words", Some(0.0)), ("repetition", None)]);
    }

    #[test]
    fn a_banned_word_counts_whole_or_inside_others() {
        let text = Text::new("Rat, pirate and a.b, but no axb.");
        let count = |mut search: Search, value: &str| {
            search.set_option("", value).unwrap();
            search.measure(&text, &mut Shared::default()).unwrap().unwrap()
        };
        let [pattern, whole, inside] = Search::all();
        let list = "# rude\nrat\n\n a.b \n";
        assert_eq!([count(pattern, "a.b"), count(whole, list), count(inside, list)], [2.0, 2.0, 3.0]);
    }
}
