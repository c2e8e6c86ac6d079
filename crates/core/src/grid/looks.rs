//! How each tag looks. A tag has the same look in every level, so that one key serves a whole figure.

use std::collections::BTreeMap;

use super::{Legend, Tile};
use crate::Rgb;
use crate::annotations::{Glyph, Look};

pub(super) const SOLID_COLOUR: Rgb = [0x2b, 0x2d, 0x38];
pub(crate) const OPEN_COLOUR: Rgb = [0xf2, 0xee, 0xe4];
/// The shades of a verdict, with their meanings.
pub(crate) const REACHED: (Rgb, &str) = ([0xbf, 0xe5, 0xb4], "can be reached");
pub(crate) const CUT_OFF: (Rgb, &str) = ([0xf6, 0xc6, 0xb8], "cut off");

/// Tags that say no more than solid or open.
const PLAIN: [&str; 9] = [Legend::SOLID, "passable", "empty", "floor", "walkable", "ground", "wall", "void", "open"];

const fn rgb(code: u32) -> Rgb {
    [(code >> 16) as u8, (code >> 8) as u8, code as u8]
}

const fn landmark(code: u32, glyph: Glyph) -> Look {
    Look { colour: rgb(code), glyph: Some(glyph), is_landmark: true }
}

const fn object(code: u32, glyph: Glyph) -> Look {
    Look { colour: rgb(code), glyph: Some(glyph), is_landmark: false }
}

const fn terrain(code: u32) -> Look {
    Look { colour: rgb(code), glyph: None, is_landmark: false }
}

/// A tile takes the colour of the first of these that it has.
const KNOWN: [(&[&str], Look); 27] = [
    (&["start", "spawn", "player"], landmark(0x1b9e3e, Glyph::Disc)),
    (&["exit", "finish"], landmark(0x1f4fd8, Glyph::Star)),
    (&["lock"], landmark(0x8a5a19, Glyph::Padlock)),
    (&["key"], landmark(0xf0c800, Glyph::Key)),
    (&["required"], landmark(0x9b30d9, Glyph::Diamond)),
    (&["box", "crate"], landmark(0xb5793a, Glyph::Frame)),
    (&["goal", "target"], landmark(0xe377c2, Glyph::Ring)),
    (&["stairs", "stair"], landmark(0x607d8b, Glyph::Steps)),
    (&["teleporter", "portal"], landmark(0x17becf, Glyph::Ring)),
    (&["enemy", "monster"], object(0xd55e00, Glyph::Triangle)),
    (&["gold", "coin"], object(0xe69f00, Glyph::Disc)),
    (&["lava"], terrain(0xf0502f)),
    (&["water"], terrain(0x4a90d9)),
    (&["cannon"], terrain(0x7a7f8c)),
    (&["hazard"], terrain(0xb2182b)),
    (&["collectable"], object(0xe69f00, Glyph::Diamond)),
    (&["question block"], terrain(0xc98400)),
    (&["pipe"], terrain(0x009e73)),
    (&["door"], terrain(0x56b4e9)),
    (&["ladder"], terrain(0xc9a66b)),
    (&["rope"], terrain(0x9ccbe8)),
    (&["climbable"], terrain(0x3d9bd1)),
    (&["platform"], terrain(0x0072b2)),
    (&["breakable"], terrain(0xcc79a7)),
    (&["diggable"], terrain(0x7d4034)),
    (&["hidden"], terrain(0xe3d29a)),
    (&["background"], terrain(0xdcd7c9)),
];

/// `key.red` and `lock.red` are red.
const COLOUR_NAMES: [(&str, u32); 14] = [
    ("red", 0xe02424),
    ("blue", 0x3d8bfd),
    ("green", 0x5cc95c),
    ("yellow", 0xfff04d),
    ("orange", 0xff8a1f),
    ("purple", 0x7b3fb5),
    ("pink", 0xff9ecb),
    ("cyan", 0x4de3e3),
    ("gold", 0xc9a227),
    ("silver", 0xb8bec6),
    ("bronze", 0xb0703c),
    ("brown", 0x6b4423),
    ("white", 0xffffff),
    ("black", 0x000000),
];

/// For all other tags.
const PALETTE: [u32; 12] = [
    0x88ccee, 0x44aa99, 0x999933, 0xddcc77, 0xcc6677, 0xaa4499, 0x8877dd, 0x77bb55, 0xee9977, 0x6699aa, 0xbb99cc,
    0x997755,
];

/// One tag as a picture shows it.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct ShownTag {
    pub tag: String,
    pub look: Look,
    /// Whether its colour has a meaning that a tint would spoil.
    pub is_known: bool,
}

/// The tags to show on each kind of tile that has any.
pub(super) fn of_legend(legend: &Legend) -> BTreeMap<Tile, Vec<ShownTag>> {
    let mut colours: BTreeMap<&str, Rgb> = BTreeMap::new();
    let mut looks = BTreeMap::new();
    for (tile, tags) in legend.iter() {
        let mut shown: Vec<ShownTag> = Vec::new();
        for tag in ranked(tags) {
            let mut next = shown_tag(tag);
            if !shown.is_empty() && !next.look.is_landmark && !tells_apart(legend, &shown, tag) {
                continue;
            }
            if !next.is_known {
                let unused = unused_colour(tag, &colours);
                next.look.colour = *colours.entry(tag).or_insert(unused);
                if shown.is_empty() && legend.has_tag(tile, Legend::SOLID) {
                    next.look.colour = blend(next.look.colour, SOLID_COLOUR);
                }
            }
            push_visibly(&mut shown, next);
        }
        if !shown.is_empty() {
            looks.insert(tile, shown);
        }
    }
    looks
}

/// Tiles without a legend would all look open. Each gets its own character, and a colour that is the same in every level.
pub(super) fn of_bare_tiles(tiles: impl Iterator<Item = Tile>) -> BTreeMap<Tile, Vec<ShownTag>> {
    let shown = |tile: Tile| {
        let colour = rgb(PALETTE[tile.0 as usize % PALETTE.len()]);
        let look = Look { colour, glyph: tile.as_char().map(Glyph::Letter), is_landmark: false };
        ShownTag { tag: format!("tile {tile}"), look, is_known: false }
    };
    tiles.map(|tile| (tile, vec![shown(tile)])).collect()
}

/// Adds the tags of an entity to those that its tile shows.
pub(super) fn add_entity(shown: &mut Vec<ShownTag>, tags: &[String]) {
    for tag in ranked(tags) {
        if shown.iter().all(|earlier| earlier.tag != tag) {
            push_visibly(shown, shown_tag(tag));
        }
    }
}

/// The look of each telling tag of something that is no tile.
pub(crate) fn looks_of_tags(tags: &[String]) -> Vec<(Look, String)> {
    let mut shown = Vec::new();
    add_entity(&mut shown, tags);
    shown.into_iter().map(|shown| (shown.look, shown.tag)).collect()
}

pub(crate) fn palette_colour(number: usize) -> Rgb {
    rgb(PALETTE[number % PALETTE.len()])
}

/// Only the first tag colours the tile, so a later one needs a glyph.
fn push_visibly(shown: &mut Vec<ShownTag>, mut next: ShownTag) {
    if !shown.is_empty() && next.look.glyph.is_none() {
        next.look.glyph = Some(letter(&next.tag));
    }
    shown.push(next);
}

/// Whether a tag says more than that a tile is solid or open.
pub fn is_telling(tag: &str) -> bool {
    !PLAIN.contains(&tag) && !tag.is_empty()
}

/// The telling tags, the known ones first.
fn ranked(tags: &[String]) -> Vec<&str> {
    let mut ranked: Vec<&str> = tags.iter().map(String::as_str).filter(|tag| is_telling(tag)).collect();
    ranked.sort_by_key(|tag| rank(tag).unwrap_or(KNOWN.len()));
    ranked
}

fn rank(tag: &str) -> Option<usize> {
    let head = match tag.split_once('.') {
        Some((head @ ("key" | "lock"), _)) => head,
        _ => tag,
    };
    KNOWN.iter().position(|(names, _)| names.contains(&head))
}

/// Whether some kind of tile has all that is `shown` so far, but lacks `tag`.
fn tells_apart(legend: &Legend, shown: &[ShownTag], tag: &str) -> bool {
    let has_all_shown = |tile| shown.iter().all(|shown| legend.has_tag(tile, &shown.tag));
    legend.iter().any(|(tile, _)| has_all_shown(tile) && !legend.has_tag(tile, tag))
}

fn shown_tag(tag: &str) -> ShownTag {
    let Some(rank) = rank(tag) else {
        let look =
            Look { colour: rgb(PALETTE[hash(tag) % PALETTE.len()]), glyph: Some(letter(tag)), is_landmark: false };
        return ShownTag { tag: tag.into(), look, is_known: false };
    };
    let (_, mut look) = KNOWN[rank];
    if let Some((_, name)) = tag.split_once('.') {
        let named = COLOUR_NAMES.iter().find(|(colour, _)| *colour == name);
        look.colour = rgb(named.map_or(PALETTE[hash(name) % PALETTE.len()], |&(_, code)| code));
    }
    ShownTag { tag: tag.into(), look, is_known: true }
}

fn letter(tag: &str) -> Glyph {
    Glyph::Letter(tag.chars().flat_map(char::to_uppercase).next().unwrap_or('?'))
}

/// The tag's own colour of the palette, or else the next that no tag of the legend has taken.
fn unused_colour(tag: &str, taken: &BTreeMap<&str, Rgb>) -> Rgb {
    let colour = |step: usize| rgb(PALETTE[(hash(tag) + step) % PALETTE.len()]);
    (0..PALETTE.len()).map(colour).find(|colour| taken.values().all(|other| other != colour)).unwrap_or(colour(0))
}

/// Names of one or two letters, as in `key.a` and `key.b`, get neighbouring numbers and so different colours.
fn hash(name: &str) -> usize {
    name.bytes().fold(0, |hash, byte| (31 * hash + usize::from(byte)) % 1_000_003)
}

pub(super) fn blend(first: Rgb, second: Rgb) -> Rgb {
    std::array::from_fn(|part| first[part].midpoint(second[part]))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown_on(legend: &Legend, tile: char) -> Vec<String> {
        of_legend(legend).remove(&tile.into()).unwrap_or_default().into_iter().map(|shown| shown.tag).collect()
    }

    #[test]
    fn a_further_tag_is_shown_if_it_decides_a_game_or_tells_two_tiles_apart() {
        let legend = Legend::default()
            .with('#', &["solid", "wall"])
            .with('E', &["damaging", "enemy"])
            .with('S', &["solid", "breakable"])
            .with('C', &["solid", "reward", "breakable"])
            .with('X', &["lock", "exit"]);
        let shown = ['#', 'E', 'S', 'C', 'X'].map(|tile| shown_on(&legend, tile).join("+"));
        assert_eq!(shown, ["", "enemy", "breakable", "breakable+reward", "exit+lock"]);
    }

    #[test]
    fn the_tags_of_a_legend_get_different_colours() {
        let tags = ["grass", "sand", "mud", "ice", "moss", "key", "lock", "key.red", "key.a", "key.b", "start", "exit"];
        let legend = tags.iter().zip('a'..).fold(Legend::default(), |legend, (tag, tile)| legend.with(tile, &[tag]));
        let mut looks: Vec<_> = of_legend(&legend).into_values().map(|shown| shown[0].look).collect();
        let colours: std::collections::BTreeSet<Rgb> = looks[..5].iter().map(|look| look.colour).collect();
        assert_eq!(colours.len(), 5);
        while let Some(look) = looks.pop() {
            assert!(!looks.contains(&look), "{look:?}");
        }
    }
}
