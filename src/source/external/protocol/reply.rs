//! The keys of a reply, other than its content.

use pcgkit_core::{suggest, words};
use serde_json::{Map, Value as Json};

use crate::io::{excerpt, json, some_of};
use crate::kinds::product::ReportedValue;
use crate::kinds::read::Readable;
use crate::source::external::fault::Fault;
use crate::{Result, Status, bail};

/// The keys of a reply.
pub type Reply = Map<String, Json>;

/// A reply may repeat these.
pub(super) const REQUEST_KEYS: [&str; 4] = ["id", "seed", "params", "picture"];
/// The keys of structured logs, and of a request that was printed for debugging.
pub(super) const LOG_KEYS: [&str; 6] = ["msg", "message", "log", "event", "debug", "params"];
const LONGEST_TEXT: usize = 2000;

/// The keys of which a reply must have one.
pub(super) fn answer_keys() -> impl Iterator<Item = &'static str> {
    Readable::by_reply_key().map(|(key, _)| key).chain(["file", "metrics", "error"])
}

fn known_keys() -> impl Iterator<Item = &'static str> {
    REQUEST_KEYS.into_iter().chain(answer_keys()).chain(["warning"]).chain(further_keys())
}

/// The keys that may stand beside content.
fn further_keys() -> impl Iterator<Item = &'static str> {
    Readable::all().flat_map(|readable| readable.reader.further_reply_keys()).copied()
}

/// The keys of a reply that mean nothing.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct UnknownKeys {
    names: Vec<String>,
    is_beside_metrics: bool,
}

impl UnknownKeys {
    pub fn of(reply: &Reply) -> Self {
        let names: Vec<String> = reply.keys().filter(|key| known_keys().all(|known| known != *key)).cloned().collect();
        Self { is_beside_metrics: !names.is_empty() && reply.contains_key("metrics"), names }
    }

    pub fn is_empty(&self) -> bool {
        self.names.is_empty()
    }

    /// Whether one may well have been meant as content, as a metric, or as a key that is spelt much like it.
    pub fn may_be_mistake(&self) -> bool {
        self.is_beside_metrics || self.suggestion().is_some()
    }

    fn suggestion(&self) -> Option<&'static str> {
        let meaningful = || answer_keys().chain(["picture", "warning"]).chain(further_keys());
        self.names.iter().find_map(|name| suggest::nearest(name, meaningful()))
    }

    fn listed(&self) -> String {
        let noun = if self.names.len() == 1 { "key" } else { "keys" };
        format!("the unknown {noun} {}", some_of(self.names.iter().map(|name| excerpt(name)), 5))
    }

    /// What to say of a reply that is used without them.
    pub fn remark(&self) -> String {
        let way_out = match self.suggestion() {
            Some(key) => format!("did you mean `{key}`?"),
            None => "numbers go under `metrics`, and a level under `rows` or `grid`".into(),
        };
        format!("pcgkit passes over {} in its replies; {way_out}", self.listed())
    }
}

/// The first unknown keys of a worker's that may be a mistake.
#[derive(Default)]
pub struct MistakenKeys {
    mistaken: Option<UnknownKeys>,
    /// The latest that are none, since judging them for each reply would be slow.
    harmless: UnknownKeys,
}

impl MistakenKeys {
    pub fn add(&mut self, keys: UnknownKeys) {
        if self.mistaken.is_some() || keys == self.harmless {
            return;
        }
        if keys.may_be_mistake() {
            self.mistaken = Some(keys);
        } else {
            self.harmless = keys;
        }
    }

    pub fn warning(&self, name: &str) -> Option<String> {
        Some(format!("{name}: {}", self.mistaken.as_ref()?.remark()))
    }
}

/// The fault of a reply that has no key for an answer.
pub(super) fn no_answer_in(reply: &Reply) -> Fault {
    let needed = words::list(answer_keys().map(|key| format!("`{key}`")));
    let unknown = UnknownKeys::of(reply);
    if unknown.is_empty() {
        return Fault::new(Status::Error, format!("its reply has none of {needed}"));
    }
    let hint = unknown.suggestion().map(|key| format!("; did you mean `{key}`?")).unwrap_or_default();
    let message = format!("its reply has {}, and none of {needed}{hint}", unknown.listed());
    Fault { is_misunderstanding: true, ..Fault::new(Status::Error, message) }
}

/// The reply's metrics, each with the warning that names it, or else its error.
pub fn metrics_of(reply: &mut Reply) -> Result<Vec<ReportedValue>> {
    if let Some(error) = reply.get("error").filter(|error| is_given(error)) {
        bail!("it replied with the error: {}", shortened(error));
    }
    let metrics = match reply.get_mut("metrics").map(Json::take) {
        None | Some(Json::Null) => return Ok(Vec::new()),
        Some(Json::Object(metrics)) => metrics,
        Some(_) => bail!("`metrics` in its reply must be an object of names and numbers"),
    };
    let warnings = reply.get("warning");
    let mut reported = Vec::with_capacity(metrics.len());
    for (name, value) in metrics {
        let texts = texts_in(&value);
        let value = match value {
            Json::Null | Json::Number(_) => value.as_f64(),
            Json::Bool(flag) => Some(f64::from(flag)),
            _ if texts.is_some() => None,
            _ => bail!(
                "its metric {} is {}, not a number or null, a word or a list of words",
                excerpt(&name),
                excerpt(&value.to_string())
            ),
        };
        let warning = warnings.and_then(|warnings| warning_text(warnings.get(&name)?));
        reported.push(ReportedValue { name, value, texts, warning });
    }
    Ok(reported)
}

/// A text or a list of them. A fraction in quotes is a slip, and no category.
fn texts_in(value: &Json) -> Option<Vec<String>> {
    let text = |item: &Json| {
        item.as_str()
            .map(str::trim)
            .filter(|text| !text.contains('.') || text.parse::<f64>().is_err())
            .map(String::from)
    };
    let texts: Vec<String> =
        value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().map(text).collect::<Option<_>>()?;
    if value == "" { Some(Vec::new()) } else { Some(texts) }
}

/// The part of a reply's warning that is for none of its `metrics` in particular.
pub fn whole_warning(reply: &Reply, metrics: &[ReportedValue]) -> Option<String> {
    match reply.get("warning")? {
        Json::Object(by_metric) => {
            let mut others = by_metric.iter().filter(|(name, _)| ReportedValue::find(metrics, name).is_none());
            others.find_map(|(name, text)| Some(format!("{}: {}", excerpt(name), warning_text(text)?)))
        }
        text => warning_text(text),
    }
}

fn warning_text(value: &Json) -> Option<String> {
    if is_given(value) && value != "" { Some(shortened(value)) } else { None }
}

fn is_given(value: &Json) -> bool {
    !matches!(value, Json::Null | Json::Bool(false))
}

fn shortened(value: &Json) -> String {
    let mut text = json::plain_text(value);
    text.truncate(text.floor_char_boundary(LONGEST_TEXT));
    text
}
