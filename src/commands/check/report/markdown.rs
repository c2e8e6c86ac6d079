//! A summary in Markdown, for a CI job's page or a pull request.

use super::{SHIFT_COLUMNS, shift_rows, verdict};
use crate::commands::check::outcome::Outcome;

pub(super) fn document(outcomes: &[Outcome], warnings: &[String]) -> String {
    let mut text = format!("## pcgkit check: {}\n\n", verdict(outcomes));
    let row = |outcome: &Outcome| {
        let result = if outcome.passed { "ok" } else { "**FAILED**" };
        vec![result.into(), plain(&outcome.check), code(&outcome.rule), outcome.shown.clone(), plain(&outcome.detail)]
    };
    text += &table(&["result", "check", "rule", "observed", "detail"], outcomes.iter().map(row));
    for outcome in outcomes.iter().filter(|outcome| !outcome.passed) {
        let (check, rule) = (plain(&outcome.check), code(&outcome.rule));
        if let Some(replay) = &outcome.replay {
            text += &format!("\nA sample of {check} that breaks {rule}:\n\n    {}\n", replay.replace('\n', "\n    "));
        }
        if let Some(rows) = outcome.drift.as_ref().map(shift_rows).filter(|rows| !rows.is_empty()) {
            let rows = rows.into_iter().map(|row| row.iter().map(|cell| plain(cell)).collect());
            text += &format!("\nWhat moved in {check}:\n\n{}", table(&SHIFT_COLUMNS, rows));
        }
    }
    text.extend(warnings.iter().map(|warning| format!("\nWarning: {}\n", plain(warning))));
    text
}

fn table(columns: &[&str], rows: impl Iterator<Item = Vec<String>>) -> String {
    let head = format!("| {} |\n|{}\n", columns.join(" | "), " --- |".repeat(columns.len()));
    head + &rows.map(|row| format!("| {} |\n", row.join(" | "))).collect::<String>()
}

/// Text from users stays text.
fn plain(text: &str) -> String {
    let escaped = |letter: char| match letter {
        '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '|' | '&' | '~' | '$' => format!("\\{letter}"),
        _ if letter.is_control() => " ".into(),
        _ => letter.into(),
    };
    text.chars().map(escaped).collect()
}

fn code(text: &str) -> String {
    if text.contains(['`', '|', '\n']) { plain(text) } else { format!("`{text}`") }
}
