//! The measures of one graph, of tiles or of lines.

use pcgkit_metrics::syntax::{Depths, Graph};
use pcgkit_stats::summary::{Summary, defined};
use serde::{Serialize, Serializer};

/// A level's visibility graph or axial map.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct SyntaxGraph {
    /// How many tiles or lines it has.
    pub count: usize,
    /// How many parts it has that are not linked to each other.
    pub pieces: usize,
    /// The correlation of connectivity with integration.
    pub intelligibility: Option<f64>,
    /// If depths were estimated from pivots, the median standard error of mean depth, as a share of it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub depth_error: Option<f64>,
    /// Connectivity, mean depth and integration, then any that were asked for.
    #[serde(flatten, serialize_with = "by_name")]
    pub measures: Vec<NodeMeasure>,
    /// The piece of each node, numbered in the order of the nodes. Empty unless the level is kept in detail.
    #[serde(skip)]
    pub piece: Vec<u32>,
    /// The node of the graph that each of ours is.
    #[serde(skip)]
    order: Vec<usize>,
}

/// One measure of all tiles or all lines: a column of one of the paper's tables.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct NodeMeasure {
    /// Its name, which is its key in JSON.
    #[serde(skip)]
    pub name: &'static str,
    /// How many nodes define it.
    pub n: usize,
    /// Their mean.
    pub mean: Option<f64>,
    /// Their sample standard deviation.
    pub sd: Option<f64>,
    /// The least.
    pub min: Option<f64>,
    /// The greatest.
    pub max: Option<f64>,
    /// The value of each node, or NaN where it is undefined. Empty unless the level is kept in detail.
    #[serde(skip)]
    pub values: Vec<f64>,
}

fn by_name<S: Serializer>(measures: &[NodeMeasure], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(measures.iter().map(|measure| (measure.name, measure)))
}

impl SyntaxGraph {
    /// Keeps the values of the nodes that `order` lists, in that order: all, or none.
    pub(super) fn new(graph: &Graph, depths: &Depths, order: Vec<usize>) -> Self {
        let mut numbers = vec![None; graph.piece_sizes().len()];
        let mut unused = 0..;
        let mut number = |piece: u32| *numbers[piece as usize].get_or_insert_with(|| unused.next().unwrap_or_default());
        let mut network = Self {
            count: graph.nodes(),
            pieces: graph.piece_sizes().len(),
            intelligibility: depths.intelligibility(graph),
            depth_error: depths.error,
            measures: Vec::new(),
            piece: order.iter().map(|&node| number(graph.pieces()[node])).collect(),
            order,
        };
        network.add("connectivity", |node| Some(graph.connectivity()[node].into()));
        network.add("mean_depth", |node| depths.mean_depth[node]);
        network.add("integration", |node| depths.integration[node]);
        network
    }

    pub(super) fn add(&mut self, name: &'static str, value: impl Fn(usize) -> Option<f64>) {
        let all: Vec<f64> = (0..self.count).map(|node| value(node).unwrap_or(f64::NAN)).collect();
        let Summary { n, mean, sd, min, max } = Summary::of(&all);
        let [mean, sd, min, max] = [mean, sd, min, max].map(defined);
        let values = self.order.iter().map(|&node| all[node]).collect();
        self.measures.push(NodeMeasure { name, n, mean, sd, min, max, values });
    }

    /// The measure of this name, if it was made.
    pub fn measure(&self, name: &str) -> Option<&NodeMeasure> {
        self.measures.iter().find(|measure| measure.name == name)
    }
}
