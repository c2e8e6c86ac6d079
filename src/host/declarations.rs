//! What each command takes, from which a host makes its functions.

use clap::{Arg, ArgAction};
use serde_json::{Value as Json, json};

use crate::commands;
use crate::runner::{Arguments, Entry};

/// A JSON list with each command's name, its help, and its positional and other options.
pub fn commands() -> String {
    let mut all = Vec::new();
    describe_entries(commands::ALL, &mut all);
    Json::from(all).to_string()
}

fn describe_entries(entries: &[Entry], all: &mut Vec<Json>) {
    for entry in entries {
        match entry {
            Entry::Group(group) => describe_entries(group.entries, all),
            Entry::Command(definition) => {
                let arguments = Arguments::new(*definition);
                let flagged = arguments.options().filter(|option| !option.is_positional());
                all.push(json!({
                    "name": definition.name,
                    "about": entry.subcommand().get_about().map(ToString::to_string),
                    "positionals": Vec::from_iter(arguments.positionals().map(describe_option)),
                    "options": Vec::from_iter(flagged.map(describe_option)),
                }));
            }
        }
    }
}

fn describe_option(option: &Arg) -> Json {
    let defaults = option.get_default_values().iter().map(|value| value.to_string_lossy());
    json!({
        "name": option.get_long().unwrap_or(option.get_id().as_str()),
        "value_name": option.get_value_names().and_then(<[_]>::first).map_or("", |name| name.as_str()),
        "help": option.get_help().map(ToString::to_string).unwrap_or_default(),
        "default": Vec::from_iter(defaults).join(","),
        "is_switch": !option.get_action().takes_values(),
        "is_list": matches!(option.get_action(), ArgAction::Append),
        "is_required": option.is_required_set(),
        "is_hidden": option.is_hide_set(),
    })
}
