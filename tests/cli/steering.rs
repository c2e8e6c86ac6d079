//! `codependence`, `smooth`, `sensitivity` and `tune` on the caves.

use serde_json::Value;

use crate::run::{Folder, assert_near, number};

#[test]
fn codependence_is_fitted_over_the_defined_cells_and_found_at_few_iterations() {
    let folder = Folder::new();
    let report = folder.report("codependence --param isc --param itr --metric openness --samples 50");
    let pair = &report["result"]["pairs"][0];
    let rows = folder.csv("out/codependence.csv");
    let gaps = rows.iter().filter(|row| row["n"] == "0" && row["mean"].is_empty()).count();
    assert!(rows.len() == 121 && (35..50).contains(&gaps), "{gaps}");
    assert!(pair["interaction_ci"]["low"].as_f64() > Some(0.0));
    assert!(pair["hotspot"]["b"]["high"].as_f64() <= Some(1.0), "{}", pair["finding"]);
}

#[test]
fn smoothed_density_is_a_straight_line_and_the_lookup_table_gives_it() {
    let folder = Folder::new();
    folder.report("smooth --param isc --metric density");
    let rows = folder.csv("out/smooth.csv");
    assert_eq!(rows.len(), 11);
    for row in &rows {
        assert_near(number(row, "measured"), 0.02 + 0.98 * number(row, "position"), 0.02);
    }
    let lookup: Value = serde_json::from_str(&folder.read("out/smooth-lookup.json")).unwrap();
    assert_eq!((&lookup["version"], &lookup["settings"]["itr"]), (&1.into(), &4.into()));
    let report = folder.report(&format!("measure cave:isc={} --metric density --seed 9", lookup["values"][25]));
    assert_near(report["result"]["metrics"][0]["mean"].as_f64(), 0.265, 0.02);
}

#[test]
fn sensitivity_leaves_cells_empty_for_a_metric_with_holes() {
    let folder = Folder::new();
    folder.report("sensitivity cave2 --metric density,openness --samples 64");
    let rows = folder.csv("out/sensitivity.csv");
    assert_eq!(rows.len(), 2 * 8);
    assert!(rows.iter().all(|row| row["total"].is_empty() == (row["metric"] == "openness")));
}

#[test]
fn a_tuned_source_meets_its_targets_on_other_seeds_and_keeps_what_was_set() {
    let folder = Folder::new();
    let tuned = folder.report("tune cave:itr=4 --target density=0.45 --target 'connectedness>=0.9' --solutions 2");
    assert_eq!((&tuned["result"]["met"], &tuned["result"]["params"]["itr"]), (&true.into(), &Value::Null));
    for solution in tuned["result"]["solutions"].as_array().unwrap() {
        let source = solution["source"].as_str().unwrap();
        let metrics =
            &folder.report(&format!("measure {source} --metric density,connectedness --seed 5"))["result"]["metrics"];
        assert_near(metrics[0]["mean"].as_f64(), 0.45, 0.022);
        assert!(metrics[1]["mean"].as_f64() > Some(0.89));
    }
}

#[test]
fn a_missed_target_is_status_1() {
    let outcome =
        Folder::new().run("tune --target density=0.9 --target 'regions>300' --budget 200 --samples 20 --json");
    let report: Value = serde_json::from_str(&outcome.stdout).unwrap();
    assert_eq!((outcome.status, &report["result"]["met"]), (Some(1), &false.into()));
    assert!(report["result"]["params"]["isc"].is_number());
}

#[test]
fn every_figure_draws_and_no_file_depends_on_the_threads() {
    let folder = Folder::new();
    for (command, options) in [
        ("codependence", "--param isc,solid_edges --metric openness --samples 4"),
        ("codependence", "--metric density --steps 3 --samples 4"),
        ("codependence", "--change itr --from 6 --to 2 --metric density --samples 4"),
        ("smooth", "--param isc --metric regions --samples 20"),
        ("smooth", "cave:itr=0 --param dl --metric density --samples 20"),
        ("sensitivity", "--metric density,openness --samples 16"),
        ("tune", "--target density=0.3 --samples 20"),
    ] {
        let [one, eight] = [1, 8].map(|threads| {
            folder.ok(&format!("{command} {options} --format csv,json,svg --threads {threads} --out {threads}"));
            ["csv", "json", "svg"].map(|extension| folder.read(&format!("{threads}/{command}.{extension}")))
        });
        assert!(one == eight && !one[2].contains("NaN"), "{command} {options}");
    }
}

#[test]
fn mistakes_are_refused() {
    let folder = Folder::new();
    for (line, expected) in [
        ("codependence --change itr --from 4 --to 4", "the same value"),
        ("codependence --change itr --to 11", "0..10"),
        ("codependence --change itr --to 1 --param itr", "two different parameters"),
        ("smooth --metric density", "one parameter"),
        ("smooth --param isc", "one metric"),
        ("smooth --param solid_edges --metric density", "no slider"),
        ("smooth --param isc --metric density --at 1.5", "0..1"),
        ("sensitivity --samples 4", "at least 8"),
        ("tune --target densty=0.4", "did you mean `density`?"),
        ("tune --target density", "METRIC=VALUE"),
        ("tune --target density=0.4 --tolerance 0", "above 0"),
    ] {
        folder.refuses(line, expected);
    }
}

#[test]
fn sensitivity_holds_a_parameter_that_is_set() {
    let folder = Folder::new();
    folder.report("sensitivity cave:itr=0 --metric density --samples 64");
    let rows = folder.csv("out/sensitivity.csv");
    assert_eq!(Vec::from_iter(rows.iter().map(|row| &row["param"])), ["isc", "dl", "bl", "seed"]);
    // Without a pass of the automaton, its limits do nothing.
    assert_eq!([number(&rows[1], "total"), number(&rows[2], "total")], [0.0; 2]);
}
