//! Whether it fails, repeats itself for a seed, and can be won.

use pcgkit_core::words;
use pcgkit_stats::binomial;
use serde_json::Value as Json;

use super::finding::{FindingKind, count, hits, items, number, text};
use super::inspection::{Inspection, Step, StepResult};
use crate::Result;
use crate::commands::{diff, hunt};
use crate::runner::Arguments;

const FAILING: &str = "Where it fails";
const NONE_FAILS: &str = "No failure in";
/// Crashes are slow, so a hunt that goes on from them stops after so many.
const ENOUGH_FAILURES: usize = 50;
const HUNTED: usize = 2000;
const REPEATED: usize = 100;

/// Over the whole ranges of the parameters, if any are free.
fn hunt_for(inspection: &Inspection, condition: &str) -> Result<Arguments> {
    let mut arguments = inspection.arguments::<hunt::Options>()?.with("where", condition)?;
    if inspection.generator().is_some() {
        arguments.add("samples", &HUNTED.to_string())?;
    }
    arguments.with("randomize", inspection.has_free_params())
}

fn scope(inspection: &Inspection) -> &'static str {
    if inspection.has_free_params() { " over its parameters' ranges" } else { "" }
}

/// Where the hits lie, and the command that goes on from there.
fn cause_and_command(inspection: &Inspection, done: &StepResult) -> Result<(String, String)> {
    let causes: Vec<&str> = items(&done.result["causes"]).iter().map(|cause| text(&cause["text"])).collect();
    let cause = if causes.is_empty() { String::new() } else { format!(", mostly where {}", causes.join(", or ")) };
    let mut deeper = hunt_for(inspection, text(&done.result["where"]))?.with("shrink", inspection.has_free_params())?;
    if count(&done.result["n_failed"]) > 0 {
        deeper.add("stop-after", &ENOUGH_FAILURES.to_string())?;
    }
    Ok((cause, deeper.command_line()))
}

fn upper_bound(hunt: &Json) -> String {
    format!("the rate is below {}", words::percent(number(&hunt["rate_high"])))
}

/// Returns whether more samples might tell where the failures lie.
pub(super) fn failures(inspection: &mut Inspection) -> Result<bool> {
    if inspection.generator().is_none() {
        return Ok(false);
    }
    let step = Step { title: FAILING, arguments: hunt_for(inspection, "failed")?, weight: 4.0 };
    let Some(done) = inspection.run(step)? else { return Ok(false) };
    tell_of_failures(inspection, &done)?;
    let hunt = &done.result;
    let is_cut_short = count(&hunt["samples"]) < HUNTED && inspection.has_free_params();
    Ok(is_cut_short && count(&hunt["hits"]) > 0 && items(&hunt["causes"]).is_empty())
}

/// Crashes are slow, so the hunt gets all the time that the other steps have left. The larger of the two is kept.
pub(super) fn failures_again(inspection: &mut Inspection) -> Result<()> {
    let Some(earlier) = inspection.sections.iter().position(|(_, report)| report.title == FAILING) else {
        return Ok(());
    };
    let findings = inspection.findings.len();
    let step = Step { title: FAILING, arguments: hunt_for(inspection, "failed")?, weight: f64::INFINITY };
    let done = inspection.run(step)?;
    inspection.findings.truncate(findings);
    let Some(done) = done else { return Ok(()) };
    let Some((_, report)) = inspection.sections.pop() else { return Ok(()) };
    if count(&done.result["samples"]) > count(&inspection.sections[earlier].1.result["samples"]) {
        inspection.sections[earlier].1 = report;
        inspection.findings.retain(|finding| finding.kind != FindingKind::Fails);
        tell_of_failures(inspection, &done)?;
    }
    Ok(())
}

fn tell_of_failures(inspection: &mut Inspection, done: &StepResult) -> Result<()> {
    let hunt = &done.result;
    let samples = words::count(count(&hunt["samples"]), "sample");
    if count(&hunt["hits"]) == 0 {
        let told = format!("{NONE_FAILS} {samples}{}; {}.", scope(inspection), upper_bound(hunt));
        inspection.find(FindingKind::Fact, told, done.command.clone());
        return Ok(());
    }
    let groups = items(&hunt["groups"]);
    let message = groups.first().map_or("", |group| text(&group["example"]["message"]));
    let others = match groups.len() {
        0 | 1 => String::new(),
        count => format!(", and in {}", words::count(count - 1, "other way")),
    };
    let (cause, command) = cause_and_command(inspection, done)?;
    let message = message.lines().next().unwrap_or_default();
    inspection.find(
        FindingKind::Fails,
        format!("{}{} fail{cause}: {message}{others}.", hits(hunt), scope(inspection)),
        command,
    );
    Ok(())
}

/// The hunt may have missed a failure that another step, or a larger hunt that was cut off, has met.
pub(super) fn failures_elsewhere(inspection: &mut Inspection) {
    let failures = inspection.failure_log.failures();
    let Some(first) = failures.first() else { return };
    if inspection.findings.iter().any(|finding| finding.kind == FindingKind::Fails) {
        return;
    }
    inspection.findings.retain(|finding| !finding.text.starts_with(NONE_FAILS));
    let told = format!(
        "{} failed, at a rate that was not measured: {}.",
        words::count(failures.len(), "sample"),
        first.message
    );
    inspection.find(FindingKind::Fails, told, first.replay.clone());
}

pub(super) fn determinism(inspection: &mut Inspection) -> Result<()> {
    if inspection.generator().is_none() {
        return Ok(());
    }
    let mut arguments = inspection.arguments::<diff::Options>()?.with("samples", REPEATED)?;
    arguments.add_positional(inspection.text())?;
    let step = Step { title: "Whether a seed gives the same again", arguments, weight: 2.0 };
    let Some(done) = inspection.run_on(vec![inspection.source.clone(), inspection.open_again()?], step)? else {
        return Ok(());
    };
    let differing = count(&done.result["changed"]) + count(&done.result["unstable"]);
    let compared = count(&done.result["samples"]);
    let seeds = words::count(compared, "seed");
    if differing == 0 {
        let most = words::percent(binomial::interval(0, compared as u64).high);
        let told =
            format!("It looks deterministic: {seeds} gave the same in a second run, so under {most} of seeds do not.");
        inspection.find(FindingKind::Fact, told, done.command);
    } else {
        let told = format!(
            "It is not deterministic: {differing} of {seeds} gave something else in a second run, and cannot be \
             replayed. Seed all its randomness from the request, and look for hash order and clocks."
        );
        inspection.find(FindingKind::NotDeterministic, told, done.command);
    }
    Ok(())
}

/// `overview` is the result of `measure` at the source's own settings.
pub(super) fn winning(inspection: &mut Inspection, overview: &Json) -> Result<()> {
    let questions = [
        ("playable", 0, "Whether it can be won", "cannot be won", FindingKind::CannotBeWon),
        ("softlock", 1, "Whether a player can get stuck", "have a soft lock", FindingKind::SoftLock),
    ];
    for (metric, bad, title, flaw, kind) in questions {
        if !inspection.metrics.iter().any(|name| name == metric) {
            continue;
        }
        let step = Step { title, arguments: hunt_for(inspection, &format!("{metric} == {bad}"))?, weight: 2.0 };
        let Some(done) = inspection.run(step)? else { continue };
        let hunt = &done.result;
        let as_set = items(&overview["metrics"]).iter().find(|own| own["metric"] == metric);
        let share = as_set.map(|own| (number(&own["mean"]) - f64::from(1 - bad)).abs()).filter(|share| !share.is_nan());
        if count(&hunt["hits"]) == 0 && share.is_none_or(|share| share == 0.0) {
            let undecided = match count(&hunt["n_undefined"]) {
                0 => String::new(),
                count => format!(" For {} there is no verdict.", words::thousands(count)),
            };
            let told = format!("{}{} {flaw}; {}.{undecided}", hits(hunt), scope(inspection), upper_bound(hunt));
            inspection.find(FindingKind::Fact, told, done.command);
            continue;
        }
        let (cause, command) = cause_and_command(inspection, &done)?;
        let mut told = format!("{}{} {flaw}{cause}.", hits(hunt), scope(inspection));
        if inspection.has_free_params()
            && let Some(share) = share
        {
            told += &format!(" At its own settings the share is {}.", words::percent(share));
        }
        if let Some(reason) = hunt["worst"][0]["reason"].as_str() {
            told += &format!(" In one, {reason}.");
        }
        inspection.find(kind, told, command);
    }
    Ok(())
}
