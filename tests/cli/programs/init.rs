//! `pcgkit init`. What it writes is run by `.ci/examples`, which has the languages.

use super::*;

#[test]
fn each_language_gets_a_generator_and_a_name_for_it() {
    let folder = Folder::new();
    for language in ["python", "javascript", "gdscript", "godot3", "godot4", "csharp", "rust"] {
        let written: serde_json::Value =
            serde_json::from_str(&folder.ok(&format!("init --lang {language} {language} --json")).stdout).unwrap();
        assert_says(&folder.read(written["result"]["files"][0].as_str().unwrap()), "A generator for pcgkit");
        assert_says(&folder.ok(&format!("list --config {language}")).stdout, "exec:");
    }
}

#[test]
fn gdscript_is_for_godot_4_unless_only_godot_3_is_installed_and_says_which() {
    for (installed, version) in [(&[][..], 4), (&["godot3-server"], 3), (&["godot3-server", "godot"], 4)] {
        let folder = Folder::new();
        for program in installed {
            folder.write(&format!("bin/{program}"), "");
        }
        let output = folder.command("init --lang gdscript").env("PATH", folder.path("bin")).output().unwrap();
        assert_says(&String::from_utf8_lossy(&output.stdout), &format!("It is for Godot {version}"));
        assert_says(&folder.read("generator.gd"), &format!("on Godot {version}"));
    }
}

#[test]
fn nothing_is_written_if_any_file_is_in_the_way() {
    let folder = Folder::new();
    folder.write("pcgkit.toml", "# mine");
    folder.refuses("init --lang python", "not to overwrite `pcgkit.toml`");
    assert!(folder.read("pcgkit.toml") == "# mine" && !folder.path("generator.py").exists());
}
