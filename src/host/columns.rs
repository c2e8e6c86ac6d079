//! A table by its columns, each of one type, as a data frame holds it.

use serde_json::{Value as Json, json};

use super::Output;
use crate::report::{Cell, Table};

/// Each column has a `name`, and either `values` or the `type` of the numbers in the next buffer.
pub(super) fn of(table: &Table) -> Output {
    let mut columns: Vec<Vec<Cell>> = table.columns.iter().map(|_| Vec::with_capacity(table.rows)).collect();
    for row in 0..table.rows {
        for (column, cell) in columns.iter_mut().zip(table.row(row)) {
            column.push(cell);
        }
    }
    let mut described = Vec::new();
    let mut buffers = Vec::new();
    for (name, cells) in table.columns.iter().zip(columns) {
        if let Some(wholes) = cells.iter().map(whole).collect::<Option<Vec<i64>>>() {
            described.push(json!({ "name": name, "type": "<i8" }));
            buffers.push(wholes.into_iter().flat_map(i64::to_le_bytes).collect());
        } else if let Some(numbers) = cells.iter().map(number).collect::<Option<Vec<f64>>>() {
            described.push(json!({ "name": name, "type": "<f8" }));
            buffers.push(numbers.into_iter().flat_map(f64::to_le_bytes).collect());
        } else {
            described.push(json!({ "name": name, "values": Json::from_iter(cells.into_iter().map(value)) }));
        }
    }
    Output { buffers, ..Output::of(&described.into()) }
}

/// An id such as `7` is a number, as it would be if the CSV file were read, but `007` stays a name.
fn whole(cell: &Cell) -> Option<i64> {
    match cell {
        Cell::Whole(number) => Some(*number),
        Cell::Number(_) => None,
        Cell::Text(text) if text.len() > 1 && text.starts_with(['0', '+']) => None,
        Cell::Text(text) => text.parse().ok(),
    }
}

fn number(cell: &Cell) -> Option<f64> {
    match cell {
        Cell::Number(number) if number.is_finite() => Some(*number),
        Cell::Number(_) => Some(f64::NAN),
        _ => whole(cell).map(|whole| whole as f64),
    }
}

fn value(cell: Cell) -> Json {
    match cell {
        Cell::Number(number) => number.into(),
        Cell::Whole(number) => number.into(),
        Cell::Text(text) => text.parse::<bool>().map_or_else(|_| text.into(), Json::from),
    }
}
