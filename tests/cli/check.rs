use serde_json::Value;

use crate::run::{Folder, assert_near, number};

/// The exit status, and the rules of the JSON report.
fn check(folder: &Folder, options: &str) -> (i32, Vec<Value>) {
    let outcome = folder.run(&format!("check {options} --json --format csv --out out"));
    let report: Value = serde_json::from_str(&outcome.stdout).expect(&outcome.stderr);
    assert_eq!(report["result"]["passed"], outcome.status == Some(0));
    (outcome.status.unwrap(), report["result"]["rules"].as_array().unwrap().clone())
}

#[test]
fn statistics_equal_those_of_the_measured_rows() {
    let folder = Folder::new();
    folder.report("measure --metric density --samples 101");
    let mut values: Vec<f64> = folder.csv("out/measure.csv").iter().map(|row| number(row, "density")).collect();
    values.sort_by(f64::total_cmp);
    let mean = values.iter().sum::<f64>() / 101.0;
    let curve = &folder.report("smoothness --param isc=0.2..0.6 --metric density --samples 101")["result"]["curves"][0];
    let statistics = [
        ("mean(density)", mean),
        ("sd(density)", (values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / 100.0).sqrt()),
        ("min(density)", values[0]),
        ("median(density)", values[50]),
        ("quantile(density, 0.9)", values[90]),
        ("max(density)", values[100]),
        ("rate(density > 0.4)", values.iter().filter(|&&value| value > 0.4).count() as f64 / 101.0),
        ("failure_rate", 0.0),
        ("smoothness(isc=0.2..0.6, density)", curve["score"].as_f64().unwrap()),
        ("gradient_sd(isc=0.2..0.6, density)", curve["gradient_sd"].as_f64().unwrap()),
        ("max_gradient(isc=0.2..0.6, density)", curve["max_gradient"].as_f64().unwrap()),
    ];
    let rules: String = statistics.iter().map(|(statistic, _)| format!(" --require '{statistic} <= 0.4'")).collect();
    assert_eq!(check(&folder, &format!("--samples 101{rules}")).0, 1);
    let rows = folder.csv("out/check.csv");
    assert_eq!(rows.len(), statistics.len());
    for (row, (_, expected)) in rows.iter().zip(statistics) {
        assert_near(number(row, "observed"), expected, 1e-12);
        assert_eq!(row["passed"], (expected <= 0.4).to_string());
    }
}

#[test]
fn a_rule_whose_metric_is_never_defined_fails() {
    for rule in ["max(connectedness) < 2", "mean(connectedness) != 2", "rate(density < 0 and connectedness < 1) == 0"] {
        let (status, rules) = check(&Folder::new(), &format!("cave:isc=1 --samples 9 --require '{rule}'"));
        assert_eq!((status, &rules[0]["observed"]), (1, &Value::Null), "{rule}");
    }
}

#[test]
fn plagiarism_is_the_greatest_share_of_a_level_that_is_copied() {
    let folder = Folder::new();
    folder.write("original/a.txt", "#..##.\n.#.#.#\n..#.##\n");
    folder.write("new/b.txt", "#...\n##..\n#.#.\n");
    let rules = "--require 'plagiarism(original/) < 0.5' --require 'plagiarism_length(original/) <= 2'";
    let (status, rules) = check(&folder, &format!("new/ {rules}"));
    assert_eq!((status, &rules[0]["observed"], &rules[1]["observed"]), (1, &0.5.into(), &2.0.into()));
}

#[test]
fn the_drift_test_catches_a_small_change_and_never_the_same_seeds() {
    let folder = Folder::new();
    folder.refuses("check --baseline base.csv", "`--bless` writes it");
    folder.ok("check --baseline base.csv --bless");
    folder.report("measure");
    let mut blessed = folder.csv("base.csv");
    assert!(blessed.iter_mut().all(|row| row.remove("fingerprint").is_some()));
    assert_eq!(blessed, folder.csv("out/measure.csv"));
    for samples in [1000, 40, 1200] {
        let (status, rules) =
            check(&folder, &format!("--baseline base.csv --samples {samples} --level 0.99 --min-effect 0"));
        assert_eq!((status, &rules[0]["drift"]["identical"]), (0, &true.into()));
    }
    for seed in [0, 1] {
        let (status, rules) = check(&folder, &format!("cave:isc=0.31 --baseline base.csv --seed {seed}"));
        assert!(status == 1 && rules[0]["detail"].as_str().unwrap().contains("density"), "{}", rules[0]);
    }
    assert_eq!(check(&folder, "cave:isc=0.31 --baseline base.csv --min-effect 5 --metric density").0, 0);
}

#[test]
fn blessing_keeps_a_baselines_metrics_and_spares_other_files() {
    let folder = Folder::new();
    folder.ok("check --baseline base.csv --bless --metric entropy --samples 5");
    folder.ok("check --baseline base.csv --bless --samples 6 --require 'min(density) > 0'");
    let rows = folder.csv("base.csv");
    assert!(rows.len() == 6 && rows[0].contains_key("entropy") && !rows[0].contains_key("density"));
    folder.write("notes.txt", "Dear diary\n");
    folder.refuses("check --baseline notes.txt --bless", "left alone");
    assert_eq!(folder.read("notes.txt"), "Dear diary\n");
}

#[test]
fn the_checks_of_a_file_use_its_folder_and_write_junit_and_markdown() {
    let folder = Folder::new();
    let file = "[sources.tight]\nsource = 'cave:isc=0.4'\n\n[[check]]\nname = 'a <b>|'\nsource = 'tight'\nsamples = 50\n\
                require = ['max(density) < 0.1', 'failure_rate == 0']\n\n[[check]]\nbaseline = 'base.csv'\nsamples = 50";
    folder.write("game/pcgkit.toml", file);
    assert_eq!(check(&folder, "--config game --bless").0, 1);
    assert_eq!(folder.csv("game/base.csv").len(), 50);
    let (status, rules) = check(&folder, "--config game --samples 40");
    assert_eq!((status, rules.len(), &rules[2]["drift"]["n_current"]), (1, 3, &40.into()));

    let junit = folder.read("out/check-junit.xml");
    let summary = folder.read("out/check-summary.md");
    assert!(junit.contains(r#"<testsuite name="a &lt;b&gt;|" tests="2" failures="1""#), "{junit}");
    assert_eq!((junit.matches("<testcase ").count(), junit.matches("<failure ").count()), (3, 1));
    assert!(summary.contains(r"| **FAILED** | a \<b\>\| | `max(density) < 0.1` |"), "{summary}");
    assert!(summary.contains("1 of 3 rules failed") && summary.contains("    pcgkit generate tight --replay "));
}

#[test]
fn mistakes_are_shown_at_their_place_with_a_suggestion() {
    let folder = Folder::new();
    folder.refuses("check", "no rules");
    folder.refuses("check --require 'min(density) > 0' --level 0.1", "are for the drift test");
    folder.refuses("check --require 'min(density) > 0' --bless", "nothing to write");
    for (table, expected) in [
        ("", ":1:1: this check has no rules"),
        (
            "require = ['min(density) > 0',\n  'mean(densty) < 1']",
            ":3:9: unknown metric `densty` for cave; did you mean `density`?",
        ),
        ("require = 'min(density) => 0'", ":2:25: expected a comparison such as `<`, found `=>`; did you mean `>=`?"),
        ("requires = 'min(density) > 0'", ":2:1: unknown key `requires` for `check`; did you mean `require`?"),
        ("require = 'smoothness(ics, density) > 0'", ":2:23: unknown parameter `ics` for cave; did you mean `isc`?"),
        ("baseline = 'b.csv'\nlevel = 5", ":3:9: --level 5 must be"),
        ("baseline = 'b.csv'\nsamples = 0", ":3:11: invalid value '0'"),
        ("baseline = 'b.csv'\nbless = true", ":3:1: `bless` can be given only on the command line"),
    ] {
        folder.write("pcgkit.toml", format!("[[check]]\n{table}"));
        folder.refuses("check", &format!("pcgkit.toml{expected}"));
    }
}

#[test]
fn any_seed_on_the_command_line_wins_over_that_of_a_check_and_is_repeated() {
    let folder = Folder::new();
    folder.write("pcgkit.toml", "[[check]]\nrequire = 'mean(density) > 0'\nsamples = 9\nseed = 5");
    let observed = |options: &str| check(&folder, options).1[0]["observed"].clone();
    let plain = |seed| observed(&format!("--require 'mean(density) > 0' --samples 9 --seed {seed}"));
    assert_eq!([observed(""), observed("--seed 0")], [plain(5), plain(0)]);
    assert_ne!(plain(5), plain(0));
    for options in ["", "--seed 0"] {
        folder.ok(&format!("check {options} --format json --out a"));
        assert!(folder.ok("run a/check.json --format json --out b").stdout.contains("The result is the same"));
    }
}
