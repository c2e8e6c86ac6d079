//! An input of the run is never written.

use super::*;

/// Sampling this would take hours.
const ENDLESS: &str = "cave:width=4096,height=4096 --samples 1e5";

#[test]
fn training_levels_are_not_generated_over_or_added_to() {
    let folder = Folder::new();
    folder.ok("generate --samples 3 --format csv --out lv");
    let both = "`lv` is both a folder of levels that this run reads and the folder for the output of `generate`";
    refuses_and_changes_nothing(&folder, "generate markov:corpus=lv --out lv", both);
    refuses_and_changes_nothing(&folder, "generate markov:corpus=lv --out new/../lv", "is both");
    refuses_and_changes_nothing(&folder, "generate 'markov:corpus=lv/*.txt' --out lv", "`lv/0.txt` is both a level");
    folder.ok("generate markov:corpus=lv --samples 2 --format csv --out lv/more");
}

#[test]
fn a_table_is_not_measured_over_but_may_lie_beside_the_report() {
    let folder = Folder::new();
    for name in ["t/measure.csv", "t/measure-old.csv"] {
        folder.write(name, "a,b\n1,2\n3,4\n");
    }
    let both = "`t/measure.csv` is both a table that this run reads and an output of `measure`";
    refuses_and_changes_nothing(&folder, "measure t/measure.csv --metric a --out t", both);
    refuses_and_changes_nothing(&folder, "measure t/../t/measure.csv --out ./t/", "(as `t/../t/measure.csv`)");
    folder.ok("measure t/measure.csv --format json --out t");
    assert_eq!(folder.read("t/measure.csv"), "a,b\n1,2\n3,4\n");
    folder.ok("measure t/measure-old.csv --format csv --out t");
}

#[test]
fn an_input_that_pcgkit_wrote_is_not_removed_as_stale() {
    let folder = Folder::new();
    folder.ok("measure --samples 3 --format csv --out t");
    folder.ok("measure t/measure.csv --format json --out t");
    assert_eq!(names_in(&folder, "t"), ["measure.csv", "measure.json"]);
}

#[test]
fn a_report_among_the_levels_is_no_input() {
    let folder = Folder::new();
    folder.ok("generate platformer --samples 2 --format csv --out g");
    for seed in [3, 4] {
        let said = folder.ok(&format!("measure g --metric density --seed {seed} --format csv,json --out g")).stderr;
        assert!(!said.contains("kept") && !said.contains(RECORD), "{said}");
    }
}

#[test]
fn each_kind_of_input_is_named_as_what_it_is() {
    let folder = Folder::new();
    folder.write("level.txt", "#.\n.#\n");
    let stored =
        |name: &str| fs::read(format!("{}/tests/data/stored/0.1.0/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let design = folder.ok("populate island --print-design").stdout.into_bytes();
    for (file, content, line, role) in [
        (
            "measure.json",
            br##"{"tiles": {"#": ["solid"], ".": []}}"##.to_vec(),
            "measure level.txt --legend",
            "the legend",
        ),
        ("adjectives-train.csv", stored("labels.csv"), "adjectives train --no-wordnet --labels", "the labels"),
        ("adjectives-describe.json", stored("adjectives-model.json"), "adjectives describe", "the model"),
        ("populate.json", design, "populate", "the design"),
        ("check.csv", stored("baseline.csv"), &format!("check {ENDLESS} --baseline"), "the baseline"),
    ] {
        folder.write(&format!("o/{file}"), content);
        refuses_and_changes_nothing(
            &folder,
            &format!("{line} o/{file} --out o"),
            &format!("`o/{file}` is both {role}"),
        );
    }
}

#[test]
#[cfg(unix)]
fn a_generators_script_is_an_input() {
    let folder = Folder::new();
    folder.write("o/0.txt", "echo '#.'");
    refuses_and_changes_nothing(&folder, "generate 'run:sh o/0.txt {seed}' --out o", "is both part of a program");
}

#[test]
fn a_study_is_refused_before_its_first_analysis() {
    let folder = Folder::new();
    folder.write("s/o/02-measure/measure.csv", "a\n1\n2\n");
    let endless = "[[analysis]]\ncommand = 'measure'\nsource = 'cave:width=4096,height=4096'\nsamples = 100000\n";
    let second = "[[analysis]]\ncommand = 'measure'\nsource = 'o/02-measure/measure.csv'\n";
    folder.write("s/study.toml", [endless, second].concat());
    refuses_and_changes_nothing(&folder, "run s/study.toml --out s/o", "is both a table");
}

#[test]
fn a_report_that_is_repeated_into_its_own_folder_is_kept_if_the_result_differs() {
    let folder = Folder::new();
    folder.write("t.csv", "a\n1\n2\n");
    folder.ok("measure t.csv --format json --out o");
    let first = folder.read("o/measure.json");
    let line = "run o/measure.json --format json --out o";
    assert_says(&folder.ok(line).stdout, "The result is the same");
    assert_eq!(names_in(&folder, "o"), ["measure.json"]);
    folder.write("t.csv", "a\n5\n6\n");
    assert_says(&folder.ok(line).stderr, "kept `o/measure.json` as `o/measure.json.kept-1`");
    assert_eq!(folder.read("o/measure.json.kept-1"), first);
}

#[test]
fn blessing_replaces_nothing_but_a_baseline() {
    let folder = Folder::new();
    let bless = |file: &str| format!("check {ENDLESS} --baseline {file} --bless --out o");
    folder.write("mine.csv", "id,density\n1,0.5\n2,0.6\n");
    refuses_and_changes_nothing(&folder, &bless("mine.csv"), "`mine.csv` is no baseline, so it is left alone");
    refuses_and_changes_nothing(&folder, &bless("o/check.csv"), "the baseline that --bless writes and an output");
    folder.ok("measure --samples 3 --format csv --out m");
    let own_source = "check m/measure.csv --baseline m/measure.csv --bless";
    refuses_and_changes_nothing(&folder, own_source, "both a table that this run reads and the baseline");
}

#[test]
fn a_baseline_with_a_users_own_column_is_kept() {
    let folder = Folder::new();
    let annotated = "id,seed,status,density,remark\n0,5,ok,0.5,the pretty one\n1,6,ok,0.4,\n";
    folder.write("b/base.csv", annotated);
    for _ in 0..2 {
        folder.ok("check --baseline b/base.csv --bless --samples 3 --format csv");
    }
    assert_eq!(Vec::from_iter(files_in(&folder, "b").into_keys()), ["base.csv", "base.csv.kept-1"]);
    assert_eq!((folder.csv("b/base.csv").len(), folder.read("b/base.csv.kept-1")), (3, annotated.into()));
}
