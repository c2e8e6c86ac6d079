//! The IntGrid layers of LDtk projects.

use pcgkit_core::{Result, Tile, bail};
use serde_json::Value;

use super::{Request, choose_layer};
use crate::source::files::{Remarks, excerpt, json, limits, paths, read_text};
use crate::source::legend::Alphabet;
use crate::source::levels::raw::RawLevel;

/// Whether a JSON document is an LDtk project, or one of its levels saved separately.
pub fn is_project(document: &Value) -> bool {
    let has_layers = |level: &Value| level.get("layerInstances").is_some();
    has_layers(document) || has_layers(&document["levels"][0]) || has_layers(&document["worlds"][0]["levels"][0])
}

/// One IntGrid layer of every level, in every world.
pub fn levels(document: &Value, request: &Request, remarks: &mut Remarks) -> Result<Vec<RawLevel>> {
    if document.get("layerInstances").is_some() {
        return Ok(vec![int_grid(document, request.layer)?]);
    }
    let worlds = std::iter::once(document).chain(items(&document["worlds"]));
    let (mut levels, mut tiles) = (Vec::new(), 0);
    for level in worlds.flat_map(|world| items(&world["levels"])) {
        let name = level["identifier"].as_str();
        let grid = match level["externalRelPath"].as_str().filter(|_| level["layerInstances"].is_null()) {
            None => int_grid(level, request.layer),
            Some(relative) => {
                let path = paths::folder_of(request.path).join(relative);
                let text = read_text(&path, limits::DOCUMENT_BYTES, remarks);
                text.and_then(|text| int_grid(&json::parse(&text)?, request.layer))
                    .map_err(|error| error.context(path.display()))
            }
        };
        let grid = grid.map_err(|error| error.context(format_args!("level {}", excerpt(name.unwrap_or_default()))))?;
        tiles += grid.tiles.len();
        limits::check_corpus(tiles)?;
        levels.push(grid.named(name.map(str::to_owned)));
    }
    Ok(levels)
}

fn items(array: &Value) -> impl Iterator<Item = &Value> {
    array.as_array().into_iter().flatten()
}

fn int_grid(level: &Value, wanted: Option<&str>) -> Result<RawLevel> {
    let layers: Vec<&Value> = items(&level["layerInstances"]).filter(|layer| layer["__type"] == "IntGrid").collect();
    let names: Vec<&str> = layers.iter().map(|layer| layer["__identifier"].as_str().unwrap_or_default()).collect();
    let layer = layers[choose_layer(&names, wanted, "IntGrid")?];
    let size = |key: &str| usize::try_from(layer[key].as_u64()?).ok();
    let (Some(width), Some(height), Some(values)) = (size("__cWid"), size("__cHei"), layer["intGridCsv"].as_array())
    else {
        bail!("its layer lacks `__cWid`, `__cHei` or `intGridCsv`; save the project with LDtk 0.8 or later");
    };
    if values.len() != limits::level_area(width, height)? {
        bail!("its layer is {width} by {height} tiles, but `intGridCsv` has {} values", values.len());
    }
    let tile = |value: &Value| {
        let tile = value.as_i64().and_then(Tile::from_number);
        tile.ok_or_else(|| format!("{} is not an IntGrid value", excerpt(&value.to_string())).into())
    };
    Ok(RawLevel::new(Alphabet::Numbers, width, values.iter().map(tile).collect::<Result<_>>()?))
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use proptest::prelude::*;

    use super::*;
    use crate::source::files::testing::{Folder, assert_refused, damaged_text, seeded};

    const LEVEL: &str = r#"{"identifier": "Hall", "layerInstances": [{"__type": "Entities", "__identifier": "Things"},
        {"__type": "IntGrid", "__identifier": "Walls", "__cWid": 3, "__cHei": 2, "intGridCsv": [1, 0, 2, 1, 1, 1]}]}"#;

    fn read(text: &str, path: &Path) -> Result<Vec<RawLevel>> {
        levels(&json::parse(text)?, &Request { path, layer: None, is_levels: false }, &mut Remarks::default())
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

    proptest! {
        #![proptest_config(seeded())]
        #[test]
        fn reading_never_panics(text in damaged_text(&format!(r#"{{"levels": [{LEVEL}]}}"#))) {
            prop_assert!(read(&text, Path::new("")).iter().flatten().all(RawLevel::is_rectangle));
        }
    }
}
