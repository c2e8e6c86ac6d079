//! The legend of a program's levels. Unlike a corpus's, it must be settled before most tiles have been seen.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use pcgkit_core::words;
use pcgkit_metrics::games::Tags;

use super::interpret::open_tile;
use super::raw::{PADDING, RawLevel};
use crate::io::{Remarks, digest, some_of};
use crate::kinds::legend::{self, Alphabet, Census, LegendChoice, NamedLegend, spelling};
use crate::kinds::read::Draft;
use crate::kinds::replies::{Finisher, ProgramLegends, limit_surprises};
use crate::lock::lock;
use crate::{Artifact, Error, Legend, Result, Tile};

pub struct WorkerLegend {
    name: String,
    legend: Arc<Legend>,
    game: Option<&'static str>,
    /// The tags of the tiles that the legend lacks, where a rule gives them some.
    tags_of_others: Option<&'static [&'static str]>,
    /// Whether the user named it, and so may have named the wrong one.
    is_given: bool,
    /// Why no tile has tags, if so.
    missing: Option<Error>,
    /// Which ASCII characters the legend has, so that checking a level costs little.
    has_ascii: [bool; 128],
    seen: Mutex<SeenTiles>,
}

/// What the levels so far have shown.
#[derive(Default)]
struct SeenTiles {
    /// The tiles without a meaning. Each has its case with the least seed, so that warnings do not depend on the threads.
    unknown: BTreeMap<Tile, Occurrence>,
    /// How many levels had any. It depends on how many were made, so it stays out of reports.
    levels_with_unknown: usize,
    has_level: bool,
    has_solid: bool,
    tags: Tags,
}

/// How many of a tile the level of a seed has.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Occurrence {
    seed: u32,
    count: usize,
}

impl WorkerLegend {
    /// The user's legend, or else the program's own, or else the one that its `first` level suggests.
    pub fn settle(first: Option<&RawLevel>, legends: ProgramLegends, remarks: &mut Remarks) -> Result<Self> {
        let alphabet = first.map_or(Alphabet::Characters, |level| level.alphabet);
        let mut census = match first {
            Some(level) => level.census(),
            None => Census::of(&vec!['#'.into()].into()),
        };
        census.remove(PADDING.into());
        let unnamed = |legend| NamedLegend::new("", legend);
        let mut tags_of_others: Option<&[&str]> = None;
        let mut missing = None;
        let NamedLegend { name, legend, game } = if let Some(choice) = legends.chosen {
            if let LegendChoice::Solid(_) = choice {
                tags_of_others = Some(&["passable"]);
            }
            if alphabet == Alphabet::Numbers {
                // `--solid 12` is one tile in a grid of integers, even if the first grid has only digits.
                census = census.merged(Census::of(&Vec::from_iter(Tile::from_number(10)).into()));
            }
            choice.load(&census, legends.base, remarks)?
        } else if let Some(own) = legends.own {
            own.clone()
        } else if let Some(usual) = legend::usual_legend(legends.game, &census) {
            remarks.note(format!("using the legend {}, which is the game's usual one", usual.name));
            usual
        } else if alphabet == Alphabet::Numbers {
            tags_of_others = Some(&[Legend::SOLID]);
            let assumed = "it gives no legend, so 0 is taken as open and every other number as solid";
            match legend::hint_at_heights(alphabet, &census, "reply with them under `heights`") {
                Some(hint) => remarks.warn(format!("{assumed}; {hint}")),
                None => remarks.note(format!("{assumed}; --solid or --legend says otherwise")),
            }
            unnamed(Legend::default().with('0', &["passable", "empty"]).with('1', &[Legend::SOLID]))
        } else {
            match legend::assume(alphabet, &census, remarks) {
                Ok(assumed) => assumed,
                Err(error) => {
                    tags_of_others = Some(&[]);
                    missing = Some(error);
                    unnamed(Legend::default())
                }
            }
        };
        let mut seen = SeenTiles::default();
        seen.tags.add_legend(&legend);
        if let Some(level) = first {
            seen.add_tags_of(level);
        }
        Ok(Self {
            name,
            game,
            has_ascii: std::array::from_fn(|code| legend.tags(char::from(code as u8).into()).is_some()),
            legend: Arc::new(legend),
            tags_of_others,
            is_given: legends.chosen.is_some(),
            missing,
            seen: Mutex::new(seen),
        })
    }

    fn has(&self, tile: Tile) -> bool {
        match tile.as_char().and_then(|character| self.has_ascii.get(character as usize)) {
            Some(&has) => has,
            None => self.legend.tags(tile).is_some(),
        }
    }

    /// The legend for a level with tiles that this one lacks. The level's short rows are padded.
    fn legend_for_unknown_tiles(&self, seed: u32, level: &mut RawLevel) -> Arc<Legend> {
        let mut census = level.census();
        census.remove(PADDING.into());
        let mut unknown = census.ranked();
        unknown.retain(|&(tile, _)| !self.has(tile));
        let legend = match self.tags_of_others {
            Some(tags) => {
                let mut wider = Legend::clone(&self.legend);
                for (tile, _) in unknown {
                    wider = wider.with(tile, tags);
                }
                Arc::new(wider)
            }
            None => {
                lock(&self.seen).add_unknown(seed, &unknown);
                self.legend.clone()
            }
        };
        level.pad_with(open_tile(&legend, &census));
        legend
    }
}

impl SeenTiles {
    fn add_tags_of(&mut self, level: &RawLevel) {
        if let Some(additions) = &level.additions {
            self.tags.add_entities(&additions.entities);
            self.tags.has_floors |= !additions.upper_floors.is_empty();
        }
    }

    fn add_unknown(&mut self, seed: u32, counts: &[(Tile, usize)]) {
        self.levels_with_unknown += usize::from(!counts.is_empty());
        for &(tile, count) in counts {
            let occurrence = Occurrence { seed, count };
            let kept = self.unknown.entry(tile).or_insert(occurrence);
            *kept = occurrence.min(*kept);
            limit_surprises(&mut self.unknown);
        }
    }
}

impl Finisher for WorkerLegend {
    fn finish(&self, seed: u32, draft: Arc<dyn Draft>) -> Result<Arc<dyn Artifact>> {
        let mut level: RawLevel = crate::kinds::take_draft(draft);
        let legend = if level.floors().all(|floor| floor.tiles.iter().all(|tile| self.has(tile))) {
            self.legend.clone()
        } else {
            self.legend_for_unknown_tiles(seed, &mut level)
        };
        if level.additions.is_some() {
            lock(&self.seen).add_tags_of(&level);
        }
        let grid = level.finish(&legend)?;
        let mut seen = lock(&self.seen);
        seen.has_level = true;
        seen.has_solid = seen.has_solid || grid.floors().any(|floor| floor.bits().count_ones() > 0);
        Ok(Arc::new(grid))
    }

    fn identity(&self) -> String {
        // Which tiles a rule has been applied to depends on the first sample.
        let listed = self.legend.iter().filter(|(_, tags)| self.tags_of_others.is_none_or(|others| *tags != others));
        let listed: Vec<_> = listed.map(|(tile, tags)| (tile.to_string(), tags)).collect();
        format!(" legend={}", digest::of_text(&serde_json::json!([listed, self.tags_of_others]).to_string()))
    }

    fn tags(&self) -> Tags {
        lock(&self.seen).tags.clone()
    }

    fn game(&self) -> Option<(&'static str, &str)> {
        Some((self.game?, &self.name))
    }

    fn missing_legend(&self) -> Option<Error> {
        self.missing.clone()
    }

    fn warnings(&self, source: &str) -> Vec<String> {
        let seen = lock(&self.seen);
        let mut warnings = Vec::new();
        if !seen.unknown.is_empty() {
            let tiles = seen.unknown.iter().map(|(&tile, &Occurrence { seed, count })| {
                format!("{} ({} at seed {seed})", spelling::show(tile), words::count(count, "tile"))
            });
            warnings.push(format!(
                "{source}: the legend {} lacks {}; such tiles have no tags, and count as open",
                self.name,
                some_of(tiles, 8)
            ));
        }
        if self.is_given && seen.has_level && !seen.has_solid {
            warnings.push(format!("{source}: no tile is solid by the legend {}", self.name));
        }
        warnings
    }

    fn notes(&self, source: &str, requests: usize) -> Vec<String> {
        let levels = lock(&self.seen).levels_with_unknown;
        if levels == 0 {
            return Vec::new();
        }
        let requests = words::count(requests, "request");
        vec![format!("{source} gave tiles that the legend lacks for {} of {requests}", words::thousands(levels))]
    }
}
