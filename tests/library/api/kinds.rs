//! Graphs, height maps, voxels and texts.

use std::fmt::Debug;
use std::sync::Arc;

use pcgkit::*;

fields! {
    Node { id: String, tags: Vec<String> }
    Edge { from: usize, to: usize, tags: Vec<String> }
}

functions! {
    Graph::undirected => fn() -> Graph;
    Graph::directed => fn() -> Graph;
    Graph::add_node => fn(&mut Graph, u32, &[&str]) -> usize;
    Graph::add_edge => fn(&mut Graph, String, usize, &[&str]);
    Graph::is_directed => fn(&Graph) -> bool;
    Graph::nodes => fn(&Graph) -> &[Node];
    Graph::edges => fn(&Graph) -> &[Edge];
    HeightMap::new => fn(usize, Vec<f32>) -> Result<HeightMap>;
    HeightMap::with_cell_size => fn(HeightMap, f64) -> Result<HeightMap>;
    HeightMap::columns => fn(&HeightMap) -> usize;
    HeightMap::rows => fn(&HeightMap) -> usize;
    HeightMap::cell_size => fn(&HeightMap) -> f64;
    HeightMap::heights => fn(&HeightMap) -> &[f32];
    Voxels::new => fn([usize; 3], Vec<u16>) -> Result<Voxels>;
    Voxels::with_legend => fn(Voxels, Arc<Legend>) -> Voxels;
    Voxels::size => fn(&Voxels) -> [usize; 3];
    Voxels::values => fn(&Voxels) -> &[u16];
    Voxels::legend => fn(&Voxels) -> Option<&Arc<Legend>>;
    Text::new => fn(String) -> Text;
    Text::as_str => fn(&Text) -> &str;
}

implements! {
    [Artifact + Clone + Debug + PartialEq]: [Graph, HeightMap, Voxels, Text];
    [Clone + Debug + Eq]: [Node, Edge];
}

/// A row of rooms with a locked door at its end.
#[derive(Params)]
struct Corridor {
    #[param(min = 2, max = 9, default = 4)]
    rooms: usize,
}

impl Generator for Corridor {
    type Output = Graph;

    fn generate(&self, _: &mut Rng) -> Result<Graph> {
        let mut graph = Graph::undirected();
        graph.add_node(0, &["start", "key"]);
        for room in 1..self.rooms {
            graph.add_edge(room - 1, room, &[]);
        }
        graph.add_edge(self.rooms - 1, "exit", &["lock"]);
        Ok(graph)
    }
}

#[test]
fn a_generator_of_graphs_has_their_metrics_and_their_game() {
    let mut options = SourceOptions::default();
    options.game = Some("dungeon".into());
    let sources = Registry::builtin().generator::<Corridor>("corridor").open_all(&["corridor"], &options).unwrap();
    let samples = Survey::new(&sources[0], &[]).unwrap().sample(1).unwrap();
    assert_eq!(["solution", "chokepoints"].map(|metric| samples.column(metric).unwrap()[0]), [4.0, 3.0]);
}
