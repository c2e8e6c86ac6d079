//! The histogram of each set, and its gallery.

use pcgkit_core::words;
use pcgkit_plot::{Axis, Figure, Page, Plot, Rect, panel_columns, theme};

use super::method::{ExpressiveRange, Gallery, RangeAxis, RangeSet};
use crate::Samples;
use crate::commands::shared::report::sets;

fn axis(cells: &RangeAxis) -> Axis {
    Axis::new(&cells.metric, cells.low, cells.high)
}

pub(crate) fn draw(page: Page, found: &ExpressiveRange) -> Figure {
    let count = found.sets.len();
    let columns = page.columns(panel_columns(count), 280.0);
    let rows = count.div_ceil(columns);
    let side = page.room().map_or([500.0, 370.0, 320.0][columns - 1], |room| (room - 90.0) / columns as f64);
    let mut figure = page.figure(columns as f64 * side + 90.0);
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
    for (set, cell) in found.sets.iter().zip(figure.split(area, columns, rows)) {
        let mut plot = Plot::new(&mut figure, cell, axis(&found.x), axis(&found.y));
        plot.cells(found.x.bins, found.y.bins, |column, row| match set.counts[row][column] {
            0 => theme::PAPER,
            count => theme::magnitude(scale.share(percent(set, count))),
        });
        plot.figure.stroke(plot.area, theme::FRAME);
        plot.title(&sets::label(&set.size), &coverage(set));
        first_panel.get_or_insert(plot.area);
    }
    if let Some(panel) = first_panel {
        figure.colour_bar(Rect { x: area.right() - 20.0 - panel.width, ..panel }, &scale, theme::magnitude);
    }
    figure
}

pub(crate) fn gallery(page: Page, title: &str, gallery: &Gallery, samples: &Samples) -> Figure {
    const CAPTION: f64 = 16.0;
    let pictures: Vec<_> =
        gallery.exhibits.iter().filter_map(|exhibit| Some((exhibit, samples.picture(exhibit.row)?))).collect();
    let tallness =
        pictures.iter().map(|(_, picture)| picture.height() as f64 / picture.width().max(1) as f64).fold(0.0, f64::max);
    let mut figure = page.figure(if tallness < 0.4 { 1000.0 } else { 760.0 });
    figure.heading(title, "In each region, the sample nearest to its middle, over its id");
    let width = (figure.width - 90.0) / gallery.x.bins as f64;
    let height = (width * tallness).clamp(20.0, 700.0 / gallery.y.bins as f64) + CAPTION + 8.0;
    let cell = figure.grow((height * gallery.y.bins as f64).max(160.0) + 72.0);
    let plot = Plot::new(&mut figure, cell, axis(&gallery.x), axis(&gallery.y));
    plot.figure.fill(plot.area, theme::PAPER);
    let columns = gallery.x.bins;
    let rows = gallery.y.bins;
    let rooms = plot.figure.split(plot.area, columns, rows);
    for &room in &rooms {
        plot.figure.stroke(room, theme::GRID);
    }
    for (exhibit, picture) in pictures {
        // Regions count their rows from the bottom.
        let [column, row] = exhibit.region;
        let room = rooms[(rows - 1 - row) * columns + column];
        let placed = plot.figure.picture(picture, room.inset(4.0, 5.0, 4.0, CAPTION + 1.0));
        plot.figure.text(
            theme::NOTE.fitted(&exhibit.id, room.width - 4.0),
            (room.centre().0, placed.bottom() + 9.0),
            theme::NOTE,
        );
    }
    drop(plot);
    figure.key_to_tiles();
    figure
}
