//! JUnit XML: a suite for each check, and a case for each rule.

use std::collections::BTreeSet;

use pcgkit_plot::escape_xml as escape;

use super::explanation;
use crate::commands::check::outcome::Outcome;

pub(super) fn document(outcomes: &[Outcome]) -> String {
    let mut xml =
        format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"pcgkit\" {}>\n", counts(outcomes));
    let mut used_names = BTreeSet::new();
    for suite in outcomes.chunk_by(|a, b| a.check == b.check) {
        xml += &format!("  <testsuite name=\"{}\" {}>\n", escape(&suite[0].check), counts(suite));
        for outcome in suite {
            xml += &case(outcome, &unique_name(outcome, &mut used_names));
        }
        xml += "  </testsuite>\n";
    }
    xml + "</testsuites>\n"
}

fn counts(outcomes: &[Outcome]) -> String {
    let failures = outcomes.iter().filter(|outcome| !outcome.passed).count();
    format!("tests=\"{}\" failures=\"{failures}\" errors=\"0\"", outcomes.len())
}

/// GitLab shows only the first of the cases that share a class and a name, so a repeated rule gets a number.
fn unique_name(outcome: &Outcome, used: &mut BTreeSet<(String, String)>) -> String {
    let mut name = outcome.rule.clone();
    let mut number = 1;
    while !used.insert((outcome.check.clone(), name.clone())) {
        number += 1;
        name = format!("{} #{number}", outcome.rule);
    }
    name
}

fn case(outcome: &Outcome, name: &str) -> String {
    let message = escape(&explanation(outcome));
    let replay: String = outcome.replay.iter().map(|replay| format!("\n{}", escape(replay))).collect();
    let content = if outcome.passed {
        format!("<system-out>{message}</system-out>")
    } else {
        format!("<failure type=\"rule\" message=\"{message}\">{message}{replay}</failure>")
    };
    let check = escape(&outcome.check);
    let name = escape(name);
    format!("    <testcase classname=\"{check}\" name=\"{name}\">\n      {content}\n    </testcase>\n")
}
