//! Axial maps: the long lines of sight through a level, and which of them meet.

mod corners;
mod guards;
mod index;
mod line;
mod orientation;
mod reduce;
mod wedges;

use pcgkit::words::thousands;
use pcgkit::{Error, Result, bail};

use self::corners::Corner;
use self::index::Index;
pub use self::line::Line;
use super::floor::Floor;
use super::graph::{Graph, MAX_NODES};
use super::workers::Workers;

/// Which lines an axial map keeps.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum LineMap {
    /// Every line through two corners.
    #[default]
    All,
    /// Without the lines whose neighbours all meet one of them.
    Subsets,
    /// The fewest lines that keep every corner in view and every island ringed.
    Minimal,
}

impl LineMap {
    pub(super) const ALL: [Self; 3] = [Self::All, Self::Subsets, Self::Minimal];

    /// What users call it.
    #[doc(hidden)]
    pub fn name(self) -> &'static str {
        match self {
            Self::All => "all",
            Self::Subsets => "subsets",
            Self::Minimal => "minimal",
        }
    }
}

/// The lines of a level.
#[derive(Debug)]
pub struct Axial {
    /// The line of each node.
    pub lines: Vec<Line>,
    /// Which lines share a point.
    pub graph: Graph,
}

impl Axial {
    /// Draws the lines, unless there are too many.
    pub fn new(floor: &Floor, map: LineMap, workers: Workers) -> Result<Self> {
        let mut lines = Vec::new();
        let mut sights = Vec::new();
        corners::each_sight(floor, |upper, lower| {
            if let Some(line) = line_through(floor, upper, lower) {
                lines.push(line);
            }
            if map != LineMap::All {
                sights.push([*upper, *lower]);
            }
            lines.len() <= MAX_NODES
        });
        if lines.len() > MAX_NODES {
            bail!("over {} pairs of corners give an axial line, which is the limit", thousands(MAX_NODES));
        }
        lines.sort_unstable_by_key(|line| line.ends);
        lines.dedup_by_key(|line| line.ends);
        index::arrange(&mut lines);
        if map != LineMap::All {
            lines = reduce::reduce(floor, &sights, &lines, map, workers)?;
        }
        let index = Index::new(&lines);
        let all = index::all(lines.len());
        let graph = Graph::build(lines.len(), workers, |(): &mut (), node, row| {
            for (index, word) in index.meeting(&lines[node], &all) {
                row.add_word(index, word);
            }
        });
        Ok(Self { graph: graph.ok_or_else(|| too_dense(lines.len()))?, lines })
    }
}

/// The line through two corners in sight, unless it meets either head-on. It stops at an inner corner,
/// and goes on past an outer one.
fn line_through(floor: &Floor, upper: &Corner, lower: &Corner) -> Option<Line> {
    let down = upper.offset_to(lower);
    if upper.is_head_on(down.map(|part| -part)) || lower.is_head_on(down) {
        return None;
    }
    let mut line = Line::between(upper, lower);
    let [upper_end, lower_end] = &mut line.ends;
    if upper.is_outer {
        *upper_end = line::extend(floor, upper.at, line.direction.map(|part| -part));
    }
    if lower.is_outer {
        *lower_end = line::extend(floor, lower.at, line.direction);
    }
    Some(line)
}

fn too_dense(lines: usize) -> Error {
    Error::new(format_args!("the {} axial lines cross too often to fit in memory", thousands(lines)))
}
