//! The dungeon's rules on a graph. The searches are those for tiles, on a [`GraphLayout`].

use pcgkit::annotations::Mark;
use pcgkit::graph::Highlights;
use pcgkit::{Graph, Metric, MetricSpec, Place, Result, Shared};

use super::{Dungeon, DungeonPlay};
use crate::games::{Game, Play, Question, Rules, Searched};
use crate::share;
use crate::walk::GraphLayout;
use crate::walk::roles::SOLID;

/// One question about a graph. The metrics of a graph share its searches.
#[derive(Debug, Clone)]
pub struct GraphGameMetric {
    question: Question,
    rules: Rules,
}

impl GraphGameMetric {
    /// Only `dungeon` judges graphs.
    pub fn new(game: &'static dyn Game, question: Question) -> Option<Self> {
        if game.name() == Dungeon.name() { Some(Self { question, rules: Rules::of(game) }) } else { None }
    }

    fn answer(&self, play: &DungeonPlay, nodes: usize) -> Searched<Option<f64>> {
        let layout = &play.layout;
        Ok(match self.question {
            Question::Solution => play.solution()?.map(|cells| (cells / GraphLayout::CELLS_PER_MOVE) as f64),
            Question::Reachable => play.reach()?.and_then(|is_reached| {
                let open = || (0..nodes).map(|node| layout.cell_in_row(node)).filter(|&cell| !layout.is(cell, SOLID));
                share(open().filter(|&cell| is_reached[cell]).count(), open().count())
            }),
            other => other.answer(play)?,
        })
    }
}

impl Metric for GraphGameMetric {
    type Input = Graph;

    fn spec(&self) -> MetricSpec {
        let mut spec = Rules::declare(self.question.spec());
        spec.definition = spec.definition.replace("tiles", "nodes");
        spec
    }

    fn measure(&self, graph: &Graph, shared: &mut Shared) -> Result<Option<f64>> {
        let new_play = || DungeonPlay::new(GraphLayout::new(graph, &self.rules.movement).layout, &self.rules);
        let play = shared.get_or_compute(|_| new_play());
        Ok(self.rules.answer_or_warn(self.answer(&play, graph.nodes().len()), shared))
    }

    fn set_option(&mut self, name: &str, value: &str) -> Result<()> {
        self.rules.set_option(name, value)
    }
}

/// Why a graph is won or lost, and where. It is empty without a game.
pub fn judge_graph(graph: &Graph, rules: &Rules) -> Highlights {
    if rules.game.is_none() {
        return Highlights::default();
    }
    let mut laid = GraphLayout::new(graph, &rules.movement);
    laid.name_cells(graph);
    let verdict = rules.verdict_of(&DungeonPlay::new(laid.layout, rules));
    let nodes = |places: &[Place]| places.iter().map(|place| place.x).filter(|&x| x < graph.nodes().len()).collect();
    let mut marks: Vec<(Mark, Place)> = (1..).map(Mark::Pickup).zip(verdict.pickups).collect();
    marks.extend(verdict.out_of_reach.into_iter().map(|place| (Mark::OutOfReach, place)));
    marks.extend(verdict.obstacles.into_iter().map(|place| (Mark::Obstacle, place)));
    // Of the two cells of a move, the later in the row is the edge's.
    marks.extend(verdict.fatal_move.map(|[from, to]| (Mark::Obstacle, from.max(to))));
    Highlights {
        reason: Some(verdict.reason),
        route: nodes(&verdict.routes.concat()),
        reached: nodes(&verdict.reached),
        cut_off: nodes(&verdict.cut_off),
        marks: marks.into_iter().map(|(mark, place)| (mark, laid.ends[place.x])).collect(),
    }
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeMap, BTreeSet};

    use pcgkit::Rng;

    use super::*;

    /// The node, the nodes that have been entered, and the pairs whose lock is open.
    type State = (usize, BTreeSet<usize>, BTreeSet<[usize; 2]>);

    fn moves(graph: &Graph, (here, entered, opened): &State) -> Vec<State> {
        let held =
            |tag: &str| entered.iter().filter(|&&node| graph.nodes()[node].tags.iter().any(|own| own == tag)).count();
        let mut next = Vec::new();
        for ([from, to], tags) in graph.passages().filter(|&([from, to], _)| from == *here && from != to) {
            let mut opened = opened.clone();
            match tags[0].as_str() {
                "solid" => continue,
                "lock.red" if held("key.red") == 0 => continue,
                "lock" => _ = opened.insert([from.min(to), from.max(to)]),
                _ => {}
            }
            if opened.len() <= held("key") {
                next.push((to, entered.iter().copied().chain([to]).collect(), opened));
            }
        }
        next
    }

    /// The states that plays from `first` pass, each with its fewest moves. A play ends on the node `last`.
    fn explore(graph: &Graph, first: State, last: usize) -> BTreeMap<State, usize> {
        let mut seen = BTreeMap::from([(first.clone(), 0)]);
        let mut queue = std::collections::VecDeque::from([first]);
        while let Some(state) = queue.pop_front() {
            let onward = if state.0 == last { Vec::new() } else { moves(graph, &state) };
            for next in onward {
                if !seen.contains_key(&next) {
                    seen.insert(next.clone(), seen[&state] + 1);
                    queue.push_back(next);
                }
            }
        }
        seen
    }

    #[test]
    fn every_verdict_equals_that_of_a_plain_search() {
        let mut rng = Rng::new(5);
        let mut below = |count: usize| (rng.unit() * count as f64) as usize;
        let mut outcomes = BTreeSet::new();
        for trial in 0..400 {
            let mut graph = if trial % 2 == 0 { Graph::directed() } else { Graph::undirected() };
            for node in 0..6 {
                let role = ["start", "", "", "", "", "exit"][node];
                graph.add_node(node, &[role, ["", "", "key", "key.red"][below(4)]]);
            }
            for _ in 0..7 + 4 * usize::from(graph.is_directed()) {
                graph.add_edge(below(6), below(6), &[["", "", "", "lock", "lock", "lock.red", "solid"][below(7)]]);
            }
            let first = (0, BTreeSet::from([0]), BTreeSet::new());
            let states = explore(&graph, first.clone(), 5);
            let solution = states.iter().filter(|(state, _)| state.0 == 5).map(|(_, &moves)| moves).min();
            let is_lost = |state: &State| explore(&graph, state.clone(), 5).keys().all(|later| later.0 != 5);
            let softlock = solution.map(|_| usize::from(states.keys().any(is_lost)));
            let reached: BTreeSet<usize> = explore(&graph, first, usize::MAX).keys().map(|state| state.0).collect();
            let expected = [
                solution.map(|moves| moves as f64),
                softlock.map(|flag| flag as f64),
                Some(reached.len() as f64 / 6.0),
            ];
            let found = [Question::Solution, Question::Softlock, Question::Reachable].map(|question| {
                GraphGameMetric::new(&Dungeon, question).unwrap().measure(&graph, &mut Shared::default()).unwrap()
            });
            assert_eq!(found, expected, "{}", graph.to_json());
            assert_eq!(judge_graph(&graph, &Rules::of(&Dungeon)).route.len(), solution.map_or(0, |moves| moves + 1));
            outcomes.insert(softlock);
        }
        assert_eq!(outcomes.len(), 3);
    }
}
