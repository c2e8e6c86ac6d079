//! Points of parameter space with what somebody said of the content there.

pub(crate) mod phrase;
mod read;

use self::phrase::Term;
pub(crate) use self::read::column_word;
use crate::{GeneratorSource, Result, bail};

/// Described settings of one generator, from which adjectives are learnt.
#[derive(Debug, Clone, Default)]
pub struct Labels {
    pub(crate) examples: Vec<Example>,
    /// Rows that were read but said nothing.
    pub(crate) skipped: usize,
    pub(crate) warnings: Vec<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Example {
    /// One number per parameter.
    pub values: Vec<f64>,
    pub terms: Vec<Term>,
}

impl Labels {
    /// Adds a description of `source` at its present settings, as in `"very rocky, not flat, wet=0.4"`.
    pub fn add(&mut self, source: &GeneratorSource, description: &str) -> Result<()> {
        self.push(source.values().into(), phrase::parse(description)?)
    }

    /// Adds the examples of `other`.
    pub fn append(&mut self, other: Self) {
        self.examples.extend(other.examples);
        self.skipped += other.skipped;
        self.warnings.extend(other.warnings);
    }

    fn push(&mut self, values: Vec<f64>, terms: Vec<Term>) -> Result<()> {
        for (index, (word, value)) in terms.iter().enumerate() {
            if let Some((_, other)) = terms[..index].iter().find(|(earlier, other)| earlier.is(word) && other != value)
            {
                bail!("`{word}` is labelled twice, as {other} and as {value}");
            }
        }
        if terms.is_empty() {
            self.skipped += 1;
        } else {
            self.examples.push(Example { values, terms });
        }
        Ok(())
    }
}
