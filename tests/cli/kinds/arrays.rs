//! NumPy's files.

use super::{assert_same_numbers, data, measured, values};
use crate::run::Folder;

fn array(options: &str) -> String {
    format!("'{}:{options}'", data("arrays.npz"))
}

#[test]
fn a_level_is_the_same_in_every_type_order_and_encoding() {
    let folder = Folder::new();
    folder.write("level.txt", "11021\n02001\n11100\n");
    for (options, count) in [("key=same_*", 8), ("key=logits,onehot=0", 1)] {
        folder.ok(&format!(
            "diversity {} --reference level.txt --solid 1 --near 0 --format csv --out out",
            array(options)
        ));
        let rows = folder.csv("out/diversity.csv");
        let distances = rows.iter().filter(|row| row["id"] != "level").map(|row| row["reference_distance"].as_str());
        assert_eq!(Vec::from_iter(distances), vec!["0"; count], "{options}");
    }
}

#[test]
fn a_shape_with_two_readings_names_the_option() {
    let folder = Folder::new();
    let (rows, said) = measured(&folder, &array("key=same_one_hot"));
    assert!(rows.len() == 1 && said.contains("one-hot along axis 2"), "{said}");
    assert_eq!(measured(&folder, &array("key=same_one_hot,onehot=none")).0.len(), 3);
    assert_eq!(values(&folder, &array("key=batch"), "count:solid"), [9.0, 2.0]);
    let (rows, said) = measured(&folder, &array("key=cube"));
    assert!(rows.len() == 3 && said.contains("warning") && said.contains("`:kind=voxels`"), "{said}");
    assert_eq!(values(&folder, &array("key=cube,kind=voxels"), "regions"), [14.0]);
    assert_eq!(values(&folder, &array("key=heights"), "land"), [0.6]);
    folder.refuses(&format!("measure '{}'", data("arrays.npz")), "choose one, as in `:key=same_int64`");
    folder.refuses(&format!("measure {}", array("key=logits")), "`:onehot=AXIS`");
    folder.refuses(&format!("measure {}", array("key=ragged")), "pickled");
}

#[test]
fn voxel_regions_equal_scipys() {
    let folder = Folder::new();
    let (rows, _) = measured(
        &folder,
        &format!("'{}:kind=voxels,up=2' --metric density,regions,connectedness,pieces", data("voxels.npz")),
    );
    assert_same_numbers(&rows, &folder.csv(&data("voxels.csv")));
}
