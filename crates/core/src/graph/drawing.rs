//! The picture of a graph. Its pixels are blank, and figures draw the nodes and edges at their own resolution.

use std::collections::{BTreeMap, HashSet};

use super::{Graph, layout};
use crate::annotations::{Annotations, GraphSketch, Look, Mark, PARTS_OF_SKETCH, Sketch, SketchEdge, SketchNode};
use crate::grid::{CUT_OFF, REACHED, looks_of_tags};
use crate::{Legend, Picture};

const SIZE: [usize; 2] = [160, 120];
/// An edge is at most this share of the picture's width long.
const LONGEST_EDGE: f32 = 0.25;

/// What a game points out in a graph. Nodes are given by their places.
#[derive(Debug, Clone, Default)]
pub struct Highlights {
    /// Why it is won or lost.
    pub reason: Option<String>,
    /// The nodes of a play that wins, in order.
    pub route: Vec<usize>,
    /// Where the player can get in a lost graph.
    pub reached: Vec<usize>,
    /// Where the player cannot get in a won graph.
    pub cut_off: Vec<usize>,
    /// Each lies midway between two nodes, which are the same for a mark on a node.
    pub marks: Vec<(Mark, [usize; 2])>,
}

pub(super) fn draw(graph: &Graph, highlights: Highlights) -> Picture {
    let first = graph.nodes_called(&["start", "spawn"]).first().copied().unwrap_or(0);
    let aspect = SIZE[0] as f32 / SIZE[1] as f32;
    let (positions, [width, height]) = layout::lay_out(graph.nodes().len(), &graph.simple_edges(), first, aspect);
    // From here on, a length of 1 is the picture's width.
    let spacing = (0.94 / (width + 0.8)).min(0.94 / aspect / (height + 1.0)).min(LONGEST_EDGE);
    let corner = [(1.0 - spacing * width) / 2.0, (1.0 / aspect - spacing * height) / 2.0];
    let in_parts = |length: f32| (length * PARTS_OF_SKETCH as f32).round() as i32;

    let mut key = Vec::new();
    let mut nodes = Vec::new();
    for (node, position) in graph.nodes().iter().zip(positions) {
        let at = [0, 1].map(|axis| in_parts(corner[axis] + spacing * position[axis]));
        nodes.push(SketchNode { at, name: node.id.clone(), looks: looks(&node.tags, &mut key), shade: None });
    }
    for (places, (colour, meaning)) in [(&highlights.reached, REACHED), (&highlights.cut_off, CUT_OFF)] {
        for &place in places {
            nodes[place].shade = Some(colour);
        }
        if !places.is_empty() {
            key.push((Look { colour, glyph: None, is_landmark: false }, meaning.into()));
        }
    }
    let edges = edges(graph, &highlights.route, &mut key);
    let sketch = GraphSketch { nodes, edges, marks: highlights.marks, spacing: in_parts(spacing) };
    let sketch = Some(Sketch::Graph(sketch));
    let annotations = Annotations { size: SIZE, sketch, key, reason: highlights.reason, ..Annotations::default() };
    Picture::from_fn(SIZE[0], SIZE[1], |_, _| [255; 3]).with_annotations(annotations)
}

/// One for each pair of nodes that are joined in any way.
fn edges(graph: &Graph, route: &[usize], key: &mut Vec<(Look, String)>) -> Vec<SketchEdge> {
    let ordered = |[a, b]: [usize; 2]| [a.min(b), a.max(b)];
    let on_route: HashSet<[usize; 2]> = route.array_windows().copied().map(ordered).collect();
    let mut pairs: BTreeMap<[usize; 2], SketchEdge> = BTreeMap::new();
    for ([from, to], tags) in graph.passages() {
        let ends = ordered([from, to]);
        let is_on_route = on_route.contains(&ends);
        let edge = pairs.entry(ends).or_insert(SketchEdge { ends, leads: [false; 2], looks: Vec::new(), is_on_route });
        edge.leads[usize::from(from > to)] |= !tags.iter().any(|tag| tag == Legend::SOLID);
        for look in looks(tags, key) {
            if !edge.looks.contains(&look) {
                edge.looks.push(look);
            }
        }
    }
    pairs.into_values().collect()
}

/// Adds them to the key too.
fn looks(tags: &[String], key: &mut Vec<(Look, String)>) -> Vec<Look> {
    let shown = looks_of_tags(tags);
    for entry in &shown {
        if !key.contains(entry) {
            key.push(entry.clone());
        }
    }
    shown.into_iter().map(|(look, _)| look).collect()
}
