//! Generators and metrics that are other programs.

mod config;
mod content;
#[allow(dead_code)]
mod fake;
mod faults;
mod hangs;
mod init;
mod one_shot;
mod replies;
mod wear;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use crate::run::{Folder, Row, assert_near, number};

/// The program in `fake.rs`, compiled once for each version of its source.
static FAKE: LazyLock<PathBuf> = LazyLock::new(|| {
    let mut hasher = DefaultHasher::new();
    include_str!("fake.rs").hash(&mut hasher);
    let kept = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("fake-{:x}", hasher.finish()));
    if !kept.exists() {
        std::fs::create_dir_all(env!("CARGO_TARGET_TMPDIR")).unwrap();
        let scratch = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        let built = scratch.path().join("fake");
        let source = concat!(env!("CARGO_MANIFEST_DIR"), "/", file!());
        let mut rustc = Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()));
        rustc.args(["--edition", "2024", "-o"]).arg(&built).arg(Path::new(source).with_file_name("fake.rs"));
        assert!(rustc.status().unwrap().success());
        std::fs::rename(built, &kept).unwrap();
    }
    kept
});

/// A folder that holds the program as `./fake`.
fn with_fake() -> Folder {
    let folder = Folder::new();
    install_fake(&folder, "fake");
    folder
}

fn install_fake(folder: &Folder, name: &str) {
    std::os::unix::fs::symlink(&*FAKE, folder.path(name)).unwrap();
}

/// Runs `measure`, and returns its rows and its stderr.
#[track_caller]
fn measured(folder: &Folder, arguments: &str) -> (Vec<Row>, String) {
    let stderr = folder.ok(&format!("measure {arguments} --format csv,json --out out")).stderr;
    (folder.csv("out/measure.csv"), stderr)
}

fn seed(row: &Row) -> u64 {
    row["seed"].parse().unwrap()
}

/// Asserts that each row has the density of its own seed's level, or else `struck` if five divides its seed.
#[track_caller]
fn assert_rows(rows: &[Row], walls: u32, struck: &str) {
    assert!(rows.iter().any(|row| seed(row).is_multiple_of(5)));
    for row in rows {
        assert_eq!(row["status"], if seed(row).is_multiple_of(5) { struck } else { "ok" }, "{row:?}");
        match row["status"].as_str() {
            "ok" => {
                assert_near(number(row, "density"), f64::from(walls + (seed(row) % 1024).count_ones()) / 20.0, 1e-12)
            }
            _ => assert_eq!(row["density"], ""),
        }
    }
}

/// The replay command in a warning, without the program's name.
#[track_caller]
fn replay_in(stderr: &str) -> &str {
    stderr.split_once("(`pcgkit ").unwrap().1.split_once("`)").unwrap().0
}

#[track_caller]
fn assert_says(text: &str, part: &str) {
    assert!(text.contains(part), "`{part}` is not in: {text}");
}

/// Waits for a condition that another process brings about.
#[track_caller]
fn eventually(what: &str, holds: impl Fn() -> bool) {
    let pause = || std::thread::sleep(std::time::Duration::from_millis(10));
    assert!((0..2000).any(|_| holds() || (pause(), false).1), "never came about: {what}");
}

#[track_caller]
fn assert_all_ended(folder: &Folder) {
    for pid in folder.read("pids").lines() {
        // A zombie has ended too: it waits for an init that a container may lack.
        let is_alive = || match std::fs::read_to_string(format!("/proc/{pid}/stat")) {
            Ok(stat) => !stat.contains(") Z"),
            Err(_) => Command::new("sh").args(["-c", &format!("kill -0 {pid}")]).output().unwrap().status.success(),
        };
        eventually(&format!("the end of process {pid}"), || !is_alive());
    }
}
