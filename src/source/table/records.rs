//! Tables in JSON Lines: an object per row. A list of objects will do too.

use std::collections::HashMap;

use pcgkit_core::{Result, bail};
use serde_json::{Map, Value};

use super::Sheet;
use super::columns::Cells;
use crate::io::{json, json_table, limits};

/// The cells of a table whose columns are the keys of all its objects. A line of JSON Lines is a row, whatever it holds.
pub fn parse(text: &str, may_be_by_columns: bool) -> Result<Sheet> {
    let mut sheet = Sheet::default();
    let mut places: HashMap<String, usize> = HashMap::new();
    for record in numbered_records(text, may_be_by_columns)? {
        let (line, record) = record?;
        let Value::Object(fields) = record else {
            bail!(r#"line {line} is not an object, such as {{"id": "a", "density": 0.4}}"#);
        };
        let mut cells = Vec::new();
        flatten("", fields, &mut cells);
        for (name, cell) in cells {
            let place = *places.entry(name).or_insert_with_key(|name| {
                sheet.headers.push(name.clone());
                sheet.columns.push(Cells::default());
                sheet.columns.len() - 1
            });
            limits::check_table(sheet.lines.len() + 1, sheet.columns.len())?;
            sheet.columns[place].resize(sheet.lines.len());
            sheet.columns[place].push(&cell);
        }
        sheet.lines.push(line);
    }
    limits::check_table(sheet.lines.len(), sheet.columns.len())?;
    for column in &mut sheet.columns {
        column.resize(sheet.lines.len());
    }
    Ok(sheet)
}

/// A JSON value and its line.
type Record = (usize, Value);

/// The items of a list are numbered as if each had a line.
fn numbered_records(text: &str, may_be_by_columns: bool) -> Result<Box<dyn Iterator<Item = Result<Record>> + '_>> {
    if text.trim_start().starts_with('[')
        && let Value::Array(list) = json::parse(text)?
    {
        return Ok(Box::new((1..).zip(list).map(Ok)));
    }
    if may_be_by_columns
        && json_table::is_by_columns(text, |_| true)
        && let Some(rows) = json_table::records(&json::parse(text)?)
    {
        return Ok(Box::new((1..).zip(rows).map(Ok)));
    }
    Ok(Box::new(json::lines(text)))
}

/// Inner objects give `outer.inner`, except that a worker's `metrics` and `params` get the names of `measure`.
fn flatten(prefix: &str, fields: Map<String, Value>, cells: &mut Vec<(String, String)>) {
    for (key, value) in fields {
        let name = format!("{prefix}{}", key.trim());
        match value {
            Value::Object(inner) if name == "metrics" => flatten("", inner, cells),
            Value::Object(inner) if name == "params" => flatten("param.", inner, cells),
            Value::Object(inner) => flatten(&format!("{name}."), inner, cells),
            Value::Null => cells.push((name, String::new())),
            Value::String(text) => cells.push((name, text.trim().to_owned())),
            other => cells.push((name, other.to_string())),
        }
    }
}
