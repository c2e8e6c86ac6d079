//! What JSON may give a level besides the tiles of one floor.
//!
//! Other tools use these keys too, with other shapes. What does not have the shape at all is left out with a warning.

use pcgkit_core::{Entity, Place, Result, bail};
use serde_json::{Map, Value as Json};

use super::raw::RawLevel;
use crate::io::{Remarks, excerpt, json};
use crate::kinds::product::OwnMarks;

pub const KEYS: [&str; 3] = ["entities", "path", "marks"];

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Additions {
    pub upper_floors: Vec<RawLevel>,
    pub entities: Vec<Entity>,
    pub own: OwnMarks,
}

impl Additions {
    /// Moves each place to where `change` puts it. What has no place then is left out.
    pub fn move_places(&mut self, change: impl Fn(Place) -> Option<Place>) {
        self.entities.retain_mut(|entity| {
            entity.to = entity.to.and_then(&change);
            change(entity.place).map(|place| entity.place = place).is_some()
        });
        for places in [&mut self.own.path, &mut self.own.marks] {
            *places = places.iter().copied().filter_map(&change).collect();
        }
    }
}

pub fn has_any(fields: &Map<String, Json>) -> bool {
    fields.len() > 1 && KEYS.iter().any(|key| fields.contains_key(*key))
}

/// Gives the level the entities, the path and the marks among `fields`.
pub fn add(level: &mut RawLevel, fields: &Map<String, Json>, remarks: &mut Remarks) -> Result<()> {
    if !has_any(fields) {
        return Ok(());
    }
    let entities = entities_in(fields, remarks)?;
    let own = own_marks_in(fields, remarks);
    let is_inside = |place: &&Place| {
        level.floors().nth(place.floor).is_some_and(|floor| place.x < floor.width && place.y < floor.height())
    };
    if let Some(outside) = own.path.iter().chain(&own.marks).find(|place| !is_inside(place)) {
        remarks.warn(format!("{outside} of `path` or `marks` is outside the level, so it is not drawn"));
    }
    if !entities.is_empty() || own != OwnMarks::default() {
        let additions = level.additions.get_or_insert_default();
        additions.entities.extend(entities);
        additions.own = own;
    }
    Ok(())
}

fn entities_in(fields: &Map<String, Json>, remarks: &mut Remarks) -> Result<Vec<Entity>> {
    let Some(value) = json::given(fields, "entities") else { return Ok(Vec::new()) };
    let is_ours = |item: &Json| item.get("tags").is_some() || item.get("to").is_some();
    let Some(items) = value.as_array().filter(|items| items.is_empty() || items.iter().any(is_ours)) else {
        remarks.warn(r#"`entities` is left out, since it is no list such as [{"x": 1, "y": 2, "tags": ["key"]}]"#);
        return Ok(Vec::new());
    };
    let read = |(index, item)| entity(item).map_err(|error| error.context(format_args!("entity {index}")));
    items.iter().enumerate().map(read).collect()
}

fn entity(item: &Json) -> Result<Entity> {
    let given = |key| item.get(key).filter(|value| !value.is_null());
    let tags = match given("tags") {
        Some(Json::Array(tags)) => tags.iter().map(Json::as_str).collect(),
        Some(tag) => tag.as_str().map(|tag| vec![tag]),
        None if given("to").is_some() => Some(Vec::new()),
        None => bail!("it has neither `tags` nor `to`"),
    };
    let Some(tags): Option<Vec<&str>> = tags else { bail!(r#"`tags` must be a list of words, such as ["key"]"#) };
    let entity = Entity::new(place(item)?, &tags);
    match given("to") {
        Some(to) => Ok(entity.leading_to(place(to).map_err(|error| error.context("`to`"))?)),
        None => Ok(entity),
    }
}

/// The `path` and the `marks` among `fields`.
pub fn own_marks_in(fields: &Map<String, Json>, remarks: &mut Remarks) -> OwnMarks {
    let mut places_at = |key| {
        let Some(value) = json::given(fields, key) else { return Vec::new() };
        let read = match value.as_array() {
            Some(items) => items.iter().map(place).collect(),
            None => Err("it is no list of places".into()),
        };
        read.unwrap_or_else(|error| {
            remarks.warn(format!("`{key}` is not drawn: {error}"));
            Vec::new()
        })
    };
    OwnMarks { path: places_at("path"), marks: places_at("marks") }
}

/// `{"x", "y", "floor"}` or `[x, y, floor]`, with or without the floor.
fn place(value: &Json) -> Result<Place> {
    let part = |key: &str, index: usize| {
        let Some(part) = value.get(key).or(value.get(index)).filter(|part| !part.is_null()) else { return Ok(None) };
        match part.as_f64() {
            Some(number) if number.fract() == 0.0 && (0.0..1e9).contains(&number) => Ok(Some(number as usize)),
            _ => bail!("`{key}` is {}, but must be a whole number from 0", excerpt(&part.to_string())),
        }
    };
    let (Some(x), Some(y)) = (part("x", 0)?, part("y", 1)?) else {
        bail!("{} lacks `x` or `y`", excerpt(&value.to_string()));
    };
    Ok(Place::new(x, y).on_floor(part("floor", 2)?.unwrap_or(0)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::io::testing::{assert_refused, assert_says};
    use crate::kinds::grid::formats::json::from_value;

    fn read(fields: &str, remarks: &mut Remarks) -> Result<Additions> {
        let level = from_value(&json::parse(&format!(r#"{{"rows": ["...", "..."], {fields}}}"#))?, remarks)?;
        Ok(level.additions.map(|additions| *additions).unwrap_or_default())
    }

    #[test]
    fn places_are_objects_or_lists_and_a_lone_tag_needs_no_list() {
        let fields = r#""entities": [{"x": 2.0, "y": 1, "tags": "Key", "to": [0, 1], "hp": 3}], "path": [[0, 0], {"x": 1, "y": 0}]"#;
        let additions = read(fields, &mut Remarks::default()).unwrap();
        assert_eq!(additions.entities, [Entity::new(Place::new(2, 1), &["key"]).leading_to(Place::new(0, 1))]);
        assert_eq!(additions.own.path, [Place::new(0, 0), Place::new(1, 0)]);
    }

    #[test]
    fn another_tools_keys_are_left_out_and_a_faulty_entity_is_refused() {
        let remarks = &mut Remarks::default();
        let foreign = read(r#""entities": [{"type": "orc", "x": 1, "y": 1}], "path": "a.txt""#, remarks);
        assert_eq!(foreign, Ok(Additions::default()));
        assert_says(&remarks.warnings, "`entities` is left out");
        assert_says(&remarks.warnings, "`path` is not drawn");
        assert_refused(read(r#""entities": [{"x": -1, "y": 0, "tags": []}]"#, remarks), "entity 0: `x` is `-1`");
        assert_refused(read(r#""entities": [{"x": 1, "y": 0, "to": {"x": 1}}]"#, remarks), "entity 0: `to`:");
    }
}
