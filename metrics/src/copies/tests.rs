//! The suffix search against trying every part at every place.

use std::collections::BTreeSet;

use pcgkit::{Legend, Rng, Tile};

use super::*;

const RUNS: Rules = Rules { shape: Shape::Columns, min_distinct: 1, min_length: 2, mirror: false, align: None };

fn level(rows: &[&str]) -> TileGrid {
    let legend = Legend::default().with('[', &["solid", "pipe"]).with(']', &["solid", "pipe"]);
    TileGrid::from_tiles(rows[0].len(), rows.concat().chars().map(Tile::from).collect(), legend.into()).unwrap()
}

fn against_the_rest(levels: &[TileGrid], rules: Rules) -> Vec<Finding> {
    let all = 0..levels.len();
    find(&Vec::from_iter(levels), &[Question { of: all.clone(), among: all }], &rules, |_| Ok(())).unwrap().remove(0)
}

fn areas(level: &TileGrid, shape: Shape) -> Vec<Area> {
    let spans = |side: usize, whole: bool| {
        let all = (0..side).flat_map(move |start| (1..=side - start).map(move |length| (start, length)));
        all.filter(move |&(_, length)| !whole || length == side)
    };
    let with_rows = |(x, width)| {
        spans(level.height(), shape == Shape::Columns).map(move |(y, height)| Area { x, y, width, height })
    };
    spans(level.width(), shape == Shape::Rows).flat_map(with_rows).collect()
}

/// The area's rows if the shape is rows, else its columns.
fn lines(level: &TileGrid, area: Area, shape: Shape, mirrored: bool) -> Vec<Vec<Tile>> {
    let tile = |x, y| level.tile(area.x + if mirrored { area.width - 1 - x } else { x }, area.y + y);
    match shape {
        Shape::Rows => (0..area.height).map(|y| (0..area.width).map(|x| tile(x, y)).collect()).collect(),
        _ => (0..area.width).map(|x| (0..area.height).map(|y| tile(x, y)).collect()).collect(),
    }
}

/// The greatest length and the share covered.
fn plain(level: &TileGrid, others: &[&TileGrid], rules: &Rules) -> (usize, f64) {
    let mut theirs = BTreeSet::new();
    for (other, area) in others.iter().flat_map(|other| areas(other, rules.shape).into_iter().map(move |a| (other, a)))
    {
        theirs.extend([false, rules.mirror].map(|mirrored| lines(other, area, rules.shape, mirrored)));
    }
    let mut greatest = 0;
    let mut covered = BTreeSet::new();
    for area in areas(level, rules.shape) {
        let part = lines(level, area, rules.shape, false);
        if !theirs.contains(&part) || BTreeSet::from_iter(&part).len() < rules.min_distinct {
            continue;
        }
        let is_rect = rules.shape == Shape::Rect;
        let length = if is_rect { area.width * area.height } else { part.len() };
        let side = if is_rect { area.width.min(area.height) } else { part.len() };
        greatest = greatest.max(length);
        if side >= rules.min_length {
            covered.extend((0..area.width).flat_map(|x| (0..area.height).map(move |y| (area.x + x, area.y + y))));
        }
    }
    (greatest, covered.len() as f64 / (level.width() * level.height()) as f64)
}

#[test]
fn equals_trying_every_part() {
    let mut rng = Rng::new(1);
    for shape in [Shape::Columns, Shape::Rows, Shape::Rect].into_iter().cycle().take(360) {
        let min_distinct = 1 + rng.index(3);
        let min_length = 1 + rng.index(3);
        let rules = Rules { shape, min_distinct, min_length, mirror: rng.chance(0.4), align: None };
        let rock = rng.uniform(0.05, 0.5);
        let random_level = |_| {
            let long = 1 + rng.index(12);
            let short = 2 + rng.index(2);
            let (width, height) = match shape {
                Shape::Columns => (long, short),
                Shape::Rows => (short, long),
                Shape::Rect => (1 + long / 2, 1 + rng.index(5)),
            };
            TileGrid::from_fn(width, height, |_, _| rng.chance(rock))
        };
        let levels: Vec<TileGrid> = (0..5).map(random_level).collect();
        let questions = [(0..5, 0..5), (2..5, 0..2), (0..2, 2..5)].map(|(of, among)| Question { of, among });
        let mut shares = Vec::new();
        let record = |share| {
            shares.push(share);
            Ok(())
        };
        let answers = find(&Vec::from_iter(&levels), &questions, &rules, record).unwrap();
        assert!(shares.is_sorted() && shares.last() == Some(&1.0), "{shares:?}");
        for (Question { of, among }, findings) in questions.into_iter().zip(answers) {
            for (own, Finding { largest, covered }) in of.zip(findings) {
                let others: Vec<_> = among.clone().filter(|&other| other != own).map(|other| &levels[other]).collect();
                assert_eq!((largest.map_or(0, |part| part.length), covered), plain(&levels[own], &others, &rules));
                let Some(part) = largest else { continue };
                let here = lines(&levels[own], part.here, shape, false);
                assert!(part.other != own && among.contains(&part.other));
                assert_eq!(here, lines(&levels[part.other], part.there, shape, part.mirrored));
                assert_eq!(part.distinct, BTreeSet::from_iter(here).len());
            }
        }
    }
}

#[test]
fn ties_go_to_the_first_run_and_the_first_place_that_has_it() {
    let findings = against_the_rest(&["-xyz-aaa", "aaa", "1xyz2xyz", "xyz"].map(|row| level(&[row])), RUNS);
    let part = findings[0].largest.unwrap();
    assert_eq!((part.other, part.here.x, part.there.x, part.distinct), (2, 1, 1, 3));
}

#[test]
fn a_mirrored_pipe_is_found_with_its_halves_either_way_round() {
    let levels = ["ab[]cd", "dc[]ba", "dc][ba"].map(|row| level(&[row]));
    for other in &levels[1..] {
        let length = |mirror| {
            against_the_rest(&[levels[0].clone(), other.clone()], Rules { mirror, ..RUNS })[0].largest.unwrap().length
        };
        assert!(length(false) <= 2 && length(true) == 6);
    }
}

#[test]
fn levels_of_different_heights_match_only_when_aligned() {
    let levels = [level(&["----", "abcd"]), level(&["xbcd"])];
    let here = |align| against_the_rest(&levels, Rules { align, ..RUNS })[0].largest.map(|part| part.here);
    assert_eq!([here(None), here(Some(Align::Start))], [None, None]);
    assert_eq!(here(Some(Align::End)), Some(Area { x: 1, y: 1, width: 3, height: 1 }));
}

#[test]
fn eleven_hundred_identical_levels_are_duplicates_of_the_first() {
    let mut levels = vec![TileGrid::from_fn(60, 4, |x, y| x % 7 == y); 1100];
    assert!(against_the_rest(&levels, RUNS).iter().all(|finding| finding.largest.unwrap().length == 60));
    levels[5].set_solid(59, 0, true);
    let expected: Vec<_> = (0..1100).map(|index| if index == 5 { 5 } else { 0 }).collect();
    assert_eq!(first_duplicates(&Vec::from_iter(&levels)), expected);
}

#[test]
fn nothing_is_shared_with_nothing() {
    for shape in [Shape::Columns, Shape::Rows, Shape::Rect] {
        let levels = [TileGrid::new(0, 3), TileGrid::new(3, 0), TileGrid::new(2, 2)];
        assert_eq!(against_the_rest(&levels, Rules { shape, ..RUNS }), vec![Finding::default(); 3]);
        assert_eq!(against_the_rest(&[], Rules { shape, ..RUNS }), []);
    }
}
