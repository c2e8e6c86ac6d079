//! The report of `measure`.

use std::sync::Arc;

use pcgkit_core::words;

use super::figure;
use super::method::Overview;
use crate::commands::shared::report::samples;
use crate::report::{Report, shown, shown_interval};
use crate::{Result, Samples};

/// The most metrics that the terminal shows.
const MOST_ROWS: usize = 60;
const MOST_LOSSES: usize = 3;

pub(super) fn report(found: Overview, samples: Samples) -> Result<Report> {
    let mut report = Report::new(&found, &found.warnings)?;
    summarise(&mut report, &found);
    tell_of_losses(&mut report, &found, &samples);
    let samples = Arc::new(samples);
    report.add_table("", samples::table(samples.clone()));
    report.add_figure("", move |page| figure::draw(page, &found, &samples));
    Ok(report)
}

fn tell_of_losses(report: &mut Report, found: &Overview, samples: &Samples) {
    if found.lost.is_empty() {
        return;
    }
    let lost = samples.column("playable").unwrap_or_default().iter().filter(|&&playable| playable == 0.0).count();
    report.say(format!("{} cannot be won; `hunt --where 'playable == 0'` draws why.", words::count(lost, "level")));
    for level in found.lost.iter().take(MOST_LOSSES) {
        let name = level.seed.map_or_else(|| level.id.clone(), |seed| format!("seed {seed}"));
        report.say(format!("  {name}: {}", level.reason));
    }
}

fn summarise(report: &mut Report, found: &Overview) {
    let rows = found.metrics.iter().take(MOST_ROWS).map(|metric| {
        let mut row =
            vec![metric.metric.clone(), words::thousands(metric.n), shown(metric.mean), shown_interval(metric.ci)];
        row.extend([metric.sd, metric.min, metric.max].map(shown));
        row
    });
    report.show(&["metric", "n", "mean", "95% interval", "sd", "min", "max"], rows);
    if found.metrics.len() > MOST_ROWS {
        report.say(format!(
            "These are the first {MOST_ROWS} of {}; the JSON report has all.",
            words::count(found.metrics.len(), "metric")
        ));
    }
    let failed = if found.n_failed > 0 {
        format!(", of which {} failed", words::thousands(found.n_failed))
    } else {
        String::new()
    };
    report.say(format!("Measured {} of {}{failed}.", words::count(found.samples, "sample"), found.source));
}
