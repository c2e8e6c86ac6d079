//! The files of other tools that pcgkit does not read. Each is refused by its name, with the way out.

use std::path::Path;

use serde_json::Value as Json;

use crate::io::paths;

const GODOT: &str = "a Godot scene; run the generator as a worker (`pcgkit init godot`), or save the used cells as CSV";
const UNITY: &str = "a Unity scene or prefab; run the generator as a worker, or save the Tilemap's cells as CSV";
const DONJON: &str =
    "a dungeon from donjon; save its cells as a grid with 0 for rooms and corridors and 1 for the rest";
const MESH: &str = "a mesh; save its heights or its voxels instead";

const BY_EXTENSION: [(&[&str], &str); 17] = [
    (&["tscn", "tres", "escn", "scn"], GODOT),
    (&["unity", "prefab", "asset"], UNITY),
    (&["yy", "gmx"], "a GameMaker room; save its tile layer as CSV"),
    (&["xp"], "a REXPaint image; export it as text with Ctrl-T"),
    (
        &["schem", "schematic", "litematic", "nbt", "mca", "mcstructure"],
        "a Minecraft structure in NBT; save its blocks as an NPY array with 0 for air, and add `:kind=voxels`",
    ),
    (&["obj", "mtl", "fbx", "stl", "ply", "gltf", "glb", "dae", "blend"], MESH),
    (
        &["jpg", "jpeg", "gif", "bmp", "webp", "tga", "pgm", "ppm", "pbm", "ase", "aseprite", "svg"],
        "an image; save it as PNG",
    ),
    (&["tif", "tiff", "exr", "hgt", "ter"], "an image or a height map; save it as a grey PNG of 16 bits, or as NPY"),
    (
        &["pt", "pth", "pkl", "pickle", "h5", "hdf5", "mat", "safetensors"],
        "data in a library's own format; save the array with `np.save`",
    ),
    (&["parquet", "feather", "arrow"], "a binary table; save it as CSV or JSON Lines"),
    (&["gml", "gexf", "net", "g6", "mmd"], "a graph; save it as GraphML, DOT or node-link JSON"),
    (&["tsx", "tsj"], "a Tiled tileset; name the map"),
    (&["wad", "bsp", "vmf"], "a level of polygons; save its floor plan as a PNG with a pixel for each tile"),
    (&["py"], "source code; to run it as a generator, write 'exec:python3 FILE'"),
    (&["js", "mjs", "cjs"], "source code; to run it as a generator, write 'exec:node FILE'"),
    (&["ts", "cs", "gd", "rs", "lua", "c", "cpp"], "source code; to run it as a generator, write 'exec:COMMAND'"),
    (&["ipynb", "html", "toml", "yaml", "yml"], "source code or settings"),
];

/// What the file is, if its extension tells.
pub(crate) fn by_name(file: &Path) -> Option<&'static str> {
    let extension = paths::extension(file);
    BY_EXTENSION.iter().find(|(extensions, _)| extensions.contains(&extension.as_str())).map(|&(_, what)| what)
}

pub(crate) fn by_text(text: &str) -> Option<&'static str> {
    let start = text.trim_start();
    let is_vertex = |line: &str| line.starts_with("v ") && line.split_whitespace().count() >= 4 && line.contains('.');
    if start.starts_with("[gd_scene") || start.starts_with("[gd_resource") {
        Some(GODOT)
    } else if start.starts_with("%YAML") && text.contains("unity3d.com") {
        Some(UNITY)
    } else if start.starts_with("<?xml") || start.starts_with("<!DOCTYPE") {
        Some("XML; a Tiled map needs the extension .tmx, and GraphML .graphml")
    } else if text.contains("\nf ") && text.lines().any(is_vertex) {
        Some(MESH)
    } else if is_donjon_table(text) {
        Some(DONJON)
    } else {
        None
    }
}

/// Its first row is all rock, which is an empty cell, and most filled cells are floor.
fn is_donjon_table(text: &str) -> bool {
    let cells = || text.split(['\t', '\n']).filter(|cell| !cell.is_empty());
    text.starts_with("\t\t\t") && 2 * cells().filter(|&cell| cell == "F").count() > cells().count()
}

pub(crate) fn by_json(document: &Json) -> Option<&'static str> {
    let has = |keys: [&str; 2]| keys.iter().all(|key| document.get(key).is_some());
    if has(["cell_bit", "cells"]) {
        Some(DONJON)
    } else if has(["rects", "doors"]) {
        Some(
            "a plan from Watabou's One Page Dungeon; fill its `rects` into a grid, with 0 for floor and 1 for the rest",
        )
    } else if has(["ogmoVersion", "layers"]) {
        Some(
            "an Ogmo Editor level; save one layer's cells under `data`, with its `gridCellsX` as `width` and `gridCellsY` as `height`",
        )
    } else if has(["tilesetId", "data"]) {
        Some("an RPG Maker map; save its first `width` x `height` values of `data` alone")
    } else {
        None
    }
}
