//! Graphs. Their files and replies give [`raw::RawGraph`]s, whose attributes and legend then give the tags.

mod dot;
mod edge_list;
mod graphml;
mod legend;
mod node_link;
mod raw;
mod reader;

use std::any::TypeId;
use std::collections::BTreeMap;
use std::sync::Arc;

use pcgkit_core::distances::Distances;
use pcgkit_metrics::distance::structure::Structures;
use pcgkit_metrics::games::{Game, GraphGameMetric, Question, Rules, Tags, Verdict, judge_graph};
use pcgkit_metrics::graph::GraphTagMetric;
use serde_json::{Map, Value as Json, json};

pub(crate) use self::legend::is_for_graphs;
use super::distance::{DistanceKinds, OneDistance};
use super::measure::{Measure, erase, erase_all};
use super::product::OwnMarks;
use super::read::Reader;
use super::{Description, Kind, downcast, downcast_all};
use crate::{Artifact, Export, Graph, Picture, Result};

const UNLISTED_METRICS: &str = "In a graph, `count:NAME` is the number of nodes with a tag, `edges:NAME` that of edges, and \
    `walk:FROM:TO` the edges from one tag to another.";

pub(super) struct GraphKind;

impl Kind for GraphKind {
    fn name(&self) -> &'static str {
        "graphs"
    }

    fn content_type(&self) -> TypeId {
        TypeId::of::<Graph>()
    }

    fn metrics(&self) -> Vec<Arc<dyn Measure>> {
        erase_all(pcgkit_metrics::graph::metrics())
    }

    fn unlisted_metric(&self, name: &str) -> Option<Arc<dyn Measure>> {
        GraphTagMetric::named(name).map(erase)
    }

    fn tags_in_metric(&self, name: &str) -> Vec<String> {
        // A walk may also name a node.
        GraphTagMetric::named(name).map(|metric| metric.tags).filter(|tags| tags.len() == 1).unwrap_or_default()
    }

    fn about_unlisted_metrics(&self) -> Option<&'static str> {
        Some(UNLISTED_METRICS)
    }

    fn game_metric(&self, game: &'static dyn Game, question: Question) -> Option<Arc<dyn Measure>> {
        GraphGameMetric::new(game, question).map(erase)
    }

    fn assumptions(&self, rules: &Rules) -> Option<String> {
        rules.game?;
        let text = "a move follows an edge in its direction, unless that is `solid`, from the node tagged or else called \
            `start` to an `exit`; a `lock` spends a `key`, which opens both directions";
        Some(text.into())
    }

    fn verdict(&self, content: &dyn Artifact, rules: &Rules) -> Option<Verdict> {
        judge_graph(downcast(content)?, rules).reason.map(Verdict::new)
    }

    fn picture(&self, content: &dyn Artifact, rules: &Rules, _: &OwnMarks) -> Option<Picture> {
        let graph: &Graph = downcast(content)?;
        Some(graph.picture_with(judge_graph(graph, rules)))
    }

    fn tags(&self, contents: &[Arc<dyn Artifact>]) -> Tags {
        let mut tags = Tags::default();
        for graph in contents.iter().filter_map(|content| downcast(&**content)) {
            tags.add_graph(graph);
        }
        tags
    }

    fn reader(&self) -> Option<&'static dyn Reader> {
        Some(&reader::GraphReader)
    }

    fn request_fields(&self, content: &dyn Artifact, _: &Export) -> Option<Map<String, Json>> {
        Some(Map::from_iter([("graph".into(), downcast::<Graph>(content)?.to_json())]))
    }

    /// The order in which nodes, edges and tags were added does not count.
    fn content_hash(&self, content: &dyn Artifact) -> Option<u64> {
        let graph: &Graph = downcast(content)?;
        let sorted = |tags: &[String]| {
            let mut tags = tags.to_vec();
            tags.sort_unstable();
            tags
        };
        let id = |place: usize| &graph.nodes()[place].id;
        let nodes = graph.nodes().iter().map(|node| json!([node.id, sorted(&node.tags)]));
        let passages = graph.passages().map(|([from, to], tags)| json!([id(from), id(to), sorted(tags)]));
        let mut parts: Vec<String> = nodes.chain(passages).map(|part| part.to_string()).collect();
        parts.sort_unstable();
        Some(xxhash_rust::xxh3::xxh3_64(parts.concat().as_bytes()))
    }

    fn bytes(&self, content: &dyn Artifact) -> usize {
        downcast::<Graph>(content).map_or(0, |graph| 200 * graph.nodes().len() + 50 * graph.edges().len())
    }

    fn distances(&self) -> Option<&'static dyn DistanceKinds> {
        Some(&OneDistance {
            names: &["structure"],
            in_words: "the share of the nodes' surroundings that differ, with their tags and without their names",
            among: structures,
        })
    }

    fn describe(&self, contents: &[Arc<dyn Artifact>], _: bool) -> Description {
        let graphs: Vec<&Graph> = contents.iter().filter_map(|content| downcast(&**content)).collect();
        let mut counts: BTreeMap<&str, [usize; 2]> = BTreeMap::new();
        for graph in &graphs {
            let of_nodes = graph.nodes().iter().map(|node| (0, &node.tags));
            for (side, tags) in of_nodes.chain(graph.edges().iter().map(|edge| (1, &edge.tags))) {
                for tag in tags {
                    counts.entry(tag).or_default()[side] += 1;
                }
            }
        }
        let row =
            |(tag, [nodes, edges]): (&&str, &[usize; 2])| vec![tag.to_string(), nodes.to_string(), edges.to_string()];
        let mut description = Description::of_sizes("nodes", graphs.iter().map(|graph| graph.nodes().len()));
        if !counts.is_empty() {
            description.columns = &["tag", "nodes", "edges"];
            description.rows = counts.iter().take(Description::MOST_ROWS).map(row).collect();
        }
        description.paragraphs.push(UNLISTED_METRICS.into());
        let in_json = counts.iter().map(|(tag, [nodes, edges])| json!({ "tag": tag, "nodes": nodes, "edges": edges }));
        description.json.insert("tags".into(), in_json.collect());
        description
    }

    #[cfg(test)]
    fn example(&self, seed: u64) -> Arc<dyn Artifact> {
        let mut graph = Graph::directed();
        graph.add_node("a \"room\"", &["start", "key"]);
        graph.add_edge("a \"room\"", seed, &["lock"]);
        Arc::new(graph)
    }
}

fn structures(contents: &[&dyn Artifact]) -> Result<Box<dyn Distances>> {
    Ok(Box::new(Structures::new(&downcast_all(contents))))
}
