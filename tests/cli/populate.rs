//! `populate`, and `population` as a source. The model's own tests are in `crates/world/`.

use serde_json::{Value, json};

use crate::run::{Folder, assert_near, number};

/// A coarse landscape and few files, to keep the tests quick.
const QUICK: &str = "--terrain terrain:size=64 --format csv";

const DESIGN: &str = r##"
[landscape]
heights = "maps/heights.png"
types = "maps/types.png"
features = "maps/features.geojson"
cell_size = 10
colours = { water = "#0000ff", grass = "#00ff00" }

[districts.Orchard]
needs = ["fruit"]
produces = [{ resource = "fruit", multiplier = 2, function = "distance_open", of = "grove", min = 0, max = 400 }]

[prototypes.Hamlet]
count = 3
spacing = 10
"##;

fn png(colour: png::ColorType, depth: png::BitDepth, pixel: impl Fn(usize) -> Vec<u8>) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 40, 20);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    let samples: Vec<u8> = (0..40 * 20).flat_map(|cell| pixel(cell % 40)).collect();
    encoder.write_header().unwrap().write_image_data(&samples).unwrap();
    bytes
}

/// `world/own.toml` on 40 x 20 pixels, with water in the left quarter and a grove in the bottom right corner.
fn own_world() -> Folder {
    let folder = Folder::new();
    folder.write("world/own.toml", DESIGN);
    folder
        .write("world/maps/heights.png", png(png::ColorType::Grayscale, png::BitDepth::Sixteen, |x| vec![x as u8, 0]));
    let ground = |x| if x < 10 { vec![0, 0, 255] } else { vec![0, 255, 0] };
    folder.write("world/maps/types.png", png(png::ColorType::Rgb, png::BitDepth::Eight, ground));
    let geometry = json!({ "type": "Polygon", "coordinates": [[[30, 12], [40, 12], [40, 20], [30, 20], [30, 12]]] });
    let grove = json!({ "type": "Feature", "properties": { "name": "grove" }, "geometry": geometry });
    folder
        .write("world/maps/features.geojson", json!({ "type": "FeatureCollection", "features": [grove] }).to_string());
    folder
}

#[test]
fn the_files_agree_with_each_other() {
    let folder = Folder::new();
    let summary = folder.ok("populate --terrain terrain:size=64 --format csv,json,svg").stdout;
    assert!(summary.contains("At generation 50, medieval has 25 settlements"), "{summary}");
    let out = summary.lines().last().unwrap().trim().strip_suffix("populate-state.json").unwrap();
    let table = |name: &str| folder.csv(&format!("{out}populate-{name}.csv"));
    let settlements = table("settlements");
    let characters = table("characters");
    let ties = table("settlement-relations");
    assert_eq!(settlements.iter().map(|row| number(row, "characters")).sum::<f64>(), characters.len() as f64);
    let mean = settlements.iter().map(|row| number(row, "fitness")).sum::<f64>() / 25.0;
    assert_near(number(&table("fitness")[50], "mean"), mean, 1e-12);
    let raided = table("relations").into_iter().filter(|row| row["reason"] == "hostile: their town raids ours");
    let checked = raided.inspect(|row| {
        let [ours, theirs] = ["from", "to"].map(|end| &characters[number(row, end) as usize]);
        let towns = [&theirs["settlement"], &ours["settlement"]];
        assert!(ties.iter().any(|tie| tie["kind"] == "Raid" && [&tie["from"], &tie["to"]] == towns));
        assert!(ours["hostile_to"].split(';').any(|id| id == towns[0]));
    });
    assert!(checked.count() > 10);
    assert!(folder.read(&format!("{out}populate.svg")).contains("territory"));
    assert!(folder.read(&format!("{out}populate-fitness.svg")).contains("generation"));
}

#[test]
fn a_resumed_run_equals_an_unbroken_one_on_any_threads() {
    let folder = Folder::new();
    let start = format!("populate fantasy {QUICK} --seed 7 --set count_orc=7");
    folder.ok(&format!("{start} --generations 20 --threads 1 --out whole"));
    folder.ok(&format!("{start} --generations 8 --threads 3 --out parts"));
    folder.ok("populate --resume parts/populate-state.json --generations 12 --format csv --strict --out parts");
    let files = std::fs::read_dir(folder.path("whole")).unwrap().map(|file| file.unwrap().file_name());
    let files: Vec<_> = files.filter(|name| name != ".pcgkit-files").collect();
    assert_eq!(files.len(), 7);
    for name in files.iter().map(|name| name.display()) {
        assert!(folder.read(&format!("whole/{name}")) == folder.read(&format!("parts/{name}")), "{name} differs");
    }
}

#[test]
fn edits_and_a_changed_design_carry_into_the_next_run() {
    let folder = own_world();
    folder.report("populate world/own.toml --generations 1");
    folder.write("world/own.toml", DESIGN.replace("count = 3", "count = 4"));
    let edits = "--remove 1 --add Hamlet=50,50 --move 0=105,5 --pin 0 --edit 0.name=Outpost";
    let report = folder.report(&format!("populate --resume out/populate-state.json {edits} --generations 5"));
    assert_eq!(
        report["warnings"],
        json!([
            "the count of Hamlet went from 3 to 4: added 1 settlement",
            "Hamlet 4 stands on water, which is forbidden"
        ])
    );
    let rows = folder.csv("out/populate-settlements.csv");
    assert_eq!(rows.iter().map(|row| row["id"].as_str()).collect::<Vec<_>>(), ["0", "2", "3", "4"]);
    assert_eq!(["name", "x", "y", "pinned"].map(|column| &rows[0][column]), ["Outpost", "105", "5", "true"]);
    assert!(rows[0]["why"].starts_with("has 0.742 of the 1 fruit that it needs (grove is 233 away"), "{:?}", rows[0]);
    assert_eq!(rows[3]["ground"], "grass");
    let report = folder.report("populate --resume out/populate-state.json --unpin Outpost");
    assert_eq!(report["result"]["generation"], 56);
    for row in folder.csv("out/populate-settlements.csv") {
        assert!(number(&row, "x") >= 300.0 && number(&row, "y") >= 120.0, "{row:?} is outside the grove");
    }
}

#[test]
fn a_state_moves_with_its_design_and_its_images() {
    let folder = own_world();
    let terrain = "world/maps/heights.png:types=world/maps/types.png,features=world/maps/features.geojson";
    folder.ok(&format!("populate world/own.toml --terrain {terrain} --format csv --out world/run"));
    folder.ok("generate population:world=world/own.toml --samples 1 --format csv --out world/run/made");
    std::fs::rename(folder.path("world"), folder.path("moved")).unwrap();
    for (state, design) in [("populate-state", "../own.toml"), ("made/0", "../../own.toml")] {
        let state = format!("moved/run/{state}.json");
        assert_eq!(serde_json::from_str::<Value>(&folder.read(&state)).unwrap()["origin"]["world"], design);
        assert_eq!(folder.report(&format!("populate --resume {state} --strict"))["result"]["generation"], 100);
        assert!(folder.read("out/populate-state.json").contains(r#""world":"../moved/own.toml""#));
    }
}

#[test]
fn a_store_keeps_worlds_until_their_design_or_landscape_changes() {
    let folder = own_world();
    let line = "measure population:world=world/own.toml,generations=2 --samples 4";
    let check = |note: &str| {
        let stderr = folder.ok(&format!("{line} --store s --format csv --out stored")).stderr;
        assert!(stderr.contains(note), "{stderr}");
        folder.report(line);
        assert_eq!(folder.read("stored/measure.csv"), folder.read("out/measure.csv"));
    };
    folder.ok(&format!("{line} --store s --shard 1/2"));
    check("made 2 samples and found 2");
    check("made 0 samples and found 4");
    folder.write("world/own.toml", DESIGN.replace("max = 400", "max = 300"));
    check("made 4 samples and found 0");
    folder.write("world/maps/features.geojson", folder.read("world/maps/features.geojson").replace("30", "20"));
    check("made 4 samples and found 0");
}

#[test]
fn a_preset_goes_on_the_users_images_and_prints_as_a_design() {
    let folder = own_world();
    let terrain = "--terrain world/maps/heights.png:types=world/maps/types.png";
    let preset = folder.report(&format!("populate island {terrain}"));
    assert!(preset["warnings"][0].as_str().unwrap().ends_with("has no `fertile`, so it yields nothing"));
    assert_eq!([&preset["result"]["width"], &preset["result"]["height"]], [2000.0, 1000.0]);
    let stray = folder.report(&format!("populate island {terrain},features=world/maps/features.geojson"));
    assert_eq!(stray["warnings"][0], "world/maps/features.geojson: the design makes no use of `grove`");
    folder.write("copy.toml", folder.ok("populate island --print-design").stdout);
    assert_eq!(
        folder.report(&format!("populate copy.toml {terrain}"))["result"]["settlements"],
        preset["result"]["settlements"]
    );
}

#[test]
fn a_sample_of_population_is_the_world_that_populate_makes_of_its_seed() {
    let folder = Folder::new();
    let source = "population:world=wild-west,terrain=terrain:size=64,count_town=40,generations=5";
    folder.report(&format!("measure {source} --samples 1"));
    let row = folder.csv("out/measure.csv").remove(0);
    folder.report(&format!("generate {source} --replay {}", row["seed"]));
    let saved = std::fs::read_dir(folder.path("out")).unwrap().map(|file| file.unwrap().path());
    let saved = saved.into_iter().find(|path| path.extension().is_some_and(|extension| extension == "json")).unwrap();
    let fresh =
        format!("wild-west --terrain terrain:size=64 --set count_town=40 --generations 5 --seed {}", row["seed"]);
    for arguments in [fresh, format!("--resume '{}' --generations 0", saved.display())] {
        let metrics: Value = folder.report(&format!("populate {arguments}"))["result"]["metrics"].take();
        for name in ["mean_fitness", "share_mine", "hostility", "clustering", "acquaintances"] {
            assert_eq!(metrics[name], number(&row, name), "{name}");
        }
    }
}

#[test]
fn a_named_population_finds_its_files_from_the_configuration() {
    let folder = own_world();
    let source =
        "population:world=own.toml,terrain='maps/heights.png:types=maps/types.png,features=maps/features.geojson'";
    folder.write("world/pcgkit.toml", format!("version = 1\n[sources.hamlets]\nsource = \"{source}\""));
    folder.report("measure hamlets:count_hamlet=2 --config world/pcgkit.toml --samples 1");
    assert_eq!(folder.csv("out/measure.csv")[0]["isolated"], "2");
}

#[test]
fn a_sweep_finds_the_yield_at_which_the_island_turns_to_fishing() {
    let folder = Folder::new();
    let sweep = "--param multiplier_fishing_food=1.5..2.5 --steps 2 --samples 10 --metric share_fishing";
    folder.report(&format!("smoothness population:world=island,terrain=terrain:size=96 {sweep}"));
    let means: Vec<f64> = folder.csv("out/smoothness.csv").iter().map(|row| number(row, "mean")).collect();
    assert!(means[0] < 0.1 && means[1] > 0.8, "{means:?}");
}

#[test]
fn mistakes_are_refused_with_their_place_and_nothing_is_written() {
    let folder = own_world();
    folder.write("world/typo.toml", DESIGN.replace("of = \"grove\"", "of = \"grave\""));
    folder.write("world/flooded.toml", DESIGN.replace("cell_size = 10", "forbidden = ['water', 'grass']"));
    folder.write("world/lost.toml", DESIGN.replace("maps/types", "maps/kinds"));
    folder.write("report.json", "{\"schema\": 1}");
    for (arguments, expected) in [
        ("mediaeval", "did you mean `medieval`?"),
        ("world/typo.toml", "world/typo.toml:11:84: unknown terrain type or feature `grave`; did you mean `grove`?"),
        ("world/flooded.toml", "world/flooded.toml:2:1: there is no legal land"),
        ("world/lost.toml", "world/lost.toml:4:9: world/maps/kinds.png: there is no such file"),
        ("--terrain terrain:releif=9", "--terrain: unknown parameter `releif` for terrain; did you mean `relief`?"),
        ("--terrain world/maps/heights.png", "a height map needs `types`"),
        ("--resume report.json", "report.json: this is not the state of a world"),
        ("world/own.toml --set count_hamlets=2", "did you mean `count_hamlet`?"),
        ("world/own.toml --move 7=1,1", "--move 7=1,1: there is no settlement with the id 7"),
        ("world/own.toml --move 0=1,999", "outside the landscape, which runs from 0,0 to 400,200"),
        ("world/own.toml --edit 0.district=Orchard", "did you mean `districts`?"),
        ("world/own.toml --set characters_hamlet=1000000", "lower the three `_relation_chance` settings"),
    ] {
        folder.refuses(&format!("populate {arguments}"), expected);
    }
    folder.refuses("measure population:world=world/own.toml,count_elven=1", "unknown parameter `count_elven`");
    assert!(!folder.path("reports").exists());
}
