//! Where the meaning of tiles comes from: a preset, a file, `--solid`, or a cautious assumption.

mod assume;
mod census;
mod file;
mod fold;
mod nearby;
mod presets;
mod solid;
pub mod spelling;

use std::path::PathBuf;

use pcgkit_core::{Legend, Result, bail, suggest};

pub use assume::{Alphabet, assume};
pub use census::Census;
pub use file::{from_json, is_legend};
pub use fold::Fold;
pub use nearby::find_nearby;
pub use presets::{PRESETS, preset};

use super::files::{Remarks, paths};

/// The legend that the user asked for.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum LegendChoice {
    /// A preset's name or a file's path, and the folder from which a relative path starts.
    Named(String, PathBuf),
    /// The solid tiles; all others are open.
    Solid(String),
}

/// A legend, and what to call it in messages.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct NamedLegend {
    pub name: String,
    pub legend: Legend,
}

impl LegendChoice {
    /// The legend for levels with the tiles in `census`.
    pub fn load(&self, census: &Census, remarks: &mut Remarks) -> Result<NamedLegend> {
        match self {
            Self::Solid(tiles) => {
                Ok(NamedLegend { name: format!("--solid {tiles}"), legend: solid::legend(tiles, census)? })
            }
            Self::Named(name, base) => {
                if let Some(legend) = preset(name) {
                    return Ok(NamedLegend { name: name.clone(), legend });
                }
                let path = base.join(name);
                if !path.exists() {
                    let hint = match name.contains(['.', '/', '\\']) {
                        true => paths::similar_path(&path),
                        false => suggest::hint(name, PRESETS.iter().map(|preset| preset.name)),
                    };
                    bail!("the legend `{name}` is neither a preset nor a file{hint}");
                }
                let legend = file::read(&path, remarks).map_err(|error| error.context(path.display()))?;
                Ok(NamedLegend { name: path.display().to_string(), legend })
            }
        }
    }
}

/// Every tag that the legend uses, in order.
pub fn tags_of(legend: &Legend) -> Vec<&str> {
    let mut tags: Vec<&str> = legend.iter().flat_map(|(_, tags)| tags).map(String::as_str).collect();
    tags.sort_unstable();
    tags.dedup();
    tags
}
