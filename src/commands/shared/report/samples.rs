//! The table of `measure`, which other commands write too.

use std::sync::Arc;

use crate::report::{Cell, Table};
use crate::sample::Plan;
use crate::source::labels::{Labels, Names, PIECE_OF, RUN, STEP};
use crate::source::table::Values;
use crate::{GeneratorSource, Samples, Status};

pub(crate) const HEAD: [&str; 3] = ["id", "seed", "status"];

/// A row per sample: `id`, `seed`, `status`, the parameters and the metrics.
pub(crate) fn table(samples: Arc<Samples>) -> Table {
    let params = samples.generated().map(|(source, _)| source.params()).unwrap_or_default();
    let mut columns = HEAD.map(String::from).to_vec();
    columns.extend(params.iter().map(|spec| format!("param.{}", spec.name)));
    let (_, recorded_params) = samples.recorded_settings();
    columns.extend(recorded_params.iter().map(|column| column.name.clone()));
    let labels = label_columns(&samples);
    columns.extend(labels.iter().map(|(name, _)| name.to_string()));
    let metrics = metrics_in_table(&samples);
    columns.extend(metrics.iter().map(|&metric| samples.metrics()[metric].name.clone()));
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
                cells.extend(labels.iter().map(|(_, cell)| cell(row)));
            }
        }
        cells.extend(metrics.iter().map(|&metric| Cell::Number(samples.columns()[metric][row])));
    });
    Table { constant: (constant, HEAD.len()), ..table }
}

pub(crate) type CellOfRow = Box<dyn Fn(usize) -> Cell + Send + Sync>;

/// The columns `run`, `step` and `piece_of`, as far as the samples have them and no metric has the name.
pub(crate) fn label_columns(samples: &Samples) -> Vec<(&'static str, CellOfRow)> {
    let Labels { runs, steps, wholes } = samples.labels().clone();
    let text = |names: Names| -> CellOfRow { Box::new(move |row| names.at(row).into()) };
    let number = |steps: Arc<[f64]>| -> CellOfRow {
        Box::new(move |row| if steps[row].fract() == 0.0 { Cell::Whole(steps[row] as i64) } else { steps[row].into() })
    };
    let columns = [(RUN, runs.map(text)), (STEP, steps.map(number)), (PIECE_OF, wholes.map(text))];
    columns
        .into_iter()
        .filter(|(name, _)| samples.column(name).is_none())
        .filter_map(|(name, cell)| Some((name, cell?)))
        .collect()
}

/// The places of the metrics that have a column. A parameter that stands for a metric has one already.
pub(crate) fn metrics_in_table(samples: &Samples) -> Vec<usize> {
    let params = samples.generated().map(|(source, _)| source.params()).unwrap_or_default();
    let is_param = |name: &str| params.iter().any(|spec| name.strip_prefix("param.") == Some(&spec.name));
    (0..samples.metrics().len()).filter(|&metric| !is_param(&samples.metrics()[metric].name)).collect()
}

/// The cells of a generated row that come before its metrics.
pub(crate) fn push_request(source: &GeneratorSource, plan: &Plan, row: usize, status: Status, cells: &mut Vec<Cell>) {
    cells.extend(head(plan, row, status));
    cells.extend(settings(source, &plan.values(row)));
}

fn head(plan: &Plan, row: usize, status: Status) -> [Cell; HEAD.len()] {
    [Cell::Whole(plan.id(row) as i64), plan.seed(row).into(), Cell::Text(status.name().into())]
}

fn settings(source: &GeneratorSource, values: &[f64]) -> impl Iterator<Item = Cell> {
    source.params().iter().zip(values).map(|(spec, &value)| spec.value(value).into())
}
