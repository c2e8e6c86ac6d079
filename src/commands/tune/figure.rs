//! The settings that were tried around the targets, over outputs of each solution.

use pcgkit_core::words;
use pcgkit_plot::{Align, Axis, Colour, Figure, Plot, Stroke, Swatch, theme};

use super::method::{Solution, TargetOutcome, Tuned};
use super::report::share_words;
use crate::report::shown;
use crate::{MetricSpec, Sampler};

const PICTURES: u64 = 6;
const TRIED: Colour = theme::MUTED.faded(0.45);
const WANTED: Colour = theme::GREEN.faded(0.25);

pub(crate) fn draw(found: &Tuned, sampler: &Sampler) -> Figure {
    let mut figure = Figure::new(720.0, 0.0);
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
        let (strip, style) = (figure.grow(42.0), theme::SMALL.aligned(Align::Left));
        let bold = pcgkit_plot::TextStyle { bold: true, ..style };
        figure.text(
            bold.fitted(&format!("{number}  {}", solution.source), strip.width - 28.0),
            (14.0, strip.y + 14.0),
            bold,
        );
        let means: Vec<String> =
            solution.targets.iter().map(|target| format!("{} {}", target.metric, shown(target.mean))).collect();
        let remark = format!("{}; {}", means.join(", "), share_words(solution));
        figure.text(style.fitted(&remark, strip.width - 28.0), (14.0, strip.y + 32.0), style.coloured(theme::MUTED));
        let pictures: Vec<_> =
            (0..PICTURES).map(|replicate| (sampler.picture(&solution.values, replicate), String::new())).collect();
        if let Some(example) = pictures.iter().find_map(|(picture, _)| picture.as_ref()) {
            figure.pictures(if example.width() > 3 * example.height() { 2 } else { PICTURES as usize }, pictures);
        }
    }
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
    let cell = figure.grow(310.0).inset(0.0, -12.0, 0.0, 0.0);
    let mut plot = Plot::new(figure, cell, second.map_or(order, axis), axis(0));
    let ends = |index: Option<usize>, axis: &Axis| {
        let same = targets.iter().filter(|target| index.is_some_and(|index| target.metric == targets[index].metric));
        let spec = metrics.iter().find(|spec| index.is_some_and(|index| spec.name == targets[index].metric));
        let (least, most) = spec.map_or((None, None), |spec| (spec.min, spec.max));
        same.fold(
            (axis.low.max(least.unwrap_or(axis.low)), axis.high.min(most.unwrap_or(axis.high))),
            |(low, high), target| (low.max(target.low.unwrap_or(low)), high.min(target.high.unwrap_or(high))),
        )
    };
    let ((left, right), (bottom, top)) = (ends(second, &plot.x), ends(Some(0), &plot.y));
    if left <= right && bottom <= top {
        plot.rect((left, bottom), (right, top), WANTED);
        plot.line(
            [(left, bottom), (right, bottom), (right, top), (left, top), (left, bottom)],
            Stroke::new(theme::GREEN, 1.0),
        );
    }
    plot.dots(
        found
            .tried
            .iter()
            .enumerate()
            .map(|(order, means)| (second.map_or(order as f64, |second| means[second]), means[0])),
        2.2,
        TRIED,
    );
    let confirmed = |solution: &Solution| {
        Some((
            second.map_or(Some(found.tried.len() as f64), |second| solution.targets[second].mean)?,
            solution.targets[0].mean?,
        ))
    };
    plot.dots(found.solutions.iter().filter_map(confirmed), 3.5, theme::VERMILION);
}
