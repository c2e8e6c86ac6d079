//! What makes a set: `--where`, `limit=`, pieces, and the labels of runs and steps.

use pcgkit::Rng;

use crate::run::{Folder, Row, assert_near, number};

/// Five runs of two steps each, with twenty levels of 10 x 4 at each. A run has a density of its own about `density`.
pub fn write_runs(folder: &Folder, name: &str, density: f64, seed: u64) {
    let mut rng = Rng::new(seed);
    for run in 0..5 {
        let own = density + rng.uniform(-0.15, 0.15);
        for (step, level) in (0..40).map(|index| (100 * (1 + index / 20), index % 20)) {
            let row = |_| String::from_iter((0..10).map(|_| if rng.chance(own) { '#' } else { '.' })) + "\n";
            folder.write(&format!("{name}/seed{run}/step{step}/{level}.txt"), String::from_iter((0..4).map(row)));
        }
    }
}

fn texts(rows: &[Row], column: &str) -> Vec<String> {
    rows.iter().map(|row| row[column].clone()).collect()
}

#[test]
fn where_keeps_the_rows_that_meet_it_with_their_ids_and_seeds() {
    let folder = Folder::new();
    folder.report("measure cave --samples 60 --metric density,regions");
    let expected: Vec<Row> =
        folder.csv("out/measure.csv").into_iter().filter(|row| number(row, "density") > 0.5).collect();
    assert!((10..50).contains(&expected.len()));

    let report = folder.report("measure cave --samples 60 --metric regions --where 'density > 0.5'");
    let kept = folder.csv("out/measure.csv");
    for column in ["id", "seed", "regions"] {
        assert_eq!(texts(&kept, column), texts(&expected, column));
    }
    assert!(!kept[0].contains_key("density"));
    assert_eq!(report["result"]["where"]["sources"][0]["kept"], expected.len());

    let size_in = |line: &str, pointer: &str| {
        folder.report(&format!("{line} --samples 60 --where 'density > 0.5'"))["result"]
            .pointer(pointer)
            .unwrap()
            .clone()
    };
    assert_eq!(size_in("edistance cave cave --metric regions --permutations 0", "/reference/n"), expected.len());
    assert_eq!(size_in("heatmap cave", "/maps/0/levels"), expected.len());
    assert_eq!(size_in("plagiarism cave", "/n_reference"), expected.len());
    assert_eq!(size_in("diversity cave", "/sources/0/n"), expected.len());
    assert_eq!(size_in("diff cave cave:itr=2", "/samples"), expected.len());
    folder.ok("check cave --samples 60 --where 'density > 0.5' --require 'min(density) > 0.5' --format json");
    folder.ok("generate cave --samples 60 --where 'density > 0.5' --out levels --format csv");
    assert_eq!(texts(&folder.csv("levels/generate.csv"), "seed"), texts(&expected, "seed"));
    folder.refuses("measure cave --samples 5 --where 'density > 2'", "holds for none of the 5 samples");
    folder.refuses("measure cave --where 'densty > 2'", "did you mean `density`");
}

#[test]
fn levels_are_cut_into_pieces_that_remember_their_level() {
    let folder = Folder::new();
    folder.write("l/a.txt", "#..#.\n##...\n");
    folder.write("l/b.txt", "....\n...#\n");
    let pieces = |options: &str| {
        folder.report(&format!("measure l:{options} --metric density"));
        Vec::from_iter(
            folder
                .csv("out/measure.csv")
                .iter()
                .map(|row| format!("{} {} {}", row["id"], row["piece_of"], number(row, "density"))),
        )
    };
    assert_eq!(pieces("window=2"), ["a@0 a 0.75", "a@2 a 0.25", "b@0 b 0", "b@2 b 0.25"]);
    assert_eq!(pieces("window=4,stride=1"), ["a@0 a 0.5", "a@1 a 0.25", "b@0 b 0.125"]);
    assert_eq!(pieces("split=4x1"), ["a@0-0 a 0.5", "a@0-1 a 0.5", "b@0-0 b 0", "b@0-1 b 0.25"]);
    assert_eq!(pieces("window=1,limit=3").len(), 3);
    folder.refuses("measure l:window=9", "has room for a piece of 9 columns");
    folder.refuses("measure l:split=4", "expected WIDTHxHEIGHT");
    folder.refuses("measure l:stride=2", "`stride=` needs `window=`");
}

#[test]
fn a_limit_takes_a_sample_by_the_seed() {
    let folder = Folder::new();
    folder.ok("generate cave:width=5,height=5 --samples 40 --out l --format csv");
    folder.ok("measure l --metric density --out table --format csv");
    for source in ["l", "table/measure.csv"] {
        let ids = |seed: u32| {
            folder.report(&format!("measure {source}:limit=7 --metric density --seed {seed}"));
            texts(&folder.csv("out/measure.csv"), "id")
        };
        assert!(ids(1).len() == 7 && ids(1) == ids(1) && ids(1) != ids(2));
    }
}

#[test]
fn runs_are_the_unit_of_an_interval_and_survive_a_table() {
    let folder = Folder::new();
    write_runs(&folder, "gan", 0.4, 0);
    let of_levels = folder.report("measure 'gan/{run}/step{step}/' --metric density --where 'step == 200'");
    let rows = folder.csv("out/measure.csv");
    assert!(rows.len() == 100 && rows[0]["run"] == "seed0" && rows[0]["step"] == "200");
    let means: Vec<f64> =
        rows.chunks(20).map(|run| run.iter().map(|row| number(row, "density")).sum::<f64>() / 20.0).collect();
    let mean = means.iter().sum::<f64>() / 5.0;
    let error = (means.iter().map(|own| (own - mean).powi(2)).sum::<f64>() / 20.0).sqrt();
    folder.write("table.csv", folder.read("out/measure.csv"));
    for report in [of_levels, folder.report("measure table.csv")] {
        assert_eq!(report["result"]["metrics"].as_array().unwrap().len(), 1);
        assert_near(report["result"]["metrics"][0]["ci"]["high"].as_f64(), mean + 2.7764451 * error, 1e-7);
    }
    let warnings =
        |source: &str| folder.report(&format!("measure '{source}' --metric density"))["warnings"].to_string();
    assert!(warnings("gan/*/step100").contains("write {run}") && warnings("gan/{run}/*").contains("write {step}"));
    assert!(!warnings("gan/{run}/step100").contains("pools"));
}

#[test]
fn two_sets_of_runs_of_one_model_do_not_differ_though_their_levels_do() {
    let folder = Folder::new();
    write_runs(&folder, "a", 0.4, 1);
    write_runs(&folder, "c", 0.8, 5);
    let p_value = |first: &str, second: &str| {
        let report = folder.report(&format!("edistance '{first}/step100' '{second}/step100' --metric density"));
        report["result"]["candidates"][0]["p_value"].as_f64().unwrap()
    };
    let mut false_alarms = [0, 0];
    for seed in 10..18 {
        write_runs(&folder, "b", 0.4, seed);
        false_alarms[0] += usize::from(p_value("a/*", "b/*") <= 0.05);
        false_alarms[1] += usize::from(p_value("a/{run}", "b/{run}") <= 0.05);
    }
    assert!(false_alarms[0] >= 3 && false_alarms[1] <= 1, "{false_alarms:?}");
    assert_eq!(p_value("a/{run}", "c/{run}"), 2.0 / 252.0);
    assert!(p_value("a/*", "c/{run}") < 0.01);

    let width = |label: &str| {
        folder.report(&format!("heatmap 'a/{label}/step100'"));
        folder.csv("out/heatmap.csv").iter().map(|row| number(row, "ci_high") - number(row, "ci_low")).sum::<f64>()
    };
    assert!(width("{run}") > 1.2 * width("*"));
}
