//! Where two levels differ, for a picture of the pair.

use pcgkit::TileGrid;

use super::coded::{Coded, columns_as_symbols};
use super::{Counted, GridDistance, edit, sliding};

/// The table of edits between wider levels would be too large.
const WIDEST: usize = 4096;

/// What to point out in one level, by column and row.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Marks {
    /// Its width and height.
    pub size: [usize; 2],
    /// The tiles that differ.
    pub tiles: Vec<[usize; 2]>,
    /// Two opposite corners of the part that was compared, if that is not the whole.
    pub part: Option<[[usize; 2]; 2]>,
}

/// Where two levels differ when they are most alike.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct PairMarks {
    /// Those of each.
    pub marks: [Marks; 2],
    /// Whether the first had to be mirrored for that.
    pub is_mirrored: bool,
    /// Whether it had to be turned.
    pub is_turned: bool,
}

impl GridDistance {
    /// Levels of several floors have none.
    pub fn marks(&self, first: &TileGrid, second: &TileGrid) -> Option<PairMarks> {
        let is_drawable = |level: &TileGrid| level.floor_count() == 1 && level.width().max(level.height()) <= WIDEST;
        if !is_drawable(first) || !is_drawable(second) {
            return None;
        }
        let coded = self.coded(&[first, second]).ok()?;
        let in_pose = |pose| {
            let pair = [coded[0].posed(pose), coded[1].clone()];
            let (distance, marks) = match self.counted {
                Counted::ColumnEdits => edited_columns(&pair),
                counted => differing_tiles(&pair, counted == Counted::NonEmptyTiles),
            };
            (distance, pose, marks)
        };
        let (_, pose, mut marks) = self.poses().into_iter().map(in_pose).min_by(|(a, ..), (b, ..)| a.total_cmp(b))?;
        let own = &mut marks[0];
        own.size = coded[0].size();
        for place in own.tiles.iter_mut().chain(own.part.iter_mut().flatten()) {
            *place = pose.origin_of(*place, own.size);
        }
        Some(PairMarks { marks, is_mirrored: pose.is_mirrored, is_turned: pose.quarters > 0 })
    }
}

fn differing_tiles(pair: &[Coded; 2], skips_empty: bool) -> (f64, [Marks; 2]) {
    let fit = sliding::fit(&pair[0], &pair[1], skips_empty);
    let shared = [pair[0].width.min(pair[1].width), pair[0].height.min(pair[1].height)];
    let place = |side: usize, [x, y]: [usize; 2]| [fit.corners[side][0] + x, fit.corners[side][1] + y];
    let all = (0..shared[0]).flat_map(|x| (0..shared[1]).map(move |y| [x, y]));
    let differing: Vec<[usize; 2]> = all.filter(|&at| pair[0].at(place(0, at)) != pair[1].at(place(1, at))).collect();
    let marks = |side: usize| {
        let corners = [fit.corners[side], place(side, shared.map(|length| length.saturating_sub(1)))];
        Marks {
            size: pair[side].size(),
            tiles: differing.iter().map(|&at| place(side, at)).collect(),
            part: if pair[side].size() == shared { None } else { Some(corners) },
        }
    };
    (fit.distance, [0, 1].map(marks))
}

/// Marks the whole of each column that has no equal in the best alignment.
fn edited_columns(pair: &[Coded; 2]) -> (f64, [Marks; 2]) {
    let symbols = columns_as_symbols(pair);
    let table = edit::table(&symbols[0], &symbols[1]);
    let mut is_kept = pair.each_ref().map(|grid| vec![false; grid.width]);
    let [mut own, mut other] = [pair[0].width, pair[1].width];
    let distance = f64::from(table[own][other]) / own.max(other).max(1) as f64;
    while own > 0 && other > 0 {
        let is_equal = symbols[0][own - 1] == symbols[1][other - 1];
        if table[own][other] == table[own - 1][other - 1] + u32::from(!is_equal) {
            own -= 1;
            other -= 1;
            is_kept[0][own] = is_equal;
            is_kept[1][other] = is_equal;
        } else if table[own][other] == table[own - 1][other] + 1 {
            own -= 1;
        } else {
            other -= 1;
        }
    }
    let marks = |side: usize| {
        let edited = (0..pair[side].width).filter(|&x| !is_kept[side][x]);
        let tiles = edited.flat_map(|x| (0..pair[side].height).map(move |y| [x, y])).collect();
        Marks { size: pair[side].size(), tiles, part: None }
    };
    (distance, [0, 1].map(marks))
}
