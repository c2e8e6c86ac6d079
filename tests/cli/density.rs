//! `kde` and `corner`.

use pcgkit::Rng;

use crate::run::{Folder, assert_near, number, oracle_table, oracle_values, table_of};

#[test]
fn kde_reports_the_bandwidth_and_volumes_of_ks() {
    let folder = Folder::new();
    let table = oracle_table("kde_skewed");
    let cases =
        [("", "hpi", "levels", "area_fine"), ("--bandwidth scott --contours mass", "hns", "mass_levels", "mass_area")];
    for (options, rule, levels, areas) in cases {
        let report = folder.report(&format!("kde {table} {options}"));
        let set = &report["result"]["sets"][0];
        let expected = &oracle_values()["kde"]["skewed"]["two_d"][rule];
        let ratio = |a: &serde_json::Value, b: &serde_json::Value| a.as_f64().unwrap() / b.as_f64().unwrap();
        assert_near(ratio(&set["bandwidth"][0][1], &expected["H"][0][1]), 1.0, 0.01);
        for (index, percent) in [25, 50, 75].into_iter().enumerate() {
            assert_eq!(set["contours"][index]["percent"], percent);
            assert_near(ratio(&set["contours"][index]["level"], &expected[levels][index]), 1.0, 0.03);
            assert_near(ratio(&set["contours"][index]["area"], &expected[areas][index]), 1.0, 0.03);
        }
    }
}

#[test]
fn awkward_metrics_are_named_and_still_drawn() {
    let folder = Folder::new();
    let mut rng = Rng::new(0);
    let rows = (0..400).map(|row| {
        let x = rng.normal();
        [x, 1.0 - 2.0 * x, 3.0, x.round(), if row % 5 == 0 { 2.0 } else { 1.0 }, if row == 0 { 1e9 } else { x }]
    });
    folder.write("t.csv", table_of("x,line,fixed,count,mostly,far", rows));
    let cases = [
        ("kde t.csv --metric x,line", "x and line lie on one line; the bandwidth is regularised"),
        ("kde t.csv --metric fixed", "fixed is constant at 3, so it is drawn as a spike"),
        ("kde t.csv --metric x,fixed", "fixed is constant at 3"),
        ("kde t.csv --metric count", "count moves in steps of 1"),
        ("kde t.csv --metric mostly", "mostly has no interquartile range"),
        ("kde t.csv --metric far", "the bandwidth of far is widened"),
        ("corner t.csv", "x and line lie on one line"),
    ];
    for (line, warning) in cases {
        let warnings = folder.ok(&format!("{line} --format svg --out out")).stderr;
        assert!(warnings.contains(warning), "{line}: {warnings}");
        let drawing = folder.read(&format!("out/{}.svg", line.split(' ').next().unwrap()));
        assert!(drawing.contains("#0072b2") && !drawing.contains("NaN"), "{line}");
    }
}

#[test]
fn thirty_rows_and_a_thousand_each_have_area_one_within_the_bounds() {
    let folder = Folder::new();
    folder.report("measure cave:isc=0.27 --metric connectedness --samples 30 --seed 1");
    std::fs::rename(folder.path("out/measure.csv"), folder.path("few.csv")).unwrap();
    let report = folder.report("kde few.csv cave:isc=0.27 --metric connectedness");
    let grid = folder.csv("out/kde-grid.csv");
    for set in report["result"]["sets"].as_array().unwrap() {
        let cells: Vec<_> = grid.iter().filter(|row| set["source"] == row["source"]).collect();
        let step = number(cells[1], "x") - number(cells[0], "x");
        assert_near(cells.iter().map(|row| number(row, "density") * step).sum::<f64>(), 1.0, 1e-6);
        assert_near(number(cells[cells.len() - 1], "x") + step / 2.0, 1.0, 1e-9);
    }
}

#[test]
fn a_set_overlaps_wholly_with_itself_and_not_at_all_with_a_distant_one() {
    let folder = Folder::new();
    let near = oracle_table("iris_setosa");
    let line = format!("kde {near} {near} {} --metric petal_length,sepal_width", oracle_table("iris_virginica"));
    let overlaps = &folder.report(&line)["result"]["overlaps"];
    for (index, expected) in [(0, 1.0), (1, 0.0)] {
        assert_near(overlaps[index]["shared_mass"].as_f64(), expected, 1e-3);
        assert_near(overlaps[index]["contours"][2]["jaccard"].as_f64(), expected, 0.02);
    }
}

#[test]
fn corner_draws_each_of_fifteen_rows_and_its_contours_beside_a_large_set() {
    let folder = Folder::new();
    let mut rng = Rng::new(1);
    for (name, rows) in [("many.csv", 5000), ("few.csv", 15)] {
        folder.write(name, table_of("a,b,c", (0..rows).map(|_| [(); 3].map(|()| rng.normal()))));
    }
    let run = |threads| folder.report(&format!("corner many.csv few.csv --threads {threads}"));
    let report = run(1);
    assert_eq!((&report, folder.csv("out/corner.csv").len()), (&run(3), 12));
    for pair in report["result"]["sets"][1]["pairs"].as_array().unwrap() {
        let areas = [0, 1, 2].map(|index| pair["contours"][index]["area"].as_f64().unwrap());
        assert!(0.0 < areas[0] && areas[0] < areas[1] && areas[1] < areas[2], "{areas:?}");
    }
    folder.ok("corner few.csv --format svg,png --out out");
    // Each row is a disc on a white one, in three panels.
    assert_eq!(folder.read("out/corner.svg").matches("<circle").count(), 15 * 2 * 3);
}

#[test]
fn mistakes_name_their_way_out() {
    let folder = Folder::new();
    folder.refuses("kde --metric density,openness,entropy", "`pcgkit corner` draws any number");
    folder.write("vast.csv", "a,b\n1e300,1\n-1e300,2\n");
    folder.refuses("kde vast.csv", "change its units");
    folder.refuses("kde --bandwidth scot", "did you mean `scott`?");
    folder.refuses("corner --bandwidth -1", "a multiple of the standard deviation");
    folder.refuses("corner --limits densty=0..1", "did you mean `density`?");
}
