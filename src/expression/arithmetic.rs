//! Reading arithmetic.
//!
//! A metric's name may hold `-`, `+` and `/`, so only the source can tell whether `a-b` is one name or a difference. A word
//! is cut only if it names nothing as a whole, and each of its parts names something.

use pcgkit_core::{suggest, words};

use super::reader::as_number;
use super::term::{FUNCTIONS, Operation};
use super::{Name, Reader, Term};
use crate::Result;

/// Tells whether a name is that of a metric.
pub(crate) type IsMetric<'a> = &'a dyn Fn(&str) -> bool;

const SIGNS_IN_NAMES: [char; 3] = ['-', '+', '/'];
/// This bounds the depth of a term too.
const MOST_OPERATIONS: usize = 200;
/// A word with more of those signs is never cut.
const MOST_CUTS: usize = 64;

pub(crate) fn read_term(reader: &mut Reader, is_metric: IsMetric) -> Result<Term<Name>> {
    Parser { reader, is_metric, operations: 0 }.sum()
}

/// Reads a text before its source is known: with every word whole, or else with every word cut.
pub(crate) fn read_either_way<T>(reader: &mut Reader, read: impl Fn(&mut Reader, IsMetric) -> Result<T>) -> Result<T> {
    let mut cutting = reader.clone();
    let when_whole = read(reader, &|_| true);
    match read(&mut cutting, &|name| !name.contains(SIGNS_IN_NAMES)) {
        Ok(read) if when_whole.is_err() || cutting.place() > reader.place() => {
            *reader = cutting;
            Ok(read)
        }
        _ => when_whole,
    }
}

/// Refuses a text that is no formula for any source.
pub(crate) fn check_formula(text: &str) -> Result<()> {
    read_either_way(&mut Reader::new(text), read_to_end).map(drop)
}

pub(crate) fn parse_formula(text: &str, is_metric: IsMetric) -> Result<Term<Name>> {
    read_to_end(&mut Reader::new(text), is_metric)
}

fn read_to_end(reader: &mut Reader, is_metric: IsMetric) -> Result<Term<Name>> {
    let term = read_term(reader, is_metric)?;
    if let Some(last) = term.leaves().last()
        && reader.clone().sign("(")
    {
        let hint = suggest::hint(&last.text, FUNCTIONS.map(|(name, _)| name));
        return Err(last.error(format_args!("unknown function `{}`{hint}", last.text)));
    }
    reader.end("`+`, `-`, `*`, `/`, `^` or the end")?;
    Ok(term)
}

struct Parser<'a> {
    reader: &'a mut Reader,
    is_metric: IsMetric<'a>,
    operations: usize,
}

impl Parser<'_> {
    fn sum(&mut self) -> Result<Term<Name>> {
        self.chain([("+", Operation::Add), ("-", Operation::Subtract)], Self::product)
    }

    fn product(&mut self) -> Result<Term<Name>> {
        self.chain([("*", Operation::Multiply), ("/", Operation::Divide)], Self::signed)
    }

    fn chain(
        &mut self,
        signs: [(&str, Operation); 2],
        part: fn(&mut Self) -> Result<Term<Name>>,
    ) -> Result<Term<Name>> {
        let mut term = part(self)?;
        while let Some((_, operation)) = signs.into_iter().find(|(sign, _)| self.reader.sign(sign)) {
            self.count_operation()?;
            term = Term::Apply(operation, vec![term, part(self)?]);
        }
        Ok(term)
    }

    /// As in mathematics, `-a^2` is `-(a^2)`.
    fn signed(&mut self) -> Result<Term<Name>> {
        let word = self.reader.word();
        let is_name = word.len() > 1 && as_number(word).is_none() && (self.is_metric)(word);
        if !is_name && self.reader.sign("-") {
            self.count_operation()?;
            return Ok(match self.signed()? {
                Term::Number(number) => Term::Number(-number),
                term => Term::Apply(Operation::Negate, vec![term]),
            });
        }
        let base = self.atom()?;
        if self.reader.sign("^") || self.reader.sign("**") {
            self.count_operation()?;
            return Ok(Term::Apply(Operation::Power, vec![base, self.signed()?]));
        }
        Ok(base)
    }

    fn atom(&mut self) -> Result<Term<Name>> {
        const EXPECTED: &str = "a metric or a number";
        if self.reader.sign("(") {
            self.count_operation()?;
            let inner = self.sum()?;
            self.reader.require(")")?;
            return Ok(inner);
        }
        let word = self.reader.word();
        if !word.is_empty() && word.chars().all(|letter| SIGNS_IN_NAMES.contains(&letter)) {
            return Err(self.reader.expected(EXPECTED));
        }
        let length = self.first_part(word);
        let name = if length < word.len() {
            self.reader.part_of_word(length)
        } else if let Some(number) = self.reader.number() {
            return Ok(Term::Number(number));
        } else {
            self.reader.name(EXPECTED)?
        };
        if let Some(number) = as_number(&name.text)
            && length > 0
        {
            return Ok(Term::Number(number));
        }
        match FUNCTIONS.into_iter().find(|(function, _)| *function == name.text) {
            Some((_, operation)) if self.reader.sign("(") => self.arguments(&name, operation),
            _ => Ok(Term::Metric(name)),
        }
    }

    fn arguments(&mut self, function: &Name, operation: Operation) -> Result<Term<Name>> {
        self.count_operation()?;
        let mut terms = vec![self.sum()?];
        while self.reader.sign(",") {
            terms.push(self.sum()?);
        }
        self.reader.require(")")?;
        if operation.takes_several() != (terms.len() > 1) {
            let wanted = if operation.takes_several() { "two values or more, all of one sample" } else { "one value" };
            return Err(function.error(format_args!("`{}` takes {wanted}", function.text)));
        }
        Ok(Term::Apply(operation, terms))
    }

    /// The length of the word's first name or number. It is the longest that leaves a rest which can be read.
    fn first_part(&self, word: &str) -> usize {
        let mut ends: Vec<usize> = word.match_indices(SIGNS_IN_NAMES).map(|(at, _)| at).collect();
        if ends.is_empty() || ends.len() > MOST_CUTS {
            return word.len();
        }
        ends.push(word.len());
        let is_part = |part: &str| {
            part.is_empty()
                || as_number(part).is_some()
                || FUNCTIONS.iter().any(|(function, _)| *function == part)
                || (self.is_metric)(part)
        };
        // For each of `ends`, whether all that follows its sign can be read.
        let mut has_readable_rest = vec![true; ends.len()];
        for index in (0..ends.len() - 1).rev() {
            let start = ends[index] + 1;
            has_readable_rest[index] =
                (index + 1..ends.len()).any(|later| has_readable_rest[later] && is_part(&word[start..ends[later]]));
        }
        let mut longest_first =
            (0..ends.len()).rev().filter(|&index| has_readable_rest[index]).map(|index| ends[index]);
        longest_first.find(|&end| end > 0 && is_part(&word[..end])).unwrap_or(word.len())
    }

    fn count_operation(&mut self) -> Result<()> {
        self.operations += 1;
        if self.operations > MOST_OPERATIONS {
            let most = words::count(MOST_OPERATIONS, "operation");
            return Err(self.reader.error(format_args!("a formula may have at most {most} and brackets")));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const METRICS: [(&str, f64); 7] =
        [("a", 6.0), ("b", 2.0), ("c", 3.0), ("a-c", 100.0), ("km/h", 50.0), ("count:key", 4.0), ("none", f64::NAN)];

    fn value(text: &str) -> Result<f64> {
        let find = |name: &str| METRICS.iter().find(|(known, _)| *known == name).map(|&(_, value)| value);
        let term = parse_formula(text, &|name| find(name).is_some())?;
        Ok(term.map(&mut |name| find(&name.text).ok_or_else(|| name.error("unknown")))?.value(&|&value| value))
    }

    #[test]
    fn signs_bind_as_in_mathematics_with_or_without_spaces() {
        for (text, expected) in [
            ("a - b - c", 1.0),
            ("a-b*c", 0.0),
            ("a/b/c", 1.0),
            ("a -b", 4.0),
            ("a- -b", 8.0),
            ("(a+b)/b", 4.0),
            ("-b^2", -4.0),
            ("-2^2", -4.0),
            ("b^c^2", 512.0),
            ("b**-1", 0.5),
            ("a-1e-1+50%", 6.4),
            ("a-abs(b-a)", 2.0),
            ("max(a, b, 7) + min(a, b)", 9.0),
            ("count:key-1", 3.0),
        ] {
            assert_eq!(value(text), Ok(expected), "{text}");
        }
    }

    #[test]
    fn a_name_with_a_sign_in_it_stays_a_name() {
        assert_eq!(
            ["a-c", "a - c", "a-c*b", "km/h/b", "'a'-c"].map(|text| value(text).unwrap()),
            [100.0, 3.0, 200.0, 25.0, 3.0]
        );
        assert!(value("a-long").unwrap_err().to_string().ends_with("a-long\n    ^^^^^^"));
    }

    #[test]
    fn what_has_no_finite_value_is_undefined() {
        for text in ["a / 0", "1 / (a / 0)", "none * 0", "max(none, a)", "none ^ 0", "sqrt(-a)", "log(0)"] {
            assert!(value(text).unwrap().is_nan(), "{text}");
        }
    }

    #[test]
    fn mistakes_are_named() {
        for (text, expected) in [
            ("a +", "expected a metric or a number, found the end"),
            ("a + / b", "expected a metric or a number, found `/`"),
            ("(a", "expected `)`"),
            ("sqr(a)", "did you mean `sqrt`?"),
            ("min(a)", "takes two values or more"),
            ("abs(a, b)", "takes one value"),
            (&"(".repeat(10_000), "at most 200 operations"),
        ] {
            assert!(value(text).unwrap_err().to_string().contains(expected), "{text}");
        }
    }
}
