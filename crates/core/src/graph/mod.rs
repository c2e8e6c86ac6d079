//! Graphs, such as missions and maps of rooms.

mod drawing;
mod layout;

use std::collections::{BTreeSet, HashMap};
use std::fmt::Display;

use serde_json::{Value as Json, json};

pub use self::drawing::Highlights;
use crate::{Artifact, Export, Picture};

/// Nodes and edges, each with tags. It may have loops and repeated edges.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Graph {
    is_directed: bool,
    nodes: Vec<Node>,
    edges: Vec<Edge>,
    places: HashMap<String, usize>,
}

/// A node of a [`Graph`].
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Node {
    /// Its name, which no other node of the graph has.
    pub id: String,
    /// Its tags, in lower case.
    pub tags: Vec<String>,
}

/// An edge of a [`Graph`].
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Edge {
    /// The place of one end in [`Graph::nodes`].
    pub from: usize,
    /// That of the other.
    pub to: usize,
    /// Its tags, in lower case.
    pub tags: Vec<String>,
}

impl Graph {
    /// An empty graph whose edges lead both ways.
    pub fn undirected() -> Self {
        Self { is_directed: false, nodes: Vec::new(), edges: Vec::new(), places: HashMap::new() }
    }

    /// An empty graph whose edges lead one way.
    pub fn directed() -> Self {
        Self { is_directed: true, ..Self::undirected() }
    }

    /// Adds a node, or adds tags to the one with this id. Returns its place in [`Graph::nodes`].
    pub fn add_node(&mut self, id: impl Display, tags: &[&str]) -> usize {
        let place = self.place_of(&id.to_string());
        self.nodes[place].tags.extend(in_lower_case(tags));
        place
    }

    /// Adds an edge between the nodes with these ids, and adds either node if it is new.
    pub fn add_edge(&mut self, from: impl Display, to: impl Display, tags: &[&str]) {
        let ends = [self.add_node(from, &[]), self.add_node(to, &[])];
        self.push_edge(ends, in_lower_case(tags).collect());
    }

    /// Whether an edge leads only from its `from` to its `to`.
    pub fn is_directed(&self) -> bool {
        self.is_directed
    }

    /// In the order in which they were added.
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// In the order in which they were added.
    pub fn edges(&self) -> &[Edge] {
        &self.edges
    }

    /// The place of the node with this id, which is added if it is new.
    #[doc(hidden)]
    pub fn place_of(&mut self, id: &str) -> usize {
        if let Some(&place) = self.places.get(id) {
            return place;
        }
        self.places.insert(id.into(), self.nodes.len());
        self.nodes.push(Node { id: id.into(), tags: Vec::new() });
        self.nodes.len() - 1
    }

    /// For readers, which keep the case of tags until a legend has seen them.
    #[doc(hidden)]
    pub fn push_edge(&mut self, [from, to]: [usize; 2], tags: Vec<String>) {
        self.edges.push(Edge { from, to, tags });
    }

    #[doc(hidden)]
    pub fn node_tags_mut(&mut self, place: usize) -> &mut Vec<String> {
        &mut self.nodes[place].tags
    }

    #[doc(hidden)]
    pub fn edge_tags_mut(&mut self, place: usize) -> &mut Vec<String> {
        &mut self.edges[place].tags
    }

    /// The places of the nodes with one of these tags. If there are none, of those that are named so.
    #[doc(hidden)]
    pub fn nodes_called(&self, words: &[&str]) -> Vec<usize> {
        let matching = |test: &dyn Fn(&Node, &str) -> bool| -> Vec<usize> {
            (0..self.nodes.len()).filter(|&place| words.iter().any(|word| test(&self.nodes[place], word))).collect()
        };
        let tagged = matching(&|node, word| node.tags.iter().any(|tag| tag == word));
        if tagged.is_empty() { matching(&|node, word| node.id.eq_ignore_ascii_case(word)) } else { tagged }
    }

    /// Each way along an edge: its two ends in order, and its tags.
    #[doc(hidden)]
    pub fn passages(&self) -> impl Iterator<Item = ([usize; 2], &[String])> {
        self.edges.iter().flat_map(|edge| {
            let ways = [[edge.from, edge.to], [edge.to, edge.from]];
            let count = if self.is_directed || edge.from == edge.to { 1 } else { 2 };
            ways.into_iter().take(count).map(|ends| (ends, &edge.tags[..]))
        })
    }

    /// The pairs of different nodes that some edge joins, each once and in order.
    #[doc(hidden)]
    pub fn simple_edges(&self) -> Vec<[u32; 2]> {
        let joined = self.edges.iter().filter(|edge| edge.from != edge.to);
        let mut pairs: Vec<[u32; 2]> =
            joined.map(|edge| [edge.from.min(edge.to) as u32, edge.from.max(edge.to) as u32]).collect();
        pairs.sort_unstable();
        pairs.dedup();
        pairs
    }

    /// Each list of tags that a node or an edge has, once.
    #[doc(hidden)]
    pub fn tag_groups(&self) -> BTreeSet<&[String]> {
        let of_nodes = self.nodes.iter().map(|node| &node.tags[..]);
        of_nodes.chain(self.edges.iter().map(|edge| &edge.tags[..])).filter(|tags| !tags.is_empty()).collect()
    }

    /// The value of `graph` in a worker's reply.
    #[doc(hidden)]
    pub fn to_json(&self) -> Json {
        let id = |place: usize| &self.nodes[place].id;
        let nodes = self.nodes.iter().map(|node| json!({ "id": node.id, "tags": node.tags }));
        let edges =
            self.edges.iter().map(|edge| json!({ "from": id(edge.from), "to": id(edge.to), "tags": edge.tags }));
        json!({ "directed": self.is_directed, "nodes": Json::from_iter(nodes), "edges": Json::from_iter(edges) })
    }

    /// Its picture, with what a game points out.
    #[doc(hidden)]
    pub fn picture_with(&self, highlights: Highlights) -> Picture {
        drawing::draw(self, highlights)
    }
}

fn in_lower_case(tags: &[&str]) -> impl Iterator<Item = String> {
    tags.iter().map(|tag| tag.trim().to_lowercase())
}

impl Artifact for Graph {
    fn picture(&self) -> Option<Picture> {
        Some(self.picture_with(Highlights::default()))
    }

    /// JSON with a line for each node and each edge.
    fn export(&self) -> Option<Export> {
        let whole = self.to_json();
        let lines = |key: &str| {
            let items = whole[key].as_array().into_iter().flatten().map(|item| format!("\n    {item}"));
            items.collect::<Vec<_>>().join(",")
        };
        let text = format!(
            "{{\"graph\": {{\n  \"directed\": {},\n  \"nodes\": [{}\n  ],\n  \"edges\": [{}\n  ]\n}}}}\n",
            self.is_directed,
            lines("nodes"),
            lines("edges")
        );
        Some(Export::new("json", text))
    }
}
