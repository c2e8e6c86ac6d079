//! The command line: a door that parses words, runs the command that they name, and prints and saves its report.

mod app;
mod completions;
mod explore;
mod interrupt;
mod man;
mod output;
mod overview;
mod parser;
mod progress_line;
mod terminal;
mod verdicts;

pub use self::app::App;
