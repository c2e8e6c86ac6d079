//! `pcgkit heatmap`.

use crate::run::{Folder, Row, assert_near, number};

fn with_levels() -> Folder {
    let folder = Folder::new();
    folder
        .write("legend.json", r##"{"tiles": {"#": ["solid"], ".": [], "S": ["start"], "E": ["exit"], "k": ["key"]}}"##);
    folder.write("a/0.txt", "SkE#.");
    folder.write("a/1.txt", "kSE");
    folder.write("a/2.txt", "Sk#E");
    folder.write("b/0.txt", "kSE");
    folder
}

fn map(folder: &Folder, arguments: &str) -> Vec<Row> {
    folder.report(&format!("heatmap {arguments}"));
    folder.csv("out/heatmap.csv")
}

/// The hits and the levels of each cell.
fn counts(rows: &[Row]) -> String {
    rows.iter().map(|row| format!("{}/{}", row["count"], row["n"])).collect::<Vec<_>>().join(" ")
}

#[test]
fn each_cell_counts_the_levels_that_reach_it() {
    let folder = with_levels();
    assert_eq!(counts(&map(&folder, "a --tag key")), "1/3 2/3 0/3 0/2 0/1");
    assert_eq!(counts(&map(&folder, "a --tag key --align top-right")), "0/1 1/2 2/3 0/3 0/3");
    assert_eq!(counts(&map(&folder, "a --tag key --align start")), "1/1 0/3 2/3 0/2 0/2 0/1");
    assert_eq!(counts(&map(&folder, "b a --tag key --align stretch")[3..]), "1/3 2/3 0/3");
    assert!(folder.ok("heatmap a --tag key").stdout.contains("--align"));
}

#[test]
fn a_later_source_has_its_difference_from_the_first() {
    let rows = map(&with_levels(), "a b --tag key");
    assert_eq!((rows[0]["difference"].as_str(), rows[9]["n"].as_str(), rows[9]["share"].as_str()), ("", "0", ""));
    assert_near(number(&rows[5], "difference"), 2.0 / 3.0, 1e-12);
    assert_near(number(&rows[5], "ci_low"), 0.025, 1e-9);
    assert!(number(&rows[5], "difference_low") < 0.0);
}

#[test]
fn the_route_and_the_unreachable_tiles_are_tags() {
    let folder = with_levels();
    assert_eq!(counts(&map(&folder, "a --game dungeon --tag route")), "1/2 2/2 2/2 0/1 0/1");
    assert!(folder.ok("heatmap a --game dungeon --tag route").stderr.contains("leaves out 1 of 3 levels"));
    for game in ["--game dungeon", ""] {
        assert_eq!(counts(&map(&folder, &format!("a --tag unreachable {game}"))), "0/3 0/3 0/3 1/2 1/1");
    }
    folder.refuses("heatmap a --tag route", "with --game the route is found");
}

#[test]
fn floors_count_as_levels_unless_one_is_chosen() {
    let folder = with_levels();
    folder.write(
        "c/0.json",
        r#"{"floors": [["k."], [".."]], "entities": [{"x": 1, "y": 0, "floor": 1, "tags": ["key"]}]}"#,
    );
    assert_eq!(counts(&map(&folder, "c --tag key")), "1/2 1/2");
    assert_eq!(counts(&map(&folder, "c --tag key --floor 1")), "0/1 1/1");
}

#[test]
fn only_a_real_change_is_called_one_whatever_the_threads() {
    let folder = Folder::new();
    let line = "heatmap cave:itr=0,width=9,height=9 cave:itr=0,width=9,height=9 cave:itr=0,width=9,height=9,isc=0.5 --samples 800";
    let maps = folder.report(&format!("{line} --threads 1"))["result"]["maps"].take();
    assert_near(maps[0]["share"].as_f64(), 0.3, 0.01);
    assert_eq!((maps[1]["n_different"].as_u64(), maps[2]["n_different"].as_u64()), (Some(0), Some(81)));
    let on_one_thread = folder.read("out/heatmap.csv");
    folder.report(&format!("{line} --threads 3"));
    assert_eq!(folder.read("out/heatmap.csv"), on_one_thread);
}

#[test]
fn mistakes_are_refused() {
    let folder = with_levels();
    folder.refuses("heatmap a --tag kye", "did you mean `key`?");
    folder.refuses("heatmap terrain", "no tile grids");
    folder.refuses("heatmap a --floor 1", "have no floor 1");
}
