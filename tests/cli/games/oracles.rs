//! Every reference verdict of `tests/data/play`.

use super::*;
use crate::real_levels::root;

const VERDICTS: [&str; 4] = ["playable", "solution", "softlock", "reachable"];

fn data(name: &str) -> String {
    format!("{}/tests/data/play/{name}", env!("CARGO_MANIFEST_DIR"))
}

/// Asserts that each expected row has a measured one of its id with the same values.
#[track_caller]
fn assert_same(found: &[Row], expected: &[Row], id: &str, metrics: &[&str]) {
    assert_eq!(found.len(), expected.len());
    for expected in expected {
        let row = found.iter().find(|row| row["id"] == expected[id]).unwrap();
        for &metric in metrics {
            let [found, wanted] = [row, expected].map(|row| row[metric].parse::<f64>().ok());
            assert_eq!(found, wanted, "{metric} of {expected:?}");
        }
    }
}

#[test]
fn dungeons() {
    let folder = Folder::new();
    let source = format!("'{}' --legend '{}'", data("dungeons.jsonl"), data("dungeon-legend.json"));
    let (rows, _) = measured(&folder, &format!("{source} --game dungeon"));
    assert_same(&rows, &folder.csv(&data("dungeons.csv")), "id", &VERDICTS);
}

#[test]
fn dungeons_with_floors_links_and_other_moves() {
    let folder = Folder::new();
    let source = format!("'{}' --legend '{}'", data("floors.jsonl"), data("floors-legend.json"));
    let mut unmatched = folder.csv(&data("floors.csv"));
    while let Some(first) = unmatched.first().cloned() {
        let is_alike = |row: &mut Row| row["moves"] == first["moves"] && row["blocked"] == first["blocked"];
        let expected: Vec<Row> = unmatched.extract_if(.., is_alike).collect();
        let options = format!("--metric-option moves={} --metric-option blocked={}", first["moves"], first["blocked"]);
        assert_same(&measured(&folder, &format!("{source} --game dungeon {options}")).0, &expected, "id", &VERDICTS);
    }
}

#[test]
fn sokoban() {
    let folder = Folder::new();
    let (rows, _) = measured(&folder, &format!("'{}' --game sokoban", data("sokoban.jsonl")));
    assert_same(&rows, &folder.csv(&data("sokoban.csv")), "id", &VERDICTS[..2]);
}

#[test]
fn marios_courses() {
    let folder = Folder::new();
    let mut expected = folder.csv(&data("mario-courses.csv"));
    for (number, course) in expected.iter_mut().enumerate() {
        let [gap, rise] = ["gap", "rise"].map(|name| course[name].parse::<i32>().unwrap());
        let ground = if rise < 0 { 6 } else { 2 };
        let tile = |x: i32, height: i32| match x {
            1 if height == ground + 1 => 'M',
            ..14 if height <= ground => 'X',
            _ if x >= 14 + gap && height <= ground + rise => 'X',
            _ => '-',
        };
        let row = |height| (0..28 + gap).map(move |x| tile(x, height)).chain(['\n']);
        folder.write(&format!("courses/{number}.txt"), (1..=16).rev().flat_map(row).collect::<String>());
        course.insert("id".into(), number.to_string());
        course.insert("playable".into(), course["agent_wins"].clone());
    }
    assert_same(&measured(&folder, "courses --game mario --metric playable").0, &expected, "id", &["playable"]);
}

#[test]
#[ignore = "needs PCGKIT_TEST_LEVELS"]
fn real_levels() {
    let folder = Folder::new();
    let of = |set: &str, game: &str| measured(&folder, &format!("'{}' --game {game}", root().join(set).display())).0;
    let boxoban = of("boxoban/hard-100.txt", "sokoban");
    assert_same(&boxoban, &folder.csv(&data("boxoban-hard-100.csv")), "level", &["solution"]);
    let lode_runner = of("vglc/Lode Runner/Processed", "lode-runner");
    assert_same(&lode_runner, &folder.csv(&data("lode-runner.csv")), "id", &["playable", "collectable"]);
    for (set, count) in [("mario-ai/won", 13), ("mario-ai/original", 15)] {
        assert_eq!(column(&of(set, "mario"), "playable"), vec!["1"; count].join(","), "{set}");
    }
}
