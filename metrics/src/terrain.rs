//! Metrics of a landscape. Those about the land are undefined where there is only sea.

use std::rc::Rc;

use pcgkit::{MetricSpec, Shared, Terrain};

use crate::gauge::Gauge;
use crate::relief::Land;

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

fn land(terrain: &Terrain, shared: &mut Shared) -> Rc<Land> {
    shared.get_or_compute(|_| {
        let sea = terrain.mask(Terrain::SEA).unwrap_or_else(|| vec![false; terrain.heights().len()]);
        Land::new(terrain.columns(), sea.iter().map(|sea| !sea).collect())
    })
}

fn land_share(terrain: &Terrain, shared: &mut Shared) -> Option<f64> {
    Some(land(terrain, shared).count as f64 / terrain.heights().len() as f64)
}

fn cover(terrain: &Terrain, shared: &mut Shared, names: &[&str]) -> Option<f64> {
    let mut is_covered = vec![false; terrain.heights().len()];
    for mask in names.iter().filter_map(|name| terrain.mask(name)) {
        for (is_covered, is_in_mask) in is_covered.iter_mut().zip(mask) {
            *is_covered |= is_in_mask;
        }
    }
    land(terrain, shared).share(&is_covered)
}

fn height_range(terrain: &Terrain, shared: &mut Shared) -> Option<f64> {
    land(terrain, shared).height_range(terrain.heights())
}

fn slope(terrain: &Terrain, shared: &mut Shared) -> Option<f64> {
    let slopes = terrain.slopes();
    land(terrain, shared).mean(|cell| slopes[cell].atan().to_degrees())
}

fn ruggedness(terrain: &Terrain, shared: &mut Shared) -> Option<f64> {
    land(terrain, shared).ruggedness(terrain.heights(), 0.0)
}

fn coastline(terrain: &Terrain, shared: &mut Shared) -> Option<f64> {
    land(terrain, shared).coastline(terrain.heights(), terrain.cell_size())
}

fn islands(terrain: &Terrain, shared: &mut Shared) -> Option<f64> {
    Some(land(terrain, shared).islands() as f64)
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
