//! Sources whose base folder is not the current one.

use std::path::Path;

use crate::io::config::Config;
use crate::io::testing::{Folder, assert_refused, assert_says};
use crate::{Registry, Result, Source, SourceOptions, Survey};

const LEGEND: &str = r#"{"tiles": {"X": ["solid"], "-": ["empty"]}}"#;

fn registry_in(folder: &Folder) -> Registry {
    Registry { base: folder.base(), ..Registry::builtin() }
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
    let stage =
        super::population::Stage::load("worlds/my.toml", Some("terrain:size=32"), Path::new(""), &folder.base());
    assert_eq!(Path::new(&stage.unwrap().origin.world), folder.at("worlds/my.toml").canonicalize().unwrap());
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
