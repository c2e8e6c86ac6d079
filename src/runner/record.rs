//! The record of a run: a report's `inputs`, the command line that repeats it, and the name of its default folder.
//!
//! All three are read off the command's declaration, so no option can be forgotten.

use std::any::TypeId;
use std::path::PathBuf;
use std::time::Duration;

use clap::Arg;
use serde_json::{Map, Value as Json};

use super::Arguments;
use super::arguments::{is_list, name_of};
use crate::commands::shared::values;
use crate::io::write::safe_name;
use crate::report::Report;
use crate::sample::SeedRange;
use crate::source::settings::{self, shell_word};

const LONGEST_NAME: usize = 64;

impl Arguments {
    /// Every option that has a value, defaults included.
    pub fn inputs(&self) -> Map<String, Json> {
        self.recorded(self.options().filter(|option| !self.texts_of(option).is_empty()))
    }

    /// The options that are not at their defaults.
    pub fn changed_inputs(&self) -> Map<String, Json> {
        self.recorded(self.options().filter(|option| self.is_changed(option)))
    }

    /// What a shell would be given to do the same.
    pub fn command_line(&self) -> String {
        let mut words = vec!["pcgkit".to_owned(), self.definition.name.to_owned()];
        words.extend(self.positional_texts().iter().map(|text| shell_word(text)));
        for option in self.options().filter(|option| !option.is_positional() && self.is_changed(option)) {
            let name = name_of(option);
            for text in self.texts_of(option) {
                if !option.get_action().takes_values() {
                    words.push(format!("--{name}"));
                } else if text.starts_with('-') {
                    words.push(format!("--{name}={}", shell_word(&text)));
                } else {
                    words.push(format!("--{name} {}", shell_word(&text)));
                }
            }
        }
        words.join(" ")
    }

    /// Writes into a report how it was asked for.
    pub fn sign(&self, report: &mut Report) {
        report.command = self.definition.name.into();
        report.outputs = self.definition.outputs;
        report.inputs = self.inputs();
        report.command_line = self.command_line();
        if report.title.is_empty() {
            report.title = format!("{} {}", report.command, self.positional_texts().join(", ")).trim_end().into();
        }
    }

    /// `reports/COMMAND-SOURCE-PARAM-METRIC`, with a hash if that does not say all that was asked for.
    pub fn default_folder(&self) -> PathBuf {
        let naming = self.definition.naming;
        let changed = self.changed_inputs();
        let mut name = safe_name(self.definition.name);
        let mut says_all = changed.keys().all(|option| naming.contains(&option.as_str()));
        for option in naming.iter().filter_map(|&wanted| self.options().find(|option| name_of(option) == wanted)) {
            for text in self.texts_of(option) {
                let word = naming_word(&text);
                says_all &= word == text && !word.contains('-');
                name = safe_name(&format!("{name}-{word}"));
            }
        }
        if !says_all || name.len() > LONGEST_NAME {
            name.truncate(LONGEST_NAME);
            let record: String = changed.iter().map(|(option, value)| format!("{option}={value};")).collect();
            name = format!("{}-{:06x}", name.trim_end_matches('-'), hash(&record) >> 40);
        }
        PathBuf::from("reports").join(name)
    }

    pub(super) fn is_changed(&self, option: &Arg) -> bool {
        let defaults: Vec<String> =
            option.get_default_values().iter().map(|text| text.to_string_lossy().into()).collect();
        to_json(option, &self.texts_of(option)) != to_json(option, &defaults)
    }

    fn recorded<'a>(&self, options: impl Iterator<Item = &'a Arg>) -> Map<String, Json> {
        options.map(|option| (name_of(option).into(), to_json(option, &self.texts_of(option)))).collect()
    }

    fn positional_texts(&self) -> Vec<String> {
        self.positionals().flat_map(|option| self.texts_of(option)).collect()
    }
}

/// The part of a value that goes into a folder's name. A source's settings and a range are left to the hash.
fn naming_word(text: &str) -> String {
    let head = settings::split(text).map_or(text, |(head, _)| head);
    let path = head.split('=').next().unwrap_or(head).trim_end_matches(['/', '\\']);
    safe_name(path.rsplit(['/', '\\']).next().unwrap_or(path))
}

/// An option's texts as JSON: a list if it can repeat, and null if it has no value.
fn to_json(option: &Arg, texts: &[String]) -> Json {
    let mut values = texts.iter().map(|text| value_to_json(option, text));
    if is_list(option) { values.collect() } else { values.next().unwrap_or_default() }
}

/// Numbers and switches are recorded as such, and all else as text.
fn value_to_json(option: &Arg, text: &str) -> Json {
    let value_type = option.get_value_parser().type_id();
    if value_type == TypeId::of::<usize>()
        && let Ok(count) = values::whole(text)
    {
        return count.into();
    }
    let json_types = [
        TypeId::of::<bool>(),
        TypeId::of::<f64>(),
        TypeId::of::<u32>(),
        TypeId::of::<u64>(),
        TypeId::of::<Duration>(),
        TypeId::of::<SeedRange>(),
    ];
    if json_types.iter().any(|json_type| value_type == *json_type)
        && let Ok(value) = serde_json::from_str(text)
    {
        return value;
    }
    text.into()
}

/// FNV-1a, which unlike the standard hasher is the same in every release, and then mixed into the high bits.
fn hash(text: &str) -> u64 {
    let mut hash: u64 = 0xcbf2_9ce4_8422_2325;
    for byte in text.bytes() {
        hash = (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    }
    (hash ^ (hash >> 32)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}
