//! Conditions on one sample.
//!
//! A comparison with an undefined value is neither true nor false, as in SQL, so `not` cannot turn "undefined"
//! into a hit. Beside its truth a condition has a margin, by which hits are ranked: the least of an `and`, the
//! greatest of an `or`, and the opposite under a `not`.

use std::fmt;
use std::str::FromStr;

use super::{Comparison, Name, Reader};
use crate::{Error, MetricSpec, Result, Samples, Status};

const DEEPEST: usize = 64;
const STATUSES: [Status; 3] = [Status::Error, Status::Crash, Status::Timeout];

/// A condition on one sample, parsed from text such as `connectedness < 0.5 or undefined(connectedness)`.
#[derive(Debug, Clone)]
pub struct Condition {
    text: String,
    root: Node,
    /// Each mention of a metric, and whether it is compared rather than only asked to be undefined.
    mentions: Vec<(Name, bool)>,
}

#[derive(Debug, Clone)]
enum Node {
    Compare(Operand, Comparison, Operand),
    Undefined(usize),
    /// With any status, if none is given.
    Failed(Option<Status>),
    Not(Box<Node>),
    All(Vec<Node>),
    Any(Vec<Node>),
}

#[derive(Debug, Clone, Copy)]
enum Operand {
    Number(f64),
    /// A place among the mentions.
    Metric(usize),
}

impl FromStr for Condition {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut reader = Reader::new(text);
        let condition = Self::read(&mut reader)?;
        reader.end("`and`, `or` or the end")?;
        Ok(Self { text: text.trim().into(), ..condition })
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl Condition {
    pub(crate) fn read(reader: &mut Reader) -> Result<Self> {
        let mut parser = Parser { reader, mentions: Vec::new() };
        Ok(Self { root: parser.any(0)?, mentions: parser.mentions, text: String::new() })
    }

    /// Each mention of a metric.
    pub(crate) fn metrics(&self) -> impl Iterator<Item = &Name> {
        self.mentions.iter().map(|(name, _)| name)
    }

    /// The metrics whose values it looks at.
    pub(crate) fn compared(&self) -> impl Iterator<Item = &Name> {
        self.mentions.iter().filter(|(_, is_compared)| *is_compared).map(|(name, _)| name)
    }

    /// The condition, ready for the rows of these samples.
    pub(crate) fn on<'a>(&'a self, samples: &'a Samples) -> Result<Test<'a>> {
        let column = |name: &Name| {
            let place = samples.metrics().iter().position(|spec| spec.name == name.text);
            let place = place.ok_or_else(|| name.error(format_args!("`{}` is not being measured", name.text)))?;
            Ok((&samples.metrics()[place], samples.columns()[place].as_slice()))
        };
        Ok(Test { root: &self.root, samples, columns: self.metrics().map(column).collect::<Result<_>>()? })
    }
}

/// Why no value of a metric lies from `low` to `high`, if its bounds tell. A percentage without its sign is the usual cause.
pub(crate) fn beyond_bounds(spec: &MetricSpec, low: f64, high: f64) -> Option<String> {
    let above = spec.max.filter(|&max| low > max).map(|max| format!("{} is at most {max}", spec.name));
    above.or(spec.min.filter(|&min| high < min).map(|min| format!("{} is at least {min}", spec.name)))
}

struct Parser<'a> {
    reader: &'a mut Reader,
    mentions: Vec<(Name, bool)>,
}

impl Parser<'_> {
    fn any(&mut self, depth: usize) -> Result<Node> {
        let mut parts = vec![self.all(depth)?];
        while self.reader.keyword("or") {
            parts.push(self.all(depth)?);
        }
        Ok(if parts.len() == 1 { parts.remove(0) } else { Node::Any(parts) })
    }

    fn all(&mut self, depth: usize) -> Result<Node> {
        let mut parts = vec![self.one(depth)?];
        while self.reader.keyword("and") {
            parts.push(self.one(depth)?);
        }
        Ok(if parts.len() == 1 { parts.remove(0) } else { Node::All(parts) })
    }

    fn one(&mut self, depth: usize) -> Result<Node> {
        if depth > DEEPEST {
            return Err(self.reader.error(format_args!("a condition may be nested at most {DEEPEST} deep")));
        }
        if self.reader.keyword("not") {
            return Ok(Node::Not(self.one(depth + 1)?.into()));
        }
        if self.reader.sign("(") {
            return self.any(depth + 1).and_then(|inner| self.reader.require(")").map(|()| inner));
        }
        let mut left = self.operand()?;
        let first = match left {
            Operand::Metric(place) => Some(self.mentions[place].0.clone()),
            Operand::Number(_) => None,
        };
        let mut chain = Vec::new();
        while let Some(comparison) = self.reader.comparison() {
            if let (Operand::Number(_), Ok(_)) = (left, self.reader.word().parse::<f64>()) {
                return Err(self.reader.expected("a metric"));
            }
            let right = self.operand()?;
            chain.push(Node::Compare(std::mem::replace(&mut left, right), comparison, right));
        }
        match first {
            _ if !chain.is_empty() => Ok(if chain.len() == 1 { chain.remove(0) } else { Node::All(chain) }),
            Some(name) => self.without_comparison(&name),
            None => Err(self.reader.expected("a comparison such as `<`")),
        }
    }

    /// What a name means that no comparison follows. Only now is it known to be no metric.
    fn without_comparison(&mut self, name: &Name) -> Result<Node> {
        self.mentions.pop();
        if self.reader.sign("(") {
            if name.text != "undefined" {
                return Err(name.error("the only function in a condition is `undefined(METRIC)`"));
            }
            self.mentions.push((self.reader.name("a metric")?, false));
            return self.reader.require(")").map(|()| Node::Undefined(self.mentions.len() - 1));
        }
        match STATUSES.into_iter().find(|status| status.name() == name.text) {
            None if name.text != "failed" => {
                Err(match pcgkit_core::suggest::nearest(&name.text, ["failed", "error", "crash", "timeout"]) {
                    Some(word) => {
                        name.error(format_args!("`{}` is compared with nothing; did you mean `{word}`?", name.text))
                    }
                    None => self.reader.expected(&format!("a comparison, as in `{} < 0.5`", name.text)),
                })
            }
            status => Ok(Node::Failed(status)),
        }
    }

    fn operand(&mut self) -> Result<Operand> {
        if let Some(number) = self.reader.number() {
            return Ok(Operand::Number(number));
        }
        self.mentions.push((self.reader.name("a metric or a number")?, true));
        Ok(Operand::Metric(self.mentions.len() - 1))
    }
}

/// In this order, `and` is the least of its parts and `or` the greatest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Verdict {
    No,
    Undecided,
    Yes,
}

pub(crate) struct Test<'a> {
    root: &'a Node,
    samples: &'a Samples,
    /// One for each mention.
    columns: Vec<(&'a MetricSpec, &'a [f64])>,
}

impl Test<'_> {
    /// Whether a row meets the condition, and by what margin.
    pub fn judge(&self, row: usize) -> (Verdict, f64) {
        self.node(self.root, row)
    }

    /// A warning for each comparison with a number that its metric cannot reach.
    pub fn doubts(&self) -> Vec<String> {
        let (mut nodes, mut doubts) = (vec![self.root], Vec::new());
        while let Some(node) = nodes.pop() {
            match node {
                &Node::Compare(Operand::Metric(place), _, Operand::Number(number))
                | &Node::Compare(Operand::Number(number), _, Operand::Metric(place)) => {
                    let why = beyond_bounds(self.columns[place].0, number, number);
                    doubts.extend(why.map(|why| format!("{why}, so comparing it with {number} tells nothing")));
                }
                Node::Not(inner) => nodes.push(inner),
                Node::All(parts) | Node::Any(parts) => nodes.extend(parts.iter().rev()),
                _ => {}
            }
        }
        doubts
    }

    fn node(&self, node: &Node, row: usize) -> (Verdict, f64) {
        let outright = |truth| if truth { (Verdict::Yes, f64::INFINITY) } else { (Verdict::No, f64::NEG_INFINITY) };
        let status = self.samples.status(row);
        match node {
            &Node::Compare(left, comparison, right) => {
                let (a, b) = (self.value(left, row), self.value(right, row));
                let margin = comparison.margin(a, b) / self.unit(left, right);
                match comparison.holds(a, b) {
                    _ if margin.is_nan() => (Verdict::Undecided, 0.0),
                    true => (Verdict::Yes, margin),
                    false => (Verdict::No, margin),
                }
            }
            Node::Undefined(place) => outright(self.columns[*place].1[row].is_nan()),
            Node::Failed(wanted) => outright(wanted.map_or(status != Status::Ok, |wanted| status == wanted)),
            Node::Not(inner) => match self.node(inner, row) {
                (Verdict::Yes, margin) => (Verdict::No, -margin),
                (Verdict::No, margin) => (Verdict::Yes, -margin),
                undecided => undecided,
            },
            Node::All(parts) => {
                let parts = parts.iter().map(|part| self.node(part, row));
                parts.fold(outright(true), |a, b| (a.0.min(b.0), a.1.min(b.1)))
            }
            Node::Any(parts) => {
                let parts = parts.iter().map(|part| self.node(part, row));
                parts.fold(outright(false), |a, b| (a.0.max(b.0), a.1.max(b.1)))
            }
        }
    }

    fn value(&self, operand: Operand, row: usize) -> f64 {
        match operand {
            Operand::Number(number) => number,
            Operand::Metric(place) => self.columns[place].1[row],
        }
    }

    /// What makes the margins of different metrics comparable: the metric's range, or else the threshold.
    fn unit(&self, left: Operand, right: Operand) -> f64 {
        let unit = match (left, right) {
            (Operand::Metric(place), Operand::Number(threshold))
            | (Operand::Number(threshold), Operand::Metric(place)) => {
                let spec = self.columns[place].0;
                spec.max.zip(spec.min).map_or(threshold.abs(), |(max, min)| max - min)
            }
            _ => 1.0,
        };
        if unit.is_normal() { unit } else { 1.0 }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::{MetricTable, Source, Survey};

    /// A letter for each of the rows (a, b): (0, 0), (0, 1), (1, 1), (undefined, 0) and (undefined, 1).
    fn verdicts(text: &str) -> String {
        let columns = [("a", [0.0, 0.0, 1.0, f64::NAN, f64::NAN]), ("tag:b c", [0.0, 1.0, 1.0, 0.0, 1.0])];
        let columns = columns.map(|(name, values)| (MetricSpec::new(name, ""), values.to_vec()));
        let table = MetricTable::new("t", vec![String::new(); 5], columns.into()).unwrap();
        let samples = Survey::new(&Source::Table(table), &[]).unwrap().sample(1).unwrap();
        let condition: Condition = text.replace('b', "'tag:b c'").parse().unwrap();
        let test = condition.on(&samples).unwrap();
        (0..5).map(|row| ['n', '?', 'y'][test.judge(row).0 as usize]).collect()
    }

    #[test]
    fn not_binds_tightest_and_or_loosest_and_undefined_is_neither_true_nor_false() {
        for (text, expected) in [
            ("a<50%", "yyn??"),
            ("not a < 0.5", "nny??"),
            ("a == 1 or a == 0 AND b == 0", "yny??"),
            ("(a == 1 or a == 0) and b == 0", "ynn?n"),
            ("not a == 1 and b >= 1", "nynn?"),
            ("a != b or b > 1e-3", "nyy?y"),
            ("-1 < a <= 0 or undefined(a)", "yynyy"),
            ("not failed and not crash", "yyyyy"),
        ] {
            assert_eq!(verdicts(text), expected, "{text}");
        }
    }

    #[test]
    fn mistakes_are_underlined_and_get_a_suggestion() {
        let error = |text: &str| text.parse::<Condition>().unwrap_err().to_string();
        assert_eq!(
            error("a < 1 && b < 1"),
            "expected `and`, `or` or the end, found `&&`; did you mean `and`?\n    a < 1 && b < 1\n          ^^"
        );
        for (text, expected) in [
            ("a = 1", "did you mean `==`?"),
            ("a < 0,5", "decimal point"),
            ("a < 1 adn b < 1", "did you mean `and`?"),
            ("crashed", "did you mean `crash`?"),
            ("(a < 1", "expected `)`, found the end"),
            ("a <", "expected a metric or a number"),
            ("1 < 2", "expected a metric"),
            ("mean(a) < 1", "the only function"),
            (&"(".repeat(10_000), "at most 64 deep"),
        ] {
            assert!(error(text).contains(expected), "{}", error(text));
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(0), failure_persistence: None, ..Default::default() })]
        #[test]
        fn reading_never_panics(text in "(a|é界|1|%|,|<|=|≤|!|\\(|\\)|'| |\n|not |undefined| or ){0,9}") {
            prop_assert!(text.parse::<Condition>().err().is_none_or(|error| error.to_string().ends_with('^')));
        }
    }
}
