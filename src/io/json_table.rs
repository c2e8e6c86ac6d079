//! Tables in one JSON object, in the ways in which pandas and R write them.

use serde_json::{Map, Value};

use super::json;

/// Whether the text is such a table, and `is_row` has nothing against the whole.
pub fn is_by_columns(text: &str, is_row: impl Fn(&Value) -> bool) -> bool {
    // A long file of levels need not be parsed for this.
    let start: String = text.chars().take(200).filter(|mark| !mark.is_whitespace()).collect();
    if start.split_once(':').is_some_and(|(_, value)| value.starts_with("[[") || value.starts_with("[{")) {
        return false;
    }
    json::parse(text).is_ok_and(|document| (has_split(&document) || is_row(&document)) && records(&document).is_some())
}

fn has_split(document: &Value) -> bool {
    document["columns"][0].is_string() && document["data"][0].is_array()
}

/// An object for each row.
pub fn records(document: &Value) -> Option<Vec<Value>> {
    if document["schema"]["fields"].is_array() {
        return document["data"].as_array().cloned();
    }
    if has_split(document) {
        let names = document["columns"].as_array()?;
        let record =
            |row: &Value| Some(names.iter().map(json::plain_text).zip(row.as_array()?.iter().cloned()).collect());
        return document["data"].as_array()?.iter().map(record).collect();
    }
    let outer: Vec<(&String, Vec<(String, &Value)>)> =
        document.as_object()?.iter().map(|(name, inner)| Some((name, cells(inner)?))).collect::<Option<_>>()?;
    let (_, first) = outer.first()?;
    let has_same_keys =
        |inner: &[(String, &Value)]| inner.iter().map(|(key, _)| key).eq(first.iter().map(|(key, _)| key));
    let has_number = outer.iter().flat_map(|(_, inner)| inner).any(|(_, cell)| cell.is_number());
    if !has_number || !outer.iter().all(|(_, inner)| has_same_keys(inner)) {
        return None;
    }
    let record = |id: &str, cells: Map<String, Value>| {
        Value::Object([("id".into(), id.into())].into_iter().chain(cells).collect())
    };
    let is_count = |key: &String| key.parse::<u64>().is_ok();
    if outer.iter().all(|(key, _)| is_count(key)) && !first.iter().all(|(key, _)| is_count(key)) {
        return Some(
            outer
                .iter()
                .map(|(id, inner)| {
                    record(id, inner.iter().map(|(name, cell)| (name.clone(), (*cell).clone())).collect())
                })
                .collect(),
        );
    }
    let row = |(place, (id, _)): (usize, &(String, &Value))| {
        record(id, outer.iter().map(|(name, inner)| (name.to_string(), inner[place].1.clone())).collect())
    };
    Some(first.iter().enumerate().map(row).collect())
}

/// The plain values of an object or a list, each with its key or its place.
fn cells(value: &Value) -> Option<Vec<(String, &Value)>> {
    let cells: Vec<(String, &Value)> = match value {
        Value::Object(fields) => fields.iter().map(|(key, cell)| (key.clone(), cell)).collect(),
        Value::Array(items) => items.iter().enumerate().map(|(place, cell)| (place.to_string(), cell)).collect(),
        _ => return None,
    };
    if cells.iter().any(|(_, cell)| cell.is_array() || cell.is_object()) { None } else { Some(cells) }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn every_orient_of_pandas_gives_the_same_rows() {
        let orients = [
            json!({"a": {"0": 1, "1": 2}, "b": {"0": "x", "1": "y"}}),
            json!({"a": [1, 2], "b": ["x", "y"]}),
            json!({"0": {"a": 1, "b": "x"}, "1": {"a": 2, "b": "y"}}),
            json!({"columns": ["a", "b"], "index": [0, 1], "data": [[1, "x"], [2, "y"]]}),
            json!({"schema": {"fields": []}, "data": [{"a": 1, "b": "x"}, {"a": 2, "b": "y"}]}),
        ];
        for document in orients {
            let rows: Vec<Value> = records(&document).unwrap().iter().map(|row| json!([row["a"], row["b"]])).collect();
            assert_eq!(rows, [json!([1, "x"]), json!([2, "y"])], "{document}");
        }
        assert_eq!(
            [json!({"a": [1], "b": [1, 2]}), json!({"tiles": {"X": "solid"}})].map(|other| records(&other)),
            [None, None]
        );
    }
}
