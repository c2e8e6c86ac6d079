//! A graph as the searches over tiles see it: a cell for each node, and one halfway along each edge, joined by links.
//!
//! An edge's lock lies on its own cell, which both directions share if they have the same locks. So one key opens both.

use std::collections::BTreeMap;

use pcgkit::Graph;

use super::roles::{self, EXIT, FORCED, LOCK, SOLID, START};
use super::{Cell, Layout, Movement};

/// A graph's layout, with what each cell stands for.
pub struct GraphLayout {
    /// The nodes come first, in their order.
    pub layout: Layout,
    /// For each cell in turn, the two nodes that it lies between. They are the same for a node's own cell.
    pub ends: Vec<[usize; 2]>,
}

impl GraphLayout {
    /// The steps of the layout that make one move along an edge.
    pub const CELLS_PER_MOVE: usize = 2;

    /// A node called `start` or `exit` is one, if no node has that tag.
    pub fn new(graph: &Graph, movement: &Movement) -> Self {
        let count = graph.nodes().len();
        let mut ends: Vec<[usize; 2]> = (0..count).map(|node| [node; 2]).collect();
        let mut tags: Vec<Vec<&String>> = graph.nodes().iter().map(|node| node.tags.iter().collect()).collect();
        let mut links = Vec::new();
        let mut halfways: BTreeMap<([usize; 2], Vec<&String>), usize> = BTreeMap::new();
        for ([from, to], own) in graph.passages() {
            if from == to || roles::of_tags(own, &movement.blocked) & SOLID != 0 {
                continue;
            }
            let mut locks: Vec<&String> =
                own.iter().filter(|tag| roles::of_tag(tag) == LOCK || tag.starts_with("lock.")).collect();
            locks.sort_unstable();
            locks.dedup();
            let halfway = *halfways.entry(([from.min(to), from.max(to)], locks.clone())).or_insert_with(|| {
                ends.push([from, to]);
                tags.push(locks);
                ends.len() - 1
            });
            // The way back keeps a player whom the far node bars from being stuck on the edge.
            links.extend([[from, halfway], [halfway, from], [halfway, to]]);
        }
        let mut layout = Layout::of_places(&tags, &links, &movement.blocked);
        for (words, role) in [(["start", "spawn"], START), (["exit", "finish"], EXIT)] {
            for node in graph.nodes_called(&words) {
                layout.add_roles(layout.cell_in_row(node), role);
            }
        }
        for place in 0..ends.len() {
            layout.add_roles(layout.cell_in_row(place), FORCED);
        }
        Self { layout, ends }
    }

    /// The cell of the node at this place.
    pub fn cell_of(&self, node: usize) -> Cell {
        self.layout.cell_in_row(node)
    }

    /// Lets verdicts call each cell by the ids of its nodes.
    pub fn name_cells(&mut self, graph: &Graph) {
        let id = |node: usize| &graph.nodes()[node].id;
        let name = |&[a, b]: &[usize; 2]| {
            if a == b { format!("`{}`", id(a)) } else { format!("the edge `{}`-`{}`", id(a), id(b)) }
        };
        self.layout.names = self.ends.iter().map(name).collect();
    }
}
