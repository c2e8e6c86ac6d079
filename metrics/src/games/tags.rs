//! The tags that a source's levels have, and which of them a game would be wrong to ignore.

use std::collections::BTreeSet;

use pcgkit::{Entity, Graph, Legend, TileGrid};

use super::{Game, Rules};
use crate::walk::roles::{self, BOX, ENEMY, FORCED, KEY, LADDER, LINK, LOCK, NAMED, REQUIRED, ROPE, Roles, SOLID};

/// A faulty program could invent tags without end.
const MOST_GROUPS: usize = 1000;

/// Roles that decide one game or another.
const DECISIVE: Roles = KEY | LOCK | NAMED | REQUIRED | BOX | LADDER | ROPE | FORCED;

/// A tag with one of these words sounds as if it stops the player.
const DANGERS: [&str; 14] = [
    "lava", "water", "acid", "fire", "pit", "chasm", "hole", "trap", "spike", "hazard", "damaging", "deadly", "poison",
    "wall",
];
/// As if it takes the player elsewhere.
const PASSAGES: [&str; 9] =
    ["teleporter", "teleport", "portal", "warp", "stair", "upstair", "downstair", "elevator", "trapdoor"];
/// As if it changes where the player can go.
const DEVICES: [&str; 14] = [
    "key",
    "lock",
    "locked",
    "gate",
    "switch",
    "lever",
    "button",
    "boulder",
    "bomb",
    "ice",
    "conveyor",
    "spring",
    "oneway",
    "climbable",
];

/// The tags of some levels.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Tags {
    /// Those of each kind of tile and of each entity.
    groups: BTreeSet<Vec<String>>,
    /// Whether any level has entities, whose tags another level may lack.
    pub has_entities: bool,
    has_links: bool,
    /// Whether any level has more than one floor.
    pub has_floors: bool,
}

impl Tags {
    /// Adds the tags of a legend.
    pub fn add_legend(&mut self, legend: &Legend) {
        for (_, tags) in legend.iter() {
            self.add_group(tags);
        }
    }

    /// Adds the tags of entities.
    pub fn add_entities(&mut self, entities: &[Entity]) {
        for entity in entities {
            self.has_entities = true;
            self.has_links |= entity.to.is_some();
            self.add_group(&entity.tags);
        }
    }

    /// Adds the tags of levels.
    pub fn add_levels<'a>(&mut self, levels: impl IntoIterator<Item = &'a TileGrid>) {
        let mut last_legend = None;
        for level in levels {
            if !last_legend.replace(level.legend()).is_some_and(|last| std::sync::Arc::ptr_eq(last, level.legend())) {
                self.add_legend(level.legend());
            }
            self.add_entities(level.entities());
            self.has_floors |= level.floor_count() > 1;
        }
    }

    /// Adds the tags of a graph's nodes and edges. A node called `start` or `exit` counts as one.
    pub fn add_graph(&mut self, graph: &Graph) {
        self.has_entities = true;
        self.has_links = true;
        for tags in graph.tag_groups() {
            self.add_group(tags);
        }
        for word in ["start", "exit"].into_iter().filter(|word| !graph.nodes_called(&[word]).is_empty()) {
            self.add_group(&[word.into()]);
        }
    }

    /// Keeps the least groups, which are the same in whatever order they came.
    fn add_group(&mut self, tags: &[String]) {
        if !self.groups.contains(tags) {
            self.groups.insert(tags.into());
            if self.groups.len() > MOST_GROUPS {
                self.groups.pop_last();
            }
        }
    }

    /// Each tag once, in order.
    pub fn all(&self) -> BTreeSet<&str> {
        self.groups.iter().flatten().map(String::as_str).collect()
    }

    /// Whether some tile or entity may have the tag.
    pub fn has(&self, tag: &str) -> bool {
        tag == Legend::SOLID || self.groups.iter().flatten().any(|own| own.eq_ignore_ascii_case(tag))
    }

    pub(super) fn has_role(&self, roles: Roles) -> bool {
        self.groups.iter().flatten().any(|tag| roles::of_tag(tag) & roles != 0)
    }

    /// The tags that the game needs and no level has.
    pub fn lacking_for(&self, game: &dyn Game) -> Vec<&'static str> {
        let is_there = |tag: &&str| match roles::of_tag(tag) {
            roles::START | roles::PLAYER => self.has_role(roles::START | roles::PLAYER),
            roles => self.has_role(roles),
        };
        game.needed_tags().iter().copied().filter(|tag| !is_there(tag)).collect()
    }

    /// The tags that the game ignores, but which sound as if they matter.
    pub fn ignored_by(&self, game: &dyn Game, rules: &Rules) -> Vec<&str> {
        let heeded = game.heeded_roles();
        let follows_links = self.has_links && heeded & LINK != 0;
        let mut ignored = BTreeSet::new();
        for group in &self.groups {
            let roles = roles::of_tags(group, &rules.movement.blocked);
            // Every game says what it makes of enemies, and a tile with a role of the game's is explained by that.
            if roles & (SOLID | ENEMY | (heeded & DECISIVE)) != 0 {
                continue;
            }
            for tag in group.iter().filter(|tag| !rules.ignored.contains(tag)) {
                let role = roles::of_tag(tag);
                let is_passage = sounds_like(tag, &PASSAGES) || role == LADDER;
                let matters = role & DECISIVE != 0 || sounds_like(tag, &DANGERS) || sounds_like(tag, &DEVICES);
                if role & heeded == 0 && if is_passage { !follows_links } else { matters || tag == "one-way" } {
                    ignored.insert(tag.as_str());
                }
            }
        }
        ignored.into_iter().collect()
    }

    /// Whether the levels have links, which the game does not follow.
    pub fn has_links_ignored_by(&self, game: &dyn Game) -> bool {
        self.has_links && game.heeded_roles() & LINK == 0
    }
}

fn sounds_like(tag: &str, words: &[&str]) -> bool {
    let is_one = |word: &str| words.contains(&word) || word.strip_suffix('s').is_some_and(|one| words.contains(&one));
    tag.split(|letter: char| !letter.is_alphabetic()).any(is_one)
}

#[cfg(test)]
mod tests {
    use pcgkit::Place;

    use super::*;
    use crate::games::{fitting, named};

    fn tags(groups: &[&[&str]]) -> Tags {
        let mut tags = Tags::default();
        tags.add_legend(
            &groups.iter().zip('a'..).fold(Legend::default(), |legend, (tags, tile)| legend.with(tile, tags)),
        );
        tags
    }

    #[test]
    fn a_tag_is_named_until_it_is_blocked_linked_or_waved_away() {
        let mut tags = tags(&[
            &["solid", "wall"],
            &["lava"],
            &["teleporter"],
            &["red_key"],
            &["key"],
            &["enemy", "hazard"],
            &["grass"],
        ]);
        let dungeon = named("dungeon").unwrap();
        let mut rules = Rules::default();
        assert_eq!(tags.ignored_by(dungeon, &rules), ["lava", "red_key", "teleporter"]);
        assert_eq!(tags.ignored_by(named("mario").unwrap(), &rules), ["key", "lava", "red_key", "teleporter"]);
        rules.set_option("blocked", "lava").unwrap();
        rules.set_option("ignore", "red_key").unwrap();
        tags.add_entities(&[Entity::new(Place::new(0, 0), &["stairs"]).leading_to(Place::new(1, 0))]);
        assert_eq!(tags.ignored_by(dungeon, &rules), [""; 0]);
    }

    #[test]
    fn tags_suggest_their_game() {
        let suggested = |groups: &[&[&str]]| fitting(&tags(groups)).map(Game::name);
        assert_eq!(suggested(&[&["box"], &["goal"], &["player"]]), Some("sokoban"));
        assert_eq!(suggested(&[&["ladder"], &["diggable"], &["gold"], &["spawn"]]), Some("lode-runner"));
        assert_eq!(suggested(&[&["pipe"], &["start"], &["finish"]]), Some("mario"));
        assert_eq!(suggested(&[&["start"], &["exit"]]), Some("dungeon"));
        assert_eq!(suggested(&[&["solid"], &["water"]]), None);
    }
}
