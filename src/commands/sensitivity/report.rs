//! The report of `sensitivity`.

use super::figure;
use super::method::Sensitivity;
use crate::report::{Cell, Report, Table, cells, shown};
use crate::{Interval, Result};

pub(super) fn report(found: Sensitivity) -> Result<Report> {
    let mut report = Report::new(&found, &found.warnings)?;
    let all = || found.metrics.iter().flat_map(|metric| metric.indices.iter().map(move |index| (metric, index)));
    let rows = all().map(|(metric, index)| {
        let first = cells![index.first, Cell::low(index.first_ci), Cell::high(index.first_ci)];
        let total = cells![index.total, Cell::low(index.total_ci), Cell::high(index.total_ci)];
        [cells![&metric.metric, &index.param], first, total].concat()
    });
    report.add_table(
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
    for metric in &found.metrics {
        report.say(&metric.finding);
    }
    report.add_figure("", move || figure::draw(&found));
    Ok(report)
}
