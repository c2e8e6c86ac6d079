//! What is in the way, and is not pcgkit's to destroy, is kept under another name.

use serde_json::json;

use super::*;
use crate::explore::Server;

#[test]
fn a_level_made_by_hand_is_kept_each_time_and_is_not_read_again() {
    let folder = Folder::new();
    for (number, level) in [(1, "###\n#.#\n"), (2, "...\n.#.\n")] {
        folder.write("g/0.txt", level);
        let said = folder.ok("generate --samples 2 --format csv --out g --quiet --strict").stderr;
        assert_says(&said, &format!("kept `g/0.txt` as `g/0.txt.kept-{number}`"));
    }
    assert_eq!([folder.read("g/0.txt.kept-1"), folder.read("g/0.txt.kept-2")], ["###\n#.#\n", "...\n.#.\n"]);
    for source in ["g", "'g/*.txt'", "'g/*'", "'g/0*' --solid '#'"] {
        folder.report(&format!("measure {source} --metric density"));
        assert_eq!(folder.csv("out/measure.csv").len(), if source.contains('0') { 1 } else { 2 }, "{source}");
    }
}

#[test]
fn corrected_descriptions_survive_repeating_the_command() {
    let folder = Folder::new();
    let line = "adjectives generate cave open --format csv --out o";
    folder.ok(line);
    let corrected = folder.read("o/adjectives-generate.csv").replace(",open\n", ",not open\n");
    folder.write("o/adjectives-generate.csv", &corrected);
    assert_says(&folder.ok(line).stderr, "(edited since pcgkit wrote it)");
    assert_eq!(folder.read("o/adjectives-generate.csv.kept-1"), corrected);
}

#[test]
fn a_saved_world_is_kept_though_pcgkit_wrote_it_and_can_be_resumed() {
    let folder = Folder::new();
    let options = "--generations 1 --no-graphml --format json --out realm";
    folder.ok(&format!("populate island {options}"));
    let first = folder.read("realm/populate-state.json");
    folder.ok(&format!("populate --resume realm/populate-state.json --edit 1.name=Mine {options}"));
    let edited = folder.read("realm/populate-state.json");
    assert_says(&folder.ok(&format!("populate island {options}")).stderr, "populate-state.json.kept-2");
    assert_eq!(folder.read("realm/populate-state.json.kept-1"), first);
    assert_eq!(folder.read("realm/populate-state.json.kept-2"), edited);
    let resumed = folder.report("populate --resume realm/populate-state.json.kept-2 --generations 0");
    assert_eq!(resumed["result"]["settlements"][1]["name"], "Mine");
}

#[test]
fn a_model_is_kept_by_the_command_and_by_the_page() {
    let folder = Folder::new();
    folder.write("labels.csv", include_str!("../../data/stored/0.1.0/labels.csv"));
    let train = "adjectives train --labels labels.csv --no-wordnet --format csv --out saved";
    folder.ok(train);
    let first = folder.read("saved/adjectives-model.json");
    folder.ok(&format!("{train} --personal labels.csv --set itr=2"));
    let second = folder.read("saved/adjectives-model.json");
    folder.write("saved/labels.csv", folder.read("labels.csv").replace("rocky", "stony"));
    let trained = Server::start(&folder, "").result("train", json!({}));
    assert_says(&trained["warnings"].to_string(), "adjectives-model.json.kept-2");
    assert_eq!(
        [1, 2].map(|number| folder.read(&format!("saved/adjectives-model.json.kept-{number}"))),
        [first, second]
    );
}

#[test]
fn the_page_goes_on_with_a_saved_world_of_its_design_and_keeps_any_other() {
    let folder = Folder::new();
    folder.ok("populate island --generations 1 --edit 1.name=Mine --format json --out saved");
    let saved = folder.read("saved/populate-state.json");
    let shown = Server::start(&folder, "--world island").result("world", json!({ "action": "show" }));
    assert_eq!(shown["world"]["settlements"][1]["name"], "Mine");

    let answer = Server::start(&folder, "--world island-prototypes").result("world", json!({ "action": "save" }));
    assert_says(&answer["notes"].to_string(), "populate-state.json.kept-1");
    assert_eq!(folder.read("saved/populate-state.json.kept-1"), saved);
}

#[test]
fn the_page_does_not_save_over_its_own_source() {
    let folder = Folder::new();
    folder.write("saved/populate-fitness.csv", "a,b\n1,2\n3,4\n");
    let server = Server::start(&folder, "saved/populate-fitness.csv --world island");
    server.refuses("world", json!({ "action": "save" }), "is both a table");
    assert_eq!(Vec::from_iter(files_in(&folder, "saved").into_keys()), ["populate-fitness.csv"]);
}

#[test]
fn a_folder_in_a_files_place_and_a_file_in_a_folders_are_kept() {
    let folder = Folder::new();
    folder.write("s/labels.csv/notes", "first");
    folder.write("s/pictures", "second");
    folder.ok("adjectives sample --samples 1 --format csv --out s");
    assert_eq!([folder.read("s/labels.csv.kept-1/notes"), folder.read("s/pictures.kept-1")], ["first", "second"]);
    assert!(folder.path("s/pictures/0.png").is_file());
}

#[test]
fn runs_that_write_to_one_folder_at_once_keep_each_others_record() {
    let folder = Folder::new();
    let lines = [
        "generate --samples 200",
        "measure --samples 2",
        "generate --samples 100",
        "hunt --where 'density > 0' --samples 2",
    ];
    let start = |line| folder.command(&format!("{line} --format csv --quiet --out o")).spawn().unwrap();
    for mut child in lines.map(start) {
        assert!(child.wait().unwrap().success());
    }
    for line in ["generate --samples 1", lines[1], lines[3]] {
        folder.ok(&format!("{line} --seed 1 --format csv --out o"));
    }
    assert_eq!(names_in(&folder, "o"), ["0.txt", "generate.csv", "hunt.csv", "measure.csv"]);
}
