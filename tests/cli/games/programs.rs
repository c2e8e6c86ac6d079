//! Whole levels and games through the worker protocol.

use super::whole_levels::TOWER;
use super::*;

/// A worker that greets with the file `$1`, logs its requests, and answers each with the keys in the file `$2`.
const WORKER: &str = r#"
cat "$1"; echo
while read -r line; do
    echo "$line" >> "$2.requests"
    id=${line#*'"id":'}; id=${id%%[,\}]*}
    echo "{\"id\": $id, $(cat "$2")"
done
"#;
const SOURCE: &str = "'exec:sh worker.sh greeting reply'";

fn with_worker(level: &str) -> Folder {
    let folder = Folder::new();
    folder.write("worker.sh", WORKER);
    folder.write("greeting", format!(r#"{{"pcgkit": 1, "game": "dungeon", "legend": {LEGEND}}}"#));
    folder.write("reply", level[1..].replace('\n', " "));
    folder
}

#[test]
fn what_generate_saves_reads_back_with_its_floors_entities_and_game() {
    let folder = with_worker(TOWER);
    let (made, stderr) = measured(&folder, &format!("{SOURCE} --samples 1 --metric solution,count:key,density"));
    assert_says(&stderr, "judged as `dungeon`, by its greeting");
    assert_says(&folder.ok(&format!("generate {SOURCE} --samples 1 --out saved")).stdout, "it can be won in 7 moves");
    let (read, _) = measured(&folder, "saved --metric solution,count:key,density");
    for rows in [made, read] {
        assert_eq!(["solution", "count:key"].map(|name| column(&rows, name)), ["7", "2"]);
    }
}

#[test]
fn a_change_that_removes_every_key_fails_a_new_baseline() {
    let folder = with_worker(TOWER);
    let check = format!("check {SOURCE} --samples 20 --baseline baseline.csv");
    folder.ok(&format!("{check} --bless"));
    assert_eq!(
        ["count:key", "count:lava", "playable"].map(|name| folder.csv("baseline.csv")[0][name].clone()),
        ["2", "1", "1"]
    );
    folder.ok(&check);
    folder.write("reply", folder.read("reply").replace("\"key\"", "\"rock\""));
    let outcome = folder.run(&check);
    assert_eq!(outcome.status, Some(1), "{}", outcome.stderr);
    assert_says(&outcome.stdout, "count:key moved");
}

#[test]
fn a_metric_is_sent_the_whole_level_and_its_marks_are_drawn() {
    let folder = with_worker(TOWER);
    folder.write("hello", r#"{"pcgkit": 1}"#);
    folder.write(
        "score",
        r#""metrics": {"mine": 1}, "path": [[0, 0], [1, 0]], "marks": [{"x": 3, "y": 0, "floor": 1}]}"#,
    );
    folder.write("pcgkit.toml", "[metrics.mine]\nexec = 'sh worker.sh hello score'\n");
    folder.ok(&format!("hunt {SOURCE} --samples 1 --where 'mine > 0' --format svg --out out"));
    let request: serde_json::Value =
        serde_json::from_str(folder.read("score.requests").lines().next().unwrap()).unwrap();
    assert_eq!(
        (request["floors"][1][0].as_str(), request["entities"][0]["to"]["floor"].as_u64()),
        (Some("..~."), Some(1))
    );
    for meaning in ["your path", "your mark"] {
        assert_says(&folder.read("out/hunt.svg"), meaning);
    }
}

#[test]
fn a_faulty_entity_fails_its_sample_and_older_uses_of_the_keys_do_not() {
    let folder = with_worker(r#"{"rows": ["SE"], "entities": [{"x": 5, "y": 0, "tags": ["key"]}]}"#);
    folder.refuses(&format!("measure {SOURCE} --samples 2"), "entity 0 is at (5, 0), outside the 2 x 1 tiles");
    let folder = with_worker(r#"{"rows": ["SE"], "floors": 3, "entities": 12, "path": "levels/a.txt"}"#);
    assert_eq!(column(&measured(&folder, &format!("{SOURCE} --samples 2")).0, "solution"), "1,1");
}

#[test]
fn a_formula_in_a_baseline_starts_no_program() {
    let folder = with_worker(TOWER);
    folder.write("pcgkit.toml", "[metrics.mine]\nexec = 'touch started'\n[metrics.twice]\nformula = '2 * mine'\n");
    for name in ["twice", "mine+0"] {
        folder.write("baseline.csv", format!("id,seed,status,{name}\n0,1,ok,2\n1,2,ok,3\n"));
        folder.refuses("check cave --baseline baseline.csv", "would start a program");
    }
    assert!(!folder.path("started").exists());
}
