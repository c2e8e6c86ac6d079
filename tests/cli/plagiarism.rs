use crate::run::{Folder, Row, number};

/// Writes a corpus whose levels have one row of letters over a floor, so that a column is a letter.
fn corpus(folder: &Folder, name: &str, levels: &[(&str, &str)]) {
    for (id, letters) in levels {
        folder.write(&format!("{name}/{id}.txt"), format!("{letters}\n{}\n", "#".repeat(letters.len())));
    }
}

fn originals_and_copies() -> Folder {
    let folder = Folder::new();
    corpus(&folder, "ref", &[("long", "abcdefghijklmnopqrst"), ("short", "uvwxyz"), ("plain", "abc.....tt")]);
    corpus(&folder, "new", &[("a", "zzzcdefghijzzuvwzzzz"), ("b", "zjkl"), ("c", "z.....z."), ("d", "tsrqponz")]);
    folder
}

fn cells<const N: usize>(rows: &[Row], columns: [&str; N]) -> Vec<String> {
    rows.iter().map(|row| columns.map(|column| row[column].as_str()).join(" ")).collect()
}

#[test]
fn planted_runs_are_found_worst_first_by_every_criterion() {
    let folder = originals_and_copies();
    let outcome = folder.ok("plagiarism ref new --min-length 3 --exemplar short --out out --format csv,svg");
    let rows = folder.csv("out/plagiarism.csv");
    let columns = ["candidate", "reference", "length", "candidate_offset", "reference_offset", "flat"];
    assert_eq!(cells(&rows[..3], columns), ["a long 8 3 2 false", "c plain 5 1 3 true", "b long 3 1 9 false"]);
    assert_eq!(cells(&rows[..1], ["candidate_share", "reference_share", "candidate_covered"]), ["0.4 0.4 0.55"]);
    assert_eq!(
        cells(&folder.csv("out/plagiarism-criteria.csv"), ["criterion", "candidate", "reference", "length"]),
        [
            "longest a long 8",
            "candidate-share b long 3",
            "reference-share c plain 5",
            "exemplar a short 3",
            "yardstick plain long 3"
        ]
    );
    let copies = cells(&folder.csv("out/plagiarism-references.csv"), ["reference", "candidate", "length"]);
    assert_eq!(copies, ["long a 8", "plain c 5", "short a 3"]);
    assert!(
        outcome.stdout.contains("--min-distinct 2") && outcome.stdout.contains("covered). 2 of the"),
        "{}",
        outcome.stdout
    );
    assert!(folder.read("out/plagiarism.svg").contains("40% of long of ref"));
}

#[test]
fn options_change_what_counts() {
    let folder = originals_and_copies();
    let found = |options: &str| {
        folder.report(&format!("plagiarism ref new {options}"));
        cells(&folder.csv("out/plagiarism.csv"), ["candidate", "length", "mirrored"])
    };
    assert_eq!(found("--by share")[..2], ["b 3 false", "c 5 false"]);
    assert_eq!(found("--min-distinct 2")[2..], ["c 0 false", "d 0 false"]);
    assert_eq!(found("--mirror")[1], "d 7 true");
}

#[test]
fn rows_and_rectangles_are_found_where_they_were_put() {
    let folder = Folder::new();
    folder.write("maps/a.txt", "0000\n0abc\n0def\n1234\n5678\n");
    folder.write("maps/b.txt", "1234\n5678\nabc9\ndef9\n");
    let first = |shape: &str| {
        folder.report(&format!("plagiarism maps --shape {shape}"));
        let columns = ["candidate", "length", "candidate_offset", "reference_x", "reference_y", "width", "height"];
        cells(&folder.csv("out/plagiarism.csv"), columns).remove(0)
    };
    assert_eq!([first("rows"), first("rect")], ["b 2 0 0 3 4 2", "b 8 0 0 3 4 2"]);
    folder.write("maps/b.txt", "abc99\ndef99\n");
    assert_eq!(first("rect"), "b 6 0 1 1 3 2");
}

#[test]
fn an_impossible_match_is_undefined_and_the_option_is_named() {
    let folder = Folder::new();
    folder.write("ref/a.txt", "....\n.##.\n");
    folder.write("tall/a.txt", "....\n....\n.##.\n");
    folder.write("other/a.txt", "----\n-XX-\n");
    for (candidate, cause, option) in [("tall", "heights differ", "rows=A..B"), ("other", "alphabets differ", "fold=")]
    {
        let stderr = folder.ok(&format!("plagiarism ref {candidate} --out out")).stderr;
        assert!([cause, option, "no match is possible"].iter().all(|words| stderr.contains(words)), "{stderr}");
        assert_eq!(cells(&folder.csv("out/plagiarism.csv"), ["length", "candidate_share"]), [" "]);
    }
    for line in ["plagiarism ref tall --align bottom", "plagiarism ref tall:rows=1..2"] {
        assert_eq!(folder.report(line)["result"]["copying"]["max_length"], 4, "{line}");
    }
}

#[test]
fn eleven_hundred_identical_levels_are_reported_as_duplicates() {
    let folder = Folder::new();
    let outcome = folder.ok("plagiarism cave:isc=0,width=12,height=8 --samples 1100 --out out --format csv");
    assert!(outcome.stdout.contains("Exact duplicates of an earlier level: 1,099 levels"), "{}", outcome.stdout);
    assert!(folder.csv("out/plagiarism.csv").iter().all(|row| number(row, "candidate_share") == 1.0));
    assert!(folder.csv("out/plagiarism-duplicates.csv").iter().all(|row| row["same_as"] == "0"));
}

#[test]
fn a_markov_chain_copies_more_of_its_corpus_as_its_order_rises() {
    let folder = Folder::new();
    folder.ok("generate platformer --samples 6 --seed 5 --format json --out corpus");
    std::fs::remove_file(folder.path("corpus/generate.json")).unwrap();
    let lengths = [0, 1, 4, 10].map(|order| {
        let report = folder.report(&format!("plagiarism corpus markov:corpus=corpus,order={order} --samples 30"));
        report["result"]["copying"]["mean_length"].as_f64().unwrap()
    });
    assert!(lengths.is_sorted() && lengths[3] > 2.0 * lengths[1], "{lengths:?}");
}

#[test]
fn the_threads_do_not_change_the_report() {
    let report = |threads| {
        Folder::new().ok(&format!("plagiarism platformer markov --samples 20 --json --format csv --threads {threads}"))
    };
    assert_eq!(report(1).stdout, report(3).stdout);
}

#[test]
fn mistakes_are_refused() {
    let folder = originals_and_copies();
    folder.write("numbers.csv", "id,x\na,1\nb,2\n");
    folder.refuses("plagiarism ref new --exemplar shrot", "did you mean `short`");
    folder.refuses("plagiarism numbers.csv", "has no tile grids");
    folder.refuses("plagiarism ref/long.txt", "only one level");
    folder.refuses("plagiarism tree --samples 2", "no tile grids");
    folder.refuses("plagiarism ref --align left", "top or bottom");
    folder.refuses("plagiarism platformer --samples 1e7", "lower --samples");
}
