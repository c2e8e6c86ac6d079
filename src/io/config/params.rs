//! The `params` of a `run:` source.

use serde_json::{Value as Json, json};

use super::Node;
use crate::io::declared::{self, Fields, range_fields};
use crate::{ParamSpec, Result};

/// One entry: a range, a list of choices, or a table with the keys of a greeting.
pub(super) fn parse(node: &Node) -> Result<ParamSpec> {
    let fields = match node.json() {
        Json::String(range) => range_fields(&range),
        Json::Array(items) => list_fields(items),
        Json::Object(mut table) => {
            node.check_keys(&["type", "min", "max", "default", "values", "fixed", "scale", "doc"])?;
            let implied = implied_type(&table);
            table.entry("type").or_insert(implied);
            Ok(table)
        }
        _ => return Err(node.expected("a range such as \"0..1\", a list of choices or a table; `set` takes one value")),
    };
    fields.and_then(|fields| declared::param(&node.key, &fields, &mut Vec::new())).map_err(|error| node.error(error))
}

/// Two numbers are a range, and any other list is of choices.
fn list_fields(items: Vec<Json>) -> Result<Fields> {
    if let [Json::Number(low), Json::Number(high)] = &items[..] {
        return range_fields(&format!("{low}..{high}"));
    }
    Ok(Fields::from_iter([("type".into(), json!("choice")), ("values".into(), items.into())]))
}

fn implied_type(table: &Fields) -> Json {
    if table.contains_key("values") {
        return json!("choice");
    }
    let is_real = ["default", "scale"].iter().any(|&key| table.get(key).is_some_and(|value| !value.is_i64()));
    if !is_real
        && let Some(min) = table.get("min")
        && let Some(max) = table.get("max")
    {
        return range_fields(&format!("{min}..{max}")).map_or(json!("float"), |range| range["type"].clone());
    }
    if table.get("default").is_some_and(Json::is_boolean) { json!("bool") } else { json!("float") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_spelling_of_a_range_gives_its_type() {
        let text = "a = '0..1'\nb = '2..8'\nc = [2.0, 8]\nd = ['x', 'y']\ne = { min = 2, max = 8, default = 2.5 }\n\
                    f = { type = 'int', min = 0, max = 1, default = 0 }";
        let top = Node::parse("", text).unwrap();
        let expected = [
            ParamSpec::float("a", 0.0, 1.0, 0.5),
            ParamSpec::int("b", 2, 8, 5),
            ParamSpec::float("c", 2.0, 8.0, 5.0),
            ParamSpec::choice("d", &["x", "y"], 0),
            ParamSpec::float("e", 2.0, 8.0, 2.5),
            ParamSpec::int("f", 0, 1, 0),
        ];
        assert_eq!(top.entries().unwrap().iter().map(parse).collect::<Result<Vec<_>>>().unwrap(), expected);
    }
}
