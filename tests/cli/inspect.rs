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
    assert!(page.find("It looks deterministic").unwrap() < page.find("What it looks like").unwrap());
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
    assert_eq!(
        of_table[0]["text"],
        "Over 3 samples, a averages 2.33 (least 1, greatest 4) and b averages 6 (least 5, greatest 7)."
    );
    assert!(found.iter().chain(&of_table).all(|finding| finding["kind"] != "not_done"));
}

#[test]
fn a_few_levels_of_solid_rock_or_in_pieces_are_doubts_whose_commands_find_them_all() {
    let folder = Folder::new();
    for number in 0..40 {
        let level = match number {
            0 | 1 => "#".repeat(5 + number),
            2..=4 => format!(".#{}", ".".repeat(number)),
            _ => format!("#{}", ".".repeat(number)),
        };
        folder.write(&format!("maps/{number}.txt"), format!("{level}\n{level}\n"));
    }
    let found = findings(&folder, "maps --metric density,connectedness");
    for (finding, (kind, hits)) in found.iter().zip([("undefined", 2), ("disconnected", 3)]) {
        assert_eq!(finding["kind"], kind);
        let deeper = folder.report(finding["command"].as_str().unwrap().strip_prefix("pcgkit ").unwrap());
        assert_eq!(deeper["result"]["hits"], hits);
    }
}

#[cfg(unix)]
#[test]
fn a_failure_that_only_a_run_which_was_cut_off_has_met_is_told() {
    let folder = Folder::new();
    folder.report("measure --metric density --samples 6");
    let seed = folder.csv("out/measure.csv")[5]["seed"].clone();
    // It outlasts the limit once, and then fails at once.
    let fault = "[ -e slept ] || sleep 5; touch slept; echo 'KeyError: door' >&2; exit 1";
    folder.write("gen.sh", format!("case $1 in {seed}) {fault};; esac; echo '#.'"));
    let report = folder.report("hunt 'run:sh gen.sh {seed}' --where failed --max-time 5");
    assert_eq!(report["result"]["hits"], 0);
    let told = report["warnings"].to_string();
    assert!(told.contains("1 sample failed in a larger run") && told.contains(&format!("--replay {seed}")), "{told}");
}

#[test]
fn a_study_shares_its_time_among_the_analyses_that_sample() {
    let folder = Folder::new();
    folder.write("scores.csv", "a\n1\n2\n");
    let analysis =
        |source: &str| format!("[[analysis]]\ncommand = 'measure'\nsource = '{source}'\nsamples = 50000000\n");
    let sampled = analysis(SMALL) + "metric = 'density'\n";
    folder.write("study.toml", format!("version = 1\n{sampled}{}{sampled}", analysis("scores.csv")));
    let report = folder.report("run study.toml --max-time 0.4 --format json");
    let counts = [0, 1, 2].map(|index| report["result"]["analyses"][index]["result"]["samples"].as_u64().unwrap());
    assert!(counts[0] < 50_000_000 && counts[1] == 2 && counts[2] < 50_000_000, "{counts:?}");
    folder.refuses("run out/01-measure/measure.json --max-time 1", "a report is repeated exactly");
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
