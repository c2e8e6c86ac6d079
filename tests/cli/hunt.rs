use crate::run::{Folder, Row, assert_near, number};

#[test]
fn the_hits_are_the_rows_of_measure_that_meet_the_condition() {
    let folder = Folder::new();
    folder.report("measure cave:isc=0.33 --metric connectedness,density --samples 2000");
    let is_hit = |row: &Row| number(row, "connectedness") < 0.5 && number(row, "density") <= 0.6;
    let expected: Vec<Row> = folder.csv("out/measure.csv").into_iter().filter(is_hit).collect();
    let hunt = "--where 'connectedness < 0.5 and not density > 0.6' --samples 2000";
    for source in ["cave:isc=0.33", "out/measure.csv"] {
        let found = &folder.report(&format!("hunt {source} {hunt}"))["result"];
        assert!(expected.len() > 12 && folder.csv("out/hunt.csv") == expected, "{source}");
        assert_eq!((&found["samples"], &found["hits"]), (&2000.into(), &expected.len().into()));
        assert_near(found["rate"].as_f64(), expected.len() as f64 / 2000.0, 1e-15);
    }

    let worst = &folder.report("hunt cave:isc=0.33 --where 'connectedness < 0.9' --samples 2000")["result"]["worst"];
    let least = folder.csv("out/measure.csv").iter().map(|row| number(row, "connectedness")).fold(1.0, f64::min);
    assert_eq!(worst[0]["metrics"]["connectedness"], least);
}

#[test]
fn the_replay_command_of_a_hit_at_random_parameters_makes_that_level() {
    let folder = Folder::new();
    let hit =
        &folder.report("hunt cave:itr=1 --where '0.6 < density < 0.7' --randomize --samples 300")["result"]["worst"][0];
    assert!(hit["params"]["isc"] != 0.3 && hit["params"]["itr"] == 1);
    folder.report(hit["replay"].as_str().unwrap().strip_prefix("pcgkit ").unwrap());
    let level = folder.read(&format!("out/{}.txt", hit["seed"]));
    assert_eq!(hit["metrics"]["density"], level.matches('#').count() as f64 / 1600.0);
}

#[test]
fn stopping_is_at_the_same_sample_whatever_the_threads() {
    let folder = Folder::new();
    let line = "hunt cave:isc=0.33 --where 'connectedness < 0.4' --samples 2e9 --stop-after 7";
    let reports = [1, 5].map(|threads| folder.report(&format!("{line} --threads {threads}")));
    let hits = folder.csv("out/hunt.csv");
    assert_eq!((&reports[0], hits.len()), (&reports[1], 7));
    assert_eq!(reports[0]["result"]["samples"].as_f64(), Some(number(&hits[6], "id") + 1.0));
}

#[test]
fn no_hits_give_an_upper_bound_and_undefined_values_a_warning() {
    let folder = Folder::new();
    let report = folder.report("hunt cave:isc=1 --where 'not connectedness > 0.5' --samples 100");
    assert_eq!((&report["result"]["hits"], &report["result"]["n_undefined"]), (&0.into(), &100.into()));
    assert_near(report["result"]["rate_high"].as_f64(), 1.0 - 0.025_f64.powf(0.01), 1e-12);
    assert!(report["warnings"][0].as_str().unwrap().contains("undefined(METRIC)"));
    assert_eq!(
        folder.report("hunt cave:isc=1 --where 'undefined(connectedness)' --samples 100")["result"]["rate"],
        1.0
    );
}

#[test]
fn a_sharded_hunt_gives_the_same_hits() {
    let folder = Folder::new();
    let line = "hunt --where 'density > 0.9' --param isc --samples 500";
    let plain = (folder.report(line), folder.read("out/hunt.csv"));
    for shard in 1..=2 {
        folder.ok(&format!("{line} --store s --shard {shard}/2"));
    }
    assert!(folder.ok(&format!("{line} --store s --format json")).stderr.contains("made 0 samples"));
    assert_eq!((folder.report(&format!("{line} --store s")), folder.read("out/hunt.csv")), plain);
    folder.refuses(&format!("{line} --stop-after 1 --store s --shard 1/2"), "is adaptive");
}

#[test]
fn an_unknown_metric_is_underlined() {
    let underlined =
        "did you mean `density`? (`pcgkit list cave` shows all)\n    failed or densty < 1\n              ^^^^^^";
    Folder::new().refuses("hunt --where 'failed or densty < 1'", underlined);
}
