use std::fs;
use std::path::PathBuf;
use std::process::Stdio;
use std::time::Duration;

use crate::run::Folder;

const SWEEP: &str = "smoothness --param isc,itr --metric density,connectedness --steps 4 --samples 30";

fn files(folder: &Folder, store: &str) -> Vec<PathBuf> {
    let entries = |path: PathBuf| fs::read_dir(path).into_iter().flatten().map(|entry| entry.unwrap().path());
    entries(folder.path(store)).flat_map(entries).collect()
}

/// The CSV and the JSON of a run, and what it said on stderr.
fn outputs(folder: &Folder, line: &str) -> ([String; 2], String) {
    let stderr = folder.ok(&format!("{line} --format csv,json --out out")).stderr;
    let command = line.split(' ').next().unwrap();
    (["csv", "json"].map(|extension| folder.read(&format!("out/{command}.{extension}"))), stderr)
}

#[track_caller]
fn assert_as_plain(folder: &Folder, line: &str, store: &str, note: &str) {
    let (stored, stderr) = outputs(folder, &format!("{line} --store {store}"));
    assert!(stderr.contains(note), "{line}: {stderr}");
    assert!(stored == outputs(folder, line).0, "{line}");
}

#[test]
fn shards_that_run_at_once_or_are_copied_together_give_the_plain_report() {
    let folder = Folder::new();
    let start = |(shard, store)| folder.command(&format!("{SWEEP} --quiet --store {store} --shard {shard}/3")).spawn();
    for shard in [(1, "a"), (2, "a"), (3, "b")].map(start) {
        assert!(shard.unwrap().wait().unwrap().success());
    }
    assert!(!folder.path("reports").exists());
    for file in files(&folder, "b") {
        fs::copy(&file, folder.path("a").join(file.strip_prefix(folder.path("b")).unwrap())).unwrap();
    }
    assert_as_plain(&folder, SWEEP, "a", "made 0 samples and found 240");
    assert_as_plain(&folder, SWEEP, "b", "made 160 samples and found 80");
}

#[test]
fn a_run_killed_three_times_gives_the_plain_report() {
    let folder = Folder::new();
    let line = "measure cave:width=200,height=200 --metric density,connectedness --samples 6000";
    let size = || files(&folder, "s").iter().map(|file| file.metadata().unwrap().len()).sum::<u64>();
    for _ in 0..3 {
        let goal = size() + 3000;
        let mut run = folder.command(&format!("{line} --store s --threads 2")).stdout(Stdio::null()).spawn().unwrap();
        while size() < goal && run.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_millis(1));
        }
        run.kill().unwrap();
        run.wait().unwrap();
    }
    let (resumed, stderr) = outputs(&folder, &format!("{line} --store s"));
    assert!(!stderr.contains("found 0 "), "{stderr}");
    assert!(resumed == outputs(&folder, line).0);
}

#[test]
fn more_samples_other_metrics_and_other_analyses_reuse_what_is_there() {
    let folder = Folder::new();
    for (line, note) in [
        ("measure cave:isc=0.5 --metric connectedness --samples 40", "made 40 samples and found 0"),
        ("measure cave:isc=0.5 --metric connectedness --samples 50 --undefined 7", "made 10 samples and found 40"),
        ("measure cave:isc=0.5 --metric density --samples 50", "made 50 samples and found 0"),
        ("measure cave:isc=0.5 --metric density,connectedness --samples 50", "made 0 samples and found 50"),
        ("smoothness --param isc --steps 3 --metric density --samples 20", "made 40 samples and found 20"),
        ("measure cave:isc=0.5 --metric density --samples 50 --seed 1", "made 50 samples and found 0"),
        ("measure cave:isc=0.5,itr=3 --metric density --samples 50", "made 50 samples and found 0"),
    ] {
        assert_as_plain(&folder, line, "s", note);
    }
}

#[test]
fn a_torn_tail_costs_only_its_own_frame() {
    let folder = Folder::new();
    let line = "measure --metric density --samples 200 --threads 1";
    outputs(&folder, &format!("{line} --store s"));
    let file = files(&folder, "s").remove(0);
    let whole = fs::read(&file).unwrap();
    // One thread ends with a batch of one row.
    let zeroed = [&whole[..whole.len() - 5], &[0; 4096]].concat();
    for (bytes, note) in
        [(&whole[..whole.len() - 1], "made 1 sample "), (&zeroed, "made 1 sample "), (&whole[..20], "made 200")]
    {
        for file in &files(&folder, "s") {
            fs::remove_file(file).unwrap();
        }
        fs::write(&file, bytes).unwrap();
        assert_as_plain(&folder, line, "s", note);
    }
    fs::write(&file, "pcgkit samples 3\n").unwrap();
    folder.refuses(&format!("{line} --store s"), "version 3 of the store's format");
}

#[cfg(unix)]
#[test]
fn a_full_disk_stops_the_run_and_loses_nothing() {
    let folder = Folder::new();
    let line = "measure --metric density --samples 3000";
    let script = format!("trap '' XFSZ; ulimit -f 16; exec \"$0\" {line} --store s");
    let mut limited = std::process::Command::new("sh");
    let output =
        limited.args(["-c", &script, env!("CARGO_BIN_EXE_pcgkit")]).current_dir(folder.path("")).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("stored so far are safe"));
    let (resumed, stderr) = outputs(&folder, &format!("{line} --store s"));
    assert!(!stderr.contains("found 0 ") && resumed == outputs(&folder, line).0, "{stderr}");
}

#[test]
fn what_cannot_be_sharded_says_so() {
    let folder = Folder::new();
    folder.write("file", "");
    for (line, expected) in [
        ("measure --shard 1/2", "needs --store"),
        ("measure --store s --shard 0/4", "1/4 to 4/4"),
        ("measure --store s --shard 3", "I/N"),
        ("measure --store file/s", "is not a folder"),
        ("smoothness --refine --store s --shard 1/2", "`smoothness --refine` is adaptive"),
        ("generate --store s --shard 1/2", "cannot be sharded"),
    ] {
        folder.refuses(line, expected);
    }
}

#[test]
fn shards_leave_nothing_to_make_in_any_command_that_takes_them() {
    for line in [
        "codependence --param isc,itr --steps 3 --metric density --samples 5",
        "sensitivity --param isc,itr --metric density --samples 64",
        "range cave cave2 --metric density,entropy --samples 20 --randomize",
        "kde cave cave2 --metric density,entropy --samples 20",
        "corner cave --metric density,entropy --samples 20",
        "edistance cave cave2 cave:itr=1 --metric density --samples 20",
    ] {
        let folder = Folder::new();
        for shard in 1..=2 {
            folder.ok(&format!("{line} --store s --shard {shard}/2"));
        }
        assert!(folder.ok(&format!("{line} --store s --format json")).stderr.contains("made 0 samples"), "{line}");
        assert_eq!(folder.report(&format!("{line} --store s")), folder.report(line));
    }
}

#[test]
fn a_corpus_is_measured_again_when_a_level_its_legend_or_a_metric_option_changes() {
    let folder = Folder::new();
    let line = "measure levels --metric density --solid";
    folder.write("levels/a.txt", "#.\n..\n");
    assert_as_plain(&folder, &format!("{line} '#'"), "s", "made 1 ");
    assert_as_plain(&folder, &format!("{line} '#'"), "s", "made 0 ");
    assert_as_plain(&folder, &format!("{line} ."), "s", "made 1 ");
    folder.write("levels/a.txt", "##\n..\n");
    assert_as_plain(&folder, &format!("{line} '#'"), "s", "made 1 ");
    for (option, note) in [("", "made 3 "), ("--metric-option enemies=avoid", "made 3 "), ("", "made 0 ")] {
        assert_as_plain(&folder, &format!("measure platformer --metric jumps --samples 3 {option}"), "s", note);
    }
}

#[cfg(unix)]
#[test]
fn a_programs_failures_are_kept_until_they_may_have_passed() {
    let folder = Folder::new();
    let line = "measure 'run:sh gen.sh {seed}' --metric density --samples 4";
    folder.report("measure --metric density --samples 4");
    let seeds: Vec<String> = folder.csv("out/measure.csv").iter().map(|row| row["seed"].clone()).collect();
    let write = |faults: &str, row: &str| folder.write("gen.sh", format!("case $1 in {faults} esac; echo '{row}'"));
    let statuses = |options: &str, note: &str| {
        let stderr = outputs(&folder, &format!("{line} --store s {options}")).1;
        assert!(stderr.contains(note), "{stderr}");
        folder.csv("out/measure.csv").iter().map(|row| row["status"].clone()).collect::<Vec<_>>().join(" ")
    };
    write(&format!("{}) kill -9 $$;; {}) sleep 60;;", seeds[1], seeds[2]), "#.");
    assert_eq!(statuses("--timeout 1", "made 4 "), "ok crash timeout ok");
    assert_eq!(statuses("--timeout 1", "made 0 "), "ok crash timeout ok");
    write("", "#.");
    assert_eq!(statuses("--timeout 1", "made 1 "), "ok ok timeout ok");
    assert_eq!(statuses("--timeout 9", "made 1 "), "ok ok ok ok");
    write("", "##");
    folder.refuses(&format!("{line} --store s"), "had density 0.5 and now has 1");
}
