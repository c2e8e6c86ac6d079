//! What `pcgkit list` says of a corpus of grids: their sizes and their tiles.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use pcgkit_core::words;
use serde_json::json;

use super::tiles_of;
use crate::io::some_of;
use crate::kinds::Description;
use crate::kinds::legend::{Census, spelling};
use crate::{Tile, TileGrid};

const MOST_TILES_SHOWN: usize = 50;

pub(super) const UNLISTED_METRICS: &str = "Tags give metrics too: `tag:NAME` is the share of a level's tiles that have \
    one, `count:NAME` their number, and `walk:FROM:TO` the steps from one to another.";

struct TileCount<'a> {
    tile: Tile,
    tags: &'a [String],
    count: usize,
}

pub(super) fn describe(levels: &[&TileGrid], has_legend: bool) -> Description {
    let least_and_greatest = |side: fn(&TileGrid) -> usize| {
        let sides = || levels.iter().flat_map(|level| level.floors()).map(side);
        [sides().min(), sides().max()].map(Option::unwrap_or_default)
    };
    let span = |[low, high]: [usize; 2]| if low == high { low.to_string() } else { format!("{low} to {high}") };
    let widths = least_and_greatest(TileGrid::width);
    let heights = least_and_greatest(TileGrid::height);
    let tiles = tile_counts(levels);

    let row = |one: &TileCount| vec![spelling::show(one.tile), words::thousands(one.count), one.tags.join(", ")];
    let mut description = Description {
        extent: Some(format!("{} tiles wide and {} high", span(widths), span(heights))),
        columns: &["tile", "count", "tags"],
        rows: tiles.iter().take(MOST_TILES_SHOWN).map(row).collect(),
        ..Description::default()
    };
    if tiles.len() > MOST_TILES_SHOWN {
        description.paragraphs.push(format!("--json shows all {} kinds of tile.", words::thousands(tiles.len())));
    }
    describe_additions(levels, &mut description);
    if has_legend {
        description.paragraphs.push(UNLISTED_METRICS.into());
    }
    let in_json = |one: &TileCount| json!({ "tile": spelling::spell(one.tile), "count": one.count, "tags": one.tags });
    description.json.insert("width".into(), json!(widths));
    description.json.insert("height".into(), json!(heights));
    description.json.insert("tiles".into(), tiles.iter().map(in_json).collect());
    description
}

fn describe_additions(levels: &[&TileGrid], description: &mut Description) {
    let most_floors = levels.iter().map(|level| level.floor_count()).max().unwrap_or(1);
    if most_floors > 1 {
        description.paragraphs.push(format!("The levels have up to {most_floors} floors."));
        description.json.insert("floors".into(), json!(most_floors));
    }
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for tag in levels.iter().flat_map(|level| level.entities()).flat_map(|entity| &entity.tags) {
        *counts.entry(tag).or_default() += 1;
    }
    if !counts.is_empty() {
        let listed = counts.iter().map(|(tag, &count)| format!("{} {tag}", words::thousands(count)));
        description.paragraphs.push(format!("Entities, by their tags: {}.", some_of(listed, MOST_TILES_SHOWN)));
        description.json.insert("entities".into(), json!(counts));
    }
}

/// The commonest first. Pooled legends may tag one tile in several ways, which are counted apart.
fn tile_counts<'a>(levels: &[&'a TileGrid]) -> Vec<TileCount<'a>> {
    let mut counts = BTreeMap::new();
    for level in levels.iter().flat_map(|level| level.floors()) {
        let tiles: Vec<Tile> = tiles_of(level).collect();
        for (tile, count) in Census::of(&tiles.into()).ranked() {
            let tags = level.legend().tags(tile).unwrap_or_default();
            *counts.entry((tile, tags)).or_insert(0) += count;
        }
    }
    let mut ranked: Vec<_> = counts.into_iter().map(|((tile, tags), count)| TileCount { tile, tags, count }).collect();
    ranked.sort_by_key(|one| Reverse(one.count));
    ranked
}
