//! `run:`.

use super::*;

#[test]
fn a_value_is_one_argument_whatever_it_holds() {
    let folder = with_fake();
    let line = "'run:./fake once {seed} {w} {note} {{x}}' --set w=6 --set 'note=a b; touch $HOME' --metric density";
    assert_rows(&measured(&folder, &format!("{line} --samples 12 --strict")).0, 6, "ok");
    assert!(folder.read("arguments").lines().all(|line| line == r#"["6", "a b; touch $HOME", "{x}"]"#));
}

#[test]
fn param_gives_a_placeholder_its_range_and_its_type() {
    let folder = with_fake();
    let line = "'run:./fake once {seed} {w} {p}' --param w=0..10,p=0..1 --metric density --steps 4 --samples 3";
    folder.report(&format!("smoothness {line} --strict"));
    let values: Vec<f64> = folder.csv("out/smoothness.csv").iter().map(|row| number(row, "value")).collect();
    assert_eq!(values[..4], [0.0, 3.0, 7.0, 10.0]);
    assert_near(values[5], 1.0 / 3.0, 1e-9);
    folder.refuses("measure 'run:./fake once {seed} {w}'", "{w} has no value; give --set w=VALUE");
}

#[test]
fn a_crash_is_a_row_that_can_be_replayed() {
    let folder = with_fake();
    let (rows, stderr) =
        measured(&folder, "'run:./fake once-crash {seed} {w}' --set w=2 --metric density --samples 12");
    assert_rows(&rows, 2, "crash");
    folder.refuses(replay_in(&stderr), "bad seed");
}

#[test]
fn a_hang_is_a_row_and_leaves_no_process() {
    let folder = with_fake();
    let (rows, _) = measured(&folder, "'run:./fake once-hang {seed} 2' --metric density --samples 10 --timeout 1");
    assert_rows(&rows, 2, "timeout");
    assert_all_ended(&folder);
}

#[test]
fn a_command_without_a_seed_gets_a_warning() {
    assert_says(&measured(&with_fake(), "'run:./fake once 1 2' --samples 2").1, "has no {seed}");
}
