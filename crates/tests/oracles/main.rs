//! The numerics against values from R, SciPy and dcor. `tests/data/stats/README.md` defines each value
//! and its tolerance.

mod energy;
mod false_alarms;
mod kde;
mod sobol;

use std::fs;
use std::path::Path;

use serde_json::Value;

fn read(file: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/data/stats").join(file)).unwrap()
}

/// The named cases of one section of the expected values.
fn cases(section: &str) -> serde_json::Map<String, Value> {
    let all: Value = serde_json::from_str(&read("expected.json")).unwrap();
    all[section].as_object().unwrap().clone()
}

/// The columns that `names` lists, from the table that `file` names.
fn columns(file: &Value, names: &Value) -> Vec<Vec<f64>> {
    let text = read(file.as_str().unwrap());
    let rows: Vec<Vec<&str>> = text.lines().map(|line| line.split(',').collect()).collect();
    let column = |name: &Value| {
        let index = rows[0].iter().position(|header| name == header).unwrap();
        rows[1..].iter().map(|row| row[index].parse().unwrap()).collect()
    };
    names.as_array().unwrap().iter().map(column).collect()
}

#[track_caller]
fn assert_close(found: f64, expected: &Value, tolerance: f64, what: &str) {
    let expected = expected.as_f64().unwrap();
    assert!((found - expected).abs() <= tolerance * expected.abs() + 1e-12, "{what}: {found}, expected {expected}");
}
