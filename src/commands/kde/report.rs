//! The report of `kde`.

use std::sync::Arc;

use pcgkit_core::words;

use super::figure;
use super::method::{Kde, KdeSet, Overlap};
use crate::commands::shared::density::ContourBasis;
use crate::commands::shared::report::sets;
use crate::report::{Cell, Report, Table, cells, shown};
use crate::{Interval, Result};

const OVERLAPS_SHOWN: usize = 15;

pub(super) fn report(found: Kde, limits: Vec<(String, Interval)>) -> Result<Report> {
    let mut report = Report::new(&found, &found.warnings)?;
    let found = Arc::new(found);
    report.add_table("", contours_table(&found));
    report.add_table("grid", grid_table(found.clone()));
    sets::rank_pairs(&mut report, &found.pairs);
    summarise(&mut report, &found);
    if !found.overlaps.is_empty() {
        overlaps(&mut report, &found);
    }
    if let Some(finding) = finding(&found) {
        report.say(finding);
    }
    report.add_figure("", move |page| figure::draw(page, &found, &limits));
    Ok(report)
}

fn summarise(report: &mut Report, found: &Kde) {
    let row = |set: &KdeSet| {
        let kernel = set.estimate.bandwidth.iter().flatten().enumerate().map(|(axis, row)| shown(row[axis].sqrt()));
        let kernel = kernel.collect::<Vec<_>>().join(" x ");
        let mut row = sets::shown_size(&set.size);
        row.push(if kernel.is_empty() { shown(None) } else { kernel });
        row.extend(set.estimate.areas().map(shown));
        row
    };
    let columns = ["kernel sd", "volume 25%", "volume 50%", "volume 75%"];
    report.show(&[&sets::SHOWN_SIZE[..], &columns].concat(), found.sets.iter().map(row));
    report.say(format!(
        "A volume is the {} of the densest region of {} that holds that share of the {} (bandwidth: {}).",
        if found.metrics.len() == 1 { "length" } else { "area" },
        found.metrics.join(" x "),
        if found.contours_hold == ContourBasis::Rows { "samples" } else { "estimate's mass" },
        found.bandwidth_rule,
    ));
}

/// Which set spreads furthest, and which is most like the first.
fn finding(found: &Kde) -> Option<String> {
    let volumes = found.sets.iter().filter_map(|set| Some((&set.size.source, set.estimate.contours.last()?.area)));
    let (widest, _) = volumes.max_by(|(_, a), (_, b)| a.total_cmp(b))?;
    let with_first = found.overlaps.iter().filter(|overlap| overlap.source_a == found.sets[0].size.source);
    let Overlap { source_a, source_b, shared_mass, .. } =
        with_first.max_by(|a, b| a.shared_mass.total_cmp(&b.shared_mass))?;
    let most = if found.sets.len() > 2 { ", the most of any" } else { "" };
    Some(format!(
        "{widest} has the largest 75% volume. {source_b} shares {} of its mass with {source_a}{most}.",
        share(*shared_mass)
    ))
}

/// A share that was counted on a grid, whose finer digits mean nothing.
fn share(share: f64) -> String {
    words::percent((share * 1000.0).round() / 1000.0)
}

fn overlaps(report: &mut Report, found: &Kde) {
    let shown_rows = found.overlaps.iter().take(OVERLAPS_SHOWN).map(|overlap| {
        let outer = overlap.contours.last().and_then(|region| region.jaccard).map_or(shown(None), share);
        vec![overlap.source_a.clone(), overlap.source_b.clone(), share(overlap.shared_mass), outer]
    });
    report.show(&["source", "and", "shared mass", "shared 75% region"], shown_rows);
    if found.overlaps.len() > OVERLAPS_SHOWN {
        report.say(format!("kde-overlap.csv has all {} pairs of sets.", found.overlaps.len()));
    }
    let rows = found.overlaps.iter().flat_map(|overlap| {
        let regions = overlap.contours.iter();
        regions.map(|region| {
            cells![
                &overlap.source_a,
                &overlap.source_b,
                overlap.shared_mass,
                region.percent,
                region.area,
                region.jaccard
            ]
        })
    });
    report.add_table(
        "overlap",
        Table::new(&["source_a", "source_b", "shared_mass", "percent", "shared_area", "jaccard"], rows),
    );
}

fn contours_table(found: &Kde) -> Table {
    let mut rows = Vec::new();
    for KdeSet { size, estimate } in &found.sets {
        let start = || [sets::size_cells(size), cells![&found.metrics[0], found.metrics.get(1)]].concat();
        for contour in &estimate.contours {
            rows.push([start(), cells![contour.percent, contour.level, contour.area]].concat());
        }
        if estimate.contours.is_empty() {
            rows.push([start(), vec![Cell::EMPTY; 3]].concat());
        }
    }
    Table::new(&[&sets::SIZE[..], &["metric_x", "metric_y", "percent", "level", "area"]].concat(), rows)
}

/// The density at the middle of each cell of each set's grid.
fn grid_table(found: Arc<Kde>) -> Table {
    let size = |set: &KdeSet| set.estimate.density.as_ref().map_or(0, |density| density.values.len());
    Table::lazy(&["source", "x", "y", "density"], found.sets.iter().map(size).sum(), move |mut cell, cells| {
        for set in &found.sets {
            if cell < size(set)
                && let Some(density) = &set.estimate.density
            {
                let columns = density.lines[0];
                let x = columns.middle(cell % columns.cells);
                let y = density.lines.get(1).map(|rows| rows.middle(cell / columns.cells));
                cells.extend(cells![&set.size.source, x, y, density.values[cell]]);
                return;
            }
            cell -= size(set);
        }
    })
}
