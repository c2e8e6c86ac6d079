//! The report of `range`.

use std::sync::Arc;

use pcgkit_core::words;

use super::figure;
use super::method::{ExpressiveRange, RangeAxis, RangeSet};
use crate::commands::shared::report::{samples, sets};
use crate::report::{Cell, Report, Table, cells};
use crate::{Result, Samples};

/// Above this chance of finding a new cell, coverage says more of the sample's size than of the source.
const STILL_GROWING: f64 = 0.1;

pub(super) fn report(found: ExpressiveRange, samples: Vec<Samples>) -> Result<Report> {
    let mut report = Report::new(&found, &found.warnings)?;
    sets::rank_pairs(&mut report, &found.pairs);
    summarise(&mut report, &found);
    let found = Arc::new(found);
    report.tables.insert(0, (String::new(), cells_table(found.clone())));
    if found.sets.iter().any(|set| set.gallery.is_some()) {
        report.add_table("gallery", gallery_table(&found));
    }
    let drawn = found.clone();
    report.add_figure("", move |page| figure::draw(page, &drawn));
    for (place, samples) in samples.into_iter().map(Arc::new).enumerate() {
        let numbered = |name: &str| if place == 0 { name.into() } else { format!("{name}-{}", place + 1) };
        if !found.sets[place].randomized.is_empty() {
            report.add_table(&numbered("samples"), samples::table(samples.clone()));
        }
        if let Some(gallery) = found.sets[place].gallery.clone() {
            let title = sets::label(&found.sets[place].size);
            report.add_figure(&numbered("gallery"), move |page| figure::gallery(page, &title, &gallery, &samples));
        }
    }
    Ok(report)
}

fn summarise(report: &mut Report, found: &ExpressiveRange) {
    let row = |set: &RangeSet| {
        [sets::shown_size(&set.size), vec![words::thousands(set.occupied), words::percent(set.coverage)]].concat()
    };
    report.show(&[&sets::SHOWN_SIZE[..], &["cells", "coverage"]].concat(), found.sets.iter().map(row));
    let span = |axis: &RangeAxis| {
        let [low, high] = [axis.low, axis.high].map(|end| words::within(end, axis.high - axis.low));
        format!("{} {low}..{high}", axis.metric)
    };
    let ExpressiveRange { x, y, .. } = found;
    let widest =
        found.sets.iter().fold(&found.sets[0], |best, set| if set.coverage > best.coverage { set } else { best });
    let source = &widest.size.source;
    let coverage = words::percent(widest.coverage);
    let covers = if found.sets.len() > 1 { "covers the most," } else { "covers" };
    let mut text =
        format!("{source} {covers} {coverage} of {} x {} cells over {} and {}.", x.bins, y.bins, span(x), span(y));
    if !x.spans_bounds || !y.spans_bounds {
        text += " To compare that between runs, fix the axes with --limits.";
    }
    let growing = words::list(found.sets.iter().filter(|set| set.unseen > STILL_GROWING).map(|set| &set.size.source));
    if !growing.is_empty() {
        text += &format!(" More samples of {growing} would raise its coverage; `pcgkit kde` suits few.");
    }
    let rows = || found.sets.iter().flat_map(|set| set.counts.iter().enumerate());
    let columns_used = (0..x.bins).filter(|&column| rows().any(|(_, counts)| counts[column] > 0)).count();
    let rows_used = (0..y.bins)
        .filter(|&row| rows().any(|(place, counts)| place == row && counts.iter().any(|&count| count > 0)))
        .count();
    let is_mostly_empty = |axis: &RangeAxis, used: usize| axis.spans_bounds && 4 * used <= axis.bins;
    if is_mostly_empty(x, columns_used) || is_mostly_empty(y, rows_used) {
        text += " The samples fill little of the metrics' bounds; --zoom fits the axes to them.";
    }
    for set in found.sets.iter().filter(|set| !set.randomized.is_empty()) {
        text += &format!("\nEach sample of {} drew its own {}.", set.size.source, words::list(&set.randomized));
    }
    report.say(text);
}

fn cells_table(found: Arc<ExpressiveRange>) -> Table {
    let columns = ["source", "metric_x", "metric_y", "x_low", "x_high", "y_low", "y_high", "count", "share"];
    let each = found.x.bins * found.y.bins;
    Table::lazy(&columns, each * found.sets.len(), move |index, cells| {
        let x = &found.x;
        let y = &found.y;
        let set = &found.sets[index / each];
        let column = index % x.bins;
        let row = index % each / x.bins;
        let count = set.counts[row][column];
        cells.extend(cells![&set.size.source, &x.metric, &y.metric]);
        cells.extend([x.edge(column), x.edge(column + 1), y.edge(row), y.edge(row + 1)].map(Cell::from));
        cells.extend(cells![count, count as f64 / set.size.n as f64]);
    })
}

fn gallery_table(found: &ExpressiveRange) -> Table {
    let rows = found.sets.iter().flat_map(|set| {
        set.gallery.iter().flat_map(|gallery| &gallery.exhibits).map(|exhibit| {
            let [column, row] = exhibit.region;
            let [x, y] = exhibit.values;
            cells![&set.size.source, column, row, &exhibit.id, x, y, exhibit.replay.as_ref()]
        })
    });
    Table::new(&["source", "column", "row", "id", "x", "y", "replay"], rows)
}
