//! Programs that are slow, that crash, and whose processes differ from one another.

use crate::run::{Folder, number};

/// Is slow to start, takes 50 ms over the seed 3 and hangs on 4. Its level is the row `$1`.
const WORKER: &str = r#"
echo '{"pcgkit": 1}'
sleep 0.2
while read -r line; do
    id=${line#*'"id":'}; id=${id%%[,\}]*}
    case $line in *'"seed":3,'*) sleep 0.05;; *'"seed":4,'*) sleep 9;; esac
    echo "{\"id\": $id, \"rows\": [\"$(eval echo "$1")\"]}"
done
"#;

fn with_worker() -> Folder {
    let folder = Folder::new();
    folder.write("w.sh", WORKER);
    folder
}

#[test]
fn time_is_a_metric_that_no_store_or_default_baseline_holds() {
    let folder = with_worker();
    let line = "measure 'exec:sh w.sh 10' --seeds 1..4 --metric time_ms --timeout 1 --store store";
    assert!(folder.ok(&format!("{line} --format csv --out out")).stderr.contains("`store` was not used"));
    let times: Vec<f64> = folder.csv("out/measure.csv").iter().map(|row| number(row, "time_ms")).collect();
    assert!(times[2] >= 50.0 && times[3] == 1000.0, "{times:?}");
    folder.refuses(&format!("{line} --shard 1/2"), "cannot be sharded");

    folder.ok("check cave --samples 30 --define slow=2*time_ms --require 'max(time_ms) >= 0' --baseline b.csv --bless");
    assert!(!folder.read("b.csv").contains("time_ms") && !folder.read("b.csv").contains("slow"));
    folder.refuses("measure b.csv --metric time_ms", "unknown metric");
}

#[test]
fn a_hunt_shrinks_from_settings_at_which_every_sample_crashes() {
    let folder = Folder::new();
    folder.write("gen.sh", r#"[ "$2" -gt 41 ] && { echo "size $2" >&2; exit 3; }; echo '#.'"#);
    let source = "[sources.mine]\nsource = 'run:sh gen.sh {seed} {size}'\nparams = { size = { min = 8, max = 64, default = 40 } }\n";
    folder.write("pcgkit.toml", source);
    let shrunk = &folder.report("hunt mine:size=44 --where failed --samples 4 --shrink")["result"]["shrunk"];
    assert_eq!((&shrunk["params"]["size"], &shrunk["rate"]), (&42.into(), &1.0.into()));
    assert_eq!(folder.csv("out/hunt.csv")[0]["message"], "it exited with status 3");
    folder.refuses(shrunk["replay"].as_str().unwrap().strip_prefix("pcgkit ").unwrap(), "it exited with status 3");
}

#[test]
fn content_that_depends_on_the_process_is_unstable() {
    let folder = with_worker();
    let source = "'exec:sh w.sh $$' --solid 0";
    let found = folder.report(&format!("diff {source} 'exec:sh w.sh 1$$' --seeds 5..7 --threads 1"));
    assert_eq!([&found["result"]["changed"], &found["result"]["unstable"]], [0, 3]);
    folder.ok(&format!("check {source} --seeds 5..7 --threads 1 --baseline b.csv --bless"));
    assert!(folder.csv("b.csv").iter().all(|row| row["fingerprint"] == "unstable"));
}
