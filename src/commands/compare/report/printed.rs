//! The comparison as a paper prints it.

use pcgkit_core::words;
use pcgkit_stats::summary;

use crate::commands::compare::groups::{Group, Role};
use crate::commands::compare::method::{Comparison, Row};
use crate::commands::compare::whole_sets::{SetScores, WholeSets};
use crate::report::printed::{PrintedTable, decimals_for, fixed, with_interval};

/// So many fit across a page of two columns. Further ones go in another block below.
const METRICS_IN_BLOCK: usize = 4;
const LINE_NAMES: [&str; 3] = ["mean", "δ", "sd ratio"];

/// The number of samples behind a row, and of those that lack the metric.
pub(super) fn size(row: &Row) -> String {
    match row.n_undefined + row.n_failed {
        0 => words::thousands(row.n),
        lacking => format!("{} of {}", words::thousands(row.n), words::thousands(row.n + lacking)),
    }
}

fn group_size(group: &Group) -> String {
    let runs = group.runs().map(|runs| format!(" in {}", words::count(runs, "run")));
    words::thousands(group.samples().len()) + &runs.unwrap_or_default()
}

/// Three digits of the greatest mean, or more if the intervals would otherwise shrink to nothing.
fn decimals(found: &Comparison, metric: usize) -> usize {
    let rows = || found.by_group().map(|(_, rows)| &rows[metric]);
    let greatest = rows().filter_map(|row| row.mean).map(f64::abs).fold(0.0, f64::max);
    let widths = summary::sorted(&Vec::from_iter(rows().filter_map(|row| row.ci).map(|ci| ci.high - ci.low)));
    let for_means = decimals_for(greatest, 3);
    for_means.max(decimals_for(summary::quantile(&widths, 0.5), 1)).min(for_means + 4)
}

/// In the order of [`LINE_NAMES`].
fn cells_of(row: &Row, decimals: usize) -> [String; 3] {
    let mean = with_interval(row.mean, row.ci, decimals);
    let defined_in =
        if row.n_undefined + row.n_failed > 0 { format!("(n = {})", words::thousands(row.n)) } else { String::new() };
    if row.role == Role::Reference {
        return [mean, defined_in, String::new()];
    }
    let star = if row.differs() { "*" } else { "" };
    let ratio = format!("{defined_in} {}", fixed(row.sd_ratio, 2));
    [mean, format!("{star}{}", with_interval(row.cliffs_delta, row.delta_ci, 2)), ratio.trim_start().into()]
}

fn set_columns(sets: &WholeSets, scores: SetScores) -> Vec<(&'static str, String)> {
    let decimals = |score: fn(&SetScores) -> Option<f64>| {
        decimals_for(sets.rows.iter().filter_map(|row| score(&row.scores)).fold(0.0, f64::max), 3)
    };
    let mut columns = Vec::new();
    if sets.edistance_n.is_some() {
        columns.push(("e-distance", fixed(scores.e_distance, decimals(|scores| scores.e_distance))));
    }
    if sets.diversity_n.is_some() {
        columns.push(("Vendi", fixed(scores.vendi, 2)));
        columns.push(("mean distance", fixed(scores.mean_distance, decimals(|scores| scores.mean_distance))));
    }
    if sets.near.is_some() {
        columns.push(("near copies", scores.near_copy_share.map_or(fixed(None, 0), words::percent)));
    }
    columns
}

fn set_columns_of(found: &Comparison, place: usize) -> Vec<(&'static str, String)> {
    found.sets.as_ref().map(|sets| set_columns(sets, sets.scores_of(place, &found.groups[place]))).unwrap_or_default()
}

/// The lines of the reference, of the sources and of the yardstick, with a rule between them.
fn by_role(found: &Comparison, lines: impl Fn(usize, &Group, &[Row]) -> Vec<Vec<String>>) -> Vec<Vec<Vec<String>>> {
    let of_role = |role: Role| {
        let own = found.by_group().enumerate().filter(|(_, (group, _))| group.role == role);
        own.flat_map(|(place, (group, rows))| lines(place, group, rows)).collect()
    };
    [Role::Reference, Role::Source, Role::Yardstick].map(of_role).into()
}

pub(super) fn whole_sets(found: &Comparison, sets: &WholeSets) -> PrintedTable {
    let head =
        std::iter::once("source").chain(set_columns(sets, SetScores::default()).into_iter().map(|(name, _)| name));
    let line = |place, group: &Group, _: &[Row]| {
        let cells =
            std::iter::once(group.label()).chain(set_columns_of(found, place).into_iter().map(|(_, cell)| cell));
        if group.role == Role::Reference { Vec::new() } else { vec![cells.collect()] }
    };
    PrintedTable { head: head.map(String::from).collect(), groups: by_role(found, line), name_columns: 1 }
}

/// One line for each group, as wide as it takes.
pub(super) fn wide(found: &Comparison) -> PrintedTable {
    let mut head = vec!["source".to_owned(), "n".into()];
    head.extend(found.metrics.iter().flat_map(|metric| [metric.clone(), LINE_NAMES[1].into(), LINE_NAMES[2].into()]));
    head.extend(set_columns_of(found, 0).into_iter().map(|(name, _)| name.into()));
    let decimals: Vec<usize> = (0..found.metrics.len()).map(|metric| decimals(found, metric)).collect();
    let line = |place, group: &Group, rows: &[Row]| {
        let mut line = vec![group.label(), group_size(group)];
        line.extend(rows.iter().zip(&decimals).flat_map(|(row, &decimals)| cells_of(row, decimals)));
        line.extend(set_columns_of(found, place).into_iter().map(|(_, cell)| cell));
        vec![line]
    };
    PrintedTable { head, groups: by_role(found, line), name_columns: 1 }
}

/// Three lines for each group, in blocks that fit a page. The scores of whole sets are the last block.
pub(super) fn stacked(found: &Comparison) -> Vec<PrintedTable> {
    let mut blocks = Vec::new();
    for first in (0..found.metrics.len()).step_by(METRICS_IN_BLOCK) {
        let metrics = first..(first + METRICS_IN_BLOCK).min(found.metrics.len());
        let decimals: Vec<usize> = metrics.clone().map(|metric| decimals(found, metric)).collect();
        let lines = |_, group: &Group, rows: &[Row]| {
            let cells: Vec<[String; 3]> =
                rows[metrics.clone()].iter().zip(&decimals).map(|(row, &decimals)| cells_of(row, decimals)).collect();
            let names = [group.label(), format!("n = {}", group_size(group)), String::new()];
            let is_reference = group.role == Role::Reference;
            let line = |line: usize| {
                let line_name = if is_reference && line > 0 { "" } else { LINE_NAMES[line] };
                [names[line].clone(), line_name.into()]
                    .into_iter()
                    .chain(cells.iter().map(|cell| cell[line].clone()))
                    .collect()
            };
            (0..if is_reference { 2 } else { 3 }).map(line).collect()
        };
        let head = [&["source".into(), String::new()], &found.metrics[metrics.clone()]].concat();
        blocks.push(PrintedTable { head, groups: by_role(found, lines), name_columns: 2 });
    }
    if let Some(sets) = &found.sets {
        let mut block = whole_sets(found, sets);
        for line in block.groups.iter_mut().flatten().chain([&mut block.head]) {
            line.insert(1, String::new());
        }
        blocks.push(block);
    }
    blocks
}
