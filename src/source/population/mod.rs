//! Loading what a world needs: its design, and its landscape from the `terrain` generator or from the user's files.

mod generator;
mod geojson;
mod images;
mod terrain_option;

use std::path::Path;
use std::sync::Arc;

use pcgkit_core::{bail_about, suggest};
use pcgkit_world::{Design, Maps, Origin, PRESETS, preset};

use crate::io::inputs::Role;
use crate::io::{BaseFolder, digest, file_subject};
pub(crate) use crate::kinds::population::DEFAULT_WORLD;
use crate::{Error, Result};

/// A design with the maps of its landscape.
pub(crate) struct LoadedDesign {
    /// What it was loaded from, with absolute paths.
    pub origin: Origin,
    /// As written: the parameters of [`Origin::set`] are left to the caller.
    pub design: Design,
    pub design_digest: String,
    pub maps: Arc<Maps>,
    pub warnings: Vec<String>,
}

impl LoadedDesign {
    /// `world` is a preset or a design file, and `terrain` is as `--terrain` takes it, with paths from `folder`.
    pub fn load(world: &str, terrain: Option<&str>, folder: &Path, base: &BaseFolder) -> Result<Self> {
        let text = design_text(world, base)?;
        let mut design = Design::parse(world, &text)?;
        let design_digest = digest::of_text(&text);
        let is_preset = preset(world).is_some();
        let images = &mut design.land.images;
        for file in [&mut images.heights, &mut images.types, &mut images.features].into_iter().flatten() {
            file.name = Path::new(world).with_file_name(&file.name).display().to_string();
        }
        let terrain = terrain.map(|text| terrain_option::apply(text, folder, base, &mut design.land)).transpose();
        let terrain = terrain.map_err(|error| error.about_option("terrain"))?;
        let mut warnings = Vec::new();
        let landscape = match &design.land.images.heights {
            Some(heights) => images::read(heights, &design, base, &mut warnings)?,
            None => design.land.generate::<pcgkit_generators::Landscape>()?,
        };
        let maps = Arc::new(Maps::new(Arc::new(landscape), &design)?);
        warnings.extend_from_slice(maps.warnings());
        let world = if is_preset { world.into() } else { absolute(world, base)? };
        Ok(Self { origin: Origin { world, terrain, ..Origin::default() }, design, design_digest, maps, warnings })
    }
}

/// The text of a preset or a design file.
pub(crate) fn design_text(world: &str, base: &BaseFolder) -> Result<String> {
    match preset(world) {
        Some(text) => Ok(text.into()),
        None if base.exists(world) => base.reading(Role::Design).read_document(world),
        None => {
            let hint = suggest::hint(world, PRESETS.map(|(name, _)| name));
            bail_about!(file_subject(world), "the world `{world}` is neither a preset nor a file{hint}")
        }
    }
}

fn absolute(path: &str, base: &BaseFolder) -> Result<String> {
    let path = base.absolute(path).map_err(|error| Error::new(error).context(path))?;
    Ok(path.display().to_string())
}
