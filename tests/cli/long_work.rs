//! Progress in a log, and what is refused before any work.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

use crate::run::Folder;

fn start(folder: &Folder, line: &str) -> Child {
    folder.command(line).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap()
}

/// A worker of three parameters that answers three requests, and then hangs.
const HANGING: &str = r#"
range='"type": "float", "min": 0, "max": 1'
echo "{\"pcgkit\": 1, \"params\": [{\"name\": \"a\", $range}, {\"name\": \"b\", $range}, {\"name\": \"c\", $range}]}"
for count in 1 2 3; do
    read -r line
    id=${line#*'"id":'}; id=${id%%[,\}]*}
    echo "{\"id\": $id, \"metrics\": {\"m\": 1}}"
done
sleep 600
"#;

#[test]
fn a_log_gets_a_line_with_the_total_of_the_whole_run_though_nothing_finishes() {
    let folder = Folder::new();
    folder.write("worker.sh", HANGING);
    let line = "codependence 'exec:sh worker.sh' --steps 10 --samples 7 --threads 1 --timeout 600";
    let mut quiet = start(&folder, &format!("{line} --quiet"));
    let mut pcgkit = start(&folder, line);
    let mut lines = BufReader::new(pcgkit.stderr.take().unwrap()).lines().map(Result::unwrap);
    let found = lines.find(|line| line.starts_with("progress: sampling"));
    for child in [&mut pcgkit, &mut quiet] {
        child.kill().unwrap();
        child.wait().unwrap();
    }
    assert!(found.as_ref().is_some_and(|line| line.contains(" of 2,100 samples in ")), "{found:?}");
    assert!(!std::io::read_to_string(quiet.stderr.unwrap()).unwrap().contains("progress:"));
}

#[test]
fn the_wrong_kind_of_content_is_refused_before_sampling() {
    let folder = Folder::new();
    // Sampling any of these would take hours.
    for line in [
        "plagiarism terrain --samples 1e6",
        "plagiarism tree cave --samples 1e6",
        "plagiarism platformer tree --samples 1e6",
        "syntax tree --samples 1e5",
        "edistance tree tree --tile-kl --samples 2e5 --metric height",
        "edistance tree tree --compression --samples 2e5 --metric height",
        "check tree --samples 1e6 --require 'plagiarism(platformer) < 20'",
    ] {
        folder.refuses(line, "so it has no tile grids");
    }
    folder.refuses("select tree tree --samples 5e5 --metric height --exemplar 500000", "the numbers from 0 to 499999");
    folder.refuses("plagiarism platformer --samples 1e5 --exemplar first", "nothing with the id `first`");
}

/// A table of three rows.
fn wide_table(columns: usize) -> String {
    let row = |cell: &dyn Fn(usize) -> String| (0..columns).map(cell).collect::<Vec<_>>().join(",") + "\n";
    let numbers = (1..=3).map(|factor| row(&|column| (factor * (column + 1) % 7).to_string()));
    row(&|column| format!("m{column}")) + &numbers.collect::<String>()
}

#[test]
fn too_many_metrics_for_a_figure_or_a_ranking_are_refused_with_the_way_out() {
    let folder = Folder::new();
    folder.write("wide.csv", wide_table(300));
    folder.write("wider.csv", wide_table(1001));
    folder.refuses("corner wide.csv", "300 metrics make 45,150 panels, which no figure can show; name up to 64");
    for command in ["range", "kde"] {
        folder.refuses(&format!("{command} wider.csv"), "500,500 pairs, which are too many to rank; name the two axes");
    }
    folder.ok("range wider.csv --metric m0,m1 --format csv");
}

#[cfg(target_os = "linux")]
mod memory {
    use std::process::Command;

    use super::*;

    /// The status and stderr of a command that has so many megabytes of address space.
    fn within(megabytes: usize, folder: &Folder, line: &str) -> (Option<i32>, String) {
        let script = format!("ulimit -v {} && exec \"$0\" {line} --threads 1", megabytes * 1000);
        let mut shell = Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_pcgkit")]).current_dir(folder.path(""));
        let output = shell.output().unwrap();
        (output.status.code(), String::from_utf8(output.stderr).unwrap())
    }

    #[test]
    fn work_that_cannot_fit_is_refused_with_the_limit_and_the_way_out() {
        let folder = Folder::new();
        for (line, way_out) in [
            ("measure cave --metric density --samples 500000000", "Lower --samples to"),
            ("smoothness --param isc --metric density --samples 3e7", "Lower --samples to"),
            ("edistance cave cave --metric density,openness --samples 5e6", "Lower --samples to"),
            ("kde cave --metric density,openness --samples 5e7", "Lower --samples to"),
            ("plagiarism cave --samples 6e5", "Lower --samples to"),
            ("generate cave:width=300,height=300 --samples 100000", "Lower --samples to"),
            ("codependence tree --steps 201 --samples 1", "lower --steps"),
        ] {
            let (status, stderr) = within(1000, &folder, line);
            assert!(
                status == Some(2) && stderr.contains("(ulimit -v)") && stderr.contains(way_out),
                "{line}: {stderr}"
            );
        }
    }

    #[test]
    fn a_corpus_of_too_many_tiny_levels_is_refused_before_it_is_parsed() {
        let folder = Folder::new();
        folder.write("tiny.jsonl", "[\"#.\"]\n".repeat(4_000_000));
        let (status, stderr) = within(1000, &folder, "measure tiny.jsonl");
        assert!(status == Some(2) && stderr.contains("4,000,000 levels would need about"), "{stderr}");
    }
}

#[test]
fn each_of_very_many_tiny_levels_keeps_its_own_tiles() {
    let folder = Folder::new();
    let rows = ["#.#.", "##..", "###.", "#...", ".#.#"];
    let lines: String = (0..33_000).map(|level| format!("[\"{}\"]\n", rows[level % rows.len()])).collect();
    folder.write("tiny.jsonl", lines);
    folder.ok("measure tiny.jsonl --metric density --format csv --out out");
    let table = folder.csv("out/measure.csv");
    assert_eq!(table.len(), 33_000);
    for (level, row) in table.iter().enumerate() {
        assert_eq!(row["id"], format!("tiny-{level}"));
        assert_eq!(row["density"], ["0.5", "0.5", "0.75", "0.25", "0.5"][level % rows.len()]);
    }
}
