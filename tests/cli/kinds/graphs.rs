//! Graphs in files.

use super::{assert_same_numbers, data, measured, values};
use crate::run::Folder;

#[test]
fn the_metrics_equal_networkxs() {
    let folder = Folder::new();
    assert_same_numbers(&measured(&folder, &format!("'{}'", data("graphs.jsonl"))).0, &folder.csv(&data("graphs.csv")));
}

#[test]
#[ignore = "needs PCGKIT_TEST_LEVELS"]
fn real_zelda_graphs() {
    let folder = Folder::new();
    let graphs = crate::real_levels::root().join("vglc/The Legend of Zelda/Graph Processed");
    let (mut rows, _) =
        measured(&folder, &format!("'{}' --legend vglc-zelda-graph --game dungeon --strict", graphs.display()));
    rows.sort_by_key(|row| row["id"].clone());
    assert_same_numbers(&rows, &folder.csv(&data("../play/zelda-graphs.csv")));
}

#[test]
fn a_lost_graph_says_why_by_the_names_of_its_nodes() {
    let folder = Folder::new();
    folder.write("m/lost.dot", "graph { start -- hall; hall -- exit [lock=red]; exit -- shed; shed [key=red] }");
    folder.write("m/lost.png", "a rendering");
    let said = folder.ok("measure m --game dungeon --format json").stdout.replace('\n', " ");
    assert!(
        said.contains("the exit is behind the lock.red at the edge `hall`-`exit`; the key.red at `shed` cannot be"),
        "{said}"
    );
    assert_eq!(values(&folder, "m", "walk:start:shed"), [3.0]);
    folder.refuses("measure m --metric playable", "--game dungeon");
    folder.refuses("measure m --game mario", "`dungeon` judges those");
}

#[test]
fn one_graph_is_the_same_in_every_format_and_under_other_names() {
    let folder = Folder::new();
    folder.write("a.dot", "graph { a -- b -- c -- a; c -- d [label=lock] }");
    folder.write("b.edgelist", "9 8 {'lock': True}\n8 7 {}\n7 6 {}\n6 8 {}\n");
    folder.write("c.csv", "source,target,type\nx,y,\ny,z,\nz,x,\nx,w,lock\n");
    folder.write("d.json", r#"{"edges": [[0, 1], [1, 2], [2, 0], [2, 3, {"tags": ["lock"]}]]}"#);
    folder.write("e.dot", "graph { a -- b -- c -- a; c -- d }");
    let result = folder.report("diversity 'a.dot + b.edgelist + c.csv:kind=graph + d.json + e.dot'");
    assert_eq!(result["result"]["sources"][0]["distinct"], 2);
}
