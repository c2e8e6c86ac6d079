//! The report of `range`.

use std::sync::Arc;

use pcgkit_core::words;
use pcgkit_plot::{Axis, Figure, Plot, Rect, Stroke, theme};

use super::{measure, sets};
use crate::analysis::{ExpressiveRange, Gallery, RangeAxis, RangeSet};
use crate::report::{Cell, Report, Table, cells};
use crate::{Result, Samples};

/// Above this chance of finding a new cell, coverage says more of the sample's size than of the source.
const STILL_GROWING: f64 = 0.1;

pub(crate) fn report(found: ExpressiveRange, samples: Vec<Samples>) -> Result<Report> {
    let mut report = Report::new(&found, &found.warnings)?;
    sets::rank_pairs(&mut report, &found.pairs);
    summarise(&mut report, &found);
    let found = Arc::new(found);
    report.tables.insert(0, (String::new(), cells_table(found.clone())));
    if found.sets.iter().any(|set| set.gallery.is_some()) {
        report.table("gallery", gallery_table(&found));
    }
    let drawn = found.clone();
    report.figure("", move || histograms(&drawn));
    for (place, samples) in samples.into_iter().map(Arc::new).enumerate() {
        let numbered = |name: &str| if place == 0 { name.into() } else { format!("{name}-{}", place + 1) };
        if !found.sets[place].randomized.is_empty() {
            report.table(&numbered("samples"), measure::table(samples.clone()));
        }
        if let Some(gallery) = found.sets[place].gallery.clone() {
            let title = sets::label(&found.sets[place].size);
            report.figure(&numbered("gallery"), move || gallery_figure(&title, &gallery, &samples));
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
    let (x, y) = (&found.x, &found.y);
    let mut text =
        format!("Coverage is the share reached of {} x {} cells over {} and {}.", x.bins, y.bins, span(x), span(y));
    if !x.spans_bounds || !y.spans_bounds {
        text += " To compare it between runs, fix the axes with --limits.";
    }
    let growing = words::list(found.sets.iter().filter(|set| set.unseen > STILL_GROWING).map(|set| &set.size.source));
    if !growing.is_empty() {
        text += &format!(" More samples of {growing} would raise it; `pcgkit kde` suits few.");
    }
    let rows = || found.sets.iter().flat_map(|set| set.counts.iter().enumerate());
    let columns_used = (0..x.bins).filter(|&column| rows().any(|(_, counts)| counts[column] > 0)).count();
    let rows_used = (0..y.bins)
        .filter(|&row| rows().any(|(place, counts)| place == row && counts.iter().any(|&count| count > 0)))
        .count();
    if [(x, columns_used), (y, rows_used)].iter().any(|(axis, used)| axis.spans_bounds && 4 * used <= axis.bins) {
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
        let (x, y, set) = (&found.x, &found.y, &found.sets[index / each]);
        let (column, row) = (index % x.bins, index % each / x.bins);
        let count = set.counts[row][column];
        cells.extend(cells![&set.size.source, &x.metric, &y.metric]);
        cells.extend([x.edge(column), x.edge(column + 1), y.edge(row), y.edge(row + 1)].map(Cell::from));
        cells.extend(cells![count, count as f64 / set.size.n as f64]);
    })
}

fn gallery_table(found: &ExpressiveRange) -> Table {
    let rows = found.sets.iter().flat_map(|set| {
        set.gallery.iter().flat_map(|gallery| &gallery.exhibits).map(|exhibit| {
            let ([column, row], [x, y]) = (exhibit.region, exhibit.values);
            cells![&set.size.source, column, row, &exhibit.id, x, y, exhibit.replay.as_ref()]
        })
    });
    Table::new(&["source", "column", "row", "id", "x", "y", "replay"], rows)
}

fn axis(cells: &RangeAxis) -> Axis {
    Axis::new(&cells.metric, cells.low, cells.high)
}

fn histograms(found: &ExpressiveRange) -> Figure {
    let count = found.sets.len();
    let columns = if count == 4 { 2 } else { count.min(3) };
    let (rows, side) = (count.div_ceil(columns), [500.0, 370.0, 320.0][columns - 1]);
    let mut figure = Figure::new(columns as f64 * side + 90.0, 0.0);
    let coverage = |set: &RangeSet| format!("coverage {}", words::percent(set.coverage));
    let is_randomized = found.sets.iter().any(|set| !set.randomized.is_empty());
    let title = if is_randomized { "Expressive range with random parameters" } else { "Expressive range" };
    figure.heading(title, &format!("{} × {} cells; white ones hold no sample", found.x.bins, found.y.bins));
    let area = figure.grow(rows as f64 * (side - 16.0)).inset(0.0, 0.0, 90.0, 0.0);

    // A logarithmic scale keeps the thin edges of a range visible beside its crowded middle.
    let percent = |set: &RangeSet, count: usize| 100.0 * count as f64 / set.size.n as f64;
    let percents =
        || found.sets.iter().flat_map(|set| set.counts.iter().flatten().map(move |&count| percent(set, count)));
    let least = percents().filter(|&percent| percent > 0.0).fold(50.0, f64::min);
    let scale = Axis::new("% of samples", least, percents().fold(2.0 * least, f64::max)).log();
    let mut first_panel = None;
    for (index, set) in found.sets.iter().enumerate() {
        let mut plot = Plot::new(&mut figure, area.cell(columns, rows, index), axis(&found.x), axis(&found.y));
        plot.cells(found.x.bins, found.y.bins, |column, row| match set.counts[row][column] {
            0 => theme::PAPER,
            count => theme::magnitude(scale.share(percent(set, count))),
        });
        plot.figure.stroke(plot.area, theme::FRAME);
        plot.title(&sets::label(&set.size), &coverage(set));
        first_panel = first_panel.or(Some(plot.area));
    }
    if let Some(panel) = first_panel {
        figure.colour_bar(Rect { x: area.right() - 20.0 - panel.width, ..panel }, &scale, theme::magnitude);
    }
    figure
}

fn gallery_figure(title: &str, gallery: &Gallery, samples: &Samples) -> Figure {
    const CAPTION: f64 = 16.0;
    let pictures: Vec<_> =
        gallery.exhibits.iter().filter_map(|exhibit| Some((exhibit, samples.picture(exhibit.row)?))).collect();
    let tallness =
        pictures.iter().map(|(_, picture)| picture.height() as f64 / picture.width().max(1) as f64).fold(0.0, f64::max);
    let mut figure = Figure::new(if tallness < 0.4 { 1000.0 } else { 760.0 }, 0.0);
    figure.heading(title, "In each region, the sample nearest to its middle, over its id");
    let width = (figure.width - 90.0) / gallery.x.bins as f64;
    let height = (width * tallness).clamp(20.0, 700.0 / gallery.y.bins as f64) + CAPTION + 8.0;
    let cell = figure.grow((height * gallery.y.bins as f64).max(160.0) + 72.0);
    let plot = Plot::new(&mut figure, cell, axis(&gallery.x), axis(&gallery.y));
    plot.figure.fill(plot.area, theme::PAPER);
    let regions = (0..gallery.x.bins).flat_map(|column| (0..gallery.y.bins).map(move |row| [column, row]));
    let (area, columns, rows) = (plot.area, gallery.x.bins, gallery.y.bins);
    let room = |[column, row]: [usize; 2]| area.cell(columns, rows, (rows - 1 - row) * columns + column);
    regions.for_each(|region| plot.figure.stroke(room(region), Stroke::new(theme::FAINT, 0.7)));
    for (exhibit, picture) in pictures {
        let room = room(exhibit.region);
        let placed = plot.figure.picture(picture, room.inset(4.0, 5.0, 4.0, CAPTION + 1.0));
        plot.figure.text(
            theme::NOTE.fitted(&exhibit.id, room.width - 4.0),
            (room.centre().0, placed.bottom() + 9.0),
            theme::NOTE,
        );
    }
    drop(plot);
    figure
}
