//! The longest of all shortest walks, where moves may be one-way.
//!
//! It adapts the bounds of Takes and Kosters, "Determining the Diameter of Small World Networks". Two tiles that lead to
//! each other reach the same tiles, so a search from one and a search towards it bound how far the other can walk.

use pcgkit::{Place, TileGrid};

use super::{Cell, Layout, Movement, UNREACHED};

/// A tile whose longest walk is not known yet.
struct Candidate {
    cell: Cell,
    at_least: u32,
    at_most: u32,
}

/// The tiles of one longest walk; none if no tile is open.
pub fn longest_walk(level: &TileGrid, movement: &Movement) -> Vec<Place> {
    let layout = Layout::new(level, movement);
    let walk = farthest_pair(&layout).and_then(|[from, to]| layout.walk(from, to, |_| false));
    layout.places(walk.unwrap_or_default())
}

fn farthest_pair(layout: &Layout) -> Option<[Cell; 2]> {
    let mut searches = Searches::new(layout);
    let candidate = |cell| Candidate { cell, at_least: 0, at_most: u32::MAX };
    let mut unseen = layout.open_cells();
    let mut is_seen = vec![false; layout.len()];
    let mut longest = 0;
    let mut pair = None;
    while let Some(first) = unseen.find(|&cell| !is_seen[cell]) {
        searches.run(first);
        let mut candidates: Vec<Candidate> = searches.both_ways().map(candidate).collect();
        for candidate in &candidates {
            is_seen[candidate.cell] = true;
        }
        let mut source = first;
        for round in 0.. {
            let (farthest, reach) = searches.farthest();
            if pair.is_none() || reach > longest {
                longest = reach;
                pair = Some([source, farthest]);
            }
            for Candidate { cell, at_least, at_most } in &mut candidates {
                let to_source = searches.backward.distances[*cell];
                *at_most = (*at_most).min(to_source + reach);
                *at_least = (*at_least).max(to_source).max(reach - searches.forward.distances[*cell]);
            }
            candidates.retain(|candidate| candidate.at_most > longest);
            // Outlying tiles raise the longest walk, and central ones rule many others out.
            let next = if round % 2 == 0 {
                candidates.iter().max_by_key(|candidate| candidate.at_most)
            } else {
                candidates.iter().min_by_key(|candidate| candidate.at_least)
            };
            let Some(next) = next else { break };
            source = next.cell;
            searches.run(source);
        }
    }
    pair
}

/// The distances from one cell, and those to it.
struct Searches<'a> {
    layout: &'a Layout,
    /// Each link's end and then its start, in order.
    links_back: Vec<[Cell; 2]>,
    forward: Search,
    backward: Search,
}

impl<'a> Searches<'a> {
    fn new(layout: &'a Layout) -> Self {
        let mut links_back: Vec<[Cell; 2]> = layout.links().map(|[from, to]| [to, from]).collect();
        links_back.sort_unstable();
        Self { layout, links_back, forward: Search::new(layout), backward: Search::new(layout) }
    }

    fn run(&mut self, source: Cell) {
        let Self { layout, links_back, .. } = self;
        self.forward.run(source, |cell, visit| layout.for_each_move(cell, visit));
        self.backward.run(source, |cell, visit| {
            layout.for_each_neighbour(cell, |from| {
                if !layout.is_forced(from) {
                    visit(from);
                }
            });
            let first = links_back.partition_point(|&[to, _]| to < cell);
            for &[_, from] in links_back[first..].iter().take_while(|&&[to, _]| to == cell) {
                visit(from);
            }
        });
    }

    /// The cells that the source leads to and that lead back to it.
    fn both_ways(&self) -> impl Iterator<Item = Cell> + '_ {
        self.forward.reached.iter().copied().filter(|&cell| self.backward.distances[cell] != UNREACHED)
    }

    fn farthest(&self) -> (Cell, u32) {
        let cell = self.forward.reached[self.forward.reached.len() - 1];
        (cell, self.forward.distances[cell])
    }
}

/// A breadth-first search that costs only as much as it reaches, since a level may have very many small regions.
struct Search {
    distances: Vec<u32>,
    /// The nearest first.
    reached: Vec<Cell>,
}

impl Search {
    fn new(layout: &Layout) -> Self {
        Self { distances: vec![UNREACHED; layout.len()], reached: Vec::new() }
    }

    fn run(&mut self, source: Cell, for_each_move: impl Fn(Cell, &mut dyn FnMut(Cell))) {
        for cell in self.reached.drain(..) {
            self.distances[cell] = UNREACHED;
        }
        self.distances[source] = 0;
        self.reached.push(source);
        let mut next = 0;
        while let Some(&cell) = self.reached.get(next) {
            next += 1;
            let further = self.distances[cell] + 1;
            for_each_move(cell, &mut |to| {
                if self.distances[to] == UNREACHED {
                    self.distances[to] = further;
                    self.reached.push(to);
                }
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use pcgkit::Rng;

    use super::*;
    use crate::walk::WalkRegions;
    use crate::walk::testing::{plain_distances, plain_moves, random_level, random_movement};

    #[test]
    fn the_longest_walk_and_the_regions_equal_plain_searches_from_every_tile() {
        for seed in 0..300 {
            let mut rng = Rng::new(seed);
            let level = random_level(&mut rng);
            let movement = random_movement(&mut rng);
            let regions = WalkRegions::new(&level, &movement);
            let region_of: std::collections::BTreeMap<Place, usize> = regions.tiles().collect();
            let mut longest = None;
            for (&from, region) in &region_of {
                let distances = plain_distances(&level, &movement, from);
                assert!(distances.keys().all(|to| region_of[to] == *region), "seed {seed}");
                longest = longest.max(distances.into_values().max());
            }
            let walk = longest_walk(&level, &movement);
            assert_eq!(walk.len().checked_sub(1), longest, "seed {seed}");
            assert!(walk.windows(2).all(|step| plain_moves(&level, &movement, step[0]).contains(&step[1])));
        }
    }
}
