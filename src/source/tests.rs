//! Opening sources: from a base folder that is not the current one, by name, and with mistakes.

use std::path::Path;

use pcgkit_core::Subject;

use crate::io::config::Config;
use crate::io::testing::{Folder, assert_refused, assert_says};
use crate::{Registry, Result, Source, SourceOptions, Survey};

const LEGEND: &str = r#"{"tiles": {"X": ["solid"], "-": ["empty"]}}"#;

fn registry_in(folder: &Folder) -> Registry {
    Registry { base: folder.base(), ..Registry::builtin() }
}

fn configured(text: &str) -> Registry {
    Registry::builtin().with_config(Config::parse(Path::new("game/my.toml"), text).unwrap())
}

fn first_value(source: &Source, metric: &str) -> Result<f64> {
    Ok(Survey::new(source, &[metric])?.sample(1)?.column(metric).unwrap()[0])
}

#[test]
fn corpora_legends_and_tables_are_found_in_the_base_and_named_as_typed() {
    let folder = Folder::with(&[
        ("game/legend.json", LEGEND),
        ("game/a/1.txt", "X---"),
        ("game/b/1.txt", "XX--"),
        ("inverse.json", r#"{"tiles": {"X": [], "-": ["solid"]}}"#),
        ("scores.csv", "id,fun\nx,3\n"),
    ]);
    let registry = registry_in(&folder);
    let Ok(Source::Corpus(corpus)) = registry.open("game/*/1.txt") else { panic!("it is a corpus") };
    assert_eq!(*corpus.ids, ["a/1", "b/1"]);
    assert_says(&corpus.remarks.notices, "using the legend game/legend.json");

    let options = SourceOptions { legend: Some("inverse.json".into()), ..SourceOptions::default() };
    assert_eq!(first_value(&registry.open_all(&["game/a"], &options).unwrap()[0], "density"), Ok(0.75));
    assert_eq!(first_value(&registry.open("scores.csv").unwrap(), "fun"), Ok(3.0));
    assert_eq!(registry.open("markov:corpus=game/a").unwrap().name(), "markov:corpus=game/a");
    assert_refused(registry.open("score.csv"), "there is no file or folder `score.csv`; did you mean `scores.csv`?");
    assert_refused(registry.open("Cargo.toml"), "there is no file or folder `Cargo.toml`");
    assert_refused(registry.open(""), "a source cannot be empty");
}

#[test]
fn a_design_is_found_in_the_base_and_its_state_has_the_way_to_it() {
    let folder = Folder::with(&[("worlds/my.toml", pcgkit_world::preset("island").unwrap())]);
    let loaded =
        super::population::LoadedDesign::load("worlds/my.toml", Some("terrain:size=32"), Path::new(""), &folder.base());
    assert_eq!(Path::new(&loaded.unwrap().origin.world), folder.at("worlds/my.toml").canonicalize().unwrap());
    assert_refused(registry_in(&folder).open("population:world=my.toml"), "the world `my.toml` is neither");
}

#[cfg(unix)]
#[test]
fn programs_run_in_the_folder_of_their_file_within_the_base() {
    let worker = r#"echo '{"pcgkit": 1, "legend": "tiles.json"}'
        while IFS=:, read -r _ id _; do cp level.txt $id.txt; echo "{\"id\": $id, \"file\": \"$id.txt\"}"; done"#;
    let scorer = r#"echo '{"pcgkit": 1}'
        while IFS=:, read -r _ id _; do echo "{\"id\": $id, \"metrics\": {\"fun\": $(cat fun)}}"; done"#;
    let folder = Folder::with(&[
        ("game/pcgkit.toml", "sources.mine.source = 'exec:sh worker.sh'\nmetrics.fun.exec = './bin/sh scorer.sh'"),
        ("game/worker.sh", worker),
        ("game/scorer.sh", scorer),
        ("game/bin/.keep", ""),
        ("game/tiles.json", LEGEND),
        ("game/level.txt", "X---"),
        ("game/fun", "7"),
    ]);
    std::os::unix::fs::symlink("/bin/sh", folder.at("game/bin/sh")).unwrap();
    let config = Config::find(Some(Path::new("game")), &folder.base()).unwrap();
    let registry = registry_in(&folder).with_config(config);
    let source = registry.open("mine").unwrap();
    assert_eq!(first_value(&source, "density"), Ok(0.25));
    assert_eq!(first_value(&source, "fun"), Ok(7.0));
    let replay = source.into_generator().unwrap().replay_command(&[], 1);
    assert_eq!(replay, "pcgkit generate mine --config game/pcgkit.toml --replay 1");
    assert!(registry.open("run:cat game/level.txt").is_ok());
}

#[test]
fn a_name_stands_for_its_settings_which_the_command_line_overrides() {
    let registry = configured("[sources.tight]\nsource = 'cave:itr=2'\nset = { isc = 0.4, width = 0x20 }");
    let options = SourceOptions { set: vec![("itr".into(), "3".into())], ..Default::default() };
    let tight = registry.open_all(&["tight:isc=0.3"], &options).unwrap().remove(0).into_generator().unwrap();
    assert_eq!(["isc", "itr", "width"].map(|name| tight.get(name).unwrap().to_string()), ["0.3", "3", "32"]);
    let replay = tight.replay_command(tight.values(), 7);
    assert_eq!(replay, "pcgkit generate tight:isc=0.3,itr=3 --config game/my.toml --replay 7");
}

#[test]
fn an_error_has_its_subjects_the_narrowest_first() {
    let folder = Folder::with(&[("a/1.txt", "#."), ("t.csv", "id,fun\nx,3\n")]);
    let subjects = |text: &str, options: SourceOptions| {
        let error = registry_in(&folder).open_all(&[text], &options).unwrap_err();
        error.subjects().iter().map(|subject| format!("{subject:?}")).collect::<Vec<_>>().join(" ").replace('"', "")
    };
    for (text, expected) in [
        ("cavv", "Source(cavv)"),
        ("cave:isk=1", "Parameter(isk) Source(cave:isk=1)"),
        ("cave:isc=7", "Parameter(isc) Source(cave:isc=7)"),
        ("population:weight.x=1", "Parameter(weight.x) Source(population:weight.x=1)"),
        ("b/", "File(b/) Source(b/)"),
        ("a:rows=x", "Parameter(rows) Source(a:rows=x)"),
        ("t.csv:decimal=x", "Parameter(decimal) Source(t.csv:decimal=x)"),
        ("markov:corpus=b/", "File(b/) Source(b/) Parameter(corpus) Source(markov:corpus=b/)"),
        ("population:world=w.toml", "File(w.toml) Source(population:world=w.toml)"),
    ] {
        assert_eq!(subjects(text, SourceOptions::default()), expected);
    }

    let one = |name: &str| vec![(name.to_owned(), "7".to_owned())];
    let none = SourceOptions::default;
    assert_eq!(
        subjects("cave", SourceOptions { set: one("isc"), ..none() }),
        "Parameter(isc) Option(set) Source(cave)"
    );
    assert_eq!(subjects("cave", SourceOptions { set: one("isk"), ..none() }), "Parameter(isk) Option(set)");
    let unknown_option = SourceOptions { metric_options: one("x"), ..none() };
    assert_eq!(subjects("cave", unknown_option), "MetricOption(x) Option(metric-option)");
    assert_eq!(subjects("a", SourceOptions { legend: Some("l.json".into()), ..none() }), "File(l.json) Option(legend)");
    assert_eq!(subjects("a", SourceOptions { solid: Some(String::new()), ..none() }), "Option(solid)");

    for text in ["cave", "t.csv"] {
        let error = Survey::new(&registry_in(&folder).open(text).unwrap(), &["densty"]).unwrap_err();
        assert_eq!(error.subjects(), [Subject::Metric("densty".into())]);
    }
}

#[test]
fn the_entry_of_a_file_is_blamed_for_its_own_value_only() {
    let registry = configured("[sources.a]\nsource = 'cave'\nset.itr = 2\nset.isc = 9");
    let error = registry.open("a").unwrap_err();
    assert!(error.to_string().starts_with("game/my.toml:4:5: cave: isc=9 is outside"), "{error}");
    assert!(error.subjects().contains(&Subject::Parameter("isc".into())));
    assert_refused(registry.open("a:isc=8"), "game/my.toml:2:10: cave: isc=8 is outside");
    // The message quotes `itr`, but as a value.
    assert_refused(configured("[sources.a]\nsource = 'cave:isc=itr'\nset.itr = 2").open("a"), "game/my.toml:2:10: ");
}
