//! Finding a legend beside the levels, or one folder above them.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};

use pcgkit_core::{Result, bail};

use super::{Census, NamedLegend, file};
use crate::io::inputs::Role;
use crate::io::paths::{self, Listing};
use crate::io::{BaseFolder, Remarks, json, limits, some_of};
use crate::kinds::read::Readable;

/// The legend in `folder` or else in the one above, if there is one that knows a tile of `census`.
///
/// The files in `passed_over` are already known to be something else.
pub fn find_nearby(
    folder: &Path,
    base: &BaseFolder,
    passed_over: &HashSet<&Path>,
    census: &Census,
    remarks: &mut Remarks,
) -> Result<Option<NamedLegend>> {
    for folder in [folder.to_owned(), above(folder)] {
        let mut found: Vec<NamedLegend> = Vec::new();
        let mut others = Vec::new();
        // A folder that may not be listed holds no legend for us.
        for path in Listing::of(&folder, base).unwrap_or_default().files {
            if paths::extension(&path) != "json" || paths::is_hidden(&path) || passed_over.contains(&*path) {
                continue;
            }
            let name = path.display().to_string();
            let text = base.probing().read_text(&path, limits::LEGEND_BYTES, &mut Remarks::default());
            let text = text.unwrap_or_default();
            let mut own = Remarks::default();
            match legend_in(&text, &name, &mut own) {
                Ok(None) if paths::is_report_of_generate(&path) || is_level_or_report(&text) => {}
                Ok(None) => others.push(name),
                Ok(Some(named)) if census.kinds().all(|tile| named.legend.tags(tile).is_none()) => {
                    remarks.note(format!("skipped the legend {name}, which has none of these levels' tiles"));
                }
                Ok(Some(named)) => {
                    base.add_input(&path, Role::Legend);
                    remarks.append(own);
                    found.push(named);
                }
                Err(error) => remarks.warn(format!("skipped {name}, which looks like a legend: {error}")),
            }
        }
        if !others.is_empty() {
            remarks.note(format!("skipped {} (JSON without `tiles`, so no legend)", some_of(others, 3)));
        }
        if found.iter().any(|other| other.legend != found[0].legend || other.game != found[0].game) {
            let names = some_of(found.iter().map(|found| &found.name), 5);
            bail!("several legends lie near these levels ({names}); choose one with --legend FILE");
        }
        if let Some(first) = found.into_iter().next() {
            remarks.note(format!("using the legend {}", first.name));
            return Ok(Some(first));
        }
    }
    Ok(None)
}

fn above(folder: &Path) -> PathBuf {
    match folder.components().next_back() {
        Some(Component::Normal(_)) => paths::folder_of(folder).to_owned(),
        _ => folder.join(".."),
    }
}

/// Nobody meant either of these as a legend, so they need no note.
fn is_level_or_report(text: &str) -> bool {
    let Ok(document) = json::parse(text) else { return false };
    let is_report = document.get("schema").is_some() && document.get("pcgkit").is_some();
    is_report || Readable::all().any(|readable| readable.reader.claims_json(&document))
}

/// The legend in the text of a JSON file, `None` if it holds something else, or why it is broken.
fn legend_in(text: &str, name: &str, remarks: &mut Remarks) -> Result<Option<NamedLegend>> {
    if !text.to_ascii_lowercase().contains("tiles") {
        return Ok(None);
    }
    let document = json::parse(text)?;
    if file::is_legend(&document) { file::named(&document, name.into(), remarks).map(Some) } else { Ok(None) }
}
