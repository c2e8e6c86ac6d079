//! Workers that hang.

use super::*;

#[test]
fn a_point_that_only_hangs_is_given_up_on_and_its_untried_samples_are_not_stored() {
    let folder = with_fake();
    let line = "smoothness 'exec:./fake hang-high' --param walls --steps 3 --metric density --samples 200 --timeout 1 \
                --threads 4 --store kept --format csv --out out";
    let counts = || folder.csv("out/smoothness.csv").iter().map(|row| number(row, "n")).collect::<Vec<_>>();
    let stderr = folder.ok(line).stderr;
    assert_eq!(counts(), [200.0, 200.0, 0.0]);
    assert_says(&stderr, "timed out after 1s at seed");
    assert_says(
        &stderr,
        "gave up on 1 point of exec:./fake hang-high where the first samples all timed out (walls=10)",
    );
    assert_says(&stderr, "200 of 600 samples");
    assert_says(&stderr, "the slowest of");
    assert!(!stderr.contains("flush"), "{stderr}");

    folder.write("mended", "");
    folder.ok(line);
    assert!((180.0..200.0).contains(&counts()[2]), "{:?}", counts());
}

#[test]
fn a_worker_that_has_answered_is_not_told_to_flush() {
    let line = "'exec:./fake half-hang' --metric density --samples 12 --timeout 1 --threads 6";
    let (rows, stderr) = measured(&with_fake(), line);
    assert!(rows.iter().all(|row| (row["status"] == "timeout") == seed(row).is_multiple_of(2)));
    assert!(stderr.contains("time-outs, for") && !stderr.contains("flush"), "{stderr}");
}

#[test]
fn a_hang_that_comes_with_age_is_not_blamed_on_its_seed() {
    let line = "'exec:./fake stalling' --metric density --samples 70 --timeout 1 --threads 1";
    let (rows, stderr) = measured(&with_fake(), line);
    assert_rows(&rows, 3, "ok");
    assert_says(&stderr, "wears out after about 30 requests");
}

#[test]
fn a_hunt_in_which_half_the_seeds_hang_ends_early() {
    // The threads wait side by side, so that two minutes of time-outs pass in seconds.
    let line = "hunt 'exec:./fake half-hang' --where failed --samples 1e6 --timeout 1 --threads 64";
    let report = with_fake().report(line);
    assert_eq!(report["result"]["hits"], 120);
    assert_eq!(report["result"]["stopped_early"], true);
    assert_says(&report["warnings"].to_string(), "of 1,000,000, since 120 of them timed out");
}
