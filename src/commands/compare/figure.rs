//! A forest plot, or curves over the steps of training.

use std::collections::BTreeMap;

use pcgkit_core::words;
use pcgkit_plot::{Axis, Colour, Figure, Page, Plot, Point, Rect, Span, Stroke, Swatch, panel_columns, theme};
use pcgkit_stats::grouped::parts;
use pcgkit_stats::summary::ALPHA;

use super::groups::{Group, Role};
use super::method::{Comparison, Row};
use crate::Interval;

const DIFFERS: Colour = theme::VERMILION;
const ALIKE: Colour = theme::BLUE;
const REAL: Colour = theme::MUTED;
const BAND: Colour = theme::MUTED.faded(0.2);
const ROW_HEIGHT: f64 = 18.0;
const GAP: f64 = 26.0;
const NARROWEST_PANEL: f64 = 105.0;
const MOST_PANELS: usize = 24;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Plotted {
    Deltas,
    Means,
}

impl Plotted {
    fn of(self, row: &Row) -> (Option<f64>, Option<Interval>) {
        if self == Self::Deltas { (row.cliffs_delta, row.delta_ci) } else { (row.mean, row.ci) }
    }
}

/// Says so if some metrics have no room.
fn metric_count(figure: &mut Figure, found: &Comparison) -> usize {
    if found.metrics.len() > MOST_PANELS {
        figure.paragraph(&format!("The first {MOST_PANELS} of {} metrics", found.metrics.len()), theme::NOTE, 1);
    }
    found.metrics.len().min(MOST_PANELS)
}

pub(super) fn forest(page: Page, found: &Comparison, plotted: Plotted) -> Figure {
    let left_out = if plotted == Plotted::Deltas { Role::Reference } else { Role::Yardstick };
    let shown: Vec<(&Group, &[Row])> = found.by_group().filter(|(group, _)| group.role != left_out).collect();
    let name = |(group, _): &(&Group, _)| if group.role == Role::Yardstick { "held out".into() } else { group.label() };
    let names: Vec<String> = shown.iter().map(name).collect();
    let left = 22.0 + theme::widest_name(&names);
    let wanted = if found.metrics.len() <= 4 { found.metrics.len() } else { 3 };
    let mut figure = page.figure((left + wanted as f64 * (190.0 + GAP)).max(520.0));
    let reference = &found.groups[0].name.short;
    let title = if plotted == Plotted::Deltas {
        format!("Effect sizes against {reference}")
    } else {
        format!("Means beside {reference}")
    };
    let band = if plotted == Plotted::Means { ", and the band is that of the reference" } else { "" };
    figure.heading(&title, &format!("whiskers are 95% intervals{band}"));
    if found.family > 0 {
        figure.key([
            (Swatch::Dot(DIFFERS), format!("ranks differ (Holm, {})", words::percent(ALPHA))),
            (Swatch::Dot(ALIKE), "no difference shown".into()),
        ]);
    }
    let count = metric_count(&mut figure, found);
    let fitting = (((figure.width - left) / (NARROWEST_PANEL + GAP)) as usize).clamp(1, wanted);
    let columns = count.div_ceil(count.div_ceil(fitting));
    let width = (figure.width - left) / columns as f64 - GAP;
    let height = ROW_HEIGHT * shown.len() as f64 + 6.0;
    let mut top = 0.0;
    for metric in 0..count {
        let column = metric % columns;
        let has_label = metric + columns >= count;
        if column == 0 {
            let is_last_row = metric + 2 * columns > count;
            top = figure.grow(26.0 + height + if is_last_row { 44.0 } else { 24.0 }).y + 26.0;
        }
        let x = match plotted {
            Plotted::Deltas => Axis::new(if has_label { "Cliff's δ" } else { "" }, -1.0, 1.0).padded(0.04),
            Plotted::Means => Axis::covering(
                if has_label { "mean" } else { "" },
                shown.iter().flat_map(|(_, rows)| ends(&rows[metric])),
            ),
        };
        let y = Axis::names("", names.clone()).reversed();
        let area = Rect::new(left + column as f64 * (width + GAP), top, width, height);
        let mut plot = Plot::within(&mut figure, area, x, if column == 0 { y } else { y.bare() });
        plot.title(&found.metrics[metric], "");
        if plotted == Plotted::Deltas {
            plot.vertical_line(0.0, Stroke::new(theme::MUTED, 0.8));
        } else if let Some(ci) = found.rows[metric].ci {
            plot.shade(ci.low, ci.high, BAND);
        }
        for (place, (_, rows)) in shown.iter().enumerate() {
            mark(&mut plot, place as f64, &rows[metric], plotted);
        }
    }
    figure
}

fn ends(row: &Row) -> impl Iterator<Item = f64> {
    row.ci.into_iter().flat_map(|ci| [ci.low, ci.high]).chain(row.mean)
}

fn mark(plot: &mut Plot, y: f64, row: &Row, plotted: Plotted) {
    let colour = match row.role {
        Role::Source if row.differs() => DIFFERS,
        Role::Source => ALIKE,
        Role::Reference | Role::Yardstick => REAL,
    };
    let (value, interval) = plotted.of(row);
    if let Some(Interval { low, high }) = interval {
        plot.error_bar((low, y), (high, y), Stroke::new(colour, 1.5));
    }
    match value {
        Some(value) => plot.dots([(value, y)], 3.4, colour),
        None => plot.figure.text("undefined", plot.place((plot.x.value(0.5), y)), theme::NOTE),
    }
}

pub(super) fn curves(page: Page, found: &Comparison) -> Figure {
    let groups: Vec<(&Group, &[Row])> = found.by_group().filter(|(group, _)| group.role == Role::Source).collect();
    let sources: Vec<&[(&Group, &[Row])]> = groups.chunk_by(|(a, _), (b, _)| a.name.full == b.name.full).collect();
    let columns = page.columns(panel_columns(found.metrics.len()), 200.0);
    let mut figure = page.figure([600.0, 780.0, 1020.0][columns - 1]);
    let reference = &found.groups[0].name.short;
    figure.heading(&format!("Training against {reference}"), "means with 95% intervals; a thin line is one run");
    let entries = sources
        .iter()
        .enumerate()
        .map(|(index, steps)| (Swatch::Line(theme::line(theme::set(index))), steps[0].0.name.short.clone()));
    figure.key(entries.chain([(Swatch::Area(BAND), reference.clone())]));
    let count = metric_count(&mut figure, found);
    let x = Axis::covering("step", groups.iter().filter_map(|(group, _)| group.step));
    for (metric, cell) in figure.add_cells(count, columns, page.height(250.0, 560.0)).into_iter().enumerate() {
        let runs: Vec<Vec<Vec<Point>>> = sources.iter().map(|steps| run_curves(steps, metric)).collect();
        let of_groups = found
            .by_group()
            .filter(|(group, _)| group.role != Role::Yardstick)
            .flat_map(|(_, rows)| ends(&rows[metric]));
        let y = Axis::covering(
            &found.metrics[metric],
            of_groups.chain(runs.iter().flatten().flatten().map(|&(_, mean)| mean)),
        );
        let mut plot = Plot::new(&mut figure, cell.inset(0.0, -14.0, 0.0, 0.0), x.clone(), y);
        let real = &found.rows[metric];
        if let Some(ci) = real.ci {
            plot.rect((x.low, ci.low), (x.high, ci.high), BAND);
        }
        plot.line([x.low, x.high].map(|step| (step, real.mean.unwrap_or(f64::NAN))), Stroke::new(REAL, 1.0).dashed());
        for (index, (steps, runs)) in sources.iter().zip(runs).enumerate() {
            let colour = theme::set(index);
            for run in runs {
                plot.line(run, Stroke::new(colour.faded(0.55), 0.7));
            }
            curve(&mut plot, &Vec::from_iter(steps.iter().map(|(_, rows)| &rows[metric])), colour);
        }
    }
    figure
}

/// A source without steps is a level line.
fn curve(plot: &mut Plot, rows: &[&Row], colour: Colour) {
    let places: Vec<(f64, &Row)> = match rows[0].step {
        Some(_) => rows.iter().map(|&row| (row.step.unwrap_or(f64::NAN), row)).collect(),
        None => vec![(plot.x.low, rows[0]), (plot.x.high, rows[0])],
    };
    let span = |&(x, row): &(f64, &Row)| {
        let Interval { low, high } = row.ci.unwrap_or(Interval { low: f64::NAN, high: f64::NAN });
        Span { x, low, high }
    };
    plot.band(&Vec::from_iter(places.iter().map(span)), colour.faded(0.15));
    let means = || places.iter().map(|&(x, row)| (x, row.mean.unwrap_or(f64::NAN)));
    plot.line(means(), theme::line(colour));
    if rows[0].step.is_some() && rows.len() <= 40 {
        plot.dots(means(), 2.6, colour);
    }
}

fn run_curves(steps: &[(&Group, &[Row])], metric: usize) -> Vec<Vec<Point>> {
    let mut curves: BTreeMap<&str, Vec<Point>> = BTreeMap::new();
    for (group, _) in steps {
        let (Some(step), Some(runs)) = (group.step, &group.samples().labels().runs) else { continue };
        for (run, part) in runs.all().iter().zip(parts(group.side(metric).values, &runs.units(true))) {
            curves.entry(run).or_default().push((step, part.mean));
        }
    }
    curves.into_values().collect()
}
