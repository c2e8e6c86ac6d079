//! Each metric of a drift test, before and after; and the samples that break a rule.

use pcgkit_core::words;
use pcgkit_plot::{Axis, Colour, Figure, Page, Plot, Point, Rect, Stroke, Swatch, panel_columns, theme};
use pcgkit_stats::kde::Line;
use pcgkit_stats::summary::Summary;

use super::drift::{Drift, MetricChange, MetricShift};
use super::offenders::Offender;
use super::outcome::Outcome;
use crate::Samples;
use crate::commands::shared::report::gallery::{self, Shown};
use crate::commands::shared::report::{histogram, level_pair};

const BEFORE: Colour = theme::MUTED.faded(0.35);
const STEADY: Stroke = Stroke::new(theme::BLUE, 1.6);
const MOVED: Stroke = Stroke::new(theme::VERMILION, 1.6);
const MOST_PANELS: usize = 24;
const MOST_RULES: usize = 8;

pub(super) fn worst(page: Page, outcomes: &[Outcome]) -> Figure {
    let mut figure = page.figure(720.0);
    figure.heading("The worst samples of each rule that failed", "");
    for outcome in outcomes.iter().filter(|outcome| !outcome.worst.is_empty()).take(MOST_RULES) {
        let offending = words::count(outcome.n_offending.unwrap_or_default(), "sample");
        level_pair::subheading(&mut figure, &outcome.rule, &format!("{offending} of {}", outcome.check));
        let shown = |one: &Offender| Shown {
            picture: Some(one.picture.clone()),
            caption: one.caption.clone(),
            notes: vec![one.note.clone()],
        };
        gallery::draw(&mut figure, &Vec::from_iter(outcome.worst.iter().map(shown)));
    }
    figure.key_to_tiles();
    figure
}

pub(crate) fn before_and_after(page: Page, drift: &Drift, [before, after]: &[Samples; 2]) -> Figure {
    let count = drift.metrics.len().min(MOST_PANELS);
    let columns = page.columns(panel_columns(count), 280.0);
    let mut figure = page.figure([560.0, 720.0, 960.0][columns - 1]);
    let verdict = if drift.drifted { "has drifted" } else { "has not drifted" };
    figure.heading(
        &format!("{} {verdict} from {}", after.name(), before.name()),
        &format!(
            "unbiased energy distance {}, p = {}",
            words::short(drift.energy_unbiased),
            words::short(drift.p_value)
        ),
    );
    let cells = figure.add_cells(count, columns, if count == 1 { 300.0 } else { 210.0 });
    for (shift, cell) in drift.metrics.iter().zip(cells) {
        match (before.column(&shift.metric), after.column(&shift.metric)) {
            (Some(before), Some(after)) => histograms(&mut figure, cell, shift, before, after),
            _ => shares(&mut figure, cell, shift),
        }
    }
    let mut key = vec![(Swatch::Area(BEFORE), format!("before: {}", words::count(before.len(), "sample")))];
    if drift.metrics.iter().any(|shift| shift.moved) {
        key.push((Swatch::Line(MOVED), "after, moved".into()));
    }
    if drift.metrics.iter().any(|shift| !shift.moved) {
        key.push((Swatch::Line(STEADY), "after, no difference shown".into()));
    }
    figure.key(key);
    figure
}

fn histograms(figure: &mut Figure, cell: Rect, shift: &MetricShift, before: &[f64], after: &[f64]) {
    let pooled = [before, after].concat();
    let bin_count = (before.len().min(after.len()) as f64).sqrt().clamp(4.0, 30.0).ceil();
    let bins = histogram::bins(&pooled, bin_count as usize);
    let before = outline(before, &bins);
    let after = outline(after, &bins);
    let tallest = before.iter().chain(&after).map(|&(_, percent)| percent).fold(0.0, f64::max);
    let x = histogram::axis(&shift.metric, &bins);
    let mut plot = Plot::new(figure, cell, x, Axis::new("% of samples", 0.0, 1.05 * tallest));
    plot.fill(&[before], BEFORE);
    plot.line(after, if shift.moved { MOVED } else { STEADY });

    let Summary { min, max, .. } = Summary::of(&pooled);
    let shown = |number: Option<f64>| words::within(number.unwrap_or(f64::NAN), max - min);
    if shift.change == Some(MetricChange::Spread) {
        plot.title("", &format!("sd {} → {}", shown(shift.sd_before), shown(shift.sd_after)));
    } else {
        plot.title("", &format!("mean {} → {}", shown(shift.mean_before), shown(shift.mean_after)));
    }
}

/// The outline of a histogram in percent of the samples.
fn outline(values: &[f64], bins: &Line) -> Vec<Point> {
    let mut points = vec![(bins.low, 0.0)];
    for (bin, count) in histogram::counts(values, bins).into_iter().enumerate() {
        let percent = 100.0 * count as f64 / values.len() as f64;
        points.push((histogram::edge(bins, bin), percent));
        points.push((histogram::edge(bins, bin + 1), percent));
    }
    points.push((bins.high, 0.0));
    points
}

/// The share of samples that are undefined or failed, as two bars.
fn shares(figure: &mut Figure, cell: Rect, shift: &MetricShift) {
    let before = 100.0 * shift.mean_before.unwrap_or_default();
    let after = 100.0 * shift.mean_after.unwrap_or_default();
    let x = Axis::names(&shift.metric, vec!["before".into(), "after".into()]);
    let mut plot = Plot::new(figure, cell, x, Axis::new("% of samples", 0.0, 1.05 * before.max(after).max(1.0)));
    plot.rect((-0.3, 0.0), (0.3, before), BEFORE);
    plot.line([(0.7, 0.0), (0.7, after), (1.3, after), (1.3, 0.0)], if shift.moved { MOVED } else { STEADY });
}
