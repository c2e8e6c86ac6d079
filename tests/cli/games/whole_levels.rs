//! Entities, floors and links, in files.

use super::*;

/// Stairs lead from a floor of 3 x 1 to one of 4 x 2, which has two keys on one tile, and lava.
pub const TOWER: &str = r####"{"floors": [["S.."], ["..~.", "###E"]], "entities": [
    {"x": 2, "y": 0, "tags": ["stairs"], "to": {"x": 0, "y": 0, "floor": 1}},
    {"x": 1, "y": 0, "floor": 1, "tags": ["key"]}, {"x": 1, "y": 0, "floor": 1, "tags": ["key", "shiny"]}]}"####;

fn with_tower() -> Folder {
    let folder = with_rows(&[]);
    folder.write("levels/tower.json", TOWER);
    folder
}

#[test]
fn metrics_see_all_floors_and_entities() {
    let folder = with_tower();
    for (metric, options, expected) in [
        ("count:key", "", 2.0),
        ("count:shiny", "", 1.0),
        ("tag:key", "", 1.0 / 11.0),
        ("density", "", 3.0 / 11.0),
        ("regions", "", 1.0),
        ("regions", "--metric-option blocked=lava", 2.0),
        ("connectedness", "--metric-option blocked=lava", 5.0 / 7.0),
        ("longest_path", "", 7.0),
        ("longest_path", "--metric-option moves=8", 6.0),
        ("walk:start:exit", "", 7.0),
        ("walk:start:key", "", 4.0),
    ] {
        let (rows, _) = measured(&folder, &format!("levels --metric {metric} {options} --strict"));
        assert_eq!(crate::run::number(&rows[0], metric), expected, "{metric} {options}");
    }
    assert_eq!(column(&measured(&folder, "levels --metric walk:exit:start").0, "walk:exit:start"), "");
}

#[test]
fn what_sees_only_one_floor_says_so() {
    let folder = with_tower();
    folder.write("levels/other.txt", "S..");
    assert_says(&measured(&folder, "levels --metric visibility").1, "only the first of its 2 floors is measured");
    assert_says(&folder.ok("syntax levels --format json").stderr, "only the first of each is analysed");
    assert_says(&folder.ok("plagiarism levels --format json").stderr, "only the tiles of the first floor");
    assert_says(&folder.ok("list levels").stdout, "Entities, by their tags: 2 key, 1 shiny, 1 stairs");
}

#[test]
fn a_crop_takes_entities_along() {
    let folder = with_tower();
    let (rows, _) =
        measured(&folder, "levels:columns=1..2,transpose=true --metric count:key,count:stairs,walk:key:lava,regions");
    let values = ["count:key", "count:stairs", "walk:key:lava", "regions"].map(|name| column(&rows, name));
    assert_eq!(values, ["2", "1", "1", "2"]);
}

#[test]
fn a_store_sees_that_an_entity_has_moved() {
    let folder = with_tower();
    let steps = || column(&measured(&folder, "levels --metric walk:start:shiny --store store").0, "walk:start:shiny");
    assert_eq!(steps(), "4");
    folder.write(
        "levels/tower.json",
        TOWER.replace(r#"1, "y": 0, "floor": 1, "tags": ["key", "#, r#"3, "y": 0, "floor": 1, "tags": ["key", "#),
    );
    assert_eq!(steps(), "6");
}

#[test]
fn an_entity_outside_its_floor_is_refused_with_its_place() {
    let folder = with_tower();
    folder.write("levels/tower.json", TOWER.replace(r#"{"x": 2, "y": 0"#, r#"{"x": 3, "y": 0"#));
    folder.refuses("measure levels", "levels/tower.json: entity 0 is at (3, 0), outside the 3 x 1 tiles");
}

#[test]
fn a_misspelt_tag_is_refused_or_else_warned_of() {
    with_rows(&["SkE"]).refuses("measure levels --metric count:kye", "has no tag `kye`; did you mean `key`?");
    with_rows(&["SkE"]).refuses("measure levels --metric walk:start", "write walk:FROM:TO");
    let (rows, stderr) = measured(&with_tower(), "levels --metric count:shinny");
    assert_eq!(column(&rows, "count:shinny"), "0");
    assert_says(&stderr, "no level of levels had the tag `shinny`; did you mean `shiny`?");
}
