//! The metrics of a graph that name tags.

use pcgkit::{Graph, Metric, MetricSpec, Result, Shared};

use crate::walk::roles::SOLID;
use crate::walk::{GraphLayout, Movement, UNREACHED, WalkLength};

#[derive(Debug, Clone)]
enum Counted {
    Nodes,
    Edges,
    Steps { is_to_farthest: bool },
}

/// `count:TAG`, `edges:TAG`, `walk:FROM:TO` or `walk:FROM:TO:farthest`.
#[derive(Debug, Clone)]
pub struct GraphTagMetric {
    name: String,
    counted: Counted,
    /// Those that it names, in lower case.
    pub tags: Vec<String>,
    movement: Movement,
}

impl GraphTagMetric {
    /// The metric of this name, if it has such a form.
    pub fn named(name: &str) -> Option<Self> {
        let (counted, tags) = match name.split_once(':')? {
            (_, "") => return None,
            ("count", tag) => (Counted::Nodes, vec![tag.to_lowercase()]),
            ("edges", tag) => (Counted::Edges, vec![tag.to_lowercase()]),
            _ => {
                let walk = WalkLength::named(name)?;
                (Counted::Steps { is_to_farthest: walk.is_to_farthest }, walk.tags().map(String::from).into())
            }
        };
        Some(Self { name: name.into(), counted, tags, movement: Movement::default() })
    }

    fn edges_with_tag(&self, graph: &Graph) -> usize {
        let tagged = graph.edges().iter().filter(|edge| edge.tags.contains(&self.tags[0]));
        let mut pairs: Vec<[usize; 2]> = tagged.map(|edge| [edge.from.min(edge.to), edge.from.max(edge.to)]).collect();
        pairs.sort_unstable();
        pairs.dedup();
        pairs.len()
    }

    fn steps(&self, graph: &Graph, is_to_farthest: bool, shared: &mut Shared) -> Option<u32> {
        let laid = shared.get_or_compute(|_| GraphLayout::new(graph, &self.movement));
        let from = laid.cell_of(*graph.nodes_called(&[&self.tags[0]]).first()?);
        if laid.layout.is(from, SOLID) {
            return None;
        }
        let distances = laid.layout.distances(from, |_| false);
        let targets = graph.nodes_called(&[&self.tags[1]]);
        let to_targets: Vec<u32> = targets.into_iter().map(|node| distances[laid.cell_of(node)]).collect();
        let reached = to_targets.iter().copied().filter(|&distance| distance != UNREACHED);
        let cells = if is_to_farthest { reached.max() } else { reached.min() }?;
        if is_to_farthest && to_targets.contains(&UNREACHED) {
            shared.warn(format!("no walk leads to one of the nodes tagged `{}`, so it is left out", self.tags[1]));
        }
        Some(cells / GraphLayout::CELLS_PER_MOVE as u32)
    }
}

impl Metric for GraphTagMetric {
    type Input = Graph;

    fn spec(&self) -> MetricSpec {
        let tag = &self.tags[0];
        let spec = |definition: String| MetricSpec::new(&self.name, definition).at_least(0.0).on_request();
        match self.counted {
            Counted::Nodes => spec(format!("Number of nodes that have the tag `{tag}`.")),
            Counted::Edges => spec(format!("Number of pairs of nodes that an edge with the tag `{tag}` joins.")),
            Counted::Steps { is_to_farthest } => {
                let which = if is_to_farthest { "farthest" } else { "nearest" };
                let to = &self.tags[1];
                Movement::declare(spec(format!(
                    "Edges from the first node tagged `{tag}` to the {which} tagged `{to}`."
                )))
            }
        }
    }

    fn measure(&self, graph: &Graph, shared: &mut Shared) -> Result<Option<f64>> {
        let tag = &self.tags[0];
        Ok(match self.counted {
            Counted::Nodes => {
                let count = graph.nodes().iter().filter(|node| node.tags.contains(tag)).count();
                if count == 0 && self.edges_with_tag(graph) > 0 {
                    shared.warn(format!("only edges have that tag, and `edges:{tag}` counts those"));
                }
                Some(count as f64)
            }
            Counted::Edges => Some(self.edges_with_tag(graph) as f64),
            Counted::Steps { is_to_farthest } => self.steps(graph, is_to_farthest, shared).map(f64::from),
        })
    }

    fn set_option(&mut self, name: &str, value: &str) -> Result<()> {
        self.movement.set_option(name, value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_walk_follows_directions_passes_locks_and_stops_at_what_is_solid() {
        let mut graph = Graph::directed();
        for (from, to, tag) in [("start", "a", "lock"), ("a", "start", "lock"), ("a", "b", ""), ("start", "b", "solid")]
        {
            graph.add_edge(from, to, &[tag]);
        }
        graph.add_node("a", &["key"]);
        graph.add_node("b", &["key"]);
        let value = |name| GraphTagMetric::named(name).unwrap().measure(&graph, &mut Shared::default()).unwrap();
        let names = ["walk:start:key", "walk:start:key:farthest", "walk:b:start", "count:key", "edges:lock"];
        assert_eq!(names.map(value), [Some(1.0), Some(2.0), None, Some(2.0), Some(1.0)]);
    }
}
