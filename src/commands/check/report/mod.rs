//! The report of `check`, for people and for CI systems.

mod junit;
mod markdown;

use std::path::PathBuf;

use pcgkit_core::words;

use super::outcome::Outcome;
use super::{baseline, figure};
use crate::commands::shared;
use crate::io::BaseFolder;
use crate::report::{NewBaseline, Report, Table, cells, csv, shown};
use crate::source::Fingerprint;
use crate::{Result, Samples};

const JUNIT_FILE: &str = "check-junit.xml";
const SUMMARY_FILE: &str = "check-summary.md";
/// The files that CI systems publish.
pub(crate) const VERDICT_FILES: [&str; 2] = [JUNIT_FILE, SUMMARY_FILE];

const SHIFT_COLUMNS: [&str; 7] = ["metric", "mean before", "mean after", "sd before", "sd after", "effect", "p (Holm)"];

/// What all the checks of a run found.
#[derive(Default)]
pub(super) struct Findings {
    pub outcomes: Vec<Outcome>,
    /// The samples before and after, for each outcome of a drift test in turn.
    pub compared: Vec<[Samples; 2]>,
    /// The baselines to write.
    pub blessed: Vec<Blessed>,
    pub warnings: Vec<String>,
}

pub(super) struct Blessed {
    pub path: PathBuf,
    pub samples: Samples,
    pub fingerprints: Vec<Option<Fingerprint>>,
}

pub(super) fn report(findings: Findings, base: &BaseFolder) -> Result<Report> {
    let Findings { outcomes, compared, blessed, mut warnings } = findings;
    let passed = outcomes.iter().all(|outcome| outcome.passed);
    let paths: Vec<String> = blessed.iter().map(|blessed| blessed.path.display().to_string()).collect();
    if !passed && !paths.is_empty() {
        warnings.push("a rule failed in the run that was blessed; mend that and bless again before you commit".into());
    }
    let mut report =
        Report::new(&serde_json::json!({ "passed": passed, "rules": outcomes, "blessed": paths }), &warnings)?;
    report.passed = passed;
    summarise(&mut report, &outcomes);
    let row =
        |outcome: &Outcome| cells![&outcome.rule, outcome.observed, outcome.passed, &outcome.check, &outcome.detail];
    report.add_table("", Table::new(&["rule", "observed", "passed", "check", "detail"], outcomes.iter().map(row)));
    report.add_file(JUNIT_FILE, junit::document(&outcomes));
    report.add_file(SUMMARY_FILE, markdown::document(&outcomes, &warnings));

    let drifts = outcomes.iter().filter_map(|outcome| outcome.drift.clone());
    for ((number, drift), sides) in (1..).zip(drifts).zip(compared) {
        let name = if number == 1 { String::new() } else { number.to_string() };
        report.add_figure(&name, move |page| figure::before_and_after(page, &drift, &sides));
    }
    if outcomes.iter().any(|outcome| !outcome.worst.is_empty()) {
        report.add_figure("worst", move |page| figure::worst(page, &outcomes));
    }
    for Blessed { path, samples, fingerprints } in blessed {
        let rows = words::count(samples.len(), "sample");
        let name = samples.name().to_owned();
        let mut bytes = Vec::new();
        let table = shared::baseline::table(samples, fingerprints);
        csv::write(&table, &mut bytes)?;
        report.say(format!("Blessed {rows} of {name} as the baseline `{}`.", path.display()));
        let keeps_old = baseline::has_other_columns(&path, base, &table.columns);
        report.baselines.push(NewBaseline { path: base.absolute(path)?, bytes, keeps_old });
    }
    Ok(report)
}

fn summarise(report: &mut Report, outcomes: &[Outcome]) {
    if outcomes.is_empty() {
        return;
    }
    let row = |outcome: &Outcome| {
        let result = if outcome.passed { "ok" } else { "FAILED" };
        vec![result.into(), outcome.check.clone(), outcome.rule.clone(), outcome.shown.clone()]
    };
    report.show(&["result", "check", "rule", "observed"], outcomes.iter().map(row));
    for outcome in outcomes.iter().filter(|outcome| !outcome.passed) {
        let replay: String = outcome.replay.iter().map(|replay| format!("\n  {replay}")).collect();
        report.say(format!("{} fails `{}`: {}{replay}", outcome.check, outcome.rule, explanation(outcome)));
        let rows = shift_rows(outcome);
        if !rows.is_empty() {
            report.show(&SHIFT_COLUMNS, rows);
        }
    }
    if outcomes.iter().any(|outcome| !outcome.passed && (outcome.drift.is_some() || outcome.exact.is_some())) {
        report
            .say("`pcgkit diff SOURCE --against HEAD` tells what has changed. If the change is meant, `--bless` makes it the new baseline.");
    }
    report.say(format!("{}.", verdict(outcomes)));
}

fn verdict(outcomes: &[Outcome]) -> String {
    let failed = outcomes.iter().filter(|outcome| !outcome.passed).count();
    let rules = words::count(outcomes.len(), "rule");
    if failed == 0 { format!("{rules} passed") } else { format!("{failed} of {rules} failed") }
}

fn explanation(outcome: &Outcome) -> String {
    if outcome.exact.is_some() {
        return outcome.detail.clone();
    }
    let what = if outcome.drift.is_some() { "the unbiased energy distance" } else { "it" };
    format!("{what} is {} ({})", outcome.shown, outcome.detail.trim_end_matches('.'))
}

/// A row for each metric that moved, if the outcome is that of a drift test.
fn shift_rows(outcome: &Outcome) -> Vec<Vec<String>> {
    let Some(drift) = &outcome.drift else { return Vec::new() };
    let rows = drift.metrics.iter().filter(|shift| shift.moved).map(|shift| {
        let numbers = [
            shift.mean_before,
            shift.mean_after,
            shift.sd_before,
            shift.sd_after,
            Some(shift.energy_unbiased),
            shift.p_holm,
        ];
        [shift.metric.clone()].into_iter().chain(numbers.map(shown)).collect()
    });
    rows.collect()
}
