//! The report of `corner`.

use pcgkit_core::words;

use super::figure;
use super::method::{Corner, CornerPair, CornerSet};
use crate::commands::shared::density::DensityEstimate;
use crate::commands::shared::report::sets;
use crate::report::{Cell, Report, Table, cells, shown};
use crate::{Interval, Result};

pub(super) fn report(found: Corner, limits: Vec<(String, Interval)>) -> Result<Report> {
    let mut report = Report::new(&found, &found.warnings)?;
    let row = |set: &CornerSet| [sets::shown_size(&set.size), extremes(set)].concat();
    let least_alike = format!("least like {} in", found.sets[0].size.source);
    let mut columns = [&sets::SHOWN_SIZE[..], &["most correlated"]].concat();
    if found.sets.len() > 1 {
        columns.push(&least_alike);
    }
    report.show(&columns, found.sets.iter().map(row));
    report.say(finding(&found));
    report.add_table("", table(&found));
    report.add_figure("", move |page| figure::draw(page, &found, &limits));
    Ok(report)
}

fn most_correlated(set: &CornerSet) -> Option<(&CornerPair, f64)> {
    let correlated = set.pairs.iter().filter_map(|pair| Some((pair, pair.correlation?)));
    correlated.max_by(|(_, a), (_, b)| a.abs().total_cmp(&b.abs()))
}

/// The metric in which the set shares the least mass with the first.
fn least_shared(set: &CornerSet) -> Option<(&String, f64)> {
    let shared = set.marginals.iter().filter_map(|marginal| Some((&marginal.metric, marginal.shared_mass?)));
    shared.min_by(|(_, a), (_, b)| a.total_cmp(b))
}

fn extremes(set: &CornerSet) -> Vec<String> {
    let correlated = match most_correlated(set) {
        Some((pair, correlation)) => format!("{}, {} ({correlation:.2})", pair.metric_x, pair.metric_y),
        None => shown(None),
    };
    let least_alike = match least_shared(set) {
        Some((metric, mass)) => format!("{metric} ({} shared)", words::percent(mass)),
        None => shown(None),
    };
    vec![correlated, least_alike]
}

fn finding(found: &Corner) -> String {
    let first = &found.sets[0].size.source;
    let differences = found.sets.iter().filter_map(|set| Some((&set.size.source, least_shared(set)?)));
    if let Some((source, (metric, mass))) = differences.min_by(|(_, (_, a)), (_, (_, b))| a.total_cmp(b)) {
        format!("{source} is least like {first} in {metric}, where they share {} of their mass.", words::percent(mass))
    } else if let Some((CornerPair { metric_x, metric_y, .. }, correlation)) = most_correlated(&found.sets[0]) {
        format!("In {first}, {metric_x} and {metric_y} go together most, with a rank correlation of {correlation:.2}.")
    } else {
        format!("The plot shows {}.", words::list(&found.metrics))
    }
}

/// A row for each set and panel. A metric by itself has no `metric_y`.
fn table(found: &Corner) -> Table {
    let areas = |estimate: &DensityEstimate| estimate.areas().map(Cell::from).to_vec();
    let mut rows = Vec::new();
    for set in &found.sets {
        for marginal in &set.marginals {
            let own = cells![&marginal.metric, Cell::EMPTY, Cell::EMPTY, marginal.shared_mass];
            rows.push([sets::size_cells(&set.size), own, areas(&marginal.estimate)].concat());
        }
        for pair in &set.pairs {
            let own = cells![&pair.metric_x, &pair.metric_y, pair.correlation, Cell::EMPTY];
            rows.push([sets::size_cells(&set.size), own, areas(&pair.estimate)].concat());
        }
    }
    let columns = ["metric_x", "metric_y", "correlation", "shared_mass", "area_25", "area_50", "area_75"];
    Table::new(&[&sets::SIZE[..], &columns].concat(), rows)
}
