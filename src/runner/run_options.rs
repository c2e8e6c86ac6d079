//! The options that hold for a whole run, whichever its command is. None of them changes a result.

use std::path::PathBuf;

use crate::commands::shared::values::one_of;
use crate::report::Format;
use crate::sample::Shard;

#[derive(clap::Args)]
pub(crate) struct RunOptions {
    #[command(flatten)]
    pub output: OutputOptions,
    #[command(flatten)]
    pub store: StoreOptions,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Output", next_display_order = 900)]
pub(crate) struct OutputOptions {
    /// Folder for the files [default: under reports/, named after the run]
    #[arg(long, global = true, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Files to write
    #[arg(long, global = true, value_name = "LIST", value_delimiter = ',', default_value = "csv,json,png")]
    #[arg(value_parser = one_of(&Format::NAMES))]
    pub format: Vec<Format>,
    /// Print the JSON report, and nothing else, on stdout
    #[arg(long, global = true)]
    pub json: bool,
    /// Print no summary and no progress; warnings and errors remain
    #[arg(long, short, global = true)]
    pub quiet: bool,
    /// Exit with status 2 if there is a warning
    #[arg(long, global = true)]
    pub strict: bool,
    /// Threads to use [default: one per core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Resuming and sharding", next_display_order = 950, about = None, long_about = None)]
pub(crate) struct StoreOptions {
    /// Keep finished samples in this folder, and use those that it holds
    #[arg(long, global = true, value_name = "DIR")]
    pub store: Option<PathBuf>,
    /// Put only part I of N into the store, counting from 1, and write no report
    #[arg(long, global = true, value_name = "I/N")]
    pub shard: Option<Shard>,
}
