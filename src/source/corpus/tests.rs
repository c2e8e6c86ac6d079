//! Whole folders, as users have them.

use super::gather;
use crate::io::testing::{Folder, assert_refused, assert_says};
use crate::kinds::downcast;
use crate::kinds::files::{Collection, CorpusOptions};
use crate::{Result, TileGrid};

const LEGEND: &str = r#"{"tiles": {"X": ["solid"], "-": ["empty"], "E": ["enemy"]}}"#;

fn read(folder: &Folder, path: &str, settings: &[(&str, &str)]) -> Result<Collection> {
    let settings = settings.iter().map(|&(name, value)| (name.into(), value.into())).collect();
    let mut levels = Collection::default();
    gather(&folder.at(path), &CorpusOptions { settings, ..CorpusOptions::default() }, &mut levels)?;
    Ok(levels)
}

fn grids(levels: &Collection) -> Vec<&TileGrid> {
    levels.items.iter().map(|item| downcast(&*item.content).unwrap()).collect()
}

fn solid_counts(levels: &Collection) -> Vec<usize> {
    grids(levels).iter().map(|grid| grid.bits().count_ones()).collect()
}

#[test]
fn a_folder_is_read_in_natural_order_and_the_rest_is_named() {
    let folder = Folder::with(&[
        ("set/l10.txt", "###"),
        ("set/l2.csv", "1,1,0"),
        ("set/l1.json", "[[1, 0, 0]]"),
        ("set/l10_Annotated_Path.txt", "#x#"),
        ("set/README.txt", "Some levels."),
        ("set/.l3.txt", "..."),
        ("set/scores.csv", "id,fun\nl1,3"),
        ("set/make.py", "print()"),
        ("set/old/l1.txt", "..."),
    ]);
    let levels = read(&folder, "set", &[]).unwrap();
    assert_eq!(levels.ids(), ["l1", "l2", "l10"]);
    assert_eq!(solid_counts(&levels), [1, 2, 3]);
    assert_eq!(levels.remarks.warnings, [""; 0]);
    for skipped in
        ["Path.txt (an annotated", "README.txt (doc", ".l3.txt (hidden)", "scores.csv (a table)", "make.py", "old (a"]
    {
        assert_says(&levels.remarks.notices, skipped);
    }
    assert_eq!(read(&folder, "set/l1*.txt", &[]).unwrap().ids(), ["l10"]);
}

#[test]
fn a_folder_of_folders_gives_each_its_own_legend() {
    let folder = Folder::with(&[
        ("all/a/legend.json", LEGEND),
        ("all/a/Processed/1.txt", "XX#"),
        ("all/a/Paths/1.txt", "XXx"),
        ("all/b/1.txt", "#.."),
    ]);
    let levels = read(&folder, "all", &[]).unwrap();
    assert_eq!(levels.ids(), ["Processed/1", "b/1"]);
    assert_eq!(solid_counts(&levels), [2, 1]);
}

#[test]
fn a_legend_above_is_announced_and_what_it_lacks_is_counted() {
    let folder = Folder::with(&[
        ("game/game.json", LEGEND),
        ("game/graph.json", r#"{"nodes": {}}"#),
        ("game/torn.json", r#"{"tiles": {"X": }}"#),
        ("game/levels/1.txt", "--\nXX"),
        ("game/levels/2.txt", "---\nX-B\nBBB"),
    ]);
    let levels = read(&folder, "game/levels", &[]).unwrap();
    assert_eq!(solid_counts(&levels), [2, 1]);
    assert_says(&levels.remarks.notices, &format!("using the legend {}", folder.at("game/game.json").display()));
    assert_says(&levels.remarks.notices, "graph.json (JSON without `tiles`");
    assert_says(&levels.remarks.warnings, "torn.json, which looks like a legend: line 1");
    assert_says(&levels.remarks.warnings, "`B` is not in the legend");
    assert_says(&levels.remarks.warnings, "(4 tiles, first at row 1, column 2 of ");
    assert_eq!(solid_counts(&read(&folder, "game/levels", &[("solid", "B")]).unwrap()), [0, 4]);
}

#[test]
fn two_different_legends_are_not_chosen_between() {
    let folder =
        Folder::with(&[("a/1.txt", "X-"), ("a/one.json", LEGEND), ("a/two.json", r#"{"tiles": {"-": ["solid"]}}"#)]);
    assert_refused(read(&folder, "a", &[]), "several legends");
}

#[test]
fn levels_without_a_legend_are_read_but_cannot_be_folded() {
    let folder = Folder::with(&[("a/1.txt", "--\nXX")]);
    let levels = read(&folder, "a", &[]).unwrap();
    assert_eq!(grids(&levels)[0].to_string(), "--\nXX\n");
    assert!(levels.missing_legend.unwrap().to_string().contains("--legend vglc-smb or --legend mario-ai"));
    assert_refused(read(&folder, "a", &[("fold", "true")]), "no legend says");
    assert_refused(read(&folder, "a", &[("legend", "mario")]), "did you mean `mario-ai`?");
}

#[test]
fn short_rows_are_padded_with_the_open_tile() {
    let folder = Folder::with(&[("a/1.txt", "EEE\nX\n-XX"), ("b/1.txt", " #\n#..#\n")]);
    let levels = read(&folder, "a", &[("legend", "vglc-smb")]).unwrap();
    assert_eq!(grids(&levels)[0].to_string(), "EEE\nX--\n-XX\n");
    assert_says(&levels.remarks.warnings, "1.txt: rows differ in length (line 2");
    assert_eq!(grids(&read(&folder, "b", &[]).unwrap())[0].to_string(), " #  \n#..#\n");
}

#[test]
fn cropping_and_folding_make_two_alphabets_equal() {
    let folder = Folder::with(&[("a/1.txt", "-oE\nX<>"), ("b/1.txt", "---\n|og\n#tt\nXXX")]);
    let first = read(&folder, "a", &[("legend", "vglc-smb"), ("fold", "true"), ("rows", "0..5")]).unwrap();
    let second = read(&folder, "b", &[("legend", "mario-ai"), ("fold", "true"), ("rows", "1..2")]).unwrap();
    assert_eq!(grids(&first)[0], grids(&second)[0]);
    assert_says(&first.remarks.warnings, "the crop reaches past the edge of 1 level");
}

#[test]
fn a_damaged_level_stops_the_run_and_a_folder_without_levels_says_what_it_has() {
    let folder = Folder::with(&[("a/1.json", "[[0]]"), ("a/2.json", "[[0]"), ("b/README.md", ""), ("c/1.txt", "#")]);
    assert_refused(read(&folder, "a", &[]), "2.json: line 1, character 4 is not valid JSON");
    assert_refused(read(&folder, "b", &[]), "README.md (documentation)");
    assert_refused(read(&folder, "c", &[("layer", "Walls")]), "is for Tiled maps");
}

/// An LDtk project whose one level has each of the values 0 to 3. Value 1 is in the group of this name.
fn project(group: &str) -> String {
    let values = r#"[{"value": 3, "identifier": "Water", "groupUid": 0}, {"value": 2, "identifier": null},
        {"value": 1, "identifier": "dirt", "groupUid": 1}]"#;
    let groups = format!(r#"[{{"uid": 1, "identifier": "{group}"}}]"#);
    let layer = r#"{"__type": "IntGrid", "layerDefUid": 7, "__cWid": 4, "__cHei": 1, "intGridCsv": [0, 1, 2, 3]}"#;
    format!(
        r#"{{"defs": {{"layers": [{{"uid": 7, "intGridValues": {values}, "intGridValuesGroups": {groups}}}]}},
        "levels": [{{"layerInstances": [{layer}]}}]}}"#
    )
}

#[test]
fn the_names_of_ldtk_values_are_tags_unless_a_legend_is_given() {
    let folder = Folder::with(&[("a/1.ldtk", &project("Walls")), ("a/2.ldtk", &project("soil"))]);
    let tags = |path: &str, settings: &[(&str, &str)]| {
        let legend = grids(&read(&folder, path, settings).unwrap())[0].legend().clone();
        ['1', '2', '3'].map(|tile| legend.tags(tile.into()).unwrap_or_default().join(" "))
    };
    assert_eq!(tags("a/1.ldtk", &[]), ["solid dirt walls", "passable", "passable water"]);
    assert_says(&read(&folder, "a/1.ldtk", &[]).unwrap().remarks.warnings, "are solid, and not `2`, `3` (water)");
    assert_eq!(tags("a/2.ldtk", &[]), ["solid dirt soil", "solid", "solid water"]);
    assert_eq!(tags("a/1.ldtk", &[("solid", "3")]), ["passable dirt walls", "passable", "solid water"]);
    assert_eq!(tags("a/1.ldtk", &[("legend", "binary")]), ["solid", "", ""]);
    assert_eq!(tags("a", &[]), ["solid"; 3]);
}

#[test]
fn maps_that_number_their_tiles_differently_are_warned_of() {
    let layer = r#"<layer width="2" height="1"><data encoding="csv">0,1</data></layer>"#;
    let map = |tilesets: &str| format!("<map>{tilesets}{layer}</map>");
    let in_json = r#"{"tilesets": [{"firstgid": 1, "source": "../cave.tsj"}, {"firstgid": 9, "name": "town"}],
        "layers": [{"type": "tilelayer", "width": 2, "height": 1, "data": [0, 1]}]}"#;
    let folder =
        Folder::with(&[("a/1.tmx", &map(r#"<tileset firstgid="1" source="cave.tsx"/>"#)), ("a/2.tmj", in_json)]);
    assert_eq!(read(&folder, "a", &[]).unwrap().remarks.warnings, [""; 0]);
    folder.write("a/3.tmx", map(r#"<tileset firstgid="1" name="town"/>"#));
    assert_says(&read(&folder, "a", &[]).unwrap().remarks.warnings, "3.tmx has other tilesets");
}
