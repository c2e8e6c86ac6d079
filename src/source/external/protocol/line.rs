//! Telling a worker's replies from its log output.

use serde_json::Value as Json;

use super::reply::{LOG_KEYS, REQUEST_KEYS, Reply, answer_keys};
use crate::io::json;
use crate::kinds::read::Readable;

#[derive(Debug, PartialEq)]
pub enum Line {
    Log,
    Reply(u64, Reply),
    /// It is meant as a reply, and this is wrong with it.
    Malformed(&'static str),
    /// It is meant as the reply to an open request, but has no key that holds an answer.
    NoAnswer(Reply),
    /// It may be a log, or a reply with the wrong keys.
    Doubtful(Reply),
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

/// `is_awaited` tells the ids of the requests that have no reply yet.
pub fn classify(line: &str, is_awaited: impl Fn(u64) -> bool) -> Line {
    let Some(LineEnd { object, is_alone }) = object_in(line) else { return Line::Log };
    let Some(object) = object else {
        return if is_alone && line.contains("\"id\"") {
            Line::Malformed("is not valid JSON")
        } else if is_alone && line.trim() == "{" {
            Line::Malformed("spans several lines")
        } else {
            Line::Log
        };
    };
    let id = object.get("id").and_then(whole_number);
    // A log line may well have a `text`, so the keys of other content than grids count only for an open request.
    let is_of_other_kind =
        |key: &str| Readable::by_reply_key().any(|(own, readable)| own == key && !readable.is_assumed());
    let is_open_answer =
        id.is_some_and(&is_awaited) && !LOG_KEYS.iter().any(|&key| key != "params" && object.contains_key(key));
    let is_answer = answer_keys().any(|key| object.contains_key(key) && (is_open_answer || !is_of_other_kind(key)));
    if is_answer
        && let Some(id) = id
        && (is_alone || is_awaited(id))
    {
        return Line::Reply(id, object);
    }
    let is_for_open_request = id.is_some_and(is_awaited);
    let may_be_log = !is_alone || LOG_KEYS.iter().any(|&key| object.contains_key(key));
    let says_more_than_request = object.keys().any(|key| !REQUEST_KEYS.contains(&key.as_str()));
    let has_list = is_alone && id.is_none() && !is_answer && object.values().any(Json::is_array);
    if !may_be_log && is_for_open_request {
        Line::NoAnswer(object)
    } else if !may_be_log && is_answer {
        Line::Malformed("lacks the request's `id`")
    } else if (is_for_open_request && says_more_than_request)
        || has_list
        || (is_alone && object.get("graph").is_some_and(Json::is_object))
    {
        Line::Doubtful(object)
    } else {
        Line::Log
    }
}

/// Some JSON libraries know only floats, and some programs only text.
fn whole_number(id: &Json) -> Option<u64> {
    let number = id.as_f64().or_else(|| id.as_str()?.parse().ok())?;
    if number >= 0.0 && number.fract() == 0.0 { Some(number as u64) } else { None }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::super::metrics_of;
    use super::*;
    use crate::io::testing::{assert_refused, damaged_text, seeded};
    use crate::kinds::product::ReportedValue;
    use crate::{Result, bail};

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
            let expected = [("a", Some(1.0)), ("b", None)].map(|(name, value)| ReportedValue {
                texts: None,
                name: name.into(),
                value,
                warning: None,
            });
            assert_eq!(metrics(line).unwrap(), expected, "{line}");
        }
        assert_refused(metrics(r#"{"id":7,"metrics":{"a":"1.5"}}"#), "not a number or null");
    }

    #[test]
    fn logs_are_skipped_even_if_they_look_like_json() {
        for line in [
            "",
            "Godot Engine v3.2",
            "{'id': 7, 'seed': 1}",
            r#"{"id":7,"seed":1,"params":{}}"#,
            r#"{"file":"gen.py","message":"slow"}"#,
            r#"{"id":99,"name":"a room"}"#,
            r#"sent {"id":6,"rows":["."]}"#,
        ] {
            assert_eq!(seen(line), Line::Log, "{line}");
        }
    }

    #[test]
    fn a_broken_reply_is_not_taken_for_a_log() {
        for line in [r#"{"id":7,"rows":["."#, r#"{"rows":["."]}"#, "{"] {
            assert!(matches!(seen(line), Line::Malformed(_)), "{line}");
        }
        assert!(matches!(seen(r#"{"id":7,"row":["."]}"#), Line::NoAnswer(_)));
    }

    #[test]
    fn a_line_that_could_be_a_log_or_a_reply_is_doubtful() {
        for line in [r#"{"id":7,"msg":"working"}"#, r#"{"id":7,"params":{},"level":"."}"#, r#"{"level":["."]}"#] {
            assert!(matches!(seen(line), Line::Doubtful(_)), "{line}");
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
