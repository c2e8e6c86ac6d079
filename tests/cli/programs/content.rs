//! What workers are sent, and what they may reply.

use super::*;

#[test]
fn a_worker_stays_alive_for_a_sweep_and_gets_only_integers_for_an_integer() {
    let folder = with_fake();
    // The fake dies on a fraction.
    folder.report("smoothness 'exec:./fake plain' --metric density --steps 4 --samples 50 --threads 2 --strict");
    let rows = folder.csv("out/smoothness.csv");
    assert_eq!(rows.iter().map(|row| number(row, "value")).collect::<Vec<_>>(), [0.0, 3.0, 7.0, 10.0]);
    assert_near(number(&rows[3], "mean") - number(&rows[0], "mean"), 0.5, 1e-12);
    assert!(folder.read("started").lines().count() <= 2);
    assert_eq!(folder.read("started"), folder.read("quit"));
}

#[test]
fn seeds_arrive_scrambled_and_within_31_bits() {
    let (rows, _) = measured(&with_fake(), "'exec:./fake metrics' --seed 18446744073709551615 --samples 50");
    assert!(rows.iter().all(|row| number(row, "echo") == seed(row) as f64 && seed(row) < 1 << 31));
    assert!(rows.windows(2).all(|pair| seed(&pair[0]).abs_diff(seed(&pair[1])) > 1000));
}

#[test]
fn a_workers_own_metrics_are_the_default_and_win_over_built_ins() {
    let folder = with_fake();
    let (rows, stderr) = measured(&folder, "'exec:./fake metrics' --set ways=six --samples 50");
    assert!(rows.iter().all(|row| number(row, "density") == 3.0 && number(row, "six") == 1.0));
    assert_says(&stderr, "also gives `rare`");
    let (rows, _) = measured(&folder, "'exec:./fake metrics' --metric rare --samples 50");
    assert!(rows.iter().all(|row| row["rare"].is_empty() != seed(row).is_multiple_of(5)));
    folder.refuses("measure 'exec:./fake metrics' --metric openness", "unknown metric `openness`");
}

#[test]
fn a_level_may_come_as_a_file() {
    assert_rows(&measured(&with_fake(), "'exec:./fake files' --metric density --samples 40 --strict").0, 3, "ok");
}

#[test]
fn a_file_that_is_no_level_is_saved_as_it_is() {
    let folder = with_fake();
    folder.ok("generate 'exec:./fake story' --samples 2 --out out");
    assert_eq!(folder.read("out/1.md"), "# Once\nupon a time");
}

#[test]
fn tiles_mean_what_the_user_or_else_the_worker_or_else_the_format_says() {
    let folder = with_fake();
    let values = |arguments: &str, metric: &str| {
        let (rows, _) = measured(&folder, &format!("{arguments} --metric {metric} --samples 40 --strict"));
        rows.iter().map(|row| number(row, metric)).collect::<Vec<_>>()
    };
    let plain = values("'exec:./fake plain'", "density");
    assert_eq!(values("'exec:./fake legend'", "tag:enemy"), plain);
    assert_eq!(values("'exec:./fake legend' --solid '#'", "density"), plain);
    assert_eq!(values("'exec:./fake numbers'", "density"), [0.5; 40]);
    assert_eq!(values("'exec:./fake letters' --legend vglc-smb", "density"), [0.5; 40]);
    folder.refuses("measure 'exec:./fake letters'", "no legend says which of the tiles");
    assert_says(&measured(&folder, "'exec:./fake letters' --solid x --samples 5").1, "no tile is solid");
    folder.write("two.json", r#"{"tiles": {"X": ["solid"], "-": []}}"#);
    let (rows, stderr) = measured(&folder, "'exec:./fake letters' --legend two.json --metric density --samples 40");
    let struck: Vec<u64> = rows.iter().map(seed).filter(|seed| seed.is_multiple_of(5)).collect();
    assert_says(&stderr, &format!("lacks `E` (1 tile at seed {})", struck.iter().min().unwrap()));
    assert_says(&stderr, &format!("that the legend lacks for {} of 40 requests", struck.len()));
}

#[test]
fn a_worker_draws_only_the_samples_that_are_shown() {
    let folder = with_fake();
    let mut image = Vec::new();
    let mut encoder = png::Encoder::new(&mut image, 1, 1);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header().unwrap().write_image_data(&[255, 0, 0]).unwrap();
    folder.write("red.png", image);
    let images = || {
        std::fs::read_dir(folder.path(""))
            .unwrap()
            .filter(|file| file.as_ref().unwrap().path().extension().is_some())
            .count()
    };
    measured(&folder, "'exec:./fake pictures' --samples 20");
    assert_eq!(images(), 1);

    folder.ok("generate 'exec:./fake pictures' --samples 2 --out out");
    let sheet = std::io::Cursor::new(std::fs::read(folder.path("out/generate.png")).unwrap());
    let mut sheet = png::Decoder::new(sheet).read_info().unwrap();
    let mut pixels = vec![0; sheet.output_buffer_size().unwrap()];
    let channels = sheet.next_frame(&mut pixels).unwrap().color_type.samples();
    assert!(pixels.chunks(channels).filter(|pixel| pixel.starts_with(&[255, 0, 0])).count() > 100);
}

#[test]
fn a_workers_parameter_that_is_set_is_not_drawn() {
    let folder = with_fake();
    for command in ["tune --target density=0.5", "hunt --where failed --randomize", "adjectives sample"] {
        folder.refuses(&format!("{command} 'exec:./fake plain' --set walls=2"), "is fixed or set");
    }
}

#[test]
fn a_model_of_a_worker_sends_it_the_settings_that_fit_a_description() {
    let folder = with_fake();
    let labels: String = (0..=10).map(|walls| format!("{walls},{}\n", f64::from(walls) / 5.0 - 1.0)).collect();
    folder.write("labels.csv", format!("param.walls,blocked\n{labels}"));
    folder.report("adjectives train 'exec:./fake plain' --labels labels.csv --no-wordnet");

    let started = folder.read("started");
    let unrun = folder.report("adjectives generate out 'very blocked'");
    assert!(folder.read("started") == started && unrun["result"]["answers"][0]["file"].is_null());
    for (description, expected) in [("very blocked", 9..=10), ("not at all blocked", 0..=1)] {
        let report = folder.report(&format!("adjectives generate out '{description}' --set ways=six --allow-exec"));
        let walls = report["result"]["params"]["walls"].as_u64().unwrap() as usize;
        assert!(expected.contains(&walls) && report["result"]["params"]["ways"] == "six", "{report}");
        assert!(folder.read("out/0.txt").starts_with(&format!("{:.<10}\n", "#".repeat(walls))));
    }
}
