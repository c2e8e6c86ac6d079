//! The generator `population`, whose parameters and metrics are those of the design that it is given.

use std::any::TypeId;
use std::path::PathBuf;
use std::sync::Arc;

use pcgkit_world::{Origin, PRESETS, World, preset};

use super::{DEFAULT_WORLD, LoadedDesign};
use crate::io::BaseFolder;
use crate::io::settings::{self, Setting};
use crate::kinds::population::{DEFAULT_DESIGN, Population, metrics_of};
use crate::source::producer::Producer;
use crate::source::registry::{Entry, Start};
use crate::source::{GeneratorSource, MetricSet, Outcome, Product, Requests, SourceOptions, catch_panic};
use crate::{InputSpec, Registry, Result};

const NAME: &str = "population";
const ABOUT: &str = "Settlements, their relations and their characters, evolved on a landscape.";

impl Registry {
    /// Adds `population`. Until it is opened, it lists the parameters of the default world.
    pub(in crate::source) fn population(mut self) -> Self {
        self.generators.push(Entry {
            name: NAME.into(),
            about: ABOUT,
            params: DEFAULT_DESIGN.specs(),
            inputs: input_specs(),
            output: TypeId::of::<Population>(),
            game: None,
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

fn open(inline: Vec<Setting>, place: usize, options: &SourceOptions, base: &BaseFolder) -> Result<GeneratorSource> {
    let given = [options.settings_for(place), inline.clone()].concat();
    let setting = |name: &str| Some((name.to_owned(), settings::last(&given, name)?.to_owned()));
    let loaded = load(&given, options, base)?;

    let mut params = loaded.design.specs();
    let set: Vec<Setting> = params.iter().filter_map(|spec| setting(&spec.name)).collect();
    // A value that is set may lie outside the range that is swept.
    let as_set = loaded.design.with_settings(set.iter().map(|(name, value)| (name.as_str(), value.as_str())));
    for (spec, as_set) in params.iter_mut().zip(as_set.map_err(|error| error.context(NAME))?.specs()) {
        spec.min = spec.min.min(as_set.default);
        spec.max = spec.max.max(as_set.default);
    }
    let mut metrics = MetricSet::default();
    for metric in metrics_of(&loaded.design) {
        metrics.add(metric);
    }
    let mut source = GeneratorSource::new(NAME, params, Arc::new(loaded), metrics)?;
    source.about = ABOUT.into();
    source.input_specs = input_specs();
    source.inputs = source.input_specs.iter().filter_map(|spec| setting(&spec.name)).collect();
    // An unknown name of `--set` may be meant for another source, but one after this source's name is a mistake.
    let inline_params = inline.iter().filter(|(name, _)| name != "world" && name != "terrain");
    for (name, value) in set.iter().chain(inline_params) {
        source.set(name, value)?;
    }
    Ok(source)
}

/// The design and the landscape that the settings `world` and `terrain` name.
fn load(given: &[Setting], options: &SourceOptions, base: &BaseFolder) -> Result<LoadedDesign> {
    let folder_for = |name: &str, value: &str| -> PathBuf { options.named.for_input(name, value).folder };
    let world = settings::last(given, "world").unwrap_or(DEFAULT_WORLD);
    let world = match preset(world) {
        Some(_) => world.into(),
        None => folder_for("world", world).join(world).display().to_string(),
    };
    let terrain = settings::last(given, "terrain");
    LoadedDesign::load(&world, terrain, &folder_for("terrain", terrain.unwrap_or_default()), base)
}

impl LoadedDesign {
    /// The world of a seed is the one that `populate --seed` makes.
    fn populate(&self, seed: u32, values: &[f64]) -> Result<Population> {
        let design = Arc::new(self.design.with_numbers(values)?);
        let mut world = World::new(Arc::clone(&design), Arc::clone(&self.maps), seed.into());
        world.run(design.search.generations);
        let changed = self.design.specs().into_iter().zip(values).filter(|(spec, value)| spec.default != **value);
        let set = changed.map(|(spec, value)| (spec.name, value.to_string())).collect();
        Population::new(world, Origin { set, ..self.origin.clone() })
    }
}

impl Producer for LoadedDesign {
    fn produce(&self, requests: &Requests, deliver: &mut dyn FnMut(Outcome)) -> Result<()> {
        for (seed, values) in requests.iter() {
            deliver(catch_panic(|| Ok(Product::of(Arc::new(self.populate(seed, values)?)))));
        }
        Ok(())
    }

    fn identity(&self) -> String {
        format!("pcgkit={} world={} terrain={}", env!("CARGO_PKG_VERSION"), self.design_digest, self.maps.fingerprint())
    }

    fn warnings(&self) -> Vec<String> {
        self.warnings.clone()
    }
}
