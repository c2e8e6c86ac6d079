//! Telling a worker's replies from its log output.

use serde_json::{Map, Value as Json};

use crate::io::{excerpt, json};
use crate::{Result, bail};

/// The keys of a reply.
pub type Reply = Map<String, Json>;

const ANSWER_KEYS: [&str; 5] = ["rows", "grid", "file", "metrics", "error"];
/// The keys of structured logs, and of a request that was printed for debugging.
const LOG_KEYS: [&str; 6] = ["msg", "message", "log", "event", "debug", "params"];

#[derive(Debug, PartialEq)]
pub enum Line {
    Log,
    Reply(u64, Reply),
    /// It is meant as a reply, and this is wrong with it.
    Malformed(&'static str),
}

/// The JSON object that ends the line, and whether it also starts it. A progress bar may have left text in front.
pub fn object_in(line: &str) -> Option<(Option<Reply>, bool)> {
    let (before, text) = line.split_at(line.find('{')?);
    let object = match json::parse(text) {
        Ok(Json::Object(object)) => Some(object),
        _ => None,
    };
    Some((object, before.trim_start_matches('\u{feff}').trim().is_empty()))
}

/// `is_awaited` tells the ids of the requests that have no reply yet.
pub fn classify(line: &str, is_awaited: impl Fn(u64) -> bool) -> Line {
    let (object, is_alone) = match object_in(line) {
        Some((Some(object), is_alone)) => (object, is_alone),
        Some((None, true)) if line.contains("\"id\"") => return Line::Malformed("is not valid JSON"),
        Some((None, true)) if line.trim() == "{" => return Line::Malformed("spans several lines"),
        _ => return Line::Log,
    };
    let has_any = |keys: &[&str]| keys.iter().any(|&key| object.contains_key(key));
    let is_answer = has_any(&ANSWER_KEYS);
    match object.get("id").map(whole_number) {
        Some(Some(id)) if is_answer && (is_alone || is_awaited(id)) => Line::Reply(id, object),
        _ if !is_alone || has_any(&LOG_KEYS) => Line::Log,
        Some(Some(id)) if is_awaited(id) => {
            Line::Malformed("has none of `rows`, `grid`, `file`, `metrics` and `error`")
        }
        _ if is_answer => Line::Malformed("lacks the request's `id`"),
        _ => Line::Log,
    }
}

/// Some JSON libraries know only floats, and some programs only text.
fn whole_number(id: &Json) -> Option<u64> {
    let number = id.as_f64().or_else(|| id.as_str()?.parse().ok())?;
    (number >= 0.0 && number.fract() == 0.0).then_some(number as u64)
}

/// The reply's metrics, with `None` for undefined, or else the reply's error.
pub fn metrics_of(reply: &mut Reply) -> Result<Vec<(String, Option<f64>)>> {
    match reply.get("error") {
        None | Some(Json::Null | Json::Bool(false)) => {}
        Some(error) => {
            let text = error.as_str().map_or_else(|| error.to_string(), Into::into);
            bail!("it replied with the error: {}", &text[..text.floor_char_boundary(2000)])
        }
    }
    let number = |(name, value): (String, Json)| match value {
        Json::Null | Json::Number(_) => Ok((name, value.as_f64())),
        Json::Bool(flag) => Ok((name, Some(f64::from(flag)))),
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

    fn metrics(line: &str) -> Result<Vec<(String, Option<f64>)>> {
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
            assert_eq!(metrics(line).unwrap(), [("a".into(), Some(1.0)), ("b".into(), None)], "{line}");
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
            prop_assert!(metrics(&line).unwrap_or_default().iter().all(|(_, value)| value.is_none_or(f64::is_finite)));
        }
    }
}
