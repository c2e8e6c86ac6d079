//! Workers that misbehave.

use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, Stdio};

use super::*;

#[test]
fn a_fault_fails_its_own_row_and_none_queued_behind_it() {
    for (mode, samples, status, cause) in [
        ("crash", 150, "crash", "panicked: bad seed ("),
        ("malformed", 150, "error", "is not valid JSON"),
        ("refuse", 150, "error", "no room for the exit"),
        ("hang", 10, "timeout", "no reply within 1s"),
        ("oversized", 10, "error", "past the limit of 64 MiB"),
    ] {
        let timeout = if mode == "hang" { "--timeout 1" } else { "" };
        let line = format!("'exec:./fake {mode}' --set walls=7 --metric density --samples {samples} {timeout}");
        let (rows, stderr) = measured(&with_fake(), &line);
        assert_rows(&rows, 7, status);
        assert!(rows.len() == samples && rows.iter().all(|row| row["param.walls"] == "7"));
        assert_says(&stderr, cause);
    }
}

#[test]
fn a_crash_shows_its_stderr_and_a_command_that_replays_it() {
    let folder = with_fake();
    let (_, stderr) = measured(&folder, "'exec:./fake crash' --set walls=7,ways=six --samples 30");
    assert_says(&stderr, "bad seed");
    assert_says(replay_in(&stderr), "generate 'exec:./fake crash' --set walls=7,ways=six --replay ");
    folder.refuses(replay_in(&stderr), "bad seed");
}

#[test]
fn reports_do_not_depend_on_the_threads() {
    for mode in ["crash", "malformed", "letters"] {
        let folder = with_fake();
        let [one, five] = [1, 5].map(|threads| {
            measured(&folder, &format!("'exec:./fake {mode}' --legend binary --samples 100 --threads {threads}"));
            folder.read("out/measure.csv") + &folder.read("out/measure.json")
        });
        assert_eq!(one, five);
    }
}

#[test]
fn a_stored_time_out_stands_until_the_limit_is_raised() {
    let folder = with_fake();
    let line = "'exec:./fake hang' --metric density --samples 10 --store kept --timeout";
    assert_rows(&measured(&folder, &format!("{line} 1")).0, 3, "timeout");
    folder.write("mended", "");
    assert_rows(&measured(&folder, &format!("{line} 1")).0, 3, "timeout");
    assert_rows(&measured(&folder, &format!("{line} 20")).0, 3, "ok");
}

#[test]
fn chatter_and_a_clean_exit_between_samples_fail_nothing() {
    for mode in ["chatty", "retiring"] {
        let (rows, stderr) = measured(&with_fake(), &format!("'exec:./fake {mode}' --metric density --samples 60"));
        assert_rows(&rows, 3, "ok");
        assert_eq!(stderr, "");
    }
}

#[test]
fn a_worker_that_never_flushes_its_replies_is_told_to() {
    with_fake().refuses("measure 'exec:./fake unflushed' --timeout 50ms", "flush stdout after each line");
}

#[test]
fn a_worker_that_never_flushes_its_greeting_is_told_to() {
    with_fake().refuses("measure 'exec:./fake mute' --timeout 50ms", "no greeting within 5s; flush stdout");
}

#[test]
fn a_worker_that_fails_from_the_start_stops_the_run_with_its_stderr() {
    let folder = with_fake();
    folder.refuses("measure 'exec:./fake stillborn'", "no licence file");
    folder.refuses("measure 'exec:./fake doomed' --samples 1e6", "no tile set");
    assert!(folder.read("started").lines().count() < 20);
    folder.refuses("measure exec:./absent", "cannot start `./absent`: there is no such program");
    folder.refuses("measure exec:fake", "write `./fake`");
    folder.refuses("measure exec:", "the command is empty");
    assert!(!folder.path("reports").exists());
}

#[test]
fn one_seed_that_gives_many_maps_is_noticed() {
    let (_, stderr) = measured(&with_fake(), "'exec:./fake drifting' --metric density --samples 5 --threads 1");
    assert_says(&stderr, "is not deterministic");
    assert_says(&stderr, "replays");
}

#[test]
fn a_path_that_serves_two_samples_is_refused() {
    with_fake().refuses("measure 'exec:./fake one-file'", "`level.txt` for two samples");
}

#[test]
fn no_grandchild_outlives_a_run_or_hides_a_crash() {
    let folder = with_fake();
    assert_rows(&measured(&folder, "'exec:./fake parent-crash' --metric density --samples 20").0, 3, "crash");
    assert_all_ended(&folder);
}

#[test]
fn nothing_outlives_ctrl_c_or_a_kill() {
    // A shell's background job ignores Ctrl-C, and passes that on to all that it starts.
    let is_ignored = Command::new("sh").args(["-c", "kill -s INT $$"]).status().unwrap().success();
    for signal in [if is_ignored { "TERM" } else { "INT" }, "KILL"] {
        let folder = with_fake();
        let mut command = folder.command("measure 'exec:./fake parent-stuck'");
        let mut pcgkit = command.process_group(0).stderr(Stdio::null()).spawn().unwrap();
        eventually("a start", || std::fs::read_to_string(folder.path("pids")).is_ok_and(|pids| !pids.is_empty()));
        // A terminal signals the whole foreground group.
        assert!(
            Command::new("sh")
                .args(["-c", &format!("kill -s {signal} -- -{}", pcgkit.id())])
                .status()
                .unwrap()
                .success()
        );
        assert!(pcgkit.wait().unwrap().signal().is_some());
        assert_all_ended(&folder);
    }
}
