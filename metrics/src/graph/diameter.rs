//! The exact diameter, by Takes and Kosters, "Determining the Diameter of Small World Networks".
//!
//! Each search from one node bounds how far every other is from its own farthest. Most nodes then need no search.

use petgraph::graph::UnGraph;

const UNSEEN: u32 = u32::MAX;

/// There is none without nodes.
pub fn of(graph: &UnGraph<(), ()>) -> Option<u32> {
    let count = graph.node_count();
    let mut search = Search::new(graph);
    let mut is_done = vec![false; count];
    let mut bounds = vec![[0, UNSEEN]; count];
    let mut diameter = None;
    for start in 0..count {
        if is_done[start] {
            continue;
        }
        search.run(start);
        let mut candidates: Vec<usize> = search.queue.iter().map(|&node| node as usize).collect();
        for &node in &candidates {
            is_done[node] = true;
        }
        let mut wants_middle = false;
        loop {
            let farthest = search.farthest();
            diameter = diameter.max(Some(farthest));
            candidates.retain(|&node| {
                let steps = search.steps[node];
                let [low, high] = &mut bounds[node];
                *low = (*low).max(steps).max(farthest - steps);
                *high = (*high).min(farthest + steps);
                Some(*high) > diameter
            });
            let rank = |&&node: &&usize| if wants_middle { UNSEEN - bounds[node][0] } else { bounds[node][1] };
            let Some(&next) = candidates.iter().max_by_key(rank) else { break };
            wants_middle = !wants_middle;
            search.run(next);
        }
    }
    diameter
}

/// A breadth-first search that can be run again, on neighbours that lie side by side in memory.
struct Search {
    first_neighbours: Vec<usize>,
    neighbours: Vec<u32>,
    steps: Vec<u32>,
    queue: Vec<u32>,
}

impl Search {
    fn new(graph: &UnGraph<(), ()>) -> Self {
        let mut first_neighbours = vec![0];
        let mut neighbours = Vec::with_capacity(2 * graph.edge_count());
        for node in graph.node_indices() {
            neighbours.extend(graph.neighbors(node).map(|other| other.index() as u32));
            first_neighbours.push(neighbours.len());
        }
        Self { first_neighbours, neighbours, steps: vec![UNSEEN; graph.node_count()], queue: Vec::new() }
    }

    fn run(&mut self, start: usize) {
        for node in self.queue.drain(..) {
            self.steps[node as usize] = UNSEEN;
        }
        self.steps[start] = 0;
        self.queue.push(start as u32);
        let mut next = 0;
        while let Some(node) = self.queue.get(next).map(|&node| node as usize) {
            next += 1;
            let further = self.steps[node] + 1;
            for &other in &self.neighbours[self.first_neighbours[node]..self.first_neighbours[node + 1]] {
                if self.steps[other as usize] == UNSEEN {
                    self.steps[other as usize] = further;
                    self.queue.push(other);
                }
            }
        }
    }

    fn farthest(&self) -> u32 {
        self.queue.last().map_or(0, |&node| self.steps[node as usize])
    }
}
