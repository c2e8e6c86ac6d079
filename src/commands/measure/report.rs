//! The report of `measure`.

use std::sync::Arc;

use pcgkit_core::words;

use serde_json::json;

use super::categories::Category;
use super::figure;
use super::method::Overview;
use crate::commands::shared::report::samples;
use crate::report::{Cell, Report, Table, shown, shown_interval};
use crate::source::category::cell_of_values;
use crate::{Result, Samples};

/// The most metrics that the terminal shows.
const MOST_ROWS: usize = 60;
const MOST_LOSSES: usize = 3;

pub(super) fn report(found: Overview, samples: Samples, categories: Vec<Category>) -> Result<Report> {
    let mut report = Report::new(&found, &found.warnings)?;
    report.warnings.extend(categories.iter().filter_map(Category::warning));
    if !categories.is_empty() {
        let in_json = |category: &Category| json!({ "metric": category.name, "distinct": category.distinct, "values": category.values });
        report.result["categories"] = categories.iter().map(in_json).collect();
    }
    summarise(&mut report, &found);
    tell_of_losses(&mut report, &found, &samples);
    let samples = Arc::new(samples);
    let categories: Arc<[Category]> = categories.into();
    report.add_table("", with_texts(samples::table(samples.clone()), categories.clone()));
    report.add_figure("", move |page| figure::draw(page, &found, &samples, &categories));
    Ok(report)
}

/// Adds a last column of text for each category.
fn with_texts(mut table: Table, categories: Arc<[Category]>) -> Table {
    if categories.is_empty() {
        return table;
    }
    table.columns.extend(categories.iter().map(|category| category.name.clone()));
    let fill = table.fill;
    table.fill = Box::new(move |row, cells| {
        fill(row, cells);
        let texts = categories.iter().map(|category| category.rows.get(row).and_then(|values| values.as_deref()));
        cells
            .extend(texts.map(|values| values.map_or(Cell::EMPTY, |values| Cell::Text(cell_of_values(values).into()))));
    });
    table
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
