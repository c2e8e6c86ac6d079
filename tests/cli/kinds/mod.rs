//! Content other than tile grids, and files as people save them.

mod arrays;
#[cfg(unix)]
mod categories;
mod graphs;
mod inputs;
mod others;
#[cfg(unix)]
mod programs;

use crate::run::{Folder, Row, assert_near, number};

/// A file under `tests/data/kinds`.
fn data(name: &str) -> String {
    format!("{}/tests/data/kinds/{name}", env!("CARGO_MANIFEST_DIR"))
}

/// The rows and the stderr of `measure`.
#[track_caller]
fn measured(folder: &Folder, arguments: &str) -> (Vec<Row>, String) {
    let outcome = folder.ok(&format!("measure {arguments} --format csv --out out"));
    (folder.csv("out/measure.csv"), outcome.stderr)
}

#[track_caller]
fn values(folder: &Folder, arguments: &str, metric: &str) -> Vec<f64> {
    let (rows, _) = measured(folder, &format!("{arguments} --metric '{metric}'"));
    rows.iter().map(|row| number(row, metric)).collect()
}

#[track_caller]
fn assert_same_numbers(found: &[Row], expected: &[Row]) {
    assert_eq!(found.len(), expected.len());
    for (found, expected) in found.iter().zip(expected) {
        for name in expected.keys().filter(|name| *name != "id") {
            assert_near(number(found, name), number(expected, name), 1e-12);
        }
    }
}

/// A worker that answers every request with `fields`, in which the shell knows `$seed`.
#[cfg(unix)]
fn write_worker(folder: &Folder, greeting: &str, fields: &str) {
    let script = format!(
        r#"echo '{{"pcgkit": 1{greeting}}}'
while read -r line; do
    id=${{line#*\"id\":}}; id=${{id%%,*}}; seed=${{line#*\"seed\":}}; seed=${{seed%%,*}}
    echo "{{\"id\": $id, {}}}"
done
"#,
        fields.replace('"', "\\\"")
    );
    folder.write("worker.sh", script);
}
