//! The cases in `tests/data/inputs`: each a small file as some tool saves it, with its right values.

use std::path::Path;

use serde_json::Value;

use super::{measured, values};
use crate::run::Folder;

/// These are refused by name, with the way out. All others must give their values.
const REFUSED: [(&str, &str); 8] = [
    ("donjon-json", "donjon"),
    ("donjon-tsv", "donjon"),
    ("godot-tscn", "Godot"),
    ("minecraft-schem", "Minecraft"),
    ("ogmo-level", "Ogmo"),
    ("rexpaint-xp", "REXPaint"),
    ("unity-tilemap", "Unity"),
    ("watabou-json", "Watabou"),
];

#[test]
fn every_case_gives_its_values_or_is_refused_by_name() {
    let folder = Folder::new();
    let mut faults = Vec::new();
    let cases = std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/inputs")).unwrap();
    let cases: Vec<_> = cases.map(|entry| entry.unwrap().path()).collect();
    assert_eq!(cases.len(), 54);
    for path in cases {
        let name = path.file_name().unwrap().to_str().unwrap();
        let case: Value = serde_json::from_slice(&std::fs::read(path.join("case.json")).unwrap()).unwrap();
        let arguments = case["args"].as_array().unwrap().iter().map(|argument| argument.as_str().unwrap());
        let mut command = folder.command("");
        let output = command
            .current_dir(&path)
            .args(arguments)
            .args(["--format", "csv", "--out"])
            .arg(folder.path(name))
            .output()
            .unwrap();
        let stderr = String::from_utf8_lossy(&output.stderr);
        if let Some((_, tool)) = REFUSED.iter().find(|(refused, _)| *refused == name) {
            assert!(output.status.code() == Some(2) && stderr.contains(tool), "{name}: {stderr}");
            continue;
        }
        if name == "step-cuts-passage" {
            assert!(stderr.contains("pieces"), "{stderr}");
            continue;
        }
        let rows = if output.status.success() { folder.csv(&format!("{name}/measure.csv")) } else { Vec::new() };
        for (metric, expected) in case["expect"].as_object().unwrap() {
            let rounded = |value: Option<f64>| value.map(|value| (value * 1e5).round());
            let found: Vec<_> = rows.iter().map(|row| rounded(row[metric].parse().ok())).collect();
            if found != Vec::from_iter(expected.as_array().unwrap().iter().map(|value| rounded(value.as_f64()))) {
                faults.push(format!("{name}, {metric}: {found:?} for {expected}; {stderr}"));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn what_is_guessed_is_said() {
    let folder = Folder::new();
    folder.write("binary.csv", "0,1\n1,1\n");
    assert!(
        measured(&folder, "binary.csv").1.contains("0 is taken as open and 1 as solid; --solid 0 says the opposite")
    );
    let ramp: Vec<String> =
        (0..6).map(|y| Vec::from_iter((0..6).map(|x| ((6 * y + x + 9) % 36).to_string())).join(",")).collect();
    folder.write("ramp.csv", ramp.join("\n"));
    assert!(measured(&folder, "ramp.csv").1.contains("if its 36 different numbers are heights, add `:kind=heights`"));
}

#[test]
fn an_image_of_large_tiles_gets_a_hint_and_an_option() {
    let folder = Folder::new();
    let mut bytes = Vec::new();
    let pixels: Vec<u8> =
        (0..48 * 32).map(|pixel| if pixel % 48 / 16 == 1 && pixel / 48 < 16 { 0 } else { 255 }).collect();
    png::Encoder::new(&mut bytes, 48, 32).write_header().unwrap().write_image_data(&pixels).unwrap();
    folder.write("large.png", bytes);
    assert!(
        measured(&folder, "large.png").1.contains("blocks of 16 x 16 pixels; if those are the tiles, add `:tile=16`")
    );
    assert_eq!(values(&folder, "large.png:tile=16", "count:solid"), [1.0]);
}

#[test]
fn a_pattern_makes_no_level_of_what_is_none() {
    let folder = Folder::new();
    folder.write("rock.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    folder.write("main.dat", "function make(seed) {\n  return dig(seed, 40);\n}\n");
    folder.write("mission.dot", "graph { a -- b }");
    folder.refuses("measure '*.obj' --solid v", "a mesh");
    folder.refuses("measure '*.dat' --solid n", "writing, and not a level");
    assert_eq!(values(&folder, "'*.dot'", "edges"), [1.0]);
}

#[test]
fn rows_count_the_captions_of_a_file_and_words_can_be_solid() {
    let folder = Folder::new();
    folder.write("level.txt", "Seed: 7\n###\n#.#\n...\n");
    assert_eq!(values(&folder, "level.txt:rows=1..2", "count:solid"), [5.0]);
    folder.write("words.txt", "grass tree water\ngrass rock tree\n");
    folder.refuses("measure words.txt", "name the solid ones with --solid");
    assert_eq!(values(&folder, "words.txt --solid tree,rock", "density"), [0.5]);
    assert_eq!(values(&folder, "words.txt --solid tree", "count:grass"), [2.0]);
}

#[test]
fn a_tileset_in_its_own_file_says_what_collides() {
    let folder = Folder::new();
    let layer = r#"<layer width="4" height="1"><data encoding="csv">5,6,7,0</data></layer>"#;
    folder.write("maps/map.tmx", format!(r#"<map><tileset firstgid="5" source="../set.tsx"/>{layer}</map>"#));
    folder.write(
        "set.tsx",
        r#"<tileset><tile id="1" type="Water"/><tile id="2"><objectgroup><object/></objectgroup></tile></tileset>"#,
    );
    assert_eq!(["density", "count:water"].map(|metric| values(&folder, "maps", metric)), [[0.25], [1.0]]);
}
