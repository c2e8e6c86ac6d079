//! Height maps, voxels and texts in files.

use super::{measured, values};
use crate::run::{Folder, assert_near, number};

#[test]
fn a_saved_terrain_reads_back_as_a_height_map_in_metres() {
    let folder = Folder::new();
    let arguments = "terrain:size=32 --samples 2";
    let (made, _) = measured(&folder, &format!("{arguments} --metric land,slope,height_range"));
    folder.ok(&format!("generate {arguments} --out saved"));
    let (read, said) = measured(&folder, "saved");
    assert!(said.contains("all up to the height 0 is sea"), "{said}");
    for (read, made) in read.iter().zip(&made) {
        for metric in ["land", "slope", "height_range"] {
            assert_near(number(read, metric) / number(made, metric), 1.0, 0.02);
        }
    }
}

#[test]
fn heights_take_a_sea_pieces_and_a_distance() {
    let folder = Folder::new();
    folder.write("a.csv", "-3,1,5,5\n-3,1,5,5\n");
    assert_eq!(values(&folder, "a.csv:kind=heights,split=2x2", "land"), [0.5, 1.0]);
    assert_eq!(values(&folder, "a.csv:kind=heights --metric-option sea=1", "land"), [0.5]);
    let result = folder.report("diversity a.csv:kind=heights,split=2x2");
    assert_near(result["result"]["sources"][0]["mean_distance"].as_f64(), 40_f64.sqrt(), 1e-9);
    folder.refuses("diversity a.csv:kind=heights --mirror", "need a distance between tiles");
    folder.refuses("measure a.csv:kind=heights,rows=1..", "a corpus of height maps has no option `rows`");
}

#[test]
fn a_legend_says_which_voxels_are_solid() {
    let folder = Folder::new();
    folder.write("a.json", r#"{"voxels": [[[1, 12]], [[0, 12]]]}"#);
    assert_eq!(
        [values(&folder, "a.json", "density"), values(&folder, "a.json --solid 12", "density")],
        [[0.75], [0.5]]
    );
    folder.write("tags.json", r#"{"tiles": {"1": ["solid"], "12": ["water"]}}"#);
    assert_eq!(values(&folder, "a.json --legend tags.json", "count:water"), [2.0]);
    folder.refuses("measure a.json --metric count:watr", "no tag `watr`");
}

#[test]
fn a_list_of_names_is_text() {
    let folder = Folder::new();
    folder.write("names.txt", "Aldric\nBryn the Bold\n\nRatimir\n");
    assert_eq!(values(&folder, "names.txt", "length"), [6.0, 13.0, 7.0]);
    assert_eq!(values(&folder, "names.txt:kind=text,item=file", "words"), [5.0]);
    folder.write("rude.txt", "rat\nbold\n");
    let (rows, _) = measured(&folder, "names.txt --metric-option banned=rude.txt --metric-option 'pattern=^[AB]'");
    let column = |metric| Vec::from_iter(rows.iter().map(|row| number(row, metric)));
    assert_eq!(["banned", "banned_inside", "matches"].map(column), [[0.0, 1.0, 0.0], [0.0, 1.0, 1.0], [1.0, 1.0, 0.0]]);
    folder.refuses("measure names.txt --metric banned", "needs `--metric-option banned=FILE`");
    folder.write("quests.csv", "id,quest\na,kitten\nb,sitting\n");
    let result = folder.report("diversity quests.csv:kind=text,key=quest");
    assert_near(result["result"]["sources"][0]["mean_distance"].as_f64(), 3.0 / 7.0, 1e-12);
}
