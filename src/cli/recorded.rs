//! From options that are written down, in a TOML table or a report's `inputs`, back to a command.
//!
//! They are turned into words and given to the command line's own parser, so every command can be written
//! down, with the names, defaults and checks that it has anyway.

use clap::error::{ContextKind, ContextValue};
use clap::{Arg, CommandFactory, FromArgMatches};
use pcgkit_core::suggest;
use serde_json::{Map, Value as Json};

use super::inputs::{self, Invocation};
use super::{Cli, Command};
use crate::io::config::Node;
use crate::source::settings;
use crate::{Error, Result};

/// These make no analysis, or write where they like.
const UNRECORDABLE: [&str; 5] = ["completions", "explore", "help", "init", "man"];

/// What is wrong, and with which key.
pub(crate) struct Fault {
    pub message: String,
    key: Option<String>,
    is_unknown_key: bool,
}

impl Fault {
    fn of(key: &str, message: String) -> Self {
        Self { message, key: Some(key.into()), is_unknown_key: false }
    }
}

/// The command with these words and options. `extra` are keys that the caller reads itself.
pub(crate) fn of_inputs(
    command: &str,
    inputs: &Map<String, Json>,
    extra: &[&str],
) -> Result<(Command, Invocation), Fault> {
    let mut root = Cli::command();
    root.build();
    let definition = subcommand(&root, command).map_err(|message| Fault::of("command", message))?;
    let (mut words, mut positionals) = (Vec::from_iter(command.split_whitespace().map(String::from)), Vec::new());
    for (key, value) in inputs.iter().filter(|(key, _)| !extra.contains(&key.as_str())) {
        let arg = argument(definition, key, extra)?;
        let texts =
            texts(key, value).ok_or_else(|| Fault::of(key, format!("`{key}` must be a value or a list of values")))?;
        let name = inputs::name_of(arg);
        match (arg.get_index(), value) {
            (Some(index), _) => positionals.push((index, texts)),
            (None, Json::Bool(is_on)) if !arg.get_action().takes_values() => {
                words.extend(is_on.then(|| format!("--{name}")))
            }
            _ if !arg.get_action().takes_values() => {
                return Err(Fault::of(key, format!("`{key}` must be true or false")));
            }
            // A default that is spelt out could conflict with an option that was given.
            _ if *value == inputs::default_of(arg) => {}
            _ => words.extend(texts.iter().map(|text| format!("--{name}={text}"))),
        }
    }
    positionals.sort_by_key(|(index, _)| *index);
    // Otherwise the later one would silently take the place of the one that is missing.
    if let Some((place, _)) = positionals.iter().enumerate().find(|(place, (index, _))| *index != place + 1) {
        let name =
            definition.get_positionals().nth(place.min(positionals[place].0 - 1)).map_or("source", inputs::name_of);
        return Err(Fault::of("command", format!("`{command}` needs the key `{name}` once")));
    }
    words.push("--".into());
    words.extend(positionals.into_iter().flat_map(|(_, texts)| texts));
    let matches = root.try_get_matches_from_mut(["pcgkit".into()].into_iter().chain(words)).map_err(refusal)?;
    Ok((Cli::from_arg_matches(&matches).map_err(refusal)?.command, Invocation::of(&root, &matches)))
}

/// As [`of_inputs`], with errors that point into the file. `overrides` win over the table, or add to its `set`.
pub(crate) fn of_table(
    command: &str,
    table: &Node,
    extra: &[&str],
    overrides: &Map<String, Json>,
) -> Result<(Command, Invocation)> {
    let mut inputs = Map::new();
    for entry in table.entries()? {
        if ["config", "bless"].contains(&entry.key.as_str()) {
            return Err(entry.key_place.error(format_args!("`{}` can be given only on the command line", entry.key)));
        }
        if inputs.insert(entry.key.replace('_', "-"), entry.json()).is_some() {
            return Err(entry.key_place.error("this option is given twice"));
        }
    }
    for (key, value) in overrides {
        let adds = inputs.get(key).filter(|_| key == "set" || key == "metric-option");
        let both = adds.and_then(|own| texts(key, own).zip(texts(key, value)));
        inputs.insert(key.clone(), both.map_or_else(|| value.clone(), |(own, more)| [own, more].concat().into()));
    }
    of_inputs(command, &inputs, extra).map_err(|Fault { message, key, is_unknown_key }| {
        let is_blamed = |entry: &&Node| Some(entry.key.replace('_', "-")) == key;
        match table.entries().unwrap_or_default().iter().find(is_blamed) {
            Some(entry) if is_unknown_key => entry.key_place.error(message),
            entry => entry.unwrap_or(table).error(message),
        }
    })
}

/// Whether the command has this option.
pub(crate) fn takes(command: &str, option: &str) -> bool {
    subcommand(&Cli::command(), command)
        .is_ok_and(|found| found.get_arguments().any(|arg| arg.get_long() == Some(option)))
}

fn subcommand<'a>(mut definition: &'a clap::Command, words: &str) -> Result<&'a clap::Command, String> {
    let mut words = words.split_whitespace();
    loop {
        let names: Vec<&str> = definition.get_subcommands().map(clap::Command::get_name).collect();
        let names = names.into_iter().filter(|name| !UNRECORDABLE.contains(name));
        definition = match words.next() {
            Some(word) if UNRECORDABLE.contains(&word) => return Err(format!("`{word}` is no analysis")),
            Some(word) => match definition.find_subcommand(word) {
                Some(found) => found,
                None => return Err(format!("unknown command `{word}`{}", suggest::hint(word, names))),
            },
            None if definition.has_subcommands() => {
                return Err(format!("the command needs another word{}", suggest::hint("", names)));
            }
            None => return Ok(definition),
        };
    }
}

fn argument<'a>(definition: &'a clap::Command, key: &str, extra: &[&'a str]) -> Result<&'a Arg, Fault> {
    let args = || definition.get_arguments().filter(|arg| arg.get_id() != "help");
    let found = args().find(|arg| inputs::name_of(arg).replace('_', "-") == key.replace('_', "-"));
    // Whatever a command calls its sources, they can be listed under either of these.
    let message =
        match found.or_else(|| definition.get_positionals().next().filter(|_| ["source", "sources"].contains(&key))) {
            Some(arg) if !arg.is_global_set() => return Ok(arg),
            Some(_) => format!("`{key}` holds for a whole run; give it on the command line, as --{key}"),
            None => {
                let known = args().filter(|arg| !arg.is_global_set()).map(inputs::name_of).chain(extra.iter().copied());
                let near = suggest::nearest(key, known).or((key == "rule" || key == "rules").then_some("require"));
                let name = definition.get_name();
                let hint = near
                    .map_or(format!(" (`pcgkit {name} --help` shows all)"), |near| format!("; did you mean `{near}`?"));
                format!("unknown key `{key}` for `{name}`{hint}")
            }
        };
    Err(Fault { is_unknown_key: true, ..Fault::of(key, message) })
}

/// A value as it would be typed, once for each time that its option is given. A table stands for `NAME=VALUE`s.
fn texts(key: &str, value: &Json) -> Option<Vec<String>> {
    let text = |value: &Json| match value {
        Json::String(text) => Some(text.clone()),
        Json::Number(_) | Json::Bool(_) => Some(value.to_string()),
        _ => None,
    };
    let setting = |(name, value): (&String, &Json)| {
        text(value).map(
            |value| if key == "set" { settings::join(&[(name.clone(), value)]) } else { format!("{name}={value}") },
        )
    };
    match value {
        Json::Array(items) => items.iter().map(text).collect(),
        Json::Object(entries) => entries.iter().map(setting).collect(),
        value => text(value).map(|text| vec![text]),
    }
}

/// The parser's own words, without its advice on usage.
fn refusal(error: clap::Error) -> Fault {
    let rendered = error.render().to_string();
    let parts = rendered.trim_start_matches("error: ").split("\n\n");
    let parts = parts.take_while(|part| !part.starts_with("Usage:") && !part.starts_with("For more information"));
    let message =
        parts.map(|part| part.split_whitespace().collect::<Vec<_>>().join(" ")).collect::<Vec<_>>().join("; ");
    let key = match error.get(ContextKind::InvalidArg) {
        Some(ContextValue::String(arg)) => arg.strip_prefix("--").and_then(|arg| arg.split([' ', '=']).next()),
        _ => None,
    };
    Fault { message, key: key.map(Into::into), is_unknown_key: false }
}

/// Puts an error of a command at the value in its table that it is about, going by its words.
pub(crate) fn located(error: Error, table: &Node) -> Error {
    let message = error.to_string();
    let entries = table
        .entries()
        .unwrap_or_default()
        .iter()
        .filter(|entry| !["command", "title", "name", "id"].contains(&&*entry.key));
    let values: Vec<&Node> = entries.clone().flat_map(|entry| entry.entries().unwrap_or(entry.items())).collect();
    let texts = || values.iter().filter_map(|value| Some((*value, value.text().ok()?)));
    // A rule or a condition has underlined its mistake already.
    let underlined = texts().find_map(|(value, text)| {
        let (message, marks) = message.split_once(&format!("\n    {}\n    ", text.replace(char::is_control, " ")))?;
        Some(value.error_within(marks.find('^')?..marks.len(), message))
    });
    if underlined.is_none() && message.contains('\n') && message.ends_with('^') {
        return error;
    }
    let quoted = || {
        let name = message.split('`').nth(1).filter(|name| !name.is_empty())?;
        let in_text = |is_whole: bool| {
            let found = texts()
                .filter(|(_, text)| !is_whole || *text == name)
                .find_map(|(value, text)| Some((value, text.find(name)?)));
            found.map(|(value, start)| value.error_within(start..start + name.len(), &message))
        };
        let as_key = || values.iter().find(|value| value.key == name).map(|value| value.key_place.error(&message));
        in_text(true).or_else(as_key).or_else(|| in_text(false))
    };
    let by_option = || {
        let is_named = |entry: &&Node| message.starts_with(&format!("--{} ", entry.key.replace('_', "-")));
        entries.clone().find(is_named).map(|entry| entry.error(&message))
    };
    underlined.or_else(by_option).or_else(quoted).unwrap_or_else(|| table.error(&message))
}

/// Reads every table before it gives up, so that one run shows all the mistakes of a file.
pub(crate) fn each_of<'a, T>(
    tables: impl IntoIterator<Item = &'a Node>,
    mut read: impl FnMut(&'a Node) -> Result<T>,
) -> Result<Vec<T>> {
    let (mut found, mut errors) = (Vec::new(), Vec::new());
    for table in tables {
        match read(table).map_err(|error| error.to_string()) {
            Ok(item) => found.push(item),
            Err(error) => errors.extend(Some(error).filter(|error| !errors.contains(error))),
        }
    }
    if errors.is_empty() { Ok(found) } else { Err(errors.join("\nerror: ").into()) }
}
