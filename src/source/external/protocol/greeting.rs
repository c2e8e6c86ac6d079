//! What a worker says of itself before the first request.

use std::collections::HashSet;

use pcgkit_core::suggest;
use serde_json::{Map, Value as Json};

use crate::io::excerpt;
use crate::{MetricSpec, ParamKind, ParamSpec, Result, Value, bail};

const KEYS: [&str; 7] = ["pcgkit", "name", "version", "doc", "params", "metrics", "legend"];
const PARAM_KEYS: [&str; 9] = ["name", "type", "min", "max", "default", "values", "fixed", "scale", "doc"];
const METRIC_KEYS: [&str; 4] = ["name", "min", "max", "doc"];

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Greeting {
    /// Its name and its `doc`, as one line.
    pub about: String,
    pub version: String,
    pub params: Vec<ParamSpec>,
    /// For each parameter, the JSON of its choices as the worker wrote them, since they need not be strings.
    pub choices: Vec<Vec<String>>,
    pub metrics: Vec<MetricSpec>,
    pub legend: Option<Json>,
    /// Keys that mean nothing. They are no error, since a later version may add some.
    pub warnings: Vec<String>,
}

impl Greeting {
    pub fn parse(object: &Map<String, Json>) -> Result<Self> {
        if object.get("pcgkit").and_then(Json::as_f64) != Some(1.0) {
            bail!("this pcgkit speaks only version 1 of the protocol, `\"pcgkit\": 1`");
        }
        let mut greeting = Self::default();
        let warnings = &mut greeting.warnings;
        note_unknown(object, &KEYS, warnings);
        for (name, fields) in named_items(object, "params")? {
            greeting.params.push(param(&name, &fields, warnings)?);
            let values = given(&fields, "values").and_then(Json::as_array);
            greeting.choices.push(values.into_iter().flatten().map(Json::to_string).collect());
        }
        for (name, fields) in named_items(object, "metrics")? {
            check_metric_name(&name)?;
            note_unknown(&fields, &METRIC_KEYS, warnings);
            let mut spec = MetricSpec::new(&name, text(&fields, "doc"));
            (spec.min, spec.max) = (number(&fields, "min", &name)?, number(&fields, "max", &name)?);
            if spec.min.zip(spec.max).is_some_and(|(min, max)| min > max) {
                bail!("`min` of `{name}` is above its `max`");
            }
            greeting.metrics.push(spec);
        }
        let about: Vec<String> = ["name", "doc"].iter().filter_map(|key| given(object, key).map(plain)).collect();
        let (version, legend) = (text(object, "version"), given(object, "legend").cloned());
        Ok(Self { about: about.join(": "), version, legend, ..greeting })
    }
}

/// Refuses a name that `--metric` could not select, or that another column has.
pub fn check_metric_name(name: &str) -> Result<()> {
    if ["", "id", "seed", "status"].contains(&name.trim()) || name.starts_with("param.") || name.contains(',') {
        bail!("a metric cannot be called {}; `id`, `seed`, `status`, `param.*` and commas are taken", excerpt(name));
    }
    Ok(())
}

/// The parameter with these keys. Without a `default` it is the middle of the range, or the first choice.
pub fn param(name: &str, fields: &Map<String, Json>, warnings: &mut Vec<String>) -> Result<ParamSpec> {
    if name.is_empty() || !name.chars().all(|letter| letter.is_alphanumeric() || "_-.".contains(letter)) {
        bail!("the parameter name {} must be made of letters, digits, `_`, `-` and `.`", excerpt(name));
    }
    note_unknown(fields, &PARAM_KEYS, warnings);
    let mut spec = match text(fields, "type").as_str() {
        "float" => amount(name, fields, ParamKind::Float)?,
        "int" => amount(name, fields, ParamKind::Int)?,
        "bool" => ParamSpec::bool(name, false),
        "choice" => choice(name, fields)?,
        other => {
            let hint = suggest::hint(other, ["float", "int", "bool", "choice"]);
            bail!("parameter `{name}` has {}{hint}", if other.is_empty() { "no `type`" } else { "an unknown `type`" })
        }
    };
    match (text(fields, "scale").as_str(), &spec.kind) {
        ("" | "linear", _) => {}
        ("log", ParamKind::Float) => spec.kind = ParamKind::LogFloat,
        _ => bail!("`scale` of `{name}` must be `linear`, or `log` for a float"),
    }
    spec.validate()?;
    spec.default = match given(fields, "default") {
        Some(default) => spec.parse(&plain(default)).map_err(|error| error.context("a `default` is wrong"))?,
        None if spec.is_categorical() => 0.0,
        None => spec.tidy(spec.at(0.5)),
    };
    spec.fixed = match given(fields, "fixed").map(Json::as_bool) {
        Some(None) => bail!("`fixed` of `{name}` must be true or false"),
        fixed => fixed.flatten().unwrap_or(false),
    };
    Ok(spec.with_doc(&text(fields, "doc")))
}

fn amount(name: &str, fields: &Map<String, Json>, kind: ParamKind) -> Result<ParamSpec> {
    let (Some(min), Some(max)) = (number(fields, "min", name)?, number(fields, "max", name)?) else {
        bail!("parameter `{name}` needs `min` and `max`");
    };
    if kind == ParamKind::Int && (min.fract() != 0.0 || max.fract() != 0.0) {
        bail!("parameter `{name}` is an int, but its range is {}..{}", Value::Float(min), Value::Float(max));
    }
    let mut spec = ParamSpec::float(name, min, max, min);
    spec.kind = kind;
    Ok(spec)
}

fn choice(name: &str, fields: &Map<String, Json>) -> Result<ParamSpec> {
    let values: Vec<String> =
        given(fields, "values").and_then(Json::as_array).into_iter().flatten().map(plain).collect();
    if values.is_empty() || values.iter().collect::<HashSet<_>>().len() < values.len() {
        bail!("parameter `{name}` needs `values`, a list without repeats");
    }
    Ok(ParamSpec::choice(name, &values.iter().map(String::as_str).collect::<Vec<_>>(), 0))
}

/// A list of names or of objects with a `name`, or else one object whose keys are the names.
fn named_items(object: &Map<String, Json>, key: &str) -> Result<Vec<(String, Map<String, Json>)>> {
    let items: Option<Vec<_>> = match given(object, key) {
        None => Some(Vec::new()),
        Some(Json::Array(items)) => {
            let name = |item: &Json| Some(item.get("name").unwrap_or(item).as_str()?.to_owned());
            items.iter().map(|item| Some((name(item)?, item.as_object().cloned().unwrap_or_default()))).collect()
        }
        Some(Json::Object(items)) => {
            items.iter().map(|(name, item)| Some((name.clone(), item.as_object()?.clone()))).collect()
        }
        Some(_) => None,
    };
    let Some(items) = items else { bail!("`{key}` must be a list of objects that each have a `name`") };
    let mut seen = HashSet::new();
    if let Some((name, _)) = items.iter().find(|(name, _)| !seen.insert(name)) {
        bail!("`{key}` has {} twice", excerpt(name));
    }
    Ok(items)
}

fn note_unknown(object: &Map<String, Json>, known: &[&str], warnings: &mut Vec<String>) {
    for key in object.keys().filter(|key| !known.contains(&key.as_str())) {
        warnings.push(format!("the key {} means nothing{}", excerpt(key), suggest::hint(key, known.iter().copied())));
    }
}

/// Serialisers write null for a field that is not set.
fn given<'a>(object: &'a Map<String, Json>, key: &str) -> Option<&'a Json> {
    object.get(key).filter(|value| !value.is_null())
}

fn plain(value: &Json) -> String {
    value.as_str().map_or_else(|| value.to_string(), Into::into)
}

fn text(object: &Map<String, Json>, key: &str) -> String {
    given(object, key).map(plain).unwrap_or_default()
}

fn number(object: &Map<String, Json>, key: &str, owner: &str) -> Result<Option<f64>> {
    let number = |value: &Json| value.as_f64().ok_or_else(|| format!("`{key}` of `{owner}` must be a number").into());
    given(object, key).map(number).transpose()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::io::testing::{assert_refused, assert_says, damaged_text, seeded};

    const GOOD: &str = r#"{"pcgkit": 1.0, "version": 3, "metrics": ["a", {"name": "b", "min": 0}], "params": [
        {"name": "rate", "type": "float", "min": 0.01, "max": 100, "scale": "log", "doc": "How fast."},
        {"name": "width", "type": "int", "min": 4.0, "max": 9, "default": 5.0, "fixed": true},
        {"name": "walls", "type": "bool", "default": true},
        {"name": "ways", "type": "choice", "values": [4, "six"], "default": "six"}]}"#;

    fn parsed(text: &str) -> Result<Greeting> {
        Greeting::parse(&serde_json::from_str(text).map_err(crate::Error::new)?)
    }

    #[test]
    fn every_type_of_parameter_is_read() {
        let greeting = parsed(GOOD).unwrap();
        let expected = [
            ParamSpec::log_float("rate", 0.01, 100.0, 1.0).with_doc("How fast."),
            ParamSpec::int("width", 4, 9, 5).fixed(),
            ParamSpec::bool("walls", true),
            ParamSpec::choice("ways", &["4", "six"], 1),
        ];
        assert_eq!((greeting.params, greeting.version), (expected.into(), "3".into()));
        assert_eq!(greeting.choices[3], ["4", "\"six\""]);
        assert_eq!(greeting.metrics, [MetricSpec::new("a", ""), MetricSpec::new("b", "").at_least(0.0)]);
    }

    #[test]
    fn mistakes_are_named() {
        for (from, to, expected) in [
            ("1.0", "2", "only version 1"),
            ("\"int\"", "\"integer\"", "`width` has an unknown `type`"),
            ("4.0", "4.5", "is an int, but its range is 4.5..9"),
            ("5.0", "50", "width=50 is outside its range 4..9"),
            ("0.01", "0", "log scale"),
            ("\"walls\"", "\"rate\"", "`params` has `rate` twice"),
            ("\"a\"", "\"seed\"", "cannot be called `seed`"),
        ] {
            assert_refused(parsed(&GOOD.replacen(from, to, 1)), expected);
        }
        assert_says(&parsed(&GOOD.replace("fixed", "fixd")).unwrap().warnings, "did you mean `fixed`?");
    }

    proptest! {
        #![proptest_config(seeded())]
        #[test]
        fn reading_never_panics(text in damaged_text(GOOD)) {
            prop_assert!(parsed(&text).unwrap_or_default().params.iter().all(|spec| spec.validate().is_ok()));
        }
    }
}
