//! The report of `hunt`.

use std::collections::HashMap;

use pcgkit_core::words;

use super::figure;
use super::groups::FailureGroup;
use super::method::{Hit, Hunt, HuntOptions, hunt_each};
use crate::commands::shared::report::samples;
use crate::report::spool::Spool;
use crate::report::{Cell, Report, Table, shown};
use crate::{Result, Status, Survey};

/// How many of the worst hits, and of the failures, the terminal shows.
const SHOWN: usize = 5;
/// With fewer, finding no cause is no sign that there is none.
const FEW_HITS: usize = 20;
const MESSAGE: &str = "message";
const MOST_MESSAGES: usize = 200_000;

/// Runs the hunt too, since its hits may be too many to hand over in memory.
pub(super) fn report(survey: &Survey, options: &HuntOptions) -> Result<Report> {
    // A spooled row is the hit's place in the hunt, the code of its status, that of its message, and then its metrics.
    let mut spool = Spool::new(3 + survey.metrics().len());
    let mut messages = Messages::default();
    let (found, last) = hunt_each(survey, options, |place, samples, row| {
        let head = [place as f64, samples.status(row).code().into(), messages.code(samples.message(row)) as f64];
        spool.push(head.into_iter().chain(samples.columns().iter().map(|column| column[row])))
    })?;
    let mut report = Report::new(&found, &found.warnings)?;
    summarise(&mut report, &found);
    if let Some(sampler) = survey.sampler() {
        tell_of_causes(&mut report, &found, options, sampler.source().params().iter().any(|spec| !spec.fixed));
        tell_of_shrinking(&mut report, &found);
    }

    let in_table = samples::metrics_in_table(&last);
    let Table { mut columns, fill, .. } = samples::table(last.into());
    let has_messages = (options.shrink || found.n_failed > 0) && !columns.iter().any(|column| column == MESSAGE);
    if has_messages {
        columns.push(MESSAGE.into());
    }
    let messages = messages.into_list();
    let generated = match survey.sampler() {
        Some(sampler) => Some((sampler.source().clone(), options.plan(sampler, 0..found.samples)?)),
        None => None,
    };
    let table = Table::lazy(&columns, spool.rows, move |hit, cells| {
        let row = spool.row(hit);
        let place = row[0] as usize;
        let status_code = row[1] as u8;
        let message = &messages[row[2] as usize];
        let metrics = &row[3..];
        if let Some((source, plan)) = &generated {
            samples::push_request(source, plan, place, Status::from_code(status_code), cells);
            cells.extend(in_table.iter().map(|&metric| Cell::Number(metrics[metric])));
        } else {
            fill(place, cells);
        }
        if has_messages {
            cells.push(message.into());
        }
    });
    report.add_table("", table);
    report.add_figure("", move |page| figure::draw(page, &found));
    Ok(report)
}

fn summarise(report: &mut Report, found: &Hunt) {
    let way_back = |hit: &Hit| hit.replay.clone().unwrap_or_else(|| hit.id.clone());
    if let Some(first) = found.worst.first() {
        let mut columns: Vec<&str> = first.metrics.iter().map(|(name, _)| name.as_str()).collect();
        columns.push(if first.replay.is_some() { "the worst, to see again" } else { "the worst" });
        let row = |hit: &Hit| hit.metrics.iter().map(|&(_, value)| shown(value)).chain([way_back(hit)]).collect();
        report.show(&columns, found.worst.iter().take(SHOWN).map(row));
    }
    for hit in found.worst.iter().take(SHOWN) {
        if let Some(reason) = &hit.reason {
            report.say(format!("  {}: {reason}", figure::name_of(hit)));
        }
    }
    for FailureGroup { count, example, .. } in found.groups.iter().take(SHOWN) {
        let cause = first_line(example.message.as_deref());
        let times = if *count > 1 { format!(", {} times", words::thousands(*count)) } else { String::new() };
        report.say(format!("  {}{times}: {cause}\n    {}", example.status, way_back(example)));
    }
    if found.groups.len() > SHOWN {
        report.say(format!("  The JSON report has {} of failures.", words::count(found.groups.len(), "group")));
    }
    let stop = if found.stopped_early { "Stopped at " } else { "Found " };
    let failed = match found.n_failed {
        0 => String::new(),
        failed => format!(" {} of the hits failed instead of giving measurements.", words::thousands(failed)),
    };
    report.say(format!("{stop}{} of {}: {}.{failed}", count(found), found.source, rate(found)));
    if found.stopped_early && found.hits < found.samples {
        let way_out = match found.hits {
            1 => "one hit gives no better estimate, so go by the interval".into(),
            _ => format!("the unbiased estimate is {}", words::percent(found.rate_unbiased)),
        };
        report.say(format!("Stopping at a hit biases that rate upward; {way_out}."));
    }
    if found.n_retried > 0 {
        let retried = words::count(found.n_retried, "sample");
        report.say(format!(
            "Also, {retried} failed but worked when asked again. That is no hit, but the program has a fault."
        ));
    }
}

fn tell_of_causes(report: &mut Report, found: &Hunt, options: &HuntOptions, can_vary: bool) {
    if found.hits == 0 {
        return;
    }
    if !options.is_random() {
        if can_vary && !options.shrink {
            report.say("To learn which parameters are to blame, add --randomize.");
        }
        return;
    }
    let (noun, verb) = if found.n_failed == found.hits { ("failures", "fail") } else { ("hits", "are hits") };
    for (number, cause) in found.causes.iter().enumerate() {
        let [share, rate, elsewhere] = [cause.share_of_hits, cause.rate, cause.rate_elsewhere].map(words::percent);
        // A later cause is learnt and confirmed where no earlier one holds.
        let rates = if number == 0 {
            format!("{rate} of such samples {verb}, against {elsewhere} of the others")
        } else {
            format!("where no cause above holds, {rate} of such samples {verb}, against {elsewhere} of the rest")
        };
        let evidence = words::count(cause.fresh_samples, "fresh sample");
        report.say(format!("{share} of the {noun} have {}; {rates} (confirmed on {evidence} of each).", cause.text));
    }
    if found.causes.is_empty() {
        report.say(if found.hits < FEW_HITS {
            format!("No cause was found among the parameters, but so few {noun} say little; raise --samples.")
        } else {
            format!("No cause was found: no short condition on the parameters sets the {noun} apart.")
        });
    }
}

fn tell_of_shrinking(report: &mut Report, found: &Hunt) {
    let Some(shrunk) = &found.shrunk else { return };
    let changed = shrunk.params.iter().filter(|(name, _)| shrunk.changed.contains(name));
    let settings = words::list(changed.map(|(name, value)| format!("{name}={value}")));
    let place = if settings.is_empty() {
        "It breaks at the defaults too".into()
    } else {
        format!("Nearest to the defaults, it breaks at {settings}")
    };
    let [rate, low, high] = [shrunk.rate, shrunk.rate_interval.low, shrunk.rate_interval.high].map(words::percent);
    let why = first_line(shrunk.message.as_deref().or(shrunk.hit.reason.as_deref()));
    let why = if why.is_empty() { ".".into() } else { format!(": {why}") };
    report.say(format!(
        "{place}, in {rate} of {} (95% interval {low} to {high}){why}",
        words::count(shrunk.samples, "seed")
    ));
    report.say(format!("  {}", shrunk.replay));
}

fn first_line(message: Option<&str>) -> &str {
    message.and_then(|message| message.lines().next()).unwrap_or_default()
}

/// Gives each message a number, so that a row of the spool can stand for it. The empty one is 0.
#[derive(Default)]
struct Messages(HashMap<String, usize>);

impl Messages {
    fn code(&mut self, message: Option<&str>) -> usize {
        let Some(mut message) = message else { return 0 };
        if self.0.len() >= MOST_MESSAGES && !self.0.contains_key(message) {
            message = "(too many different messages to keep)";
        }
        let next = self.0.len() + 1;
        *self.0.entry(message.into()).or_insert(next)
    }

    fn into_list(self) -> Vec<String> {
        let mut list = vec![String::new(); self.0.len() + 1];
        for (message, code) in self.0 {
            list[code] = message;
        }
        list
    }
}

pub(super) fn count(found: &Hunt) -> String {
    let hits = if found.hits == 0 { "no hit".into() } else { words::count(found.hits, "hit") };
    format!("{hits} in {}", words::count(found.samples, "sample"))
}

pub(super) fn rate(found: &Hunt) -> String {
    let one_in = |rate: f64| {
        let odds = format!("{:.1e}", 1.0 / rate).parse().unwrap_or(1.0 / rate);
        if rate < 0.01 { format!(", or 1 in {}", words::thousands(odds as usize)) } else { String::new() }
    };
    let [rate, low, high] = [found.rate, found.rate_low, found.rate_high].map(words::percent);
    match found.hits {
        0 => format!("the rate is below {high}{} (95% interval)", one_in(found.rate_high)),
        _ => format!("{rate}{} (95% interval {low} to {high})", one_in(found.rate)),
    }
}
