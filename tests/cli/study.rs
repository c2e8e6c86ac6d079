use crate::run::Folder;

const STUDY: &str = r#"version = 1
[sources.tight]
source = "cave:itr=2"

[[analysis]]
command = "smoothness"
title = "What <isc> does"
source = "tight"
param = "isc"
metric = ["density", "connectedness"]
steps = 3
samples = 20

[[analysis]]
command = "hunt"
source = "tight"
set = { isc = 0.5 }
where = "density > 0.5"
samples = 30

[[analysis]]
command = "measure"
source = "levels/"

[[check]]
source = "tight"
require = "max(density) < 0.9"
samples = 10
"#;

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("paper/study.toml", STUDY);
    folder.write("paper/levels/a.txt", "#.\n..\n");
    folder
}

#[test]
fn a_study_shares_samples_and_gives_what_its_commands_give() {
    let folder = folder();
    let stderr = folder.ok("run paper/study.toml --format csv --out study").stderr;
    assert!(stderr.contains("made 81 samples, and shared 20 more"), "{stderr}");
    folder.report("smoothness cave:itr=2 --param isc --metric density,connectedness --steps 3 --samples 20");
    folder.report("hunt cave:itr=2,isc=0.5 --where 'density > 0.5' --samples 30");
    assert_eq!(folder.read("study/01-smoothness/smoothness.csv"), folder.read("out/smoothness.csv"));
    assert_eq!(folder.read("study/02-hunt/hunt.csv"), folder.read("out/hunt.csv"));

    let page = folder.read("study/run.html");
    assert!(page.contains("<h2>1. What &lt;isc&gt; does</h2>") && page.contains("<h2>4. check</h2>"));
    assert_eq!(page.matches("<svg ").count(), 3);
    let mut links = page.split("href=\"").chain(page.split("src=\"")).filter(|part| !part.starts_with("<!DOCTYPE"));
    assert!(links.all(|link| link.starts_with('#') || link.starts_with("data:")));
}

#[test]
fn a_study_can_be_sharded_and_fails_with_its_checks() {
    let folder = folder();
    let plain = folder.report("run paper/study.toml");
    for shard in 1..=3 {
        folder.ok(&format!("run paper/study.toml --store s --shard {shard}/3"));
    }
    assert!(folder.ok("run paper/study.toml --store s --format csv").stderr.contains("made 0 samples"));
    assert_eq!(folder.report("run paper/study.toml --store s"), plain);
    folder.write("paper/study.toml", STUDY.replace("< 0.9", "< 0.1"));
    assert_eq!(folder.run("run paper/study.toml --format csv").status, Some(1));
}

#[test]
fn all_mistakes_are_shown_before_anything_runs() {
    let folder = Folder::new();
    let mistakes = [
        // Sampling the first would take hours.
        ("command = 'measure'\nsource = 'cave:width=4096,height=4096'\nsamples = 1e6", ""),
        ("command = 'smothness'\n\n", ":6:11: unknown command `smothness`; did you mean `smoothness`?"),
        ("command = 'measure'\nsampels = 3\n", ":11:1: unknown key `sampels` for `measure`; did you mean `samples`?"),
        (
            "command = 'measure'\nmetric = ['density', 'opennes']\n",
            ":15:23: unknown metric `opennes` for cave; did you mean",
        ),
        ("command = 'measure'\nset = { ics = 1 }\n", ":19:9: unknown parameter `ics`"),
        ("command = 'smoothness'\nrefine = 1\n", ":23:10: `refine` must be true or false"),
        ("command = 'measure'\nout = 'x'\n", ":27:1: `out` holds for a whole run"),
        ("command = 'hunt'\n\n", ":29:1: the following required arguments were not provided: --where"),
        ("comand = 'hunt'\n\n", ":34:1: unknown key `comand`; did you mean `command`?"),
    ];
    folder.write("s.toml", mistakes.map(|(table, _)| format!("[[analysis]]\n{table}\n")).concat());
    let outcome = folder.run("run s.toml");
    assert_eq!((outcome.status, outcome.stderr.matches("error: ").count()), (Some(2), 8), "{}", outcome.stderr);
    for (_, expected) in mistakes {
        assert!(outcome.stderr.contains(&format!("s.toml{expected}")), "{expected}: {}", outcome.stderr);
    }
    assert!(!folder.path("reports").exists());
}

#[test]
fn any_report_can_be_repeated_to_the_byte_and_any_command_gives_a_page() {
    let folder = folder();
    for line in [
        "generate --replay 5,6",
        "measure cave:isc=0.9 --samples 1e1 --undefined -1 --set itr=1,dl=3 --seed 18446744073709551615",
        "measure paper/levels --solid .",
        "smoothness --param isc=0.2..0.4,itr --metric density --samples 5 --refine --usable -1..0.5",
        "hunt --where '-1 < density' --samples 9 --stop-after 2",
        "check --require 'min(density) > 0' --require 'rate(density > 2) == 0' --samples 9",
        "check --config paper/study.toml --seed 3",
        "run paper/study.toml",
    ] {
        let command = line.split(' ').next().unwrap();
        folder.ok(&format!("{line} --format json,html --out a"));
        assert!(folder.read(&format!("a/{command}.html")).contains("<table>"), "{line}");
        assert!(
            folder.ok(&format!("run a/{command}.json --format json --out b")).stdout.contains("The result is the same")
        );
        assert_eq!(folder.read(&format!("a/{command}.json")), folder.read(&format!("b/{command}.json")));
    }
}

#[test]
fn a_report_is_trusted_with_nothing_but_reading() {
    let folder = Folder::new();
    for (report, expected) in [
        (r#"{"command": "check", "inputs": {"baseline": "b.csv", "bless": true}}"#, "may not overwrite"),
        (r#"{"command": "measure", "inputs": {"out": "elsewhere"}}"#, "holds for a whole run"),
        (r#"{"command": "init", "inputs": {}}"#, "is no analysis"),
        (r#"{"schema": 2}"#, "has schema 2"),
        (r#"{"command": "measure""#, "is no report"),
    ] {
        folder.write("report.json", report);
        folder.refuses("run report.json", expected);
    }
}

#[cfg(unix)]
#[test]
fn a_report_starts_a_program_only_if_it_is_allowed() {
    let folder = Folder::new();
    folder.write("gen.sh", "touch ran; echo '#.'");
    folder.write("pcgkit.toml", "[sources.own]\nsource = 'run:sh gen.sh {seed}'\n[metrics.agent]\nexec = 'sh gen.sh'");
    folder.write("study.toml", "[[analysis]]\ncommand = 'measure'\nsource = 'run:sh gen.sh {seed}'");
    for (command, inputs) in [
        ("measure", r#"{"metric": ["agent"]}"#),
        ("check", r#"{"require": ["plagiarism(own) < 1"]}"#),
        ("run", r#"{"source": "study.toml", "allow-exec": true}"#),
        ("measure", r#"{"source": "own", "samples": 2}"#),
    ] {
        folder.write("report.json", format!(r#"{{"command": "{command}", "inputs": {inputs}}}"#));
        folder.refuses("run report.json", "add --allow-exec");
    }
    folder.refuses("measure markov:corpus=own", "`own` is no corpus");
    assert!(!folder.path("ran").exists());
    assert_eq!(folder.report("run report.json --allow-exec")["result"]["metrics"][0]["mean"], 0.5);
}

#[test]
fn an_analysis_looks_for_files_in_the_way_in_its_own_folder() {
    let folder = Folder::new();
    folder.write("project/study.toml", "[[analysis]]\ncommand = 'adjectives sample'\nsamples = 2\n");
    folder.write("project/labels.csv", "mine");
    let line = "run project/study.toml --out project --format csv";
    assert!(folder.ok(line).stdout.contains("project/01-adjectives-sample/labels.csv"));
    folder.write("project/01-adjectives-sample/labels.csv", "filled in");
    folder.ok(line);
    assert_eq!(folder.read("project/01-adjectives-sample/labels.csv.kept-1"), "filled in");
    assert_eq!(folder.read("project/labels.csv"), "mine");
}
