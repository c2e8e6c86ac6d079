//! A world as the user asks for it: placed afresh, or resumed.

use std::sync::Arc;

use pcgkit_world::{Origin, World};

use crate::commands::shared::options::parse_set;
use crate::io::BaseFolder;
use crate::kinds::population::state_file;
use crate::progress::Progress;
use crate::runner::Arguments;
use crate::source::population::{DEFAULT_WORLD, LoadedDesign, design_text};
use crate::{Error, Result};

/// The options of `populate` that say which world it starts from.
#[derive(Debug, Clone, Default)]
pub(crate) struct WorldOptions {
    pub world: Option<String>,
    pub terrain: Option<String>,
    pub resume: Option<String>,
    pub set: Vec<String>,
    pub seed: Option<u64>,
}

/// A world as it is placed or resumed.
pub(crate) struct OpenWorld {
    pub world: World,
    pub origin: Origin,
    pub warnings: Vec<String>,
}

impl WorldOptions {
    /// The arguments of the `populate` that starts from this world.
    pub fn arguments(&self) -> Result<Arguments> {
        let mut arguments = Arguments::of::<super::Options>();
        let seed = self.seed.map(|seed| seed.to_string());
        for (name, value) in
            [("world", &self.world), ("terrain", &self.terrain), ("resume", &self.resume), ("seed", &seed)]
        {
            if let Some(value) = value {
                arguments.add(name, value)?;
            }
        }
        for list in &self.set {
            arguments.add("set", list)?;
        }
        Ok(arguments)
    }

    pub fn open(&self, base: &BaseFolder) -> Result<OpenWorld> {
        self.open_with(base, &Progress::default())
    }

    pub fn open_with(&self, base: &BaseFolder, progress: &Progress) -> Result<OpenWorld> {
        let state = match &self.resume {
            Some(path) => Some(state_file::read(path, base).map_err(|error| error.about_option("resume"))?),
            None => None,
        };
        let saved = state.as_ref().map(|state| &state.origin);
        let name = self.world.as_ref().or(saved.map(|saved| &saved.world)).map_or(DEFAULT_WORLD, String::as_str);
        if self.world.is_none() {
            design_text(name, base).map_err(|error| {
                Error::new(format_args!("{error}; if the design has moved, name it before --resume"))
                    .about_option("resume")
            })?;
        }
        let terrain = self.terrain.as_deref().or(saved.and_then(|saved| saved.terrain.as_deref()));
        let LoadedDesign { mut origin, design, maps, mut warnings, .. } =
            LoadedDesign::load(name, terrain, "".as_ref(), base)?;

        let specs = design.specs();
        for (name, value) in saved.into_iter().flat_map(|saved| &saved.set) {
            if specs.iter().any(|spec| spec.name == *name) {
                origin.set.insert(name.clone(), value.clone());
            } else {
                warnings.push(format!("the state sets `{name}`, which the design no longer has"));
            }
        }
        origin.set.extend(parse_set(&self.set)?);
        let set = origin.set.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        let design = Arc::new(design.with_settings(set).map_err(|error| error.context("--set").about_option("set"))?);

        let (Some(mut state), Some(path)) = (state, &self.resume) else {
            let stage = progress.stage_by_share("placing the settlements");
            let world = World::new_watched(design, maps, self.seed.unwrap_or(0), &mut |share| stage.reach(share))?;
            return Ok(OpenWorld { world, origin, warnings });
        };
        state.seed = self.seed.unwrap_or(state.seed);
        let (world, notes) =
            World::resume(&state, design, maps).map_err(|error| error.context(path).about_option("resume"))?;
        warnings.extend(notes);
        Ok(OpenWorld { world, origin, warnings })
    }
}
