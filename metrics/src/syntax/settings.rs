//! The options of an analysis, read from text in one place for the metrics and the command.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use pcgkit::suggest::hint;
use pcgkit::{Result, bail};

use super::advice::Thresholds;
use super::{LineMap, MAX_NODES, MAX_SIDE};

/// How levels are analysed.
#[derive(Debug, Clone, PartialEq)]
pub struct Settings {
    /// The most steps that depth and integration look, or `None` for the whole piece.
    pub radius: Option<u32>,
    /// The distance between the tiles of the visibility graph.
    pub step: u32,
    /// Which axial map to draw.
    pub lines: LineMap,
    /// The thresholds of the design advice.
    pub thresholds: Thresholds,
}

impl Default for Settings {
    fn default() -> Self {
        Self { radius: None, step: 1, lines: LineMap::All, thresholds: Thresholds::default() }
    }
}

impl Settings {
    /// The name and the explanation of each option that a metric can have.
    pub(super) const OPTIONS: [(&str, &str); 6] = [
        ("radius", "Steps that depth and integration look, or n for all (the default)."),
        ("step", "Look from every Nth tile each way (default 1)."),
        ("lines", "The axial map: all (the default), subsets or minimal."),
        ("spawn_threshold", "Where in the range of connectivity spawn points begin, from 0 to 1 (default 0.85)."),
        ("spawn_size", "The fewest tiles in a spawn point (default 4)."),
        ("axis_threshold", "Where in the range of integration critical axes begin, from 0 to 1 (default 0.98)."),
    ];

    /// Sets one option from what the user typed.
    pub fn set(&mut self, name: &str, value: &str) -> Result<()> {
        let share = || number(value, 0.0..=1.0, "a number");
        match name {
            "radius" if value == "n" => self.radius = None,
            "radius" => self.radius = Some(number(value, 1..=MAX_NODES as u32, "`n` or a whole number")?),
            "step" => self.step = number(value, 1..=MAX_SIDE as u32, "a whole number")?,
            "lines" => match LineMap::ALL.into_iter().find(|map| map.name() == value) {
                Some(map) => self.lines = map,
                None => bail!("unknown axial map `{value}`{}", hint(value, LineMap::ALL.map(LineMap::name))),
            },
            "spawn_threshold" => self.thresholds.spawn = share()?,
            "spawn_size" => self.thresholds.spawn_size = number(value, 1..=MAX_NODES, "a whole number")?,
            "axis_threshold" => self.thresholds.axis = share()?,
            "tutorial_share" => self.thresholds.tutorial = share()?,
            _ => bail!("unknown Space Syntax option `{name}`"),
        }
        Ok(())
    }
}

fn number<T: FromStr + PartialOrd + Display>(text: &str, range: RangeInclusive<T>, kind: &str) -> Result<T> {
    match text.trim().parse() {
        Ok(number) if range.contains(&number) => Ok(number),
        _ => bail!("`{text}` is not {kind} from {} to {}", range.start(), range.end()),
    }
}
