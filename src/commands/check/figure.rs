//! Each metric of a drift test, before and after.

use pcgkit_core::words;
use pcgkit_plot::{Axis, Colour, Figure, Plot, Rect, Stroke, Swatch, theme};
use pcgkit_stats::summary::Summary;

use super::drift::{Drift, MetricShift};
use crate::Samples;
use crate::commands::shared::report::histogram;

const BEFORE: Colour = theme::MUTED.faded(0.35);
const STEADY: Stroke = Stroke::new(theme::BLUE, 1.6);
const MOVED: Stroke = Stroke::new(theme::VERMILION, 1.6);
const MOST_PANELS: usize = 24;

pub(crate) fn before_and_after(drift: &Drift, [before, after]: &[Samples; 2]) -> Figure {
    let count = drift.metrics.len().min(MOST_PANELS);
    let columns = if count == 4 { 2 } else { count.clamp(1, 3) };
    let mut figure = Figure::new([560.0, 720.0, 960.0][columns - 1], 0.0);
    let (effect, p) = (words::short(drift.energy_unbiased), words::short(drift.p_value));
    figure.heading(
        &format!(
            "{} {} from {}",
            after.name(),
            if drift.drifted { "has drifted" } else { "has not drifted" },
            before.name()
        ),
        &format!("energy distance {effect}, p = {p}"),
    );
    let rows = count.div_ceil(columns);
    let area = figure.grow(rows as f64 * if count == 1 { 300.0 } else { 210.0 });
    for (index, shift) in drift.metrics[..count].iter().enumerate() {
        let cell = area.cell(columns, rows, index);
        match before.column(&shift.metric).zip(after.column(&shift.metric)) {
            Some(sides) => histograms(&mut figure, cell, shift, sides.into()),
            None => shares(&mut figure, cell, shift),
        }
    }
    let mut key = vec![(Swatch::Area(BEFORE), format!("before: {}", words::count(before.len(), "sample")))];
    for (moved, stroke, label) in [(true, MOVED, "after, moved"), (false, STEADY, "after, steady")] {
        key.extend(
            drift.metrics.iter().any(|shift| shift.moved == moved).then(|| (Swatch::Line(stroke), label.into())),
        );
    }
    figure.key(key);
    figure
}

fn histograms(figure: &mut Figure, cell: Rect, shift: &MetricShift, sides: [&[f64]; 2]) {
    let pooled = sides.concat();
    let Summary { min, max, .. } = Summary::of(&pooled);
    let wanted = (sides[0].len().min(sides[1].len()) as f64).sqrt().clamp(4.0, 30.0).ceil();
    let bins = histogram::bins(&pooled, wanted as usize);
    let [before, after] = sides.map(|side| {
        let percent = |count: usize| 100.0 * count as f64 / side.len() as f64;
        Vec::from_iter(histogram::counts(side, &bins).into_iter().map(percent))
    });
    let edge = |bin: usize| histogram::edge(&bins, bin);
    let outline = |shares: &[f64]| -> Vec<(f64, f64)> {
        let tops = shares.iter().enumerate().flat_map(|(bin, &share)| [(edge(bin), share), (edge(bin + 1), share)]);
        [(edge(0), 0.0)].into_iter().chain(tops).chain([(bins.high, 0.0)]).collect()
    };
    let x = histogram::axis(&shift.metric, &bins);
    let tallest = before.iter().chain(&after).copied().fold(0.0, f64::max);
    let mut plot = Plot::new(figure, cell, x, Axis::new("% of samples", 0.0, 1.05 * tallest));
    plot.fill(&[outline(&before)], BEFORE);
    plot.line(outline(&after), if shift.moved { MOVED } else { STEADY });
    let [from, to] =
        [shift.mean_before, shift.mean_after].map(|mean| words::within(mean.unwrap_or(f64::NAN), max - min));
    plot.title("", &format!("mean {from} → {to}"));
}

/// The share of samples that are undefined or failed, as two bars.
fn shares(figure: &mut Figure, cell: Rect, shift: &MetricShift) {
    let [before, after] = [shift.mean_before, shift.mean_after].map(|share| 100.0 * share.unwrap_or_default());
    let x = Axis::names(&shift.metric, vec!["before".into(), "after".into()]);
    let mut plot = Plot::new(figure, cell, x, Axis::new("% of samples", 0.0, 1.05 * before.max(after).max(1.0)));
    plot.rect((-0.3, 0.0), (0.3, before), BEFORE);
    plot.line([(0.7, 0.0), (0.7, after), (1.3, after), (1.3, 0.0)], if shift.moved { MOVED } else { STEADY });
}
