//! What an earlier run left, and would now mislead, goes.

use super::*;

const GREEN: &str = "check --require 'min(density) >= 0' --samples 2 --format csv,json";

#[test]
fn an_old_legend_and_old_levels_go_and_a_users_level_is_named() {
    let folder = Folder::new();
    folder.ok("generate platformer --samples 4 --format svg --out g");
    folder.write("g/3.txt", "edited");
    folder.write("g/77.txt", "#.\n");
    let said = folder.ok("generate cave --samples 2 --format csv --out g --strict").stderr;
    assert_eq!(names_in(&folder, "g"), ["0.txt", "1.txt", "3.txt.kept-1", "77.txt", "generate.csv"]);
    assert_says(&said, "removed 3 files of an earlier `generate` from `g`: 2.txt, generate-legend.json, generate.svg");
    assert_says(&said, "also holds 1 numbered file that this run did not make (77.txt)");
}

#[test]
fn replayed_levels_collect_in_a_folder() {
    let folder = Folder::new();
    for options in ["--samples 1", "--replay 5", "--replay 7"] {
        folder.ok(&format!("generate {options} --format csv --out g"));
    }
    assert_eq!(names_in(&folder, "g"), ["0.txt", "5.txt", "7.txt", "generate.csv"]);
    folder.ok("generate --samples 1 --format csv --out g");
    assert_eq!(names_in(&folder, "g"), ["0.txt", "generate.csv"]);
}

#[test]
fn other_formats_stay_only_while_they_show_the_same_results() {
    let folder = Folder::new();
    folder.ok("generate --samples 1 --format csv --out o");
    folder.ok("measure --samples 3 --format svg --out o");
    folder.ok("measure --samples 3 --format csv --out o");
    assert_eq!(names_in(&folder, "o"), ["0.txt", "generate.csv", "measure.csv", "measure.svg"]);
    folder.ok("measure --samples 4 --format csv --out o");
    assert_eq!(names_in(&folder, "o"), ["0.txt", "generate.csv", "measure.csv"]);
}

#[test]
fn a_graph_a_gallery_and_an_analysis_that_are_no_longer_asked_for_go() {
    let folder = Folder::new();
    let measure = "[[analysis]]\ncommand = 'measure'\nsamples = 2\n";
    folder.write("two.toml", measure.repeat(2));
    folder.write("one.toml", measure);
    let range = "range --samples 9 --metric density,regions";
    for (first, second, stale) in [
        ("populate island --generations 0", "populate island --generations 0 --no-graphml", "populate-social.graphml"),
        (&format!("{range} --gallery"), range, "range-gallery.csv"),
        ("run two.toml", "run one.toml", "02-measure"),
    ] {
        folder.ok(&format!("{first} --format csv --out o"));
        assert!(folder.path("o").join(stale).exists());
        folder.ok(&format!("{second} --format csv --out o"));
        assert!(!folder.path("o").join(stale).exists(), "{stale}");
    }
}

#[test]
fn a_check_that_ends_in_an_error_leaves_no_verdict_however_early_it_fails() {
    let folder = Folder::new();
    folder.write("broken.toml", "[[check");
    folder.write("failed.csv", "status,density\nerror,\n");
    for failing in [
        "check --samples many --out o",
        "check --no-such-option --out=o",
        "--out o check --config broken.toml",
        "check cvae --require 'min(density) >= 0' --out o",
        "check --baseline missing.csv --out o",
        "check failed.csv --require 'min(density) >= 0' --out o",
    ] {
        folder.ok(&format!("{GREEN} --out o"));
        assert!(folder.path("o/check-junit.xml").exists());
        folder.refuses(failing, "removed");
        assert_eq!(names_in(&folder, "o"), [""; 0], "{failing}");
    }
}

#[test]
fn the_default_folder_of_a_check_and_the_checks_of_a_study_lose_their_verdicts_too() {
    let folder = Folder::new();
    for line in ["check --format csv", "check --format csv --no-such-option", "run pcgkit.toml --format csv"] {
        let verdicts = || names_in(&folder, "reports").iter().filter(|name| name.contains("check-")).count();
        folder.write("pcgkit.toml", "[[check]]\nsamples = 2\nrequire = 'min(density) >= 0'\n");
        folder.ok(line.trim_end_matches("--no-such-option"));
        assert!(verdicts() > 0);
        folder.write("pcgkit.toml", "[[check");
        folder.refuses(line, "removed");
        assert!(names_in(&folder, "reports").iter().all(|name| !name.ends_with(".xml") && !name.ends_with(".md")));
    }
}

#[test]
fn a_failed_check_spares_the_files_that_it_names() {
    let folder = Folder::new();
    folder.ok(&format!("{GREEN} --out o"));
    folder.refuses("check 'o/*.csv' --no-such-option --out o", "removed");
    assert_eq!(names_in(&folder, "o"), ["check.csv"]);
}

/// Without its record, a folder is as pcgkit 0.1.0 left it.
fn write_unrecorded(folder: &Folder, line: &str) {
    folder.ok(line);
    fs::remove_file(folder.path("o").join(RECORD)).unwrap();
}

#[test]
fn in_a_folder_without_a_record_the_same_command_keeps_only_what_differs() {
    let folder = Folder::new();
    let line = "measure --samples 3 --format csv,json,svg --out o --strict";
    write_unrecorded(&folder, line);
    let current = format!("\"pcgkit\": \"{}\"", env!("CARGO_PKG_VERSION"));
    folder.write("o/measure.json", folder.read("o/measure.json").replace(&current, "\"pcgkit\": \"0.0.9\""));
    assert_eq!(folder.ok(line).stderr, "");
    write_unrecorded(&folder, line);
    folder.write("o/measure.csv", "corrected");
    folder.ok(line);
    assert_eq!(names_in(&folder, "o"), ["measure.csv", "measure.csv.kept-1", "measure.json", "measure.svg"]);
}

#[test]
fn in_a_folder_without_a_record_stale_files_are_told_by_the_report_and_are_kept() {
    let folder = Folder::new();
    write_unrecorded(&folder, "generate platformer --samples 2 --format json --out o");
    folder.write("o/77.txt", "#.\n");
    folder.ok("generate cave --samples 1 --format csv --out o");
    let mut names = names_in(&folder, "o");
    let kept: Vec<String> = names.extract_if(.., |name| name.ends_with(".kept-1")).collect();
    assert_eq!(names, ["0.txt", "77.txt", "generate.csv"]);
    assert_eq!(kept, ["0.txt", "1.txt", "generate-legend.json", "generate.json"].map(|name| format!("{name}.kept-1")));

    write_unrecorded(&folder, &format!("{GREEN} --out o"));
    folder.refuses("check --baseline missing.csv --out o", "check-junit.xml.kept-1");
    assert!(!folder.path("o/check-junit.xml").exists() && !folder.path("o/check-summary.md").exists());
}
