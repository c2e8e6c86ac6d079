use crate::run::{Folder, assert_near, number};

/// Over the six complete rows, `x` has the variance 28/15, `y` has 44,000/3, and `same` has none.
fn tables() -> Folder {
    let folder = Folder::new();
    folder.write("ref.csv", "id,x,y,same\nlow,0,0,7\nhigh,2,200,7\nhole,1,,7\n");
    folder.write("new.csv", "id,x,y,same\np,0,100,7\nq,2,200,7\nr,3,0,7\ns,NA,0,7\nt,3,300,7\n");
    folder
}

#[test]
fn picks_follow_the_whitened_distance() {
    let folder = tables();
    let report = folder.report("select ref.csv new.csv --exemplar low");
    let x: f64 = 28.0 / 15.0;
    let y: f64 = 44_000.0 / 3.0;
    let expected = [
        ("closest", "high", "q", 0.0),
        ("furthest", "high", "r", (1.0 / x + 200.0 * 200.0 / y).sqrt()),
        ("exemplar-closest", "low", "p", 100.0 / y.sqrt()),
        ("exemplar-furthest", "low", "t", (9.0 / x + 300.0 * 300.0 / y).sqrt()),
    ];
    let rows = folder.csv("out/select.csv");
    assert_eq!(rows.len(), expected.len());
    for (row, (criterion, reference, candidate, distance)) in rows.iter().zip(expected) {
        assert_eq!([&row["criterion"], &row["reference"], &row["candidate"]], [criterion, reference, candidate]);
        assert_near(number(row, "distance"), distance, 1e-12);
    }
    let result = &report["result"];
    assert_eq!([&result["reference"]["n_undefined"], &result["candidate"]["n_undefined"]], [1, 1]);
    assert_eq!(result["constant"][0], "same");
}

#[test]
fn without_scaling_the_large_metric_decides() {
    let folder = tables();
    folder.report("select ref.csv new.csv --scale none");
    let furthest = &folder.csv("out/select.csv")[1];
    assert_eq!(furthest["candidate"], "t");
    assert_near(number(furthest, "distance"), 10_001_f64.sqrt(), 1e-12);
}

#[test]
fn values_near_a_thousand_million_keep_their_distances() {
    let folder = Folder::new();
    folder.write("ref.csv", "id,x\na,1000000000\n");
    folder.write("new.csv", "id,x\nb,1000000001\nc,1000000002\n");
    folder.report("select ref.csv new.csv");
    let distances: Vec<f64> = folder.csv("out/select.csv").iter().map(|row| number(row, "distance")).collect();
    assert_eq!(distances, [1.0, 2.0]);
}

#[test]
fn the_figure_shows_both_levels_of_each_pick() {
    let folder = Folder::new();
    folder.ok("select platformer markov --samples 12 --exemplar 3 --out out --format svg");
    assert_eq!(folder.read("out/select.svg").matches("<image").count(), 8);
}

#[test]
fn mistakes_are_refused() {
    let folder = tables();
    folder.refuses("select ref.csv new.csv --exemplar hole", "has no value for y");
    folder.refuses("select ref.csv new.csv --exemplar hihg", "did you mean `high`");
    folder.refuses("select ref.csv new.csv --metric same", "every metric is constant");
    folder.refuses(
        "select cave cave:isc=1 --samples 3 --metric density,connectedness",
        "no row that defines connectedness",
    );
}
