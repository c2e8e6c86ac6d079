//! `inspect`, and `--max-time`.

use serde_json::Value;

use crate::run::Folder;

const SMALL: &str = "cave:width=12,height=12";

fn findings(folder: &Folder, arguments: &str) -> Vec<Value> {
    folder.report(&format!("inspect {arguments} --max-time 600"))["result"]["findings"].as_array().unwrap().clone()
}

#[test]
fn a_sound_generator_has_no_fault_and_every_command_runs() {
    let folder = Folder::new();
    let found = findings(&folder, &format!("{SMALL},dl=2,bl=4 --metric density,regions"));
    assert!(found.len() >= 6 && found.iter().all(|finding| finding["kind"] == "fact"), "{found:#?}");
    let page = folder.read("out/inspect.html");
    assert!(page.find("It is deterministic").unwrap() < page.find("What it looks like").unwrap());
    assert!(!folder.path("out/01-generate").exists());
    for finding in found {
        folder.ok(&format!("{} --out deeper", finding["command"].as_str().unwrap().strip_prefix("pcgkit ").unwrap()));
    }
}

#[test]
fn a_soft_lock_comes_first_with_its_cause() {
    let fixed = "rooms=6,loops=0,locks=1,gold=0,enemies=0,width=25,height=25";
    let first = &findings(&Folder::new(), &format!("dungeon:{fixed} --metric playable,softlock"))[0];
    assert_eq!(first["kind"], "soft_lock");
    assert!(first["text"].as_str().unwrap().contains("where decoys >"), "{first}");
}

#[test]
fn a_parameter_that_does_nothing_is_named() {
    // Without an iteration, the limits of birth and death are never asked.
    let found = findings(&Folder::new(), &format!("{SMALL},itr=0,bl=4 --metric density"));
    assert_eq!(found[0]["kind"], "idle_parameter");
    assert!(found[0]["text"].as_str().unwrap().starts_with("dl does nothing"), "{found:#?}");
}

#[test]
fn a_corpus_and_a_table_get_only_what_applies() {
    let folder = Folder::new();
    for (name, level) in [("a", "#..\n...\n"), ("b", "#..\n...\n"), ("c", "##.\n.#.\n")] {
        folder.write(&format!("maps/{name}.txt"), level);
    }
    let found = findings(&folder, "maps");
    assert_eq!(found[0]["text"], "It repeats itself: only 2 of 3 samples are different.");
    folder.write("scores.csv", "a,b\n1,5\n2,7\n4,6\n");
    let of_table = findings(&folder, "scores.csv");
    assert_eq!(of_table[0]["text"], "Over 3 samples, a is 2.33 (1 to 4) and b is 6 (5 to 7).");
    assert!(found.iter().chain(&of_table).all(|finding| finding["kind"] != "not_done"));
}

#[test]
fn a_bounded_run_is_a_plain_run_with_fewer_samples() {
    let folder = Folder::new();
    let sweep = format!("smoothness {SMALL} --param isc --metric density");
    let bounded = folder.report(&format!("{sweep} --samples 1e6 --max-time 0.3"));
    let samples = bounded["inputs"]["samples"].as_u64().unwrap();
    assert!(samples < 1_000_000 && bounded["inputs"]["max-time"].is_null());
    let points = bounded["result"]["curves"][0]["points"].as_array().unwrap();
    assert!(points.iter().all(|point| point["n"] == samples));
    assert_eq!(folder.report(&format!("{sweep} --samples {samples}"))["result"], bounded["result"]);
    assert_eq!(
        folder.report(&format!("{sweep} --samples 50 --max-time 1h")),
        folder.report(&format!("{sweep} --samples 50"))
    );
    folder.refuses("measure --seeds 1..9 --max-time 1", "which --seeds has settled");
}
