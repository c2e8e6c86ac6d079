//! A histogram of each metric, and the shares of each category.

use pcgkit_core::words;
use pcgkit_plot::{Axis, Figure, Page, Plot, Rect, Stroke, panel_columns, theme};

use super::categories::Category;
use super::method::{MetricOverview, Overview};
use crate::Samples;
use crate::commands::shared::report::histogram;

const MOST_BINS: f64 = 40.0;
const MOST_CATEGORIES: usize = 8;
const MOST_PANELS: usize = 36;

pub(crate) fn draw(page: Page, found: &Overview, samples: &Samples, categories: &[Category]) -> Figure {
    let mut panels: Vec<(&MetricOverview, &Vec<f64>)> = found.metrics.iter().zip(samples.columns()).collect();
    panels.retain(|(metric, _)| categories.iter().all(|category| !category.has(&metric.metric)));
    let mut subtitle = words::count(found.samples, "sample");
    subtitle += if panels.is_empty() { "" } else { "; the line is the mean" };
    subtitle += if categories.is_empty() { "" } else { "; whiskers are 95% intervals" };
    if panels.len() > MOST_PANELS {
        panels.sort_by_key(|(metric, _)| metric.sd.is_none_or(|sd| sd == 0.0));
        subtitle += &format!(
            "; {MOST_PANELS} of {}, those that vary first (--metric chooses)",
            words::count(panels.len(), "metric")
        );
        panels.truncate(MOST_PANELS);
    }
    let count = panels.len();
    let columns = page.columns(panel_columns(count.max(1)), 200.0);
    let mut figure = page.figure([560.0, 720.0, 960.0][columns - 1]);
    figure.heading(&found.source, &subtitle);
    if count > 0 {
        let cells = figure.add_cells(count, columns, page.height(if count == 1 { 320.0 } else { 220.0 }, 560.0));
        for ((metric, values), cell) in panels.into_iter().zip(cells) {
            panel(&mut figure, cell, metric, values);
        }
    }
    for category in categories.iter().take(MOST_CATEGORIES) {
        shares(&mut figure, category, found);
    }
    figure
}

/// A bar for each value, the commonest at the top.
fn shares(figure: &mut Figure, category: &Category, found: &Overview) {
    let of_value =
        |value: &String| found.metrics.iter().find(|metric| metric.metric == format!("{}:{value}", category.name));
    let bars: Vec<&MetricOverview> = category.values.iter().filter_map(of_value).collect();
    let Some(longest) = bars.iter().filter_map(|bar| bar.ci.map(|ci| ci.high).or(bar.mean)).reduce(f64::max) else {
        return;
    };
    let cell = figure.add_cells(1, 1, 70.0 + 20.0 * bars.len() as f64)[0];
    let x = Axis::new(format!("share of samples, by {}", category.name), 0.0, (1.08 * longest).clamp(0.001, 1.0));
    let mut plot = Plot::new(figure, cell, x, Axis::names("", category.values.iter().rev().cloned().collect()));
    for (row, bar) in bars.iter().rev().enumerate() {
        let y = row as f64;
        plot.rect((0.0, y - 0.35), (bar.mean.unwrap_or(0.0), y + 0.35), theme::BLUE.faded(0.75));
        if let Some(ci) = bar.ci {
            plot.error_bar((ci.low, y), (ci.high, y), Stroke::new(theme::INK, 1.2));
        }
    }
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
