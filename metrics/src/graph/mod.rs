//! Metrics of a graph's shape. All are of the undirected graph without loops or repeats, whatever the tags of its edges.

mod diameter;
mod tagged;

use std::rc::Rc;

use pcgkit::{Graph, MetricSpec, Shared};
use petgraph::algo::articulation_points::articulation_points;
use petgraph::algo::connected_components;
use petgraph::graph::UnGraph;

pub use self::tagged::GraphTagMetric;
use crate::gauge::Gauge;

/// The metrics of a [`Graph`] that can be listed.
pub fn metrics() -> Vec<Gauge<Graph>> {
    let count = |name, definition| MetricSpec::new(name, definition).at_least(0.0);
    vec![
        Gauge::new(count("nodes", "Number of nodes."), |graph, _| Some(graph.nodes().len() as f64)),
        Gauge::new(count("edges", "Number of pairs of nodes that an edge joins."), |graph, shared| {
            Some(simple(graph, shared).0.edge_count() as f64)
        }),
        Gauge::new(count("components", "Number of connected parts."), |graph, shared| {
            Some(connected_components(&simple(graph, shared).0) as f64)
        }),
        Gauge::new(count("cycles", "Independent cycles: edges - nodes + components."), |graph, shared| {
            let simple = &simple(graph, shared).0;
            Some((simple.edge_count() + connected_components(simple) - simple.node_count()) as f64)
        }),
        Gauge::new(count("leaves", "Nodes with one neighbour."), |graph, shared| {
            let simple = &simple(graph, shared).0;
            Some(simple.node_indices().filter(|&node| simple.neighbors(node).take(2).count() == 1).count() as f64)
        }),
        Gauge::new(count("chokepoints", "Nodes whose removal cuts their part in two."), |graph, shared| {
            Some(articulation_points(&simple(graph, shared).0).len() as f64)
        }),
        Gauge::new(count("diameter", "The most edges on a shortest path, in any part."), |graph, shared| {
            diameter::of(&simple(graph, shared).0).map(f64::from)
        }),
    ]
}

struct Simple(UnGraph<(), ()>);

fn simple(graph: &Graph, shared: &mut Shared) -> Rc<Simple> {
    shared.get_or_compute(|_| {
        let edges = graph.simple_edges();
        let mut simple = UnGraph::with_capacity(graph.nodes().len(), edges.len());
        for _ in graph.nodes() {
            simple.add_node(());
        }
        simple.extend_with_edges(edges.into_iter().map(|[a, b]| (a, b)));
        Simple(simple)
    })
}

#[cfg(test)]
mod tests {
    use pcgkit::Rng;

    use super::*;
    use crate::gauge::assert_readings;

    const APART: usize = 1000;

    /// Floyd and Warshall's distances, among all nodes but `removed`.
    fn distances(graph: &Graph, removed: Option<usize>) -> Vec<Vec<usize>> {
        let nodes: Vec<usize> = (0..graph.nodes().len()).filter(|&node| Some(node) != removed).collect();
        let is_joined = |a, b| graph.edges().iter().any(|edge| [[a, b], [b, a]].contains(&[edge.from, edge.to]));
        let first = |a, b| {
            if a == b {
                0
            } else if is_joined(a, b) {
                1
            } else {
                APART
            }
        };
        let mut table: Vec<Vec<usize>> = nodes.iter().map(|&a| nodes.iter().map(|&b| first(a, b)).collect()).collect();
        for via in 0..nodes.len() {
            for (a, b) in (0..nodes.len()).flat_map(|a| (0..nodes.len()).map(move |b| (a, b))) {
                table[a][b] = table[a][b].min(table[a][via] + table[via][b]);
            }
        }
        table
    }

    fn components(table: &[Vec<usize>]) -> usize {
        (0..table.len()).filter(|&node| table[node][..node].iter().all(|&steps| steps == APART)).count()
    }

    #[test]
    fn every_metric_equals_its_definition() {
        let mut rng = Rng::new(3);
        for trial in 0..200 {
            let count = trial % 14;
            let mut graph = Graph::directed();
            for node in 0..count {
                graph.add_node(node, &[]);
            }
            for _ in 0..(2.0 * rng.unit() * count as f64) as usize {
                let [from, to] = [(); 2].map(|()| (rng.unit() * count as f64) as usize);
                graph.add_edge(from, to, &[]);
            }
            let table = distances(&graph, None);
            let degrees: Vec<usize> = table.iter().map(|row| row.iter().filter(|&&steps| steps == 1).count()).collect();
            let edges = degrees.iter().sum::<usize>() / 2;
            let cuts = |&node: &usize| components(&distances(&graph, Some(node))) > components(&table);
            let expected = [
                ("edges", Some(edges)),
                ("components", Some(components(&table))),
                ("cycles", Some(edges + components(&table) - count)),
                ("leaves", Some(degrees.iter().filter(|&&degree| degree == 1).count())),
                ("chokepoints", Some((0..count).filter(cuts).count())),
                ("diameter", table.iter().flatten().copied().filter(|&steps| steps < APART).max()),
            ];
            assert_readings(&metrics(), &graph, &expected.map(|(name, value)| (name, value.map(|value| value as f64))));
        }
    }
}
