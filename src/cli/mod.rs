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

/// Whether a word names a program, and the shell has cut off its arguments.
fn has_unquoted_program(words: &[std::ffi::OsString]) -> bool {
    let is_cut_off =
        |word: &str| ["exec:", "run:"].iter().any(|prefix| word.starts_with(prefix)) && !word.contains(' ');
    words.iter().filter_map(|word| word.to_str()).any(is_cut_off)
}
