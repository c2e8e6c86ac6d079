//! The files that the manual's examples take their reader to have.

use crate::run::{Folder, Row, number};

const ROOM: &str = "#######\n#..#..#\n#.....#\n#######\n";
const TABLE: &str = "id,density\na,0.25\nb,0.5\n";
const MAP: &str = r#"<map width="2" height="1"><layer name="Walls" width="2" height="1"><data encoding="csv">1,0</data></layer></map>"#;
const WOODS: &str = r#"{"type": "Feature", "properties": {"feature": "forest"},
    "geometry": {"type": "Polygon", "coordinates": [[[9, 9], [30, 9], [30, 30], [9, 9]]]}}"#;
const ONE_SHOT: &str = "#!/bin/sh\necho '#.'\n";

/// Makes those that the page names.
pub fn provide(folder: &Folder, page: &str) {
    for levels in ["levels", "smb1", "smb2"].into_iter().filter(|name| page.contains(&format!("{name}/"))) {
        folder.ok(&format!("generate platformer:width=40 --samples 4 --format csv --out {levels}"));
        folder.write(&format!("{levels}/world-1-1.txt"), folder.read(&format!("{levels}/0.txt")));
    }
    let files: [(&str, &str, Vec<u8>); _] = [
        ("dungeon.txt", "dungeon.txt", ROOM.into()),
        ("scores.csv", "scores.csv", TABLE.into()),
        ("runs/", "runs/a/measure.csv", TABLE.into()),
        ("town.tmx", "town.tmx", MAP.into()),
        ("woods.geojson", "woods.geojson", WOODS.into()),
        ("heights.png", "heights.png", image([[0; 3], [40; 3]])),
        ("types.png", "types.png", image([[0, 0, 255], [255, 255, 0]])),
        ("painted.png", "painted.png", image([[0x20, 0x50, 0xa0], [0x60, 0xb0, 0x40]])),
        ("run:./gen", "gen", ONE_SHOT.into()),
        ("walker.py", "generator.py", include_bytes!("../../../examples/python/generator.py").into()),
        ("walker.py", "walker.py", include_bytes!("../../../examples/python/walker.py").into()),
        ("act1/", "levels/act1/a.txt", ROOM.into()),
        ("act2/", "levels/act2/b.txt", ROOM.into()),
        ("tiles.json", "tiles.json", r##"{"tiles": {"#": ["solid"], ".": ["passable"]}}"##.into()),
    ];
    for (_, name, content) in files.into_iter().filter(|(mention, ..)| page.contains(mention)) {
        folder.write(name, content);
    }
    #[cfg(unix)]
    {
        _ = std::fs::set_permissions(folder.path("gen"), std::os::unix::fs::PermissionsExt::from_mode(0o755));
    }
}

/// Fills in a sheet of labels by a rule, where the reader would do it by eye.
pub fn label(folder: &Folder, sheet: &str) {
    let row = |row: &Row| {
        let isc = number(row, "param.isc");
        format!("{isc},{},{}\n", row["param.itr"], if isc < 0.4 { "cosy" } else { "dark" })
    };
    let rows: String = folder.csv(sheet).iter().map(row).collect();
    folder.write(sheet, format!("param.isc,param.itr,description\n{rows}"));
}

/// A strip of the first colour, beside a field of the second.
fn image(colours: [[u8; 3]; 2]) -> Vec<u8> {
    let picture = pcgkit::Picture::from_fn(256, 256, |x, _| colours[usize::from(x >= 32)]);
    pcgkit_plot::picture_png(&picture).unwrap()
}
