//! The searches over pushes, against one over every step.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use pcgkit::{Legend, Place, Rng, TileGrid};

use super::Sokoban;
use crate::games::{Game, OutOfBudget, Rules};

fn level(width: usize, text: &str) -> TileGrid {
    let legend = Legend::default()
        .with('#', &["solid"])
        .with('@', &["player"])
        .with('+', &["player", "goal"])
        .with('$', &["box"])
        .with('*', &["box", "goal"])
        .with('.', &["goal"]);
    TileGrid::from_tiles(width, text.chars().map(Into::into).collect(), legend.into()).unwrap()
}

fn random_level(rng: &mut Rng) -> TileGrid {
    let width = 3 + rng.index(3);
    let mut tiles: Vec<char> =
        (0..width * (2 + rng.index(3))).map(|_| if rng.chance(0.12) { '#' } else { ' ' }).collect();
    let mut order: Vec<usize> = (0..tiles.len()).collect();
    rng.shuffle(&mut order);
    let boxes = 1 + rng.index(2);
    // Boxes keep off the corners, or hardly any level could be won.
    order.sort_by_key(|&index| [0, width - 1, tiles.len() - width, tiles.len() - 1].contains(&index));
    for &index in &order[..boxes] {
        tiles[index] = '$';
    }
    tiles[order[boxes]] = '@';
    rng.shuffle(&mut order);
    for &index in &order[..boxes] {
        tiles[index] = match tiles[index] {
            '$' => '*',
            '@' => '+',
            _ => '.',
        };
    }
    level(width, &String::from_iter(tiles))
}

/// The player and the boxes.
type State = (Place, BTreeSet<Place>);

fn places(level: &TileGrid, tiles: &str) -> BTreeSet<Place> {
    let all = (0..level.height()).flat_map(|y| (0..level.width()).map(move |x| Place::new(x, y)));
    all.filter(|place| tiles.contains(level.tile(place.x, place.y).as_char().unwrap())).collect()
}

fn first_state(level: &TileGrid) -> State {
    (*places(level, "@+").first().unwrap(), places(level, "$*"))
}

fn moves(level: &TileGrid, (player, boxes): &State) -> Vec<State> {
    let mut states = Vec::new();
    for (dx, dy) in [(1, 0), (-1, 0), (0, 1), (0, -1)] {
        let on = |place: Place| Place::new(place.x.wrapping_add_signed(dx), place.y.wrapping_add_signed(dy));
        let is_open = |place: Place| level.contains(place) && !level.is_solid(place.x, place.y);
        let to = on(*player);
        let mut later = boxes.clone();
        if is_open(to) && (!later.remove(&to) || (is_open(on(to)) && later.insert(on(to)))) {
            states.push((to, later));
        }
    }
    states
}

/// The fewest moves to every state. No move is made from a state with its boxes on `goals`.
fn explore(level: &TileGrid, goals: &BTreeSet<Place>) -> BTreeMap<State, usize> {
    let mut fewest = BTreeMap::from([(first_state(level), 0)]);
    let mut queue = VecDeque::from([first_state(level)]);
    while let Some(state) = queue.pop_front() {
        for later in moves(level, &state) {
            if state.1 != *goals && !fewest.contains_key(&later) {
                fewest.insert(later.clone(), fewest[&state] + 1);
                queue.push_back(later);
            }
        }
    }
    fewest
}

fn has_dead_state(level: &TileGrid, goals: &BTreeSet<Place>, states: &BTreeMap<State, usize>) -> bool {
    let mut earlier: BTreeMap<State, Vec<&State>> = BTreeMap::new();
    for state in states.keys() {
        for later in moves(level, state) {
            earlier.entry(later).or_default().push(state);
        }
    }
    let mut unvisited: Vec<&State> = states.keys().filter(|(_, boxes)| boxes == goals).collect();
    let mut alive = BTreeSet::new();
    while let Some(state) = unvisited.pop() {
        if alive.insert(state) {
            unvisited.extend(earlier.get(state).into_iter().flatten());
        }
    }
    alive.len() < states.len()
}

#[test]
fn every_answer_equals_the_plain_search_and_every_solution_wins_by_the_rules() {
    let mut outcomes = BTreeMap::new();
    for seed in 0..500 {
        let level = random_level(&mut Rng::new(seed));
        let goals = places(&level, ".*+");
        let states = explore(&level, &goals);
        let fewest = states.iter().filter(|((_, boxes), _)| *boxes == goals).map(|(_, &moves)| moves).min();
        let softlock = fewest.map(|_| has_dead_state(&level, &goals, &states));
        let play = Sokoban.play(&level, &Rules::default());
        assert_eq!((play.playable(), play.solution()), (Ok(fewest.is_some()), Ok(fewest)), "\n{level}");
        assert_eq!(play.softlock(), Ok(softlock), "\n{level}");
        *outcomes.entry(softlock).or_insert(0) += 1;

        let reached: BTreeSet<Place> =
            explore(&level, &BTreeSet::new()).into_keys().map(|(player, _)| player).collect();
        let is_reached = play.reach().unwrap().unwrap();
        assert_eq!(
            play.layout().places((0..is_reached.len()).filter(|&cell| is_reached[cell])),
            Vec::from_iter(reached)
        );

        let Some(fewest) = fewest else { continue };
        let route = play.verdict().unwrap().routes.remove(0);
        let mut state = first_state(&level);
        for &place in &route[1..] {
            state = moves(&level, &state).into_iter().find(|(player, _)| *player == place).unwrap();
        }
        assert!(state.1 == goals && route.len() == fewest + 1, "\n{level}");
    }
    assert!(outcomes.len() == 3 && outcomes.values().all(|&count| count > 10), "{outcomes:?}");
}

#[test]
fn a_verdict_names_its_cause() {
    for (row, reason) in [
        ("@$ .", "it can be won in 2 moves"),
        (" $ .", "the level has 0 players, and needs one"),
        ("@$$.", "the level has 2 boxes and 1 goal"),
        (".@ $", "the box at (3, 0) can never be pushed to a goal"),
        ("@ $ $ .#.", "no box can be pushed to the goal at (8, 0)"),
        (" $.@ ", "no order of pushes brings every box onto a goal"),
    ] {
        assert_eq!(Sokoban.play(&level(row.len(), row), &Rules::default()).verdict().unwrap().reason, reason);
    }
}

#[test]
fn a_search_that_runs_out_has_no_answer() {
    let rules = Rules { budget: 3, ..Rules::default() };
    assert_eq!(Sokoban.play(&level(9, "@$      ."), &rules).playable(), Err(OutOfBudget));
}

#[test]
fn many_boxes_are_solved_without_sharing_out_the_goals() {
    let rows = ["@       ", " $$$$$$$", " ......."].concat();
    assert_eq!(Sokoban.play(&level(8, &rows), &Rules::default()).solution(), Ok(Some(20)));
}
