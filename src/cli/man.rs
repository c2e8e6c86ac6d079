//! `pcgkit man`. The pages are made from the definitions behind `--help`, so the two cannot differ.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::CommandFactory;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, roman};

use crate::Result;
use crate::io::write;

const EXAMPLES: &str = "\
Examples:
  pcgkit man --out ~/.local/share/man/man1    Then: man pcgkit-smoothness";

/// Write a man page for each command
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {}

impl Args {
    /// Returns the paths of the pages.
    pub fn write(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        let mut root = super::Cli::command().disable_help_subcommand(true);
        root.build();
        let (mut commands, mut written) = (vec![&root], Vec::new());
        while let Some(command) = commands.pop() {
            let path = folder.join(format!("{}.1", command.get_display_name().unwrap_or(command.get_name())));
            write::save_with(&path, |file| page(command, file))?;
            written.push(path);
            commands.extend(Vec::from_iter(command.get_subcommands()).into_iter().rev());
        }
        Ok(written)
    }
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
    let (mut rest, examples) = (Roff::new(), command.get_after_help().map(ToString::to_string).unwrap_or_default());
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
