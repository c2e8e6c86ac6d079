//! Files as each release stored them, which every later one must open. See `docs/reference/formats.md`.

use std::path::Path;

use serde_json::{Value, json};

use crate::explore::Server;
use crate::run::{Folder, assert_near, number};

fn samples() -> Folder {
    samples_of("0.1.0")
}

/// A copy of a release's samples, in which runs may write.
fn samples_of(release: &str) -> Folder {
    fn copy(from: &Path, to: &Path) {
        std::fs::create_dir_all(to).unwrap();
        for entry in std::fs::read_dir(from).unwrap().map(Result::unwrap) {
            let (from, to) = (entry.path(), to.join(entry.file_name()));
            if from.is_dir() { copy(&from, &to) } else { _ = std::fs::copy(from, to).unwrap() }
        }
    }
    let folder = Folder::new();
    copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/stored").join(release), &folder.path(""));
    folder
}

fn json_in(folder: &Folder, name: &str) -> Value {
    serde_json::from_str(&folder.read(name)).unwrap()
}

fn column(folder: &Folder, file: &str, name: &str) -> Vec<String> {
    folder.csv(file).iter().map(|row| row[name].clone()).collect()
}

/// Asserts that `now` has every key and item of `then`, with a value of the same kind.
#[track_caller]
fn assert_keeps_layout(now: &Value, then: &Value, place: &str) {
    assert_eq!(std::mem::discriminant(now), std::mem::discriminant(then), "{place}");
    for (key, then) in then.as_object().into_iter().flatten() {
        assert_keeps_layout(&now[key], then, &format!("{place}.{key}"));
    }
    if let Some(first) = then.get(0) {
        assert_keeps_layout(&now[0], first, place);
    }
}

#[test]
fn a_report_runs_again_with_its_inputs() {
    let folder = samples();
    for name in ["measure.json", "smoothness.json"] {
        let (then, now) = (json_in(&folder, name), folder.report(&format!("run {name}")));
        assert!(then["inputs"].as_object().unwrap().iter().all(|(key, value)| now["inputs"][key] == *value), "{now}");
        assert_keeps_layout(&now, &then, name);
    }
    assert_eq!(column(&folder, "out/measure.csv", "density"), DENSITIES);
    assert_eq!(column(&folder, "out/smoothness.csv", "value"), ["0.2", "0.4", "0.6"]);
}

/// Of the two levels, by their legend.
const DENSITIES: [&str; 2] = ["0.07678571428571429", "0.13214285714285715"];

#[test]
fn a_legend_gives_levels_their_tags() {
    let folder = samples();
    folder.report("measure levels --metric density,tag:ground --strict");
    assert_eq!(column(&folder, "out/measure.csv", "density"), DENSITIES);
    for (row, level) in folder.csv("out/measure.csv").iter().zip(["levels/0.txt", "levels/1.txt"]) {
        let tiles = folder.read(level).replace('\n', "");
        assert_eq!(number(row, "tag:ground"), tiles.matches('X').count() as f64 / tiles.len() as f64);
    }
}

#[test]
fn a_baseline_is_a_table_and_tells_drift() {
    let folder = samples();
    folder.report("measure baseline.csv --strict");
    assert_eq!(folder.csv("out/measure.csv"), folder.csv("baseline.csv"));
    let status =
        |source: &str| folder.run(&format!("check {source} --baseline baseline.csv --samples 30 --format csv")).status;
    assert_eq!([status("baseline.csv"), status("cave:isc=0.1")], [Some(0), Some(1)]);
}

#[test]
fn a_configuration_names_sources_and_checks() {
    let folder = samples();
    assert_eq!(folder.report("check")["result"]["passed"], true);
    let rules = folder.csv("out/check.csv");
    assert_eq!((rules.len(), rules[0]["rule"].as_str(), number(&rules[0], "observed")), (3, "min(density) == 1", 1.0));
    folder.report("measure courses --metric density");
    assert_eq!(column(&folder, "out/measure.csv", "density"), ["0.2375", "0.4625"]);
}

#[test]
fn a_study_runs_its_analyses() {
    let folder = samples();
    folder.ok("run study.toml --format csv --out out");
    assert_eq!(column(&folder, "out/01-ends/smoothness.csv", "value"), ["0", "0.5", "1"]);
    assert_eq!(column(&folder, "out/02-measure/measure.csv", "density"), DENSITIES);
    assert_eq!(column(&folder, "out/run.csv", "ours"), ["1", "3", ""]);
    assert_eq!(column(&folder, "out/run.csv", "verdict"), ["differs", "differs", "stand-in"]);
}

#[cfg(unix)]
#[test]
fn a_store_gives_its_values_its_gaps_and_its_failures() {
    let (folder, line) = (samples(), "measure dice --samples 12 --store store --format csv --out out");
    assert!(folder.ok(line).stderr.contains("made 0 samples and found 12"));
    let rows = folder.csv("out/measure.csv");
    let roll = |row: &crate::run::Row| number(row, "seed") % 6.0;
    assert!([0.0, 1.0].iter().all(|&special| rows.iter().any(|row| roll(row) == special)));
    for row in &rows {
        assert_eq!(row["status"] == "error", roll(row) == 0.0);
        assert_eq!(row["roll"].parse().ok(), Some(roll(row)).filter(|&roll| roll > 1.0));
    }
}

#[test]
fn labels_train_and_a_model_describes_and_searches() {
    let folder = samples();
    let trained = folder.report("adjectives train cave --labels labels.csv --no-wordnet")["result"].take();
    assert_eq!((&trained["examples"], &trained["vocabulary"]), (&json!(20), &json!(["open", "rocky"])));
    let described = folder.report("adjectives describe adjectives-model.json --set isc=0.9")["result"].take();
    assert_eq!(described["adjectives"][0]["adjective"], "rocky");
    assert_near(described["adjectives"][1]["value"].as_f64(), -0.807_126, 1e-6);
    let found = folder.report("adjectives generate adjectives-model.json 'very open'");
    assert!(found["result"]["params"]["isc"].as_f64().unwrap() < 0.25, "{found}");
}

#[test]
fn a_design_is_populated_and_a_state_resumes() {
    let folder = samples();
    let fresh = folder.report("populate world/design.toml --strict")["result"].take();
    assert_eq!([&fresh["generation"], &fresh["characters"], &fresh["width"]], [&json!(3), &json!(9), &json!(1000.0)]);

    let saved = json_in(&folder, "world/run/populate-state.json");
    let resumed =
        folder.report("populate --resume world/run/populate-state.json --generations 0 --strict")["result"].take();
    assert_eq!((&resumed["seed"], &resumed["history"]), (&json!(5), &saved["history"]));
    assert_eq!(column(&folder, "out/populate-settlements.csv", "name"), ["Port", "Mine 1", "Mine 2"]);
    for key in ["id", "prototype", "x", "y", "pinned", "districts"] {
        assert!((0..3).all(|at| resumed["settlements"][at][key] == saved["settlements"][at][key]), "{key}");
    }
    assert_eq!(column(&folder, "out/populate-settlement-relations.csv", "kind"), ["Trade", "Trade"]);
}

/// Games read it, and pcgkit does not.
#[test]
fn a_lookup_table_keeps_its_layout() {
    let folder = samples();
    folder.report("smooth cave:width=16,height=16 --param isc --metric density --samples 20");
    let (now, then) = (json_in(&folder, "out/smooth-lookup.json"), json_in(&folder, "smooth-lookup.json"));
    assert_keeps_layout(&now, &then, "lookup");
    for key in ["format", "version", "param", "metric", "interpolation"] {
        assert_eq!(now[key], then[key]);
    }
    assert_eq!(now["values"].as_array().map(Vec::len), Some(101));
    assert_near(now["values"][50].as_f64(), then["values"][50].as_f64().unwrap(), 0.05);
}

#[cfg(unix)]
#[test]
fn a_store_gives_its_categories() {
    let folder = samples_of("0.2.0");
    let line = "measure 'run:sh loot.sh {seed}' --samples 9 --metric gold,rarity --store store --format csv --out out";
    assert!(folder.ok(line).stderr.contains("made 0 samples and found 9"));
    for row in folder.csv("out/measure.csv") {
        assert_eq!(row["rarity"], ["common", "rare", "epic"][number(&row, "seed") as usize % 3]);
    }
}

#[test]
fn a_baseline_keeps_its_fingerprints() {
    let folder = samples_of("0.2.0");
    let status = |isc: f64| {
        let source = format!("cave:width=12,height=12,isc={isc}");
        folder.run(&format!("check {source} --baseline baseline.csv --exact --samples 20 --format csv")).status
    };
    assert_eq!([status(0.3), status(0.32)], [Some(0), Some(1)]);
}

#[test]
fn each_kind_of_saved_content_reads_back() {
    let folder = samples_of("0.2.0");
    for (kind, metric, value) in [
        ("graph", "diameter", "2"),
        ("heights", "land", "0.75"),
        ("voxels", "density", "0.375"),
        ("text", "length", "11"),
    ] {
        folder.report(&format!("measure {kind} --metric {metric}"));
        assert_eq!(column(&folder, "out/measure.csv", metric), [value]);
    }
}

#[test]
fn a_folders_record_lets_a_later_run_replace_its_files() {
    let folder = samples_of("0.2.0");
    folder.ok("measure cave --samples 3 --format csv --out earlier");
    assert_eq!(folder.csv("earlier/measure.csv").len(), 3);
    assert!(!folder.path("earlier/measure.csv.kept-1").exists());
}

#[test]
fn the_live_page_offers_the_saved_words() {
    let folder = samples_of("0.2.0");
    let next = Server::start(&folder, "cave").result("next-label", json!({ "skipped": 0 }));
    assert_eq!(next["words"], json!(["damp", "grand"]));
}

#[test]
fn a_newer_version_is_refused() {
    let (in_json, in_toml) = ("\"version\": ", "version = ");
    for (file, key, line, expected) in [
        ("measure.json", "\"schema\": ", "run FILE", "has schema 99, and this pcgkit reads schema 1"),
        ("levels/generate-legend.json", in_json, "measure levels --legend FILE", "legends of version 1, not 99"),
        (
            "adjectives-model.json",
            in_json,
            "adjectives describe FILE",
            "has version 99, but this pcgkit reads version 1",
        ),
        ("world/run/populate-state.json", in_json, "populate --resume FILE", "states of version 1, not 99"),
        ("world/design.toml", in_toml, "populate FILE", "designs of version 1, not 99"),
        ("pcgkit.toml", in_toml, "check --config FILE", "reads only `version = 1`"),
        ("study.toml", in_toml, "run FILE", "reads only `version = 1`"),
    ] {
        // A key that this version lacks must not hide the cause.
        let newer = if key == in_toml { format!("{key}99\nnovelty = 1") } else { format!("\"novelty\": 1, {key}99") };
        let folder = samples();
        folder.write(file, folder.read(file).replacen(&format!("{key}1"), &newer, 1));
        folder.refuses(&line.replace("FILE", file), expected);
    }
}
