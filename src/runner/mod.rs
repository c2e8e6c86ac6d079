//! How any command is declared, given its options, and run.
//!
//! Every door collects [`Arguments`] in its own way: from a command line, a table of TOML, a saved report, a request
//! of the live page or a call from Rust. From there on all take one path. A command's options are read, it refuses
//! what is wrong and returns a [`Job`], and the job gives a report.

mod arguments;
mod blame;
mod clashes;
mod context;
mod definition;
mod figure_args;
mod library;
mod observer;
mod prepared;
mod programs;
mod record;
mod run;
mod run_options;
mod time_bound;
mod written;

pub(crate) use pcgkit_derive::FromArguments;

pub(crate) use self::arguments::{Arguments, FromArguments};
pub(crate) use self::blame::{each_of, place_in_table};
pub(crate) use self::context::Context;
pub(crate) use self::definition::{CommandOptions, Definition, Entry, Group, Job, Recording, Sharding};
pub use self::library::Command;
pub(crate) use self::observer::Observer;
pub(crate) use self::prepared::Prepared;
pub(crate) use self::programs::starts_program;
pub(crate) use self::run::{Run, RunSettings, in_pool, thread_pool};
pub(crate) use self::run_options::{OutputOptions, RunOptions};
