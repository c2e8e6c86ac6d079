//! Parameters and metrics as users declare them, with the same keys in a worker's greeting and in `pcgkit.toml`.

use std::collections::HashSet;

use pcgkit_core::suggest;
use serde_json::{Map, Value as Json, json};

use super::json::{given, plain_text, text_at};
use super::{excerpt, settings};
use crate::{Interval, MetricSpec, ParamKind, ParamSpec, Result, Value, bail};

const PARAM_KEYS: [&str; 9] = ["name", "type", "min", "max", "default", "values", "fixed", "scale", "doc"];
const METRIC_KEYS: [&str; 5] = ["name", "min", "max", "doc", "values"];

/// The keys and values of one declaration.
pub type Fields = Map<String, Json>;

/// Refuses a name that `--metric` could not select, or that another column has.
pub fn check_metric_name(name: &str) -> Result<()> {
    if ["", "id", "seed", "status"].contains(&name.trim()) || name.starts_with("param.") || name.contains(',') {
        bail!("a metric cannot be called {}; `id`, `seed`, `status`, `param.*` and commas are taken", excerpt(name));
    }
    Ok(())
}

pub fn metric(name: &str, fields: &Fields, warnings: &mut Vec<String>) -> Result<MetricSpec> {
    check_metric_name(name)?;
    warn_of_unknown_keys(fields, &METRIC_KEYS, warnings);
    let mut spec = MetricSpec::new(name, text_at(fields, "doc"));
    spec.min = number_at(fields, "min", name)?;
    spec.max = number_at(fields, "max", name)?;
    if let Some(values) = given(fields, "values") {
        let values = values.as_array().ok_or_else(|| format!("`values` of `{name}` must be a list of texts"))?;
        spec.values = Some(values.iter().map(super::json::plain_text).collect());
    }
    if spec.min.zip(spec.max).is_some_and(|(min, max)| min > max) {
        bail!("`min` of `{name}` is above its `max`");
    }
    Ok(spec)
}

/// Without a `default`, a parameter is at the middle of its range, or at its first choice.
pub fn param(name: &str, fields: &Fields, warnings: &mut Vec<String>) -> Result<ParamSpec> {
    if !settings::is_name(name) {
        bail!("the parameter name {} must be made of letters, digits, `_`, `-` and `.`", excerpt(name));
    }
    warn_of_unknown_keys(fields, &PARAM_KEYS, warnings);
    let mut spec = match text_at(fields, "type").as_str() {
        "float" => numeric_param(name, fields, ParamKind::Float)?,
        "int" => numeric_param(name, fields, ParamKind::Int)?,
        "bool" => ParamSpec::bool(name, false),
        "choice" => choice_param(name, fields)?,
        other => {
            let hint = suggest::hint(other, ["float", "int", "bool", "choice"]);
            bail!("parameter `{name}` has {}{hint}", if other.is_empty() { "no `type`" } else { "an unknown `type`" })
        }
    };
    match (text_at(fields, "scale").as_str(), &spec.kind) {
        ("" | "linear", _) => {}
        ("log", ParamKind::Float) => spec.kind = ParamKind::LogFloat,
        _ => bail!("`scale` of `{name}` must be `linear`, or `log` for a float"),
    }
    spec.validate()?;
    spec.default = match given(fields, "default") {
        Some(default) => spec.parse(&plain_text(default)).map_err(|error| error.context("a `default` is wrong"))?,
        None if spec.is_categorical() => 0.0,
        None => spec.tidy(spec.at(0.5)),
    };
    spec.fixed = match given(fields, "fixed") {
        None => false,
        Some(Json::Bool(fixed)) => *fixed,
        Some(_) => bail!("`fixed` of `{name}` must be true or false"),
    };
    Ok(spec.with_doc(&text_at(fields, "doc")))
}

fn numeric_param(name: &str, fields: &Fields, kind: ParamKind) -> Result<ParamSpec> {
    let (Some(min), Some(max)) = (number_at(fields, "min", name)?, number_at(fields, "max", name)?) else {
        bail!("parameter `{name}` needs `min` and `max`");
    };
    if kind == ParamKind::Int && (min.fract() != 0.0 || max.fract() != 0.0) {
        bail!("parameter `{name}` is an int, but its range is {}..{}", Value::Float(min), Value::Float(max));
    }
    let mut spec = ParamSpec::float(name, min, max, min);
    spec.kind = kind;
    Ok(spec)
}

fn choice_param(name: &str, fields: &Fields) -> Result<ParamSpec> {
    let values: Vec<String> =
        given(fields, "values").and_then(Json::as_array).into_iter().flatten().map(plain_text).collect();
    if values.is_empty() || values.iter().collect::<HashSet<_>>().len() < values.len() {
        bail!("parameter `{name}` needs `values`, a list without repeats");
    }
    Ok(ParamSpec::choice(name, &values.iter().map(String::as_str).collect::<Vec<_>>(), 0))
}

/// The declaration that `LOW..HIGH` stands for.
///
/// `2..9` is of integers, while `2.0..9.0` is not, and nor is `0..1` or `-1..1`, which are nearly always shares.
pub fn range_fields(range: &str) -> Result<Fields> {
    let Interval { low, high } = settings::parse_range(range)?;
    let is_int = range.split("..").all(|end| end.trim().parse::<i64>().is_ok()) && (low < -1.0 || high > 1.0);
    let mut fields = Fields::new();
    fields.insert("type".into(), json!(if is_int { "int" } else { "float" }));
    fields.insert("min".into(), json!(low));
    fields.insert("max".into(), json!(high));
    Ok(fields)
}

pub fn warn_of_unknown_keys(fields: &Fields, known: &[&str], warnings: &mut Vec<String>) {
    for key in fields.keys().filter(|key| !known.contains(&key.as_str())) {
        warnings.push(format!("the key {} means nothing{}", excerpt(key), suggest::hint(key, known.iter().copied())));
    }
}

/// `owner` is the parameter or metric that the fields declare.
fn number_at(fields: &Fields, key: &str, owner: &str) -> Result<Option<f64>> {
    match given(fields, key) {
        None => Ok(None),
        Some(Json::Number(number)) => Ok(number.as_f64()),
        Some(_) => bail!("`{key}` of `{owner}` must be a number"),
    }
}
