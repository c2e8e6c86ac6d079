//! The record of a command line: a report's `inputs`, and the name of its default folder.
//!
//! Both are read off the parsed arguments, so no option can be forgotten.

use std::any::TypeId;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Arg, ArgAction, ArgMatches};
use serde_json::{Map, Value as Json};

use super::programs::Asked;
use crate::commands::shared::options;
use crate::io::write::safe_name;
use crate::report::Report;
use crate::source::settings::shell_word;

/// The options that name a run's folder. All others go into its hash.
const NAMING: [&str; 11] = [
    "paper",
    "world",
    "model",
    "description",
    "source",
    "sources",
    "reference",
    "candidate",
    "candidates",
    "param",
    "metric",
];
const LONGEST_NAME: usize = 64;

pub(crate) struct Invocation {
    /// The subcommand's words.
    pub command: String,
    /// Every option that has a value, defaults included, by its name without the dashes.
    pub inputs: Map<String, Json>,
    /// The names of the inputs that are not at their defaults.
    changed: Vec<String>,
    pub asked: Asked,
    /// The words that are no options.
    sources: Vec<String>,
    /// The options that are not at their defaults, as a shell takes them.
    options: String,
}

impl Invocation {
    pub fn of(mut definition: &clap::Command, mut matches: &ArgMatches) -> Self {
        let mut words = Vec::new();
        while let Some((name, inner)) = matches.subcommand() {
            (definition, matches) = (definition.find_subcommand(name).unwrap_or(definition), inner);
            words.push(name);
        }
        let (mut inputs, mut changed, mut sources, mut options) = (Map::new(), Vec::new(), Vec::new(), String::new());
        for arg in definition.get_arguments().filter(|arg| !arg.is_global_set()) {
            let name = name_of(arg);
            let Ok(Some(raw)) = matches.try_get_raw(arg.get_id().as_str()) else { continue };
            let texts: Vec<String> = raw.map(|text| text.to_string_lossy().into()).collect();
            let value = record(arg, texts.iter());

            if value != default_of(arg) {
                changed.push(name.to_owned());
                options.extend(texts.iter().filter(|_| !arg.is_positional()).map(|text| match text {
                    _ if !arg.get_action().takes_values() => format!(" --{name}"),
                    _ => format!(" --{name}{}{}", if text.starts_with('-') { '=' } else { ' ' }, shell_word(text)),
                }));
            }
            sources.extend(texts.into_iter().filter(|_| arg.is_positional()));
            inputs.insert(name.into(), value);
        }
        Self { command: words.join(" "), inputs, changed, asked: Asked::of(matches), sources, options }
    }

    /// The inputs that are not at their defaults.
    pub fn changed_inputs(&self) -> Map<String, Json> {
        self.changed.iter().map(|name| (name.clone(), self.inputs[name].clone())).collect()
    }

    /// Writes into a report how it was asked for.
    pub fn sign(self, report: &mut Report) {
        let sources: String = self.sources.iter().map(|source| format!(" {}", shell_word(source))).collect();
        report.command_line = format!("pcgkit {}{sources}{}", self.command, self.options);
        if report.title.is_empty() {
            report.title = format!("{} {}", self.command, self.sources.join(", ")).trim_end().into();
        }
        (report.command, report.inputs) = (self.command, self.inputs);
    }

    /// `reports/COMMAND-SOURCE-PARAM-METRIC`, with a hash if that does not say all that was asked for.
    pub fn default_folder(&self) -> PathBuf {
        let texts = NAMING.iter().filter_map(|&name| self.inputs.get(name)).flat_map(|value| match value {
            Json::Array(values) => values.iter().filter_map(Json::as_str).collect(),
            value => Vec::from_iter(value.as_str()),
        });
        let (mut name, mut is_whole) =
            (safe_name(&self.command), self.changed.iter().all(|name| NAMING.contains(&name.as_str())));
        for text in texts {
            // A source's settings and a parameter's range are left to the hash.
            let head = crate::source::settings::split(text).map_or(text, |(head, _)| head);
            let head = head.split('=').next().unwrap_or(head).trim_end_matches(['/', '\\']);
            let word = safe_name(head.rsplit(['/', '\\']).next().unwrap_or(head));
            is_whole &= word == text && !word.contains('-');
            name = safe_name(&format!("{name}-{word}"));
        }
        if !is_whole || name.len() > LONGEST_NAME {
            name.truncate(LONGEST_NAME);
            let record: String = self.changed.iter().map(|name| format!("{name}={};", self.inputs[name])).collect();
            name = format!("{}-{:06x}", name.trim_end_matches('-'), hash(&record) >> 40);
        }
        PathBuf::from("reports").join(name)
    }
}

/// An option's name in the record.
pub(crate) fn name_of(arg: &Arg) -> &str {
    arg.get_long().unwrap_or(arg.get_id().as_str())
}

pub(crate) fn default_of(arg: &Arg) -> Json {
    record(arg, arg.get_default_values().iter().map(|text| text.to_string_lossy()))
}

/// An option's texts as JSON: a list if it can repeat, and numbers and switches as such.
fn record(arg: &Arg, texts: impl Iterator<Item = impl AsRef<str>>) -> Json {
    let holds = |types: &[TypeId]| types.iter().any(|id| arg.get_value_parser().type_id() == *id);
    let is_count = holds(&[TypeId::of::<usize>()]);
    let is_plain = holds(&[
        TypeId::of::<bool>(),
        TypeId::of::<f64>(),
        TypeId::of::<u32>(),
        TypeId::of::<u64>(),
        TypeId::of::<Duration>(),
    ]);
    let mut values = texts.map(|text| {
        let text = text.as_ref();
        let count = options::whole(text).ok().filter(|_| is_count).map(Json::from);
        count.or_else(|| serde_json::from_str(text).ok().filter(|_| is_plain)).unwrap_or_else(|| text.into())
    });
    match arg.get_action() {
        ArgAction::Append => values.collect(),
        _ => values.next().unwrap_or_default(),
    }
}

/// FNV-1a, which unlike the standard hasher is the same in every release.
fn hash(text: &str) -> u64 {
    let hash = text
        .bytes()
        .fold(0xcbf2_9ce4_8422_2325, |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
    (hash ^ hash >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}
