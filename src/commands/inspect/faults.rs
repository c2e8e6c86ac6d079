//! Whether it fails, repeats itself for a seed, and can be won.

use pcgkit_core::words;
use serde_json::Value as Json;

use super::finding::{Gravity, count, hits, items, number, text};
use super::study::{Done, Step, Study};
use crate::Result;
use crate::commands::{diff, hunt};
use crate::runner::Arguments;

const FAILING: &str = "Where it fails";
const HUNTED: usize = 2000;
const REPEATED: usize = 100;

/// Over the whole ranges of the parameters, if any are free.
fn hunt_for(study: &Study, condition: &str) -> Result<Arguments> {
    let mut arguments = study.arguments::<hunt::Options>()?.with("where", condition)?;
    if study.generator().is_some() {
        arguments.add("samples", &HUNTED.to_string())?;
    }
    arguments.with("randomize", study.has_free_params())
}

fn scope(study: &Study) -> &'static str {
    if study.has_free_params() { " over its parameters' ranges" } else { "" }
}

/// Where the hits lie, and the command that goes on from there.
fn cause_and_command(study: &Study, done: &Done) -> Result<(String, String)> {
    let causes: Vec<&str> = items(&done.result["causes"]).iter().map(|cause| text(&cause["text"])).collect();
    let cause = if causes.is_empty() { String::new() } else { format!(", mostly where {}", causes.join(", or ")) };
    let deeper = hunt_for(study, text(&done.result["where"]))?.with("shrink", study.has_free_params())?;
    Ok((cause, deeper.command_line()))
}

fn upper_bound(hunt: &Json) -> String {
    format!("the rate is below {}", words::percent(number(&hunt["rate_high"])))
}

/// Returns whether more samples might tell where the failures lie.
pub(super) fn failures(study: &mut Study) -> Result<bool> {
    if study.generator().is_none() {
        return Ok(false);
    }
    let step = Step { title: FAILING, arguments: hunt_for(study, "failed")?, weight: 4.0 };
    let Some(done) = study.run(step)? else { return Ok(false) };
    tell_of_failures(study, &done)?;
    let hunt = &done.result;
    let is_cut_short = count(&hunt["samples"]) < HUNTED && study.has_free_params();
    Ok(is_cut_short && count(&hunt["hits"]) > 0 && items(&hunt["causes"]).is_empty())
}

/// Crashes are slow, so the hunt gets all the time that the other steps have left. The larger of the two is kept.
pub(super) fn failures_again(study: &mut Study) -> Result<()> {
    let Some(earlier) = study.sections.iter().position(|(_, report)| report.title == FAILING) else { return Ok(()) };
    let findings = study.findings.len();
    let step = Step { title: FAILING, arguments: hunt_for(study, "failed")?, weight: f64::INFINITY };
    let done = study.run(step)?;
    study.findings.truncate(findings);
    let Some(done) = done else { return Ok(()) };
    let Some((_, report)) = study.sections.pop() else { return Ok(()) };
    if count(&done.result["samples"]) > count(&study.sections[earlier].1.result["samples"]) {
        study.sections[earlier].1 = report;
        study.findings.retain(|finding| finding.gravity != Gravity::Fails);
        tell_of_failures(study, &done)?;
    }
    Ok(())
}

fn tell_of_failures(study: &mut Study, done: &Done) -> Result<()> {
    let hunt = &done.result;
    let samples = words::count(count(&hunt["samples"]), "sample");
    if count(&hunt["hits"]) == 0 {
        let told = format!("None of {samples}{} fails; {}.", scope(study), upper_bound(hunt));
        study.find(Gravity::Fact, told, done.command.clone());
        return Ok(());
    }
    let groups = items(&hunt["groups"]);
    let message = groups.first().map_or("", |group| text(&group["example"]["message"]));
    let others = match groups.len() {
        0 | 1 => String::new(),
        count => format!(", and in {}", words::count(count - 1, "other way")),
    };
    let (cause, command) = cause_and_command(study, done)?;
    let message = message.lines().next().unwrap_or_default();
    study.find(Gravity::Fails, format!("{}{} fail{cause}: {message}{others}.", hits(hunt), scope(study)), command);
    Ok(())
}

pub(super) fn determinism(study: &mut Study) -> Result<()> {
    if study.generator().is_none() {
        return Ok(());
    }
    let mut arguments = study.arguments::<diff::Options>()?.with("samples", REPEATED)?;
    arguments.add_positional(study.text())?;
    let step = Step { title: "Whether a seed gives the same again", arguments, weight: 2.0 };
    let Some(done) = study.run_on(vec![study.source.clone(), study.open_again()?], step)? else { return Ok(()) };
    let differing = count(&done.result["changed"]) + count(&done.result["unstable"]);
    let seeds = words::count(count(&done.result["samples"]), "seed");
    if differing == 0 {
        study.find(Gravity::Fact, format!("It is deterministic: {seeds} gave the same in a second run."), done.command);
    } else {
        let told = format!(
            "It is not deterministic: {differing} of {seeds} gave something else in a second run, so no sample can be \
             replayed. Seed all its randomness from the request, and look for hash order and clocks."
        );
        study.find(Gravity::NotDeterministic, told, done.command);
    }
    Ok(())
}

/// `overview` is the result of `measure` at the source's own settings.
pub(super) fn winning(study: &mut Study, overview: &Json) -> Result<()> {
    let questions = [
        ("playable", 0, "Whether it can be won", "cannot be won", Gravity::CannotBeWon),
        ("softlock", 1, "Whether a player can get stuck", "have a soft lock", Gravity::SoftLock),
    ];
    for (metric, bad, title, flaw, gravity) in questions {
        if !study.metrics.iter().any(|name| name == metric) {
            continue;
        }
        let step = Step { title, arguments: hunt_for(study, &format!("{metric} == {bad}"))?, weight: 2.0 };
        let Some(done) = study.run(step)? else { continue };
        let hunt = &done.result;
        let as_set = items(&overview["metrics"]).iter().find(|own| own["metric"] == metric);
        let share = as_set.map(|own| (number(&own["mean"]) - f64::from(1 - bad)).abs()).filter(|share| !share.is_nan());
        if count(&hunt["hits"]) == 0 && share.is_none_or(|share| share == 0.0) {
            let undecided = match count(&hunt["n_undefined"]) {
                0 => String::new(),
                count => format!(" For {} there is no verdict.", words::thousands(count)),
            };
            let told = format!("{}{} {flaw}; {}.{undecided}", hits(hunt), scope(study), upper_bound(hunt));
            study.find(Gravity::Fact, told, done.command);
            continue;
        }
        let (cause, command) = cause_and_command(study, &done)?;
        let mut told = format!("{}{} {flaw}{cause}.", hits(hunt), scope(study));
        if let Some(share) = share.filter(|_| study.has_free_params()) {
            told += &format!(" At its own settings the share is {}.", words::percent(share));
        }
        if let Some(reason) = hunt["worst"][0]["reason"].as_str() {
            told += &format!(" In one, {reason}.");
        }
        study.find(gravity, told, command);
    }
    Ok(())
}
