use pcgkit::Rng;

use crate::run::{Folder, number, table_of};

#[test]
fn cells_span_data_far_outside_the_unit_square_and_count_each_row_once() {
    let folder = Folder::new();
    folder.write("t.csv", "a,b\n-50.5,100.5\n-50.4,100.6\n49.5,300.5\n0.2,\n");
    let report = folder.report("range t.csv --bins 2");
    let result = &report["result"];
    let set = &result["sets"][0];
    assert_eq!([&result["x"]["low"], &result["y"]["high"], &set["coverage"]], [-50.5, 300.5, 0.5]);
    assert_eq!((&set["counts"], &set["n_undefined"]), (&serde_json::json!([[2, 0], [0, 1]]), &1.into()));
    let cell = &folder.csv("out/range.csv")[3];
    assert_eq!(["x_low", "y_low", "count"].map(|column| number(cell, column)), [-0.5, 200.5, 1.0]);
    assert_eq!(folder.report("range t.csv --limits a=0..100")["result"]["sets"][0]["n_outside"], 2);
}

#[test]
fn random_parameters_reach_further_and_leave_settings_alone() {
    let folder = Folder::new();
    let run = |options: &str| {
        folder.report(&format!("range cave:itr=4 --metric density,jaggedness {options}"))["result"].take()
    };
    let plain = run("");
    let random = run("--randomize");
    assert_eq!((&plain["x"], &plain["y"]), (&random["x"], &random["y"]));
    assert!(random["sets"][0]["coverage"].as_f64().unwrap() > 2.0 * plain["sets"][0]["coverage"].as_f64().unwrap());
    assert_eq!(random["sets"][0]["randomized"], serde_json::json!(["isc", "dl", "bl"]));
    run("--param isc=0.2..0.25");
    assert!(folder.csv("out/range-samples.csv").iter().all(|row| (0.2..=0.25).contains(&number(row, "param.isc"))));
}

#[test]
fn each_level_of_the_gallery_replays_and_lies_in_its_region() {
    let folder = Folder::new();
    folder.ok("range --metric density,openness --randomize --samples 200 --gallery --out out");
    let report: serde_json::Value = serde_json::from_str(&folder.read("out/range.json")).unwrap();
    let axis = |key: &str| report["result"]["sets"][0]["gallery"]["x"][key].as_f64().unwrap();
    let exhibits = folder.csv("out/range-gallery.csv");
    for row in &exhibits {
        let place = (number(row, "x") - axis("low")) / (axis("high") - axis("low")) * axis("bins");
        assert!((-1e-6..=1.0 + 1e-6).contains(&(place - number(row, "column"))), "{row:?}");
    }
    let exhibit = &exhibits[exhibits.len() / 2];
    folder.ok(&format!("{} --format csv --out level", exhibit["replay"].strip_prefix("pcgkit ").unwrap()));
    folder.report("measure 'level/*.txt' --metric density");
    assert_eq!(folder.csv("out/measure.csv")[0]["density"], exhibit["x"]);
    assert!(folder.path("out/range-gallery.png").exists());
}

#[test]
fn of_several_metrics_the_unrelated_pair_that_stands_for_the_rest_is_drawn() {
    let folder = Folder::new();
    let mut rng = Rng::new(0);
    let rows = (0..500).map(|_| [(); 3].map(|()| rng.normal())).map(|[a, b, noise]| [noise, a, a.exp(), 5.0, b, -b]);
    folder.write("t.csv", table_of("noise,a,like_a,fixed,b,like_b", rows));
    let report = folder.report("range t.csv");
    assert_eq!([&report["result"]["x"]["metric"], &report["result"]["y"]["metric"]], ["a", "b"]);
    assert_eq!(folder.csv("out/range-pairs.csv").len(), 10);
    assert!(report["warnings"][0].as_str().unwrap().ends_with("ranking of pairs: fixed"));
    folder.refuses("range t.csv --randomize", "need a generator");
    folder.refuses("range t.csv --metric a", "`pcgkit kde` draws one");
    folder.refuses("range t.csv --bins 1001", "--bins 1001 is outside its range 1..1000");
}

#[test]
fn the_summary_of_a_comparison_ends_in_its_finding() {
    let folder = Folder::new();
    folder.write("narrow.csv", table_of("a,b", (0..60).map(|row| [f64::from(row).sin(), f64::from(row * row).sin()])));
    folder.write(
        "wide.csv",
        table_of("a,b", (0..60).map(|row| [f64::from(row).sin(), 9.0 * f64::from(row * row).sin()])),
    );
    for (command, expected) in [
        ("range", "wide.csv covers the most"),
        ("kde", "wide.csv has the largest 75% volume"),
        ("corner", "wide.csv is least like narrow.csv in b"),
    ] {
        let summary = folder.ok(&format!("{command} narrow.csv wide.csv --format csv")).stdout;
        assert!(summary.contains(expected), "{summary}");
    }
}
