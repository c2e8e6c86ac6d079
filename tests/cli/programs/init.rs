//! `pcgkit init`. What it writes is run by `.ci/examples`, which has the languages.

use super::*;

#[test]
fn each_language_gets_a_generator_and_a_name_for_it() {
    let folder = Folder::new();
    for language in ["python", "javascript", "gdscript", "csharp", "rust"] {
        let written: serde_json::Value =
            serde_json::from_str(&folder.ok(&format!("init --lang {language} {language} --json")).stdout).unwrap();
        assert_says(&folder.read(written["result"]["files"][0].as_str().unwrap()), "A generator for pcgkit");
        assert_says(&folder.ok(&format!("list --config {language}")).stdout, "exec:");
    }
}

#[test]
fn nothing_is_written_if_any_file_is_in_the_way() {
    let folder = Folder::new();
    folder.write("pcgkit.toml", "# mine");
    folder.refuses("init --lang python", "not to overwrite `pcgkit.toml`");
    assert!(folder.read("pcgkit.toml") == "# mine" && !folder.path("generator.py").exists());
}
