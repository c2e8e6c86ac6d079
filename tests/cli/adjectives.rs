//! `pcgkit adjectives`, from sampling to generating; and the three generators that are no grids.

use crate::run::{Folder, assert_near, number};

/// Samples caves into `caves/`, and describes the first 30 by their chance of rock.
fn labelled() -> Folder {
    let folder = Folder::new();
    folder.ok("adjectives sample cave:itr=1,width=12,height=12 --samples 32 --out caves --format csv");
    let text = folder.read("caves/labels.csv");
    let fill = |(line, text): (usize, &str)| match text.split(',').nth(2).and_then(|isc| isc.parse::<f64>().ok()) {
        Some(isc) if line <= 30 => format!("{text}{}\n", if isc > 0.5 { "very rocky" } else { "\"open, not rocky\"" }),
        _ => format!("{text}\n"),
    };
    folder.write("caves/labels.csv", text.lines().enumerate().map(fill).collect::<String>());
    folder
}

#[test]
fn sampling_fills_space_and_never_overwrites_labels() {
    let folder = Folder::new();
    let line = "adjectives sample cave --set dl=3 --samples 16 --adjectives open,rocky#2 --out s --format csv";
    folder.ok(line);
    let text = folder.read("s/labels.csv");
    assert!(text.starts_with("id,seed,param.isc,param.itr,") && text.contains(",open,rocky#2\n"), "{text}");
    let rows = folder.csv("s/labels.csv");
    let mut quarters = [0; 4];
    for row in &rows {
        quarters[((number(row, "param.isc") * 4.0) as usize).min(3)] += 1;
    }
    assert_eq!(quarters, [4; 4]);
    assert!(rows.iter().all(|row| row["param.dl"] == "3" && row["open"].is_empty()));
    assert!(folder.path("s/pictures/15.png").exists());
    let [isc, itr, bl, seed] = ["param.isc", "param.itr", "param.bl", "seed"].map(|column| &rows[5][column]);
    folder.ok(&format!("generate cave:isc={isc},itr={itr},dl=3,bl={bl} --replay {seed} --out g --format csv"));
    assert_eq!(folder.read("s/content/5.txt"), folder.read(&format!("g/{seed}.txt")));

    folder.write("s/labels.csv", "an afternoon's work");
    assert!(folder.ok(line).stderr.contains("never overwritten"));
    assert_eq!(folder.read("s/labels.csv.kept-1"), "an afternoon's work");
}

#[test]
fn labels_become_a_model_that_generates_and_describes() {
    let folder = labelled();
    let trained = folder.report("adjectives train cave --labels caves/labels.csv --no-wordnet");
    assert_eq!((&trained["result"]["examples"], &trained["result"]["skipped"]), (&30.into(), &2.into()));
    assert!(
        folder
            .csv("out/adjectives-train.csv")
            .iter()
            .all(|row| row["learnt"] == "true" && row["params"].starts_with("isc"))
    );

    let made = folder.report("adjectives generate out/adjectives-model.json 'very rocky' --set bl=5");
    let params = &made["result"]["params"];
    assert!(params["isc"].as_f64() > Some(0.5) && params["bl"] == 5 && params["itr"] == 1, "{params}");
    assert_eq!(folder.read("out/0.txt").lines().count(), 12);
    let described = folder.report("adjectives describe out --set isc=0.1");
    assert_eq!(described["result"]["adjectives"][0]["adjective"], "open");

    let personal =
        "adjectives train cave --labels caves/labels.csv --personal out/adjectives-generate.csv --no-wordnet";
    assert_eq!(folder.report(personal)["result"]["examples"], 31);
}

#[test]
fn models_and_answers_are_the_same_for_any_thread_count() {
    let folder = labelled();
    let [one, three] = [1, 3].map(|threads| {
        folder.report(&format!("adjectives train cave --labels caves/labels.csv --no-wordnet --threads {threads}"));
        let answers = folder.report(&format!("adjectives generate out open --answers 3 --threads {threads}"));
        (folder.read("out/adjectives-model.json"), answers)
    });
    assert_eq!(one, three);
}

#[test]
fn a_shipped_model_works_at_once() {
    let folder = Folder::new();
    let outcome = folder.ok("adjectives generate terrain 'mountainous, dry' --out out");
    let source = outcome.stdout.split_whitespace().find(|word| word.starts_with("terrain:")).unwrap();
    assert!(folder.path("out/0.png").exists() && folder.path("out/adjectives-generate.png").exists());
    folder.report(&format!("measure {source} --samples 3"));
    assert!(
        folder
            .csv("out/measure.csv")
            .iter()
            .all(|row| number(row, "height_range") > 900.0 && number(row, "dry_cover") > 0.375)
    );
    let opposed = folder.report("adjectives generate terrain damp, dry");
    assert_eq!(opposed["result"]["contradictions"], serde_json::json!([["damp", "dry"]]));
}

#[test]
fn mistakes_are_named() {
    let folder = labelled();
    folder.write("few.csv", "param.isc,open\n0.1,1\n0.9,-1\n");
    for (line, expected) in [
        ("generate terrain mountanous", "unknown word `mountanous` (nearest: mountainous"),
        ("generate terrain 'rocky#3'", "nearest: rocky#1"),
        ("generate terrain very", "followed by no adjective"),
        ("generate terrain ''", "names no adjective"),
        ("generate terain dry", "did you mean `terrain`"),
        ("generate terrain dry --set releif=1", "did you mean `relief`"),
        ("generate terrain dry --answers 999", "--answers 999 is outside its range 1..64"),
        ("describe few.csv", "no whole adjectives model"),
        ("train --labels few.csv --no-wordnet", "only 2 examples labelled"),
        ("train voice --labels few.csv", "unknown parameter `isc` for voice"),
        ("train --labels caves/labels.csv --wordnet caves", "holds no WordNet"),
        ("train --labels caves/labels.csv --no-wordnet --decay 1", "--decay must"),
        ("sample --adjectives wet,Wet", "twice"),
    ] {
        folder.refuses(&format!("adjectives {line}"), expected);
    }
}

#[test]
fn wordnet_is_looked_for_in_its_home() {
    let folder = Folder::new();
    folder.write("labels.csv", "param.isc,open\n0.1,1\n0.2,1\n0.5,0\n0.8,-1\n0.9,-1\n");
    folder.write("home/dict/index.adj", "open a 1 0 1 0 00000001\n");
    folder.write("home/dict/data.adj", "00000001 00 a 01 open 0 000 | not shut\n");
    let mut train = folder.command("adjectives train --labels labels.csv --format json --out out");
    assert!(train.env_remove("WNSEARCHDIR").env("WNHOME", "home").output().unwrap().status.success());
    assert!(folder.read("out/adjectives-train.json").contains("not shut"));
}

#[test]
fn parameter_analyses_work_on_content_that_is_no_grid() {
    let folder = Folder::new();
    folder.report("smoothness terrain:size=32 --param sea_level --metric land --samples 2 --steps 3");
    for row in &folder.csv("out/smoothness.csv") {
        assert_near(number(row, "mean"), 1.0 - number(row, "value"), 0.01);
    }
    folder.report("codependence tree:levels=2 --param scale,ratio --metric height --samples 4 --steps 3");
    assert!(
        folder
            .csv("out/codependence.csv")
            .iter()
            .all(|row| (0.8..1.5).contains(&(number(row, "mean") / number(row, "value_a"))))
    );
    folder.report("sensitivity voice --param volume,mean_pitch --metric loudness --samples 32");
    assert_near(number(&folder.csv("out/sensitivity.csv")[0], "total"), 1.0, 0.2);
    let tuned = folder.report("tune voice --param mean_pitch --target pitch=200 --set accent_chance=0");
    assert_near(tuned["result"]["params"]["mean_pitch"].as_f64(), 205.0, 15.0);
}

#[test]
#[cfg(unix)]
fn a_model_of_a_program_runs_it_only_when_allowed() {
    let folder = Folder::new();
    folder.write("wall.sh", "echo >> calls; printf '%s\\n' \"$(printf \"%$1s\" | tr ' ' '#')$2\" | sed p\n");
    let source = "'run:sh wall.sh {length} {end} {seed}' --param length=1..20 --set end=.";
    folder.ok(&format!("adjectives sample {source} --samples 20 --adjectives long --out s --format csv"));
    let label =
        |row: &crate::run::Row| format!("{},{}\n", row["param.length"], number(row, "param.length") / 10.0 - 1.0);
    folder.write(
        "l.csv",
        format!("param.length,long\n{}", folder.csv("s/labels.csv").iter().map(label).collect::<String>()),
    );
    folder.report(&format!("adjectives train {source} --labels l.csv --no-wordnet"));

    let calls = folder.read("calls");
    let unrun = folder.report("adjectives generate out long");
    assert!(folder.read("calls") == calls && unrun["warnings"][0].as_str().unwrap().contains("--allow-exec"));
    let length =
        folder.report("adjectives generate out long --allow-exec")["result"]["params"]["length"].as_u64().unwrap();
    assert!(length >= 15 && folder.read("out/0.txt").starts_with(&("#".repeat(length as usize) + ".\n")), "{length}");
}
