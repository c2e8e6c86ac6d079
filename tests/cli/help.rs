//! What `--help` says of the options.

use std::collections::BTreeMap;

use crate::run::{Folder, commands};

/// These mean different things in different commands.
const HOMONYMS: [&str; 3] = ["--from", "--bandwidth", "--by"];

/// An option or a positional argument, as the help lists it.
struct Listed {
    name: String,
    value_name: String,
    help: String,
}

fn listed_in(help: &str) -> Vec<Listed> {
    let mut listed: Vec<Listed> = Vec::new();
    for line in help.lines().take_while(|line| *line != "Examples:").filter(|line| line.starts_with("  ")) {
        let text = line.trim_start();
        let is_first_line = line.len() - text.len() <= 6 && text.starts_with(['-', '<', '[']);
        if is_first_line {
            let (usage, help) = text.split_once("  ").unwrap_or((text, ""));
            let without_short_flag = usage.rsplit(", ").next().unwrap();
            let (name, value_name) = without_short_flag.split_once(' ').unwrap_or((without_short_flag, ""));
            listed.push(Listed { name: name.into(), value_name: value_name.into(), help: help.trim().into() });
        } else if let Some(last) = listed.last_mut() {
            last.help += text;
        }
    }
    listed
}

#[test]
fn every_option_has_help_and_one_value_name_in_all_commands() {
    let folder = Folder::new();
    let mut names = commands();
    names.extend(["sample", "train", "generate", "describe"].map(|word| format!("adjectives {word}")));
    let mut value_names = BTreeMap::new();
    for command in names {
        for Listed { name, value_name, help } in listed_in(&folder.ok(&format!("{command} -h")).stdout) {
            // clap adds a default in brackets even where there is no help.
            assert!(!help.is_empty() && !help.starts_with('['), "{command} {name}");
            if name.starts_with("--") && !HOMONYMS.contains(&name.as_str()) {
                let first = value_names.entry(name.clone()).or_insert(value_name.clone());
                assert_eq!(*first, value_name, "{command} {name}");
            }
        }
    }
    assert_eq!(value_names["--spawn-threshold"], "<SHARE>");
}
