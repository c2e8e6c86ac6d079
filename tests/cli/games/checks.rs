//! Rules on verdicts, and searches that run out.

use super::*;

/// With a small budget, the first is won without a search and the second is undecided.
fn with_one_undecided() -> Folder {
    with_rows(&["S.E", ".LkkS.LL.LE"])
}

const SMALL_BUDGET: &str = "levels --game dungeon --metric-option budget=2 --metric-option ignore=lava";

#[test]
fn a_search_that_runs_out_is_undefined_and_counted_apart() {
    let folder = with_one_undecided();
    let (rows, stderr) = measured(&folder, &format!("{SMALL_BUDGET} --metric playable"));
    assert_eq!(column(&rows, "playable"), "1,");
    assert_says(&stderr, "in 1 of 2 samples");
    assert_says(&stderr, "the search ran out of its budget of 2 states");
    let result = &folder.report(&format!("hunt {SMALL_BUDGET} --where 'playable == 0'"))["result"];
    assert_eq!((result["hits"].as_u64(), result["n_undefined"].as_u64()), (Some(0), Some(1)));
}

#[test]
fn a_rule_passes_only_if_no_verdict_on_the_undecided_could_break_it() {
    let folder = with_one_undecided();
    for (rule, status) in [
        ("min(playable) == 1", 1),
        ("mean(playable) > 0.9", 1),
        ("rate(playable == 0) == 0", 1),
        ("max(1 - playable) == 0", 1),
        ("max(softlock) == 0", 1),
        ("mean(playable) >= 0.5", 0),
        ("rate(playable == 0) <= 50%", 0),
    ] {
        let outcome = folder.run(&format!("check {SMALL_BUDGET} --require '{rule}'"));
        assert_eq!(outcome.status, Some(status), "{rule}: {}{}", outcome.stdout, outcome.stderr);
        assert!(status == 0 || outcome.stdout.contains("undecided"), "{}", outcome.stdout);
    }
}

#[test]
fn a_lost_level_is_no_undecided_one_and_every_command_gives_its_reason() {
    let folder = with_rows(&["S.E", "kS.L.L.E"]);
    let reason = "the exit is behind the lock at (5, 0); 1 key can be reached and 2 are needed";
    folder.ok("check levels --game dungeon --require 'max(softlock) == 0'");
    for command in [
        "check levels --require 'min(playable) == 1'",
        "check levels --require 'mean(playable) > 0.9'",
        "hunt levels --where 'playable == 0'",
        "measure levels",
    ] {
        assert_says(&folder.run(&format!("{command} --game dungeon --format json")).stdout, reason);
    }
}

#[test]
fn the_generator_has_soft_locks_only_with_decoys_and_a_hit_replays_with_its_options() {
    let folder = Folder::new();
    folder.ok("check dungeon --samples 200 --require 'min(playable) == 1' --require 'max(softlock) == 0' --strict");
    let found = folder.report("hunt dungeon:decoys=0.5 --samples 20 --where 'softlock == 1' --metric-option moves=8");
    let hit = &found["result"]["worst"][0];
    let replay = hit["replay"].as_str().unwrap().strip_prefix("pcgkit ").unwrap();
    assert_says(&folder.ok(replay).stdout, hit["reason"].as_str().unwrap());
}
