use crate::run::{Folder, assert_near, number};

#[test]
fn the_main_job_gives_figure_3_of_cook_et_al() {
    let folder = Folder::new();
    let outcome = folder.ok("smoothness --param isc --metric density --scatter --format csv,json,png,svg --out out");
    assert!(outcome.stdout.contains("Steepest: 0.3 to 0.4") && outcome.stderr.is_empty(), "{}", outcome.stdout);
    let report: serde_json::Value = serde_json::from_str(&folder.read("out/smoothness.json")).unwrap();
    assert_near(report["result"]["curves"][0]["max_gradient"].as_f64(), 3.42, 0.15);
    assert_near(report["result"]["curves"][0]["gradient_sd"].as_f64(), 1.21, 0.05);
    let rows = folder.csv("out/smoothness.csv");
    assert_eq!([&rows[3]["value"], &rows[3]["n"], &rows[10]["gradient"]], ["0.3", "250", ""]);
    assert!(rows.iter().all(|row| number(row, "band_low") >= 0.0 && number(row, "band_high") <= 1.0));
    assert!(folder.read("out/smoothness.svg").contains(">density</text>"));
    assert!(std::fs::read(folder.path("out/smoothness-scatter.png")).unwrap().starts_with(b"\x89PNG"));
}

#[test]
fn connectedness_collapses_as_in_the_problem_scenario() {
    for (isc, expected) in [(0.4, 0.99), (0.465, 0.90), (0.5, 0.68)] {
        let report = Folder::new().report(&format!("measure cave:dl=3,bl=5,itr=6,isc={isc} --metric connectedness"));
        assert_near(report["result"]["metrics"][0]["mean"].as_f64(), expected, 0.02);
    }
}

#[test]
fn with_nothing_named_all_free_parameters_meet_all_default_metrics() {
    let folder = Folder::new();
    let report = folder.report("smoothness --samples 5");
    assert_eq!(report["result"]["curves"].as_array().unwrap().len(), 4 * 9);
    let rows = folder.csv("out/smoothness.csv");
    let values =
        rows.iter().filter(|row| row["param"] == "dl" && row["metric"] == "density").map(|row| row["value"].as_str());
    assert_eq!(values.collect::<String>(), "012345678");
}

#[test]
fn a_switch_gets_its_two_values_and_no_gradient() {
    let folder = Folder::new();
    let outcome = folder.ok("smoothness --param solid_edges --metric density --out out");
    assert!(outcome.stdout.contains("highest with solid_edges=true"), "{}", outcome.stdout);
    let rows = folder.csv("out/smoothness.csv");
    assert_eq!([&rows[0]["value"], &rows[1]["value"], &rows[0]["gradient"]], ["false", "true", ""]);
}
