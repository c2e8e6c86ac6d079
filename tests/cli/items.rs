//! A study's items: its own results beside a paper's.

use serde_json::json;

use crate::run::Folder;

/// The mean of `x` is 2.5, and of `y` 20.
const STUDY: &str = r#"title = "Ours <and> theirs"
[[analysis]]
id = "m"
command = "measure"
source = "rows.csv"

[[analysis]]
id = "cave"
title = "A cave"
command = "generate"
samples = 1

[[item]]
title = "Figure 1: near"
figures = ["m", "cave"]
why = "Never shown."
claims = [
    { what = "x", paper = 2.6, ours = "m.metrics.0.mean", within = 0.2 },
    { what = "y less x", paper = "larger", ours = "m.metrics.1.mean - m.metrics.0.mean", agrees = "> 17" },
]

[[item]]
title = "Table 1"
why = "Other data."
claims = [{ what = "both", paper = [21, 30], ours = "m.metrics.*.mean", within = 0.5 }]

[[item]]
title = "Table 2"
stand_in = "Made up."
claims = [{ what = "lost", paper = 7 }]
"#;

fn folder(study: &str) -> Folder {
    let folder = Folder::new();
    folder.write("rows.csv", "x,y\n1,10\n4,30\n");
    folder.write("study.toml", study);
    folder
}

#[test]
fn verdicts_follow_from_the_results() {
    let folder = folder(STUDY);
    let report = folder.report("run study.toml --strict");
    let items = report["result"]["items"].as_array().unwrap();
    let column = |key: &str| json!(items.iter().map(|item| &item[key]).collect::<Vec<_>>());
    assert_eq!(column("verdict"), json!(["agrees", "differs", "stand-in"]));
    assert_eq!(column("why"), json!([null, "Other data.", null]));
    let rows = folder.csv("out/run.csv");
    let ours: Vec<&str> = rows.iter().map(|row| row["ours"].as_str()).collect();
    assert_eq!(ours, ["2.5", "17.5", "2.5;20", ""]);

    let page = folder.read("out/run.html");
    assert!(page.contains("Ours &lt;and&gt; theirs") && page.contains("src=\"figure-1.png\""), "{page}");
    assert!(folder.read("out/figure-1.svg").contains("(b) A cave") && folder.path("out/figure-1.png").exists());

    folder.write("rows.csv", "x,y\n1,10\n5,32\n");
    let items = &folder.report("run study.toml")["result"]["items"];
    assert_eq!([&items[0]["verdict"], &items[1]["verdict"]], ["differs", "agrees"]);
}

#[test]
fn mistakes_are_refused_before_anything_runs() {
    for (from, to, expected) in [
        ("[\"m\", \"cave\"]", "[\"m\", \"cvae\"]", "study.toml:15:17: no analysis has the id `cvae`; did you mean"),
        ("\"m.metrics.*.mean\"", "\"n.metrics.*.mean\"", "no analysis has the id `n`"),
        ("id = \"cave\"", "id = \"m\"", "an earlier analysis has this id"),
        ("id = \"cave\"", "id = \"../cave\"", "an id is words"),
        ("\"> 17\"", "\"17\"", "expected a comparison"),
        ("agrees = \"> 17\"", "within = 1", "`within` needs a number in `paper`"),
        ("paper = 7", "paper = 7, within = 1", "needs `ours`"),
        ("stand_in", "standin", "did you mean `stand_in`?"),
        ("\"generate\"", "\"reproduce\"", "a study cannot run another"),
    ] {
        let folder = folder(&STUDY.replace(from, to));
        folder.refuses("run study.toml --out out", expected);
        assert!(!folder.path("out").exists());
    }
}

#[test]
fn a_slip_that_only_the_results_show_is_a_warning_and_never_agrees() {
    let folder = folder(&STUDY.replace("0.mean\", within", "0.meen\", within").replace("\"cave\"]", "\"cave.map\"]"));
    let report = folder.report("run study.toml");
    let warnings = report["warnings"].to_string();
    let item = &report["result"]["items"][0];
    assert!(warnings.contains("did you mean `mean`?") && warnings.contains("drew no such figure"), "{warnings}");
    assert_eq!([&item["verdict"], &item["claims"][0]["ours"]], [&json!("differs"), &json!(null)]);
}
