//! Metrics of a landscape. Those about the land are undefined where there is only sea.

use std::rc::Rc;

use pcgkit::{MetricSpec, Shared, Terrain};

use crate::gauge::{Gauge, weighted_mean};

/// Every metric of a [`Terrain`].
pub fn metrics() -> Vec<Gauge<Terrain>> {
    let amount = |name, definition| MetricSpec::new(name, definition).at_least(0.0);
    let share = |name, definition| amount(name, definition).at_most(1.0);
    vec![
        Gauge::new(share("land", "Share of the map that is not sea."), land_share),
        Gauge::new(amount("height_range", "Metres between the lowest and highest 2% of the land."), height_range),
        Gauge::new(amount("slope", "Mean slope of the land, in degrees.").at_most(90.0), slope),
        Gauge::new(
            amount("ruggedness", "Mean metres between a land cell and the mean of its four neighbours.").on_request(),
            ruggedness,
        ),
        Gauge::new(amount("islands", "Separate pieces of land."), islands),
        Gauge::new(amount("coastline", "Kilometres of shore per square kilometre of land.").on_request(), coastline),
        Gauge::new(share("forest_cover", "Share of the land under forest."), |t, s| cover(t, s, &["forest"])),
        Gauge::new(share("dry_cover", "Share of the land that is desert or steppe."), |t, s| {
            cover(t, s, &["desert", "steppe"])
        }),
        Gauge::new(share("wet_cover", "Share of the land that is marsh, lake or river."), |t, s| {
            cover(t, s, &["marsh", "lake", "river"])
        }),
        Gauge::new(share("rock_cover", "Share of the land that is bare rock."), |t, s| cover(t, s, &["rock"])),
        Gauge::new(share("sand_cover", "Share of the land that is beach or desert.").on_request(), |t, s| {
            cover(t, s, &["beach", "desert"])
        }),
        Gauge::new(
            share("green_cover", "Share of the land that is grassland, marsh or forest.").on_request(),
            |t, s| cover(t, s, &["grassland", "marsh", "forest"]),
        ),
        Gauge::new(share("snow_cover", "Share of the land under snow.").on_request(), |t, s| cover(t, s, &["snow"])),
        Gauge::new(share("marsh_cover", "Share of the land that is marsh.").on_request(), |t, s| {
            cover(t, s, &["marsh"])
        }),
        Gauge::new(share("river_cover", "Share of the land that is river.").on_request(), |t, s| {
            cover(t, s, &["river"])
        }),
        Gauge::new(share("lake_cover", "Share of the land that is lake.").on_request(), |t, s| cover(t, s, &["lake"])),
        Gauge::new(share("fertile_cover", "Share of the land that is open, gentle grassland.").on_request(), |t, s| {
            cover(t, s, &["fertile"])
        }),
    ]
}

/// The cells that are not sea.
struct Land {
    mask: Vec<bool>,
    cells: Vec<usize>,
}

impl Land {
    fn of(terrain: &Terrain, shared: &mut Shared) -> Rc<Self> {
        shared.get_or_compute(|_| {
            let sea = terrain.mask(Terrain::SEA).unwrap_or_else(|| vec![false; terrain.heights().len()]);
            let cells = (0..sea.len()).filter(|&cell| !sea[cell]).collect();
            Self { mask: sea.iter().map(|sea| !sea).collect(), cells }
        })
    }

    fn mean(&self, value: impl Fn(usize) -> f32) -> Option<f64> {
        weighted_mean(self.cells.iter().map(|&cell| (value(cell), 1.0)))
    }
}

/// The cells west, east, north and south. Beyond the map's edge, a cell is its own neighbour.
fn neighbours(terrain: &Terrain, cell: usize) -> [usize; 4] {
    let columns = terrain.columns();
    let x = cell % columns;
    let west = if x > 0 { cell - 1 } else { cell };
    let east = if x + 1 < columns { cell + 1 } else { cell };
    let north = if cell >= columns { cell - columns } else { cell };
    let south = if cell + columns < terrain.heights().len() { cell + columns } else { cell };
    [west, east, north, south]
}

fn land_share(terrain: &Terrain, shared: &mut Shared) -> Option<f64> {
    Some(Land::of(terrain, shared).cells.len() as f64 / terrain.heights().len() as f64)
}

fn cover(terrain: &Terrain, shared: &mut Shared, names: &[&str]) -> Option<f64> {
    let masks: Vec<Vec<bool>> = names.iter().filter_map(|name| terrain.mask(name)).collect();
    Land::of(terrain, shared).mean(|cell| f32::from(masks.iter().any(|mask| mask[cell])))
}

fn height_range(terrain: &Terrain, shared: &mut Shared) -> Option<f64> {
    let mut heights: Vec<f32> = Land::of(terrain, shared).cells.iter().map(|&cell| terrain.heights()[cell]).collect();
    let last = heights.len().checked_sub(1)?;
    let tail = heights.len() / 50;
    let [low, high] = [tail, last - tail].map(|rank| *heights.select_nth_unstable_by(rank, f32::total_cmp).1);
    Some(f64::from(high - low))
}

fn slope(terrain: &Terrain, shared: &mut Shared) -> Option<f64> {
    Land::of(terrain, shared).mean(|cell| {
        let [east, south] = terrain.gradient(cell % terrain.columns(), cell / terrain.columns());
        (east * east + south * south).sqrt().atan().to_degrees()
    })
}

fn ruggedness(terrain: &Terrain, shared: &mut Shared) -> Option<f64> {
    let surface = |cell: usize| terrain.heights()[cell].max(0.0);
    let around = |cell| neighbours(terrain, cell).map(surface).iter().sum::<f32>() / 4.0;
    Land::of(terrain, shared).mean(|cell| (surface(cell) - around(cell)).abs())
}

fn coastline(terrain: &Terrain, shared: &mut Shared) -> Option<f64> {
    let land = Land::of(terrain, shared);
    let shores = land.mean(|cell| neighbours(terrain, cell).iter().filter(|&&next| !land.mask[next]).count() as f32)?;
    Some(shores * 1000.0 / terrain.cell_size())
}

fn islands(terrain: &Terrain, shared: &mut Shared) -> Option<f64> {
    let land = Land::of(terrain, shared);
    let mut unseen = land.mask.clone();
    let mut count = 0.0;
    let mut front = Vec::new();
    for &start in &land.cells {
        if unseen[start] {
            unseen[start] = false;
            count += 1.0;
            front.push(start);
        }
        while let Some(cell) = front.pop() {
            for next in neighbours(terrain, cell) {
                if unseen[next] {
                    unseen[next] = false;
                    front.push(next);
                }
            }
        }
    }
    Some(count)
}

#[cfg(test)]
mod tests {
    use pcgkit::TerrainType;

    use super::*;
    use crate::gauge::assert_readings;

    fn terrain(columns: usize, heights: &[f32], types: &[u8]) -> Terrain {
        let names = ["sea", "desert", "rock"].map(|name| TerrainType::new(name, [0; 3]));
        Terrain::new(columns, 100.0, heights.into(), names.into(), types.into()).unwrap()
    }

    #[test]
    fn two_islands_are_counted_and_measured() {
        let islands = terrain(3, &[10.0, -5.0, 40.0, 20.0, -5.0, -5.0], &[1, 0, 2, 1, 0, 0]);
        let expected = [
            ("land", 0.5),
            ("islands", 2.0),
            ("height_range", 30.0),
            ("coastline", 40.0 / 3.0),
            ("dry_cover", 2.0 / 3.0),
            ("forest_cover", 0.0),
            ("ruggedness", 27.5 / 3.0),
        ];
        assert_readings(&metrics(), &islands, &expected.map(|(name, value)| (name, Some(value))));
    }

    #[test]
    fn a_rise_of_one_in_one_is_45_degrees() {
        assert_readings(&metrics(), &terrain(3, &[0.0, 100.0, 200.0], &[2; 3]), &[("slope", Some(45.0))]);
    }

    #[test]
    fn open_sea_has_no_slope_or_cover() {
        let expected = [("land", Some(0.0)), ("slope", None), ("height_range", None), ("rock_cover", None)];
        assert_readings(&metrics(), &terrain(1, &[-9.0], &[0]), &expected);
    }
}
