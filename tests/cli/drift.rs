//! What the drift test catches, and what it lets pass.

use pcgkit::Rng;
use serde_json::Value;

use crate::run::Folder;

/// Twelve standard normal metrics for each seed, which decides them. `change` may alter a row, or fail it.
fn table(seeds: impl Iterator<Item = u64>, change: impl Fn(u64, &mut [f64]) -> bool) -> String {
    let names: Vec<String> = (0..12).map(|metric| format!("m{metric}")).collect();
    let mut text = format!("seed,status,{}\n", names.join(","));
    for seed in seeds {
        let mut rng = Rng::new(seed);
        let mut values: Vec<f64> = names.iter().map(|_| rng.normal()).collect();
        if change(seed, &mut values) {
            text += &format!("{seed},ok,{}\n", values.iter().map(f64::to_string).collect::<Vec<_>>().join(","));
        } else {
            text += &format!("{seed},error{}\n", ",".repeat(12));
        }
    }
    text
}

fn unchanged(_: u64, _: &mut [f64]) -> bool {
    true
}

/// The drift of `today` from a baseline of the seeds 0 to 399.
fn drift(today: String, options: &str) -> Value {
    let folder = Folder::new();
    folder.write("base.csv", table(0..400, unchanged));
    folder.write("today.csv", today);
    let outcome = folder.run(&format!("check today.csv --baseline base.csv {options} --json --format csv --out out"));
    let report: Value = serde_json::from_str(&outcome.stdout).expect(&outcome.stderr);
    let drift = report["result"]["rules"][0]["drift"].clone();
    assert_eq!(drift["drifted"], outcome.status == Some(1));
    drift
}

fn moved(drift: &Value) -> Vec<String> {
    let moved = drift["metrics"].as_array().unwrap().iter().filter(|shift| shift["moved"] == true);
    moved.map(|shift| format!("{} {}", shift["metric"].as_str().unwrap(), shift["change"].as_str().unwrap())).collect()
}

#[test]
fn shared_seeds_show_a_change_that_fresh_ones_hide() {
    let nudge = |_, values: &mut [f64]| {
        values[3] += 0.01;
        true
    };
    // In any order of the rows.
    let shared = drift(table((0..400).rev(), nudge), "");
    assert!(shared["paired"] == true && shared["n_changed"] == 400);
    assert_eq!(moved(&shared), ["m3 mean"]);
    assert_eq!(moved(&drift(table(0..100, nudge), "")), ["m3 mean"]);
    let fresh = drift(table(400..800, nudge), "");
    assert!(fresh["paired"] == false && fresh["drifted"] == false);
    assert_eq!(drift(table(0..400, nudge), "--min-effect 0.01")["drifted"], false);
}

#[test]
fn a_spread_that_has_grown_by_half_is_named() {
    let widen = |_, values: &mut [f64]| {
        values[7] *= 1.5;
        true
    };
    for seeds in [0..400, 400..800] {
        assert_eq!(moved(&drift(table(seeds, widen), "")), ["m7 spread"]);
    }
}

#[test]
fn a_few_new_failures_are_named() {
    for seeds in [0..400, 400..800] {
        assert_eq!(moved(&drift(table(seeds, |seed, _| seed % 33 != 0), "")), ["failed mean"]);
    }
}

#[test]
fn metrics_that_have_only_come_to_move_together_have_drifted() {
    let tie = |_, values: &mut [f64]| {
        let first = values[0];
        values.fill(first);
        true
    };
    for seeds in [0..400, 400..800] {
        let found = drift(table(seeds, tie), "");
        assert!(found["drifted"] == true && moved(&found).is_empty(), "{found}");
    }
}

#[test]
fn rounding_and_other_random_numbers_are_no_drift() {
    let round = |_, values: &mut [f64]| {
        for value in values {
            *value = (*value * 1e9).floor() / 1e9;
        }
        true
    };
    assert_eq!(drift(table(0..400, round), "--level 0.99")["identical"], true);
    let redraw = |seed: u64, values: &mut [f64]| {
        let mut rng = Rng::new(!seed);
        values.fill_with(|| rng.normal());
        true
    };
    let found = drift(table(0..400, redraw), "");
    assert!(found["drifted"] == false && found["paired"] == false && found["n_changed"] == 400, "{found}");
}

#[test]
fn a_seed_in_common_by_chance_excuses_nothing() {
    let shift_the_others = |seed, values: &mut [f64]| {
        values[0] += f64::from(seed >= 400);
        true
    };
    assert_eq!(moved(&drift(table(398..800, shift_the_others), "")), ["m0 mean"]);
}

#[test]
fn two_checks_of_one_source_have_different_junit_names() {
    let folder = Folder::new();
    let check = |seed| format!("[[check]]\nrequire = ['mean(density) < 0.9']\nsamples = 5\nseed = {seed}\n");
    folder.write("pcgkit.toml", check(1) + &check(2));
    folder.ok("check --out out");
    let junit = folder.read("out/check-junit.xml");
    let cases: std::collections::BTreeSet<&str> = junit.lines().filter(|line| line.contains("<testcase ")).collect();
    assert_eq!(cases.len(), 2, "{junit}");
}
