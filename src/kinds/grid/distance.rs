//! The distances between two grids, and what a user should know of each.

use std::collections::{BTreeMap, BTreeSet};

use pcgkit_core::distances::Distances;
use pcgkit_core::words;
use pcgkit_metrics::distance::{Counted, GridDistance, PairMarks};

use crate::kinds::distance::{ContentDistance, DistanceChoice, DistanceKinds};
use crate::kinds::{downcast, downcast_all};
use crate::{Artifact, Legend, Result, Tile, TileGrid};

/// So many levels of each set show which tiles it has.
const LEVELS_COUNTED: usize = 200;
/// With this share of empty tiles, any two levels are nearly the same.
const MOSTLY_EMPTY: f64 = 0.75;

pub(super) struct GridDistances;

struct Chosen {
    distance: GridDistance,
    is_mostly_empty: bool,
    warnings: Vec<String>,
}

impl DistanceKinds for GridDistances {
    fn names(&self) -> &'static [&'static str] {
        &["hamming", "non-empty", "edit"]
    }

    fn takes_poses(&self) -> bool {
        true
    }

    fn choose(&self, choice: DistanceChoice, sets: &[Vec<&dyn Artifact>]) -> Box<dyn ContentDistance> {
        let counted = match choice.name {
            "non-empty" => Counted::NonEmptyTiles,
            "edit" => Counted::ColumnEdits,
            _ => Counted::Tiles,
        };
        let sets: Vec<Vec<&TileGrid>> = sets.iter().map(|set| downcast_all(set)).collect();
        let censuses: Vec<Census> = sets.iter().map(|set| Census::of(set)).collect();
        let empty: BTreeSet<Tile> = censuses.iter().flat_map(|census| census.tagged_empty.clone()).collect();
        let empty = if empty.is_empty() { Vec::from_iter(censuses[0].commonest_open()) } else { Vec::from_iter(empty) };
        let mut warnings = warnings_on_sizes(&sets, counted);
        if censuses.iter().any(|census| !census.counts.keys().any(|tile| censuses[0].counts.contains_key(tile))) {
            warnings.push(
                "some sets have no tile in common, so their distances show only that; `fold=` gives them one alphabet"
                    .into(),
            );
        }
        let is_mostly_empty = censuses[0].share_of(&empty) >= MOSTLY_EMPTY;
        let distance = GridDistance { counted, mirror: choice.mirror, turn: choice.turn, empty };
        Box::new(Chosen { distance, is_mostly_empty, warnings })
    }
}

impl ContentDistance for Chosen {
    fn among(&self, contents: &[&dyn Artifact]) -> Result<Box<dyn Distances>> {
        self.distance.among(&downcast_all(contents))
    }

    fn in_words(&self) -> String {
        let GridDistance { counted, mirror, turn, empty } = &self.distance;
        let empty = words::list(empty.iter().map(|tile| format!("`{tile}`")));
        let mut text = match counted {
            Counted::Tiles => "the share of tiles that differ".into(),
            Counted::NonEmptyTiles => {
                format!("the share of tiles that differ, without those that are empty ({empty}) in both")
            }
            Counted::ColumnEdits => "the share of columns to insert, delete or replace".into(),
        };
        text += match (mirror, turn) {
            (true, true) => ", however a level is mirrored or turned",
            (true, false) => ", whether or not a level is mirrored",
            (false, true) => ", however a level is turned",
            (false, false) => "",
        };
        text
    }

    fn warnings(&self) -> Vec<String> {
        self.warnings.clone()
    }

    fn advice_on_copies(&self) -> Option<&'static str> {
        let is_doubtful = self.is_mostly_empty && self.distance.counted == Counted::Tiles;
        if is_doubtful {
            Some("Most tiles are empty, which alone makes sparse levels alike; --distance non-empty leaves those out.")
        } else {
            None
        }
    }

    fn marks(&self, first: &dyn Artifact, second: &dyn Artifact) -> Option<PairMarks> {
        self.distance.marks(downcast(first)?, downcast(second)?)
    }
}

fn warnings_on_sizes(sets: &[Vec<&TileGrid>], counted: Counted) -> Vec<String> {
    if counted == Counted::ColumnEdits {
        let heights: BTreeSet<usize> = sets.iter().flatten().map(|level| level.height()).collect();
        if heights.len() > 1 {
            return vec![
                "the levels differ in height, and columns of different heights never match; crop them with `rows=`"
                    .into(),
            ];
        }
        return Vec::new();
    }
    let mean_area =
        |set: &Vec<&TileGrid>| set.iter().map(|level| level.width() * level.height()).sum::<usize>() / set.len().max(1);
    if sets.iter().any(|set| 2 * mean_area(set) < mean_area(&sets[0])) {
        return vec![
            "some levels are far smaller than those of the yardstick, and find a near place in them by chance; cut the larger \
             to their size with `window=` or `split=`"
                .into(),
        ];
    }
    Vec::new()
}

/// The tiles of one set.
#[derive(Default)]
struct Census {
    counts: BTreeMap<Tile, usize>,
    tagged_empty: BTreeSet<Tile>,
    solid: BTreeSet<Tile>,
}

impl Census {
    fn of(levels: &[&TileGrid]) -> Self {
        let mut census = Self::default();
        for level in levels.iter().take(LEVELS_COUNTED) {
            for (tile, count) in level.tile_counts() {
                *census.counts.entry(tile).or_default() += count;
                if level.legend().has_tag(tile, "empty") {
                    census.tagged_empty.insert(tile);
                }
                if level.legend().has_tag(tile, Legend::SOLID) {
                    census.solid.insert(tile);
                }
            }
        }
        census
    }

    fn commonest_open(&self) -> Option<Tile> {
        self.counts.iter().max_by_key(|(tile, count)| (!self.solid.contains(tile), **count)).map(|(tile, _)| *tile)
    }

    fn share_of(&self, tiles: &[Tile]) -> f64 {
        tiles.iter().filter_map(|tile| self.counts.get(tile)).sum::<usize>() as f64
            / self.counts.values().sum::<usize>() as f64
    }
}
