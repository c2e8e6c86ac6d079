//! The report of `measure`, whose table of samples other commands write too.

use std::sync::Arc;

use pcgkit_core::words;
use pcgkit_plot::{Axis, Figure, Plot, Rect, theme};

use crate::analysis::{MetricOverview, Overview};
use crate::report::{Cell, Report, Table, shown, shown_interval};
use crate::sample::Plan;
use crate::source::table::Values;
use crate::{GeneratorSource, Result, Samples, Status};

const HEAD: [&str; 3] = ["id", "seed", "status"];
const MOST_BINS: f64 = 40.0;

pub(crate) fn report(found: Overview, samples: Samples) -> Result<Report> {
    let mut report = Report::new(&found, &found.warnings)?;
    summarise(&mut report, &found);
    let samples = Arc::new(samples);
    report.table("", table(samples.clone()));
    report.figure("", move || histograms(&found, &samples));
    Ok(report)
}

pub(crate) fn summarise(report: &mut Report, found: &Overview) {
    let rows = found.metrics.iter().map(|metric| {
        let mut row =
            vec![metric.metric.clone(), words::thousands(metric.n), shown(metric.mean), shown_interval(metric.ci)];
        row.extend([metric.sd, metric.min, metric.max].map(shown));
        row
    });
    report.show(&["metric", "n", "mean", "95% interval", "sd", "min", "max"], rows);
    let failed = if found.n_failed > 0 {
        format!(", of which {} failed", words::thousands(found.n_failed))
    } else {
        String::new()
    };
    report.say(format!("Measured {} of {}{failed}.", words::count(found.samples, "sample"), found.source));
}

/// A row per sample: `id`, `seed`, `status`, the parameters and the metrics.
pub(crate) fn table(samples: Arc<Samples>) -> Table {
    let params = samples.generated().map(|(source, _)| source.params()).unwrap_or_default();
    let mut columns = HEAD.map(String::from).to_vec();
    columns.extend(params.iter().map(|spec| format!("param.{}", spec.name)));
    columns.extend(samples.recorded_settings().1.iter().map(|column| column.name.clone()));
    columns.extend(samples.metrics().iter().map(|spec| spec.name.clone()));
    let constant = match samples.generated() {
        Some((source, Plan::Points { points, .. })) if points.len() == 1 => settings(source, &points[0]).collect(),
        _ => Vec::new(),
    };
    let is_constant = !constant.is_empty();
    let table = Table::lazy(&columns, samples.len(), move |row, cells| {
        match samples.generated() {
            Some((_, plan)) if is_constant => cells.extend(head(plan, row, samples.status(row))),
            Some((source, plan)) => push_request(source, plan, row, samples.status(row), cells),
            None => {
                let cell = |values: &Values| match values {
                    Values::Numbers(numbers) => Cell::Number(numbers[row]),
                    Values::Labels { texts, .. } => (&texts[row]).into(),
                };
                let (seed, params) = samples.recorded_settings();
                cells.extend([
                    samples.id(row).into(),
                    seed.map_or(Cell::EMPTY, cell),
                    samples.status(row).name().into(),
                ]);
                cells.extend(params.iter().map(|column| cell(&column.values)));
            }
        }
        cells.extend(samples.columns().iter().map(|column| Cell::Number(column[row])));
    });
    Table { constant: (constant, HEAD.len()), ..table }
}

/// The cells of a generated row that come before its metrics.
pub(super) fn push_request(source: &GeneratorSource, plan: &Plan, row: usize, status: Status, cells: &mut Vec<Cell>) {
    cells.extend(head(plan, row, status));
    cells.extend(settings(source, &plan.values(row)));
}

fn head(plan: &Plan, row: usize, status: Status) -> [Cell; HEAD.len()] {
    [Cell::Whole(plan.id(row) as i64), plan.seed(row).into(), Cell::Text(status.name().into())]
}

fn settings(source: &GeneratorSource, values: &[f64]) -> impl Iterator<Item = Cell> {
    source.params().iter().zip(values).map(|(spec, &value)| spec.value(value).into())
}

fn histograms(found: &Overview, samples: &Samples) -> Figure {
    let count = found.metrics.len();
    let columns = if count == 4 { 2 } else { count.clamp(1, 3) };
    let mut figure = Figure::new([560.0, 720.0, 960.0][columns - 1], 0.0);
    figure.heading(&found.source, &format!("{}; the line is the mean", words::count(found.samples, "sample")));
    let rows = count.div_ceil(columns);
    let area = figure.grow(rows as f64 * if count == 1 { 320.0 } else { 220.0 });
    for (index, (metric, values)) in found.metrics.iter().zip(samples.columns()).enumerate() {
        histogram(&mut figure, area.cell(columns, rows, index), metric, values);
    }
    figure
}

fn histogram(figure: &mut Figure, cell: Rect, metric: &MetricOverview, values: &[f64]) {
    let (Some(min), Some(max), Some(mean)) = (metric.min, metric.max, metric.mean) else {
        Plot::new(figure, cell, Axis::new(&metric.metric, 0.0, 1.0), Axis::new("samples", 0.0, 1.0).whole())
            .remark("always undefined");
        return;
    };
    let (start, width) = bins(values, min, max, (2.0 * (metric.n as f64).sqrt()).min(MOST_BINS).ceil());
    let mut counts = vec![0_usize; ((max - start) / width) as usize + 1];
    let last = counts.len() - 1;
    for value in values.iter().filter(|value| !value.is_nan()) {
        counts[(((value - start) / width) as usize).min(last)] += 1;
    }
    let edge = |bin: usize| start + bin as f64 * width;
    let x = Axis::new(&metric.metric, edge(0), edge(last + 1)).padded(if min == max { 4.0 } else { 0.04 });
    let tallest = counts.iter().copied().max().unwrap_or(1) as f64;
    let mut plot = Plot::new(figure, cell, x, Axis::new("samples", 0.0, 1.05 * tallest).whole());
    for (bin, &count) in counts.iter().enumerate().filter(|(_, count)| **count > 0) {
        plot.rect(
            (edge(bin) + 0.05 * width, 0.0),
            (edge(bin + 1) - 0.05 * width, count as f64),
            theme::BLUE.faded(0.75),
        );
    }
    plot.line([(mean, 0.0), (mean, plot.y.high)], pcgkit_plot::Stroke::new(theme::VERMILION, 1.4));
    if metric.n_undefined > 0 {
        plot.title("", &format!("{} undefined", words::thousands(metric.n_undefined)));
    }
}

/// The start and width of about `count` bins. Counts and shares of tiles lie on a lattice, and bins
/// that held unequal numbers of its points would draw a comb.
pub(super) fn bins(values: &[f64], min: f64, max: f64, count: f64) -> (f64, f64) {
    if min == max {
        let width = if min == 0.0 { 0.1 } else { 0.1 * min.abs() };
        return (min - width / 2.0, width);
    }
    let some = pcgkit_stats::summary::sorted(&values[..values.len().min(4096)]);
    let step = some.windows(2).map(|pair| pair[1] - pair[0]).filter(|&gap| gap > 0.0).fold(max - min, f64::min);
    let step = step
        .max((max - min) * 1e-9)
        .min((max - min) / 2.0)
        .min(if min.fract() == 0.0 && max.fract() == 0.0 && step >= 1.0 { 1.0 } else { step });
    (min - step / 2.0, step * ((max - min) / count / step).ceil())
}
