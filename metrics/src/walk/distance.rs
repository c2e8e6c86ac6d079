//! How far it is from one tag to another.

use pcgkit::{Metric, MetricSpec, Place, Result, Shared, TileGrid};

use super::roles::SOLID;
use super::{Layout, Movement, UNREACHED};

/// The metrics `walk:FROM:TO` and `walk:FROM:TO:farthest`.
#[derive(Debug, Clone)]
pub struct WalkLength {
    name: String,
    from: String,
    to: String,
    pub(crate) is_to_farthest: bool,
    movement: Movement,
}

impl WalkLength {
    /// The metric of this name, if it has that form.
    pub fn named(name: &str) -> Option<Self> {
        let parts: Vec<&str> = name.strip_prefix("walk:")?.split(':').collect();
        let (from, to, is_to_farthest) = match parts[..] {
            [from, to] => (from, to, false),
            [from, to, "farthest"] => (from, to, true),
            _ => return None,
        };
        if from.is_empty() || to.is_empty() {
            return None;
        }
        let movement = Movement::default();
        Some(Self { name: name.into(), from: from.to_lowercase(), to: to.to_lowercase(), is_to_farthest, movement })
    }

    /// The two tags.
    pub fn tags(&self) -> [&str; 2] {
        [&self.from, &self.to]
    }
}

impl Metric for WalkLength {
    type Input = TileGrid;

    fn spec(&self) -> MetricSpec {
        let which = if self.is_to_farthest { "farthest" } else { "nearest" };
        let definition =
            format!("Steps from the first tile tagged `{}` to the {which} tagged `{}`.", self.from, self.to);
        Movement::declare(MetricSpec::new(&self.name, definition).at_least(0.0).on_request())
    }

    fn measure(&self, level: &TileGrid, shared: &mut Shared) -> Result<Option<f64>> {
        let layout = shared.get_or_compute(|_| Layout::new(level, &self.movement));
        let Some(from) = places_tagged(level, &self.from).next().map(|place| layout.cell(place)) else {
            return Ok(None);
        };
        if layout.is(from, SOLID) {
            return Ok(None);
        }
        let distances = layout.distances(from, |_| false);
        let to_targets: Vec<u32> = places_tagged(level, &self.to).map(|place| distances[layout.cell(place)]).collect();
        let reached = to_targets.iter().copied().filter(|&distance| distance != UNREACHED);
        let steps = if self.is_to_farthest { reached.max() } else { reached.min() };
        if self.is_to_farthest && steps.is_some() && to_targets.contains(&UNREACHED) {
            shared.warn(format!("no walk leads to one of the tiles tagged `{}`, so it is left out", self.to));
        }
        Ok(steps.map(f64::from))
    }

    fn set_option(&mut self, name: &str, value: &str) -> Result<()> {
        self.movement.set_option(name, value)
    }
}

/// In reading order, floor by floor.
fn places_tagged(level: &TileGrid, tag: &str) -> impl Iterator<Item = Place> {
    level.floors_tagged(tag).into_iter().enumerate().flat_map(|(floor, bits)| {
        let width = bits.width();
        let places = (0..bits.area()).map(move |index| Place { floor, y: index / width, x: index % width });
        places.filter(move |place| bits.get(place.x, place.y))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::walk::testing::level;

    fn steps(name: &str, options: &[(&str, &str)], rows: &[&str]) -> Option<f64> {
        let mut metric = WalkLength::named(name).unwrap();
        for (option, value) in options {
            metric.set_option(option, value).unwrap();
        }
        metric.measure(&level(rows), &mut Shared::default()).unwrap()
    }

    #[test]
    fn a_walk_passes_locks_and_heeds_moves_and_blocked_tags() {
        let rows = ["SL.k", "#~#.", "k..."];
        assert_eq!(steps("walk:start:key", &[], &rows), Some(3.0));
        assert_eq!(steps("walk:start:key:farthest", &[], &rows), Some(4.0));
        assert_eq!(steps("walk:start:key:farthest", &[("blocked", "lava")], &rows), Some(8.0));
        assert_eq!(steps("walk:start:key", &[("moves", "8")], &rows), Some(2.0));
        assert_eq!(steps("walk:start:key", &[("moves", "8-no-corners")], &rows), Some(3.0));
        assert_eq!(steps("walk:start:key", &[("blocked", "lock")], &rows), None);
        assert_eq!(steps("walk:start:exit", &[], &rows), None);
    }
}
