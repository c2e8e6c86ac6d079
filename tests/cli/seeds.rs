//! The user's own seeds.

use crate::run::Folder;

fn column(folder: &Folder, file: &str, name: &str) -> Vec<String> {
    folder.csv(file).iter().map(|row| row[name].clone()).collect()
}

#[test]
fn the_hits_of_a_hunt_are_measured_again_and_a_store_finds_them() {
    let folder = Folder::new();
    folder.ok("hunt cave --where 'density > 0.55' --samples 100 --store store --format csv --out hits");
    let again =
        folder.ok("measure cave --seeds hits/hunt.csv --metric density --store store --strict --format csv --out out");
    assert!(again.stderr.contains("made 0 samples"), "{}", again.stderr);
    for name in ["seed", "density"] {
        assert_eq!(column(&folder, "out/measure.csv", name), column(&folder, "hits/hunt.csv", name));
    }
    let other = folder.ok("measure cave:itr=1 --seeds hits/hunt.csv --metric density --format csv");
    assert!(other.stderr.contains("made with other values of itr"), "{}", other.stderr);
}

#[test]
fn seeds_have_32_bits_and_replay_takes_the_same() {
    let folder = Folder::new();
    folder.ok("generate cave --seeds 4294967294..4294967295 --format csv --out named");
    folder.ok("generate cave --replay 7,4294967294..4294967295 --format csv --out replayed");
    assert_eq!(folder.read("named/4294967295.txt"), folder.read("replayed/4294967295.txt"));
    assert_ne!(folder.read("named/4294967295.txt"), folder.read("named/4294967294.txt"));
    folder.refuses("generate cave --replay 4294967296", "from 0 to 4294967295");
    folder.refuses("generate cave --seeds 0..200000", "more than the 100000 files");
    folder.refuses("measure named/ --seeds 1..3", "--seeds needs a generator");
}

#[test]
fn every_command_that_takes_a_set_takes_the_seeds() {
    let folder = Folder::new();
    let small = "cave:width=14,height=14,isc=0.2";
    folder.ok(&format!("generate {small} --replay 5..24 --format csv --out levels"));
    let metrics = "--metric density,entropy";
    for (command, pointer) in [
        (format!("measure SOURCE {metrics}"), "/metrics/0/mean"),
        (format!("range SOURCE {metrics}"), "/x"),
        (format!("kde SOURCE {metrics}"), "/sets/0/contours"),
        (format!("corner SOURCE {metrics}"), "/sets/0/marginals"),
        (format!("edistance SOURCE levels/ {metrics}"), "/candidates/0/e_distance"),
        (format!("select SOURCE levels/ {metrics}"), "/picks/0/distance"),
        ("heatmap SOURCE".into(), "/maps/0/share"),
        ("plagiarism SOURCE".into(), "/copying"),
        ("syntax SOURCE --lines none".into(), "/levels/19/vga"),
        ("hunt SOURCE --where 'density > 0.4'".into(), "/rate"),
        ("check SOURCE --require 'mean(density) < 1'".into(), "/rules/0/observed"),
    ] {
        let found =
            |source: &str| folder.report(&command.replace("SOURCE", source))["result"].pointer(pointer).cloned();
        let of_files = found("levels/");
        assert!(of_files.is_some(), "{command} has no {pointer}");
        assert_eq!(found(&format!("{small} --seeds 5..24")), of_files, "{command}");
    }
}
