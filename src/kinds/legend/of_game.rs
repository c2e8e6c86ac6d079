//! The legend that a game brings, for levels in its usual characters.

use pcgkit_metrics::games::{Game, Tags};

use super::{Census, NamedLegend, preset};
use crate::Legend;

/// The game's preset, if that has every tile of `census`.
pub fn usual_legend(game: Option<&dyn Game>, census: &Census) -> Option<NamedLegend> {
    let name = game?.usual_legend()?;
    let legend = preset(name).filter(|legend| census.kinds().all(|tile| legend.tags(tile).is_some()))?;
    Some(NamedLegend::new(name, legend))
}

/// Whether the legend has all the tags that the game needs.
pub fn suits(legend: &Legend, game: &dyn Game) -> bool {
    let mut tags = Tags::default();
    tags.add_legend(legend);
    tags.lacking_for(game).is_empty()
}
