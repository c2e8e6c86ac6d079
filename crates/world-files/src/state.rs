//! A world as a file: all that is needed to go on, by name, so that it can be edited and the design can change.

#![allow(missing_docs, reason = "each field is the key of its name, as the manual describes it")]

use std::collections::BTreeMap;

use pcgkit_core::{Error, Result, bail};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Terms;

pub const VERSION: u32 = 1;

/// Where a world's design and landscape came from. Whoever reads files gives these their meaning.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Origin {
    /// A preset's name or a design file.
    pub world: String,
    /// The landscape, where it is not the design's own.
    #[serde(default)]
    pub terrain: Option<String>,
    /// The parameters that were set over the design's.
    #[serde(default)]
    pub set: BTreeMap<String, String>,
}

/// A saved world.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct State {
    pub version: u32,
    /// Where its design and landscape came from.
    pub origin: Origin,
    /// The seed of the generations to come.
    pub seed: u64,
    pub generation: u32,
    pub next_id: u32,
    pub settlements: Vec<SavedSettlement>,
    pub saved_under: Outline,
    pub history: Vec<Record>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SavedSettlement {
    pub id: u32,
    pub name: Option<String>,
    pub prototype: String,
    pub x: f64,
    pub y: f64,
    #[serde(default)]
    pub pinned: bool,
    #[serde(default)]
    pub locked: bool,
    pub districts: Vec<String>,
    #[serde(default)]
    pub relations: Vec<SavedRelation>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SavedRelation {
    pub kind: String,
    pub to: u32,
}

/// Enough of the design to tell a change of design from a slip in an edited state.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Outline {
    pub landscape: String,
    pub counts: BTreeMap<String, usize>,
    pub districts: Vec<String>,
    pub relations: Vec<String>,
}

/// The fitness of a world's settlements at the end of one generation.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Record {
    /// 0 is the placement.
    pub generation: u32,
    /// The mean fitness.
    pub mean: f64,
    /// The lowest.
    pub min: f64,
    /// The highest.
    pub max: f64,
    /// The mean of each term.
    pub terms: Terms,
}

impl State {
    /// Reads the JSON that [`State::to_json`] wrote, or that someone has edited since.
    pub fn parse(text: &str) -> Result<Self> {
        let text = text.trim_start_matches('\u{feff}');
        let json: Value = serde_json::from_str(text).map_err(|error| Error::new(error).context("not JSON"))?;
        let has_state_keys = json.get("settlements").is_some() || json.get("origin").is_some();
        let version = match json.get("version") {
            Some(version) if has_state_keys => version,
            _ => bail!("this is not the state of a world; that is the file populate-state.json"),
        };
        if version.as_f64() != Some(VERSION.into()) {
            bail!("this pcgkit reads states of version {VERSION}, not {version}");
        }
        // Unlike the parsed value, the text gives an error its line and column.
        serde_json::from_str(text).map_err(Error::new)
    }

    /// The state, if these bytes are just as [`State::to_json`] gave them. Other bytes are not parsed.
    pub fn recognise(bytes: &[u8]) -> Option<Self> {
        let start = format!("{{\n  \"version\": {VERSION},\n  \"origin\": ");
        if bytes.starts_with(start.as_bytes()) { serde_json::from_str(str::from_utf8(bytes).ok()?).ok() } else { None }
    }

    /// JSON with a line for each settlement and each generation, to be easy to edit and to compare.
    pub fn to_json(&self) -> String {
        let Value::Object(keys) = serde_json::json!(self) else { unreachable!("a struct is an object") };
        let entries = keys.iter().map(|(key, value)| match value.as_array().filter(|items| !items.is_empty()) {
            Some(items) => {
                let lines: Vec<String> = items.iter().map(|item| format!("    {item}")).collect();
                format!("  \"{key}\": [\n{}\n  ]", lines.join(",\n"))
            }
            None => format!("  \"{key}\": {value}"),
        });
        format!("{{\n{}\n}}\n", entries.collect::<Vec<_>>().join(",\n"))
    }
}
