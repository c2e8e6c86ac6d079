//! The report of `sensitivity`.

use pcgkit_core::words;
use pcgkit_plot::{Axis, Colour, Figure, Plot, Rect, Stroke, Swatch, theme};

use crate::analysis::{MetricSensitivity, Sensitivity};
use crate::report::{Cell, Report, Table, cells, shown};
use crate::{Interval, Result};

const FIRST: Colour = theme::BLUE.faded(0.85);
const TOTAL: Colour = Colour::hex(0xe69f00).faded(0.85);

pub(crate) fn report(found: Sensitivity) -> Result<Report> {
    let mut report = Report::new(&found, &found.warnings)?;
    let all = || found.metrics.iter().flat_map(|metric| metric.indices.iter().map(move |index| (metric, index)));
    let rows = all().map(|(metric, index)| {
        let first = cells![index.first, Cell::low(index.first_ci), Cell::high(index.first_ci)];
        let total = cells![index.total, Cell::low(index.total_ci), Cell::high(index.total_ci)];
        [cells![&metric.metric, &index.param], first, total].concat()
    });
    report.table(
        "",
        Table::new(&["metric", "param", "first", "first_low", "first_high", "total", "total_low", "total_high"], rows),
    );

    let share =
        |share: Option<f64>| share.map_or(shown(None), |share| format!("{share:.3}").replace("-0.000", "0.000"));
    let interval = |interval: Option<Interval>| match interval {
        Some(Interval { low: 0.0, high: 0.0 }) => "no effect".into(),
        Some(Interval { low, high }) => {
            format!("{}..{}{}", share(Some(low)), share(Some(high)), if low <= 0.0 { " *" } else { "" })
        }
        None => shown(None),
    };
    let rows: Vec<Vec<String>> = all()
        .filter(|(_, index)| index.total.is_some())
        .map(|(metric, index)| {
            vec![
                metric.metric.clone(),
                index.param.clone(),
                share(index.first),
                interval(index.first_ci),
                share(index.total),
                interval(index.total_ci),
            ]
        })
        .collect();
    let has_star = rows.iter().flatten().any(|cell| cell.ends_with(" *"));
    if !rows.is_empty() {
        report.show(&["metric", "param", "alone", "95% interval", "in total", "95% interval"], rows);
    }
    if has_star {
        report.say("* not distinguishable from 0");
    }
    found.metrics.iter().for_each(|metric| report.say(&metric.finding));
    report.figure("", move || figure(&found));
    Ok(report)
}

fn figure(found: &Sensitivity) -> Figure {
    let count = found.metrics.len();
    let columns = if count == 4 { 2 } else { count.min(3) };
    let mut figure = Figure::new([560.0, 780.0, 1080.0][columns - 1], 0.0);
    figure.heading(
        &format!("Sensitivity of {}", found.source),
        &format!("{}; bars are 95% intervals", words::count(found.samples, "sample")),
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
