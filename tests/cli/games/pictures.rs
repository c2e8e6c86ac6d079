//! What figures show of levels. The words of a key are read from SVG.

use super::*;

fn figure_of(folder: &Folder, line: &str, file: &str) -> String {
    folder.ok(&format!("{line} --format svg --out out"));
    folder.read(&format!("out/{file}.svg"))
}

#[track_caller]
fn assert_key(svg: &str, present: &[&str], absent: &[&str]) {
    for word in present.iter().chain(absent) {
        assert_eq!(svg.contains(&format!(">{word}<")), present.contains(word), "{word}");
    }
}

#[test]
fn each_outcome_has_its_own_marks() {
    let shown = |row: &str, options: &str| {
        figure_of(&with_rows(&[row]), &format!("hunt levels --where 'density >= 0' {options}"), "hunt")
    };
    let won = shown("kS.LE", "--game dungeon");
    assert_key(&won, &["start", "exit", "key", "lock", "route", "order on the route"], &["fatal move", "lava"]);
    let lost = shown("S.LkE", "--game dungeon");
    assert_key(&lost, &["can be reached", "stops the player", "out of reach"], &["route"]);
    assert_key(&shown(".LkSLE", "--game dungeon"), &["route", "fatal move"], &["stops the player"]);
    assert_key(&shown("S.~#.", ""), &["cut off", "lava"], &["route"]);
    assert_key(&shown("S.~..", ""), &["lava"], &["cut off"]);
}

#[test]
fn every_figure_with_levels_has_their_key() {
    let folder = Folder::new();
    for (line, file) in [
        ("generate dungeon --samples 2", "generate"),
        ("smoothness dungeon --param locks --metric solution --steps 3 --samples 4", "smoothness"),
        ("smooth dungeon --param loops --metric solution --steps 4 --samples 30", "smooth"),
        ("tune dungeon --param gold --target count:gold=6+-1 --budget 200", "tune"),
        ("range dungeon --metric solution,density --samples 20 --gallery", "range-gallery"),
        ("select dungeon dungeon --metric solution,density --samples 5", "select"),
    ] {
        assert_key(&figure_of(&folder, line, file), &["start", "key", "route"], &[]);
    }
}
