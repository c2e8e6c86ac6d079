//! The report of `sensitivity`.

use super::method::Sensitivity;
use super::{figure, finding};
use crate::report::{Cell, Report, Table, cells, shown};
use crate::{Interval, Result};

/// The most parameters that the terminal shows for each metric, and the most metrics.
const MOST_PARAMS: usize = 20;
const MOST_METRICS: usize = 12;

pub(super) fn report(found: Sensitivity) -> Result<Report> {
    let mut report = Report::new(&found, &found.warnings)?;
    let all = || found.metrics.iter().flat_map(|metric| metric.indices.iter().map(move |index| (metric, index)));
    let rows = all().map(|(metric, index)| {
        let first = cells![index.first, Cell::low(index.first_ci), Cell::high(index.first_ci)];
        let total = cells![index.total, Cell::low(index.total_ci), Cell::high(index.total_ci)];
        let on_mean = cells![index.on_mean, Cell::low(index.on_mean_ci), Cell::high(index.on_mean_ci)];
        [cells![&metric.metric, &index.param], first, total, on_mean].concat()
    });
    let columns = "metric,param,first,first_low,first_high,total,total_low,total_high,on_mean,on_mean_low,on_mean_high";
    report.add_table("", Table::new(&Vec::from_iter(columns.split(',')), rows));

    let share =
        |share: Option<f64>| share.map_or(shown(None), |share| format!("{share:.3}").replace("-0.000", "0.000"));
    let interval = |interval: Option<Interval>| match interval {
        Some(Interval { low: 0.0, high: 0.0 }) => "no effect".into(),
        Some(Interval { low, high }) => {
            format!("{}..{}{}", share(Some(low)), share(Some(high)), if low <= 0.0 { " *" } else { "" })
        }
        None => shown(None),
    };
    let metrics = &found.metrics[..found.metrics.len().min(MOST_METRICS)];
    let rows: Vec<Vec<String>> = metrics
        .iter()
        .flat_map(|metric| {
            finding::strongest(&metric.indices, MOST_PARAMS).into_iter().map(move |index| (metric, index))
        })
        .filter(|(_, index)| index.total.is_some())
        .map(|(metric, index)| {
            vec![
                metric.metric.clone(),
                index.param.clone(),
                share(index.on_mean),
                interval(index.on_mean_ci),
                share(index.first),
                interval(index.first_ci),
                share(index.total),
                interval(index.total_ci),
            ]
        })
        .collect();
    let has_star = rows.iter().flatten().any(|cell| cell.ends_with(" *"));
    if !rows.is_empty() {
        report.show(
            &["metric", "param", "on the mean", "95% interval", "alone", "95% interval", "in total", "95% interval"],
            rows,
        );
    }
    if has_star {
        report.say("* not distinguishable from 0");
    }
    if metrics.len() < found.metrics.len() || metrics[0].indices.len() > MOST_PARAMS + 1 {
        report.say(format!(
            "This shows at most {MOST_METRICS} metrics, and the {MOST_PARAMS} strongest parameters of each; the CSV and \
             JSON reports have all."
        ));
    }
    for metric in metrics {
        report.say(&metric.finding);
    }
    report.add_figure("", move |page| figure::draw(page, &found));
    Ok(report)
}
