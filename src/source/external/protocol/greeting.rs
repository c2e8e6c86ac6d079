//! What a worker says of itself before the first request.

use std::borrow::Cow;
use std::collections::HashSet;

use serde_json::Value as Json;

use crate::io::declared::{self, Fields};
use crate::io::excerpt;
use crate::io::json::{given, plain_text, text_at};
use crate::{MetricSpec, ParamSpec, Result, bail};

const KEYS: [&str; 8] = ["pcgkit", "name", "version", "doc", "params", "metrics", "legend", "game"];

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
    pub game: Option<Json>,
    /// Whether its line was all ASCII.
    pub is_ascii: bool,
    /// Keys that mean nothing. They are no error, since a later version may add some.
    pub warnings: Vec<String>,
}

impl Greeting {
    pub fn parse(object: &Fields) -> Result<Self> {
        if object.get("pcgkit").and_then(Json::as_f64) != Some(1.0) {
            bail!("this pcgkit speaks only version 1 of the protocol, `\"pcgkit\": 1`");
        }
        let about: Vec<String> = ["name", "doc"].iter().filter_map(|key| given(object, key).map(plain_text)).collect();
        let mut greeting = Self {
            about: about.join(": "),
            version: text_at(object, "version"),
            legend: given(object, "legend").cloned(),
            game: given(object, "game").cloned(),
            ..Self::default()
        };
        let warnings = &mut greeting.warnings;
        declared::warn_of_unknown_keys(object, &KEYS, warnings);
        for Declaration { name, fields } in declarations(object, "params")? {
            greeting.params.push(declared::param(&name, &fields, warnings)?);
            let values = given(&fields, "values").and_then(Json::as_array);
            greeting.choices.push(values.into_iter().flatten().map(Json::to_string).collect());
        }
        for Declaration { name, fields } in declarations(object, "metrics")? {
            greeting.metrics.push(declared::metric(&name, &fields, warnings)?);
        }
        Ok(greeting)
    }

    /// A name or a choice for a request. A worker that escapes all but ASCII may not read its input as UTF-8, so it is
    /// sent the same escapes.
    pub fn spell<'a>(&self, json: &'a str) -> Cow<'a, str> {
        if !self.is_ascii || json.is_ascii() {
            return json.into();
        }
        let escape = |unit: u16| match u8::try_from(unit) {
            Ok(byte) if byte.is_ascii() => char::from(byte).to_string(),
            _ => format!("\\u{unit:04x}"),
        };
        json.encode_utf16().map(escape).collect()
    }
}

/// One parameter or metric of a greeting.
struct Declaration {
    name: String,
    fields: Fields,
}

/// A list of names or of objects with a `name`, or else one object whose keys are the names.
fn declarations(object: &Fields, key: &str) -> Result<Vec<Declaration>> {
    let in_list = |item: &Json| {
        let name = item.get("name").unwrap_or(item).as_str()?;
        Some(Declaration { name: name.into(), fields: item.as_object().cloned().unwrap_or_default() })
    };
    let in_object =
        |(name, item): (&String, &Json)| Some(Declaration { name: name.clone(), fields: item.as_object()?.clone() });
    let items: Option<Vec<Declaration>> = match given(object, key) {
        None => Some(Vec::new()),
        Some(Json::Array(items)) => items.iter().map(in_list).collect(),
        Some(Json::Object(items)) => items.iter().map(in_object).collect(),
        Some(_) => None,
    };
    let Some(items) = items else { bail!("`{key}` must be a list of objects that each have a `name`") };
    let mut seen = HashSet::new();
    for item in &items {
        if !seen.insert(&item.name) {
            bail!("`{key}` has {} twice", excerpt(&item.name));
        }
    }
    Ok(items)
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
        assert_eq!(greeting.params, expected);
        assert_eq!(greeting.version, "3");
        assert_eq!(greeting.choices[3], ["4", "\"six\""]);
        assert_eq!(greeting.metrics, [MetricSpec::new("a", ""), MetricSpec::new("b", "").at_least(0.0)]);
    }

    #[test]
    fn a_worker_that_writes_ascii_is_sent_ascii() {
        let choice = "\"forêt 🌲\"";
        assert_eq!(Greeting::default().spell(choice), choice);
        let escaped = Greeting { is_ascii: true, ..Greeting::default() }.spell(choice);
        assert!(escaped.is_ascii());
        assert_eq!(serde_json::from_str::<String>(&escaped).unwrap(), "forêt 🌲");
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
