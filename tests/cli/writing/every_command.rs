//! No command destroys a user's file. The commands and their options come from the help, which is made from the
//! program's list of commands, so a new one is tried without being named here.

use std::collections::BTreeSet;

use serde_json::json;

use super::*;
use crate::explore::Server;

/// Values for the arguments that a command cannot do without, or that make it quick, by their names in its help.
const POSITIONALS: [(&str, &str); 10] = [
    ("<OLD>", "cave:width=12,height=12"),
    ("[NEW]", "cave:width=12,height=12,isc=0.4"),
    ("<REF>", "cave:width=12,height=12"),
    ("<SOURCE>", "cave:width=12,height=12"),
    ("[SOURCE]", "cave:width=12,height=12"),
    ("<STUDY|REPORT>", "study.toml"),
    ("[PAPER]", "hultquist"),
    ("<MODEL>", "cave"),
    ("<DESCRIPTION>", "open"),
    ("[WORLD]", "island"),
];
const OPTIONS: [(&str, &str); 11] = [
    ("--ask", "isc=density"),
    ("--tolerance", "0.1"),
    ("--samples", "16"),
    ("--steps", "4"),
    ("--budget", "60"),
    ("--generations", "1"),
    ("--target", "density=0.4"),
    ("--where", "'density > 0'"),
    ("--require", "'min(density) >= 0'"),
    ("--labels", "labels.csv"),
    ("--no-wordnet", ""),
];
/// For the commands that sweep parameters, which are those with `--steps`.
const SWEEP: &str = "--metric density --param isc";
const SECOND_PARAM: &str = "--param itr";

const STUDY: &str =
    "[[analysis]]\ncommand = 'generate'\nsamples = 2\n\n[[check]]\nsamples = 2\nrequire = 'min(density) >= 0'\n";

struct Command {
    name: String,
    help: String,
}

/// The commands that follow these words.
fn commands_under(words: &str) -> Vec<Command> {
    if words.is_empty() {
        return crate::run::commands().iter().flat_map(|name| commands_under(name)).collect();
    }
    let help = Folder::new().ok(&format!("{words} --help")).stdout;
    let Some((_, listed)) = help.split_once("Commands:\n") else { return vec![Command { name: words.into(), help }] };
    let lines = listed.lines().take_while(|line| !line.is_empty()).filter(|line| !line.starts_with("   "));
    let names = lines.filter_map(|line| line.split_whitespace().next()).filter(|&name| name != "help");
    names.flat_map(|name| commands_under(format!("{words} {name}").trim())).collect()
}

impl Command {
    fn takes(&self, flag: &str) -> bool {
        self.help.lines().any(|line| line.split_whitespace().next() == Some(flag))
    }

    fn line(&self) -> String {
        let mut words = vec![self.name.clone()];
        let usage = self.help.lines().find(|line| line.starts_with("Usage:")).unwrap();
        for argument in usage.split(' ').map(|word| word.trim_end_matches("...")) {
            words.extend(POSITIONALS.iter().find(|(name, _)| *name == argument).map(|(_, value)| value.to_string()));
        }
        words
            .extend(OPTIONS.iter().filter(|(flag, _)| self.takes(flag)).map(|(flag, value)| format!("{flag} {value}")));
        if self.takes("--steps") {
            words.push(SWEEP.into());
        }
        if self.name == "inspect" {
            words.push("--metric density --set itr=1,dl=2,bl=4".into());
        }
        if self.takes("--change") {
            words.push(SECOND_PARAM.into());
        }
        if usage.contains("[SHELL]") {
            words.push("bash".into());
        }
        words.join(" ") + " --format csv,json,svg,html"
    }

    /// Runs it into `saved/`, and returns its status and all that it said.
    fn run(&self, folder: &Folder) -> (Option<i32>, String) {
        if self.takes("--port") {
            return (Some(0), save_from_the_page(folder));
        }
        let outcome = folder.run(&format!("{} --out saved", self.line()));
        (outcome.status, outcome.stderr)
    }

    #[track_caller]
    fn must_run(&self, folder: &Folder) -> String {
        let (status, said) = self.run(folder);
        let advice = "give it the values that it needs in POSITIONALS or OPTIONS";
        assert!(matches!(status, Some(0 | 1)), "cannot run `pcgkit {}`; {advice}\n{said}", self.line());
        said
    }
}

/// Does all that writes on the page. What is in the way may make it refuse.
fn save_from_the_page(folder: &Folder) -> String {
    let server = Server::start(folder, "--world island --model cave");
    let design = server.result("world", json!({ "action": "show" }))["stage"]["design"].take();
    server.result("world", json!({ "action": "design", "text": format!("# Mine.\n{}", design.as_str().unwrap()) }));
    let mut said = server.result("world", json!({ "action": "save" }))["notes"].to_string();
    said += &server.ask("label", json!({ "set": {}, "seed": 5, "description": "open" })).to_string();
    said
}

fn folder_with_inputs() -> Folder {
    let folder = Folder::new();
    folder.write("study.toml", STUDY);
    folder.write("labels.csv", include_str!("../../data/stored/0.1.0/labels.csv"));
    folder
}

/// Returns whether the command writes anything.
fn try_to_lose_files(command: &Command) -> bool {
    let name = &command.name;
    let own = folder_with_inputs();
    command.must_run(&own);
    let written: Vec<String> = files_in(&own, "saved").into_keys().collect();
    if written.is_empty() {
        return false;
    }

    let users = folder_with_inputs();
    let text_of = |file: &str| format!("my own {file}\n").into_bytes();
    for file in &written {
        users.write(&format!("saved/{file}"), text_of(file));
    }
    let before = files_in(&users, "saved");
    let (status, said) = command.run(&users);
    let after = files_in(&users, "saved");
    let texts: BTreeSet<&Vec<u8>> = after.values().collect();
    for file in &written {
        assert!(texts.contains(&text_of(file)), "`{name}` destroyed the user's {file}");
    }
    if status == Some(2) {
        assert!(after == before && said.contains("overwrite"), "`{name}` failed: {said}");
    } else {
        assert!(said.contains("kept `"), "`{name}` did not say what it kept: {said}");
    }

    if !command.takes("--port") {
        let said = command.must_run(&own);
        assert_eq!(Vec::from_iter(files_in(&own, "saved").into_keys()), written, "`{name}` again: {said}");
    }
    if command.takes("--config") && !command.takes("--port") {
        try_to_overwrite_inputs(command, &written);
    }
    true
}

/// An empty configuration can have any name. Only a refusal that comes before sampling starts with the file's name.
fn try_to_overwrite_inputs(command: &Command, written: &[String]) {
    let mut shapes = BTreeSet::new();
    for file in written.iter().filter(|file| *file != RECORD && shapes.insert(file.replace(char::is_numeric, ""))) {
        let folder = folder_with_inputs();
        folder.write(&format!("saved/{file}"), "");
        let line = format!("{} --config saved/{file} --out saved", command.line());
        refuses_and_changes_nothing(&folder, &line, &format!("error: `saved/{file}` is both the configuration"));
    }
}

#[test]
fn every_command_that_writes_keeps_a_users_files_and_runs_again_into_its_own_folder() {
    let commands = commands_under("");
    let writers: Vec<&str> =
        commands.iter().filter(|command| try_to_lose_files(command)).map(|command| command.name.as_str()).collect();
    // Any other that seems to write nothing has been run in the wrong way.
    assert_eq!(commands.len() - writers.len(), ["list", "completions"].len(), "only these wrote: {writers:?}");
    assert!(writers.contains(&"adjectives train") && writers.contains(&"explore"));
}
