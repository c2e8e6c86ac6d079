//! `diff --against`, in repositories of its own.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

use crate::run::Folder;

/// Its level is the row in `row.txt`, and then the one in a package that git ignores. It logs beside that.
const WORKER: &str = r#"
echo '{"pcgkit": 1}'
row=$(cat row.txt); package=$(cat ../node_modules/walls/row.txt)
while read -r line; do
    id=${line#*'"id":'}; id=${id%%[,\}]*}
    echo "$row" >> "logs/$row.log"
    echo "{\"id\": $id, \"rows\": [\"$row\", \"$package\"]}"
done
"#;

fn git(folder: &Folder, line: &str) -> String {
    let identity = ["-c", "user.name=test", "-c", "user.email=test@localhost"];
    let output =
        Command::new("git").args(identity).args(line.split(' ')).current_dir(folder.path("repo")).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// A repository with one commit, a staged edit, and a further edit that is not staged.
fn with_repository() -> Folder {
    let folder = Folder::new();
    folder.write("repo/.gitignore", "node_modules/\nlogs/\nbuild/\n");
    folder.write("repo/.gitattributes", "row.txt export-ignore\n");
    folder.write("repo/node_modules/walls/row.txt", "####");
    folder.write("repo/game/logs/earlier.log", "");
    folder.write("repo/game/worker.sh", WORKER);
    folder.write("repo/game/pcgkit.toml", "[sources.mine]\nsource = 'exec:sh worker.sh'\n");
    folder.write("repo/game/row.txt", "....");
    for line in ["init --quiet", "add .", "commit --quiet -m first"] {
        git(&folder, line);
    }
    folder.write("repo/game/row.txt", "#...");
    git(&folder, "add .");
    folder.write("repo/game/row.txt", "##..");
    folder.write("tmp/.keep", "");
    folder
}

/// Runs in `repo/game`, and returns the exit status and all that was printed.
fn diff(folder: &Folder, arguments: &str) -> (Option<i32>, String) {
    let mut command = folder.command(&format!("diff {arguments} --samples 5 --format csv --out ../../out"));
    let output = command.current_dir(folder.path("repo/game")).env("TMPDIR", folder.path("tmp")).output().unwrap();
    assert_eq!(std::fs::read_dir(folder.path("tmp")).unwrap().count(), 1, "the copy is left behind");
    (output.status.code(), String::from_utf8([output.stderr, output.stdout].concat()).unwrap())
}

fn files_in(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let all = glob::glob(&format!("{}/**/*", folder.display())).unwrap().map(Result::unwrap);
    all.filter(|path| path.is_file()).map(|path| (path.display().to_string(), std::fs::read(path).unwrap())).collect()
}

#[test]
#[ignore = "needs git"]
fn the_revision_runs_with_what_git_ignores_and_leaves_the_repository_as_it_was() {
    let folder = with_repository();
    let before = files_in(&folder.path("repo"));
    let full_path = format!("'exec:sh {}'", folder.path("repo/game/worker.sh").display());
    for source in ["mine", "'exec:sh worker.sh'", &full_path] {
        let (status, said) = diff(&folder, &format!("{source} --against HEAD"));
        assert_eq!(status, Some(0), "{said}");
        assert!(folder.csv("out/diff.csv").iter().all(|row| row["tiles_changed"] == "2"), "{said}");
    }
    // Only today's worker has written here.
    std::fs::remove_file(folder.path("repo/game/logs/##...log")).unwrap();
    assert!(files_in(&folder.path("repo")) == before);
}

#[test]
#[ignore = "needs git"]
fn whatever_would_run_todays_code_twice_is_refused_or_warned_of() {
    let folder = with_repository();
    folder.write("repo/game/new.sh", WORKER);
    assert!(
        diff(&folder, "'exec:sh new.sh' --against HEAD")
            .1
            .contains("HEAD has no `game/new.sh`, so both sides use today's")
    );

    folder.write("repo/game/build/worker", WORKER.replace("$(cat row.txt)", "'#.#.'"));
    let (status, said) = diff(&folder, "'exec:sh build/worker' --against HEAD");
    assert!(status == Some(2) && said.contains("give --build COMMAND"), "{said}");
    let build = r#"--build "sh -c 'mkdir build; cp worker.sh build/worker'""#;
    let (status, said) = diff(&folder, &format!("'exec:sh build/worker' --against HEAD {build}"));
    assert!(status == Some(0) && said.contains("by 2 tiles a level"), "{said}");
    assert!(diff(&folder, "mine --against HEAD --build false").1.contains("at HEAD: `false` failed"));
    assert!(diff(&folder, "mine --against nowhere").1.contains("git knows no commit `nowhere`"));
}

#[test]
#[ignore = "needs git"]
fn the_example_for_a_pull_request_gives_the_finding_and_publishes_the_picture() {
    let folder = with_repository();
    let summary = || {
        let mut script = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/ci/pull-request.sh"));
        script.args(["mine", "HEAD", "7", "https://example.org/game"]).env("PCGKIT", env!("CARGO_BIN_EXE_pcgkit"));
        String::from_utf8(script.current_dir(folder.path("repo/game")).output().unwrap().stdout).unwrap()
    };
    assert!(summary().contains("in the report that this job keeps"));
    git(&folder, "init --quiet --bare ../origin");
    git(&folder, &format!("remote add origin {}", folder.path("origin").display()));
    let summary = summary();
    let commit = git(&folder, "-C ../origin rev-parse refs/pcgkit/pull-7");
    assert!(summary.contains("The walls changed in all 1,000 levels"), "{summary}");
    assert!(summary.contains(&format!("](https://example.org/game/raw/{}/diff.png)", commit.trim())), "{summary}");
}
