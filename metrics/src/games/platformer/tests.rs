//! The metrics on levels small enough to work out on paper.

use std::collections::BTreeMap;

use super::*;

fn level(rows: &[&str]) -> TileGrid {
    let legend = Legend::default()
        .with('X', &["solid", "ground"])
        .with('?', &["solid", "question block"])
        .with('E', &["enemy"])
        .with('o', &["coin"])
        .with('%', &["solidtop"])
        .with('|', &["background"])
        .with('M', &["start"])
        .with('F', &["finish"]);
    TileGrid::from_tiles(rows[0].len(), rows.concat().chars().map(Tile::from).collect(), legend.into()).unwrap()
}

fn measure(level: &TileGrid, options: &[(&str, &str)]) -> BTreeMap<String, Option<f64>> {
    let mut shared = Shared::default();
    let value = |mut metric: PlatformerMetric| {
        for (name, value) in options {
            metric.set_option(name, value).unwrap();
        }
        (metric.spec().name, metric.measure(level, &mut shared).unwrap())
    };
    PlatformerMetric::all().map(value).into()
}

fn values<const N: usize>(rows: &[&str], options: &[(&str, &str)], names: [&str; N]) -> [Option<f64>; N] {
    let all = measure(&level(rows), options);
    names.map(|name| all[name])
}

#[test]
fn every_metric_of_a_small_level() {
    let all = measure(&level(&["-------?--", "M--E----o-", "XXXXX-XXXX"]), &[]);
    let expected = [
        ("empty", 18.0 / 30.0),
        ("negative_space", 1.0),
        ("decoration", 3.0 / 30.0),
        ("path", 10.0 / 30.0),
        ("leniency", 1.0 + 1.0 - 2.0),
        ("jumps", 1.0),
        ("meaningful_jumps", 1.0),
        ("playable", 1.0),
    ];
    for (name, value) in expected {
        assert_eq!(all[name], Some(value), "{name}");
    }
}

#[test]
fn the_built_in_jumps_clear_gaps_of_nine_and_walls_of_four() {
    for diagonals in ["slip", "strict"] {
        let playable = |solid: &dyn Fn(usize, usize) -> bool| {
            measure(&TileGrid::from_fn(60, 14, solid), &[("diagonals", diagonals)])["playable"].unwrap()
        };
        assert_eq!([9, 10].map(|gap| playable(&|x, y| y == 13 && !(30..30 + gap).contains(&x))), [1.0, 0.0]);
        assert_eq!([4, 5].map(|wall| playable(&|x, y| y == 13 || (x == 30 && y >= 13 - wall))), [1.0, 0.0]);
    }
}

#[test]
fn path_metrics_of_an_unplayable_level_are_undefined() {
    let names = ["playable", "path", "jumps", "meaningful_jumps", "negative_space"];
    let found = values(&["---X-", "M--X-", "XXXXX"], &[], names);
    assert_eq!(found, [Some(0.0), None, None, None, Some(6.0 / 8.0)]);
}

#[test]
fn zero_over_zero_is_undefined() {
    assert_eq!(values(&["XXXX", "XXXX"], &[], ["negative_space", "linearity", "playable"]), [None, None, Some(0.0)]);
    assert_eq!(values(&["----", "XXXX"], &[], ["linearity", "jumps"]), [None, Some(0.0)]);
    assert_eq!(measure(&TileGrid::new(0, 0), &[])["empty"], None);
}

#[test]
fn linearity_is_the_squared_correlation_of_the_surface() {
    assert_eq!(values(&["---", "--X", "-XX", "XXX"], &[], ["linearity"]), [Some(1.0)]);
    assert_eq!(values(&["---", "-X-", "XXX"], &[], ["linearity"]), [Some(0.0)]);
    assert_eq!(values(&["----", "--XX", "XXXX"], &[], ["linearity"]), [Some(0.8)]);
}

#[test]
fn only_a_strict_player_is_stopped_by_a_sealed_diagonal() {
    let rows = ["--X---", "---X--", "M---X-", "XXXXXX"];
    assert_eq!(
        ["slip", "strict"].map(|mode| values(&rows, &[("diagonals", mode)], ["playable"])[0].unwrap()),
        [1.0, 0.0]
    );
}

#[test]
fn one_way_platforms_let_the_player_up_but_not_down() {
    let up = |floor| values(&["-----", "----X", "----X", floor, "----X", "M---X", "XXXXX"], &[], ["playable"]);
    assert_eq!([up("%%%%X"), up("XXXXX")], [[Some(1.0)], [Some(0.0)]]);
    let down = |floor| values(&["----X", "----X", "M---X", floor, "-----", "XXXXX"], &[], ["playable"]);
    assert_eq!([down("%%%%X"), down("%%-%X")], [[Some(0.0)], [Some(1.0)]]);
}

#[test]
fn a_platform_on_scenery_is_no_gap() {
    assert_eq!(values(&["-%%--%-", "-||----", "X||--|X"], &[], ["leniency"]), [Some(1.0)]);
}

#[test]
fn a_jump_is_meaningful_over_an_enemy_but_not_over_a_wall() {
    let jumps = |ground, enemies| {
        let rows = ["--------------", "--------------", ground, "XXXXXXXXXXXXXX"];
        values(&rows, &[("enemies", enemies)], ["jumps", "meaningful_jumps"]).map(Option::unwrap)
    };
    assert_eq!(jumps("M-----X-------", "avoid"), [1.0, 0.0]);
    assert_eq!(jumps("M-----E-------", "ignore"), [0.0, 0.0]);
    assert_eq!(jumps("M-----E-------", "avoid"), [1.0, 1.0]);
}

#[test]
fn an_enemy_that_cannot_be_avoided_does_not_bar_the_way() {
    assert_eq!(values(&["XXXXX", "M-E--", "XXXXX"], &[("enemies", "avoid")], ["playable"]), [Some(1.0)]);
}

#[test]
fn a_finish_tile_moves_the_goal() {
    assert_eq!(values(&["----X", "M-F-X", "XXXXX"], &[], ["playable", "path"]), [Some(1.0), Some(3.0 / 15.0)]);
}

#[test]
fn a_physics_file_sets_the_jumps_and_adds_solid_tiles() {
    let rows = ["------", "---B--", "M--B--", "XXXXXX"];
    let playable = |file| values(&rows, &[("physics", file)], ["playable"])[0].unwrap();
    assert_eq!(playable(r#"{"jumps": [[[1, -1]]]}"#), 1.0);
    assert_eq!(playable(r#"{"jumps": [[[1, -1]]], "solid": ["B"]}"#), 0.0);
    assert_eq!(playable(r#"{"jumps": [[[0, -1], [1, -2]]], "solid": ["B"]}"#), 1.0);
}

#[test]
fn mistakes_are_named() {
    let [mut metric, ..] = PlatformerMetric::all();
    assert!(metric.set_option("diagonals", "strct").unwrap_err().to_string().contains("did you mean `strict`"));
    for (name, value) in [("diagonals", "strct"), ("enemies", ""), ("physics", "{}"), ("gravity", "1")] {
        assert_eq!(
            metric.set_option(name, value).unwrap_err().subjects(),
            [pcgkit::Subject::MetricOption(name.into())]
        );
    }
    let unexplained = TileGrid::from_tiles(1, vec!['X'.into()], Default::default()).unwrap();
    assert!(metric.measure(&unexplained, &mut Shared::default()).unwrap_err().to_string().contains("--legend"));
}

#[test]
fn caves_and_towers_are_not_platformer_levels() {
    let levels = [level(&["--", "XX"]), level(&["-", "X"]), TileGrid::new(9, 3)];
    assert_eq!(levels.map(|level| is_platformer(&level)), [true, false, false]);
}

#[test]
fn no_damaged_physics_file_causes_a_panic() {
    let mut rng = pcgkit::Rng::new(1);
    let mut accepted = 0;
    let stage = level(&["--%%--E-", "M----X--", "XX-XXXXX"]);
    for _ in 0..3000 {
        let mut text = br#"{"jumps": [[[ 1, -1], [ 2, -3], [ 9,  4]], [[ 0,  0], [-4, -2]]], "solid": ["E"]}"#.to_vec();
        for _ in 0..1 + rng.index(3) {
            let place = rng.index(text.len());
            text[place] = b"-0119e[], "[rng.index(10)];
        }
        let [.., mut playable] = PlatformerMetric::all();
        if playable.set_option("physics", std::str::from_utf8(&text).unwrap()).is_ok() {
            playable.set_option("diagonals", "strict").unwrap();
            accepted += usize::from(playable.measure(&stage, &mut Shared::default()).unwrap().is_some());
        }
    }
    assert!(accepted > 100, "{accepted}");
}
