use std::process::Stdio;

use crate::run::{Folder, number};

#[test]
fn measure_agrees_with_a_count_of_the_generated_files() {
    let folder = Folder::new();
    folder.ok("generate cave:width=70,height=9 --samples 5 --seed 3 --out levels");
    folder.report("measure cave:width=70 --set height=9,width=5 --samples 5 --seed 3 --metric density");
    let rows = folder.csv("out/measure.csv");
    assert_eq!(rows.len(), 5);
    for row in rows {
        let level = folder.read(&format!("levels/{}.txt", row["id"]));
        assert_eq!(number(&row, "density"), level.matches('#').count() as f64 / 630.0);
        assert_eq!([&row["status"], &row["param.width"], &row["param.solid_edges"]], ["ok", "70", "true"]);
    }
    assert!(folder.path("levels/generate.png").exists());
}

#[test]
fn a_seed_from_a_report_replays_its_level() {
    let folder = Folder::new();
    folder.ok("generate --samples 3 --format csv --out all");
    let seed = &folder.csv("all/generate.csv")[2]["seed"];
    folder.ok(&format!("generate --replay {seed} --format csv --out one"));
    assert_eq!(folder.read(&format!("one/{seed}.txt")), folder.read("all/2.txt"));
    assert_ne!(folder.read("all/1.txt"), folder.read("all/2.txt"));
}

#[test]
fn undefined_values_are_empty_and_counted_unless_substituted() {
    let folder = Folder::new();
    let line = "measure cave:isc=1 --samples 4 --metric openness";
    let report = folder.report(line);
    assert_eq!(report["result"]["metrics"][0]["n_undefined"], 4);
    assert_eq!(folder.csv("out/measure.csv")[0]["openness"], "");
    folder.refuses(&format!("{line} --strict"), "openness in 4 of 4 samples");
    assert_eq!(folder.report(&format!("{line} --undefined -1 --strict"))["result"]["metrics"][0]["mean"], -1.0);
}

#[test]
fn csv_and_json_do_not_depend_on_the_threads() {
    let folder = Folder::new();
    for (command, options) in [("smoothness", "--samples 20 --refine"), ("measure", "--samples 5000")] {
        let [one, eight] = [1, 8].map(|threads| {
            folder.ok(&format!("{command} {options} --format csv,json --threads {threads} --out {threads}"));
            ["csv", "json"].map(|extension| folder.read(&format!("{threads}/{command}.{extension}")))
        });
        assert!(one == eight, "{command} differs");
    }
}

#[test]
fn the_default_folder_has_a_hash_only_where_its_name_does_not_say_all() {
    let folder = Folder::new();
    for options in ["", "--samples 250 --threads 1", "--samples 9", "--set itr=2", "cave:itr=3"] {
        folder.ok(&format!("smoothness {options} --param isc --metric density --format json"));
    }
    assert!(folder.path("reports/smoothness-cave-isc-density/smoothness.json").exists());
    assert_eq!(folder.path("reports").read_dir().unwrap().count(), 4);
}

#[test]
fn inputs_record_the_options_by_name() {
    let report = Folder::new().report("measure cave:itr=1 --samples 1e1 --metric density,entropy --set isc=0.5");
    let inputs = &report["inputs"];
    assert_eq!((&report["schema"], &report["command"]), (&1.into(), &"measure".into()));
    assert_eq!((&inputs["source"], &inputs["seed"]), (&"cave:itr=1".into(), &0.into()));
    assert_eq!((&inputs["metric"][1], &inputs["set"][0]), (&"entropy".into(), &"isc=0.5".into()));
    assert_eq!(inputs["samples"].as_u64(), Some(10));
    assert_eq!(report["result"]["source"], "cave:isc=0.5,itr=1");
}

#[test]
fn list_and_completions_name_what_there_is_and_write_nothing() {
    let folder = Folder::new();
    assert!(folder.ok("list").stdout.contains("longest_path"));
    assert!(folder.ok("list cave").stdout.contains("Initial solid chance"));
    assert!(folder.ok("completions zsh").stdout.contains("--refine"));
    assert_eq!(folder.path("").read_dir().unwrap().count(), 0);
}

#[test]
fn a_closed_pipe_is_no_error() {
    let folder = Folder::new();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = folder.command("list").stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[test]
fn every_command_has_a_man_page_with_its_options_and_examples() {
    let folder = Folder::new();
    folder.ok("man --out man1");
    for name in crate::run::commands() {
        let page = folder.read(&format!("man1/pcgkit-{name}.1"));
        assert!(page.contains(".TH pcgkit-") && page.contains(&format!("\npcgkit {name}")), "{page}");
    }
    assert!(folder.read("man1/pcgkit-adjectives-train.1").contains(r"\-\-labels"));
    assert!(folder.read("man1/pcgkit.1").contains(r"pcgkit\-smoothness(1)"));
}

#[test]
fn a_number_beyond_a_metrics_bounds_is_a_warning() {
    let folder = Folder::new();
    folder.refuses(
        "hunt --where 'not connectedness < 50' --samples 5 --format csv --strict",
        "connectedness is at most 1",
    );
    folder.refuses("tune --target density=35 --budget 50 --samples 5 --format csv --strict", "can never be met");
}

#[test]
fn a_count_that_is_always_one_is_no_rate() {
    let report = Folder::new().report("measure dungeon --samples 30 --metric regions,playable");
    let low = |metric: usize| report["result"]["metrics"][metric]["ci"]["low"].as_f64().unwrap();
    assert_eq!(low(0), 1.0);
    // The exact interval of 30 in 30.
    assert!((low(1) - 0.025_f64.powf(1.0 / 30.0)).abs() < 1e-9);
}

#[test]
fn likely_first_mistakes_are_shown_the_way_out() {
    let folder = Folder::new();
    folder.write("generator.py", "print(1)\n");
    folder.refuses("inspect generator.py", "write 'exec:python3 FILE'");
    folder.refuses("inspect 'python3 generator.py'", "write 'exec:python3 generator.py'");
    folder.refuses("inspect exec:python3 generator.py", "need quotes");
    folder.refuses("inspect mine", "no pcgkit.toml was read");
    folder.refuses("smoothness --param dl --metric isc", "`isc` is a parameter of cave");
    folder.write("cave/0.txt", "#.\n");
    assert!(folder.ok("measure cave --samples 2 --format csv").stderr.contains("write `cave/` for the folder"));
}

#[test]
fn a_formula_of_counts_is_not_taken_for_one_tag() {
    let report = Folder::new().report("check dungeon --samples 5 --require 'min(count:key - count:lock) >= 0'");
    assert_eq!(report["warnings"].as_array().unwrap().len(), 0, "{report}");
}
