//! Bars of the first-order and the total index, in a panel for each metric.

use pcgkit_core::words;
use pcgkit_plot::{Axis, Colour, Figure, Plot, Rect, Stroke, Swatch, panel_columns, theme};

use super::method::{MetricSensitivity, Sensitivity};
use crate::Interval;

const FIRST: Colour = theme::BLUE.faded(0.85);
const TOTAL: Colour = Colour::hex(0xe69f00).faded(0.85);

pub(crate) fn draw(found: &Sensitivity) -> Figure {
    let count = found.metrics.len();
    let columns = panel_columns(count);
    let mut figure = Figure::new([560.0, 780.0, 1080.0][columns - 1], 0.0);
    figure.heading(
        &format!("Sensitivity of {}", found.source),
        &format!("{}; whiskers are 95% intervals", words::count(found.samples, "sample")),
    );
    figure.key([(Swatch::Area(FIRST), "alone (first order)"), (Swatch::Area(TOTAL), "alone or with others (total)")]);
    let height = 78.0 + 30.0 * found.metrics[0].indices.len() as f64;
    for (metric, cell) in found.metrics.iter().zip(figure.add_cells(count, columns, height)) {
        panel(&mut figure, cell.inset(0.0, 6.0, 0.0, 0.0), metric);
    }
    figure
}

fn panel(figure: &mut Figure, cell: Rect, metric: &MetricSensitivity) {
    let ends = metric.indices.iter().flat_map(|index| [index.first_ci, index.total_ci]).flatten();
    let x = Axis::covering(
        "share of variance",
        ends.flat_map(|ci| [ci.low.max(-0.25), ci.high.min(1.25)]).chain([0.0, 1.0]),
    );
    let y = Axis::names("", metric.indices.iter().map(|index| index.param.clone()).collect()).reversed();
    let mut plot = Plot::new(figure, cell, x, y);
    plot.title(&metric.metric, "");
    if metric.indices[0].total.is_none() {
        plot.remark(if metric.n_undefined + metric.n_failed > 0 { "not always defined" } else { "constant" });
        return;
    }
    plot.vertical_line(0.0, Stroke::new(theme::GAP, 0.8));
    for (row, index) in metric.indices.iter().enumerate() {
        bar(&mut plot, row as f64 - 0.19, index.first, index.first_ci, FIRST);
        bar(&mut plot, row as f64 + 0.19, index.total, index.total_ci, TOTAL);
    }
}

fn bar(plot: &mut Plot, y: f64, share: Option<f64>, interval: Option<Interval>, colour: Colour) {
    if let Some(share) = share {
        plot.rect((0.0, y - 0.18), (share, y + 0.18), colour);
    }
    if let Some(interval) = interval {
        plot.error_bar((interval.low, y), (interval.high, y), Stroke::new(theme::INK, 1.0));
    }
}
