//! A graph as its file has it, and which of its attributes are tags.

use std::collections::BTreeSet;

use serde_json::Value as Json;

use crate::io::{Remarks, json, limits, some_of};
use crate::{Artifact, Graph, Result};

/// The attributes whose text is tags, if no option names others.
const TAG_ATTRIBUTES: [&str; 6] = ["tags", "tag", "type", "kind", "role", "class"];
/// Flags of Graphviz and other drawing programs.
const FOR_DRAWING: [&str; 8] =
    ["constraint", "directed", "fixedsize", "regular", "pin", "headclip", "tailclip", "decorate"];

/// The names and values of a node's or an edge's attributes.
pub(super) type Attributes = Vec<(String, Json)>;

/// Its tags keep their case, which a legend may tell apart.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct RawGraph(pub Graph);

impl Artifact for RawGraph {}

pub(super) struct Builder<'a> {
    graph: Graph,
    /// Those of the option `tags=`.
    chosen: Option<&'a [String]>,
    /// The attributes other than `tags` that gave tags.
    used: BTreeSet<String>,
}

impl<'a> Builder<'a> {
    pub fn new(is_directed: bool, chosen: Option<&'a [String]>) -> Self {
        Self { graph: if is_directed { Graph::directed() } else { Graph::undirected() }, chosen, used: BTreeSet::new() }
    }

    pub fn node_count(&self) -> usize {
        self.graph.nodes().len()
    }

    pub fn id(&self, node: usize) -> &str {
        &self.graph.nodes()[node].id
    }

    /// The place of the node, which is added if it is new.
    pub fn node(&mut self, id: &str) -> Result<usize> {
        let place = self.graph.place_of(id);
        limits::check_graph(self.node_count(), 0)?;
        Ok(place)
    }

    pub fn describe<'b>(&mut self, node: usize, attributes: impl Iterator<Item = (&'b String, &'b Json)> + Clone) {
        let tags = self.tags(attributes, Some(node));
        self.graph.node_tags_mut(node).extend(tags);
    }

    /// In a directed graph, one that `is_two_way` becomes two.
    pub fn edge<'b>(
        &mut self,
        [from, to]: [usize; 2],
        is_two_way: bool,
        attributes: impl Iterator<Item = (&'b String, &'b Json)> + Clone,
    ) -> Result<()> {
        let tags = self.tags(attributes, None);
        self.graph.push_edge([from, to], tags.clone());
        if is_two_way && self.graph.is_directed() {
            self.graph.push_edge([to, from], tags);
        }
        limits::check_graph(0, self.graph.edges().len())
    }

    /// A label counts only where nothing else gives tags, and where it is more than the node's name.
    fn tags<'b>(
        &mut self,
        attributes: impl Iterator<Item = (&'b String, &'b Json)> + Clone,
        node: Option<usize>,
    ) -> Vec<String> {
        let mut tags = Vec::new();
        for (name, value) in attributes.clone() {
            let is_in = |names: &[&str]| names.iter().any(|own| own.eq_ignore_ascii_case(name));
            let is_chosen = self.chosen.map(|chosen| chosen.iter().any(|own| own.eq_ignore_ascii_case(name)));
            let before = tags.len();
            match value {
                _ if is_chosen == Some(false) => {}
                Json::Bool(true) if !is_in(&FOR_DRAWING) => tags.push(name.clone()),
                Json::Bool(_) | Json::Null => {}
                // NetworkX tells repeated edges apart by `key`.
                Json::String(text) if (name == "lock" || (name == "key" && node.is_some())) && !text.is_empty() => {
                    tags.push(format!("{name}.{text}"));
                }
                _ if is_chosen == Some(true) || is_in(&TAG_ATTRIBUTES) => push_tags(value, &mut tags),
                _ => {}
            }
            if tags.len() > before && name != "tags" && !self.used.contains(name) {
                self.used.insert(name.clone());
            }
        }
        let label = attributes.filter(|(name, _)| name.eq_ignore_ascii_case("label")).last();
        if let (Some((_, Json::String(text))), None, true) = (label, self.chosen, tags.is_empty())
            && node.is_none_or(|node| self.id(node) != text)
        {
            push_tags(&Json::String(text.clone()), &mut tags);
            self.used.extend(tags.first().map(|_| "label".into()));
        }
        tags
    }

    pub fn finish(self, remarks: &mut Remarks) -> RawGraph {
        if !self.used.is_empty() && self.chosen.is_none() {
            let used = some_of(self.used.iter().map(|name| format!("`{name}`")), 8);
            remarks.note(format!("the tags of nodes and edges are taken from {used}"));
        }
        RawGraph(self.graph)
    }
}

/// Commas and line breaks part the tags in a text.
fn push_tags(value: &Json, tags: &mut Vec<String>) {
    match value {
        Json::Array(items) => tags.extend(items.iter().map(json::plain_text).filter(|tag| !tag.is_empty())),
        Json::Object(_) => {}
        _ => {
            let text = json::plain_text(value);
            tags.extend(text.split([',', '\n']).map(str::trim).filter(|tag| !tag.is_empty()).map(String::from));
        }
    }
}

/// The value of an attribute in a format that has only text.
pub(super) fn value_of(text: &str) -> Json {
    match text.trim() {
        word if word.eq_ignore_ascii_case("true") => true.into(),
        word if word.eq_ignore_ascii_case("false") => false.into(),
        other => other.into(),
    }
}

pub(super) fn pairs(attributes: &Attributes) -> impl Iterator<Item = (&String, &Json)> + Clone {
    attributes.iter().map(|(name, value)| (name, value))
}

#[cfg(test)]
impl RawGraph {
    /// As in `a[key] b; a>b[lock]`.
    pub fn sketch(&self) -> String {
        let tags = |tags: &[String]| if tags.is_empty() { String::new() } else { format!("[{}]", tags.join(" ")) };
        let nodes = self.0.nodes();
        let sign = if self.0.is_directed() { '>' } else { '-' };
        let edges = self.0.edges().iter();
        let edges = edges.map(|edge| format!("{}{sign}{}{}", nodes[edge.from].id, nodes[edge.to].id, tags(&edge.tags)));
        let nodes = nodes.iter().map(|node| format!("{}{}", node.id, tags(&node.tags)));
        format!("{}; {}", Vec::from_iter(nodes).join(" "), Vec::from_iter(edges).join(" "))
    }
}
