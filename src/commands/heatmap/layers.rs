//! Which tiles of a level count for a map.

use pcgkit_core::bail_option;
use pcgkit_core::grid::BitGrid;
use pcgkit_metrics::games::{self, Rules};

use crate::{Place, Result, Source, TileGrid};

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Layer {
    Tag(String),
    /// The game's winning route, or without a game the level's own `path`.
    Route,
    Unreachable,
}

impl Layer {
    /// A tag of the source's own wins over the two that pcgkit adds.
    pub fn of(tag: &str, source: &Source) -> Result<Self> {
        let Some(metrics) = source.metric_set() else { return Ok(Self::Tag(tag.into())) };
        let Some(hint) = metrics.tags.hint_if_unknown(tag) else { return Ok(Self::Tag(tag.into())) };
        match tag {
            "route" => Ok(Self::Route),
            "unreachable" => Ok(Self::Unreachable),
            _ if metrics.may_bring_new_tags() => Ok(Self::Tag(tag.into())),
            _ => bail_option!("tag", "the legend of {} has no tag `{tag}`{hint}", source.name()),
        }
    }

    /// Its tiles on each floor, unless the level has no answer.
    pub fn tiles(&self, level: &TileGrid, rules: &Rules) -> Option<Vec<BitGrid>> {
        let places = match self {
            Self::Tag(tag) => return Some(level.floors_tagged(tag)),
            Self::Route => games::route(level, rules)?,
            Self::Unreachable => games::unreachable(level, rules)?,
        };
        let mut floors: Vec<BitGrid> =
            level.floors().map(|floor| BitGrid::new(floor.width(), floor.height())).collect();
        for Place { floor, x, y } in places.into_iter().filter(|&place| level.contains(place)) {
            floors[floor].set(x, y, true);
        }
        Some(floors)
    }

    /// Why a level may have no answer.
    pub fn lack(&self, has_game: bool) -> &'static str {
        match self {
            Self::Route if has_game => "are not known to be playable, and so have no route",
            Self::Route => "have no `path`; with --game the route is found",
            _ => "have no start, or their search ran out of its budget",
        }
    }
}
