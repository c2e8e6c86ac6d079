//! A limit on the size of files stands in for a full disk.

use std::process::Command;

use super::*;

/// Asserts that the run fails to write, and leaves every file and folder as it was.
#[track_caller]
fn fails_without_a_trace(folder: &Folder, blocks: usize, line: &str) {
    let top_level = || folder.path("").read_dir().unwrap().count();
    let before = (files_in(folder, ""), top_level());
    let script = format!("ulimit -f {blocks}; exec \"$0\" {line}");
    let mut command = Command::new("sh");
    command.args(["-c", &script, env!("CARGO_BIN_EXE_pcgkit")]).current_dir(folder.path(""));
    let output = command.env("TMPDIR", folder.path("")).output().unwrap();
    assert_says(&String::from_utf8_lossy(&output.stderr), "cannot write");
    assert_eq!(output.status.code(), Some(2));
    assert!((files_in(folder, ""), top_level()) == before, "{line} left {:?}", files_in(folder, "").keys());
}

#[test]
fn a_first_run_leaves_nothing_and_can_be_tried_again() {
    let folder = Folder::new();
    folder.write("study.toml", "[[analysis]]\ncommand = 'measure'\nsamples = 500\n");
    for line in ["init", "init --lang rust a/b", "generate --out a/b", "man --out a", "run study.toml --out a"] {
        for blocks in [0, 1] {
            fails_without_a_trace(&folder, blocks, line);
        }
    }
    folder.ok("init");
}

#[test]
fn the_files_of_an_earlier_run_stay_whole_and_together() {
    let folder = Folder::new();
    folder.ok("generate cave:width=4,height=4 --samples 3 --format csv --out g");
    folder.write("g/1.txt", "mine");
    // The levels would fit, and the table would not.
    fails_without_a_trace(&folder, 1, "generate cave:width=5,height=5 --samples 99 --format csv --out g");
    folder.ok("check --baseline base.csv --bless --samples 2 --format csv --out g");
    fails_without_a_trace(&folder, 8, "check --baseline base.csv --bless --samples 500 --format csv --out c");
}

#[test]
fn a_record_that_does_not_fit_stays_as_it_was() {
    let folder = Folder::new();
    folder.ok("generate cave:width=4,height=4 --samples 200 --format csv --out g");
    fails_without_a_trace(&folder, 2, "measure --samples 1 --metric density --format csv --out g");
}

#[test]
fn a_store_gets_no_empty_file() {
    let folder = Folder::new();
    folder.ok("measure --samples 1 --format csv --store s --out m");
    fails_without_a_trace(&folder, 0, "measure --samples 2 --format csv --store s --out m");
}
