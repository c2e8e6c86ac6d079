//! `--terrain`, which puts a world on another landscape than its design's.

use std::path::Path;

use pcgkit_core::suggest::hint;
use pcgkit_world::{LandRules, Named, parse_colour};

use super::absolute;
use crate::io::BaseFolder;
use crate::source::settings::{self, Setting};
use crate::{ParamRange, Result, bail};

const PLACE: &str = "--terrain";
const IMAGE_OPTIONS: [&str; 8] =
    ["types", "features", "cell_size", "height_range", "bounds", "colour.NAME", "nearest_colour", "seed"];

/// Changes `land` as `text` says, and returns `text` with absolute paths.
pub(super) fn apply(text: &str, folder: &Path, base: &BaseFolder, land: &mut LandRules) -> Result<String> {
    let (head, mut options) = settings::split(text).map_err(|error| error.context(PLACE))?;
    let is_generated = head == "terrain";
    let from_folder = |file: &str| folder.join(file).display().to_string();
    let head = &if is_generated { head.into() } else { from_folder(head) };
    for (_, file) in options.iter_mut().filter(|(name, _)| name == "types" || name == "features") {
        *file = from_folder(file);
    }
    if !is_generated && !base.is_file(head) {
        bail!(
            "{PLACE}: `{head}` is neither `terrain` nor a file; write terrain:NAME=VALUE or HEIGHTS.png:types=TYPES.png"
        );
    }
    let images = &mut land.images;
    (images.heights, images.types, images.features) = ((!is_generated).then(|| named(head)), None, None);
    (images.cell_size, images.height_range, images.bounds) = (None, None, None);
    if options.iter().any(|(name, _)| name.starts_with("colour.")) {
        images.colours.clear();
    }
    for option in &mut options {
        set(option, is_generated, base, land).map_err(|error| error.context(format_args!("{PLACE}: {}", option.0)))?;
    }
    let head = if is_generated { head.into() } else { absolute(head, base)? };
    Ok(if options.is_empty() { head } else { format!("{head}:{}", settings::join(&options)) })
}

/// What [`apply`] returned, with each of its paths changed.
pub(crate) fn with_paths(text: &str, change: impl Fn(&str) -> String) -> String {
    let Some((head, mut options)) = settings::split(text).ok().filter(|(head, _)| *head != "terrain") else {
        return text.into();
    };
    for (_, file) in options.iter_mut().filter(|(name, _)| name == "types" || name == "features") {
        *file = change(file);
    }
    if options.is_empty() { change(head) } else { format!("{}:{}", change(head), settings::join(&options)) }
}

fn named(name: &str) -> Named {
    Named { name: name.into(), place: PLACE.into() }
}

fn set((name, value): &mut Setting, is_generated: bool, base: &BaseFolder, land: &mut LandRules) -> Result<()> {
    let images = &mut land.images;
    match name.as_str() {
        "seed" => land.seed = value.parse().map_err(|_| "it must be a whole number of at least 0")?,
        _ if is_generated => land.terrain.push((named(name), value.clone())),
        "types" | "features" => {
            *if name == "types" { &mut images.types } else { &mut images.features } = Some(named(value));
            *value = absolute(value, base)?;
        }
        "cell_size" => {
            let size = value.parse().ok().filter(|size| (1e-3..=1e6).contains(size));
            images.cell_size = Some(size.ok_or("it must be between 0.001 and 1000000 metres")?);
        }
        "height_range" => images.height_range = Some(ParamRange::parse_ends(value)?.into()),
        "bounds" => {
            let edges = value.split(',').map(|edge| edge.trim().parse().ok()).collect::<Option<Vec<f64>>>();
            images.bounds = Some(edges.and_then(|edges| edges.try_into().ok()).ok_or("write 'LEFT,BOTTOM,RIGHT,TOP'")?);
        }
        "nearest_colour" => images.nearest_colour = value.parse().map_err(|_| "it must be true or false")?,
        _ => {
            let Some(kind) = name.strip_prefix("colour.") else {
                bail!("unknown option of a height map{}", hint(name, IMAGE_OPTIONS));
            };
            let colour = parse_colour(value)?;
            if let Some((other, _)) = images.colours.iter().find(|(_, taken)| *taken == colour) {
                bail!("{value} is already the colour of `{other}`");
            }
            images.colours.push((kind.into(), colour));
        }
    }
    Ok(())
}
