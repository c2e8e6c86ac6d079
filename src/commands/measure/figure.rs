//! A histogram of each metric.

use pcgkit_core::words;
use pcgkit_plot::{Axis, Figure, Plot, Rect, theme};

use super::method::{MetricOverview, Overview};
use crate::Samples;
use crate::commands::shared::report::histogram;

const MOST_BINS: f64 = 40.0;

pub(crate) fn draw(found: &Overview, samples: &Samples) -> Figure {
    let count = found.metrics.len();
    let columns = if count == 4 { 2 } else { count.clamp(1, 3) };
    let mut figure = Figure::new([560.0, 720.0, 960.0][columns - 1], 0.0);
    figure.heading(&found.source, &format!("{}; the line is the mean", words::count(found.samples, "sample")));
    let rows = count.div_ceil(columns);
    let area = figure.grow(rows as f64 * if count == 1 { 320.0 } else { 220.0 });
    for (index, (metric, values)) in found.metrics.iter().zip(samples.columns()).enumerate() {
        panel(&mut figure, area.cell(columns, rows, index), metric, values);
    }
    figure
}

fn panel(figure: &mut Figure, cell: Rect, metric: &MetricOverview, values: &[f64]) {
    let Some(mean) = metric.mean else {
        Plot::new(figure, cell, Axis::new(&metric.metric, 0.0, 1.0), Axis::new("samples", 0.0, 1.0).whole())
            .remark("always undefined");
        return;
    };
    let bins = histogram::bins(values, (2.0 * (metric.n as f64).sqrt()).min(MOST_BINS).ceil() as usize);
    let (counts, x) = (histogram::counts(values, &bins), histogram::axis(&metric.metric, &bins));
    let (edge, width) = (|bin| histogram::edge(&bins, bin), bins.step);
    let tallest = counts.iter().copied().max().unwrap_or(1) as f64;
    let mut plot = Plot::new(figure, cell, x, Axis::new("samples", 0.0, 1.05 * tallest).whole());
    for (bin, &count) in counts.iter().enumerate().filter(|(_, count)| **count > 0) {
        plot.rect(
            (edge(bin) + 0.05 * width, 0.0),
            (edge(bin + 1) - 0.05 * width, count as f64),
            theme::BLUE.faded(0.75),
        );
    }
    plot.line([(mean, 0.0), (mean, plot.y.high)], pcgkit_plot::Stroke::new(theme::VERMILION, 1.4));
    if metric.n_undefined > 0 {
        plot.title("", &format!("{} undefined", words::thousands(metric.n_undefined)));
    }
}
