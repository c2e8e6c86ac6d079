//! The program's own help, with its commands under the questions that they answer.

use std::fmt::Write;

const QUESTIONS: [(&str, &[&str]); 7] = [
    ("What is my generator like?", &["inspect", "init", "list", "generate", "measure", "explore"]),
    ("What do its parameters do?", &["smoothness", "sensitivity", "codependence", "smooth", "tune"]),
    ("Which seeds break, and what did a commit change?", &["hunt", "pick", "diff", "check"]),
    ("What range does its output cover?", &["range", "kde", "corner", "heatmap", "syntax"]),
    (
        "Does it match real levels, copy them, and obey its controls?",
        &["compare", "diversity", "control", "edistance", "plagiarism", "select"],
    ),
    ("Can it make what I describe?", &["adjectives", "populate"]),
    ("Many analyses at once", &["run", "reproduce"]),
];
const OTHERS: &str = "For the shell";
/// Where the descriptions start.
const INDENT: usize = 16;

/// In place of clap's one long list. `width` is that of a line.
pub(super) fn with_grouped_commands(program: clap::Command, width: usize) -> clap::Command {
    let is_grouped = |name: &&str| QUESTIONS.iter().any(|(_, names)| names.contains(name));
    let others: Vec<&str> =
        program.get_subcommands().map(clap::Command::get_name).filter(|name| !is_grouped(name)).collect();
    let mut list = String::new();
    for (question, names) in QUESTIONS.into_iter().chain([(OTHERS, &others[..])]) {
        _ = writeln!(list, "{question}");
        for command in names.iter().filter_map(|name| program.find_subcommand(name)) {
            let mut line = format!("  {:1$}", command.get_name(), INDENT - 3);
            for word in command.get_about().map(ToString::to_string).unwrap_or_default().split(' ') {
                if line.len() + word.len() >= width {
                    _ = writeln!(list, "{line}");
                    line = " ".repeat(INDENT - 1);
                }
                _ = write!(line, " {word}");
            }
            _ = writeln!(list, "{line}");
        }
        list.push('\n');
    }
    program.help_template(format!(
        "{{about-with-newline}}\n{{usage-heading}} {{usage}}\n\n{list}Options:\n{{options}}{{after-help}}"
    ))
}
