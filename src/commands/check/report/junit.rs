//! JUnit XML: a suite for each check, and a case for each rule.

use pcgkit_plot::escape_xml as escape;

use super::explanation;
use crate::commands::check::outcome::Outcome;

pub(super) fn document(outcomes: &[Outcome]) -> String {
    let mut xml =
        format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"pcgkit\" {}>\n", counts(outcomes));
    for suite in outcomes.chunk_by(|a, b| a.check == b.check) {
        xml += &format!("  <testsuite name=\"{}\" {}>\n", escape(&suite[0].check), counts(suite));
        xml.extend(suite.iter().map(case));
        xml += "  </testsuite>\n";
    }
    xml + "</testsuites>\n"
}

fn counts(outcomes: &[Outcome]) -> String {
    let failures = outcomes.iter().filter(|outcome| !outcome.passed).count();
    format!("tests=\"{}\" failures=\"{failures}\" errors=\"0\"", outcomes.len())
}

fn case(outcome: &Outcome) -> String {
    let message = escape(&explanation(outcome));
    let replay: String = outcome.replay.iter().map(|replay| format!("\n{}", escape(replay))).collect();
    let content = if outcome.passed {
        format!("<system-out>{message}</system-out>")
    } else {
        format!("<failure type=\"rule\" message=\"{message}\">{message}{replay}</failure>")
    };
    let check = escape(&outcome.check);
    let rule = escape(&outcome.rule);
    format!("    <testcase classname=\"{check}\" name=\"{rule}\">\n      {content}\n    </testcase>\n")
}
