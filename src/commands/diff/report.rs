//! The report of `diff`.

use pcgkit_core::words;

use super::figure;
use super::method::{Diff, Example, MetricDiff};
use super::tally::{SeedChange, SeedRows};
use crate::report::markdown::{self, plain};
use crate::report::{Cell, Report, Table, cells, shown, shown_interval};
use crate::{Result, Status};

pub(super) const SUMMARY_FILE: &str = "diff-summary.md";

const SEED_COLUMNS: [&str; 8] =
    ["id", "seed", "changed", "unstable", "kind", "status_old", "status_new", "tiles_changed"];
const METRIC_COLUMNS: [&str; 10] =
    ["metric", "mean_old", "mean_new", "difference", "ci_low", "ci_high", "n", "n_differing", "p_holm", "moved"];
const SHOWN_COLUMNS: [&str; 7] = ["metric", "old", "new", "difference", "95% interval", "p (Holm)", "moved"];
const MOST_SHOWN_METRICS: usize = 30;

pub(super) fn report(found: Diff) -> Result<Report> {
    let mut report = Report::new(&found, &found.warnings)?;
    for example in found.examples.iter().filter(|example| example.kind.is_grave()) {
        let replay: String = example.replay.iter().map(|replay| format!("\n    {replay}")).collect();
        report.say(format!("  {}{replay}", about(example)));
    }
    let rows = shown_rows(&found);
    if !rows.is_empty() {
        report.show(&SHOWN_COLUMNS, rows);
    }
    report.say(format!("From {} to {}:", found.old, found.new));
    report.say(&found.finding);
    report.add_file(SUMMARY_FILE, summary(&found));
    let Diff { old, new, finding, metrics, examples, rows, .. } = found;
    report.add_table("", seed_table(rows));
    report.add_table("metrics", Table::new(&METRIC_COLUMNS, metrics.iter().map(metric_cells)));
    report.add_figure("", move |page| figure::draw(page, &old, &new, &finding, &examples));
    Ok(report)
}

fn about(example: &Example) -> String {
    let why = example.message.as_deref().and_then(|message| message.lines().next()).unwrap_or("no reason is known");
    format!("seed {} {}: {why}", example.seed, figure::in_words(example.kind))
}

/// Those of the metrics that differ in any seed.
fn shown_rows(found: &Diff) -> Vec<Vec<String>> {
    let row = |metric: &MetricDiff| {
        let mut row = vec![metric.metric.clone()];
        row.extend([metric.mean_old, metric.mean_new, metric.difference].map(shown));
        row.extend([shown_interval(metric.ci), shown(metric.p_holm), if metric.moved { "yes" } else { "no" }.into()]);
        row
    };
    found.metrics.iter().filter(|metric| metric.n_differing > 0).take(MOST_SHOWN_METRICS).map(row).collect()
}

fn summary(found: &Diff) -> String {
    let changed = words::thousands(found.changed);
    let mut text = format!("## pcgkit diff: {changed} of {} changed\n\n", words::count(found.samples, "seed"));
    text += &format!("From {} to {}:\n\n**{}**\n", plain(&found.old), plain(&found.new), plain(&found.finding));
    for example in found.examples.iter().filter(|example| example.kind.is_grave()) {
        let replay: String = example.replay.iter().map(|replay| format!(" ({})", markdown::code(replay))).collect();
        text += &format!("\n- {}{replay}\n", plain(&about(example)));
    }
    let rows = shown_rows(found);
    if !rows.is_empty() {
        let rows = rows.into_iter().map(|row| row.iter().map(|cell| plain(cell)).collect());
        text += &format!("\n{}", markdown::table(&SHOWN_COLUMNS, rows));
    }
    if !found.examples.is_empty() {
        text += "\n![Old, new, and what changed](diff.png)\n";
    }
    for warning in &found.warnings {
        text += &format!("\nWarning: {}\n", plain(warning));
    }
    text
}

fn seed_table(SeedRows { grave, others }: SeedRows) -> Table {
    Table::lazy(&SEED_COLUMNS, grave.rows + others.rows, move |row, cells| {
        let numbers = if row < grave.rows { grave.row(row) } else { others.row(row - grave.rows) };
        let &[place, seed, kind, old_status, new_status, tiles] = &numbers[..] else { return };
        let kind = SeedChange::ALL[kind as usize];
        let status = |code: f64| Cell::Text(Status::from_code(code as u8).name().into());
        cells.extend([
            Cell::Whole(place as i64),
            Cell::Whole(seed as i64),
            Cell::Whole((kind < SeedChange::Unstable).into()),
            Cell::Whole((kind == SeedChange::Unstable).into()),
            Cell::Text(kind.name().into()),
            status(old_status),
            status(new_status),
            if tiles.is_nan() { Cell::EMPTY } else { Cell::Whole(tiles as i64) },
        ]);
    })
}

fn metric_cells(metric: &MetricDiff) -> Vec<Cell> {
    let MetricDiff { metric, n, mean_old, mean_new, difference, ci, n_differing, p_holm, moved, .. } = metric;
    cells![
        metric,
        *mean_old,
        *mean_new,
        *difference,
        Cell::low(*ci),
        Cell::high(*ci),
        *n,
        *n_differing,
        *p_holm,
        *moved
    ]
}
