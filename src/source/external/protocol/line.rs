//! Telling a worker's replies from its log output.

use pcgkit_core::words;
use serde_json::{Map, Value as Json};

use crate::io::{excerpt, json};
use crate::kinds::product::ReportedValue;
use crate::kinds::read::Readable;
use crate::{Result, bail};

/// The keys of a reply.
pub type Reply = Map<String, Json>;

/// The keys of structured logs, and of a request that was printed for debugging.
const LOG_KEYS: [&str; 6] = ["msg", "message", "log", "event", "debug", "params"];

#[derive(Debug, PartialEq)]
pub enum Line {
    Log,
    Reply(u64, Reply),
    /// It is meant as a reply, and this is wrong with it.
    Malformed(String),
}

/// The end of a line, from its first `{`.
pub struct LineEnd {
    /// `None` if it is no valid JSON.
    pub object: Option<Reply>,
    /// Whether it is the whole line. A progress bar may have left text in front.
    pub is_alone: bool,
}

pub fn object_in(line: &str) -> Option<LineEnd> {
    let (before, text) = line.split_at(line.find('{')?);
    let object = match json::parse(text) {
        Ok(Json::Object(object)) => Some(object),
        _ => None,
    };
    Some(LineEnd { object, is_alone: before.trim_start_matches('\u{feff}').trim().is_empty() })
}

/// The keys of which a reply must have one.
fn answer_keys() -> impl Iterator<Item = &'static str> {
    Readable::by_reply_key().map(|(key, _)| key).chain(["file", "metrics", "error"])
}

/// `is_awaited` tells the ids of the requests that have no reply yet.
pub fn classify(line: &str, is_awaited: impl Fn(u64) -> bool) -> Line {
    let Some(LineEnd { object, is_alone }) = object_in(line) else { return Line::Log };
    let Some(object) = object else {
        return if is_alone && line.contains("\"id\"") {
            Line::Malformed("is not valid JSON".into())
        } else if is_alone && line.trim() == "{" {
            Line::Malformed("spans several lines".into())
        } else {
            Line::Log
        };
    };
    let id = object.get("id").and_then(whole_number);
    let is_answer = answer_keys().any(|key| object.contains_key(key));
    if is_answer
        && let Some(id) = id
        && (is_alone || is_awaited(id))
    {
        Line::Reply(id, object)
    } else if !is_alone || LOG_KEYS.iter().any(|&key| object.contains_key(key)) {
        Line::Log
    } else if id.is_some_and(is_awaited) {
        Line::Malformed(format!("has none of {}", words::list(answer_keys().map(|key| format!("`{key}`")))))
    } else if is_answer {
        Line::Malformed("lacks the request's `id`".into())
    } else {
        Line::Log
    }
}

/// Some JSON libraries know only floats, and some programs only text.
fn whole_number(id: &Json) -> Option<u64> {
    let number = id.as_f64().or_else(|| id.as_str()?.parse().ok())?;
    if number >= 0.0 && number.fract() == 0.0 { Some(number as u64) } else { None }
}

/// The reply's metrics, or else its error.
pub fn metrics_of(reply: &mut Reply) -> Result<Vec<ReportedValue>> {
    match reply.get("error") {
        None | Some(Json::Null | Json::Bool(false)) => {}
        Some(error) => {
            let text = json::plain_text(error);
            bail!("it replied with the error: {}", &text[..text.floor_char_boundary(2000)])
        }
    }
    let number = |(name, value): (String, Json)| match value {
        Json::Null | Json::Number(_) => Ok(ReportedValue { name, value: value.as_f64() }),
        Json::Bool(flag) => Ok(ReportedValue { name, value: Some(f64::from(flag)) }),
        _ => bail!("its metric {} is {}, not a number or null", excerpt(&name), excerpt(&value.to_string())),
    };
    match reply.get_mut("metrics").map(Json::take) {
        None | Some(Json::Null) => Ok(Vec::new()),
        Some(Json::Object(metrics)) => metrics.into_iter().map(number).collect(),
        Some(_) => bail!("`metrics` in its reply must be an object of names and numbers"),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::io::testing::{assert_refused, damaged_text, seeded};

    fn seen(line: &str) -> Line {
        classify(line, |id| id == 7)
    }

    fn metrics(line: &str) -> Result<Vec<ReportedValue>> {
        let Line::Reply(7, mut reply) = seen(line) else { bail!("no reply") };
        metrics_of(&mut reply)
    }

    #[test]
    fn replies_are_found_however_a_language_writes_them() {
        for line in [
            "\u{feff}{\"id\": 7.0, \"metrics\": {\"a\": 1, \"b\": null}}\r",
            r#"{"metrics": {"a": true, "b": NaN}, "error": null, "id": "7"}"#,
            r#"working...{"id":7,"metrics":{"a":1e0,"b":-Infinity}}"#,
        ] {
            let expected =
                [("a", Some(1.0)), ("b", None)].map(|(name, value)| ReportedValue { name: name.into(), value });
            assert_eq!(metrics(line).unwrap(), expected, "{line}");
        }
        assert_refused(metrics(r#"{"id":7,"metrics":{"a":"1"}}"#), "not a number or null");
    }

    #[test]
    fn logs_are_skipped_even_if_they_look_like_json() {
        for line in [
            "",
            "Godot Engine v3.2",
            "{'id': 7, 'seed': 1}",
            r#"{"id":7,"seed":1,"params":{}}"#,
            r#"{"id":7,"msg":"working"}"#,
            r#"{"file":"gen.py","message":"slow"}"#,
            r#"{"id":99,"name":"a room"}"#,
            r#"sent {"id":6,"rows":["."]}"#,
        ] {
            assert_eq!(seen(line), Line::Log, "{line}");
        }
    }

    #[test]
    fn a_broken_reply_is_not_taken_for_a_log() {
        for line in [r#"{"id":7,"rows":["."#, r#"{"id":7,"row":["."]}"#, r#"{"rows":["."]}"#, "{"] {
            assert!(matches!(seen(line), Line::Malformed(_)), "{line}");
        }
    }

    proptest! {
        #![proptest_config(seeded())]
        #[test]
        fn reading_never_panics(line in damaged_text(r#"{"id":7,"metrics":{"a":0.5},"error":null}"#)) {
            prop_assert!(metrics(&line).unwrap_or_default().iter().all(|one| one.value.is_none_or(f64::is_finite)));
        }
    }
}
