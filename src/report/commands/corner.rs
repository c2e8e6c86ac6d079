//! The report of `corner`.

use pcgkit_core::words;
use pcgkit_plot::{Axis, Figure, Plot, Rect, theme};

use super::density_marks::{self as marks, Layer};
use super::sets;
use crate::analysis::{Corner, CornerSet, DensityEstimate};
use crate::report::{Cell, Report, Table, cells};
use crate::{Interval, Result};

const GAP: f64 = 14.0;

pub(crate) fn report(found: Corner, limits: Vec<(String, Interval)>) -> Result<Report> {
    let mut report = Report::new(&found, &found.warnings)?;
    let row = |set: &CornerSet| [sets::shown_size(&set.size), findings(set)].concat();
    let least_alike = format!("least like {} in", found.sets[0].size.source);
    let columns = [&sets::SHOWN_SIZE[..], &["most correlated", &least_alike]].concat();
    let shown = columns.len() - usize::from(found.sets.len() == 1);
    report.show(&columns[..shown], found.sets.iter().map(row));
    let panels = found.metrics.len() * (found.metrics.len() + 1) / 2;
    report.say(format!("The plot has {} for {}.", words::count(panels, "panel"), words::list(&found.metrics)));
    report.table("", table(&found));
    report.figure("", move || figure(&found, &limits));
    Ok(report)
}

fn findings(set: &CornerSet) -> Vec<String> {
    let correlated = set.pairs.iter().filter_map(|pair| Some((pair, pair.correlation?)));
    let correlated = correlated.max_by(|a, b| a.1.abs().total_cmp(&b.1.abs()));
    let shared = set.marginals.iter().filter_map(|marginal| Some((&marginal.metric, marginal.shared_mass?)));
    let least_shared = shared.min_by(|a, b| a.1.total_cmp(&b.1));
    vec![
        correlated.map_or("-".into(), |(pair, correlation)| {
            format!("{}, {} ({correlation:.2})", pair.metric_x, pair.metric_y)
        }),
        least_shared.map_or("-".into(), |(metric, mass)| format!("{metric} ({:.0}% shared)", 100.0 * mass)),
    ]
}

/// A row for each set and panel. A metric by itself has no `metric_y`.
fn table(found: &Corner) -> Table {
    let areas = |estimate: &DensityEstimate| {
        (0..3).map(|index| estimate.contours.get(index).map(|contour| contour.area).into()).collect::<Vec<Cell>>()
    };
    let mut rows = Vec::new();
    for set in &found.sets {
        for marginal in &set.marginals {
            let own = cells![&marginal.metric, Cell::EMPTY, Cell::EMPTY, marginal.shared_mass];
            rows.push([sets::size_cells(&set.size), own, areas(&marginal.estimate)].concat());
        }
        for pair in &set.pairs {
            let own = cells![&pair.metric_x, &pair.metric_y, pair.correlation, Cell::EMPTY];
            rows.push([sets::size_cells(&set.size), own, areas(&pair.estimate)].concat());
        }
    }
    let columns = ["metric_x", "metric_y", "correlation", "shared_mass", "area_25", "area_50", "area_75"];
    Table::new(&[&sets::SIZE[..], &columns].concat(), rows)
}

fn figure(found: &Corner, limits: &[(String, Interval)]) -> Figure {
    let count = found.metrics.len();
    let layers = |x: usize, y: usize| -> Vec<Layer> {
        let layer = |(place, set): (usize, _)| {
            let CornerSet { marginals, pairs, .. } = &found.sets[place];
            Layer {
                place,
                set,
                estimate: if x == y { &marginals[x].estimate } else { &pairs[y * (y - 1) / 2 + x].estimate },
            }
        };
        found.rows.iter().enumerate().map(layer).collect()
    };
    let axis = |metric: usize| {
        let panels = (0..count).flat_map(|other| {
            layers(metric.min(other), metric.max(other)).into_iter().map(move |layer| (layer, other))
        });
        let reach = panels.flat_map(|(layer, other)| marks::reach(layer.estimate, usize::from(other < metric)));
        marks::axis(&found.metrics[metric], metric, &found.rows, reach.collect(), limits)
    };
    let axes: Vec<Axis> = (0..count).map(axis).collect();

    let side = (640.0 / count as f64).clamp(116.0, 440.0);
    let labels = axes.iter().skip(1).flat_map(|axis| axis.ticks((side / 28.0) as usize));
    let left = 40.0 + labels.map(|(_, label)| theme::SMALL.width(&label)).fold(26.0, f64::max);
    let mut figure = Figure::new(left + count as f64 * (side + GAP) + 14.0, 0.0);
    marks::introduce(&mut figure, "Corner plot", &found.rows, (count > 1).then_some(found.contours_hold));
    let top = figure.grow(count as f64 * (side + GAP) + 46.0).y + 10.0;
    let weight = (side / 300.0).clamp(0.6, 1.0);
    for (x, y) in (0..count).flat_map(|y| (0..=y).map(move |x| (x, y))) {
        let area = Rect::new(left + x as f64 * (side + GAP), top + y as f64 * (side + GAP), side, side);
        let axis =
            |metric: usize, is_outer: bool| if is_outer { axes[metric].clone() } else { axes[metric].clone().bare() };
        let (across, layers) = (axis(x, y + 1 == count), layers(x, y));
        if x == y {
            let up = marks::height_axis("", &layers).bare();
            marks::curves(&mut Plot::within(&mut figure, area, across, up), layers, x, weight);
        } else {
            marks::contours(&mut Plot::within(&mut figure, area, across, axis(y, x == 0)), layers, [x, y], weight);
        }
    }
    figure
}
