//! Bars of each parameter's three indices, in a panel for each metric.

use pcgkit_core::words;
use pcgkit_plot::{Axis, Colour, Figure, Page, Plot, Rect, Stroke, Swatch, panel_columns, theme};

use super::finding::strongest;
use super::method::{MetricSensitivity, Sensitivity};
use crate::Interval;

const MOST_PANELS: usize = 12;
const MOST_PARAMS: usize = 12;
const ON_MEAN: Colour = theme::GREEN.faded(0.85);
const FIRST: Colour = theme::BLUE.faded(0.85);
const TOTAL: Colour = Colour::hex(0xe69f00).faded(0.85);

pub(crate) fn draw(page: Page, found: &Sensitivity) -> Figure {
    let count = found.metrics.len().min(MOST_PANELS);
    let params = found.metrics[0].indices.len() - 1;
    let columns = page.columns(panel_columns(count), 280.0);
    let mut figure = page.figure([560.0, 780.0, 1080.0][columns - 1]);
    let mut subtitle = format!("{}; whiskers are 95% intervals", words::count(found.samples, "sample"));
    if params > MOST_PARAMS {
        subtitle += &format!("; the {MOST_PARAMS} strongest of {params} parameters");
    }
    if count < found.metrics.len() {
        subtitle += &format!("; the first {count} of {} metrics", found.metrics.len());
    }
    figure.heading(&format!("Sensitivity of {}", found.source), &subtitle);
    figure.key([
        (Swatch::Area(ON_MEAN), "on the mean over seeds"),
        (Swatch::Area(FIRST), "alone (first order)"),
        (Swatch::Area(TOTAL), "alone or with others (total)"),
    ]);
    let height = 78.0 + 39.0 * (params.min(MOST_PARAMS) + 1) as f64;
    for (metric, cell) in found.metrics.iter().zip(figure.add_cells(count, columns, height)) {
        panel(&mut figure, cell.inset(0.0, 6.0, 0.0, 0.0), metric);
    }
    figure
}

fn panel(figure: &mut Figure, cell: Rect, metric: &MetricSensitivity) {
    let indices = strongest(&metric.indices, MOST_PARAMS);
    let ends = indices.iter().flat_map(|index| [index.on_mean_ci, index.first_ci, index.total_ci]).flatten();
    let x = Axis::covering(
        "share of variance",
        ends.flat_map(|ci| [ci.low.max(-0.25), ci.high.min(1.25)]).chain([0.0, 1.0]),
    );
    let y = Axis::names("", indices.iter().map(|index| index.param.clone()).collect()).reversed();
    let mut plot = Plot::new(figure, cell, x, y);
    plot.title(&metric.metric, "");
    if metric.indices[0].total.is_none() {
        plot.remark(if metric.n_undefined + metric.n_failed > 0 { "not always defined" } else { "constant" });
        return;
    }
    plot.vertical_line(0.0, Stroke::new(theme::GAP, 0.8));
    for (row, index) in indices.iter().enumerate() {
        bar(&mut plot, row as f64 - 0.27, index.on_mean, index.on_mean_ci, ON_MEAN);
        bar(&mut plot, row as f64, index.first, index.first_ci, FIRST);
        bar(&mut plot, row as f64 + 0.27, index.total, index.total_ci, TOTAL);
    }
}

fn bar(plot: &mut Plot, y: f64, share: Option<f64>, interval: Option<Interval>, colour: Colour) {
    if let Some(share) = share {
        plot.rect((0.0, y - 0.125), (share, y + 0.125), colour);
    }
    if let Some(interval) = interval {
        plot.error_bar((interval.low, y), (interval.high, y), Stroke::new(theme::INK, 1.0));
    }
}
