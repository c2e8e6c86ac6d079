//! What release 0.1.0 recorded of a command line. Scripts look for its folder, and `pcgkit run` reads its inputs.

use serde_json::Value;

use crate::run::Folder;

#[test]
fn a_command_line_keeps_its_inputs_and_its_default_folder() {
    let folder = Folder::new();
    for name in ["labels.csv", "measure.json", "levels/0.txt", "levels/1.txt", "levels/generate-legend.json"] {
        let stored = format!("{}/tests/data/stored/0.1.0/{name}", env!("CARGO_MANIFEST_DIR"));
        folder.write(name, std::fs::read(stored).unwrap());
    }
    for text in include_str!("../data/released-runs.jsonl").lines() {
        let released: Value = serde_json::from_str(text).unwrap();
        let line = released["line"].as_str().unwrap();
        let outcome = folder.run(&format!("{line} --json --format json"));
        assert!(matches!(outcome.status, Some(0 | 1)), "{line}: {}", outcome.stderr);
        let mut report: Value = serde_json::from_str(&outcome.stdout).unwrap();
        // A switch of a later release is recorded too, as off.
        let inputs = report["inputs"].as_object_mut().unwrap();
        inputs.retain(|name, value| *value != false || released["inputs"].get(name).is_some());
        // Compared as text, since the order of the keys counts too.
        assert_eq!(report["inputs"].to_string(), released["inputs"].to_string(), "{line}");
        assert!(folder.path("reports").join(released["folder"].as_str().unwrap()).is_dir(), "{line}");
    }
}
