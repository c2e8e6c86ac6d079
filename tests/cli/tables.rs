//! Tables as sources.

use crate::run::Folder;

#[test]
fn pcgkits_own_table_reads_back_exactly() {
    let folder = Folder::new();
    let first = folder.report("measure cave:isc=0.62 --samples 200");
    let written = folder.read("out/measure.csv");
    assert!(written.contains(",,"), "some values must be undefined");
    folder.write("first.csv", &written);
    assert_eq!(folder.report("measure first.csv")["result"]["metrics"], first["result"]["metrics"]);
    assert_eq!(folder.read("out/measure.csv"), written);
}

#[test]
fn failed_rows_stay_failed_and_formulas_stay_text() {
    let folder = Folder::new();
    let written = "id,seed,status,param.style,pathLength\n'=1+1,7,ok,wide,2.5\nb,8,crash,narrow,\nc,9,ok,wide,\n";
    folder.write("t.csv", written);
    let found = &folder.report("measure t.csv")["result"];
    assert_eq!((&found["n_failed"], &found["metrics"][0]["n_undefined"]), (&1.into(), &1.into()));
    assert_eq!(folder.read("out/measure.csv"), written);
}

#[test]
fn a_spreadsheet_is_pooled_with_json_lines() {
    let folder = Folder::new();
    folder.write("a.csv", "\u{feff}Playtest\r\n\r\nID;Dead Ends;Tester\r\n1;2,5;Ada\r\n2;NA;Bo\r\n");
    folder.write("b.jsonl", r#"{"id": 1, "dead_ends": 4}"#);
    folder.report("measure 'a.csv + b.jsonl' --metric 'Dead Ends'");
    assert_eq!(folder.read("out/measure.csv"), "id,seed,status,dead_ends\na/1,,ok,2.5\na/2,,ok,\nb/1,,ok,4\n");
    assert_eq!(folder.report("list a.csv")["result"]["labels"][0], "tester");
    assert_eq!(folder.report("measure a.csv --metric tester")["result"]["metrics"][0]["metric"], "tester:Ada");
    folder.write("c.csv", "a,b\n1,2\n3,about 4\n");
    folder.refuses("range c.csv --metric a,b", "holds labels, since `about 4` on line 3 is not a number");
}

#[test]
fn a_prefix_settles_a_doubtful_file() {
    let folder = Folder::new();
    folder.write("numbers.csv", "1,1\n0,1\n");
    folder.write("letters.csv", "X,X\n0,0\n");
    let samples = |source: &str| folder.report(&format!("measure {source} --solid 1X"))["result"]["samples"].clone();
    assert_eq!(["numbers.csv", "table:numbers.csv"].map(samples), [1, 2]);
    assert_eq!(samples("levels:letters.csv"), 1);
    folder.refuses("measure letters.csv", "two columns are called `X`");
}
