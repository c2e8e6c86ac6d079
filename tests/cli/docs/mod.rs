//! The manual is run as its reader would run it: each page from top to bottom, in a folder of its own.

mod files;
mod links;
mod page;

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use self::page::{Page, Step, pages};
use crate::run::Folder;

/// What else a `sh` block may run. These build or time pcgkit, and are tried by `.ci/`.
const OTHER_PROGRAMS: [&str; 4] = ["cargo", "python", "pip", ".ci/release"];

fn follow(page: &Page) {
    let folder = Folder::new();
    let mut printed = String::new();
    files::provide(&folder, &page.text);
    for step in page.steps() {
        match step {
            Step::Save { name, text } => folder.write(&name, text),
            Step::Run { line, status } => printed += &run(&folder, &page.name, &line, status),
            Step::Label(sheet) => files::label(&folder, &sheet),
            Step::See(text) => {
                let flowing = |text: &str| Vec::from_iter(text.split_whitespace()).join(" ");
                let all = flowing(&std::mem::take(&mut printed));
                for line in text.lines() {
                    assert!(all.contains(&flowing(line)), "{}: `{line}` is not in\n{all}", page.name);
                }
            }
        }
    }
}

/// Returns what it printed.
fn run(folder: &Folder, page: &str, line: &str, status: i32) -> String {
    let Some(line) = ["pcgkit ", "cargo run --release -- "].iter().find_map(|program| line.strip_prefix(program))
    else {
        let program = line.split(' ').find(|word| !word.contains('=')).unwrap_or_default();
        assert!(OTHER_PROGRAMS.contains(&program), "{page}: nothing tests `{line}`");
        return String::new();
    };
    if line.starts_with("explore") {
        let mut server = folder.command(&format!("{line} --no-open")).stdout(Stdio::piped()).spawn().unwrap();
        let first = BufReader::new(server.stdout.take().unwrap()).lines().next();
        _ = (server.kill(), server.wait());
        assert!(first.is_some_and(|first| first.unwrap().contains("http://127.0.0.1:")), "{page}: {line}");
        return String::new();
    }
    let (line, file) = line.rsplit_once(" > ").filter(|(_, file)| !file.contains([' ', '\''])).unwrap_or((line, ""));
    let outcome = folder.run(line);
    assert_eq!(outcome.status, Some(status), "{page}: pcgkit {line}\n{}{}", outcome.stdout, outcome.stderr);
    if !file.is_empty() {
        folder.write(file, &outcome.stdout);
    }
    outcome.stderr + &outcome.stdout
}

fn follow_all(is_wanted: impl Fn(&Page) -> bool) {
    let pages: Vec<Page> = pages().into_iter().filter(is_wanted).collect();
    assert!(pages.iter().flat_map(Page::steps).any(|step| matches!(step, Step::Run { .. })));
    let broken = pages.iter().filter(|page| std::panic::catch_unwind(|| follow(page)).is_err());
    assert_eq!(Vec::from_iter(broken.map(|page| &page.name)), [""; 0]);
}

#[test]
fn the_guides_work() {
    follow_all(|page| !page.needs_python() && page.name.contains("guides"));
}

#[test]
fn the_pages_on_methods_work() {
    follow_all(|page| !page.needs_python() && page.name.contains("methods"));
}

#[test]
fn the_readme_and_the_reference_work() {
    follow_all(|page| !page.needs_python() && !page.name.contains("guides") && !page.name.contains("methods"));
}

#[cfg(unix)]
#[test]
#[ignore = "needs Python"]
fn the_pages_with_a_generator_in_python_work() {
    follow_all(Page::needs_python);
}

#[test]
fn every_command_and_metric_is_in_the_manual() {
    let manual: String = pages().into_iter().map(|page| page.text).collect();
    for command in crate::run::commands() {
        assert!(manual.contains(&format!("pcgkit {command}")), "no page shows `pcgkit {command}`");
    }
    let listed = &Folder::new().report("list")["result"]["metrics"];
    for name in listed.as_array().unwrap().iter().map(|metric| metric["name"].as_str().unwrap()) {
        let name = if name.starts_with("share_") { "share_DISTRICT" } else { name };
        assert!(manual.contains(&format!("`{name}`")), "no page defines `{name}`");
    }
}
