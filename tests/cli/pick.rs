//! `pick`, and `check --exact` on what it and `--bless` write.

use crate::run::{Folder, number};

#[test]
fn picks_meet_the_games_condition_in_order_and_their_baseline_holds_them() {
    let folder = Folder::new();
    let source = "dungeon:decoys=0.4";
    folder.ok(&format!("measure {source} --seeds 1..80 --format csv --out all"));
    let sound: Vec<_> = folder.csv("all/measure.csv").into_iter().filter(|row| row["softlock"] == "0").collect();
    let [kept, excluded] = [&sound[0]["seed"], &sound[1]["seed"]];
    let line = format!("pick {source} --seeds 1..80 --count 5 --order solution --keep {kept} --exclude {excluded}");
    assert_eq!(folder.report(&line)["result"]["qualified"], sound.len() - 2);
    let picks = folder.csv("out/pick.csv");
    let seeds: Vec<&String> = picks.iter().map(|row| &row["seed"]).collect();
    assert!(seeds.len() == 5 && seeds.contains(&kept) && !seeds.contains(&excluded));
    assert!(seeds.iter().all(|seed| sound.iter().any(|row| row["seed"] == **seed)));
    assert!(picks.is_sorted_by_key(|row| number(row, "solution")));
    assert_eq!(Vec::from_iter(folder.read("out/pick-seeds.txt").lines()), seeds);

    folder.ok(&format!("check {source} --exact --baseline out/pick-baseline.csv --strict --out checked"));
    assert_eq!(folder.run(&format!("check {source},gold=5 --exact --baseline out/pick-baseline.csv")).status, Some(1));
}

#[test]
fn two_picks_by_one_metric_are_its_extremes_and_a_minus_turns_the_order() {
    let folder = Folder::new();
    let all = &folder.report("measure cave --samples 50 --metric density")["result"]["metrics"][0];
    let extremes = [&all["max"], &all["min"]].map(|value| value.as_f64().unwrap());
    folder.report("pick cave --samples 50 --metric density --count 2 --order -density");
    assert_eq!(Vec::from_iter(folder.csv("out/pick.csv").iter().map(|row| number(row, "density"))), extremes);
}

#[test]
fn a_ramp_has_even_steps() {
    let folder = Folder::new();
    folder.report("pick cave:width=16,height=16 --samples 300 --count 6 --order density");
    let ramp = Vec::from_iter(folder.csv("out/pick.csv").iter().map(|row| number(row, "density")));
    let even_step = (ramp[5] - ramp[0]) / 5.0;
    assert!(ramp.windows(2).all(|pair| pair[1] - pair[0] > 0.6 * even_step), "{ramp:?}");
}

#[test]
fn duplicates_are_never_picked_and_too_few_is_a_missed_target() {
    let folder = Folder::new();
    let outcome = folder.run("pick cave:width=1,height=2,itr=0,isc=0.5 --samples 60 --count 6 --format csv --out out");
    assert_eq!((outcome.status, folder.csv("out/pick.csv").len()), (Some(1), 4));
    folder.refuses("pick cave --samples 9 --where 'density > 0.99'", "none of 9 seeds");
    folder.refuses("pick cave --count 2 --keep 1..3", "more than --count 2");
    folder.refuses("pick cave --keep 1 --exclude 0..5", "in both --keep and --exclude");
}

#[test]
fn exact_names_the_seeds_that_changed_though_no_metric_did() {
    let folder = Folder::new();
    let [old, new] = ["cave:width=10,height=10", "cave:width=10,height=10,isc=0.302"];
    folder.ok(&format!("check {old} --samples 40 --define n=param.itr --metric n --baseline b.csv --bless"));
    folder.ok(&format!("check {new} --samples 40 --define n=param.itr --baseline b.csv"));
    folder.report(&format!("diff {old} {new} --samples 40"));
    let changed = folder.csv("out/diff.csv").into_iter().filter(|row| row["changed"] == "1");
    let changed: Vec<f64> = changed.map(|row| number(&row, "seed")).collect();
    let outcome =
        folder.run(&format!("check {new} --define n=param.itr --baseline b.csv --exact --json --format svg --out out"));
    let rule = &serde_json::from_str::<serde_json::Value>(&outcome.stdout).unwrap()["result"]["rules"][0];
    let named = rule["exact"]["changed_seeds"].as_array().unwrap().iter().map(|seed| seed.as_f64().unwrap());
    assert_eq!((outcome.status, Vec::from_iter(named)), (Some(1), changed.clone()));
    assert!(folder.read("out/check-worst.svg").contains(&format!("seed {}", changed[0])));

    folder.ok(&format!("check {new} --baseline b.csv --exact --bless"));
    assert_eq!(folder.csv("b.csv").len(), 40);
    folder.ok(&format!("check {new} --baseline b.csv --exact"));
}

#[test]
fn a_baseline_without_fingerprints_works_but_not_for_exact() {
    let folder = Folder::new();
    folder.ok("measure cave --samples 40 --format csv --out old");
    folder.ok("check cave --samples 40 --baseline old/measure.csv --strict");
    folder.refuses("check cave --baseline old/measure.csv --exact", "bless it again with --bless");
    folder.refuses("check cave --require 'failure_rate == 0' --exact", "name its file with --baseline");
}

#[test]
fn a_corpus_is_held_to_its_levels_by_id_and_a_fingerprint_never_changes() {
    let folder = Folder::new();
    folder.write("levels/a.txt", "#.\n..\n");
    folder.write("levels/b.json", r##"{"rows": ["#."], "entities": [{"x": 1, "y": 0, "tags": ["key"]}]}"##);
    folder.ok("check levels/ --baseline b.csv --bless");
    assert_eq!(
        Vec::from_iter(folder.csv("b.csv").iter().map(|row| row["fingerprint"].clone())),
        ["v1-5a9c38d374ebf", "v1-1407a9d394ba2"]
    );
    folder.write("levels/a.txt", ".#\n..\n");
    std::fs::remove_file(folder.path("levels/b.json")).unwrap();
    let outcome = folder.run("check levels/ --baseline b.csv --exact --metric density");
    assert!(outcome.stdout.contains("2 of 2 levels changed, came or went: `a`"), "{}", outcome.stdout);
}

#[test]
fn a_failing_rule_counts_its_offenders_and_draws_the_worst() {
    let folder = Folder::new();
    folder.report("measure cave --samples 50 --metric density");
    let mut rows = folder.csv("out/measure.csv");
    rows.sort_by(|a, b| number(a, "density").total_cmp(&number(b, "density")));
    let above = rows.iter().filter(|row| number(row, "density") >= 0.45).count();
    for (rule, count, worst) in [
        ("max(density) < 0.45", above, &rows[49]),
        ("mean(density) < 0.45", above, &rows[49]),
        ("rate(density >= 0.45) == 0", above, &rows[49]),
        ("0.45 <= min(density) < 1", 50 - above, &rows[0]),
    ] {
        let outcome = folder.run(&format!("check cave --samples 50 --require '{rule}' --json --format svg --out out"));
        let report: serde_json::Value = serde_json::from_str(&outcome.stdout).unwrap();
        assert_eq!(report["result"]["rules"][0]["n_offending"], count, "{rule}");
        let figure = folder.read("out/check-worst.svg");
        assert_eq!(figure.find(">seed "), figure.find(&format!(">seed {}<", worst["seed"])), "{rule}");
    }
}
