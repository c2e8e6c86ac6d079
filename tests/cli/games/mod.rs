//! Games: their verdicts, how one is chosen, whole levels, pictures, and rules on verdicts.

mod checks;
mod choosing;
mod oracles;
mod pictures;
#[cfg(unix)]
mod programs;
mod whole_levels;

use crate::run::{Folder, Row};

const LEGEND: &str = r##"{"tiles": {"#": ["solid"], ".": [], "~": ["lava"], "S": ["start"], "E": ["exit"], "k": ["key"], "L": ["lock"]}}"##;

/// A folder with `levels/`, which holds a level of one row for each of these, and their legend.
fn with_rows(rows: &[&str]) -> Folder {
    let folder = Folder::new();
    folder.write("levels/legend.json", LEGEND);
    for (number, row) in rows.iter().enumerate() {
        folder.write(&format!("levels/{number}.txt"), row);
    }
    folder
}

/// Runs `measure`, and returns its rows and its stderr.
#[track_caller]
fn measured(folder: &Folder, arguments: &str) -> (Vec<Row>, String) {
    let stderr = folder.ok(&format!("measure {arguments} --format csv,json --out out")).stderr;
    (folder.csv("out/measure.csv"), stderr)
}

/// The cells of one column, with commas between.
fn column(rows: &[Row], name: &str) -> String {
    rows.iter().map(|row| row[name].as_str()).collect::<Vec<_>>().join(",")
}

#[track_caller]
fn assert_says(text: &str, expected: &str) {
    let words: Vec<&str> = text.split_whitespace().collect();
    assert!(words.join(" ").contains(expected), "`{expected}` is not in:\n{text}");
}
