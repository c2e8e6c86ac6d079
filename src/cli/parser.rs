//! The grammar of the command line, made from the list of commands.

use clap::{ArgMatches, Args, FromArgMatches};

use super::{completions, explore, man};
use crate::commands;
use crate::runner::{Arguments, Entry, RunOptions};
use crate::{Error, Result, bail};

const ABOUT: &str = "Analyse procedural content generators: what parameters do, which seeds break, how output compares";

const EXAMPLES: &str = "\
Examples:
  pcgkit smoothness --param isc --metric density   What does this parameter do?
  pcgkit generate cave:isc=0.4                     Show me some levels
  pcgkit measure cave --samples 10000              A row of metrics for each level
  pcgkit list cave                                 Which parameters and metrics are there?
  pcgkit init --lang python                        How do I plug in my own generator?

Exit status: 0 done, 1 a check failed or a target was missed, 2 anything else.";

/// In the help, the live page follows the commands that a newcomer tries first.
const EXPLORE_FOLLOWS: &str = "measure";

/// What a command line asks for.
pub(super) enum Request {
    Command(Arguments),
    Completions(completions::Options),
    Man,
}

pub(super) fn grammar() -> clap::Command {
    let program = clap::Command::new("pcgkit")
        .subcommands(entries().iter().map(Entry::subcommand))
        .subcommand(completions::Options::augment_args(clap::Command::new("completions")))
        .subcommand(man::subcommand());
    RunOptions::augment_args(program)
        .version(env!("CARGO_PKG_VERSION"))
        .about(ABOUT)
        .long_about(None)
        .after_help(EXAMPLES)
        .max_term_width(110)
        .subcommand_required(true)
        .arg_required_else_help(true)
}

pub(super) fn request(matches: &ArgMatches) -> Result<Request> {
    match matches.subcommand() {
        Some(("completions", matches)) => {
            Ok(Request::Completions(completions::Options::from_arg_matches(matches).map_err(Error::new)?))
        }
        Some(("man", _)) => Ok(Request::Man),
        _ => arguments(&entries(), matches).map(Request::Command),
    }
}

fn arguments(entries: &[Entry], matches: &ArgMatches) -> Result<Arguments> {
    let Some((word, matches)) = matches.subcommand() else { bail!("no command was named") };
    match entries.iter().find(|entry| entry.word() == word) {
        Some(Entry::Command(definition)) => Ok(Arguments::from_matches(*definition, matches)),
        Some(Entry::Group(group)) => arguments(group.entries, matches),
        None => bail!("unknown command `{word}`"),
    }
}

fn entries() -> Vec<Entry> {
    let mut entries = Vec::new();
    for entry in commands::ALL {
        entries.push(*entry);
        if entry.word() == EXPLORE_FOLLOWS {
            entries.push(Entry::of::<explore::Options>());
        }
    }
    entries
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use clap::Command;

    fn leaves(command: &Command) -> Vec<&Command> {
        if command.has_subcommands() { command.get_subcommands().flat_map(leaves).collect() } else { vec![command] }
    }

    #[test]
    fn every_option_has_help_and_one_value_name_in_all_commands() {
        // These mean different things in different commands.
        const HOMONYMS: [&str; 1] = ["from"];
        let grammar = super::grammar();
        let mut seen = BTreeMap::new();
        for command in leaves(&grammar) {
            for arg in command.get_arguments() {
                assert!(arg.get_help().is_some(), "{} {}", command.get_name(), arg.get_id());
                if let Some(name) = arg.get_long().filter(|name| !HOMONYMS.contains(name)) {
                    let first = *seen.entry(name).or_insert(arg.get_value_names());
                    assert_eq!(first, arg.get_value_names(), "{} --{name}", command.get_name());
                }
            }
        }
    }
}
