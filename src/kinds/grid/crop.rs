//! Cutting a piece out of a finished level.

use crate::kinds::Area;
use crate::{Place, Result, TileGrid, bail};

/// Entities stay with their tiles. A link that leads out of the piece leads nowhere.
pub(super) fn crop(level: &TileGrid, Area { x, y, width, height }: Area) -> Result<TileGrid> {
    if level.floor_count() > 1 {
        bail!("it has {} floors, and only a level of one floor can be cut into pieces", level.floor_count());
    }
    let columns = x..x + width;
    let rows = y..y + height;
    let tiles = rows.clone().flat_map(|y| columns.clone().map(move |x| level.tile(x, y)));
    let piece = TileGrid::from_tiles(width, tiles.collect(), level.legend().clone())?;
    let moved = |place: Place| {
        if columns.contains(&place.x) && rows.contains(&place.y) {
            Some(Place::new(place.x - x, place.y - y))
        } else {
            None
        }
    };
    let mut entities = Vec::new();
    for mut entity in level.entities().iter().cloned() {
        if let Some(place) = moved(entity.place) {
            entity.place = place;
            entity.to = entity.to.and_then(moved);
            entities.push(entity);
        }
    }
    piece.with_entities(entities)
}
