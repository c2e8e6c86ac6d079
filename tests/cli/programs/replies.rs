//! Warnings and unknown keys in replies.

use super::*;

#[test]
fn an_unknown_key_in_place_of_content_is_an_error_without_a_time_out() {
    for (mode, cause) in [("misspelt", "did you mean `rows`?"), ("echoing", "has the unknown key `level`, and none of")]
    {
        let folder = with_fake();
        folder.refuses(&format!("measure 'exec:./fake {mode}'"), cause);
        assert_eq!(folder.read("started").lines().count(), 3);
    }
}

#[test]
fn a_log_that_looks_like_a_reply_fails_nothing_however_long_the_reply_takes() {
    let (rows, _) =
        measured(&with_fake(), "'exec:./fake slow-logger' --metric density --samples 9 --threads 1 --strict");
    assert_rows(&rows, 3, "ok");
}

#[test]
fn an_unknown_key_is_a_warning_beside_metrics_and_else_a_note() {
    let (_, stderr) = measured(&with_fake(), "'exec:./fake beside' --samples 20");
    assert_says(
        &stderr,
        "warning: exec:./fake beside: pcgkit passes over the unknown key `row` in its replies; did you",
    );
    let (_, stderr) = measured(&with_fake(), "'exec:./fake extra' --metric density --samples 20 --strict");
    assert_says(&stderr, "note: exec:./fake extra: pcgkit passes over the unknown key `elapsed` in");
}

#[test]
fn a_generator_can_warn_of_one_metric_or_of_a_sample() {
    let (rows, stderr) = measured(&with_fake(), "'exec:./fake warning' --samples 40");
    let warned = rows.iter().filter(|row| seed(row).is_multiple_of(5)).count();
    assert_says(&stderr, &format!("warning: b may mislead in {warned} of 40 samples"));
    assert_says(&stderr, "the search ran out");
    measured(&with_fake(), "'exec:./fake warning' --samples 40 --metric a --strict");
    let (_, stderr) = measured(&with_fake(), "'exec:./fake sample-warning' --metric density --samples 5");
    assert_says(&stderr, "for one: a room was dropped");
}

#[test]
fn an_external_metric_can_warn_and_is_told_of_unknown_keys() {
    let folder = with_fake();
    folder.write("pcgkit.toml", "metrics.agent.exec = './fake score-warning'");
    let (_, stderr) = measured(&folder, "cave --metric agent --samples 5");
    assert_says(&stderr, "agent.hashes and agent.length may mislead in 5 of 5 samples");
    assert_says(&stderr, "unknown key `metric` in its replies; did you mean `metrics`?");
}
