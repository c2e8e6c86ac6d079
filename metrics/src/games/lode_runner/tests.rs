use pcgkit::{Legend, TileGrid};

use super::LodeRunner;
use crate::games::{Game, Rules};

fn reason(rows: &[&str]) -> String {
    let legend = Legend::default()
        .with('B', &["solid"])
        .with('b', &["solid", "diggable"])
        .with('#', &["ladder"])
        .with('-', &["rope"])
        .with('G', &["gold"])
        .with('M', &["spawn"]);
    let tiles = rows.concat().chars().map(Into::into).collect();
    let level = TileGrid::from_tiles(rows[0].len(), tiles, legend.into()).unwrap();
    LodeRunner.play(&level, &Rules::default()).verdict().unwrap().reason
}

#[test]
fn the_player_climbs_hangs_and_digs_but_does_not_jump() {
    let won = "the only piece of gold can be reached";
    assert_eq!(reason(&[".--G", "#..B", "#M.B"]), won);
    assert_eq!(reason(&["...G", "#..B", "#M.B"]), "the gold at (3, 0) cannot be reached");
    assert_eq!(reason(&["M.", "bb", "BG"]), won);
    assert_eq!(reason(&["M.", "bB", "BG"]), "the gold at (1, 2) cannot be reached");
    assert_eq!(reason(&["M#", "Bb", "BG"]), "the gold at (1, 2) cannot be reached");
}

#[test]
fn gold_in_two_pits_takes_two_runs() {
    assert_eq!(reason(&[".M.", "GBG"]), "all 2 pieces of gold can be reached, though the route shown takes 2 runs");
    assert_eq!(reason(&[".M.G", "GBBB"]), "all 2 pieces of gold can be reached");
}
