//! Metrics whose values are texts.

use super::{measured, values, write_worker};
use crate::run::{Folder, assert_near, number};

/// Seed 777 is the only legendary one, every fourth is epic, and every third is cursed.
fn with_loot() -> Folder {
    let folder = Folder::new();
    let rarity = "$(case $seed:$((seed % 4)) in 777:*) echo legendary;; *:0) echo epic;; *) echo common;; esac)";
    write_worker(
        &folder,
        "",
        &format!(r#""metrics": {{"rarity": "{rarity}", "traits": ["sharp", "t$((seed % 3))"]}}"#),
    );
    folder
}

const LOOT: &str = "'exec:sh worker.sh'";

#[test]
fn measure_finds_every_value_with_or_without_a_store() {
    let folder = with_loot();
    for store in ["", "--store kept", "--store kept"] {
        let (rows, _) = measured(&folder, &format!("{LOOT} --seeds 760..779 {store}"));
        let total = |metric| rows.iter().map(|row| number(row, metric)).sum::<f64>();
        assert_eq!(
            ["rarity:common", "rarity:epic", "rarity:legendary", "traits:sharp", "traits:t0"].map(total),
            [14.0, 5.0, 1.0, 20.0, 6.0]
        );
        assert_eq!([&rows[17]["rarity"], &rows[17]["traits"]], ["legendary", r#"["sharp","t0"]"#]);
    }
    folder.ok("measure out/measure.csv --format csv --out again");
    assert_eq!(folder.read("again/measure.csv"), folder.read("out/measure.csv"));
}

#[test]
fn a_value_stands_wherever_a_metric_may() {
    let folder = with_loot();
    let seeds = "--seeds 0..399";
    folder.ok(&format!("check {LOOT} {seeds} --require 'mean(rarity:epic) > 0.2' --require 'mean(rarity:epic) < 0.3'"));
    assert_eq!(folder.run(&format!("check {LOOT} {seeds} --require 'mean(rarity:epic) < 0.1'")).status, Some(1));
    assert_eq!(
        values(&folder, &format!("{LOOT} --seeds 0..12 --where 'rarity:epic + traits:t0 == 2'"), "failed").len(),
        2
    );
    let (_, said) = measured(&folder, &format!("{LOOT} --samples 20 --metric rarity:epik"));
    assert!(said.contains("had `epik` as its `rarity`; did you mean `epic`?"), "{said}");
}

#[test]
fn a_column_of_text_is_a_category() {
    let folder = Folder::new();
    folder.write("drops.csv", "rarity,traits\nepic,\"['a', 'b']\"\ncommon,[]\ncommon,['b']\n,\n");
    let report = folder.report("measure drops.csv");
    let metrics = report["result"]["metrics"].as_array().unwrap();
    let of = |name: &str| metrics.iter().find(|metric| metric["metric"] == name).unwrap();
    assert_near(of("traits:b")["mean"].as_f64(), 2.0 / 3.0, 1e-12);
    // Clopper and Pearson's interval of 1 in 3.
    assert_near(of("rarity:epic")["ci"]["high"].as_f64(), 0.90570, 1e-5);
    folder.refuses("measure drops.csv --metric rarity:epik", "did you mean `epic`?");
}
