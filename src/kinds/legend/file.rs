//! Legends in the JSON of the Video Game Level Corpus: `{"tiles": {"X": ["solid", "ground"]}}`.

use std::path::Path;

use pcgkit_core::{Legend, Result, Tile, bail, suggest, words};
use pcgkit_metrics::games;
use serde_json::{Value, json};

use super::{NamedLegend, spelling};
use crate::io::inputs::Role;
use crate::io::{BaseFolder, Remarks, excerpt, json, limits};

/// What pcgkit adds to the legends that it writes. Other people's have neither.
const FORMAT: &str = "pcgkit-legend";
const VERSION: u32 = 1;

/// Some of the corpus's legends use these for `passable`.
const PASSABLE_SYNONYMS: [&str; 2] = ["walkable", "floor"];

/// The legend in a file. The caller puts the file's name in front of an error.
pub fn read(path: &Path, base: &BaseFolder, remarks: &mut Remarks) -> Result<NamedLegend> {
    let mut own = Remarks::default();
    let document = json::parse(&base.reading(Role::Legend).read_text(path, limits::LEGEND_BYTES, &mut own)?)?;
    remarks.append_at(path.display(), own);
    if !is_legend(&document) {
        bail!(r#"it has no `tiles` object; a legend looks like {{"tiles": {{"X": ["solid"], "-": []}}}}"#);
    }
    named(&document, path.display().to_string(), remarks)
}

/// The legend in a document, with its game.
pub fn named(document: &Value, name: String, remarks: &mut Remarks) -> Result<NamedLegend> {
    let mut own = Remarks::default();
    let game = json::field(document, "game").and_then(|value| game_in(value, &mut own));
    let mut legend = from_json(document)?;
    let void: Vec<(Tile, Vec<String>)> =
        legend.iter().filter(|(_, tags)| is_void(tags)).map(|(tile, tags)| (tile, tags.into())).collect();
    for (tile, tags) in void {
        own.note(format!(
            "{} is taken as solid, since it is {} and not passable",
            spelling::show(tile),
            words::list(&tags)
        ));
        legend = legend.with(tile, &Vec::from_iter(tags.iter().map(String::as_str).chain([Legend::SOLID])));
    }
    remarks.append_at(&name, own);
    Ok(NamedLegend { game, ..NamedLegend::new(name, legend) })
}

/// Whether the tags put a tile outside the level. An empty void may be the air of a pit.
fn is_void(tags: &[String]) -> bool {
    let has = |word: &str| tags.iter().any(|tag| tag.replace(['-', '_'], " ") == word);
    (has("out of bounds") || (has("void") && !has("empty"))) && !has("passable") && !has(Legend::SOLID)
}

/// The game that the value of a key `game` names. People also put their own game's title there, which is no error.
pub fn game_in(value: &Value, remarks: &mut Remarks) -> Option<&'static str> {
    let name = json::plain_text(value);
    let error = match games::named(&name) {
        Ok(game) => return Some(game.name()),
        Err(error) => format!("its `game` is passed over: {error}"),
    };
    if suggest::nearest(&name, games::ALL.map(|game| game.name())).is_some() {
        remarks.warn(error);
    } else if !value.is_null() {
        remarks.note(error);
    }
    None
}

/// Whether the document is meant as a legend. Tiled's tilesets have `tiles` too, and a tile width.
pub fn is_legend(document: &Value) -> bool {
    let has_tiles = json::field(document, "tiles").is_some_and(Value::is_object);
    (has_tiles && document.get("tilewidth").is_none()) || document["format"] == FORMAT
}

/// The legend in `{"tiles": {...}}`, or in the inner object alone. Tags are put in lower case.
pub fn from_json(document: &Value) -> Result<Legend> {
    if document["format"] == FORMAT && document["version"] != VERSION {
        bail!("this pcgkit reads legends of version {VERSION}, not {}", document["version"]);
    }
    let Some(entries) = json::field(document, "tiles").unwrap_or(document).as_object() else {
        bail!(r#"a legend is an object such as {{"X": ["solid"], "-": []}}"#);
    };
    let mut legend = Legend::default();
    for (key, value) in entries {
        let Some(tile) = spelling::parse(key) else {
            bail!("the key {} is not one character, an integer or a colour such as #ff8800", excerpt(key));
        };
        let listed = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        let tags = listed.iter().map(|tag| Some(tag.as_str()?.trim().to_lowercase()));
        let Some(tags) = tags.collect::<Option<Vec<String>>>() else {
            bail!(r#"the tags of {} must be a list of words, such as ["solid"]"#, excerpt(key));
        };
        let mut tags: Vec<&str> = tags.iter().map(String::as_str).collect();
        if tags.iter().any(|tag| PASSABLE_SYNONYMS.contains(tag))
            && !tags.contains(&"passable")
            && !tags.contains(&Legend::SOLID)
        {
            tags.push("passable");
        }
        legend = legend.with(tile, &tags);
    }
    Ok(legend)
}

/// A legend as a file, with a line for each tile.
pub fn to_json(legend: &Legend, game: Option<&str>) -> String {
    let entries = legend.iter().map(|(tile, tags)| format!("\n    {}: {}", json!(spelling::spell(tile)), json!(tags)));
    let tiles = entries.collect::<Vec<_>>().join(",");
    let game = game.map(|game| format!("\n  \"game\": {},", json!(game))).unwrap_or_default();
    format!("{{\n  \"format\": \"{FORMAT}\",\n  \"version\": {VERSION},{game}\n  \"tiles\": {{{tiles}\n  }}\n}}\n")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::io::testing::{assert_refused, damaged_text, seeded};

    const GOOD: &str = r##"{"tiles": {"X": ["Solid ", "ground"], "12": "solid", "#ff0000": [], ".": ["floor"]}}"##;

    fn parsed(text: &str) -> Result<Legend> {
        from_json(&json::parse(text)?)
    }

    #[test]
    fn keys_are_characters_numbers_or_colours_and_tags_are_tidied() {
        let expected = Legend::default()
            .with('X', &["solid", "ground"])
            .with(Tile::from_number(12).unwrap(), &["solid"])
            .with(spelling::colour_tile([255, 0, 0]), &[])
            .with('.', &["floor", "passable"]);
        assert_eq!(parsed(GOOD).unwrap(), expected);
        assert_eq!(parsed(&to_json(&expected, Some("dungeon"))).unwrap(), expected);
    }

    #[test]
    fn a_bad_entry_is_named() {
        assert_refused(parsed(r#"{"tiles": {"wall": ["solid"]}}"#), "the key `wall`");
        assert_refused(parsed(r#"{"tiles": {"X": [1]}}"#), "the tags of `X`");
    }

    proptest! {
        #![proptest_config(seeded())]
        #[test]
        fn reading_never_panics(text in damaged_text(GOOD)) {
            prop_assert!(parsed(&text).map_or(true, |legend| legend.iter().count() <= 4));
        }
    }
}
