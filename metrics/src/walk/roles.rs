//! What a tile means to a game, as bits, so that no search compares strings.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use pcgkit::{Legend, Tile};

/// A set of the roles below.
pub type Roles = u32;

pub const SOLID: Roles = 1;
pub const START: Roles = 1 << 1;
/// Stands in for a start, in a level that has none.
pub const PLAYER: Roles = 1 << 2;
pub const EXIT: Roles = 1 << 3;
pub const KEY: Roles = 1 << 4;
pub const LOCK: Roles = 1 << 5;
/// `key.NAME` or `lock.NAME`.
pub const NAMED: Roles = 1 << 6;
pub const REQUIRED: Roles = 1 << 7;
pub const GOLD: Roles = 1 << 8;
/// An entity leads from it to another tile.
pub const LINK: Roles = 1 << 9;
pub const FORCED: Roles = 1 << 10;
pub const BOX: Roles = 1 << 11;
pub const GOAL: Roles = 1 << 12;
pub const LADDER: Roles = 1 << 13;
pub const ROPE: Roles = 1 << 14;
pub const DIGGABLE: Roles = 1 << 15;
pub const PLATFORM: Roles = 1 << 16;
pub const ENEMY: Roles = 1 << 17;
pub const HIDDEN: Roles = 1 << 18;
pub const SPIKY: Roles = 1 << 19;
/// It has a tag of the option `blocked`, and is `SOLID` only for that.
pub const BLOCKED: Roles = 1 << 20;

pub fn of_tag(tag: &str) -> Roles {
    match tag {
        Legend::SOLID => SOLID,
        "start" | "spawn" => START,
        "player" => PLAYER,
        "exit" | "finish" => EXIT,
        "key" => KEY,
        "lock" => LOCK,
        "required" => REQUIRED,
        "gold" | "coin" => GOLD,
        "forced" => FORCED,
        "box" | "crate" => BOX,
        "goal" | "target" => GOAL,
        "ladder" => LADDER,
        "rope" => ROPE,
        "diggable" => DIGGABLE,
        "solidtop" | "one-way" | "platform" => PLATFORM,
        "enemy" => ENEMY,
        "hidden" => HIDDEN,
        "spiky" => SPIKY,
        _ if tag.starts_with("key.") || tag.starts_with("lock.") => NAMED,
        _ => 0,
    }
}

pub fn of_tags(tags: &[String], blocked: &[String]) -> Roles {
    let roles = tags.iter().fold(0, |roles, tag| roles | of_tag(tag));
    if roles & SOLID == 0 && tags.iter().any(|tag| blocked.contains(tag)) { roles | SOLID | BLOCKED } else { roles }
}

/// The roles of each kind of tile in one legend.
pub struct TileRoles {
    legend: Arc<Legend>,
    blocked: Vec<String>,
    ascii: [Roles; 128],
    others: BTreeMap<Tile, Roles>,
}

thread_local! {
    /// Levels mostly share their legend, and reading it takes longer than judging a small one.
    static LATEST: RefCell<Option<Rc<TileRoles>>> = const { RefCell::new(None) };
}

impl TileRoles {
    pub fn of(legend: &Arc<Legend>, blocked: &[String]) -> Rc<Self> {
        LATEST.with_borrow_mut(|latest| match latest {
            Some(known) if Arc::ptr_eq(&known.legend, legend) && known.blocked == blocked => known.clone(),
            _ => latest.insert(Rc::new(Self::read(legend, blocked))).clone(),
        })
    }

    fn read(legend: &Arc<Legend>, blocked: &[String]) -> Self {
        let mut read =
            Self { legend: legend.clone(), blocked: blocked.into(), ascii: [0; 128], others: BTreeMap::new() };
        for (tile, tags) in legend.iter() {
            match tile.as_char().filter(char::is_ascii) {
                Some(character) => read.ascii[character as usize] = of_tags(tags, blocked),
                None => _ = read.others.insert(tile, of_tags(tags, blocked)),
            }
        }
        read
    }

    #[inline]
    pub fn get(&self, tile: Tile) -> Roles {
        match tile.as_char().and_then(|character| self.ascii.get(character as usize)) {
            Some(&roles) => roles,
            None => self.others.get(&tile).copied().unwrap_or(0),
        }
    }
}
