use crate::run::{Folder, number};

fn metrics(folder: &Folder, source: &str) -> Vec<String> {
    let report = folder.report(&format!("measure {source} --samples 2"));
    report["result"]["metrics"]
        .as_array()
        .unwrap()
        .iter()
        .map(|found| found["metric"].as_str().unwrap().into())
        .collect()
}

fn course_with_gaps(widths: &[usize]) -> Folder {
    let folder = Folder::new();
    for &width in widths {
        let floor = format!("{0}{1}{0}", "X".repeat(20), "-".repeat(width));
        folder.write(&format!("levels/{width}.txt"), format!("{}\n", "-".repeat(floor.len())).repeat(7) + &floor);
    }
    folder
}

#[test]
fn the_legend_decides_the_default_metrics() {
    let folder = course_with_gaps(&[1]);
    let ours = "empty negative_space decoration path leniency linearity jumps meaningful_jumps playable";
    for source in ["platformer", "markov", "levels --legend vglc-smb"] {
        assert_eq!(metrics(&folder, source).join(" "), ours, "{source}");
    }
    for source in ["cave", "levels --solid X"] {
        let names = metrics(&folder, source);
        assert!(names[0] == "density" && !names.contains(&"playable".into()), "{source}");
    }
}

#[test]
fn path_metrics_of_an_unplayable_level_are_empty_and_counted() {
    let folder = course_with_gaps(&[9, 10]);
    let report = folder.report("measure levels --legend vglc-smb --metric playable,jumps");
    let rows = folder.csv("out/measure.csv");
    assert_eq!([&rows[0]["playable"], &rows[0]["jumps"], &rows[1]["playable"], &rows[1]["jumps"]], ["1", "1", "0", ""]);
    assert_eq!(report["result"]["metrics"][1]["n_undefined"], 1);
}

#[test]
fn a_physics_file_replaces_the_jumps() {
    let folder = course_with_gaps(&[2, 3]);
    folder.write("hop.json", r#"{"jumps": [[[1, -1], [2, -1]]]}"#);
    let line = "measure levels --legend vglc-smb --metric playable --metric-option";
    folder.report(&format!("{line} physics=hop.json"));
    assert_eq!(Vec::from_iter(folder.csv("out/measure.csv").iter().map(|row| number(row, "playable"))), [1.0, 0.0]);
    folder.write("hop.json", r#"{"jumps": [[[1, 1]]]}"#);
    folder.refuses(&format!("{line} physics=hop.json"), "hop.json: `jumps[0]`: this jump only goes down");
}

#[test]
fn a_comparison_leaves_out_playable_only_where_it_says_nothing() {
    let folder = Folder::new();
    let has_playable = |options: &str| {
        let report = folder.report(&format!("edistance platformer {options} --samples 12 --splits 0"));
        report["result"]["metrics"].as_array().unwrap().contains(&"playable".into())
    };
    assert!(!has_playable("platformer --strict") && !has_playable("platformer:climb=6"));
    assert!(
        has_playable("platformer:climb=6 --undefined 0") && has_playable("platformer --metric playable,jumps,path")
    );
}

#[test]
fn a_generator_cannot_learn_from_itself() {
    let folder = Folder::new();
    folder.write("pcgkit.toml", "[sources.loop]\nsource = 'markov'\nset = { corpus = 'loop' }\n");
    folder.refuses("list loop", "`loop` is no corpus");
}
