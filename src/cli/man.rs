//! `pcgkit man`. The pages are made from the definitions behind `--help`, so the two cannot differ.

use std::io::{self, Write};
use std::path::Path;

use clap_mangen::Man;
use clap_mangen::roff::{Roff, roman};

use super::{output, parser};
use crate::Result;
use crate::io::write::{Draft, Drafts};
use crate::runner::OutputOptions;

const DEFAULT_FOLDER: &str = "reports/man";

const EXAMPLES: &str = "\
Examples:
  pcgkit man --out ~/.local/share/man/man1    Then: man pcgkit-smoothness";

pub(super) fn subcommand() -> clap::Command {
    clap::Command::new("man").about("Write a man page for each command").after_help(EXAMPLES)
}

pub(super) fn write_pages(options: &OutputOptions) -> Result<()> {
    let folder = options.out.as_deref().unwrap_or(Path::new(DEFAULT_FOLDER));
    let mut grammar = parser::grammar().disable_help_subcommand(true);
    grammar.build();
    let waiting = Drafts::new(folder)?;
    let mut drafts = Vec::new();
    draft_page_and_subpages(&grammar, &waiting, &mut drafts)?;
    let saved = waiting.place_alone(&drafts, "man")?;
    output::tell_what_saving_did(&saved.notes);
    if !options.quiet {
        output::print(&output::list_files(folder, &saved.written))?;
    }
    Ok(())
}

fn draft_page_and_subpages(command: &clap::Command, waiting: &Drafts, drafts: &mut Vec<Draft>) -> Result<()> {
    let name = format!("{}.1", command.get_display_name().unwrap_or(command.get_name()));
    drafts.push(waiting.write_with(name, |file| page(command, file))?);
    for subcommand in command.get_subcommands() {
        draft_page_and_subpages(subcommand, waiting, drafts)?;
    }
    Ok(())
}

fn page(command: &clap::Command, file: &mut dyn Write) -> io::Result<()> {
    // An empty date would shift the fields after it.
    let man = Man::new(command.clone())
        .date(" ")
        .source(concat!("pcgkit ", env!("CARGO_PKG_VERSION")))
        .manual("pcgkit manual");
    man.render_title(file)?;
    man.render_name_section(file)?;
    man.render_synopsis_section(file)?;
    man.render_description_section(file)?;
    if command.has_subcommands() {
        man.render_subcommands_section(file)?;
    }
    man.render_options_section(file)?;

    // The examples are laid out in columns, which filling would undo.
    let examples = command.get_after_help().map(ToString::to_string).unwrap_or_default();
    let mut rest = Roff::new();
    rest.control("SH", ["EXAMPLES"]).control("nf", []);
    for line in examples.trim_start_matches("Examples:\n").lines() {
        rest.text([roman(line.strip_prefix("  ").unwrap_or(line))]);
    }
    rest.control("fi", []);
    if command.get_name() != "pcgkit" {
        rest.control("SH", ["SEE ALSO"]).control("BR", ["pcgkit", "(1)"]);
    }
    rest.to_writer(file)
}
