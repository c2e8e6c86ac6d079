//! Arguments that are written down, in a table of TOML or in a report's `inputs`.

use pcgkit_core::bail_option;
use serde_json::{Map, Value as Json};

use super::arguments::name_of;
use super::{Arguments, Definition, place_in_table};
use crate::Result;
use crate::io::config::Node;
use crate::source::settings;

/// A table must not choose another file than its own, nor overwrite a baseline.
const NOT_IN_TABLES: [&str; 2] = ["config", "bless"];
/// An override of one of these adds to the table's values, where any other replaces them.
const ADDED_TO: [&str; 2] = ["set", "metric-option"];

impl Arguments {
    /// The arguments under the keys of `inputs`, apart from the `ignored` ones.
    pub fn from_inputs(definition: Definition, inputs: &Map<String, Json>, ignored: &[&str]) -> Result<Self> {
        let mut arguments = Self::new(definition);
        let mut positionals = Vec::new();
        for (key, value) in inputs.iter().filter(|(key, _)| !ignored.contains(&key.as_str())) {
            let index = arguments.find(key, ignored)?.get_index();
            let texts = texts_of_value(key, value)?;
            if let Some(index) = index {
                positionals.push((index, texts));
                continue;
            }
            for text in texts {
                arguments.add(key, &text)?;
            }
        }
        // The values of one key may fill several places, as `sources` fills `reference` and `candidates`.
        positionals.sort_by_key(|(index, _)| *index);
        if let [(index, _)] = &mut positionals[..]
            && inputs.contains_key("sources")
        {
            *index = 1;
        }
        for (expected_index, (index, texts)) in (1..).zip(positionals) {
            // A value that comes after a gap would silently take the missing one's place.
            if index != expected_index {
                let name = arguments.positionals().nth(index.min(expected_index) - 1).map_or("source", name_of);
                bail_option!("command", "`{}` needs the key `{name}` once", definition.name);
            }
            for text in texts {
                arguments.add_positional(&text)?;
            }
        }
        Ok(arguments)
    }

    /// The arguments in a table, with errors that point into its file. The caller reads `own_keys` itself.
    pub fn from_table(
        definition: Definition,
        table: &Node,
        own_keys: &[&str],
        overrides: &Map<String, Json>,
    ) -> Result<Self> {
        let known = Self::new(definition);
        let mut inputs = Map::new();
        for entry in table.entries()?.iter().filter(|entry| !own_keys.contains(&entry.key.as_str())) {
            if NOT_IN_TABLES.contains(&entry.key.as_str()) {
                let message = format_args!("`{}` can be given only on the command line", entry.key);
                return Err(entry.key_place.error(message));
            }
            let key = entry.key.replace('_', "-");
            known.find(&key, own_keys).map_err(|error| entry.key_place.error(error))?;
            if inputs.insert(key, entry.json()).is_some() {
                return Err(entry.key_place.error("this option is given twice"));
            }
        }
        let arguments = override_inputs(inputs, overrides).and_then(|all| Self::from_inputs(definition, &all, &[]));
        arguments.map_err(|error| place_in_table(error, table))
    }
}

fn override_inputs(mut inputs: Map<String, Json>, overrides: &Map<String, Json>) -> Result<Map<String, Json>> {
    for (key, value) in overrides {
        let merged = match inputs.get(key) {
            Some(own) if ADDED_TO.contains(&key.as_str()) => {
                [texts_of_value(key, own)?, texts_of_value(key, value)?].concat().into()
            }
            _ => value.clone(),
        };
        inputs.insert(key.clone(), merged);
    }
    Ok(inputs)
}

/// A value as it would be typed, once for each time that its option is given. A table stands for `NAME=VALUE`s.
fn texts_of_value(key: &str, value: &Json) -> Result<Vec<String>> {
    let text_of = |value: &Json| match value {
        Json::String(text) => Ok(text.clone()),
        Json::Number(_) | Json::Bool(_) => Ok(value.to_string()),
        _ => bail_option!(key, "`{key}` must be a value or a list of values"),
    };
    let setting_of = |(name, value): (&String, &Json)| {
        let text = text_of(value)?;
        // Only `set` takes several settings in one text, and so needs quotes around a comma.
        Ok(if key == "set" { settings::join(&[(name.clone(), text)]) } else { format!("{name}={text}") })
    };
    match value {
        Json::Array(items) => items.iter().map(text_of).collect(),
        Json::Object(entries) => entries.iter().map(setting_of).collect(),
        single => Ok(vec![text_of(single)?]),
    }
}
