use pcgkit::Rng;

use crate::run::{Folder, assert_near, number, oracle_table, oracle_values, table_of};

fn normal_table(seed: u64, rows: usize, row: impl Fn(f64, f64) -> [f64; 2]) -> String {
    let mut rng = Rng::new(seed);
    table_of("a,b", (0..rows).map(|_| row(rng.normal(), rng.normal())))
}

#[test]
fn the_table_holds_the_values_of_r_and_dcor_also_near_a_thousand_million() {
    let folder = Folder::new();
    for pair in ["shift", "offset"] {
        for (scale, key) in [("pooled", "standardised"), ("none", "raw")] {
            let [a, b] = ["a", "b"].map(|side| oracle_table(&format!("{pair}_{side}")));
            let report = folder.report(&format!("edistance {a} {b} --scale {scale} --splits 0"));
            let rows = folder.csv("out/edistance.csv");
            let expected = &oracle_values()["pairs"][pair][key];
            assert_eq!((rows.len(), report["result"]["scale"].as_str()), (1, Some(scale)));
            for (column, key) in [("e_distance", "e_scaled"), ("energy_distance", "e_v"), ("energy_unbiased", "e_u")] {
                assert_near(number(&rows[0], column) / expected[key].as_f64().unwrap(), 1.0, 1e-7);
            }
            assert_near(number(&rows[0], "p_value"), expected["p_ge"].as_f64().unwrap(), 0.03);
        }
    }
}

#[test]
fn another_candidate_changes_only_the_corrected_p_value() {
    let folder = Folder::new();
    let [setosa, versicolor, virginica] = ["iris_setosa", "iris_versicolor", "iris_virginica"].map(oracle_table);
    folder.report(&format!("edistance {versicolor} {virginica}"));
    let mut alone = folder.csv("out/edistance.csv");
    folder.report(&format!("edistance {versicolor} {setosa} {virginica}"));
    assert_eq!(alone[0].insert("p_holm".into(), "0.002".into()).unwrap(), "0.001");
    assert_eq!(folder.csv("out/edistance.csv")[1..], alone);
}

#[test]
fn the_reference_scale_is_the_standard_deviation_of_the_reference() {
    let folder = Folder::new();
    folder.write("a.csv", "m\n-2\n0\n2\n");
    folder.write("b.csv", "m\n10\n");
    let report = folder.report("edistance a.csv b.csv --scale reference");
    // In units of 2: twice 5 between the sets, less 8/9 within the first.
    assert_near(report["result"]["candidates"][0]["energy_distance"].as_f64(), 10.0 - 8.0 / 9.0, 1e-12);
    assert!(report["warnings"][0].as_str().unwrap().contains("under 4 samples"));
}

#[test]
fn identical_tables_have_p_one_and_a_constant_metric_is_left_out() {
    let folder = Folder::new();
    folder.write("ties.csv", table_of("flag,fixed", (0..40).map(|row| [f64::from(row % 2), 7.0])));
    for metrics in ["flag,fixed", "fixed"] {
        let report = folder.report(&format!("edistance ties.csv ties.csv --metric {metrics}"));
        let row = &folder.csv("out/edistance.csv")[0];
        assert_eq!([number(row, "e_distance"), number(row, "p_value")], [0.0, 1.0]);
        assert!(report["warnings"][0].as_str().unwrap().contains("fixed is constant"));
    }
}

#[test]
fn the_metric_that_moved_is_named_and_none_if_only_their_relation_did() {
    let folder = Folder::new();
    folder.write("base.csv", normal_table(0, 300, |a, b| [a, 0.95 * a + 0.31 * b]));
    folder.write("moved.csv", normal_table(1, 300, |a, b| [a, 0.95 * a + 0.31 * b + 1.0]));
    folder.write("turned.csv", normal_table(2, 300, |a, b| [a, 0.31 * b - 0.95 * a]));
    let summary = folder.ok("edistance base.csv moved.csv turned.csv --format csv,svg --out out").stdout;
    assert!(summary.contains("differs, most in b (") && summary.contains("no metric stands out alone"), "{summary}");
    assert!(number(&folder.csv("out/edistance-metrics.csv")[1], "share") > 0.95);

    let baseline = folder.csv("out/edistance.csv").pop().unwrap();
    assert_eq!([&baseline["baseline"], &baseline["n_reference"], &baseline["p_holm"]], ["true", "150", ""]);
    assert_near(number(&baseline, "energy_unbiased"), 0.0, 0.02);
    assert_near(number(&baseline, "p_value"), 0.5, 0.3);
    assert_eq!(folder.read("out/edistance.tex").matches(" \\\\\n").count(), 4);
}

#[test]
fn incomplete_rows_are_left_out_in_plain_sight() {
    let folder = Folder::new();
    folder.write("whole.csv", normal_table(3, 20, |a, b| [a, b]));
    folder.write("holes.csv", "a,b\n1,2\n2,\n3,NaN\n4,1\n");
    folder.write("never.csv", "a,b\n1,\n2,\n");
    let report = folder.report("edistance whole.csv holes.csv");
    let row = &folder.csv("out/edistance.csv")[0];
    assert_eq!([&row["n_candidate"], &row["left_out_candidate"]], ["2", "2"]);
    assert!(report["warnings"].to_string().contains("judged by only 2 of its 4 samples"));
    assert!(folder.read("out/edistance.tex").contains("2 of 4"));
    folder.refuses("edistance whole.csv never.csv --metric a,b", "no row that defines b");
}

#[test]
fn twenty_five_thousand_rows_need_no_matrix() {
    // Their distances would take 5 GB.
    let folder = Folder::new();
    folder.write("few.csv", normal_table(4, 30, |a, b| [a + 1.5, b]));
    folder.write("many.csv", normal_table(5, 25_000, |a, b| [a, b].map(|value| (value * 32.0).round() / 32.0)));
    let report = folder.report("edistance few.csv many.csv --splits 0");
    assert_eq!(report["result"]["candidates"][0]["p_value"], 0.001);
}

#[test]
fn tile_distances_rank_a_like_generator_before_an_unlike_one_for_any_threads() {
    let folder = Folder::new();
    let line = "edistance cave cave cave:itr=0 --samples 12 --metric density --splits 2 --tile-kl --compression";
    assert_eq!(folder.report(&format!("{line} --threads 1")), folder.report(&format!("{line} --threads 3")));
    let rows = folder.csv("out/edistance.csv");
    for column in ["tile_kl", "tile_kl_reverse", "compression_distance"] {
        let [like, unlike, baseline] = [0, 1, 2].map(|row| number(&rows[row], column));
        assert!(0.0 < like && like < unlike && baseline < unlike, "{column}");
    }
    folder.refuses(&format!("edistance {0} {0} --compression", oracle_table("same_a")), "has no tile grids");
    folder.refuses("edistance cave cave --samples 4 --pattern-size 41", "change --pattern-size");
    folder.refuses("edistance cave cave --samples 9 --permutations 9 --strict", "raise --permutations to 20");
}

#[test]
#[ignore = "needs PCGKIT_TEST_LEVELS"]
fn one_command_compares_the_original_levels_with_four_generators() {
    let folder = Folder::new();
    let root = std::env::var("PCGKIT_TEST_LEVELS").unwrap();
    let sets = ["original", "hopper", "notch", "notchParam", "ore"].map(|set| format!("'{root}/mario-ai/{set}'"));
    folder.report(&format!(
        "edistance {} --legend mario-ai --metric linearity,leniency,jumps,negative_space",
        sets.join(" ")
    ));
    let rows = folder.csv("out/edistance.csv");
    let (baseline, generators) = rows.split_last().unwrap();
    assert_eq!(generators.len(), 4);
    for row in generators {
        assert_eq!(number(row, "n_candidate") + number(row, "left_out_candidate"), 100.0);
        assert!(number(row, "p_holm") <= 0.05 && number(row, "e_distance") > number(baseline, "e_distance"), "{row:?}");
    }
    assert!(number(baseline, "p_value") > 0.05 && folder.read("out/edistance.tex").contains("notchParam"));
}
