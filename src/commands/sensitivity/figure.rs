//! Bars of the first-order and the total index, in a panel for each metric.

use pcgkit_core::words;
use pcgkit_plot::{Axis, Colour, Figure, Plot, Rect, Stroke, Swatch, theme};

use super::method::{MetricSensitivity, Sensitivity};

const FIRST: Colour = theme::BLUE.faded(0.85);
const TOTAL: Colour = Colour::hex(0xe69f00).faded(0.85);

pub(crate) fn draw(found: &Sensitivity) -> Figure {
    let count = found.metrics.len();
    let columns = if count == 4 { 2 } else { count.min(3) };
    let mut figure = Figure::new([560.0, 780.0, 1080.0][columns - 1], 0.0);
    figure.heading(
        &format!("Sensitivity of {}", found.source),
        &format!("{}; whiskers are 95% intervals", words::count(found.samples, "sample")),
    );
    figure.key([(Swatch::Area(FIRST), "alone (first order)"), (Swatch::Area(TOTAL), "alone or with others (total)")]);
    let rows = count.div_ceil(columns);
    let area = figure.grow(rows as f64 * (78.0 + 30.0 * found.metrics[0].indices.len() as f64));
    for (index, metric) in found.metrics.iter().enumerate() {
        panel(&mut figure, area.cell(columns, rows, index).inset(0.0, 6.0, 0.0, 0.0), metric);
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
    plot.line([(0.0, plot.y.low), (0.0, plot.y.high)], Stroke::new(theme::GAP, 0.8));
    for (row, index) in metric.indices.iter().enumerate() {
        for (share, interval, offset, colour) in
            [(index.first, index.first_ci, -0.19, FIRST), (index.total, index.total_ci, 0.19, TOTAL)]
        {
            let level = row as f64 + offset;
            plot.rect((0.0, level - 0.18), (share.unwrap_or(f64::NAN), level + 0.18), colour);
            interval
                .iter()
                .for_each(|ci| plot.error_bar((ci.low, level), (ci.high, level), Stroke::new(theme::INK, 1.0)));
        }
    }
}
