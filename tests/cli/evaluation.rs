//! `compare`, `diversity` and `control`. The expected numbers are those of SciPy, NumPy and prdc on the same rows.

use crate::real_levels::root;
use crate::run::{Folder, assert_near, number, table_of};
use crate::sets::write_runs;

fn counting(count: u32) -> impl Iterator<Item = f64> {
    (0..count).map(f64::from)
}

#[test]
fn a_comparison_equals_scipys() {
    let folder = Folder::new();
    folder.write("real.csv", table_of("x,won", counting(6).map(|row| [row * 7.0 % 11.0, 1.0])));
    folder.write(
        "gan.csv",
        table_of("x,won", counting(8).map(|row| [row * 5.0 % 13.0 + 3.0, f64::from(row < 2.0)])) + ",\n",
    );
    folder.report("compare real.csv gan.csv");
    let rows = folder.csv("out/compare.csv");
    let roles: Vec<&str> = rows.iter().step_by(2).map(|row| row["role"].as_str()).collect();
    assert_eq!(roles, ["reference", "source", "yardstick"]);
    for (column, expected) in [
        ("p_value", 0.049284049284),
        ("ci_low", 5.679808311072),
        ("sd_ratio", 1.122964920273),
        ("cliffs_delta", 0.604166666667),
        ("n", 8.0),
    ] {
        assert_near(number(&rows[2], column), expected, 1e-9);
    }
    assert_eq!([&rows[2]["test"], &rows[3]["test"]], ["brunner-munzel", "fisher-exact"]);
    assert_near(number(&rows[3], "p_holm"), 2.0 * 0.009657009657, 1e-9);
    let latex = folder.read("out/compare.tex");
    assert!(latex.contains("\\begin{tabular}") && latex.contains("{*}$-$0.75") && !latex.contains("\\begin{table"));
    assert!(folder.read("out/compare.md").contains("\n| gan | "));
}

#[test]
fn steps_are_judged_one_by_one_and_by_their_runs() {
    let folder = Folder::new();
    write_runs(&folder, "a", 0.4, 1);
    write_runs(&folder, "b", 0.4, 3);
    write_runs(&folder, "c", 0.8, 5);
    let line = "compare 'a/{run}/step100' 'b/{run}/step{step}' 'c/{run}/step{step}' --metric density";
    let report = folder.report(&format!("{line} --by step --edistance --diversity --copying"));
    let rows = folder.csv("out/compare.csv");
    let cells = |row: usize| ["name", "step", "n", "runs"].map(|column| rows[row][column].as_str());
    assert_eq!([cells(1), cells(4)], [["b", "100", "100", "5"], ["c", "200", "100", "5"]]);
    assert!(
        number(&rows[1], "p_value") > 0.05
            && number(&rows[1], "delta_low") < 0.0
            && number(&rows[1], "delta_high") > 0.0
    );
    assert_eq!(number(&rows[4], "p_value"), 2.0 / 252.0);
    assert_eq!(report["result"]["ranking"]["ranks"][0]["name"], "b, step 200");
    let sets = folder.csv("out/compare-sets.csv");
    assert!(number(&sets[3], "e_distance") > 3.0 * number(&sets[1], "e_distance"));
    assert!(folder.report(line)["warnings"].to_string().contains("pools 2 steps"));
    folder.refuses("compare cave cave --by step", "--by step needs steps");
}

#[test]
fn counts_between_levels_of_different_widths_get_a_warning() {
    let warns = |metric: &str| {
        let report = Folder::new().report(&format!("compare cave cave:width=80 --samples 10 --metric {metric}"));
        report["warnings"].to_string().contains("40 x 40 in cave, but 80 x 40")
    };
    assert!(warns("regions") && !warns("density"));
}

#[test]
fn diversity_equals_prdcs_and_numpys() {
    let folder = Folder::new();
    folder.write("real.csv", table_of("x,y", counting(40).map(|row| [(row * row).sin(), (row.powi(3) % 101.0).cos()])));
    folder.write(
        "gan.csv",
        table_of("x,y", counting(30).map(|row| [1.4 * (row * row + 0.5).sin() + 0.3, 0.7 * (row * 2.3).cos()])),
    );
    let found = folder.report("diversity gan.csv --reference real.csv --scale none --bandwidth 0.5")["result"].take();
    assert_near(found["near"].as_f64(), 0.069560401085, 1e-9);
    for (key, expected) in [
        ("precision", 0.9),
        ("recall", 1.0),
        ("knn_density", 0.82),
        ("coverage", 0.975),
        ("vendi", 16.963766967618),
        ("near_copy_share", 0.166666666667),
    ] {
        assert_near(found["sources"][0][key].as_f64(), expected, 1e-9);
    }
    assert_eq!(found["equal_n"], 20);
    folder.refuses("diversity gan.csv --distance edit", "take --distance metrics");
    folder.refuses("diversity cave --distance haming", "did you mean `hamming`");
}

#[test]
fn pieces_of_one_level_are_no_neighbours_and_equal_levels_count_once() {
    let folder = Folder::new();
    folder.write("l/a.txt", "#####\n");
    folder.write("l/b.txt", "##...\n");
    let found = folder.report("diversity l:window=4,stride=1")["result"].take();
    let nearest = folder
        .csv("out/diversity.csv")
        .iter()
        .map(|row| format!("{} {}", row["nearest"], row["nearest_distance"]))
        .collect::<Vec<_>>();
    assert_eq!(nearest, ["b@0 0.5", "b@0 0.5", "a@0 0.5", "a@0 0.75"]);
    assert_eq!(found["sources"][0]["distinct"], 3);
}

#[test]
fn one_duplicate_does_not_set_the_yardstick_of_plagiarism() {
    let folder = Folder::new();
    folder.ok("generate platformer --samples 15 --out real --format csv");
    folder.write("real/15.txt", folder.read("real/0.txt"));
    let found = folder.report("plagiarism real real")["result"].take();
    assert!(found["yardstick_length"].as_u64() < Some(100) && found["yardstick"]["max_length"] == 200);
    assert_eq!(found["n_above_yardstick"], 16);
}

#[test]
fn control_of_saved_levels_equals_scipys_and_a_failure_is_a_miss() {
    let folder = Folder::new();
    let mut requests = String::from("id,walls\nnever.txt,1\n");
    for row in 0..12 {
        let walls = 10 + row / 2 + row * 5 % 7 - 3;
        folder.write(&format!("l/{row}.txt"), format!("{}{}\n", "#".repeat(walls), ".".repeat(20 - walls)));
        requests += &format!("{row}.txt,{}\n", 10 + row / 2);
    }
    folder.write("asked.csv", requests);
    let report = folder.report("control l --asked asked.csv --ask walls=count:solid --tolerance 1");
    for (key, expected) in [
        ("mae", 1.833333333333),
        ("bias", 0.0),
        ("hit_rate", 0.333333333333),
        ("chance_rate", 0.333333333333),
        ("spearman", 0.695052941544),
    ] {
        assert_near(report["result"]["asks"][0][key].as_f64(), expected, 1e-9);
    }
    assert!(folder.csv("out/control.csv").len() == 6 && report["warnings"].to_string().contains("never.txt"));

    folder.write("t.csv", "id,status,param.x,x\n0,ok,0.3,0.4\n1,crash,0.5,\n");
    let found = folder.report("control t.csv --ask x=x --tolerance 0.1")["result"]["asks"][0].take();
    assert_eq!(found["hit_rate"], 0.5);
    folder.refuses("control l --ask walls=density --tolerance 1", "name the table of their requests");
    folder.refuses("control l --asked asked.csv --ask wals=density --tolerance 1", "did you mean `walls`");
}

#[test]
fn a_generator_is_asked_for_several_things_at_once() {
    let folder = Folder::new();
    let asks = "--ask width=param.width --ask itr=param.isc --param width=10..13 --tolerance 0,0.5";
    let found =
        folder.report(&format!("control cave {asks} --steps 4 --samples 10 --quality 'param.width > 10' --apart 1e-9"))
            ["result"]
            .take();
    assert_eq!(
        [&found["asks"][0]["hit_rate"], &found["asks"][0]["chance_rate"], &found["asks"][1]["hit_rate"]],
        [1.0, 0.25, 0.25]
    );
    assert_eq!([&found["pcg_benchmark"]["quality"], &found["pcg_benchmark"]["controllability"]], [0.75, 0.25]);
}

#[test]
#[ignore = "needs PCGKIT_TEST_LEVELS"]
fn crops_mirrors_and_edits_of_mario_levels_are_called_copies_and_other_generators_are_not() {
    let folder = Folder::new();
    let originals = root().join("mario-ai/original");
    for number in 1..=15 {
        let text = std::fs::read_to_string(originals.join(format!("lvl-{number}.txt"))).unwrap();
        let by_row = |change: fn(&str) -> String| String::from_iter(text.lines().map(|row| change(row) + "\n"));
        folder.write(&format!("crops/{number}.txt"), by_row(|row| row[20..120].into()));
        folder.write(&format!("mirrors/{number}.txt"), by_row(|row| row.chars().rev().collect()));
        let edit = |(place, tile): (usize, char)| if place % 89 == 7 && tile == '-' { 'X' } else { tile };
        folder.write(&format!("edits/{number}.txt"), String::from_iter(text.chars().enumerate().map(edit)));
    }
    let others =
        format!("'{}:limit=15' --reference '{}'", root().join("mario-ai/notch").display(), originals.display());
    let found = folder.report(&format!("diversity crops mirrors edits {others} --mirror"))["result"].take();
    assert_eq!([0, 1, 2, 3].map(|source| found["sources"][source]["copies"] == true), [true, true, true, false]);
}
