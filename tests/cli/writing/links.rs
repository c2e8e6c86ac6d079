//! Symbolic links among the inputs and the outputs.

use super::*;

fn link(folder: &Folder, name: &str, target: &str) {
    fs::create_dir_all(folder.path(name).parent().unwrap()).unwrap();
    std::os::unix::fs::symlink(target, folder.path(name)).unwrap();
}

#[test]
fn an_input_is_recognised_through_a_link_on_either_side() {
    let folder = Folder::new();
    folder.write("t/measure.csv", "a\n1\n2\n");
    link(&folder, "input.csv", "t/measure.csv");
    link(&folder, "folder", "t");
    link(&folder, "u/measure.csv", "../t/measure.csv");
    for line in ["input.csv --out t", "t/measure.csv --out folder", "t/measure.csv --out u"] {
        refuses_and_changes_nothing(&folder, &format!("measure {line}"), "is both a table");
    }
}

#[test]
fn a_link_in_the_way_is_kept_and_its_file_is_untouched() {
    let folder = Folder::new();
    folder.write("mine", "mine");
    link(&folder, "o/measure.csv", "../mine");
    link(&folder, &format!("o/{RECORD}"), "../mine");
    folder.ok("measure --samples 2 --format csv --out o");
    assert!(folder.path("o/measure.csv.kept-1").is_symlink());
    assert_eq!(folder.read("mine"), "mine");
}

#[test]
fn blessing_writes_through_a_link_even_to_a_file_that_is_not_there_yet() {
    let folder = Folder::new();
    link(&folder, "base.csv", "shared/base.csv");
    for samples in [2, 3] {
        folder.ok(&format!("check --baseline base.csv --bless --samples {samples} --format csv"));
        assert!(folder.path("base.csv").is_symlink());
        assert_eq!(folder.csv("shared/base.csv").len(), samples);
    }
}

#[test]
fn no_row_and_no_level_is_read_twice() {
    let folder = Folder::new();
    for run in ["a", "z"] {
        folder.write(&format!("runs/{run}/measure.csv"), "density\n0.1\n0.2\n");
        folder.write(&format!("l/{run}/{run}.txt"), "#.\n.#\n");
        link(&folder, &format!("l/{run}/up"), "..");
    }
    link(&folder, "runs/latest", "z");
    link(&folder, "runs/z/latest.csv", "measure.csv");
    link(&folder, "l/latest", "z");
    link(&folder, "l/up", "..");
    link(&folder, "l/a/best.txt", "a.txt");
    let ids = |source: &str| {
        folder.report(&format!("measure {source} --metric density"));
        Vec::from_iter(folder.csv("out/measure.csv").into_iter().map(|row| row["id"].clone()))
    };
    for source in ["'runs/*/measure.csv'", "'runs/**/*.csv'", "'table:runs/*'"] {
        assert_eq!(ids(source).len(), 4, "{source}");
    }
    for source in ["'l/**/*.txt'", "'l/**/*'", "'l/*'", "l"] {
        assert_eq!(ids(source), ["a", "z"], "{source}");
    }
}

#[test]
fn a_link_is_a_level_if_its_file_is_not_read_otherwise() {
    let folder = Folder::new();
    folder.write("l/level.bin", "#.\n.#\n");
    link(&folder, "l/level.txt", "level.bin");
    folder.report("measure l --metric density");
    assert_eq!(folder.csv("out/measure.csv").len(), 1);
}
