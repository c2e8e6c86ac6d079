//! The settings that were tried around the targets, over outputs of each solution.

use pcgkit_core::words;

use pcgkit_plot::{Axis, Colour, Figure, Page, Plot, Stroke, Swatch, theme};

use super::method::{Solution, TargetOutcome, Tuned};
use super::report::share_words;
use crate::report::shown;
use crate::{Interval, MetricSpec, Sampler};

const PICTURES: u64 = 6;
const TRIED: Colour = theme::MUTED.faded(0.45);
const WANTED: Colour = theme::GREEN.faded(0.25);

pub(crate) fn draw(page: Page, found: &Tuned, sampler: &Sampler) -> Figure {
    let mut figure = page.figure(720.0);
    let targets = &found.solutions[0].targets;
    let title = format!("{} tuned for {}", found.source, words::list(targets.iter().map(|target| &target.target)));
    figure.heading(&title, if found.met { "" } else { "not met; these are the nearest settings" });
    figure.key([
        (Swatch::Dot(TRIED), "a setting tried"),
        (Swatch::Area(WANTED), "target"),
        (Swatch::Dot(theme::VERMILION), "confirmed mean"),
    ]);
    search_panel(&mut figure, found, &sampler.metrics());
    for (number, solution) in (1..).zip(&found.solutions) {
        figure.grow(6.0);
        figure.paragraph(&format!("{number}  {}", solution.source), theme::SMALL.bold(), 4);
        let means: Vec<String> =
            solution.targets.iter().map(|target| format!("{} {}", target.metric, shown(target.mean))).collect();
        let remark = format!("{}; {}", means.join(", "), share_words(solution));
        figure.paragraph(&remark, theme::SMALL.coloured(theme::MUTED), 4);
        figure.grow(4.0);
        let pictures: Vec<_> =
            (0..PICTURES).map(|replicate| (sampler.picture(&solution.values, replicate), String::new())).collect();
        if let Some(example) = pictures.iter().find_map(|(picture, _)| picture.as_ref()) {
            figure.pictures(if example.width() > 3 * example.height() { 2 } else { PICTURES as usize }, pictures);
        }
    }
    figure.key_to_tiles();
    figure
}

/// The means of the tried settings in the first two metrics, or in the only one against the order of trying.
fn search_panel(figure: &mut Figure, found: &Tuned, metrics: &[MetricSpec]) {
    let targets = &found.solutions[0].targets;
    let second = targets.iter().position(|target| target.metric != targets[0].metric);
    let axis = |index: usize| {
        let TargetOutcome { metric, low, high, mean, .. } = &targets[index];
        Axis::covering(
            metric,
            found.tried.iter().map(|means| means[index]).chain([low, high, mean].into_iter().flatten().copied()),
        )
    };
    let order = Axis::new("settings in the order tried", 0.0, found.tried.len() as f64).padded(0.03).whole();
    let cell = figure.grow(figure.page.height(310.0, 720.0)).inset(0.0, -12.0, 0.0, 0.0);
    let mut plot = Plot::new(figure, cell, second.map_or(order, axis), axis(0));
    let wanted_x = match second {
        Some(second) => wanted_range(&targets[second].metric, &plot.x, targets, metrics),
        None => Interval { low: plot.x.low, high: plot.x.high },
    };
    let Interval { low: left, high: right } = wanted_x;
    let Interval { low: bottom, high: top } = wanted_range(&targets[0].metric, &plot.y, targets, metrics);
    if left <= right && bottom <= top {
        plot.rect((left, bottom), (right, top), WANTED);
        plot.outline(
            &[vec![(left, bottom), (right, bottom), (right, top), (left, top)]],
            Stroke::new(theme::GREEN, 1.0),
        );
    }

    let tried = found.tried.iter().enumerate().map(|(order, means)| match second {
        Some(second) => (means[second], means[0]),
        None => (order as f64, means[0]),
    });
    plot.dots(tried, 2.2, TRIED);
    let confirmed = |solution: &Solution| {
        let x = match second {
            Some(second) => solution.targets[second].mean?,
            None => found.tried.len() as f64,
        };
        Some((x, solution.targets[0].mean?))
    };
    plot.dots(found.solutions.iter().filter_map(confirmed), 3.5, theme::VERMILION);
}

/// The part of a metric's axis that the metric can reach and that meets all its targets. It may be empty.
fn wanted_range(metric: &str, axis: &Axis, targets: &[TargetOutcome], metrics: &[MetricSpec]) -> Interval {
    let mut range = Interval { low: axis.low, high: axis.high };
    let mut narrow = |low: Option<f64>, high: Option<f64>| {
        range.low = range.low.max(low.unwrap_or(f64::NEG_INFINITY));
        range.high = range.high.min(high.unwrap_or(f64::INFINITY));
    };
    if let Some(spec) = metrics.iter().find(|spec| spec.name == metric) {
        narrow(spec.min, spec.max);
    }
    for target in targets.iter().filter(|target| target.metric == metric) {
        narrow(target.low, target.high);
    }
    range
}
