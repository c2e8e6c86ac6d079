//! The report of `hunt`.

use pcgkit_core::words;

use super::figure;
use super::method::{Hit, Hunt, HuntOptions, hunt_each};
use crate::commands::shared::report::samples;
use crate::report::spool::Spool;
use crate::report::{Cell, Report, Table, shown};
use crate::{Result, Status, Survey};

/// How many of the worst hits, and of the failures, the terminal shows.
const SHOWN: usize = 5;

/// Runs the hunt too, since its hits may be too many to hand over in memory.
pub(super) fn report(survey: &Survey, options: &HuntOptions) -> Result<Report> {
    // A spooled row is the hit's place in the hunt, the code of its status, and then its metrics.
    let mut spool = Spool::new(2 + survey.metrics().len());
    let (found, last) = hunt_each(survey, options, |place, samples, row| {
        let head = [place as f64, samples.status(row).code().into()];
        spool.push(head.into_iter().chain(samples.columns().iter().map(|column| column[row])))
    })?;
    let mut report = Report::new(&found, &found.warnings)?;
    summarise(&mut report, &found);

    let in_table = samples::metrics_in_table(&last);
    let Table { columns, fill, .. } = samples::table(last.into());
    let generated = match survey.sampler() {
        Some(sampler) => Some((sampler.source().clone(), options.plan(sampler, 0..found.samples)?)),
        None => None,
    };
    let table = Table::lazy(&columns, spool.rows, move |hit, cells| {
        let row = spool.row(hit);
        let place = row[0] as usize;
        let status_code = row[1] as u8;
        let metrics = &row[2..];
        let Some((source, plan)) = &generated else { return fill(place, cells) };
        samples::push_request(source, plan, place, Status::from_code(status_code), cells);
        cells.extend(in_table.iter().map(|&metric| Cell::Number(metrics[metric])));
    });
    report.add_table("", table);
    report.add_figure("", move || figure::draw(&found));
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
    for hit in found.failures.iter().take(SHOWN) {
        let cause = hit.message.as_deref().and_then(|message| message.lines().next()).unwrap_or_default();
        report.say(format!("  {}: {cause}\n    {}", hit.status, way_back(hit)));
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
