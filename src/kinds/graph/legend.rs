//! Legends that turn the labels of nodes and edges into tags.

use std::collections::BTreeMap;

use serde_json::Value as Json;

use super::raw::RawGraph;
use crate::io::inputs::Role;
use crate::io::{BaseFolder, Remarks, excerpt, in_file, json, limits};
use crate::kinds::legend::{LegendChoice, ZELDA_GRAPH};
use crate::{Graph, Result, bail};

const ZELDA_NODES: [(&str, &str); 10] = [
    ("s", "start"),
    ("t", "exit"),
    ("k", "key"),
    ("K", "key.boss"),
    ("I", "key.item"),
    ("e", "enemy"),
    ("b", "boss"),
    ("m", "miniboss"),
    ("p", "puzzle"),
    ("i", "item"),
];
const ZELDA_EDGES: [(&str, &str); 6] =
    [("k", "lock"), ("K", "lock.boss"), ("I", "lock.item"), ("s", "solid"), ("b", "bombable"), ("l", "shutter")];
/// Switches are `S`, `S1`, `S2` and so on.
const MOST_SWITCHES: usize = 30;

type Table = BTreeMap<String, Vec<String>>;

/// A label that it lacks is a tag as it stands.
#[derive(Debug, Default)]
pub(super) struct GraphLegend {
    nodes: Table,
    edges: Table,
}

/// Whether the choice is a legend that only graphs can take.
pub(crate) fn is_for_graphs(choice: &LegendChoice, base: &BaseFolder) -> bool {
    GraphLegend::load(choice, &base.probing(), &mut Remarks::default()).is_ok()
}

impl GraphLegend {
    pub fn load(choice: &LegendChoice, base: &BaseFolder, remarks: &mut Remarks) -> Result<Self> {
        let LegendChoice::Named { name, folder } = choice else {
            bail!("--solid is for tiles; to close the nodes and edges with a tag, give `--metric-option blocked=TAG`");
        };
        if name.eq_ignore_ascii_case(ZELDA_GRAPH) {
            return Ok(Self::zelda());
        }
        let path = folder.join(name);
        if !base.exists(&path) {
            bail!("the legend `{name}` is neither a file nor `{ZELDA_GRAPH}`, which is the preset for graphs");
        }
        let text = base.reading(Role::Legend).read_text(&path, limits::LEGEND_BYTES, remarks);
        text.and_then(|text| Self::from_json(&json::parse(&text)?)).map_err(|error| in_file(error, &path))
    }

    fn zelda() -> Self {
        let table = |entries: &[(&str, &str)], sort: &str| {
            let numbers = (1..=MOST_SWITCHES).map(|number| number.to_string()).chain([String::new()]);
            let switches = numbers.map(|number| (format!("S{number}"), vec![format!("{sort}.switch{number}")]));
            entries.iter().map(|&(label, tag)| (label.into(), vec![tag.into()])).chain(switches).collect()
        };
        Self { nodes: table(&ZELDA_NODES, "key"), edges: table(&ZELDA_EDGES, "lock") }
    }

    fn from_json(document: &Json) -> Result<Self> {
        let [nodes, edges] = [document.get("nodes").or(document.get("vertices")), document.get("edges")];
        if !nodes.or(edges).is_some_and(Json::is_object) {
            bail!(r#"a legend for graphs looks like {{"nodes": {{"s": ["start"]}}, "edges": {{"k": ["lock"]}}}}"#);
        }
        let table = |entries: Option<&Json>| -> Result<Table> {
            let entry = |(label, tags): (&String, &Json)| {
                let listed = tags.as_array().map_or(std::slice::from_ref(tags), Vec::as_slice);
                match listed.iter().map(|tag| tag.as_str().map(String::from)).collect() {
                    Some(tags) => Ok((label.clone(), tags)),
                    None => bail!("the tags of {} must be a list of words", excerpt(label)),
                }
            };
            entries.and_then(Json::as_object).into_iter().flatten().map(entry).collect()
        };
        Ok(Self { nodes: table(nodes)?, edges: table(edges)? })
    }

    pub fn apply(&self, RawGraph(mut graph): RawGraph) -> Graph {
        let translate = |tags: &mut Vec<String>, table: &Table| {
            let each = tags.iter().flat_map(|tag| table.get(tag).map_or(std::slice::from_ref(tag), Vec::as_slice));
            *tags = each.map(|tag| tag.trim().to_lowercase()).collect();
        };
        for node in 0..graph.nodes().len() {
            translate(graph.node_tags_mut(node), &self.nodes);
        }
        for edge in 0..graph.edges().len() {
            translate(graph.edge_tags_mut(edge), &self.edges);
        }
        graph
    }
}
