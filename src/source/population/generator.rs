//! The generator `population`, whose parameters and metrics are those of the design that it is given.

use std::any::TypeId;
use std::sync::Arc;

use pcgkit_world::{Design, Measure, Origin, PRESETS, Society, World, preset};

use super::{DEFAULT_WORLD, Stage, design_text};
use crate::commands::populate::report::district_colour;
use crate::io::BaseFolder;
use crate::source::producer::Producer;
use crate::source::registry::{Entry, Start};
use crate::source::settings::Setting;
use crate::source::{GeneratorSource, MetricSet, Outcome, Product, Requests, SourceOptions, catch_panic, measure};
use crate::{Artifact, Export, InputSpec, Metric, MetricSpec, Picture, Registry, Result, Shared};

const NAME: &str = "population";
const ABOUT: &str = "Settlements, their relations and their characters, evolved on a landscape.";

impl Registry {
    /// Adds `population`. Until it is opened, it lists the parameters and metrics of the default world.
    pub(in crate::source) fn population(mut self) -> Self {
        let design = design_text(DEFAULT_WORLD, &self.base).and_then(|text| Design::parse(DEFAULT_WORLD, &text));
        let design = design.expect("the presets are tested");
        add_metrics(&design, &mut self.metrics);
        self.generators.push(Entry {
            name: NAME.into(),
            about: ABOUT,
            params: design.specs(),
            inputs: input_specs(),
            output: TypeId::of::<Population>(),
            start: Start::Opens(open),
        });
        self
    }
}

fn input_specs() -> Vec<InputSpec> {
    let presets = PRESETS.map(|(name, _)| name);
    vec![
        InputSpec::text("world", "A design file or a preset. It decides the parameters and the metrics.", &presets),
        InputSpec::text("terrain", "Another landscape than the design's, as `populate --terrain` takes it.", &[]),
    ]
}

fn add_metrics(design: &Design, metrics: &mut MetricSet) {
    for of in Measure::all(design) {
        metrics.add(measure::erase(PopulationMetric { of, spec: of.spec(design) }));
    }
}

fn open(inline: Vec<Setting>, place: usize, options: &SourceOptions, base: &BaseFolder) -> Result<GeneratorSource> {
    // Unlike its own, these may be meant for another source.
    let general = options.settings_for(place);
    let given = |name: &str| general.iter().chain(&inline).rfind(|setting| setting.0 == name);
    let [world, terrain] = ["world", "terrain"].map(|name| given(name).map(|(_, value)| value.as_str()));
    let folder = |name: &str, value: &str| options.named.for_input(name, value).folder;
    let world = match world.unwrap_or(DEFAULT_WORLD) {
        file if preset(file).is_none() => folder("world", file).join(file).display().to_string(),
        name => name.into(),
    };
    let stage = Stage::load(&world, terrain, &folder("terrain", terrain.unwrap_or_default()), base)?;

    let mut params = stage.design.specs();
    let set: Vec<&Setting> = params.iter().filter_map(|spec| given(&spec.name)).collect();
    // A value that is set may lie outside the range that is swept.
    let as_set = stage.design.with_settings(set.iter().map(|(name, value)| (name.as_str(), value.as_str())));
    for (spec, set) in params.iter_mut().zip(as_set.map_err(|error| error.context(NAME))?.specs()) {
        (spec.min, spec.max) = (spec.min.min(set.default), spec.max.max(set.default));
    }
    let mut metrics = MetricSet::default();
    add_metrics(&stage.design, &mut metrics);
    let mut source = GeneratorSource::new(NAME, params, Arc::new(stage), metrics)?;
    source.inputs = input_specs().iter().filter_map(|spec| given(&spec.name)).cloned().collect();
    (source.about, source.input_specs) = (ABOUT.into(), input_specs());
    for (name, value) in set.into_iter().chain(inline.iter().filter(|(name, _)| name != "world" && name != "terrain")) {
        source.set(name, value)?;
    }
    Ok(source)
}

/// The world of a seed is the one that `populate --seed` makes.
impl Producer for Stage {
    fn produce(&self, requests: &Requests, deliver: &mut dyn FnMut(Outcome)) -> Result<()> {
        for (seed, values) in requests.iter() {
            deliver(catch_panic(|| {
                let design = Arc::new(self.design.with_numbers(values)?);
                let mut world = World::new(Arc::clone(&design), Arc::clone(&self.maps), seed.into());
                world.run(design.search.generations);
                let origin = origin_of(&self.origin, &self.design, values);
                Ok(Product::of(Arc::new(Population { society: Society::new(&world)?, world, origin })))
            }));
        }
        Ok(())
    }

    fn identity(&self) -> String {
        let (ours, land) = (env!("CARGO_PKG_VERSION"), self.maps.fingerprint());
        format!("pcgkit={ours} world={} terrain={land}", self.design_digest)
    }

    fn warnings(&self) -> Vec<String> {
        self.warnings.clone()
    }
}

fn origin_of(loaded: &Origin, design: &Design, values: &[f64]) -> Origin {
    let changed = design.specs().into_iter().zip(values).filter(|(spec, value)| spec.default != **value);
    Origin { set: changed.map(|(spec, value)| (spec.name, value.to_string())).collect(), ..loaded.clone() }
}

struct Population {
    world: World,
    society: Society,
    origin: Origin,
}

impl Artifact for Population {
    fn picture(&self) -> Option<Picture> {
        Some(self.world.picture(|district| district_colour(district).rgb))
    }

    /// The state, from which `populate --resume` goes on.
    fn export(&self) -> Option<Export> {
        Some(Export::new("json", self.world.state(self.origin.clone()).to_json()))
    }
}

#[derive(Clone)]
struct PopulationMetric {
    of: Measure,
    spec: MetricSpec,
}

impl Metric for PopulationMetric {
    type Input = Population;

    fn spec(&self) -> MetricSpec {
        self.spec.clone()
    }

    fn measure(&self, population: &Population, _: &mut Shared) -> Result<Option<f64>> {
        Ok(self.of.of(&population.world, &population.society))
    }
}
