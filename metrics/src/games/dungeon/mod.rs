//! Keys and locks. The player walks from the start to an exit, and must first pick up all that is required.
//!
//! No search here looks at single tiles. Whether a level can be won depends only on which zones touch which things, and
//! on the order in which locks are opened: see `plays.rs`. The fewest moves depend on the distances between things: see
//! `shortest.rs`.

mod estimate;
mod explain;
mod on_graph;
mod plays;
mod shortest;
mod softlock;
#[cfg(test)]
mod tests;
mod things;
mod tour;
mod zones;

use std::cell::OnceCell;

use pcgkit::TileGrid;

pub use self::on_graph::{GraphGameMetric, judge_graph};
use self::shortest::Route;
use self::softlock::FatalMove;
use self::things::Things;
use self::zones::Zones;
use super::states::Budget;
use super::{Game, Play, Question, Rules, Searched, Tags, Verdict};
use crate::walk::roles::{EXIT, FORCED, KEY, LINK, LOCK, NAMED, PLAYER, REQUIRED, Roles, SOLID, START};
use crate::walk::{Cell, Layout};

pub struct Dungeon;

impl Game for Dungeon {
    fn name(&self) -> &'static str {
        "dungeon"
    }

    fn assumptions(&self, rules: &Rules) -> String {
        let blocks_enemies = rules.movement.blocked.iter().any(|tag| tag == "enemy" || tag == "monster");
        let enemies = if blocks_enemies { "" } else { ", and enemies do not hinder" };
        format!("the player {}, from the start to an exit; a lock spends a key{enemies}", rules.movement.describe())
    }

    fn questions(&self) -> &'static [Question] {
        &Question::ALL
    }

    fn usual_questions(&self) -> &'static [Question] {
        &[Question::Playable, Question::Solution, Question::Softlock, Question::Reachable]
    }

    fn needed_tags(&self) -> &'static [&'static str] {
        &["start", "exit"]
    }

    fn heeded_roles(&self) -> Roles {
        KEY | LOCK | NAMED | REQUIRED | LINK | FORCED
    }

    fn fits(&self, tags: &Tags) -> bool {
        tags.has_role(START | PLAYER) && tags.has_role(EXIT | LOCK | NAMED)
    }

    fn play(&self, level: &TileGrid, rules: &Rules) -> Box<dyn Play> {
        Box::new(DungeonPlay::new(Layout::new(level, &rules.movement), rules))
    }
}

/// What matters in a level that has a start.
struct Map {
    start: Cell,
    things: Things,
    zones: Zones,
}

impl Map {
    fn new(layout: &Layout, start: Cell) -> Self {
        let things = Things::new(layout, start);
        Self { start, zones: Zones::new(layout, &things, start), things }
    }
}

struct DungeonPlay {
    layout: Layout,
    map: Option<Map>,
    /// Each search gets this much, so that no answer depends on which other questions were asked.
    budget: Budget,
    playable: OnceCell<Searched<bool>>,
    route: OnceCell<Searched<Option<Route>>>,
    fatal_move: OnceCell<Searched<Option<FatalMove>>>,
    reach: OnceCell<Searched<Vec<bool>>>,
}

impl DungeonPlay {
    fn new(layout: Layout, rules: &Rules) -> Self {
        Self {
            map: layout.start().map(|start| Map::new(&layout, start)),
            layout,
            budget: rules.new_budget(),
            playable: OnceCell::new(),
            route: OnceCell::new(),
            fatal_move: OnceCell::new(),
            reach: OnceCell::new(),
        }
    }

    fn map_if_playable(&self) -> Searched<Option<&Map>> {
        Ok(if self.playable()? { self.map.as_ref() } else { None })
    }

    fn shortest_route(&self) -> Searched<Option<&Route>> {
        let Some(map) = self.map_if_playable()? else { return Ok(None) };
        let route = self.route.get_or_init(|| shortest::fewest_moves(&self.layout, map, self.budget));
        route.as_ref().map(Option::as_ref).map_err(|&error| error)
    }

    fn fatal_move(&self, map: &Map) -> Searched<Option<&FatalMove>> {
        let found = self.fatal_move.get_or_init(|| softlock::find(map, self.budget));
        found.as_ref().map(Option::as_ref).map_err(|&error| error)
    }
}

impl Play for DungeonPlay {
    fn layout(&self) -> &Layout {
        &self.layout
    }

    fn playable(&self) -> Searched<bool> {
        let Some(map) = &self.map else { return Ok(false) };
        *self.playable.get_or_init(|| plays::can_be_won(map, self.budget))
    }

    fn solution(&self) -> Searched<Option<usize>> {
        Ok(self.shortest_route()?.map(|route| route.moves))
    }

    fn softlock(&self) -> Searched<Option<bool>> {
        let Some(map) = self.map_if_playable()? else { return Ok(None) };
        Ok(Some(self.fatal_move(map)?.is_some()))
    }

    fn reach(&self) -> Searched<Option<&[bool]>> {
        let Some(map) = &self.map else { return Ok(None) };
        let reach = self.reach.get_or_init(|| {
            let zones = plays::reach(map, self.budget)?;
            let is_reached = |cell| map.zones.of(cell).is_some_and(|zone| zones[zone]) && !self.layout.is(cell, SOLID);
            Ok((0..self.layout.len()).map(is_reached).collect())
        });
        reach.as_deref().map(Some).map_err(|&error| error)
    }

    fn verdict(&self) -> Searched<Verdict> {
        let Some(map) = &self.map else { return Ok(Verdict::new("the level has no start")) };
        if self.playable()? { Ok(explain::win(self, map)) } else { Ok(explain::loss(self, map)) }
    }
}
