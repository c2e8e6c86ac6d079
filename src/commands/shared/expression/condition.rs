//! Conditions on one sample.
//!
//! A comparison with an undefined value is neither true nor false, as in SQL, so `not` cannot turn "undefined"
//! into a hit. Beside its truth a condition has a margin, by which hits are ranked: the least of an `and`, the
//! greatest of an `or`, and the opposite under a `not`.

use std::fmt;
use std::str::FromStr;

use crate::expression::{Comparison, FUNCTIONS, IsMetric, Name, Reader, Term, read_either_way, read_term};
use crate::{Error, MetricSpec, Result, Samples, Status};

const DEEPEST: usize = 64;
const STATUSES: [Status; 3] = [Status::Error, Status::Crash, Status::Timeout];

/// A condition on one sample, parsed from text such as `connectedness < 0.5 or undefined(connectedness)`.
/// Each side of a comparison may be arithmetic.
#[derive(Debug, Clone)]
pub struct Condition {
    text: String,
    root: Node,
    mentions: Vec<Mention>,
    /// Where it starts, until it has been read for a source. Only that tells whether `a-b` is one name.
    unresolved: Option<Reader>,
}

/// One place at which a condition names a metric.
#[derive(Debug, Clone)]
struct Mention {
    name: Name,
    /// False within `undefined(..)`.
    is_compared: bool,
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

/// Its leaves are places among the mentions.
type Operand = Term<usize>;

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
        let start = reader.clone();
        Ok(Self { unresolved: Some(start), ..read_either_way(reader, Self::read_for)? })
    }

    fn read_for(reader: &mut Reader, is_metric: IsMetric) -> Result<Self> {
        let mut parser = Parser { reader, is_metric, mentions: Vec::new() };
        Ok(Self { root: parser.any(0)?, mentions: parser.mentions, text: String::new(), unresolved: None })
    }

    /// The condition as it reads for a source with these metrics.
    pub(crate) fn resolved(&self, is_metric: IsMetric) -> Result<Self> {
        let Some(mut reader) = self.unresolved.clone() else { return Ok(self.clone()) };
        let condition = Self::read_for(&mut reader, is_metric)?;
        if !reader.sign(")") {
            reader.end("`and`, `or` or the end")?;
        }
        Ok(Self { text: self.text.clone(), ..condition })
    }

    /// Each mention of a metric.
    pub(crate) fn metrics(&self) -> impl Iterator<Item = &Name> {
        self.mentions.iter().map(|mention| &mention.name)
    }

    /// The metrics whose values it looks at.
    pub(crate) fn compared(&self) -> impl Iterator<Item = &Name> {
        self.mentions.iter().filter(|mention| mention.is_compared).map(|mention| &mention.name)
    }

    /// The condition, ready for the rows of these samples.
    pub(crate) fn on<'a>(&self, samples: &'a Samples) -> Result<BoundCondition<'a>> {
        let condition = self.resolved(&|name| samples.column(name).is_some())?;
        let column = |name: &Name| {
            let place = samples.metrics().iter().position(|spec| spec.name == name.text);
            let place = place.ok_or_else(|| name.error(format_args!("`{}` is not being measured", name.text)))?;
            Ok(MetricColumn { spec: &samples.metrics()[place], values: &samples.columns()[place] })
        };
        let columns = condition.metrics().map(column).collect::<Result<_>>()?;
        Ok(BoundCondition { root: condition.root, samples, columns })
    }
}

/// Why no value of a metric lies from `low` to `high`, if its bounds tell. A percentage without its sign is the usual cause.
pub(crate) fn beyond_bounds(spec: &MetricSpec, low: f64, high: f64) -> Option<String> {
    if let Some(max) = spec.max
        && low > max
    {
        return Some(format!("{} is at most {max}", spec.name));
    }
    if let Some(min) = spec.min
        && high < min
    {
        return Some(format!("{} is at least {min}", spec.name));
    }
    None
}

struct Parser<'a> {
    reader: &'a mut Reader,
    is_metric: IsMetric<'a>,
    mentions: Vec<Mention>,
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
        if !self.starts_with_arithmetic() && self.reader.sign("(") {
            let inner = self.any(depth + 1)?;
            self.reader.require(")")?;
            return Ok(inner);
        }
        let mut left = self.operand()?;
        let first = match left {
            Operand::Metric(place) => Some(self.mentions[place].name.clone()),
            _ => None,
        };
        let mut chain = Vec::new();
        while let Some(comparison) = self.reader.comparison() {
            let before = self.reader.clone();
            let right = self.operand()?;
            if left.leaves().is_empty() && right.leaves().is_empty() {
                return Err(before.expected("a metric"));
            }
            chain.push(Node::Compare(left, comparison, right.clone()));
            left = right;
        }
        if !chain.is_empty() {
            return Ok(if chain.len() == 1 { chain.remove(0) } else { Node::All(chain) });
        }
        match first {
            Some(name) => self.without_comparison(&name),
            None => Err(self.reader.expected("a comparison such as `<`")),
        }
    }

    /// Tells the bracket of `(a + b) / 2 < 1` from that of `(a < 1 or b < 1)`.
    fn starts_with_arithmetic(&self) -> bool {
        let mut ahead = self.reader.clone();
        read_term(&mut ahead, self.is_metric).is_ok() && ahead.comparison().is_some()
    }

    /// What a name means that no comparison follows. Only now is it known to be no metric.
    fn without_comparison(&mut self, name: &Name) -> Result<Node> {
        self.mentions.pop();
        if self.reader.sign("(") {
            if name.text != "undefined" {
                let others = FUNCTIONS.map(|(name, _)| name).join(", ");
                return Err(name.error(format_args!("the only functions in a condition are undefined, {others}")));
            }
            self.mentions.push(Mention { name: self.reader.name("a metric")?, is_compared: false });
            self.reader.require(")")?;
            return Ok(Node::Undefined(self.mentions.len() - 1));
        }
        let status = STATUSES.into_iter().find(|status| status.name() == name.text);
        if status.is_some() || name.text == "failed" {
            return Ok(Node::Failed(status));
        }
        Err(match pcgkit_core::suggest::nearest(&name.text, ["failed", "error", "crash", "timeout"]) {
            Some(word) => name.error(format_args!("`{}` is compared with nothing; did you mean `{word}`?", name.text)),
            None => self.reader.expected(&format!("a comparison, as in `{} < 0.5`", name.text)),
        })
    }

    fn operand(&mut self) -> Result<Operand> {
        read_term(self.reader, self.is_metric)?.map(&mut |name| {
            self.mentions.push(Mention { name: name.clone(), is_compared: true });
            Ok(self.mentions.len() - 1)
        })
    }
}

/// In this order, `and` is the least of its parts and `or` the greatest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Verdict {
    No,
    Undecided,
    Yes,
}

/// Whether a row meets a condition, and by what margin.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Judgement {
    pub verdict: Verdict,
    pub margin: f64,
}

impl Judgement {
    /// For what is simply true or false, with no threshold to be near.
    fn outright(is_true: bool) -> Self {
        if is_true {
            Self { verdict: Verdict::Yes, margin: f64::INFINITY }
        } else {
            Self { verdict: Verdict::No, margin: f64::NEG_INFINITY }
        }
    }

    fn negated(self) -> Self {
        match self.verdict {
            Verdict::Yes => Self { verdict: Verdict::No, margin: -self.margin },
            Verdict::No => Self { verdict: Verdict::Yes, margin: -self.margin },
            Verdict::Undecided => self,
        }
    }

    fn and(self, other: Self) -> Self {
        Self { verdict: self.verdict.min(other.verdict), margin: self.margin.min(other.margin) }
    }

    fn or(self, other: Self) -> Self {
        Self { verdict: self.verdict.max(other.verdict), margin: self.margin.max(other.margin) }
    }
}

struct MetricColumn<'a> {
    spec: &'a MetricSpec,
    values: &'a [f64],
}

/// A condition whose metrics have been found in some samples.
pub(crate) struct BoundCondition<'a> {
    root: Node,
    samples: &'a Samples,
    /// One for each mention.
    columns: Vec<MetricColumn<'a>>,
}

impl BoundCondition<'_> {
    pub fn judge(&self, row: usize) -> Judgement {
        self.judge_node(&self.root, row)
    }

    /// A warning for each comparison with a number that its metric cannot reach.
    pub fn warnings(&self) -> Vec<String> {
        let mut nodes = vec![&self.root];
        let mut warnings = Vec::new();
        while let Some(node) = nodes.pop() {
            match node {
                &Node::Compare(Operand::Metric(place), _, Operand::Number(number))
                | &Node::Compare(Operand::Number(number), _, Operand::Metric(place)) => {
                    if let Some(why) = beyond_bounds(self.columns[place].spec, number, number) {
                        warnings.push(format!("{why}, so comparing it with {number} tells nothing"));
                    }
                }
                Node::Not(inner) => nodes.push(inner),
                Node::All(parts) | Node::Any(parts) => nodes.extend(parts.iter().rev()),
                _ => {}
            }
        }
        warnings
    }

    fn judge_node(&self, node: &Node, row: usize) -> Judgement {
        let status = self.samples.status(row);
        match node {
            Node::Compare(left, comparison, right) => {
                let a = self.value(left, row);
                let b = self.value(right, row);
                let margin = comparison.margin(a, b) / self.unit(left, right);
                if margin.is_nan() {
                    Judgement { verdict: Verdict::Undecided, margin: 0.0 }
                } else if comparison.holds(a, b) {
                    Judgement { verdict: Verdict::Yes, margin }
                } else {
                    Judgement { verdict: Verdict::No, margin }
                }
            }
            Node::Undefined(place) => Judgement::outright(self.columns[*place].values[row].is_nan()),
            Node::Failed(None) => Judgement::outright(status != Status::Ok),
            Node::Failed(Some(wanted)) => Judgement::outright(status == *wanted),
            Node::Not(inner) => self.judge_node(inner, row).negated(),
            Node::All(parts) => {
                parts.iter().map(|part| self.judge_node(part, row)).fold(Judgement::outright(true), Judgement::and)
            }
            Node::Any(parts) => {
                parts.iter().map(|part| self.judge_node(part, row)).fold(Judgement::outright(false), Judgement::or)
            }
        }
    }

    fn value(&self, operand: &Operand, row: usize) -> f64 {
        operand.value(&|&place| self.columns[place].values[row])
    }

    /// What makes the margins of different metrics comparable: the metric's range, or else the threshold.
    fn unit(&self, left: &Operand, right: &Operand) -> f64 {
        let unit = match (left, right) {
            (&Operand::Metric(place), &Operand::Number(threshold))
            | (&Operand::Number(threshold), &Operand::Metric(place)) => {
                let spec = self.columns[place].spec;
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
        (0..5).map(|row| ['n', '?', 'y'][test.judge(row).verdict as usize]).collect()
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
            ("(a + b) / 2 == 0.5 or (a*2 > 1)", "nyy??"),
            ("a-1 < -b/2 <= 0", "yyn??"),
            ("1 / a > 0", "??y??"),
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
