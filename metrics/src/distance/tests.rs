use std::sync::Arc;

use pcgkit::{Entity, Place, Rng, Tile, TileGrid};

use super::*;

fn distance(counted: Counted) -> GridDistance {
    GridDistance { counted, mirror: false, turn: false, empty: vec!['a'.into()] }
}

fn level(text: &str) -> TileGrid {
    let width = text.find('/').unwrap_or(text.len());
    TileGrid::from_tiles(width, text.chars().filter(|&letter| letter != '/').map(Tile::from).collect(), Arc::default())
        .unwrap()
}

fn random_level([width, height]: [usize; 2], kinds: usize, rng: &mut Rng) -> TileGrid {
    let tiles =
        (0..width * height).map(|_| Tile::from(char::from(b'a' + rng.index(2 * kinds).saturating_sub(kinds) as u8)));
    TileGrid::from_tiles(width, tiles.collect(), Arc::default()).unwrap()
}

fn assert_all_equal(distance: &GridDistance, levels: &[TileGrid], plain: impl Fn(&TileGrid, &TileGrid) -> f64) {
    let count = levels.len();
    let mut found = vec![0.0; (count - 1) * count];
    distance.among(&Vec::from_iter(levels)).unwrap().fill(1..count, 0..count, &mut found);
    for (index, found) in found.into_iter().enumerate() {
        assert_eq!(found, plain(&levels[1 + index / count], &levels[index % count]), "{index}");
    }
}

fn between(distance: &GridDistance, first: &TileGrid, second: &TileGrid) -> f64 {
    let mut found = [0.0];
    distance.among(&[first, second]).unwrap().fill(0..1, 1..2, &mut found);
    found[0]
}

fn plain_hamming(first: &TileGrid, second: &TileGrid, skips_empty: bool) -> f64 {
    let fits = |small: &TileGrid, large: &TileGrid| small.width() <= large.width() && small.height() <= large.height();
    let share = |size: [usize; 2], small: &TileGrid, large: &TileGrid, corner: [usize; 2]| {
        let tile = |level: &TileGrid, x, y| level.contains(Place::new(x, y)).then(|| level.tile(x, y));
        let places = (0..size[0]).flat_map(|x| (0..size[1]).map(move |y| (x, y)));
        let pairs = places.map(|(x, y)| [tile(small, x, y), tile(large, corner[0] + x, corner[1] + y)]);
        let pairs: Vec<_> = pairs.filter(|pair| !skips_empty || *pair != [Some('a'.into()); 2]).collect();
        pairs.iter().filter(|[a, b]| a != b || a.is_none()).count() as f64 / pairs.len().max(1) as f64
    };
    let [small, large] = if fits(first, second) { [first, second] } else { [second, first] };
    if !fits(small, large) {
        return share([small.width().max(large.width()), small.height().max(large.height())], small, large, [0, 0]);
    }
    let corners =
        (0..=large.width() - small.width()).flat_map(|x| (0..=large.height() - small.height()).map(move |y| [x, y]));
    corners.map(|corner| share([small.width(), small.height()], small, large, corner)).fold(1.0, f64::min)
}

#[test]
fn shares_of_tiles_equal_a_plain_count_at_any_sizes() {
    let mut rng = Rng::new(0);
    let of_one_size = |kinds, rng: &mut Rng| Vec::from_iter((0..35).map(|_| random_level([13, 6], kinds, rng)));
    let sizes = [[3, 4], [9, 4], [5, 7], [9, 4], [1, 1], [150, 4], [140, 4], [2, 9]];
    let ragged = sizes.map(|size| random_level(size, 3, &mut rng)).to_vec();
    for levels in [of_one_size(2, &mut rng), of_one_size(9, &mut rng), ragged] {
        assert_all_equal(&distance(Counted::Tiles), &levels, |a, b| plain_hamming(a, b, false));
        assert_all_equal(&distance(Counted::NonEmptyTiles), &levels, |a, b| plain_hamming(a, b, true));
    }
    let caves = Vec::from_iter((0..5).map(|_| TileGrid::from_fn(70, 5, |_, _| rng.chance(0.5))));
    assert_all_equal(&distance(Counted::Tiles), &caves, |a, b| plain_hamming(a, b, false));
}

#[test]
fn edits_equal_the_plain_table() {
    let mut rng = Rng::new(1);
    let widths = [1, 2, 63, 64, 65, 130, 200].into_iter().chain(5..17);
    let levels = Vec::from_iter(widths.map(|width| random_level([width, 2], 2, &mut rng)));
    let columns = |level: &TileGrid| {
        let code = |x, y| level.tile(x, y).as_char().unwrap() as u32;
        Vec::from_iter((0..level.width()).map(|x| 256 * code(x, 0) + code(x, 1)))
    };
    assert_all_equal(&distance(Counted::ColumnEdits), &levels, |a, b| {
        f64::from(edit::table(&columns(a), &columns(b))[a.width()][b.width()]) / a.width().max(b.width()) as f64
    });
    assert_eq!(between(&distance(Counted::ColumnEdits), &level("kitten"), &level("sitting")), 3.0 / 7.0);
}

#[test]
fn mirrored_and_turned_copies_count_only_on_request() {
    let original = level("abc/def");
    let [mirrored, turned, both] = ["cba/fed", "da/eb/fc", "ad/be/cf"].map(level);
    let is_copy = |mirror, turn| {
        let distance = GridDistance { mirror, turn, ..distance(Counted::Tiles) };
        [&mirrored, &turned, &both].map(|copy| between(&distance, copy, &original) == 0.0)
    };
    assert_eq!(is_copy(false, false), [false; 3]);
    assert_eq!(is_copy(true, false), [true, false, false]);
    assert_eq!(is_copy(false, true), [false, true, false]);
    assert_eq!(is_copy(true, true), [true; 3]);
}

#[test]
fn entities_and_upper_floors_count() {
    let with_key = |x| TileGrid::new(4, 1).with_entities(vec![Entity::new(Place::new(x, 0), &["key"])]).unwrap();
    assert_eq!(between(&distance(Counted::Tiles), &with_key(0), &with_key(3)), 0.5);
    let tower = |top| TileGrid::from_floors(vec![level("ab"), level(top)]).unwrap();
    assert_eq!(between(&distance(Counted::Tiles), &tower("cd"), &tower("ce")), 0.25);
}

#[test]
fn marks_lie_on_the_tiles_that_differ_in_a_mirrored_crop() {
    let distance = GridDistance { mirror: true, ..distance(Counted::Tiles) };
    let found = distance.marks(&level("xedc"), &level("abcdefg")).unwrap();
    assert!(found.is_mirrored);
    assert_eq!(found.marks[0].tiles, [[0, 0]]);
    assert_eq!(found.marks[1], Marks { size: [7, 1], tiles: vec![[5, 0]], part: Some([[2, 0], [5, 0]]) });
}
