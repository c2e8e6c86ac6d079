//! The searches over zones and things, against one over every tile and every set of things.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use pcgkit::{Place, Rng, TileGrid};

use super::Dungeon;
use crate::games::{Game, OutOfBudget, Rules};
use crate::walk::Movement;
use crate::walk::testing::{is_open, level, plain_moves, random_level, random_movement, tags_at};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct State {
    place: Place,
    keys: usize,
    /// The tiles whose keys and required things have been picked up.
    taken: BTreeSet<Place>,
    opened: BTreeSet<Place>,
}

struct PlainGame<'a> {
    level: &'a TileGrid,
    movement: &'a Movement,
    tags: BTreeMap<Place, Vec<&'a str>>,
}

impl<'a> PlainGame<'a> {
    fn new(level: &'a TileGrid, movement: &'a Movement) -> Self {
        let mut tags = BTreeMap::new();
        for (floor, grid) in level.floors().enumerate() {
            for index in 0..grid.width() * grid.height() {
                let place = Place { floor, y: index / grid.width(), x: index % grid.width() };
                tags.insert(place, tags_at(level, place));
            }
        }
        Self { level, movement, tags }
    }

    fn places_tagged(&self, tag: &str) -> Vec<Place> {
        self.tags.iter().filter(|(_, tags)| tags.contains(&tag)).map(|(&place, _)| place).collect()
    }

    fn first_state(&self) -> State {
        let place = self.places_tagged("start")[0];
        self.pick_up(State { place, keys: 0, taken: BTreeSet::new(), opened: BTreeSet::new() })
    }

    fn pick_up(&self, mut state: State) -> State {
        let tags = &self.tags[&state.place];
        if tags.iter().any(|tag| ["key", "key.red", "required"].contains(tag)) && state.taken.insert(state.place) {
            state.keys += tags.iter().filter(|&&tag| tag == "key").count();
        }
        state
    }

    fn step(&self, state: &State, to: Place) -> Option<State> {
        let mut later = State { place: to, ..state.clone() };
        if self.tags[&to].contains(&"lock.red")
            && !state.taken.iter().any(|place| self.tags[place].contains(&"key.red"))
        {
            return None;
        }
        if self.tags[&to].contains(&"lock") && later.opened.insert(to) {
            later.keys = later.keys.checked_sub(1)?;
        }
        Some(self.pick_up(later))
    }

    fn is_won(&self, state: &State) -> bool {
        self.tags[&state.place].contains(&"exit")
            && self.places_tagged("required").iter().all(|place| state.taken.contains(place))
    }

    /// Every state with its fewest moves and the states that follow it.
    fn explore(&self, ends_at_win: bool) -> BTreeMap<State, (usize, Vec<State>)> {
        let mut states = BTreeMap::new();
        let mut queue = VecDeque::from([(self.first_state(), 0)]);
        while let Some((state, moves)) = queue.pop_front() {
            if states.contains_key(&state) {
                continue;
            }
            let mut next = Vec::new();
            if !(ends_at_win && self.is_won(&state)) {
                next.extend(
                    plain_moves(self.level, self.movement, state.place).iter().filter_map(|&to| self.step(&state, to)),
                );
            }
            queue.extend(next.iter().map(|later| (later.clone(), moves + 1)));
            states.insert(state, (moves, next));
        }
        states
    }

    fn solution_and_softlock(&self) -> Option<(usize, bool)> {
        let states = self.explore(true);
        let mut alive: BTreeSet<&State> = states.keys().filter(|state| self.is_won(state)).collect();
        let solution = alive.iter().map(|&state| states[state].0).min()?;
        loop {
            let count = alive.len();
            for (state, (_, next)) in &states {
                if next.iter().any(|later| alive.contains(later)) {
                    alive.insert(state);
                }
            }
            if alive.len() == count {
                return Some((solution, count < states.len()));
            }
        }
    }
}

#[test]
fn every_answer_equals_the_plain_search_and_every_route_wins_by_the_rules() {
    let mut outcomes = BTreeMap::new();
    for seed in 0..1200 {
        let mut rng = Rng::new(seed);
        let level = random_level(&mut rng);
        let rules = Rules { movement: random_movement(&mut rng), ..Rules::default() };
        let plain = PlainGame::new(&level, &rules.movement);
        let play = Dungeon.play(&level, &rules);
        let expected = plain.solution_and_softlock();
        assert_eq!(play.playable(), Ok(expected.is_some()), "seed {seed}");
        assert_eq!(play.solution(), Ok(expected.map(|(moves, _)| moves)), "seed {seed}");
        assert_eq!(play.softlock(), Ok(expected.map(|(_, softlock)| softlock)), "seed {seed}");
        *outcomes.entry(expected.map(|(_, softlock)| softlock)).or_insert(0) += 1;

        let mut reached: BTreeSet<Place> = plain.explore(false).into_keys().map(|state| state.place).collect();
        reached.retain(|&place| is_open(&level, &rules.movement, place));
        let is_reached = play.reach().unwrap().unwrap();
        let found = play.layout().places((0..is_reached.len()).filter(|&cell| is_reached[cell]));
        assert_eq!(found, Vec::from_iter(reached), "seed {seed}");

        let verdict = play.verdict().unwrap();
        let Some((moves, softlock)) = expected else { continue };
        let mut state = plain.first_state();
        for step in verdict.routes[0].windows(2) {
            assert!(plain_moves(&level, &rules.movement, state.place).contains(&step[1]), "seed {seed}");
            state = plain.step(&state, step[1]).unwrap();
        }
        assert!(plain.is_won(&state) && verdict.routes[0].len() == moves + 1, "seed {seed}");
        assert_eq!(verdict.fatal_move.is_some(), softlock);
    }
    assert!(outcomes.len() == 3 && outcomes.values().all(|&count| count > 40), "{outcomes:?}");
}

#[test]
fn a_verdict_names_its_cause() {
    for (row, reason) in [
        ("kS.L.L.E", "the exit is behind the lock at (5, 0); 1 key can be reached and 2 are needed"),
        ("S.LkE", "the exit is behind the lock at (2, 0); no key can be reached and 1 is needed"),
        ("S.RrE", "the exit is behind the lock.red at (2, 0); the key.red at (3, 0) cannot be reached"),
        ("SRE", "the exit is behind the lock.red at (1, 0); the level has no key.red"),
        ("S#E", "the exit at (2, 0) is cut off from the start"),
        ("SE#g", "a required tile at (3, 0) is cut off from the start"),
        ("gLkSLE", "the exit and every required tile can be reached, but not all in one play"),
        ("S.", "the level has no exit"),
        (".E", "the level has no start"),
        ("kSLE", "it can be won in 4 moves"),
        ("oLkSLE", "it can be won in 4 moves, but opening the lock at (1, 0) first can leave no way to win"),
    ] {
        assert_eq!(Dungeon.play(&level(&[row]), &Rules::default()).verdict().unwrap().reason, reason);
    }
}

#[test]
fn a_blocked_tile_in_the_way_is_named() {
    let mut rules = Rules::default();
    rules.set_option("blocked", "lava").unwrap();
    let reason = |rows: &[&str]| Dungeon.play(&level(rows), &rules).verdict().unwrap().reason;
    assert_eq!(reason(&["S~.~E", "...##"]), "the exit at (4, 0) is behind the blocked tile at (3, 0)");
    assert_eq!(reason(&["S~#E"]), "the exit at (3, 0) is cut off from the start");
}

#[test]
fn the_fewest_moves_through_many_required_tiles_equal_the_plain_search() {
    let mut playable = 0;
    for seed in 0..12 {
        let mut rng = Rng::new(seed);
        let mut tiles: Vec<char> = "SEkLgggggggg#####.............".chars().collect();
        rng.shuffle(&mut tiles);
        let rows: Vec<String> = tiles.chunks(6).map(String::from_iter).collect();
        let level = level(&Vec::from_iter(rows.iter().map(String::as_str)));
        let rules = Rules::default();
        let plain = PlainGame::new(&level, &rules.movement);
        let wins = plain.explore(true).into_iter().filter(|(state, _)| plain.is_won(state));
        let expected = wins.map(|(_, (moves, _))| moves).min();
        assert_eq!(Dungeon.play(&level, &rules).solution(), Ok(expected), "seed {seed}");
        playable += usize::from(expected.is_some());
    }
    assert!(playable >= 8);
}

#[test]
fn a_search_that_runs_out_has_no_answer() {
    let rules = Rules { budget: 2, ..Rules::default() };
    assert_eq!(Dungeon.play(&level(&["oLkkS.LL.LE"]), &rules).playable(), Err(OutOfBudget));
}
