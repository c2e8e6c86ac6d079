//! `pcgkit.toml` and its external metrics.

use super::*;

const CONFIG: &str = r#"version = 1
[sources]
mine = { source = "exec:./fake crash", set = { walls = 5 } }
once = { source = "run:./fake once {seed} {w}", params = { w = "0..10" } }
story = { source = "exec:./fake story" }
drawn = { source = "a/ + b/", legend = "tiles.json", set = { rows = "0..0" } }
chain = { source = "markov:corpus=a/", legend = "tiles.json" }
[metrics]
count = { exec = "./fake score-one" }
agent = { exec = "./fake score" }
broken = { exec = "./fake score-crash" }
"#;

/// All of it lies in `game/`, one folder below the current one.
fn project() -> Folder {
    let folder = Folder::new();
    folder.write("game/pcgkit.toml", CONFIG);
    folder.write("game/tiles.json", r##"{"tiles": {"#": [], ".": ["solid"]}}"##);
    folder.write("game/a/one.txt", "#...\n####\n");
    folder.write("game/b/two.txt", "##..\n####\n");
    install_fake(&folder, "game/fake");
    folder
}

fn column(rows: &[Row], name: &str) -> Vec<f64> {
    rows.iter().map(|row| number(row, name)).collect()
}

#[test]
fn paths_and_programs_start_from_the_file() {
    let folder = project();
    let measure =
        |source: &str| measured(&folder, &format!("{source} --config game/pcgkit.toml --metric density --samples 12"));
    assert_rows(&measure("mine").0, 5, "crash");
    assert_rows(&measure("once:w=1 --set w=9").0, 1, "ok");
    assert_eq!(column(&measure("drawn").0, "density"), [0.75, 0.5]);
    assert_eq!(column(&measure("drawn:rows=1").0, "density"), [0.0, 0.0]);
    assert_eq!(measure("chain").0.len(), 12);

    let (rows, stderr) = measure("mine --set walls=3");
    assert_rows(&rows, 3, "crash");
    assert_says(replay_in(&stderr), "generate mine:walls=3 --config game/pcgkit.toml --replay");
    folder.refuses("measure mine", "unknown source `mine`");
    folder.refuses("measure mien --config game", "did you mean `mine`?");
}

#[test]
fn an_external_metric_scores_any_source_and_is_asked_once_for_all_its_numbers() {
    let folder = project();
    let measure = |arguments: &str| measured(&folder, &format!("{arguments} --config game --samples 20 --strict")).0;
    let caves = measure("cave --metric density,agent");
    for row in &caves {
        assert_near(number(row, "agent.hashes"), number(row, "density") * 1600.0, 1e-9);
    }
    assert!(caves[0].contains_key("agent.length") && folder.read("game/requests").lines().count() == 20);
    assert_eq!(column(&measure("drawn --metric count"), "count"), [1.0, 2.0]);
    assert_eq!(column(&measure("story --metric agent.length"), "agent.length"), [18.0; 20]);
    folder.refuses("measure cave --config game --metric agent.lenght", "did you mean `length`?");
}

#[test]
fn an_external_metric_that_always_fails_stops_the_run_with_its_stderr() {
    let folder = project();
    folder.refuses("measure cave --config game --metric broken --samples 1e5 --threads 2", "no model file");
    assert!(folder.read("game/started").lines().count() < 20);
}

#[test]
fn a_program_starts_only_by_name_and_a_hidden_built_in_is_announced() {
    let folder = with_fake();
    folder
        .write("pcgkit.toml", "sources.cave.source = 'exec:./fake plain'\nmetrics.openness.exec = './fake score-one'");
    assert_says(&folder.ok("list").stdout, "exec:./fake plain");
    folder.ok("list platformer");
    folder.refuses("measure", "name it if you want it to run");
    assert!(!folder.path("started").exists());

    let (rows, stderr) = measured(&folder, "cave --samples 12 --quiet");
    assert_rows(&rows, 3, "ok");
    assert_says(&stderr, "hides the built-in generator");
    assert_says(&stderr, "hides the built-in metric");
    assert!(!folder.read("started").contains("score"));
}

#[test]
fn a_mistake_that_shows_only_on_opening_has_its_place_too() {
    let folder = with_fake();
    for (table, expected) in [
        ("source = 'cave'\nset = { ics = 0.3 }", "pcgkit.toml:3:9: unknown parameter `ics`"),
        ("source = 'exec:./fake plain'\nset = { walls = 11 }", "pcgkit.toml:3:9: a: walls=11 is outside"),
        ("source = 'caev'", "pcgkit.toml:2:10: unknown source `caev`; did you mean `cave`?"),
        ("source = 'exec:./fake plain'\nlegend = 'zeld'", "pcgkit.toml:3:10: the legend `zeld`"),
    ] {
        folder.write("pcgkit.toml", format!("[sources.a]\n{table}"));
        folder.refuses("measure a", expected);
    }
}

#[test]
fn a_column_of_a_table_starts_no_program() {
    let folder = with_fake();
    folder.ok("measure cave --metric density,openness,regions --samples 30 --format csv --out old");
    folder.write("parts.csv", "id,seed,status,agent.hashes\n0,5,ok,3\n1,6,ok,4\n");
    folder.write("pcgkit.toml", "metrics.density.exec = './fake score-one'\nmetrics.agent.exec = './fake score'");
    for command in ["edistance", "range", "kde", "corner"] {
        let stderr = folder.ok(&format!("{command} old/measure.csv cave --samples 30 --format csv --out out")).stderr;
        assert_says(&stderr, "`density` is left out, since it is a program");
    }
    for bless in ["", "--bless"] {
        folder.refuses(&format!("check --baseline old/measure.csv {bless}"), "the column `density` of");
        folder.refuses(&format!("check --baseline parts.csv {bless}"), "the column `agent.hashes` of");
    }
    assert!(!folder.path("started").exists());

    folder.ok("check --baseline new.csv --metric density --samples 30 --bless --format csv");
    folder.ok("check --baseline new.csv --metric density --samples 30 --format csv");
    folder.ok("check --baseline new.csv --require 'min(density) > 1' --samples 30 --format csv");
}

#[test]
fn a_population_takes_external_metrics() {
    let folder = with_fake();
    folder.write("pcgkit.toml", "metrics.size.exec = './fake score'");
    let (rows, _) = measured(&folder, "population --metric size.length --samples 1");
    assert!(number(&rows[0], "size.length") > 1000.0);
}

#[test]
fn a_name_where_none_can_stand_is_not_suggested_for_itself() {
    let folder = project();
    folder.write("game/pcgkit.toml", "sources.lr.source = 'a/'\nsources.alias.source = 'lr'");
    for source in ["'lr + game/b/'", "alias", "levels:lr"] {
        folder.refuses(&format!("measure {source} --config game"), "`lr` is a name in game/pcgkit.toml, which cannot");
    }
}

#[test]
fn a_study_blames_the_parameter_and_not_a_metric_of_its_name() {
    let folder = Folder::new();
    folder.write("s.toml", "[[analysis]]\ncommand = 'smoothness'\nmetric = 'density'\nparam = 'density'\n");
    folder.refuses("run s.toml", "s.toml:4:10: unknown parameter `density`");
}
