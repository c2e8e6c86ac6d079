//! Tile grids. Their files and replies give [`raw::RawLevel`]s, which a legend turns into grids.

mod additions;
mod blocks;
mod change;
mod compare;
mod crop;
mod describe;
mod distance;
mod files;
mod formats;
mod interpret;
mod numbering;
mod options;
mod raw;
mod reader;
mod sift;
mod twins;
mod worker_legend;

use std::any::TypeId;
use std::sync::Arc;

use pcgkit_metrics::games::platformer::{PlatformerMetric, is_platformer};
use pcgkit_metrics::games::{self, Game, GameMetric, Question, Rules, Tags, Verdict};
use pcgkit_metrics::grid;
use pcgkit_metrics::syntax::SyntaxMetric;
use pcgkit_metrics::walk::WalkLength;
use serde_json::{Map, Value as Json, json};

pub(crate) use self::additions::own_marks_in;
pub(crate) use self::formats::png::picture as picture_from_png;
use super::measure::{Measure, erase, erase_all};
use super::product::OwnMarks;
use super::read::Reader;
use super::{Area, Comparer, Description, Kind, downcast};
use crate::{Artifact, Export, Legend, Metric, Picture, Place, Result, Tile, TileGrid};

/// Whether a text has levels in it, among whatever else.
pub(super) fn holds_levels(text: &str) -> bool {
    matches!(formats::page::find(text, false, &mut Default::default()), Ok(formats::page::Found::Levels(_)))
}

pub(super) struct GridKind;

impl Kind for GridKind {
    fn name(&self) -> &'static str {
        "tile grids"
    }

    fn content_type(&self) -> TypeId {
        TypeId::of::<TileGrid>()
    }

    fn metrics(&self) -> Vec<Arc<dyn Measure>> {
        let mut metrics = vec![
            erase(grid::Density),
            erase(grid::Openness),
            erase(grid::Connectedness::default()),
            erase(grid::RegionCount::default()),
            erase(grid::DeadEnds),
            erase(grid::Jaggedness),
            erase(grid::LongestPath::default()),
            erase(grid::Symmetry),
            erase(grid::Entropy),
        ];
        metrics.extend(erase_all(SyntaxMetric::all()));
        metrics.extend(erase_all(PlatformerMetric::all()));
        metrics
    }

    fn unlisted_metric(&self, name: &str) -> Option<Arc<dyn Measure>> {
        let share = grid::TagShare::named(name).map(erase);
        share.or_else(|| grid::TagCount::named(name).map(erase)).or_else(|| WalkLength::named(name).map(erase))
    }

    fn tags_in_metric(&self, name: &str) -> Vec<String> {
        if let Some(count) = grid::TagCount::named(name) {
            return vec![count.tag().into()];
        }
        WalkLength::named(name).map(|walk| walk.tags().map(String::from).into()).unwrap_or_default()
    }

    fn game_metric(&self, game: &'static dyn Game, question: Question) -> Option<Arc<dyn Measure>> {
        Some(erase(GameMetric::new(game, question)))
    }

    fn verdict(&self, content: &dyn Artifact, rules: &Rules) -> Option<Verdict> {
        rules.verdict(downcast(content)?)
    }

    fn picture(&self, content: &dyn Artifact, rules: &Rules, own: &OwnMarks) -> Option<Picture> {
        Some(games::picture(downcast(content)?, rules, &own.path, &own.marks))
    }

    fn tags(&self, contents: &[Arc<dyn Artifact>]) -> Tags {
        let mut tags = Tags::default();
        tags.add_levels(contents.iter().filter_map(|content| downcast(&**content)));
        tags
    }

    fn about_unlisted_metrics(&self) -> Option<&'static str> {
        Some(describe::UNLISTED_METRICS)
    }

    /// Platformer levels have no type of their own, but they have their own metrics.
    fn special_defaults(&self, example: &dyn Fn() -> Option<Arc<dyn Artifact>>) -> Option<Vec<String>> {
        if !is_platformer(downcast(&*example()?)?) {
            return None;
        }
        Some(PlatformerMetric::all().iter().map(|metric| metric.spec().name).collect())
    }

    fn reader(&self) -> Option<&'static dyn Reader> {
        Some(&reader::GridReader)
    }

    /// A level that would be saved as CSV goes as that file.
    fn request_fields(&self, content: &dyn Artifact, export: &Export) -> Option<Map<String, Json>> {
        if export.extension == "csv" {
            return None;
        }
        Some(downcast::<TileGrid>(content)?.to_json())
    }

    fn legend(&self, content: &dyn Artifact) -> Option<Arc<Legend>> {
        Some(downcast::<TileGrid>(content)?.legend().clone())
    }

    /// Its size, its legend and its tiles, and then any further floors and entities. The order of those does not count.
    fn fingerprint(&self, content: &dyn Artifact) -> Option<Vec<u8>> {
        let level: &TileGrid = downcast(content)?;
        let legend: Vec<_> = level.legend().iter().map(|(tile, tags)| (tile_code(tile), tags)).collect();
        let mut bytes = json!([level.width(), level.height(), legend]).to_string().into_bytes();
        bytes.reserve(size_of::<i64>() * level.width() * level.height());
        for (number, floor) in level.floors().enumerate() {
            if number > 0 {
                bytes.extend(json!([floor.width(), floor.height()]).to_string().bytes());
            }
            for tile in tiles_of(floor) {
                bytes.extend_from_slice(&tile_code(tile).to_le_bytes());
            }
        }
        let parts = |place: Place| [place.x, place.y, place.floor];
        let mut entities = Vec::new();
        for entity in level.entities() {
            let tags: std::collections::BTreeSet<&String> = entity.tags.iter().collect();
            entities.push(json!({ "at": parts(entity.place), "tags": tags, "to": entity.to.map(parts) }).to_string());
        }
        entities.sort_unstable();
        bytes.extend(entities.concat().bytes());
        Some(bytes)
    }

    fn content_hash(&self, content: &dyn Artifact) -> Option<u64> {
        downcast(content).map(change::hash)
    }

    fn differ(&self) -> Option<&'static dyn super::change::Differ> {
        Some(&change::GridDiffer)
    }

    fn comparer(&self) -> Option<&'static dyn Comparer> {
        Some(&compare::GridComparer)
    }

    fn size(&self, content: &dyn Artifact) -> Option<Vec<usize>> {
        let level: &TileGrid = downcast(content)?;
        Some(vec![level.width(), level.height()])
    }

    fn crop(&self, content: &dyn Artifact, area: Area) -> Result<Arc<dyn Artifact>> {
        Ok(Arc::new(crop::crop(downcast(content).ok_or("it is no tile grid")?, area)?))
    }

    fn distances(&self) -> Option<&'static dyn super::distance::DistanceKinds> {
        Some(&distance::GridDistances)
    }

    fn describe(&self, contents: &[Arc<dyn Artifact>], has_legend: bool) -> Description {
        let levels: Vec<&TileGrid> = contents.iter().filter_map(|content| downcast(&**content)).collect();
        describe::describe(&levels, has_legend)
    }

    #[cfg(test)]
    fn example(&self, seed: u64) -> Arc<dyn Artifact> {
        let mut rng = crate::Rng::new(seed);
        let tiles = (0..400).map(|_| Tile::from(if rng.chance(0.4) { 'X' } else { '-' })).collect();
        let legend = Legend::default().with('X', &[Legend::SOLID]).with('-', &["empty"]);
        Arc::new(TileGrid::from_tiles(20, tiles, Arc::new(legend)).unwrap())
    }
}

/// Those of one floor, row by row.
fn tiles_of(level: &TileGrid) -> impl Iterator<Item = Tile> {
    (0..level.height()).flat_map(move |y| (0..level.width()).map(move |x| level.tile(x, y)))
}

/// Characters are even and numbers odd.
fn tile_code(tile: Tile) -> i64 {
    match tile.as_char() {
        Some(letter) => 2 * letter as i64,
        None => 2 * tile.as_number().unwrap_or_default() + 1,
    }
}
