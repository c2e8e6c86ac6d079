//! Numbers that would mislead: intervals of rates, extreme magnitudes, counters, and sets of unequal size.

use serde_json::Value;

use crate::run::{Folder, assert_near, number};

fn warnings(report: &Value) -> String {
    report["warnings"].to_string()
}

#[test]
fn a_metric_of_0_and_1_has_the_exact_interval_of_a_rate() {
    let folder = Folder::new();
    let rows: String = (0..20).map(|row| format!("1,{}\n", u8::from(row < 2))).collect();
    folder.write("t.csv", format!("always,rare\n{rows}"));
    let metrics = &folder.report("measure t.csv")["result"]["metrics"];
    // Quantiles of the beta distribution, from SciPy.
    for (metric, [low, high]) in [[0.831_566_5, 1.0], [0.012_348_5, 0.316_982_7]].into_iter().enumerate() {
        assert_near(metrics[metric]["ci"]["low"].as_f64(), low, 1e-6);
        assert_near(metrics[metric]["ci"]["high"].as_f64(), high, 1e-6);
    }
    let rule = &folder.report("check t.csv --require 'mean(always) > 0.5'")["result"]["rules"][0];
    assert!(rule["detail"].as_str().unwrap().contains("0.83"), "{rule}");
}

#[test]
fn extreme_magnitudes_are_refused_alike_and_never_become_nan() {
    let folder = Folder::new();
    for (scale, is_usable) in [(1e155, false), (f64::MAX / 10.0, false), (1e-200, false), (1e99, true), (1e-100, true)]
    {
        let rows: String = (0..30).map(|row| format!("{:e},{}\n", scale * f64::from(row * row % 7), row % 4)).collect();
        folder.write("t.csv", format!("x,y\n{rows}"));
        let report = folder.report("measure t.csv --format json,csv,svg");
        assert_eq!(report["result"]["metrics"][0]["sd"].as_f64().is_some_and(|sd| sd > 0.0), is_usable);
        assert_eq!(warnings(&report).contains("change its units"), !is_usable);
        assert!(!folder.read("out/measure.svg").contains("NaN"));
        for line in
            ["kde t.csv", "edistance t.csv t.csv", "check t.csv --baseline t.csv", "check t.csv --require 'sd(x) > 0'"]
        {
            if is_usable {
                folder.ok(&format!("{line} --format json"));
            } else {
                folder.refuses(line, "change its units");
            }
        }
    }
    for command in ["codependence --param isc,itr", "smoothness", "sensitivity", "smooth --param isc"] {
        folder.refuses(&format!("{command} --metric connectedness --undefined 1e155 --samples 8"), "--undefined 1e155");
    }
}

#[test]
fn a_column_that_counts_the_rows_is_named() {
    let folder = Folder::new();
    let table = |first: u32| (first..first + 30).map(|row| format!("{row},{}\n", row * row % 11)).collect::<String>();
    folder.write("a.csv", format!("number,rooms\n{}", table(0)));
    folder.write("b.csv", format!("number,rooms\n{}", table(33)));
    assert!(warnings(&folder.report("edistance a.csv b.csv")).contains("`number` seems to be a counter"));
    assert!(!warnings(&folder.report("edistance a.csv b.csv --metric rooms")).contains("counter"));
}

#[test]
fn the_divergence_of_tiles_does_not_grow_with_the_larger_set() {
    let folder = Folder::new();
    folder.ok("generate cave --samples 6 --seed 9 --out few");
    let divergence = |candidate: &str, samples: usize| {
        folder.report(&format!("edistance few {candidate} --samples {samples} --metric density --splits 1 --tile-kl"));
        let row = folder.csv("out/edistance.csv").remove(0);
        number(&row, "tile_kl") / number(&row, "tile_kl_chance")
    };
    for samples in [6, 200] {
        assert_near(divergence("cave", samples), 1.0, 0.4);
    }
    assert!(divergence("cave:itr=1", 200) > 3.0);
}

#[test]
fn a_hunt_that_stops_at_a_hit_gives_the_unbiased_rate() {
    let folder = Folder::new();
    let line = "hunt cave --where 'density > 0.55' --samples 200";
    let stopped = &folder.report(&format!("{line} --stop-after 3"))["result"];
    assert_eq!(stopped["rate_unbiased"], 2.0 / (stopped["samples"].as_f64().unwrap() - 1.0));
    let whole = &folder.report(line)["result"];
    assert_eq!(whole["rate_unbiased"], whole["rate"]);
}

#[test]
fn a_metric_warns_of_a_step_that_misses_a_passage_also_from_a_store() {
    let folder = Folder::new();
    folder.write("level.txt", "...#...\n...#...\n...#...\n...#...\n...#...\n.......\n");
    let line = "level.txt --solid '#' --metric visual_depth,visibility";
    for command in ["measure", "measure --store s", "measure --store s", "hunt --where 'visual_depth > 9'"] {
        let said = warnings(&folder.report(&format!("{command} {line} --metric-option step=3")));
        assert!(said.contains("visual_depth and visibility may mislead in 1 of 1 sample"), "{command}: {said}");
    }
    assert!(!warnings(&folder.report(&format!("measure {line} --store s"))).contains("mislead"));
}

#[test]
fn hundreds_of_metrics_make_a_figure_and_a_table_of_bounded_size() {
    let folder = Folder::new();
    let line = |cell: &dyn Fn(usize) -> String| (0..300).map(cell).collect::<Vec<_>>().join(",") + "\n";
    let rows =
        [line(&|column| format!("m{column}")), line(&|_| "2".into()), line(&|column| (2 + column / 290).to_string())];
    folder.write("t.csv", rows.concat());
    let outcome = folder.run("measure t.csv --format svg --out out");
    assert!(outcome.stdout.lines().count() < 80 && outcome.stdout.contains("first 60 of 300"), "{}", outcome.stdout);
    let figure = folder.read("out/measure.svg");
    assert!(figure.contains(">m299<") && !figure.contains(">m100<"));
}

#[test]
fn too_many_curves_are_cut_down_to_the_strongest() {
    let folder = Folder::new();
    let metrics = "density,openness,connectedness,regions,dead_ends,jaggedness,longest_path,symmetry,entropy,tag:solid";
    folder.ok(&format!("smoothness cave --metric {metrics} --samples 6 --steps 3 --format svg --out out"));
    assert!(folder.read("out/smoothness.svg").contains("strongest of 40 curves"));
    folder.ok(&format!(
        "codependence cave --param isc,itr --metric {metrics} --samples 2 --steps 2 --format svg --out out"
    ));
    assert!(folder.read("out/codependence.svg").contains("the strongest 9 of 10 metrics"));
}
