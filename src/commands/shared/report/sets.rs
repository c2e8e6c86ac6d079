//! What the reports of several sets share.

use pcgkit_core::words;

use crate::commands::shared::sets::{MetricPair, SetSize};
use crate::report::{Cell, Report, Table, cells, shown};

const PAIRS_SHOWN: usize = 5;

/// The first columns of a summary's table, and of a CSV file.
pub(crate) const SHOWN_SIZE: [&str; 3] = ["source", "n", "left out"];
pub(crate) const SIZE: [&str; 4] = ["source", "n", "n_undefined", "n_failed"];

pub(crate) fn shown_size(size: &SetSize) -> Vec<String> {
    vec![size.source.clone(), words::thousands(size.n), words::thousands(size.left_out())]
}

pub(crate) fn size_cells(size: &SetSize) -> Vec<Cell> {
    cells![&size.source, size.n, size.n_undefined, size.n_failed]
}

/// A set's name in a figure.
pub(crate) fn label(size: &SetSize) -> String {
    format!("{} ({})", size.short_name, count(size))
}

fn count(size: &SetSize) -> String {
    match size.left_out() {
        0 => format!("n = {}", words::thousands(size.n)),
        left_out => format!("n = {} of {}", words::thousands(size.n), words::thousands(size.n + left_out)),
    }
}

/// Shows the best pairs of metrics and writes them all, if there was a choice.
pub(crate) fn rank_pairs(report: &mut Report, pairs: &[MetricPair]) {
    let Some(best) = pairs.first() else { return };
    const COLUMNS: [&str; 5] = ["metric_x", "metric_y", "correlation", "represents", "score"];
    let line = |pair: &MetricPair| {
        let numbers =
            [pair.correlation, pair.represents, pair.score].map(|number| shown((number * 100.0).round() / 100.0));
        [&[pair.metric_x.clone(), pair.metric_y.clone()], &numbers[..]].concat()
    };
    report.show(&COLUMNS, pairs.iter().take(PAIRS_SHOWN).map(line));
    report.say(format!(
        "Of {}, {} and {} make the best axes: little correlation with each other, much with the rest.",
        words::count(pairs.len(), "pair"),
        best.metric_x,
        best.metric_y
    ));
    let row = |pair: &MetricPair| cells![&pair.metric_x, &pair.metric_y, pair.correlation, pair.represents, pair.score];
    report.add_table("pairs", Table::new(&COLUMNS, pairs.iter().map(row)));
}
