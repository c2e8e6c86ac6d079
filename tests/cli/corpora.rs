//! Levels and legends as sources.

use crate::run::{Folder, number};

fn column(folder: &Folder, name: &str) -> Vec<String> {
    folder.csv("out/measure.csv").iter().map(|row| row[name].clone()).collect()
}

fn mario() -> Folder {
    let folder = Folder::new();
    folder.write("game/game.json", r#"{"tiles": {"X": ["solid"], "-": [], "E": ["enemy"]}}"#);
    folder.write("game/levels/lvl-10.txt", "-E-E\nXXXX\n");
    folder.write("game/levels/lvl-2.txt", "---?\nXX--");
    folder.write("game/levels/README.txt", "Two levels.");
    folder
}

#[test]
fn a_folder_is_measured_with_the_legend_above_it() {
    let folder = mario();
    let stderr = folder.ok("measure game/levels --metric density,tag:enemy --format csv --out out").stderr;
    let expected = "id,seed,status,density,tag:enemy\nlvl-2,,ok,0.25,0\nlvl-10,,ok,0.5,0.25\n";
    assert_eq!(folder.read("out/measure.csv"), expected);
    for told in
        ["note: using the legend game", "README.txt", "warning: game/levels: `?`", "1 tile, first at row 0, column 3"]
    {
        assert!(stderr.contains(told), "{stderr}");
    }
    folder.refuses("measure game/levels --strict --format csv", "--strict makes that an error");
    folder.refuses("measure game/levels --metric tag:enmy", "did you mean `enemy`?");
}

#[test]
fn an_inline_legend_wins_over_the_option_and_that_over_a_file() {
    let folder = mario();
    folder.report("measure 'game/levels/*-2.txt + game/levels/lvl-10.txt:solid=E' --solid '-?' --metric density");
    assert_eq!(column(&folder, "density"), ["0.75", "0.25"]);
    folder.report("measure game/levels:rows=0,transpose=true --legend vglc-smb --metric density");
    assert_eq!(column(&folder, "density"), ["0.25", "0"]);
}

#[test]
fn levels_without_a_legend_are_listed_and_compared_but_not_measured() {
    let folder = Folder::new();
    folder.write("levels/a.txt", "--\n%X\n");
    folder.refuses("measure levels", "--legend mario-ai has all these characters");
    folder.refuses("syntax levels", "no legend says");
    folder.report("plagiarism 'levels + levels'");
    let listed = &folder.report("list levels:columns=1")["result"];
    assert_eq!((&listed["n_levels"], &listed["tiles"][1]["tile"]), (&1.into(), &"X".into()));
}

#[test]
fn generated_levels_read_back_as_they_were_measured() {
    let folder = Folder::new();
    folder.ok("generate cave --samples 12 --out caves");
    folder.report("measure cave --samples 12");
    let generated = ["id", "density", "longest_path"].map(|name| column(&folder, name));
    folder.report("measure caves --strict");
    assert_eq!(["id", "density", "longest_path"].map(|name| column(&folder, name)), generated);
    folder.ok("measure cave --samples 12 --metric density --out report");
    folder.refuses("measure report", "measure.csv (a table)");
}

#[test]
fn generated_levels_bring_their_legend() {
    let folder = Folder::new();
    folder.ok("generate platformer --samples 3 --out courses");
    let measured = |source: &str| {
        let metrics = folder.report(&format!("measure {source} --samples 3 --strict"))["result"]["metrics"].take();
        (metrics, ["leniency", "jumps"].map(|name| column(&folder, name)))
    };
    assert_eq!(measured("courses"), measured("platformer"));
    folder.ok("generate cave --samples 1 --format csv --out caves");
    assert!(
        folder.path("courses/generate-legend.json").exists() && !folder.path("caves/generate-legend.json").exists()
    );
}

#[test]
fn a_training_corpus_brings_its_warnings_and_its_need_for_a_legend() {
    let folder = Folder::new();
    folder.write("levels/a.txt", "--------\n---E--~-\nXXXXX-XX\n");
    folder.refuses("measure markov:corpus=levels", "no legend says");
    let report = folder.report("measure markov:corpus=levels --legend vglc-smb --metric density --samples 2");
    assert!(report["warnings"][0].as_str().unwrap().contains("`~` is not in the legend vglc-smb"));
}

#[test]
fn one_level_is_the_same_in_every_format() {
    let folder = Folder::new();
    let utf16: Vec<u8> = "\u{feff}##.\r\n#  \r\n\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    folder.write("a.txt", utf16);
    folder.write("b.csv", "1;1;0\n1;0;0\n");
    folder.write("c.json", "[[1, 1, 0], [1, 0, 0]]");
    folder.write("d.jsonl", r###"{"id": "=d", "rows": ["##.", "#.."]}"###);
    folder.write(
        "e.tmx",
        r#"<map><layer name="W" width="3" height="2"><data encoding="csv">7,2147483655,0,7,0,0</data></layer></map>"#,
    );
    folder
        .write("f.tmj", r#"{"layers": [{"type": "tilelayer", "width": 3, "height": 2, "data": [1, 1, 0, 1, 0, 0]}]}"#);
    let layer = r#"{"__type": "IntGrid", "__cWid": 3, "__cHei": 2, "intGridCsv": [1, 1, 0, 1, 0, 0]}"#;
    folder.write("g.ldtk", format!(r#"{{"levels": [{{"identifier": "g", "layerInstances": [{layer}]}}]}}"#));
    let mut image = Vec::new();
    png::Encoder::new(&mut image, 3, 2).write_header().unwrap().write_image_data(&[0, 0, 255, 0, 255, 255]).unwrap();
    folder.write("h.png", image);

    folder.report("measure 'a.txt + b.csv + c.json + d.jsonl + e.tmx:layer=W + f.tmj + g.ldtk + h.png' --strict");
    assert_eq!(column(&folder, "id"), ["a", "b", "c", "'=d", "e", "f", "g", "h"]);
    for row in folder.csv("out/measure.csv") {
        assert_eq!(["density", "dead_ends"].map(|name| number(&row, name)), [0.5, 2.0], "{row:?}");
    }
}

#[test]
fn mistakes_in_a_source_are_explained() {
    let folder = mario();
    folder.write("scores.csv", "id,fun\na,1\n");
    folder.refuses("measure game/level", "did you mean `game/levels`?");
    folder.refuses("measure 'game/*.tmx'", "no file matches");
    folder.refuses("measure game:transpose", "write them as `game:NAME=VALUE");
    folder.refuses("measure game/game.json", "is a legend, not a level");
    folder.refuses("measure 'game + scores.csv'", "pools levels with a table");
    folder.refuses("measure 'game + cave'", "`cave` is a generator");
    folder.refuses("measure game --legend scores.csv", "scores.csv: line 1, character 1 is not valid JSON");
    folder.refuses("measure cave --legend zelad", "did you mean `zelda`?");
    folder.refuses("smoothness game", "a corpus of finished levels");
}

#[test]
fn a_number_of_samples_that_has_no_effect_gets_a_note() {
    let folder = Folder::new();
    folder.ok("generate --samples 3 --format csv --out caves");
    let notes = |line: &str| folder.ok(&format!("{line} --metric density,regions --format csv")).stderr;
    assert!(notes("measure caves --samples 2").contains("all 3 levels of caves are read"));
    assert!(notes("range caves --samples 2").contains("all 3"));
    assert!(!notes("measure caves").contains("--samples"));
    assert!(!notes("range caves cave --samples 5").contains("--samples"));
}

#[test]
fn levels_in_json_are_not_named_as_skipped_legends() {
    let folder = Folder::new();
    for name in ["a/0.json", "a/1.json", "top.json"] {
        folder.write(name, r##"{"rows": ["#.", ".#"]}"##);
    }
    for source in ["a", "a/0.json"] {
        let notes = folder.ok(&format!("measure {source} --metric density --format json --out a")).stderr;
        assert!(!notes.contains("no legend)"), "{notes}");
    }
}
