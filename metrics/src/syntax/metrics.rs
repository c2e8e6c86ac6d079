//! The ten Space Syntax metrics. They share each graph and each search, and make only those they need.

use std::rc::Rc;

use pcgkit::{Metric, MetricSpec, Result, Shared, Subject, TileGrid};

use super::workers::Workers;
use super::{Axial, Depths, Floor, Settings, Visibility, advice};

/// One of the Space Syntax metrics.
#[derive(Debug, Clone)]
pub struct SyntaxMetric {
    definition: &'static Definition,
    settings: Settings,
}

#[derive(Debug)]
struct Definition {
    name: &'static str,
    meaning: &'static str,
    min: f64,
    max: Option<f64>,
    options: &'static [&'static str],
    measure: fn(&mut Level) -> Result<Option<f64>>,
}

const DEFINITIONS: [Definition; 10] = [
    Definition {
        name: "visibility",
        meaning: "Mean number of other open tiles that an open tile sees.",
        min: 0.0,
        max: None,
        options: &["step"],
        measure: |level| Ok(mean(level.visibility()?.graph.connectivity().iter().map(|&count| count.into()))),
    },
    Definition {
        name: "visibility_range",
        meaning: "The most tiles that any open tile sees, less the fewest.",
        min: 0.0,
        max: None,
        options: &["step"],
        measure: |level| {
            let visibility = level.visibility()?;
            let counts = visibility.graph.connectivity().iter();
            Ok(counts.clone().max().zip(counts.min()).map(|(most, fewest)| f64::from(most - fewest)))
        },
    },
    Definition {
        name: "visual_depth",
        meaning: "Mean number of sight lines needed to get from an open tile to another.",
        min: 1.0,
        max: None,
        options: &["step", "radius"],
        measure: |level| Ok(mean(level.tile_depths()?.mean_depth.iter().flatten().copied())),
    },
    Definition {
        name: "visual_integration",
        meaning: "Mean integration of the open tiles: how shallow they are for the size of the level.",
        min: 0.0,
        max: None,
        options: &["step", "radius"],
        measure: |level| Ok(mean(level.tile_depths()?.integration.iter().flatten().copied())),
    },
    Definition {
        name: "axial_lines",
        meaning: "Number of lines in the axial map.",
        min: 0.0,
        max: None,
        options: &["lines"],
        measure: |level| Ok(Some(level.axial()?.lines.len() as f64)),
    },
    Definition {
        name: "axial_depth",
        meaning: "Mean number of turns needed to get from an axial line to another.",
        min: 1.0,
        max: None,
        options: &["lines", "radius"],
        measure: |level| Ok(mean(level.line_depths()?.mean_depth.iter().flatten().copied())),
    },
    Definition {
        name: "axial_integration",
        meaning: "Mean integration of the axial lines.",
        min: 0.0,
        max: None,
        options: &["lines", "radius"],
        measure: |level| Ok(mean(level.line_depths()?.integration.iter().flatten().copied())),
    },
    Definition {
        name: "intelligibility",
        meaning: "Correlation of the connectivity of axial lines with their integration.",
        min: -1.0,
        max: Some(1.0),
        options: &["lines", "radius"],
        measure: |level| Ok(level.line_depths()?.intelligibility(&level.axial()?.graph)),
    },
    Definition {
        name: "spawn_points",
        meaning: "Number of clusters of highly visible tiles in the largest piece.",
        min: 0.0,
        max: None,
        options: &["step", "spawn_threshold", "spawn_size"],
        measure: |level| {
            let visibility = level.visibility()?;
            Ok(Some(advice::spawn_points(&visibility, &level.settings.thresholds).len() as f64))
        },
    },
    Definition {
        name: "critical_axes",
        meaning: "Number of axial lines near the highest integration in the largest piece.",
        min: 0.0,
        max: None,
        options: &["lines", "radius", "axis_threshold"],
        measure: |level| {
            let floor = level.floor()?;
            let axial = level.axial()?;
            let depths = level.line_depths()?;
            Ok(Some(advice::critical_axes(&floor, &axial, &depths, &level.settings.thresholds).len() as f64))
        },
    },
];

impl SyntaxMetric {
    /// All ten, with the default settings.
    pub fn all() -> impl Iterator<Item = Self> {
        DEFINITIONS.iter().map(|definition| Self { definition, settings: Settings::default() })
    }
}

impl Metric for SyntaxMetric {
    type Input = TileGrid;

    fn spec(&self) -> MetricSpec {
        let Definition { name, meaning, min, max, options, .. } = *self.definition;
        let mut spec = MetricSpec::new(name, meaning).at_least(min).on_request();
        spec.max = max;
        for (name, doc) in Settings::OPTIONS {
            if options.contains(&name) {
                spec = spec.option(name, doc);
            }
        }
        spec
    }

    fn measure(&self, grid: &TileGrid, shared: &mut Shared) -> Result<Option<f64>> {
        crate::warn_of_upper_floors(grid, shared);
        (self.definition.measure)(&mut Level { grid, shared, settings: &self.settings })
    }

    fn version(&self) -> &str {
        // What an earlier release stored for such a step lacks the warning.
        if self.settings.step > 1 { "warns" } else { "" }
    }

    fn set_option(&mut self, name: &str, value: &str) -> Result<()> {
        self.settings.set(name, value).map_err(|error| error.about(Subject::MetricOption(name.into())))
    }
}

/// The work done so far on one level. A metric declares every option that the stages it uses read, so
/// all that share a stage agree on its settings.
struct Level<'a> {
    grid: &'a TileGrid,
    shared: &'a mut Shared,
    settings: &'a Settings,
}

// `Shared` keeps one value of each type, so the depths of each graph need a type of their own.
struct TileDepths(Rc<Depths>);
struct LineDepths(Rc<Depths>);

impl Level<'_> {
    fn stage<T: 'static>(&mut self, make: impl FnOnce(&mut Level) -> Result<T>) -> Result<Rc<T>> {
        let grid = self.grid;
        let settings = self.settings;
        let made = self.shared.get_or_compute(|shared| make(&mut Level { grid, shared, settings }).map(Rc::new));
        Result::clone(&made)
    }

    fn floor(&mut self) -> Result<Rc<Floor>> {
        self.stage(|level| Floor::new(level.grid))
    }

    fn visibility(&mut self) -> Result<Rc<Visibility>> {
        let step = self.settings.step;
        let visibility =
            self.stage(|level| Visibility::new(&*level.floor()?, step, "--metric-option step=", Workers::new(1)))?;
        if visibility.is_too_coarse {
            self.shared.warn(format!(
                "step={step} misses a passage, so pieces of the level are measured apart or not at all; lower \
                 `--metric-option step=`"
            ));
        }
        Ok(visibility)
    }

    fn axial(&mut self) -> Result<Rc<Axial>> {
        let floor = self.floor()?;
        let axial = self.stage(|level| Axial::new(&floor, level.settings.lines, Workers::new(1)))?;
        if axial.graph.piece_sizes().len() > floor.piece_sizes().len() {
            self.shared.warn("the axial lines do not all join up, so each group of them is measured by itself");
        }
        Ok(axial)
    }

    fn tile_depths(&mut self) -> Result<Rc<Depths>> {
        let visibility = self.visibility()?;
        let depths = self.stage(|level| {
            Ok(TileDepths(Depths::new(&visibility.graph, level.settings.radius, Workers::new(1)).into()))
        })?;
        Ok(depths.0.clone())
    }

    fn line_depths(&mut self) -> Result<Rc<Depths>> {
        let axial = self.axial()?;
        let depths = self
            .stage(|level| Ok(LineDepths(Depths::new(&axial.graph, level.settings.radius, Workers::new(1)).into())))?;
        Ok(depths.0.clone())
    }
}

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let mut sum = 0.0;
    let mut count = 0;
    for value in values {
        sum += value;
        count += 1;
    }
    if count > 0 { Some(sum / f64::from(count)) } else { None }
}
