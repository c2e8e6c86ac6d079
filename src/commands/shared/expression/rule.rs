//! Rules: a statistic of many samples, held against one bound or two.

use std::str::FromStr;

use pcgkit_core::suggest;

use super::Condition;
use crate::commands::plagiarism::method::{PartShape, PartSize, PlagiarismOptions};
use crate::expression::{Comparison, IsMetric, Name, Reader, Term, read_either_way, read_term};
use crate::{Error, ParamRange, Result};

const STATISTICS: [&str; 13] = [
    "mean",
    "sd",
    "min",
    "max",
    "median",
    "quantile",
    "rate",
    "failure_rate",
    "plagiarism",
    "plagiarism_length",
    "smoothness",
    "gradient_sd",
    "max_gradient",
];

#[derive(Debug, Clone)]
pub(crate) struct Rule {
    pub text: String,
    pub statistic: Statistic,
    /// A bound written to the left of the statistic.
    before: Option<Bound>,
    /// A bound written to its right.
    after: Option<Bound>,
}

#[derive(Debug, Clone, Copy)]
struct Bound {
    number: f64,
    comparison: Comparison,
}

#[derive(Debug, Clone)]
pub(crate) enum Statistic {
    Of(Aggregate, Name),
    Rate(Condition),
    FailureRate,
    /// The greatest share of a level, or else the greatest length, as `options.by` says.
    Plagiarism {
        reference: Name,
        options: PlagiarismOptions,
    },
    Curve {
        measure: CurveMeasure,
        param: Name,
        range: ParamRange,
        metric: Name,
    },
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Aggregate {
    Mean,
    Sd,
    /// The least value is quantile 0, and the greatest is 1.
    Quantile(f64),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum CurveMeasure {
    Score,
    GradientSd,
    MaxGradient,
}

impl Rule {
    pub fn is_met_by(&self, observed: f64) -> bool {
        self.before.is_none_or(|bound| bound.comparison.holds(bound.number, observed))
            && self.after.is_none_or(|bound| bound.comparison.holds(observed, bound.number))
    }

    pub fn bounds(&self) -> impl Iterator<Item = f64> {
        [self.before, self.after].into_iter().flatten().map(|bound| bound.number)
    }

    /// The rule with its condition read for one source.
    pub fn resolved(mut self, is_metric: IsMetric) -> Result<Self> {
        if let Statistic::Rate(condition) = &mut self.statistic {
            *condition = condition.resolved(is_metric)?;
        }
        Ok(self)
    }

    /// The metrics that it needs of the samples at the source's own settings.
    pub fn metrics(&self) -> Vec<&Name> {
        match &self.statistic {
            Statistic::Of(_, metric) => vec![metric],
            Statistic::Rate(condition) => condition.metrics().collect(),
            _ => Vec::new(),
        }
    }
}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let reader = &mut Reader::new(text);
        let comparison =
            |reader: &mut Reader| reader.comparison().ok_or_else(|| reader.expected("a comparison such as `<`"));
        let mut before = None;
        if let Some(number) = reader.number() {
            before = Some(Bound { number, comparison: comparison(reader)? });
        }
        let statistic = statistic(reader)?;
        let sign = if before.is_some() { reader.comparison() } else { Some(comparison(reader)?) };
        let mut after = None;
        if let Some(comparison) = sign {
            let number = reader.number().ok_or_else(|| reader.expected("a number"))?;
            after = Some(Bound { number, comparison });
        }
        if ["and", "or"].contains(&reader.word()) {
            return Err(reader.error("a rule holds one statistic; give each its own rule"));
        }
        reader.end("the end of the rule")?;
        Ok(Self { text: text.trim().replace(char::is_control, " "), statistic, before, after })
    }
}

fn statistic(reader: &mut Reader) -> Result<Statistic> {
    let name = reader.name("a statistic, as in `mean(density) < 0.6`")?;
    let has_arguments = reader.sign("(");
    let of = |aggregate, reader: &mut Reader| metric(reader).map(|metric| Statistic::Of(aggregate, metric));
    let statistic = match name.text.as_str() {
        "failure_rate" if !has_arguments => return Ok(Statistic::FailureRate),
        "failure_rate" => Statistic::FailureRate,
        known if !has_arguments && STATISTICS.contains(&known) => return Err(reader.expected("`(`")),
        "mean" => of(Aggregate::Mean, reader)?,
        "sd" => of(Aggregate::Sd, reader)?,
        "min" => of(Aggregate::Quantile(0.0), reader)?,
        "median" => of(Aggregate::Quantile(0.5), reader)?,
        "max" => of(Aggregate::Quantile(1.0), reader)?,
        "quantile" => {
            let metric = metric(reader)?;
            const EXPECTED: &str = "expected a metric and a share in 0..1, as in `quantile(density, 0.95)`";
            if !reader.sign(",") {
                return Err(reader.error(EXPECTED));
            }
            // Made before the number is read, so that it points at the number.
            let complaint = reader.error(EXPECTED);
            let share = reader.number().filter(|share| (0.0..=1.0).contains(share)).ok_or(complaint)?;
            Statistic::Of(Aggregate::Quantile(share), metric)
        }
        "rate" => Statistic::Rate(Condition::read(reader)?),
        "plagiarism" => plagiarism(reader, PartSize::Share)?,
        "plagiarism_length" => plagiarism(reader, PartSize::Length)?,
        "smoothness" => curve(reader, CurveMeasure::Score)?,
        "gradient_sd" => curve(reader, CurveMeasure::GradientSd)?,
        "max_gradient" => curve(reader, CurveMeasure::MaxGradient)?,
        other => {
            let hint = match suggest::nearest(other, STATISTICS) {
                Some(near) => format!("did you mean `{near}`?"),
                None if has_arguments => format!("choose from {}", STATISTICS.join(", ")),
                None => {
                    format!("a rule is about many samples, as in `mean({other})`, `min({other})` or `max({other})`")
                }
            };
            return Err(name.error(format_args!("unknown statistic `{other}`; {hint}")));
        }
    };
    reader.require(")")?;
    Ok(statistic)
}

/// A metric's name, or a formula, which a source takes in place of a name.
fn metric(reader: &mut Reader) -> Result<Name> {
    let mut after_name = reader.clone();
    if let Ok(name) = after_name.name("a metric")
        && [")", ","].iter().any(|sign| after_name.clone().sign(sign))
    {
        *reader = after_name;
        return Ok(name);
    }
    let start = reader.place();
    match read_either_way(reader, read_term)? {
        Term::Metric(name) => Ok(name),
        _ => Ok(reader.name_since(start)),
    }
}

fn curve(reader: &mut Reader, measure: CurveMeasure) -> Result<Statistic> {
    let param = reader.name("a parameter")?;
    let mut range = ParamRange { name: param.text.clone(), range: None };
    if reader.sign("=") {
        let ends = reader.name("LOW..HIGH")?;
        range.range = Some(ParamRange::parse_interval(&ends.text).map_err(|error| ends.error(error))?);
    }
    if !reader.sign(",") {
        return Err(reader.expected("a comma and a metric, as in `smoothness(isc, density)`"));
    }
    Ok(Statistic::Curve { measure, param, range, metric: metric(reader)? })
}

fn plagiarism(reader: &mut Reader, by: PartSize) -> Result<Statistic> {
    let reference = reader.name("the source of the original levels")?;
    let mut options = PlagiarismOptions { by, ..Default::default() };
    while reader.sign(",") {
        let name = reader.name("an option")?;
        reader.require("=")?;
        let value = reader.name("a value")?;
        match (name.text.replace('_', "-").as_str(), value.text.as_str()) {
            ("shape", "columns") => options.shape = PartShape::Columns,
            ("shape", "rows") => options.shape = PartShape::Rows,
            ("shape", "rect") => options.shape = PartShape::Rect,
            ("shape", _) => return Err(value.error("the shape is columns, rows or rect")),
            ("mirror", text) => options.mirror = text.parse().map_err(|_| value.error("expected true or false"))?,
            ("min-distinct", text) => {
                let count = text.parse().ok().filter(|&count| count > 0);
                options.min_distinct = count.ok_or_else(|| value.error("expected a whole number from 1"))?;
            }
            (other, _) => {
                let hint = suggest::hint(other, ["shape", "min-distinct", "mirror"]);
                return Err(name.error(format_args!("unknown option `{other}`{hint}")));
            }
        }
    }
    Ok(Statistic::Plagiarism { reference, options })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bounds_may_stand_on_either_side() {
        for (text, expected) in [
            ("mean(a) < 2", [true, false, false]),
            ("2 <= failure_rate", [false, true, true]),
            ("1 < quantile(a, 95%) <= 2", [false, true, false]),
            ("rate(a < 1 or (failed)) != 2", [true, false, true]),
        ] {
            assert_eq!([1.0, 2.0, 3.0].map(|observed| text.parse::<Rule>().unwrap().is_met_by(observed)), expected);
        }
    }

    #[test]
    fn mistakes_are_underlined_and_get_a_suggestion() {
        for (text, expected) in [
            ("maen(a) < 1", "did you mean `mean`?\n    maen(a) < 1\n    ^^^^"),
            ("density < 1", "as in `mean(density)`"),
            ("mean(a)", "expected a comparison"),
            ("mean(a) < nan", "expected a number, found `nan`"),
            ("mean(a) < 0,6", "decimal point"),
            ("quantile(a, 95) < 1", "share in 0..1"),
            ("min(a) > 0 and max(a) < 1", "its own rule"),
            ("smoothness(isc) > 0", "a comma and a metric"),
            ("smoothness(isc=1..0, a) > 0", "is empty"),
            ("plagiarism(levels/, shap=rect) < 1", "did you mean `shape`?"),
        ] {
            let error = text.parse::<Rule>().unwrap_err().to_string();
            assert!(error.contains(expected), "{error}");
        }
    }
}
