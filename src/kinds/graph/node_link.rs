//! Graphs in JSON: a worker's `graph`, NetworkX's node-link and adjacency data, and D3's nodes and links.

use serde_json::{Map, Value as Json};

use super::raw::{Builder, RawGraph};
use crate::io::{Remarks, excerpt, json};
use crate::{Result, bail};

const ENDS: [[&str; 2]; 2] = [["from", "to"], ["source", "target"]];

/// The object with the lists, which may stand under `graph`. In a table, `nodes` and `edges` would hold numbers.
pub(super) fn graph_in(value: &Json) -> Option<&Json> {
    let is_graph = |object: &&Json| match edges_in(object).or(object["adjacency"].as_array()) {
        Some(edges) => edges.first().map_or(object["nodes"].is_array(), |edge| edge.is_object() || edge.is_array()),
        None => object["nodes"][0].is_object(),
    };
    [value, &value["graph"]].into_iter().find(is_graph)
}

fn edges_in(object: &Json) -> Option<&Vec<Json>> {
    object["edges"].as_array().or(object["links"].as_array())
}

pub(super) fn read(value: &Json, chosen: Option<&[String]>, remarks: &mut Remarks) -> Result<RawGraph> {
    let object = graph_in(value).unwrap_or(value);
    let is_list = |key: &str| object[key].is_array() || object[key].is_null();
    if !["nodes", "edges", "links"].into_iter().all(is_list)
        || (object["nodes"].is_null() && edges_in(object).is_none())
    {
        bail!(r#"expected a graph, as in {{"nodes": [{{"id": "a"}}], "edges": [{{"from": "a", "to": "b"}}]}}"#);
    }
    let is_directed = match &object["directed"] {
        Json::Null => false,
        other => other.as_bool().ok_or("`directed` must be true or false")?,
    };
    let mut builder = Builder::new(is_directed, chosen);
    let nodes = object["nodes"].as_array().map_or(&[][..], Vec::as_slice);
    let no_fields = Map::new();
    // D3's links may count the nodes, which then need no ids.
    let counts_nodes = edges_in(object).is_some_and(|edges| edges.first().is_some_and(|edge| edge["source"].is_u64()));
    for (index, node) in nodes.iter().enumerate() {
        let id = match node.get("id").or(node.get("name").filter(|_| !counts_nodes)) {
            Some(id) => json::plain_text(id),
            None if node.is_object() => index.to_string(),
            None => json::plain_text(node),
        };
        let place = builder.node(&id)?;
        if place < index {
            bail!("two nodes have the id {}", excerpt(&id));
        }
        builder.describe(place, node.as_object().unwrap_or(&no_fields).iter());
    }
    for (index, edge) in edges_in(object).into_iter().flatten().enumerate() {
        let named = ENDS.iter().find_map(|[from, to]| Some([edge.get(from)?, edge.get(to)?]));
        let Some([from, to]) = named.or_else(|| Some([edge.get(0)?, edge.get(1)?])) else {
            bail!("edge {index} needs `from` and `to`, or `source` and `target`");
        };
        let ends = [builder.node(&json::plain_text(from))?, builder.node(&json::plain_text(to))?];
        let fields = edge.as_object().or(edge[2].as_object()).unwrap_or(&no_fields);
        builder.edge(ends, edge["directed"] == false, fields.iter())?;
    }
    for (from, neighbours) in object["adjacency"].as_array().into_iter().flatten().take(nodes.len()).enumerate() {
        for fields in neighbours.as_array().into_iter().flatten().filter_map(Json::as_object) {
            let to = builder.node(&json::text_at(fields, "id"))?;
            if is_directed || from <= to {
                builder.edge([from, to], false, fields.iter())?;
            }
        }
    }
    if !nodes.is_empty() && builder.node_count() > nodes.len() {
        let id = excerpt(builder.id(nodes.len()));
        remarks.warn(format!("an edge ends at {id}, which is not among the nodes; it was added"));
    }
    if object["directed"].is_null() && edges_in(object).is_some_and(|edges| !edges.is_empty()) {
        remarks.note("the graph does not say that it is `directed`, so its edges lead both ways");
    }
    Ok(builder.finish(remarks))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::io::testing::{assert_refused, damaged_text, seeded};

    const NETWORKX: &str = r#"{"directed": true, "graph": {}, "nodes": [{"id": [0, 1], "start": true, "key": "red"},
        {"id": 2, "type": "exit", "label": "Room"}], "links": [{"source": [0, 1], "target": 2, "key": 0, "lock": "red"}]}"#;

    fn sketch(text: &str) -> Result<String> {
        Ok(read(&json::parse(text)?, None, &mut Remarks::default())?.sketch())
    }

    #[test]
    fn every_dialect_is_read() {
        let cases = [
            (NETWORKX, "[0,1][start key.red] 2[exit]; [0,1]>2[lock.red]"),
            (
                r#"{"graph": {"nodes": [{"id": "a", "tags": ["k", "k"]}, "b"], "edges": [{"from": "a", "to": "b"}]}}"#,
                "a[k k] b; a-b",
            ),
            (r#"{"edges": [[0, 1], [1, 2, {"type": "door"}]]}"#, "0 1 2; 0-1 1-2[door]"),
            (r#"{"nodes": [{"name": "x"}, {"name": "y"}], "links": [{"source": 1, "target": 0}]}"#, "0 1; 1-0"),
            (r#"{"nodes": [{"id": "a"}, {"id": "b"}], "adjacency": [[{"id": "b"}], [{"id": "a"}]]}"#, "a b; a-b"),
        ];
        for (text, expected) in cases {
            assert_eq!(sketch(text).unwrap(), expected);
        }
        assert_eq!(graph_in(&json::parse(r#"{"nodes": [3, 4], "edges": [2, 5]}"#).unwrap()), None);
        assert_refused(sketch(r#"{"nodes": [1, "1"]}"#), "two nodes have the id `1`");
        assert_refused(sketch(r#"{"edges": [{"a": 1}]}"#), "edge 0 needs `from` and `to`");
    }

    proptest! {
        #![proptest_config(seeded())]
        #[test]
        fn reading_never_panics(text in damaged_text(NETWORKX)) {
            prop_assert!(sketch(&text).map_or(true, |sketch| sketch.contains(';')));
        }
    }
}
