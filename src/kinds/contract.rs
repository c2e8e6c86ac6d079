//! What every kind must do.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use super::files::{CorpusOptions, FileContent};
use super::legend;
use super::product::Product;
use super::read::Readable;
use super::replies::ProgramLegends;
use super::{ALL, Kind, OtherKind, are_same, digest, of};
use crate::io::Remarks;
use crate::io::testing::Folder;
use crate::{Artifact, Export, Legend, Registry, Shared, Source, Tile, TileGrid};

/// An artifact that no kind lists.
pub(super) struct UsersOwn(pub u64);

impl Artifact for UsersOwn {
    fn export(&self) -> Option<Export> {
        Some(Export::new("bin", self.0.to_le_bytes()))
    }
}

#[test]
fn every_kind_keeps_the_contract() {
    for &kind in ALL {
        let examples = [1, 1, 2].map(|seed| kind.example(seed));
        let example = &examples[0];
        assert!(are_same(of(&**example), kind), "{} are not found by their type", kind.name());
        assert!(example.picture().is_some_and(|picture| !picture.pixels().is_empty()), "{}", kind.name());
        check_fingerprints(kind, &examples);
        check_metrics(kind, example);
        check_comparing(kind, &examples);
        if let Some(reader) = kind.reader() {
            check_reading(Readable { kind, reader }, &**example);
        }
    }
}

#[test]
fn no_two_kinds_share_a_name_a_type_or_a_reply_key() {
    assert_eq!(ALL.iter().map(|kind| kind.name()).collect::<HashSet<_>>().len(), ALL.len());
    assert_eq!(ALL.iter().map(|kind| kind.content_type()).collect::<HashSet<_>>().len(), ALL.len());
    let mut keys = HashSet::from(["id", "file", "picture", "metrics", "error"]);
    for (key, _) in Readable::by_reply_key() {
        assert!(keys.insert(key), "`{key}` is taken");
    }
}

#[test]
fn a_users_artifact_has_a_kind_too() {
    let examples = [1, 1, 2].map(|seed| OtherKind.example(seed));
    assert!(are_same(of(&*examples[0]), &OtherKind));
    check_fingerprints(&OtherKind, &examples);
}

/// The digest is the one that version 0.1.0 wrote into a store of these levels.
#[test]
fn the_digest_of_grids_stays_the_same() {
    let legend = Arc::new(Legend::default().with('X', &["solid"]).with(Tile::from_number(12).unwrap(), &["coin"]));
    let characters = TileGrid::from_tiles(2, "X-XX".chars().map(Tile::from).collect(), legend.clone()).unwrap();
    let numbers = [12, 0, -3].map(|number| Tile::from_number(number).unwrap());
    let numbers = TileGrid::from_tiles(3, numbers.into(), legend).unwrap();
    assert_eq!(digest([&characters as &dyn Artifact, &numbers]).unwrap(), "4b01b8d6c6b02316fec10cf5485359b5");
}

/// The first two examples have the same seed, and the third has another.
fn check_fingerprints(kind: &dyn Kind, examples: &[Arc<dyn Artifact>; 3]) {
    let [first, again, other] = examples
        .each_ref()
        .map(|example| digest([&**example]).unwrap_or_else(|| panic!("{} have no fingerprint", kind.name())));
    assert_eq!(first, again, "{}", kind.name());
    assert_ne!(first, other, "{}", kind.name());
}

fn check_metrics(kind: &dyn Kind, example: &Arc<dyn Artifact>) {
    let metrics = kind.metrics();
    assert!(metrics.iter().all(|metric| metric.accepts(kind.content_type())), "{}", kind.name());
    let defaults: Vec<_> = metrics.iter().filter(|metric| metric.spec().by_default).collect();
    assert!(!defaults.is_empty(), "{} have no default metric", kind.name());
    for metric in defaults {
        let value = metric.measure(&Product::of(example.clone()), &mut Shared::default()).unwrap();
        assert!(value.is_none_or(|value| metric.spec().clamp(value) == value), "{}", metric.spec().name);
    }
}

fn check_comparing(kind: &dyn Kind, examples: &[Arc<dyn Artifact>; 3]) {
    let Some(comparer) = kind.comparer() else { return };
    let [first, again, other] = examples.each_ref().map(|example| [&**example]);
    assert_eq!(comparer.pattern_divergences(&first, &again, 2), Some([0.0; 2]), "{}", kind.name());
    assert!(comparer.pattern_divergences(&first, &other, 2).unwrap().iter().all(|&divergence| divergence > 0.0));
    assert!(comparer.compression_distance(&first, &again, 1, 0) < comparer.compression_distance(&first, &other, 1, 0));
}

/// What is saved reads back as a corpus, and what a metric worker is sent reads back as a reply.
fn check_reading(Readable { kind, reader }: Readable, example: &dyn Artifact) {
    let export = example.export().unwrap_or_else(|| panic!("{} have no file", kind.name()));
    let file = format!("saved/1.{}", export.extension);
    let folder = Folder::with(&[]);
    folder.write(&file, &export.bytes);
    if let Some(legend) = legend::to_save(kind.legend(example).as_deref(), None) {
        folder.write("saved/legend.json", legend);
    }
    let registry = Registry { base: folder.base(), ..Registry::builtin() };
    let Source::Corpus(corpus) = registry.open("saved").unwrap() else { panic!("{} are no corpus", kind.name()) };
    assert_eq!(digest(corpus.contents.iter().map(Arc::as_ref)), digest([example]), "{}", kind.name());

    let Some((key, value)) = kind.request_fields(example, &export).into_iter().flatten().next() else { return };
    assert!(reader.reply_keys().contains(&key.as_str()), "{key}");
    let remarks = &mut Remarks::default();
    let draft = reader.read_json(&key, &value, remarks).unwrap();
    let options = CorpusOptions { base: folder.base(), ..CorpusOptions::default() };
    let in_file = reader.files(&options).unwrap().read(Path::new(&file), remarks).unwrap();
    assert!(matches!(in_file, FileContent::Pieces { pieces, .. } if pieces[0].draft.equals(&*draft)), "{key}");
    let legends = ProgramLegends { chosen: None, own: None, game: None, base: &options.base };
    let finished = reader.finisher(Some(&*draft), legends, remarks).unwrap().finish(0, draft).unwrap();
    assert_eq!(finished.export(), Some(export));
}
