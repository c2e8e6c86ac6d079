//! What a Tiled tileset says of its tiles: which collide, and their classes.

use std::collections::BTreeMap;
use std::path::Path;

use pcgkit_core::{Legend, Result};
use serde_json::Value as Json;

use crate::io::xml::{self, Element};
use crate::io::{BaseFolder, Remarks, json, limits, paths};

/// The properties by which games mark a solid tile, each with the value that does so.
const COLLIDING: [(&str, bool); 9] = [
    ("collides", true),
    ("collide", true),
    ("collidable", true),
    ("collision", true),
    ("solid", true),
    ("blocked", true),
    ("wall", true),
    ("walkable", false),
    ("passable", false),
];

/// The tags of each tile that has any, by its id within the tileset.
pub type TileTags = BTreeMap<u64, Vec<String>>;

/// A property decides, and without one a shape in the collision editor does.
fn tags<'a>(
    class: Option<&str>,
    has_shape: bool,
    mut properties: impl Iterator<Item = (&'a str, String)>,
) -> Vec<String> {
    let by_property = properties.find_map(|(name, value)| {
        let (_, when) = COLLIDING.iter().find(|(own, _)| own.eq_ignore_ascii_case(name))?;
        Some(["true", "1"].contains(&value.to_lowercase().as_str()) == *when)
    });
    let solid = if by_property.unwrap_or(has_shape) { Some(Legend::SOLID.into()) } else { None };
    class.filter(|class| !class.is_empty()).map(str::to_lowercase).into_iter().chain(solid).collect()
}

pub fn from_xml(tileset: &Element) -> TileTags {
    let of_tile = |tile: &Element| {
        let properties = tile.children_called("properties").flat_map(|list| &list.children);
        let properties =
            properties.filter_map(|property| Some((property.attribute("name")?, property.attribute("value")?.into())));
        let class = tile.attribute("type").or(tile.attribute("class"));
        Some((tile.attribute("id")?.parse().ok()?, tags(class, tile.find("object").is_some(), properties)))
    };
    tileset.children_called("tile").filter_map(of_tile).collect()
}

pub fn from_json(tileset: &Json) -> TileTags {
    let of_tile = |tile: &Json| {
        let properties = tile["properties"].as_array().into_iter().flatten();
        let properties =
            properties.filter_map(|property| Some((property["name"].as_str()?, json::plain_text(&property["value"]))));
        let class = tile["type"].as_str().or(tile["class"].as_str());
        Some((tile["id"].as_u64()?, tags(class, tile["objectgroup"]["objects"][0].is_object(), properties)))
    };
    // Before version 1.2, Tiled kept the properties apart.
    let of_old = |(id, properties): (&String, &Json)| {
        let properties = properties.as_object()?.iter().map(|(name, value)| (name.as_str(), json::plain_text(value)));
        Some((id.parse().ok()?, tags(None, false, properties)))
    };
    let old = tileset["tileproperties"].as_object().into_iter().flatten().filter_map(of_old);
    tileset["tiles"].as_array().into_iter().flatten().filter_map(of_tile).chain(old).collect()
}

/// A map can be read without its tilesets, so a missing one says nothing.
pub fn from_file(path: &Path, base: &BaseFolder, remarks: &mut Remarks) -> TileTags {
    if !base.is_file(path) {
        return TileTags::new();
    }
    let read = |text: String| -> Result<TileTags> {
        Ok(if ["tsx", "xml"].contains(&paths::extension(path).as_str()) {
            from_xml(&xml::parse(&text)?)
        } else {
            from_json(&json::parse(&text)?)
        })
    };
    base.read_text(path, limits::DOCUMENT_BYTES, remarks).and_then(read).unwrap_or_else(|error| {
        remarks.warn(format!("its tileset {} is passed over: {error}", path.display()));
        TileTags::new()
    })
}
