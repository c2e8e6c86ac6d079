//! Failures that are not the fault of their samples.

use super::*;

/// Measures the density on one thread. Returns the rows, stderr, and how often the worker was started.
fn run(mode: &str, samples: usize) -> (Vec<Row>, String, usize) {
    let folder = with_fake();
    let (rows, stderr) =
        measured(&folder, &format!("'exec:./fake {mode}' --metric density --samples {samples} --threads 1"));
    (rows, stderr, folder.read("started").lines().count())
}

#[test]
fn a_worker_that_wears_out_loses_no_sample_and_gets_one_warning() {
    for (mode, age, cause) in [("leaky", 500, "generation failed"), ("mortal", 100, "SIGKILL")] {
        let (rows, stderr, starts) = run(mode, 2000);
        assert_rows(&rows, 3, "ok");
        assert_says(&stderr, &format!("wears out after about {age} requests"));
        assert_says(&stderr, cause);
        assert_eq!(stderr.matches("warning:").count(), 1, "{stderr}");
        assert!(starts <= 2000 / age + 2, "{starts}");
    }
}

#[test]
fn true_failures_are_told_from_wear_with_the_same_message() {
    for (mode, status) in [("leaky-refuse", "error"), ("mortal-crash", "crash")] {
        let (rows, stderr, _) = run(mode, 600);
        assert_rows(&rows, 3, status);
        assert_says(&stderr, "wears out");
    }
}

#[test]
fn wear_that_strikes_only_some_requests_is_found() {
    let (rows, stderr, starts) = run("partly-leaky", 2000);
    assert_rows(&rows, 3, "error");
    assert_says(&stderr, "wears out");
    assert!(starts < 100, "{starts}");
}

#[test]
fn common_failures_do_not_cost_a_start_each() {
    for (mode, samples) in [("half-refuse", 2000), ("half-crash", 200)] {
        let (rows, stderr, starts) = run(mode, samples);
        assert!(rows.iter().all(|row| (row["status"] == "ok") != seed(row).is_multiple_of(2)));
        assert!(!stderr.contains("wears out"), "{stderr}");
        let crashes = rows.iter().filter(|row| row["status"] == "crash").count();
        assert!(starts <= crashes * 6 / 5 + 12, "{starts} starts for {crashes} crashes");
    }
}

#[test]
fn a_fault_that_no_fresh_process_mends_does_not_cost_a_start_each() {
    let (rows, _, starts) = run("disk-full", 1000);
    assert!(rows[30..].iter().all(|row| row["status"] == "error"));
    assert!(starts <= 12, "{starts}");
}

#[test]
fn a_hunt_lists_no_seed_that_replays_well_and_says_what_failed() {
    for source in ["exec:./fake flaky", "exec:./fake flaky-crash", "run:./fake once-flaky {seed} 3"] {
        let folder = with_fake();
        let line = format!("hunt '{source}' --where failed --samples 400 --threads 1 --format json --out out");
        let outcome = folder.ok(&line);
        let unlucky = std::fs::read_dir(folder.path("")).unwrap().map(|entry| entry.unwrap().file_name());
        let unlucky = unlucky.filter(|name| name.to_string_lossy().starts_with("unlucky")).count();
        assert_says(&outcome.stderr, &format!("fails at random, or wears out at no fixed age: {unlucky} of"));
        assert_says(&outcome.stdout, "no hit in 400 samples");
        assert_says(&outcome.stdout, &format!("{unlucky} samples failed but worked when asked again"));
    }
}

#[test]
fn a_check_counts_failures_at_random_but_only_warns_of_wear() {
    let check = |mode: &str| {
        with_fake().run(&format!("check 'exec:./fake {mode}' --require 'failure_rate == 0' --threads 1 --format csv"))
    };
    for mode in ["flaky", "flaky-crash"] {
        let outcome = check(mode);
        assert_eq!(outcome.status, Some(1), "{}", outcome.stderr);
        assert!(!outcome.stdout.contains("--replay"), "{}", outcome.stdout);
    }
    let worn = check("mortal");
    assert_eq!(worn.status, Some(0));
    assert_says(&worn.stderr, "wears out after about 100");
}

#[test]
fn a_generator_that_has_begun_to_fail_at_random_drifts_from_its_baseline() {
    let folder = with_fake();
    let line = "--baseline base.csv --metric density --threads 1 --format csv";
    folder.ok(&format!("check 'exec:./fake plain' {line} --bless"));
    folder.ok(&format!("check 'exec:./fake leaky' {line}"));
    let outcome = folder.run(&format!("check 'exec:./fake flaky' {line}"));
    assert_eq!(outcome.status, Some(1), "{}", outcome.stderr);
    assert_says(&outcome.stdout, "failed");
}

#[test]
fn a_metric_that_wears_out_loses_no_sample() {
    for mode in ["score-leaky", "score-mortal"] {
        let folder = with_fake();
        folder.write("pcgkit.toml", format!("metrics.agent.exec = './fake {mode}'"));
        let (rows, stderr) = measured(&folder, "cave --metric density,agent.hashes --samples 100 --threads 2");
        for row in &rows {
            assert_near(number(row, "agent.hashes"), number(row, "density") * 1600.0, 1e-9);
        }
        assert_says(&stderr, "metric `agent` wears out after about 20 requests");
    }
}
