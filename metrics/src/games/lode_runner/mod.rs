//! Lode Runner without its guards. The player climbs, hangs, falls and digs, and must be able to reach all the gold.

#[cfg(test)]
mod tests;

use pcgkit::{TileGrid, words};

use super::{Game, Play, Question, Rules, Searched, Tags, Verdict};
use crate::walk::roles::{DIGGABLE, GOLD, LADDER, ROPE, Roles, SOLID};
use crate::walk::{Cell, Layout, shortest_walk};

/// With more gold, looking ahead for the order of a route would take too long.
const MOST_PLANNED: usize = 200;

pub struct LodeRunner;

impl Game for LodeRunner {
    fn name(&self) -> &'static str {
        "lode-runner"
    }

    fn assumptions(&self, _: &Rules) -> String {
        "the player climbs, falls and digs, and must be able to reach each piece of gold; enemies are ignored".into()
    }

    fn questions(&self) -> &'static [Question] {
        &[Question::Playable, Question::Reachable, Question::Collectable]
    }

    fn usual_questions(&self) -> &'static [Question] {
        self.questions()
    }

    fn usual_legend(&self) -> Option<&'static str> {
        Some("lode-runner")
    }

    fn needed_tags(&self) -> &'static [&'static str] {
        &["spawn", "gold"]
    }

    fn heeded_roles(&self) -> Roles {
        LADDER | ROPE
    }

    fn fits(&self, tags: &Tags) -> bool {
        tags.has_role(LADDER) && tags.has_role(DIGGABLE)
    }

    fn play(&self, level: &TileGrid, rules: &Rules) -> Box<dyn Play> {
        let layout = Layout::of_first_floor(level, &rules.movement);
        Box::new(LodeRunnerPlay { reach: layout.start().map(|start| reach_from(&layout, start)), layout })
    }
}

/// Shows `visit` every cell that one move leads to. The player may be inside a brick that they have dug.
fn for_each_move(layout: &Layout, from: Cell, visit: &mut dyn FnMut(Cell)) {
    let is_open = |cell| !layout.is(cell, SOLID);
    let is_brick = |cell| layout.is(cell, SOLID) && layout.is(cell, DIGGABLE);
    let below = from + layout.stride;
    if is_open(below) {
        visit(below);
    }
    if !layout.is(from, LADDER | ROPE) && !layout.is(below, SOLID | LADDER) {
        return;
    }
    if layout.is(from, LADDER) && is_open(from - layout.stride) {
        visit(from - layout.stride);
    }
    for side in [from - 1, from + 1] {
        if is_open(side) || (is_brick(from) && is_brick(side)) {
            visit(side);
            if is_brick(side + layout.stride) && !layout.is(side, LADDER) {
                visit(side + layout.stride);
            }
        }
    }
}

fn reach_from(layout: &Layout, start: Cell) -> Vec<bool> {
    let mut is_reached = vec![false; layout.len()];
    is_reached[start] = true;
    let mut unvisited = vec![start];
    while let Some(cell) = unvisited.pop() {
        for_each_move(layout, cell, &mut |to| {
            if !std::mem::replace(&mut is_reached[to], true) {
                unvisited.push(to);
            }
        });
    }
    is_reached
}

struct LodeRunnerPlay {
    layout: Layout,
    /// There is none without a start.
    reach: Option<Vec<bool>>,
}

impl LodeRunnerPlay {
    /// Walks to the nearest gold from which the most other gold can be reached. Where none is left, it starts again.
    fn win(&self, start: Cell) -> Verdict {
        let layout = &self.layout;
        let mut left: Vec<Cell> = layout.cells_with(GOLD).collect();
        let mut verdict = Verdict::new(match left.len() {
            0 => "the level has no gold to reach".into(),
            1 => "the only piece of gold can be reached".into(),
            count => format!("all {count} pieces of gold can be reached"),
        });
        if left.len() > MOST_PLANNED {
            return verdict;
        }
        let mut prospects = vec![0; layout.len()];
        for &gold in &left {
            let is_reached = reach_from(layout, gold);
            prospects[gold] = left.iter().filter(|&&other| is_reached[other]).count();
        }
        let mut route = vec![start];
        while !left.is_empty() {
            let here = route[route.len() - 1];
            let is_reached = reach_from(layout, here);
            let best = left.iter().filter(|&&gold| is_reached[gold]).map(|&gold| prospects[gold]).max();
            let is_next = |cell| Some(prospects[cell]) == best && left.contains(&cell);
            let Some(walk) =
                shortest_walk(layout.len(), here, is_next, |cell, visit| for_each_move(layout, cell, visit))
            else {
                verdict.routes.push(layout.places(std::mem::replace(&mut route, vec![start])));
                continue;
            };
            verdict.pickups.extend(layout.places(walk.iter().copied().filter(|cell| left.contains(cell))));
            left.retain(|gold| !walk.contains(gold));
            route.extend(&walk[1..]);
        }
        verdict.routes.push(layout.places(route));
        if verdict.routes.len() > 1 {
            verdict.reason += &format!(", though the route shown takes {}", words::count(verdict.routes.len(), "run"));
        }
        verdict
    }
}

impl Play for LodeRunnerPlay {
    fn layout(&self) -> &Layout {
        &self.layout
    }

    fn playable(&self) -> Searched<bool> {
        Ok(self.reach.as_ref().is_some_and(|is_reached| self.layout.cells_with(GOLD).all(|gold| is_reached[gold])))
    }

    fn reach(&self) -> Searched<Option<&[bool]>> {
        Ok(self.reach.as_deref())
    }

    fn verdict(&self) -> Searched<Verdict> {
        let layout = &self.layout;
        let Some((start, is_reached)) = layout.start().zip(self.reach.as_ref()) else {
            return Ok(Verdict::new("the level has no start"));
        };
        let out_of_reach = layout.places(layout.cells_with(GOLD).filter(|&gold| !is_reached[gold]));
        let reason = match out_of_reach[..] {
            [] => return Ok(self.win(start)),
            [only] => format!("the gold at {only} cannot be reached"),
            [first, ..] => format!("{} pieces of gold cannot be reached, the first at {first}", out_of_reach.len()),
        };
        let reached = layout.places(layout.open_cells().filter(|&cell| is_reached[cell]));
        Ok(Verdict { out_of_reach, reached, ..Verdict::new(reason) })
    }
}
