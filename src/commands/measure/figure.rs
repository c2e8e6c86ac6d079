//! A histogram of each metric.

use pcgkit_core::words;
use pcgkit_plot::{Axis, Figure, Page, Plot, Rect, Stroke, panel_columns, theme};

use super::method::{MetricOverview, Overview};
use crate::Samples;
use crate::commands::shared::report::histogram;

const MOST_BINS: f64 = 40.0;
const MOST_PANELS: usize = 36;

pub(crate) fn draw(page: Page, found: &Overview, samples: &Samples) -> Figure {
    let mut panels: Vec<(&MetricOverview, &Vec<f64>)> = found.metrics.iter().zip(samples.columns()).collect();
    let mut subtitle = format!("{}; the line is the mean", words::count(found.samples, "sample"));
    if panels.len() > MOST_PANELS {
        panels.sort_by_key(|(metric, _)| metric.sd.is_none_or(|sd| sd == 0.0));
        subtitle += &format!(
            "; {MOST_PANELS} of {}, those that vary first (--metric chooses)",
            words::count(panels.len(), "metric")
        );
        panels.truncate(MOST_PANELS);
    }
    let count = panels.len();
    let columns = page.columns(panel_columns(count), 200.0);
    let mut figure = page.figure([560.0, 720.0, 960.0][columns - 1]);
    figure.heading(&found.source, &subtitle);
    let cells = figure.add_cells(count, columns, page.height(if count == 1 { 320.0 } else { 220.0 }, 560.0));
    for ((metric, values), cell) in panels.into_iter().zip(cells) {
        panel(&mut figure, cell, metric, values);
    }
    figure
}

fn panel(figure: &mut Figure, cell: Rect, metric: &MetricOverview, values: &[f64]) {
    let Some(mean) = metric.mean else {
        Plot::new(figure, cell, Axis::new(&metric.metric, 0.0, 1.0), Axis::new("samples", 0.0, 1.0).whole())
            .remark(if metric.n == 0 { "always undefined" } else { "too large or too small to draw" });
        return;
    };
    let bins = histogram::bins(values, (2.0 * (metric.n as f64).sqrt()).min(MOST_BINS).ceil() as usize);
    let counts = histogram::counts(values, &bins);
    let x = histogram::axis(&metric.metric, &bins);
    let tallest = counts.iter().copied().max().unwrap_or(1) as f64;
    let mut plot = Plot::new(figure, cell, x, Axis::new("samples", 0.0, 1.05 * tallest).whole());
    let gap = 0.05 * bins.step;
    for (bin, &count) in counts.iter().enumerate() {
        if count > 0 {
            let left = histogram::edge(&bins, bin) + gap;
            let right = histogram::edge(&bins, bin + 1) - gap;
            plot.rect((left, 0.0), (right, count as f64), theme::BLUE.faded(0.75));
        }
    }
    plot.vertical_line(mean, Stroke::new(theme::VERMILION, 1.4));
    if metric.n_undefined > 0 {
        plot.title("", &format!("{} undefined", words::thousands(metric.n_undefined)));
    }
}
