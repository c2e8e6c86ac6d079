//! Metrics of a height map. Those about the land are undefined where there is only sea.

mod slope;

use pcgkit::{HeightMap, Metric, MetricSpec, Result, Shared, Subject, bail_about};

use crate::relief::Land;

/// What heights do not say of themselves.
#[derive(Debug, Clone, Copy, Default)]
pub struct Survey {
    /// All up to this height is sea.
    pub sea: f32,
    /// The width of a cell, in place of the map's own.
    pub cell_size: Option<f64>,
}

impl Survey {
    pub(crate) fn declare(spec: MetricSpec) -> MetricSpec {
        spec.option("sea", "In a height map, all up to this height is sea (default 0).")
            .option("cell", "The width of a height map's cell, in the unit of its heights (default: its file's, or 1).")
    }

    pub(crate) fn set_option(&mut self, name: &str, value: &str) -> Result<()> {
        let subject = Subject::MetricOption(name.into());
        match (name, value.trim().parse::<f64>()) {
            ("sea", Ok(height)) if (height as f32).is_finite() => self.sea = height as f32,
            ("sea", _) => bail_about!(subject, "`sea` is a height"),
            (_, Ok(size)) if (1e-12..=1e12).contains(&size) => self.cell_size = Some(size),
            _ => bail_about!(subject, "`cell` is a width above 0"),
        }
        Ok(())
    }

    fn cell_size_of(self, map: &HeightMap) -> f64 {
        self.cell_size.unwrap_or(map.cell_size())
    }
}

/// One metric of a [`HeightMap`].
#[derive(Debug, Clone)]
pub struct HeightMetric {
    spec: MetricSpec,
    survey: Survey,
    read: fn(&HeightMap, &Land, Survey) -> Option<f64>,
}

/// Every metric of a [`HeightMap`].
pub fn metrics() -> Vec<HeightMetric> {
    let amount = |name, definition| MetricSpec::new(name, definition).at_least(0.0);
    let metric = |spec, read| HeightMetric { spec: Survey::declare(spec), survey: Survey::default(), read };
    vec![
        metric(amount("land", "Share of the map that is above the sea.").at_most(1.0), |map, land, _| {
            crate::share(land.count, map.heights().iter().filter(|height| !height.is_nan()).count())
        }),
        metric(amount("height_range", "Height between the lowest and highest 2% of the land."), |map, land, _| {
            land.height_range(map.heights())
        }),
        metric(amount("slope", "Mean slope of the land, in degrees.").at_most(90.0), |map, _, survey| {
            slope::mean_slope(map, survey.sea, survey.cell_size_of(map) as f32)
        }),
        metric(
            amount("ruggedness", "Mean height between a land cell and the mean of its four neighbours."),
            |map, land, survey| land.ruggedness(map.heights(), survey.sea),
        ),
        metric(amount("islands", "Separate pieces of land."), |_, land, _| Some(land.islands() as f64)),
        metric(
            amount("coastline", "Kilometres of shore per square kilometre of land, if the unit is the metre.")
                .on_request(),
            |map, land, survey| land.coastline(map.heights(), survey.cell_size_of(map)),
        ),
        metric(
            MetricSpec::new("mean_height", "Mean height of all cells, under the sea too.").on_request(),
            |map, _, _| {
                crate::gauge::weighted_mean(
                    map.heights().iter().filter(|height| !height.is_nan()).map(|&height| (height, 1.0)),
                )
            },
        ),
    ]
}

impl Metric for HeightMetric {
    type Input = HeightMap;

    fn spec(&self) -> MetricSpec {
        self.spec.clone()
    }

    fn measure(&self, map: &HeightMap, shared: &mut Shared) -> Result<Option<f64>> {
        let above_sea = || map.heights().iter().map(|&height| height > self.survey.sea).collect();
        let land = shared.get_or_compute(|_| Land::new(map.columns(), above_sea()));
        Ok((self.read)(map, &land, self.survey))
    }

    fn set_option(&mut self, name: &str, value: &str) -> Result<()> {
        self.survey.set_option(name, value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn value(name: &str, options: &[(&str, &str)], map: &HeightMap) -> Option<f64> {
        let mut metric = metrics().into_iter().find(|metric| metric.spec.name == name).unwrap();
        for (option, text) in options {
            metric.set_option(option, text).unwrap();
        }
        metric.measure(map, &mut Shared::default()).unwrap().map(|value| (value * 1e3).round() / 1e3)
    }

    #[test]
    fn the_sea_and_the_cell_are_options() {
        let ramp = HeightMap::new(4, vec![-1.0, 0.0, 1.0, 2.0]).unwrap();
        assert_eq!([value("land", &[], &ramp), value("land", &[("sea", "-0.5")], &ramp)], [Some(0.5), Some(0.75)]);
        assert_eq!([value("slope", &[], &ramp), value("slope", &[("cell", "2")], &ramp)], [Some(45.0), Some(26.565)]);
        assert_eq!(
            [value("islands", &[("sea", "2")], &ramp), value("slope", &[("sea", "2")], &ramp)],
            [Some(0.0), None]
        );
    }

    #[test]
    fn a_cell_without_data_is_neither_land_nor_sea() {
        let map = HeightMap::new(5, vec![1.0, 2.0, f32::NAN, 4.0, 5.0]).unwrap();
        let found =
            ["land", "slope", "islands", "coastline", "ruggedness", "mean_height"].map(|name| value(name, &[], &map));
        assert_eq!(found, [1.0, 45.0, 2.0, 0.0, 0.25, 3.0].map(Some));
    }
}
