//! A summary in Markdown, for a CI job's page or a pull request.

use super::{SHIFT_COLUMNS, shift_rows, verdict};
use crate::commands::check::outcome::Outcome;
use crate::report::markdown::{code, plain, table};

pub(super) fn document(outcomes: &[Outcome], warnings: &[String]) -> String {
    let mut text = format!("## pcgkit check: {}\n\n", verdict(outcomes));
    let row = |outcome: &Outcome| {
        let result = if outcome.passed { "ok" } else { "**FAILED**" };
        vec![result.into(), plain(&outcome.check), code(&outcome.rule), outcome.shown.clone(), plain(&outcome.detail)]
    };
    text += &table(&["result", "check", "rule", "observed", "detail"], outcomes.iter().map(row));
    for outcome in outcomes.iter().filter(|outcome| !outcome.passed) {
        let check = plain(&outcome.check);
        let rule = code(&outcome.rule);
        if let Some(replay) = &outcome.replay {
            text += &format!("\nA sample of {check} that breaks {rule}:\n\n    {}\n", replay.replace('\n', "\n    "));
        }
        let rows = shift_rows(outcome);
        if !rows.is_empty() {
            let rows = rows.into_iter().map(|row| row.iter().map(|cell| plain(cell)).collect());
            text += &format!("\nWhat moved in {check}:\n\n{}", table(&SHIFT_COLUMNS, rows));
        }
    }
    for warning in warnings {
        text += &format!("\nWarning: {}\n", plain(warning));
    }
    text
}
