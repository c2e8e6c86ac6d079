//! Why a level is won or lost, and the picture that shows it.

use pcgkit::annotations::{LineKind, Mark};
use pcgkit::grid::{Drawing, Tint};
use pcgkit::{Picture, Place, TileGrid};

use super::Rules;
use super::platformer::is_platformer;
use crate::walk::cut_off_places;

/// What a game has to say of one level.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Verdict {
    /// One sentence, without a capital or a full stop.
    pub reason: String,
    /// The tiles of a play that wins, in order, or of several plays if one cannot get all.
    pub routes: Vec<Vec<Place>>,
    /// The same in parts of a tile, for a game whose player moves smoothly.
    pub(super) curve: Vec<[i32; 2]>,
    /// What the route picks up or pushes, in order.
    pub(super) pickups: Vec<Place>,
    /// The way of each box.
    pub(super) pushes: Vec<Vec<Place>>,
    /// Where the player can get in a lost level.
    pub(super) reached: Vec<Place>,
    /// Where the player cannot get in a won level.
    pub(super) cut_off: Vec<Place>,
    /// Where the player must get, and cannot.
    pub(super) out_of_reach: Vec<Place>,
    pub(super) obstacles: Vec<Place>,
    /// Its two ends.
    pub(super) fatal_move: Option<[Place; 2]>,
}

impl Verdict {
    /// A verdict that points nothing out.
    pub fn new(reason: impl Into<String>) -> Self {
        Self { reason: reason.into(), ..Self::default() }
    }

    fn draw(self, drawing: &mut Drawing) {
        drawing.tint(Tint::Reached, self.reached);
        drawing.tint(Tint::CutOff, self.cut_off);
        if self.curve.is_empty() {
            for route in &self.routes {
                drawing.route(route);
            }
        }
        drawing.curve(LineKind::Route, self.curve);
        for push in &self.pushes {
            drawing.line(LineKind::Push, push);
        }
        if let Some(ends) = self.fatal_move {
            drawing.line(LineKind::FatalMove, &ends);
        }
        for (number, place) in (1..).zip(self.pickups) {
            drawing.mark(Mark::Pickup(number), place);
        }
        for place in self.out_of_reach {
            drawing.mark(Mark::OutOfReach, place);
        }
        for place in self.obstacles {
            drawing.mark(Mark::Obstacle, place);
        }
        drawing.explain(self.reason);
    }
}

/// The level with its verdict, or else with the part that is cut off. `path` and `marks` are drawn besides its own.
pub fn picture(level: &TileGrid, rules: &Rules, path: &[Place], marks: &[Place]) -> Picture {
    let mut drawing = Drawing::of(level);
    drawing.add_own(path, marks);
    if let Some(verdict) = rules.verdict(level) {
        verdict.draw(&mut drawing);
    } else if !is_platformer(level) {
        drawing.tint(Tint::CutOff, cut_off_places(level, &rules.movement));
    }
    drawing.finish()
}

/// The tiles of a play that wins, or without a game those of the level's own path. There may be none.
pub fn route(level: &TileGrid, rules: &Rules) -> Option<Vec<Place>> {
    let places = match rules.play(level) {
        Some(play) if play.playable() == Ok(true) => play.verdict().ok()?.routes.concat(),
        Some(_) => Vec::new(),
        None => level.path().into(),
    };
    if places.is_empty() { None } else { Some(places) }
}

/// The open tiles that the player cannot get to, if that is known. Without a game they are those that are cut off.
pub fn unreachable(level: &TileGrid, rules: &Rules) -> Option<Vec<Place>> {
    let Some(play) = rules.play(level) else { return Some(cut_off_places(level, &rules.movement)) };
    let is_reached = play.reach().ok()??;
    let layout = play.layout();
    Some(layout.places(layout.open_cells().filter(|&cell| !is_reached[cell])))
}
