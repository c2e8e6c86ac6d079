//! Metrics without code: formulas, parameters, and arithmetic in conditions and rules.

use crate::run::{Folder, number};

fn with_table() -> Folder {
    let folder = Folder::new();
    folder.write("t.csv", "id,seed,status,a,b,a-b,km/h\n0,1,ok,6,2,100,10\n1,2,ok,3,0,200,20\n2,3,ok,,1,300,30\n");
    folder
}

fn cells(folder: &Folder, line: &str, column: &str) -> String {
    folder.report(line);
    let command = line.split(' ').next().unwrap();
    folder.csv(&format!("out/{command}.csv")).iter().map(|row| row[column].as_str()).collect::<Vec<_>>().join(",")
}

#[test]
fn a_formula_is_a_default_metric_and_undefined_where_its_arithmetic_is() {
    let folder = with_table();
    assert_eq!(cells(&folder, "measure t.csv --define ratio=a/b", "ratio"), "3,,");
    assert_eq!(cells(&folder, "measure t.csv --define 'y=max(x, 5) + 1' --define x=a*2 --metric y", "y"), "13,7,");
    assert_eq!(cells(&folder, "measure t.csv --define x=a+1 --metric x --undefined 0", "x"), "7,4,0");
}

#[test]
fn a_name_with_a_sign_in_it_keeps_its_meaning() {
    let folder = with_table();
    assert_eq!(cells(&folder, "hunt t.csv --where 'a-b > 150'", "id"), "1,2");
    assert_eq!(cells(&folder, "hunt t.csv --where 'a - b > 3'", "id"), "0");
    assert_eq!(cells(&folder, "hunt t.csv --where 'km/h/10+b == 2'", "id"), "1");
    folder.ok(
        "check t.csv --require 'mean(a-b) == 200' --require 'mean(a - b) == 3.5' --require 'rate(a/2-b*1 > 1) == 0.5'",
    );
}

#[test]
fn a_parameter_stands_wherever_a_metric_may_and_has_one_column() {
    let folder = Folder::new();
    let line = "hunt cave:itr=0 --param isc --samples 60 --where 'abs(density - param.isc) < 0.1 and param.isc > 0.5'";
    folder.report(line);
    let rows = folder.csv("out/hunt.csv");
    assert!((20..40).contains(&rows.len()) && rows.iter().all(|row| number(row, "param.isc") > 0.5));
    assert_eq!(folder.read("out/hunt.csv").lines().next().unwrap().matches("param.isc").count(), 1);
    assert_eq!(cells(&folder, "smoothness --param itr=0..4 --steps 3 --samples 2 --metric param.itr", "mean"), "0,2,4");
    folder.ok("range cave --param isc --metric param.isc,density --samples 50 --format json");
    folder.refuses("measure cave --metric param.ics", "did you mean `isc`?");
}

#[test]
fn a_formula_of_the_file_works_in_sweeps_baselines_and_stores() {
    let folder = Folder::new();
    folder.write("pcgkit.toml", "[metrics.spare]\nformula = 'count:key-count:lock'\n");
    assert_eq!(
        cells(&folder, "smoothness dungeon --param locks=0..2 --steps 2 --samples 3 --metric spare", "mean"),
        "0,0"
    );
    folder.ok("check dungeon --samples 30 --metric spare --baseline b.csv --bless --store store");
    folder.ok("check dungeon --samples 30 --baseline b.csv --store store");
    assert_eq!(folder.run("check dungeon:decoys=1 --samples 30 --baseline b.csv").status, Some(1));
    // The table has the results but not what they were made of.
    assert_eq!(cells(&folder, "measure b.csv --metric spare", "spare"), ["0"; 30].join(","));
    assert_eq!(cells(&folder, "measure dungeon --samples 1 --define spare=count:gold --store store", "spare"), "6");
}

#[test]
fn mistakes_are_refused_before_sampling() {
    let folder = Folder::new();
    for (arguments, expected) in [
        ("--define x", "expected NAME=FORMULA"),
        ("--define 'x=density +'", "--define x: expected a metric or a number, found the end"),
        ("--define x=densty*2", "in the formula of `x`: unknown metric `densty` for cave; did you mean `density`?"),
        ("--define x=y --define y=x", "`x` is defined by itself"),
        ("--define density=2*density", "give the formula another name"),
        ("--define seed=1", "cannot be called `seed`"),
        ("--define x=1 --define x=2", "gives `x` twice"),
    ] {
        folder.refuses(&format!("measure cave {arguments}"), expected);
    }
    folder.write("pcgkit.toml", "[metrics.x]\nformula = 'a b'\n");
    folder.refuses("measure cave", "pcgkit.toml:2:11: expected `+`");
}
