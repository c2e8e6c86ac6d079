//! Ctrl-C and SIGTERM.

use std::io::{BufRead, BufReader, Read};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use crate::run::Folder;

const SIGINT: i32 = 2;
const SIGTERM: i32 = 15;

/// A slow worker whose metric `m` is its seed, or undefined for an even one. While the file `hold` exists, it hangs
/// at its twelfth request.
const WORKER: &str = r##"
echo '{"pcgkit": 1, "metrics": ["m"], "params": [{"name": "p", "type": "float", "min": 0, "max": 1}]}'
count=0
while read -r line; do
    id=${line#*'"id":'}; id=${id%%[,\}]*}
    seed=${line#*'"seed":'}; seed=${seed%%[,\}]*}
    count=$((count + 1))
    if [ $count = 12 ] && [ -e hold ]; then echo $$ > stuck.new; mv stuck.new stuck; sleep 600; fi
    sleep 0.002
    [ $((seed % 2)) = 0 ] && seed=null
    echo "{\"id\": $id, \"rows\": [\"#.\"], \"metrics\": {\"m\": $seed}}"
done
"##;

fn with_worker() -> Folder {
    let folder = Folder::new();
    folder.write("worker.sh", WORKER);
    std::fs::create_dir(folder.path("tmp")).unwrap();
    folder
}

fn start(folder: &Folder, line: &str) -> Child {
    let mut command = folder.command(line);
    command.env("TMPDIR", folder.path("tmp")).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

#[track_caller]
fn wait_until(holds: impl Fn() -> bool) {
    for _ in 0..6000 {
        if holds() {
            return;
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    panic!("it never came about");
}

/// Sends the signal, asserts that the program dies of it and leaves no temporary file, and returns its stderr.
#[track_caller]
fn stop(folder: &Folder, mut pcgkit: Child, signal: i32) -> String {
    assert!(Command::new("sh").args(["-c", &format!("kill -{signal} {}", pcgkit.id())]).status().unwrap().success());
    let mut stderr = String::new();
    pcgkit.stderr.take().unwrap().read_to_string(&mut stderr).unwrap();
    assert_eq!(pcgkit.wait().unwrap().signal(), Some(signal), "{stderr}");
    assert_eq!(std::fs::read_dir(folder.path("tmp")).unwrap().count(), 0);
    stderr
}

/// Interrupts a command once its worker hangs, and returns its stderr.
#[track_caller]
fn interrupted(folder: &Folder, line: &str, signal: i32) -> String {
    folder.write("hold", "");
    let pcgkit = start(folder, line);
    wait_until(|| folder.path("stuck").exists());
    let stderr = stop(folder, pcgkit, signal);
    let worker = folder.read("stuck");
    wait_until(|| !is_alive(worker.trim()));
    for name in ["hold", "stuck"] {
        std::fs::remove_file(folder.path(name)).unwrap();
    }
    stderr
}

/// A zombie has ended: it waits for an init that a container may lack.
fn is_alive(process: &str) -> bool {
    match std::fs::read_to_string(format!("/proc/{process}/stat")) {
        Ok(stat) => !stat.contains(") Z"),
        Err(_) => Command::new("sh").args(["-c", &format!("kill -0 {process}")]).output().unwrap().status.success(),
    }
}

/// Has a shell run the command that ends the message, and returns its stderr.
#[track_caller]
fn go_on(folder: &Folder, message: &str) -> String {
    let mut shell = Command::new("sh");
    let output = shell.args(["-c", message.lines().last().unwrap()]).current_dir(folder.path("")).output().unwrap();
    let stderr = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{message}{stderr}");
    stderr
}

#[track_caller]
fn number_after(text: &str, start: &str) -> usize {
    let (_, rest) = text.split_once(start).unwrap_or_else(|| panic!("`{start}` is not in: {text}"));
    rest.split(' ').next().unwrap().parse().unwrap()
}

#[test]
fn the_command_that_it_names_goes_on_from_the_finished_samples_to_the_same_result() {
    for (line, table, signal) in [
        ("measure 'exec:sh worker.sh' --samples 24 --undefined 7", "measure.csv", SIGINT),
        ("smoothness 'exec:sh worker.sh' --steps 3 --samples 8", "smoothness.csv", SIGTERM),
    ] {
        let folder = with_worker();
        let line = format!("{line} --threads 1 --timeout 600 --format csv");
        let message = interrupted(&folder, &format!("{line} --out 'my out'"), signal);
        let kept = number_after(&message, "interrupted: kept ");
        let resumed = go_on(&folder, &message);
        assert_eq!(number_after(&resumed, "and found "), kept);
        assert_eq!(number_after(&resumed, "made "), 24 - kept);
        folder.ok(&format!("{line} --out whole"));
        assert_eq!(folder.read(&format!("my out/{table}")), folder.read(&format!("whole/{table}")));
        assert!(!folder.path("whole/pcgkit-store").exists());
    }
}

#[test]
fn what_stood_in_for_undefined_values_is_not_kept() {
    let folder = with_worker();
    let line = "measure 'exec:sh worker.sh' --samples 24 --threads 1 --timeout 600 --format csv --out out";
    interrupted(&folder, &format!("{line} --undefined 7"), SIGINT);
    folder.ok(&format!("{line} --store out/pcgkit-store"));
    for row in folder.csv("out/measure.csv") {
        let is_even = row["seed"].parse::<u32>().unwrap().is_multiple_of(2);
        assert_eq!(row["m"], if is_even { "" } else { &row["seed"] });
    }
}

#[test]
fn a_store_that_was_named_is_the_one_to_go_on_from() {
    let folder = with_worker();
    let line = "measure 'exec:sh worker.sh' --samples 24 --threads 1 --timeout 600 --format csv --store mine --out out";
    let message = interrupted(&folder, line, SIGINT);
    assert!(message.contains("interrupted: the finished samples are in `mine`"), "{message}");
    assert!(number_after(&go_on(&folder, &message), "and found ") > 0);
    assert!(!folder.path("out/pcgkit-store").exists());
}

#[test]
fn a_study_keeps_its_samples_in_a_new_folder_each_time_and_its_temporary_store_goes() {
    let folder = with_worker();
    let analysis = "[[analysis]]\ncommand = 'measure'\nsource = 'exec:sh worker.sh'\nsamples = 24\ntimeout = 600\n";
    folder.write("study.toml", analysis);
    let line = "run study.toml --threads 1 --format csv --out out";
    interrupted(&folder, line, SIGINT);
    let message = interrupted(&folder, line, SIGINT);
    assert!(message.contains("in `out/pcgkit-store-2`"), "{message}");
    assert_eq!(number_after(&go_on(&folder, &message), "and found "), number_after(&message, "kept "));
}

#[test]
fn a_command_that_needs_the_content_says_that_nothing_is_kept() {
    let folder = with_worker();
    let message = interrupted(&folder, "plagiarism 'exec:sh worker.sh' --threads 1 --timeout 600", SIGINT);
    assert!(message.contains("interrupted: nothing is kept"), "{message}");
}

#[test]
fn the_live_page_stops_without_a_word_of_samples() {
    let folder = with_worker();
    let mut pcgkit = start(&folder, "explore cave --no-open --port 0");
    let address = BufReader::new(pcgkit.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    assert!(address.starts_with("http://"));
    assert!(!stop(&folder, pcgkit, SIGINT).contains("interrupted"));
}
