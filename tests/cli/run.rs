//! Running the program in a folder of its own, and reading what it wrote.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

pub type Row = BTreeMap<String, String>;

/// An empty working folder.
pub struct Folder(TempDir);

pub struct Outcome {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// The program with these arguments, split as a shell would.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_pcgkit"));
        command.args(shlex::split(line).unwrap()).current_dir(self.0.path());
        // Writing a backtrace takes a crashing test worker longer than all its other work.
        command.env_remove("RUST_BACKTRACE");
        command
    }

    pub fn run(&self, line: &str) -> Outcome {
        let output = self.command(line).output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        // On a loaded machine any run may last long enough for these.
        let stderr = stderr.split_inclusive('\n').filter(|line| !line.starts_with("progress: ")).collect();
        Outcome { status: output.status.code(), stdout, stderr }
    }

    #[track_caller]
    pub fn ok(&self, line: &str) -> Outcome {
        let outcome = self.run(line);
        assert_eq!(outcome.status, Some(0), "{line}: {}", outcome.stderr);
        outcome
    }

    /// The JSON report of a run that must succeed. Its CSV files go to `out/`.
    #[track_caller]
    pub fn report(&self, line: &str) -> Value {
        serde_json::from_str(&self.ok(&format!("{line} --json --format csv --out out")).stdout).unwrap()
    }

    /// Asserts that the run ends with status 2 and a message that holds `expected`.
    #[track_caller]
    pub fn refuses(&self, line: &str, expected: &str) {
        let Outcome { status, stderr, .. } = self.run(line);
        assert!(status == Some(2) && stderr.contains(expected), "{line}: status {status:?}, {stderr}");
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    #[track_caller]
    pub fn csv(&self, name: &str) -> Vec<Row> {
        csv::Reader::from_path(self.path(name)).unwrap().deserialize().map(Result::unwrap).collect()
    }
}

/// The commands that `--help` lists.
pub fn commands() -> Vec<String> {
    let help = Folder::new().ok("--help").stdout;
    let listed = help.split("Options:\n").next().unwrap().lines().filter(|line| line.starts_with("  "));
    let names = listed.filter(|line| !line.starts_with("   ")).filter_map(|line| line.split_whitespace().next());
    names.filter(|&name| name != "help").map(Into::into).collect()
}

#[track_caller]
pub fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap()
}

#[track_caller]
pub fn assert_near(found: impl Into<Option<f64>>, expected: f64, tolerance: f64) {
    let found = found.into();
    assert!(
        found.is_some_and(|found| (found - expected).abs() <= tolerance),
        "{found:?} is not {expected} ± {tolerance}"
    );
}

/// A table of the reference statistics, as an argument.
pub fn oracle_table(name: &str) -> String {
    shlex::try_quote(&format!("{}/tests/data/stats/{name}.csv", env!("CARGO_MANIFEST_DIR"))).unwrap().into()
}

/// The reference statistics.
pub fn oracle_values() -> Value {
    serde_json::from_str(include_str!("../data/stats/expected.json")).unwrap()
}

/// A table with this header and these rows of numbers.
pub fn table_of<const COLUMNS: usize>(header: &str, rows: impl IntoIterator<Item = [f64; COLUMNS]>) -> String {
    rows.into_iter()
        .fold(format!("{header}\n"), |text, row| text + &row.map(|value| value.to_string()).join(",") + "\n")
}
