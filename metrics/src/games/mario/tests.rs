use pcgkit::{Legend, TileGrid};

use super::Mario;
use super::course::Course;
use super::movement::{Body, Buttons};
use crate::games::{Game, OutOfBudget, Rules};
use crate::walk::Layout;

fn level(rows: &[String]) -> TileGrid {
    let mut legend = Legend::default().with('X', &["solid"]).with('%', &["platform"]).with('1', &["hidden"]);
    legend = legend.with('M', &["start"]).with('F', &["finish"]).with('g', &["enemy"]).with('y', &["enemy"]);
    TileGrid::from_tiles(rows[0].len(), rows.concat().chars().map(Into::into).collect(), legend.into()).unwrap()
}

/// 14 columns of ground, a gap, and 14 columns that are `rise` higher, with these tiles put in.
fn course(gap: usize, rise: usize, tiles: &[(usize, usize, char)]) -> TileGrid {
    let tile = |x: usize, y: usize| {
        let is_ground = if x < 14 { y >= 14 } else { x >= 14 + gap && y + rise >= 14 };
        let given = tiles.iter().chain(&[(1, 13, 'M')]).find(|&&(at_x, at_y, _)| (at_x, at_y) == (x, y));
        given.map_or(if is_ground { 'X' } else { '-' }, |&(.., tile)| tile)
    };
    level(&Vec::from_iter((0..16).map(|y| (0..28 + gap).map(|x| tile(x, y)).collect())))
}

fn is_playable(level: &TileGrid) -> bool {
    Mario.play(level, &Rules::default()).playable().unwrap()
}

/// Pressing right, run and then jump in the Framework's own engine gives these places.
#[test]
fn a_running_jump_is_the_engines() {
    let flat = course(0, 0, &[]);
    let course = Course::new(&flat, &Layout::new(&flat, &Default::default()), 0.0);
    let mut body = Body::at_start(&course);
    let mut places = Vec::new();
    for frame in 0..30 {
        body.advance(Buttons { direction: 1, jump: frame >= 10 }, &course);
        places.push([body.x, body.y]);
    }
    for (frame, expected) in [
        (9, [72.35, 223.00]),
        (10, [80.23, 209.70]),
        (17, [142.93, 156.50]),
        (23, [202.94, 199.20]),
        (29, [265.68, 223.00]),
    ] {
        let is_near = places[frame].iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 0.01);
        assert!(is_near, "frame {frame}: {:?}", places[frame]);
    }
}

/// The engine allows both, with under two pixels to spare, though its agent makes neither.
#[test]
fn only_a_margin_of_0_allows_a_perfect_jump() {
    let mut perfect = Rules::default();
    perfect.set_option("margin", "0").unwrap();
    for level in [course(11, 0, &[]), course(7, 4, &[])] {
        assert_eq!((is_playable(&level), Mario.play(&level, &perfect).playable()), (false, Ok(true)));
    }
    assert_eq!(Mario.play(&course(12, 0, &[]), &perfect).playable(), Ok(false));
}

#[test]
fn a_goomba_over_a_pit_gives_a_new_jump_and_a_spiky_does_not() {
    assert_eq!(['g', 'y', '-'].map(|tile| is_playable(&course(15, 0, &[(21, 13, tile)]))), [true, false, false]);
}

#[test]
fn a_platform_and_a_hidden_block_are_steps_up_a_wall() {
    assert_eq!(['%', '1', '-'].map(|tile| is_playable(&course(0, 7, &[(12, 10, tile)]))), [true, true, false]);
}

#[test]
fn without_a_start_he_begins_on_the_lowest_floor_and_a_finish_ends_the_level() {
    let shut_in = ["----", "XX--", "-X--", "XXXX"].map(String::from);
    assert!(!is_playable(&level(&shut_in)));
    assert!(is_playable(&course(14, 0, &[(10, 13, 'F')])));
}

#[test]
fn a_verdict_names_the_obstacle() {
    let reason = |level: TileGrid| Mario.play(&level, &Rules::default()).verdict().unwrap().reason;
    assert_eq!(reason(course(12, 0, &[])), "Mario can stand no farther than at (13, 13); next comes a gap of 12");
    assert_eq!(reason(course(0, 5, &[])), "Mario can stand no farther than at (13, 13); next comes a wall 5 high");
}

#[test]
fn a_search_that_runs_out_has_no_answer() {
    let mut rules = Rules::default();
    rules.set_option("budget", "100").unwrap();
    assert_eq!(Mario.play(&course(12, 0, &[]), &rules).playable(), Err(OutOfBudget));
}
