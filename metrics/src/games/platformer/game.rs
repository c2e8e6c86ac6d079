//! The pathfinder's rules as a game.

use pcgkit::{MetricSpec, Place, TileGrid, words};

use super::physics::Physics;
use super::search::{Search, fewest_moves};
use super::stage::{Cell, FOOTING, Stage};
use crate::games::{Game, Play, Question, Rules, Searched, Tags, Verdict};
use crate::walk::Layout;
use crate::walk::roles::{GOLD, PLATFORM, Roles};

/// The game by which `playable` is judged if none is named.
pub const NAME: &str = "platformer";

/// The game of the VGLC's pathfinder.
pub struct Platformer;

impl Game for Platformer {
    fn name(&self) -> &'static str {
        NAME
    }

    fn assumptions(&self, _: &Rules) -> String {
        "the player jumps as in the VGLC's pathfinder, to the finish or the last column; enemies do not hinder".into()
    }

    fn questions(&self) -> &'static [Question] {
        &[Question::Playable, Question::Solution, Question::Reachable, Question::Collectable]
    }

    fn usual_questions(&self) -> &'static [Question] {
        &[Question::Playable]
    }

    fn declare_options(&self, spec: MetricSpec) -> MetricSpec {
        Physics::declare(spec)
    }

    fn needed_tags(&self) -> &'static [&'static str] {
        &[]
    }

    fn heeded_roles(&self) -> Roles {
        PLATFORM
    }

    fn fits(&self, tags: &Tags) -> bool {
        ["platformer", "solidtop", "one-way"].iter().any(|tag| tags.has(tag))
    }

    fn play(&self, level: &TileGrid, rules: &Rules) -> Box<dyn Play> {
        let layout = Layout::of_first_floor(level, &rules.movement);
        let is_blocked = |tags: &[String]| tags.iter().any(|tag| rules.movement.blocked.contains(tag));
        let blocked = level.legend().iter().filter(|(_, tags)| is_blocked(tags)).map(|(tile, _)| tile);
        let stage = Stage::new(level, &Vec::from_iter(blocked.chain(rules.physics.solid.iter().copied())));
        let search = Search::run(&stage, &rules.physics);
        let mut is_reached = vec![false; layout.len()];
        for cell in search.reached() {
            is_reached[layout.cell(place(cell))] = true;
        }
        let path = search.path().map(|path| path.iter().map(|point| place(point.cell)).collect());
        Box::new(PlatformerPlay { layout, stage, physics: rules.physics.clone(), is_reached, path })
    }
}

fn place((x, y): Cell) -> Place {
    Place::new(x as usize, y as usize)
}

struct PlatformerPlay {
    layout: Layout,
    stage: Stage,
    physics: Physics,
    is_reached: Vec<bool>,
    path: Option<Vec<Place>>,
}

impl Play for PlatformerPlay {
    fn layout(&self) -> &Layout {
        &self.layout
    }

    fn playable(&self) -> Searched<bool> {
        Ok(self.path.is_some())
    }

    fn solution(&self) -> Searched<Option<usize>> {
        Ok(fewest_moves(&self.stage, &self.physics))
    }

    fn reach(&self) -> Searched<Option<&[bool]>> {
        Ok(Some(&self.is_reached))
    }

    fn verdict(&self) -> Searched<Verdict> {
        let layout = &self.layout;
        if let Some(path) = &self.path {
            let moves = words::count(self.solution()?.unwrap_or_default(), "move");
            let pickups = path.iter().copied().filter(|&place| layout.is(layout.cell(place), GOLD)).collect();
            return Ok(Verdict {
                routes: vec![path.clone()],
                pickups,
                ..Verdict::new(format!("it can be won in {moves}"))
            });
        }
        let reached = layout.places(layout.open_cells().filter(|&cell| self.is_reached[cell]));
        let has_footing = |place: &&Place| {
            place.y + 1 < self.stage.height as usize && self.stage.is((place.x as i32, place.y as i32 + 1), FOOTING)
        };
        let Some(&last) = reached.iter().filter(has_footing).max_by_key(|place| place.x) else {
            return Ok(Verdict { reached, ..Verdict::new("the player never lands on anything") });
        };
        let reason = format!("the player can stand no farther than at {last}");
        Ok(Verdict { reached, obstacles: vec![Place { x: last.x + 1, ..last }], ..Verdict::new(reason) })
    }
}
