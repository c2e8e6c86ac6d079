//! The IntGrid layers of LDtk projects.

use std::collections::HashMap;
use std::sync::Arc;

use pcgkit_core::{Result, Tile, bail};
use serde_json::Value;

use super::{Request, choose_layer};
use crate::io::{Remarks, excerpt, in_file, json, limits, paths};
use crate::kinds::grid::numbering::Numbering;
use crate::kinds::grid::raw::RawLevel;
use crate::kinds::legend::Alphabet;

/// By the `uid` of a layer's definition.
type Numberings = HashMap<u64, Arc<Numbering>>;

/// Whether a JSON document is an LDtk project, or one of its levels saved separately.
pub fn is_project(document: &Value) -> bool {
    let has_layers = |level: &Value| level.get("layerInstances").is_some();
    has_layers(document) || has_layers(&document["levels"][0]) || has_layers(&document["worlds"][0]["levels"][0])
}

/// One IntGrid layer of every level, in every world.
pub fn levels(document: &Value, request: &Request, remarks: &mut Remarks) -> Result<Vec<RawLevel>> {
    let definitions = items(&document["defs"]["layers"]);
    let numberings: Numberings = definitions.filter_map(|layer| Some((layer["uid"].as_u64()?, names(layer)))).collect();
    let read = |level: &Value| int_grid(level, request.layer, &numberings);
    if document.get("layerInstances").is_some() {
        return Ok(vec![read(document)?]);
    }
    let has_worlds = items(&document["worlds"]).count() > 1;
    let worlds = std::iter::once(document).chain(items(&document["worlds"]));
    let mut levels = Vec::new();
    let mut tiles = 0;
    for (world, level) in worlds.flat_map(|world| items(&world["levels"]).map(move |level| (world, level))) {
        // A level's identifier is unique only within its world.
        let name = level["identifier"].as_str().map(|name| match world["identifier"].as_str() {
            Some(world) if has_worlds => format!("{world}/{name}"),
            _ => name.into(),
        });
        let grid = match level["externalRelPath"].as_str() {
            Some(relative) if level["layerInstances"].is_null() => {
                let path = paths::folder_of(request.path).join(relative);
                let text = request.base.read_text(&path, limits::DOCUMENT_BYTES, remarks);
                text.and_then(|text| read(&json::parse(&text)?)).map_err(|error| in_file(error, &path))
            }
            _ => read(level),
        };
        let place = || format!("level {}", excerpt(name.as_deref().unwrap_or_default()));
        let grid = grid.map_err(|error| error.context(place()))?;
        tiles += grid.tiles.len();
        limits::check_corpus(tiles)?;
        levels.push(grid.named(name));
    }
    Ok(levels)
}

fn items(array: &Value) -> impl Iterator<Item = &Value> {
    array.as_array().into_iter().flatten()
}

/// What a layer's definition calls its values and their groups. The order of the values means nothing.
fn names(definition: &Value) -> Arc<Numbering> {
    let named = |value: &Value| {
        let group = items(&definition["intGridValuesGroups"]).find(|group| group["uid"] == value["groupUid"]);
        let names = [value].into_iter().chain(group).filter_map(|item| item["identifier"].as_str());
        let names: Vec<String> = names.map(|name| name.trim().to_lowercase()).filter(|name| !name.is_empty()).collect();
        Some((Tile::from_number(value["value"].as_i64()?)?, names)).filter(|(_, names)| !names.is_empty())
    };
    Arc::new(Numbering {
        names: items(&definition["intGridValues"]).filter_map(named).collect(),
        ..Numbering::default()
    })
}

fn int_grid(level: &Value, wanted: Option<&str>, numberings: &Numberings) -> Result<RawLevel> {
    let layers: Vec<&Value> = items(&level["layerInstances"]).filter(|layer| layer["__type"] == "IntGrid").collect();
    let names: Vec<&str> = layers.iter().map(|layer| layer["__identifier"].as_str().unwrap_or_default()).collect();
    let layer = layers[choose_layer(&names, wanted, "IntGrid")?];
    let size = |key: &str| {
        let size = layer[key].as_u64().and_then(|size| usize::try_from(size).ok());
        size.ok_or_else(|| format!("its layer's `{key}` cannot be {}", excerpt(&layer[key].to_string())))
    };
    let (width, height) = (size("__cWid")?, size("__cHei")?);
    let Some(values) = layer["intGridCsv"].as_array() else {
        bail!("its layer lacks the list `intGridCsv`; save the project with LDtk 0.8 or later");
    };
    if values.len() != limits::level_area(width, height)? {
        bail!("its layer is {width} by {height} tiles, but `intGridCsv` has {} values", values.len());
    }
    let tile = |value: &Value| {
        let tile = value.as_i64().and_then(Tile::from_number);
        tile.ok_or_else(|| format!("{} is not an IntGrid value", excerpt(&value.to_string())).into())
    };
    let grid = RawLevel::new(Alphabet::Numbers, width, values.iter().map(tile).collect::<Result<_>>()?);
    let numbering = layer["layerDefUid"].as_u64().and_then(|uid| numberings.get(&uid).cloned());
    Ok(RawLevel { is_layer: true, numbering, ..grid })
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use proptest::prelude::*;

    use super::*;
    use crate::io::testing::{Folder, assert_refused, damaged_text, seeded};

    const LEVEL: &str = r#"{"identifier": "Hall", "layerInstances": [{"__type": "Entities", "__identifier": "Things"},
        {"__type": "IntGrid", "__identifier": "Walls", "__cWid": 3, "__cHei": 2, "intGridCsv": [1, 0, 2, 1, 1, 1]}]}"#;

    fn read(text: &str, path: &Path) -> Result<Vec<RawLevel>> {
        levels(
            &json::parse(text)?,
            &Request {
                path,
                base: &Default::default(),
                layer: None,
                arrays: &Default::default(),
                is_levels: false,
                progress: &Default::default(),
            },
            &mut Remarks::default(),
        )
    }

    #[test]
    fn levels_are_found_inline_in_worlds_and_in_files_of_their_own() {
        let folder = Folder::with(&[("game/Hall.ldtkl", LEVEL)]);
        let external = r#"{"identifier": "Hall", "layerInstances": null, "externalRelPath": "game/Hall.ldtkl"}"#;
        let projects = [
            format!(r#"{{"levels": [{LEVEL}]}}"#),
            format!(r#"{{"levels": [], "worlds": [{{"levels": [{LEVEL}]}}]}}"#),
            format!(r#"{{"levels": [{external}]}}"#),
        ];
        for project in &projects {
            assert!(is_project(&json::parse(project).unwrap()));
            let [level] = &read(project, &folder.at("game.ldtk")).unwrap()[..] else { panic!("{project}") };
            assert_eq!((level.name.as_deref(), level.sketch().as_str()), (Some("Hall"), "1 0 2/1 1 1"));
        }
        assert_refused(read(&projects[2], &folder.at("moved/game.ldtk")), "Hall.ldtkl: there is no such file");
    }

    #[test]
    fn levels_of_several_worlds_are_named_after_their_world() {
        let world = |name| format!(r#"{{"identifier": "{name}", "levels": [{LEVEL}]}}"#);
        let levels = read(&format!(r#"{{"worlds": [{}, {}]}}"#, world("Day"), world("Night")), Path::new("")).unwrap();
        assert_eq!(Vec::from_iter(levels.into_iter().filter_map(|level| level.name)), ["Day/Hall", "Night/Hall"]);
        assert_refused(read(&LEVEL.replace("3,", "\"3\","), Path::new("")), "its layer's `__cWid` cannot be");
    }

    proptest! {
        #![proptest_config(seeded())]
        #[test]
        fn reading_never_panics(text in damaged_text(&format!(r#"{{"levels": [{LEVEL}]}}"#))) {
            prop_assert!(read(&text, Path::new("")).iter().flatten().all(RawLevel::is_rectangle));
        }
    }
}
