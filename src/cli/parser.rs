//! The grammar of the command line, made from the list of commands.

use clap::{ArgMatches, Args, FromArgMatches};

use super::{completions, explore, man, overview};
use crate::commands;
use crate::runner::{Arguments, Entry, RunOptions};
use crate::{Error, Result, bail};

const ABOUT: &str = "Analyse procedural content generators: what parameters do, which seeds break, how output compares";

const EXAMPLES: &str = "\
Examples:
  pcgkit inspect 'exec:python3 generator.py'       What is wrong with it?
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
    RunOptions::augment_args(overview::with_grouped_commands(program, 100))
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
