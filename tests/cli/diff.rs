//! `diff` of built-in generators and of folders. Changes of code are in `tests/library/changes.rs`.

use pcgkit_stats::summary::Summary;

use crate::run::{Folder, assert_near, number};

fn finding(folder: &Folder, arguments: &str) -> String {
    folder.report(&format!("diff {arguments}"))["result"]["finding"].as_str().unwrap().into()
}

#[test]
fn differences_are_paired_and_the_changed_seeds_are_those_whose_files_differ() {
    let folder = Folder::new();
    let [old, new] = ["cave:width=10,height=10", "cave:width=10,height=10,isc=0.31"];
    for (source, out) in [(old, "old"), (new, "new")] {
        folder.ok(&format!("generate {source} --samples 60 --format csv --out {out}"));
    }
    let walls = |side: &str, id: &str| folder.read(&format!("{side}/{id}.txt")).matches('#').count() as f64;
    for sides in [format!("{old} {new} --samples 60"), format!("old/ {new}"), format!("{old} new/"), "old/ new/".into()]
    {
        let result = &folder.report(&format!("diff {sides} --metric density"))["result"];
        let rows = folder.csv("out/diff.csv");
        let differs = |id: &str| folder.read(&format!("old/{id}.txt")) != folder.read(&format!("new/{id}.txt"));
        assert!(rows.iter().all(|row| (row["changed"] == "1") == differs(&row["id"])), "{sides}");
        assert_eq!(result["changed"], rows.iter().filter(|row| row["changed"] == "1").count());
        assert!((10..55).contains(&result["changed"].as_u64().unwrap()) && rows.len() == 60);

        let differences: Vec<f64> =
            rows.iter().map(|row| (walls("new", &row["id"]) - walls("old", &row["id"])) / 100.0).collect();
        let Summary { mean, sd, .. } = Summary::of(&differences);
        let metric = &folder.csv("out/diff-metrics.csv")[0];
        assert_near(number(metric, "difference"), mean, 1e-12);
        assert_near(number(metric, "ci_high"), mean + 2.000_995 * sd / 60f64.sqrt(), 1e-7);
    }
}

#[test]
fn the_finding_tells_changes_apart() {
    let folder = Folder::new();
    for (sides, expected) in [
        ("cave cave", "Nothing changed: the content is the same in 40 seeds."),
        ("cave cave:isc=0.31", "The walls changed in all 40 levels"),
        ("cave cave:width=41", "The size changed in all 40 levels"),
        (
            "dungeon dungeon:enemies=4",
            "Only entities changed in all 40 levels (enemy -1), by 1 tile a level, and count:enemy fell from 5 to 4.",
        ),
        ("dungeon dungeon:gold=0 --metric walk:start:gold", "Now undefined: walk:start:gold in 40 seeds."),
        ("dungeon dungeon:decoys=1", "seeds now have a soft lock."),
    ] {
        let found = finding(&folder, &format!("{sides} --samples 40"));
        assert!(found.contains(expected), "{sides}: {found}");
    }
}

#[test]
fn a_few_seeds_do_not_show_that_no_metric_moved() {
    assert!(
        finding(&Folder::new(), "cave cave:isc=0.5 --samples 1")
            .ends_with("so few do not show whether a metric moved.")
    );
}

#[test]
fn content_that_no_corpus_reads_is_compared_by_its_files() {
    let folder = Folder::new();
    folder.ok("generate voice --replay 1,2 --format json --out saved");
    folder.ok("generate voice --replay 3 --format json --out saved");
    assert_eq!(finding(&folder, "saved/ voice"), "Nothing changed: the content is the same in 3 seeds.");
    folder.write("saved/2.wav", folder.read("saved/generate.json"));
    assert!(finding(&folder, "saved/ voice").starts_with("1 of 3 samples changed"));
}

#[test]
fn mistakes_are_refused() {
    let folder = Folder::new();
    folder.write("levels/a.txt", "#.\n");
    folder.ok("generate cave --samples 2 --out saved");
    folder.refuses("diff cave", "or give --against REVISION");
    folder.refuses("diff cave cave --against HEAD", "takes one source");
    folder.refuses("diff cave --against HEAD", "is built in");
    folder.refuses("diff levels/ cave", "has no `generate.csv`");
    folder.refuses("diff saved/ cave --seeds 1..3", "has none of the seeds");
    folder.refuses("diff cave tree", "cave gives tile grids, and tree gives");
    std::fs::remove_file(folder.path("saved/1.txt")).unwrap();
    folder.refuses("diff saved/ cave", "lists the sample 1");
}

#[cfg(unix)]
#[test]
fn a_finding_may_start_with_any_metric_and_keeps_its_name() {
    let folder = Folder::new();
    folder.write("wavers.sh", r#"echo "{\"metrics\": {\"été\": $2.$$}}""#);
    let report = folder.report("diff 'run:sh wavers.sh {seed} 1' 'run:sh wavers.sh {seed} 5' --samples 6");
    assert!(report["result"]["finding"].as_str().unwrap().starts_with("été rose"), "{report}");
}

#[test]
fn a_metric_that_is_never_defined_is_named() {
    let report = Folder::new().report("diff cave cave:itr=3 --samples 3 --define x=1/0 --metric x");
    assert_eq!(report["warnings"][0], "no sample of cave has a value of x");
}
