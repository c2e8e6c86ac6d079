//! Commands run from Rust.

use std::path::Path;

use pcgkit::commands::{Command, Format, Report, Subject};
use pcgkit::{Error, Generator, Params, Registry, Result, Rng, TileGrid};
use serde_json::Value;

/// One row, whose first tiles are solid.
#[derive(Params)]
struct Bar {
    /// How many of its ten tiles are solid.
    #[param(min = 0, max = 10, default = 3)]
    length: usize,
}

impl Generator for Bar {
    type Output = TileGrid;

    fn generate(&self, _: &mut Rng) -> Result<TileGrid> {
        Ok(TileGrid::from_fn(10, 1, |x, _| x < self.length))
    }
}

fn run(command: Command) -> Result<Report> {
    command.run(&Registry::builtin().generator::<Bar>("bar"))
}

fn refusal(command: Command) -> Error {
    run(command).unwrap_err()
}

fn file_names(folder: &Path) -> Vec<String> {
    let entries = std::fs::read_dir(folder).unwrap();
    let mut names: Vec<String> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.retain(|name| name != ".pcgkit-files");
    names.sort();
    names
}

#[test]
fn a_report_has_the_table_and_the_figure_of_ones_own_generator() {
    let report =
        run(Command::new("smoothness").source("bar").option("metric", "density").option("samples", 2)).unwrap();
    let table = report.table("").unwrap();
    let tenths: Vec<f64> = (0..=10).map(|length| f64::from(length) / 10.0).collect();
    assert_eq!(table.numbers("mean").unwrap(), tenths);
    assert_eq!(table.texts("metric").unwrap(), ["density"; 11]);
    assert!(table.numbers("metric").unwrap_err().to_string().contains("holds text"));
    assert!(table.numbers("maen").unwrap_err().to_string().contains("did you mean `mean`?"));
    assert!(report.summary().contains("length"));

    let folder = tempfile::tempdir().unwrap();
    let figure = report.figure("").unwrap();
    figure.save(folder.path().join("bar.SVG")).unwrap();
    assert!(std::fs::read_to_string(folder.path().join("bar.SVG")).unwrap().contains("<svg"));
    assert!(figure.save(folder.path().join("bar.jpg")).unwrap_err().to_string().contains(".png, .svg or .pdf"));
    assert!(report.figure("other").unwrap_err().to_string().contains("no figure \"other\"; it has \"\""));
}

#[test]
fn a_saved_report_is_what_the_command_line_writes() {
    let folder = tempfile::tempdir().unwrap();
    let command = Command::new("edistance").source("cave").source("cave:isc=0.4").source("cave2");
    let command = command.option("metric", "density,regions").option("samples", 20).option("tile_kl", true);
    let report = run(command.option("permutations", 19)).unwrap();
    report.save(folder.path().join("library"), &[Format::Csv, Format::Json]).unwrap();

    let line = "edistance cave cave:isc=0.4 cave2 --metric density --metric regions --samples 20 --tile-kl \
                --permutations 19 --format csv,json --out program";
    let mut program = std::process::Command::new(env!("CARGO_BIN_EXE_pcgkit"));
    assert!(program.args(line.split(' ')).current_dir(&folder).output().unwrap().status.success());
    let names = file_names(&folder.path().join("program"));
    assert_eq!(file_names(&folder.path().join("library")), names);
    let read = |door: &str, name: &str| std::fs::read_to_string(folder.path().join(door).join(name)).unwrap();
    for name in &names {
        assert_eq!(read("library", name), read("program", name), "{name}");
    }
    assert_eq!(report.json(), read("program", "edistance.json"));
    assert_eq!(report.table("").unwrap().csv().unwrap(), read("program", "edistance.csv"));
}

#[test]
fn nothing_is_written_until_a_report_is_saved() {
    let folder = tempfile::tempdir().unwrap();
    let baseline = folder.path().join("baseline.csv");
    let bless = Command::new("check").source("bar").option("baseline", baseline.display()).option("bless", true);
    let reports = [run(bless).unwrap(), run(Command::new("init").source(folder.path().display())).unwrap()];
    assert!(file_names(folder.path()).is_empty());
    for report in reports {
        report.save(folder.path().join("out"), &[]).unwrap();
    }
    assert_eq!(file_names(folder.path()), ["baseline.csv", "generator.py", "out", "pcgkit.toml"]);
}

#[test]
fn the_paths_of_a_study_start_beside_it_and_the_current_folder_stays() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("level.txt"), "##\n#.\n").unwrap();
    let study = folder.path().join("study.toml");
    std::fs::write(&study, "[[analysis]]\ncommand = 'measure'\nsource = 'level.txt'\nmetric = 'density'\n").unwrap();
    let current = std::env::current_dir().unwrap();
    let report = run(Command::new("run").source(study.display())).unwrap();
    assert_eq!(std::env::current_dir().unwrap(), current);
    assert_eq!(report.section_names(), ["01-measure"]);
    let section = report.section("01-measure").unwrap();
    assert_eq!(section.table("").unwrap().numbers("density").unwrap(), [0.75]);
    assert_eq!(serde_json::from_str::<Value>(&section.json()).unwrap()["inputs"]["source"], "level.txt");
}

#[test]
fn a_failed_check_is_a_report_and_the_store_is_told_in_notes() {
    let store = tempfile::tempdir().unwrap();
    let check = Command::new("check").source("cave").option("require", "max(density) < 0").option("samples", 7);
    let report = run(check.store(store.path()).threads(1)).unwrap();
    assert!(!report.passed());
    assert!(report.notes().iter().any(|note| note.contains('7')), "{:?}", report.notes());
}

#[test]
fn a_refusal_carries_its_subject() {
    let smoothness = || Command::new("smoothness").source("bar");
    let option = |name: &str| Subject::Option(name.into());
    for (command, subject, words) in [
        (smoothness().option("steps", 1), option("steps"), "outside its range"),
        (smoothness().option("samples", "many"), option("samples"), "whole number"),
        (smoothness().option("samples", 1).option("samples", 2), option("samples"), "multiple times"),
        (smoothness().option("sampels", 1), option("sampels"), "did you mean `samples`?"),
        (smoothness().option("scatter", "yes"), option("scatter"), "true or false"),
        (smoothness().option("legend", "zelda").option("solid", "#"), option("legend"), "cannot be used with"),
        (smoothness().option("param", "lenght"), Subject::Parameter("lenght".into()), "did you mean `length`?"),
        (smoothness().option("metric", "densty"), Subject::Metric("densty".into()), "did you mean `density`?"),
        (Command::new("measure").source("baar"), Subject::Source("baar".into()), "did you mean `bar`?"),
        (Command::new("codependence").option("change", "itr"), option("to"), "not provided"),
        (Command::new("hunt"), option("where"), "not provided"),
    ] {
        let error = refusal(command);
        assert!(error.subjects().contains(&subject) && error.to_string().contains(words), "{error:?}");
    }
    assert!(refusal(Command::new("smothness")).to_string().contains("did you mean `smoothness`?"));
    assert!(refusal(smoothness().source("cave")).to_string().contains("unexpected argument 'cave'"));
}
