//! Populations: settlements, their relations and their characters. Their metrics are those of their design.

pub(crate) mod state_file;

use std::any::TypeId;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use pcgkit_plot::{Colour, theme};
use pcgkit_world::{Design, Origin, Society, World, preset};

use super::measure::{Measure, erase};
use super::{Kind, downcast, fingerprint_of_file};
use crate::io::BaseFolder;
use crate::{Artifact, Export, Metric, MetricSpec, Picture, Result, Shared};

/// The world when none is named.
pub(crate) const DEFAULT_WORLD: &str = "medieval";

pub(crate) static DEFAULT_DESIGN: LazyLock<Design> = LazyLock::new(|| {
    let text = preset(DEFAULT_WORLD).expect("the default world is a preset");
    Design::parse(DEFAULT_WORLD, text).expect("the presets are tested")
});

pub(super) struct PopulationKind;

impl Kind for PopulationKind {
    fn name(&self) -> &'static str {
        "populations"
    }

    fn content_type(&self) -> TypeId {
        TypeId::of::<Population>()
    }

    fn metrics(&self) -> Vec<Arc<dyn Measure>> {
        metrics_of(&DEFAULT_DESIGN)
    }

    fn placed_at(&self, path: &Path, exported: &[u8], base: &BaseFolder) -> Option<Vec<u8>> {
        state_file::placed_at(path, exported, base).map(String::into_bytes)
    }

    /// It leaves out where the design was loaded from, since those paths differ from machine to machine.
    fn fingerprint(&self, content: &dyn Artifact) -> Option<Vec<u8>> {
        let population: &Population = downcast(content)?;
        Some(fingerprint_of_file(&population.state_file(Origin::default())))
    }

    #[cfg(test)]
    fn example(&self, seed: u64) -> Arc<dyn Artifact> {
        let design = Arc::new(DEFAULT_DESIGN.clone());
        let landscape = design.land.generate::<pcgkit_generators::Landscape>().unwrap();
        let maps = pcgkit_world::Maps::new(Arc::new(landscape), &design).unwrap();
        Arc::new(Population::new(World::new(design, Arc::new(maps), seed), Origin::default()).unwrap())
    }
}

pub(crate) struct Population {
    world: World,
    society: Society,
    origin: Origin,
}

impl Population {
    pub fn new(world: World, origin: Origin) -> Result<Self> {
        Ok(Self { society: Society::new(&world)?, world, origin })
    }

    fn state_file(&self, origin: Origin) -> Export {
        Export::new("json", self.world.state(origin).to_json())
    }
}

impl Artifact for Population {
    fn picture(&self) -> Option<Picture> {
        Some(self.world.picture(|district| district_colour(district).rgb))
    }

    /// The state, from which `populate --resume` goes on.
    fn export(&self) -> Option<Export> {
        Some(self.state_file(self.origin.clone()))
    }
}

/// The theme's colours, then paler ones for a design with more districts than that.
pub(crate) fn district_colour(district: usize) -> Colour {
    let paleness = [0.0, 0.75, 0.4][district / 8 % 3];
    theme::set(district).rgb.map(|part| part + (f64::from(255 - part) * paleness) as u8).into()
}

/// The metrics of the populations that follow this design.
pub(crate) fn metrics_of(design: &Design) -> Vec<Arc<dyn Measure>> {
    let quantities = pcgkit_world::Measure::all(design).into_iter();
    quantities.map(|quantity| erase(PopulationMetric { quantity, spec: quantity.spec(design) })).collect()
}

#[derive(Clone)]
struct PopulationMetric {
    quantity: pcgkit_world::Measure,
    spec: MetricSpec,
}

impl Metric for PopulationMetric {
    type Input = Population;

    fn spec(&self) -> MetricSpec {
        self.spec.clone()
    }

    fn measure(&self, population: &Population, _: &mut Shared) -> Result<Option<f64>> {
        Ok(self.quantity.of(&population.world, &population.society))
    }
}
