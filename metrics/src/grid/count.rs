//! How many things have a tag.

use pcgkit::{Metric, MetricSpec, Result, Shared, TileGrid};

/// The metrics `count:TAG`.
#[derive(Debug, Clone)]
pub struct TagCount {
    name: String,
    tag: String,
}

impl TagCount {
    /// The metric of this name, if that is `count:` and a tag.
    pub fn named(name: &str) -> Option<Self> {
        let tag = name.strip_prefix("count:").filter(|tag| !tag.is_empty())?;
        Some(Self { name: name.into(), tag: tag.to_lowercase() })
    }

    /// The tag that it counts.
    pub fn tag(&self) -> &str {
        &self.tag
    }
}

impl Metric for TagCount {
    type Input = TileGrid;

    fn spec(&self) -> MetricSpec {
        let definition = format!("Number of tiles and entities that have the tag `{}`.", self.tag);
        MetricSpec::new(&self.name, definition).at_least(0.0).on_request()
    }

    fn measure(&self, level: &TileGrid, _: &mut Shared) -> Result<Option<f64>> {
        let mut in_legend = level.legend().iter().flat_map(|(_, tags)| tags);
        let tiles = match in_legend.find(|tag| tag.eq_ignore_ascii_case(&self.tag)) {
            Some(tag) => level.floors().map(|floor| floor.tiles_tagged(tag).count_ones()).sum(),
            None => 0,
        };
        let entities = level.entities().iter().filter(|entity| entity.has_tag(&self.tag)).count();
        Ok(Some((tiles + entities) as f64))
    }
}

#[cfg(test)]
mod tests {
    use pcgkit::{Entity, Place};

    use super::*;
    use crate::walk::testing::level;

    #[test]
    fn each_entity_counts_and_a_tag_matches_whole() {
        let key = Entity::new(Place::new(0, 0), &["key"]);
        let entities = vec![key.clone(), key, Entity::new(Place::new(0, 0), &["solid"])];
        let floors = TileGrid::from_floors(vec![level(&["#kr"]), level(&["kk"])]).unwrap();
        let level = floors.with_entities(entities).unwrap();
        let count = |name| TagCount::named(name).unwrap().measure(&level, &mut Shared::default()).unwrap().unwrap();
        assert_eq!(["count:key", "count:Key.Red", "count:solid", "count:exit"].map(count), [5.0, 1.0, 2.0, 0.0]);
    }
}
