//! What makes a grid a whole level: further floors, entities, and a user's own marks.

use super::{BitGrid, Entity, Legend, Place, TileGrid};
use crate::{Result, bail};

/// Most grids have none of this, and pay only for a pointer.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(super) struct Additions {
    /// Floors 1 and up, which have no additions of their own.
    upper_floors: Vec<TileGrid>,
    entities: Vec<Entity>,
    path: Vec<Place>,
    marks: Vec<Place>,
}

impl TileGrid {
    /// A level of several floors, which may differ in size but must have one legend.
    ///
    /// The methods that take no floor, such as [`Self::width`] and [`Self::tile`], are about floor 0.
    pub fn from_floors(mut floors: Vec<Self>) -> Result<Self> {
        if floors.is_empty() {
            bail!("a level needs at least one floor");
        }
        if floors.iter().any(|floor| floor.additions.is_some()) {
            bail!("give entities, a path and marks to the whole level, once it has its floors");
        }
        let mut level = floors.remove(0);
        if floors.iter().any(|floor| floor.legend() != level.legend()) {
            bail!("the floors of a level must have one legend");
        }
        if !floors.is_empty() {
            level.additions_mut().upper_floors = floors;
        }
        Ok(level)
    }

    /// Adds entities. One that is tagged `solid` makes its tile solid.
    pub fn with_entities(mut self, entities: Vec<Entity>) -> Result<Self> {
        for (index, entity) in entities.iter().enumerate() {
            if let Some(fault) = self.fault_of(entity.place) {
                bail!("entity {index} is at {fault}");
            }
            if let Some(fault) = entity.to.and_then(|to| self.fault_of(to)) {
                bail!("entity {index} leads to {fault}");
            }
        }
        for Entity { place, .. } in entities.iter().filter(|entity| entity.has_tag(Legend::SOLID)) {
            let floor = match place.floor {
                0 => &mut self,
                upper => &mut self.additions_mut().upper_floors[upper - 1],
            };
            floor.keep_kinds();
            floor.solid.set(place.x, place.y, true);
        }
        if !entities.is_empty() {
            self.additions_mut().entities.extend(entities);
        }
        Ok(self)
    }

    /// Adds a route of your own, which pictures show. Places outside the level are not drawn.
    #[must_use]
    pub fn with_path(mut self, path: Vec<Place>) -> Self {
        if !path.is_empty() {
            self.additions_mut().path = path;
        }
        self
    }

    /// Adds tiles for pictures to point out.
    #[must_use]
    pub fn with_marks(mut self, marks: Vec<Place>) -> Self {
        if !marks.is_empty() {
            self.additions_mut().marks = marks;
        }
        self
    }

    /// Each floor, from floor 0, which is the level itself.
    #[inline]
    pub fn floors(&self) -> impl Iterator<Item = &Self> + Clone {
        std::iter::once(self).chain(self.upper_floors())
    }

    /// The number of floors.
    #[inline]
    pub fn floor_count(&self) -> usize {
        1 + self.upper_floors().len()
    }

    /// The entities of all floors.
    #[inline]
    pub fn entities(&self) -> &[Entity] {
        self.additions.as_ref().map_or(&[], |additions| &additions.entities)
    }

    /// What [`Self::with_path`] gave it.
    pub fn path(&self) -> &[Place] {
        self.additions.as_ref().map_or(&[], |additions| &additions.path)
    }

    /// What [`Self::with_marks`] gave it.
    pub fn marks(&self) -> &[Place] {
        self.additions.as_ref().map_or(&[], |additions| &additions.marks)
    }

    /// Whether it is one floor without entities, so that its tiles say all.
    #[doc(hidden)]
    #[inline]
    pub fn is_only_tiles(&self) -> bool {
        self.upper_floors().is_empty() && self.entities().is_empty()
    }

    /// Whether the place lies inside it.
    #[doc(hidden)]
    pub fn contains(&self, place: Place) -> bool {
        self.floor(place.floor).is_some_and(|floor| place.x < floor.width() && place.y < floor.height())
    }

    /// For each floor, the tiles that have a tag, themselves or through an entity.
    #[doc(hidden)]
    pub fn floors_tagged(&self, tag: &str) -> Vec<BitGrid> {
        let mut floors: Vec<BitGrid> = self.floors().map(|floor| floor.tiles_tagged(tag)).collect();
        for Entity { place, .. } in self.entities().iter().filter(|entity| entity.has_tag(tag)) {
            floors[place.floor].set(place.x, place.y, true);
        }
        floors
    }

    #[doc(hidden)]
    pub fn floor(&self, floor: usize) -> Option<&Self> {
        match floor {
            0 => Some(self),
            upper => self.upper_floors().get(upper - 1),
        }
    }

    #[inline]
    fn upper_floors(&self) -> &[Self] {
        self.additions.as_ref().map_or(&[], |additions| &additions.upper_floors)
    }

    fn additions_mut(&mut self) -> &mut Additions {
        self.additions.get_or_insert_default()
    }

    /// The place with why it is outside the level, if it is.
    fn fault_of(&self, place: Place) -> Option<String> {
        let Some(floor) = self.floor(place.floor) else {
            return Some(format!("{place}, but the level's last floor is {}", self.floor_count() - 1));
        };
        if self.contains(place) {
            return None;
        }
        Some(format!("{place}, outside the {} x {} tiles, which are counted from 0", floor.width(), floor.height()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn two_floors() -> TileGrid {
        TileGrid::from_floors(vec![TileGrid::new(3, 2), TileGrid::new(5, 1)]).unwrap()
    }

    #[test]
    fn an_entity_gives_its_tags_to_its_tile() {
        let boulder = Entity::new(Place::new(4, 0).on_floor(1), &["Solid", "boulder"]);
        let level = two_floors().with_entities(vec![boulder]).unwrap();
        assert!(level.floor(1).unwrap().is_solid(4, 0));
        let counts: Vec<usize> = level.floors_tagged("boulder").iter().map(BitGrid::count_ones).collect();
        assert_eq!(counts, [0, 1]);
    }

    #[test]
    fn an_entity_outside_the_level_is_named() {
        let error = |entity| two_floors().with_entities(vec![entity]).unwrap_err().to_string();
        assert!(error(Entity::new(Place::new(4, 0), &[])).starts_with("entity 0 is at (4, 0), outside the 3 x 2"));
        let stairs = Entity::new(Place::new(0, 0), &[]).leading_to(Place::new(0, 0).on_floor(2));
        assert_eq!(error(stairs), "entity 0 leads to (0, 0) on floor 2, but the level's last floor is 1");
    }
}
