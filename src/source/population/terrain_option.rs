//! `--terrain`, which puts a world on another landscape than its design's.

use std::path::Path;

use pcgkit_core::suggest::hint;
use pcgkit_world::{Images, LandRules, Named, parse_colour};

use super::absolute;
use crate::io::settings;
use crate::io::{BaseFolder, file_subject};
use crate::kinds::population::state_file::is_terrain_file;
use crate::source::about_parameter;
use crate::{Error, Interval, Result, bail};

const PLACE: &str = "--terrain";
const IMAGE_OPTIONS: [&str; 8] =
    ["types", "features", "cell_size", "height_range", "bounds", "colour.NAME", "nearest_colour", "seed"];

/// Changes `land` as `text` says, and returns `text` with absolute paths.
pub(super) fn apply(text: &str, folder: &Path, base: &BaseFolder, land: &mut LandRules) -> Result<String> {
    let (head, mut options) = settings::split(text).map_err(|error| error.context(PLACE))?;
    let is_generated = head == "terrain";
    let from_folder = |file: &str| folder.join(file).display().to_string();
    let height_map = if is_generated { None } else { Some(from_folder(head)) };
    if let Some(file) = &height_map
        && !base.is_file(file)
    {
        let error = Error::new(format_args!(
            "{PLACE}: `{file}` is neither `terrain` nor a file; write terrain:NAME=VALUE or HEIGHTS.png:types=TYPES.png"
        ));
        return Err(about_parameter(error.about(file_subject(file)), "terrain"));
    }

    let images = &mut land.images;
    images.heights = height_map.as_deref().map(named);
    images.types = None;
    images.features = None;
    images.cell_size = None;
    images.height_range = None;
    images.bounds = None;
    if options.iter().any(|(name, _)| name.starts_with("colour.")) {
        images.colours.clear();
    }
    for (name, value) in &mut options {
        let explained = |error: Error| error.context(format_args!("{PLACE}: {name}"));
        if is_terrain_file(name) {
            *value = from_folder(value);
        }
        if name == "seed" {
            land.seed = value.parse().map_err(|_| explained("it must be a whole number of at least 0".into()))?;
        } else if is_generated {
            land.terrain.push((named(name), value.clone()));
        } else {
            set_image_option(name, value, &mut land.images).map_err(explained)?;
            if is_terrain_file(name) {
                *value = absolute(value, base).map_err(explained)?;
            }
        }
    }
    let head = match height_map {
        Some(file) => absolute(&file, base)?,
        None => head.into(),
    };
    Ok(settings::after(&head, &options))
}

fn named(name: &str) -> Named {
    Named { name: name.into(), place: PLACE.into() }
}

fn set_image_option(name: &str, value: &str, images: &mut Images) -> Result<()> {
    match name {
        "types" => images.types = Some(named(value)),
        "features" => images.features = Some(named(value)),
        "cell_size" => {
            let size = value.parse().ok().filter(|size| (1e-3..=1e6).contains(size));
            images.cell_size = Some(size.ok_or("it must be between 0.001 and 1000000 metres")?);
        }
        "height_range" => {
            let Interval { low, high } = settings::parse_range(value)?;
            images.height_range = Some([low, high]);
        }
        "bounds" => {
            let edges = value.split(',').map(|edge| edge.trim().parse().ok()).collect::<Option<Vec<f64>>>();
            images.bounds = Some(edges.and_then(|edges| edges.try_into().ok()).ok_or("write 'LEFT,BOTTOM,RIGHT,TOP'")?);
        }
        "nearest_colour" => images.nearest_colour = value.parse().map_err(|_| "it must be true or false")?,
        _ => {
            let Some(terrain_type) = name.strip_prefix("colour.") else {
                bail!("unknown option of a height map{}", hint(name, IMAGE_OPTIONS));
            };
            let colour = parse_colour(value)?;
            if let Some((other, _)) = images.colours.iter().find(|(_, taken)| *taken == colour) {
                bail!("{value} is already the colour of `{other}`");
            }
            images.colours.push((terrain_type.into(), colour));
        }
    }
    Ok(())
}
