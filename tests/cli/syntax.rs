//! `pcgkit syntax`, and the Space Syntax metrics in other commands.

use serde_json::Value;

use crate::run::{Folder, Row, assert_near, number};

const SMALL: &str = "bsp:width=60,height=50,max_room=9,coverage=0.3";

fn with_maps(names: &[&str]) -> Folder {
    let folder = Folder::new();
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/syntax")).unwrap() {
        let entry = entry.unwrap();
        let name = entry.file_name().into_string().unwrap();
        if names.iter().any(|wanted| name.starts_with(wanted)) {
            let home = if name.ends_with(".txt") { "maps" } else { "depthmapx" };
            folder.write(&format!("{home}/{name}"), std::fs::read(entry.path()).unwrap());
        }
    }
    folder
}

#[track_caller]
fn assert_same_rows(ours: &[Row], id: &str, theirs: &[Row]) {
    let ours: Vec<&Row> = ours.iter().filter(|row| row["id"] == id).collect();
    assert_eq!(ours.len(), theirs.len(), "{id}");
    for expected in theirs {
        let agrees = |row: &&Row| {
            expected.keys().all(|column| match number(expected, column) {
                -1.0 => row[column].is_empty(),
                value => row[column].parse().is_ok_and(|own: f64| (own - value).abs() <= 1e-6 * value),
            })
        };
        assert!(ours.iter().any(agrees), "{id} lacks {expected:?}");
    }
}

#[test]
fn the_tables_of_a_folder_are_depthmapxs() {
    let folder = with_maps(&["two_rooms", "l_room"]);
    folder.report("syntax maps/");
    let tiles = folder.csv("out/syntax-vga.csv");
    let lines = folder.csv("out/syntax-axial.csv");
    for id in ["two_rooms", "l_room"] {
        assert_same_rows(&tiles, id, &folder.csv(&format!("depthmapx/{id}.vga.csv")));
        assert_same_rows(&lines, id, &folder.csv(&format!("depthmapx/{id}.allline.csv")));
    }
    let summaries = folder.csv("out/syntax.csv");
    let is_wanted = |row: &&Row| [&row["id"], &row["graph"], &row["measure"]] == ["two_rooms", "axial", "integration"];
    let row = summaries.iter().find(is_wanted).unwrap();
    // Six lines of 2.75, two of 11/3 and two that meet all the others.
    for (column, expected) in [("count", 8.0), ("n_undefined", 2.0), ("mean", 2.97917), ("sd", 0.42433), ("min", 2.75)]
    {
        assert_near(number(row, column), expected, 1e-5);
    }
}

#[test]
fn options_add_columns_and_choose_the_map() {
    let folder = with_maps(&["two_rooms"]);
    let report = folder.report("syntax maps/two_rooms.txt --local --from 1,1 --radius 2 --lines minimal");
    let mut expected = folder.csv("depthmapx/two_rooms.local.csv");
    for row in &mut expected {
        *row = row.iter().map(|(column, value)| (column.replace("_r2", ""), value.clone())).collect();
    }
    assert_same_rows(&folder.csv("out/syntax-vga.csv"), "two_rooms", &expected);
    assert_eq!(report["result"]["levels"][0]["axial"]["count"], 1);
}

#[test]
fn pieces_and_solid_rock_are_reported() {
    let folder = Folder::new();
    folder.write("maps/split.txt", "#########\n#..#....#\n#..#....#\n#########\n");
    folder.write("maps/rock.txt", "###\n###\n");
    let warnings = folder.ok("syntax maps/ --out out --format csv,svg").stderr;
    assert!(warnings.contains("`split`: the open space is in several pieces"), "{warnings}");
    assert!(warnings.contains("`rock`: no tile is open"), "{warnings}");
    let tiles = folder.csv("out/syntax-vga.csv");
    assert_eq!(tiles.len(), 12);
    for row in tiles {
        let expected = if number(&row, "x") < 3.0 { ["0", "3", "1", ""] } else { ["1", "7", "1", ""] };
        assert_eq!(["piece", "connectivity", "mean_depth", "integration"].map(|column| row[column].as_str()), expected);
    }
}

#[test]
fn a_level_without_walls_and_a_step_that_misses_a_passage_are_reported() {
    let folder = Folder::new();
    let warnings = |line: &str| folder.report(line)["warnings"].to_string();
    assert!(warnings("syntax cave:isc=0,itr=0,width=5,height=5").contains("no tile is solid"));
    // The two pockets get no node, so the graph has fewer pieces than the level, though the rooms fall apart.
    folder.write("rooms.txt", ".......#.\n...#..###\n...#...#.\n");
    assert!(warnings("syntax rooms.txt --step 3").contains("too coarse"));
    assert!(!warnings("syntax rooms.txt").contains("too coarse"));
}

#[test]
fn advice_lies_on_open_tiles_and_the_metrics_agree_with_it() {
    let folder = Folder::new();
    let report = folder.report(&format!("syntax {SMALL}"));
    folder.ok(&format!("generate {SMALL} --samples 3 --out levels --format csv"));
    folder.report(&format!("measure {SMALL} --samples 3 --metric spawn_points,critical_axes,visibility,axial_depth"));
    let levels = report["result"]["levels"].as_array().unwrap();
    let measured = folder.csv("out/measure.csv");
    assert_eq!(levels.len(), 3);
    for (level, row) in levels.iter().zip(measured) {
        let map = folder.read(&format!("levels/{}.txt", row["id"]));
        let advice = &level["advice"];
        let list = |value: &Value| value.as_array().unwrap().clone();
        let areas = list(&advice["spawn_points"]).into_iter().chain([advice["tutorial"].clone()]);
        for tile in areas.flat_map(|area| list(&area["tiles"])).chain([advice["start"].clone(), advice["exit"].clone()])
        {
            let [x, y] = [0, 1].map(|axis| tile[axis].as_u64().unwrap() as usize);
            assert_eq!(map.lines().nth(y).unwrap().as_bytes()[x], b'.');
        }
        assert!(advice["exit_depth"].as_f64() >= level["vga"]["mean_depth"]["max"].as_f64());
        for count in ["spawn_points", "critical_axes"] {
            assert_eq!(list(&advice[count]).len() as f64, number(&row, count));
        }
        assert_near(level["vga"]["connectivity"]["mean"].as_f64(), number(&row, "visibility"), 1e-9);
        assert_near(level["axial"]["mean_depth"]["mean"].as_f64(), number(&row, "axial_depth"), 1e-9);
    }
}

#[test]
fn large_runs_keep_detail_for_the_first_levels_only() {
    let folder = Folder::new();
    let report = folder.report("syntax bsp:width=12,height=12 --samples 20");
    assert!(report["warnings"][0].as_str().unwrap().contains("--detail"));
    assert_eq!(folder.csv("out/syntax-advice.csv").len(), 20);
    assert_eq!(folder.csv("out/syntax-vga.csv").last().unwrap()["id"], "15");
    folder.report("syntax bsp:width=12,height=12 --samples 20 --detail 2 --strict");
    assert_eq!(folder.csv("out/syntax-axial.csv").last().unwrap()["id"], "1");
}

#[test]
fn either_analysis_can_be_left_out() {
    let folder = Folder::new();
    for (option, kept, left_out) in [("--no-vga", "axial", "vga"), ("--lines none --step 2", "vga", "axial")] {
        folder.ok(&format!("syntax {SMALL} --samples 2 {option} --out {kept} --format csv,json,svg"));
        let exists = |graph, ending| folder.path(&format!("{kept}/syntax-{graph}{ending}")).exists();
        assert!(exists(kept, ".csv") && exists(kept, "-integration.svg"));
        assert!(!exists(left_out, ".csv") && !exists(left_out, "-integration.svg"));
        assert!(folder.read(&format!("{kept}/syntax.json")).contains("\"connections\": null"));
    }
}

#[test]
fn threads_change_no_byte() {
    let folder = Folder::new();
    let files = |threads: u32| {
        folder.ok(&format!(
            "syntax bsp:width=130,height=130 --samples 1 --lines minimal --threads {threads} --out o --format csv,json"
        ));
        [".json", "-vga.csv", "-axial.csv"].map(|ending| folder.read(&format!("o/syntax{ending}")))
    };
    assert!(files(1) == files(3));
}

#[test]
fn larger_rooms_lower_axial_depth() {
    let folder = Folder::new();
    folder.report("smoothness bsp --param max_room=15..35 --metric axial_depth --steps 3 --samples 20");
    let rows = folder.csv("out/smoothness.csv");
    assert!(rows.len() >= 3 && rows.windows(2).all(|pair| number(&pair[1], "ci_high") < number(&pair[0], "ci_low")));
}

#[test]
fn large_levels_suggest_pivots_once() {
    let folder = Folder::new();
    let suggestions = |source: &str, more: &str| {
        let line = format!("syntax {source} --samples 2 --lines none --format json {more}");
        folder.ok(&line).stderr.matches("--pivots 256").count()
    };
    // One empty room of over 20,000 tiles, which is quick to search.
    let large = "cave:isc=0,itr=0,width=150,height=150";
    assert_eq!(suggestions(large, ""), 1);
    assert_eq!(suggestions(large, "--pivots 16"), 0);
    assert_eq!(suggestions(large, "--step 2"), 0);
    assert_eq!(suggestions(SMALL, ""), 0);
}

#[test]
fn mistakes_are_named() {
    let folder = Folder::new();
    folder.write("table.csv", "id,density\na,0.5\nb,0.25\n");
    for (line, expected) in [
        ("syntax table.csv", "is a table of measurements"),
        ("syntax bsp --radius 0", "--radius: `0` is not `n` or a whole number"),
        ("syntax bsp --step 0", "--step: `0` is not"),
        ("syntax bsp --spawn-threshold 85", "--spawn-threshold: `85` is not a number from 0 to 1"),
        ("syntax bsp --no-vga --lines none", "nothing to analyse"),
        ("syntax bsp --no-vga --local", "which --no-vga leaves out"),
        ("syntax bsp --from 12", "a column and a row"),
        ("syntax bsp:width=20,height=20 --from 0,0", "--from 0,0 is no open tile"),
        ("syntax bsp --metric-option radius=3", "options of its own"),
        ("syntax cave:isc=0,itr=0,width=600,height=600", "`--step 2`"),
        ("measure cave:isc=0,itr=0,width=600,height=600 --samples 1 --metric visibility", "`--metric-option step=2`"),
    ] {
        folder.refuses(line, expected);
    }
}
