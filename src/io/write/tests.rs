use proptest::prelude::*;

use super::record::{FILE_NAME, Record};
use super::*;
use crate::io::digest::Digest;
use crate::io::testing::{Folder, assert_refused, damaged, seeded};

/// Writes these files, each with this text, as a run of `test`.
fn save(folder: &Path, names: &[&str], text: &str) -> Result<Saved> {
    let waiting = Drafts::new(folder)?;
    let drafts = names.iter().map(|&name| waiting.write(name.into(), text.as_bytes())).collect::<Result<Vec<_>>>()?;
    waiting.place_alone(&drafts, "test")
}

#[test]
fn the_record_is_as_the_manual_says() {
    let folder = Folder::with(&[]);
    save(&folder.at(""), &["b/c d.txt", "a.txt"], "").unwrap();
    let text = fs::read_to_string(folder.at(FILE_NAME)).unwrap();
    let lines: Vec<&str> = text.lines().collect();
    // The digest of no bytes is among xxHash's own test values.
    let empty = "file 99aa06d3014798d86001c324468d497f";
    assert_eq!(
        [lines[0], lines[2], lines[3]],
        ["pcgkit files 1", &format!("{empty} a.txt"), &format!("{empty} b/c d.txt")]
    );
    assert!(lines[1].starts_with("command ") && lines[1].ends_with(" test"));
    assert_eq!(Record::parse(&text).unwrap().to_string(), text);
}

#[test]
fn an_edited_record_removes_nothing_outside_the_folder() {
    let folder = Folder::with(&[("outside/mine", "mine")]);
    let absolute = folder.at("outside/mine").display().to_string();
    let lines = ["../outside/mine", "a/../../outside/mine", &absolute, "link/mine"]
        .map(|name| format!("file {} {name}\n", Digest::of_bytes(b"mine")));
    folder.write(&format!("out/{FILE_NAME}"), format!("pcgkit files 1\ncommand 0 test\n{}", lines.concat()));
    fs::create_dir(folder.at("out/a")).unwrap();
    #[cfg(unix)]
    std::os::unix::fs::symlink("../outside", folder.at("out/link")).unwrap();
    assert!(save(&folder.at("out"), &["new"], "").unwrap().notes.is_empty());
    assert_eq!(fs::read_to_string(&absolute).unwrap(), "mine");
}

#[test]
fn a_later_record_is_refused_with_both_versions() {
    let folder = Folder::with(&[(FILE_NAME, "pcgkit files 2\n")]);
    assert_refused(check_writable(&folder.at("")), "has version 2, and this pcgkit reads version 1");
    assert_refused(save(&folder.at(""), &["new"], ""), "has version 2");
    assert_eq!(folder.at("").read_dir().unwrap().count(), 1);
}

#[test]
fn files_are_created_all_or_none() {
    let folder = Folder::with(&[("taken", "mine")]);
    let files = ["new/first", "taken"].map(|name| (folder.at(name), "text".to_owned()));
    assert_refused(create_all(&files), "taken");
    assert_eq!(folder.at("").read_dir().unwrap().count(), 1);
    assert!(holds(&folder.at("taken"), "mine"));
}

fn record_of_two_files() -> Vec<u8> {
    let digest = Digest::of_bytes(b"old");
    format!("pcgkit files 1\ncommand {digest} test\nfile {digest} stale\nfile {digest} replaced\n").into()
}

proptest! {
    #![proptest_config(seeded())]
    #[test]
    fn no_damage_to_the_record_loses_an_edited_file(record in damaged(&record_of_two_files())) {
        let folder = Folder::with(&[("stale", "my first"), ("replaced", "my second")]);
        folder.write(FILE_NAME, record);
        if let Err(error) = save(&folder.at(""), &["replaced"], "new") {
            prop_assert!(error.to_string().contains("has version"), "{error}");
        }
        let entries = folder.at("").read_dir().unwrap();
        let texts: Vec<Vec<u8>> = entries.map(|entry| fs::read(entry.unwrap().path()).unwrap()).collect();
        prop_assert!(texts.contains(&b"my first".into()) && texts.contains(&b"my second".into()));
    }
}
