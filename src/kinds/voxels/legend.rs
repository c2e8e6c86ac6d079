//! Which voxels are solid.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::io::{BaseFolder, Remarks, some_of};
use crate::kinds::legend::{Census, LegendChoice, NamedLegend};
use crate::{Legend, Result, Tile, Voxels};

/// How often each value occurs in them all.
pub(super) fn counts(boxes: &[&Voxels]) -> BTreeMap<u16, usize> {
    let mut all = BTreeMap::new();
    for (value, count) in boxes.iter().flat_map(|voxels| voxels.counts()) {
        *all.entry(value).or_default() += count;
    }
    all
}

/// The legend that the user chose, or else a program's `own`. Without either, it says what is assumed.
pub(super) fn settle(
    boxes: &[&Voxels],
    chosen: Option<&LegendChoice>,
    own: Option<&NamedLegend>,
    base: &BaseFolder,
    remarks: &mut Remarks,
) -> Result<Option<Arc<Legend>>> {
    if chosen.is_none() && own.is_none() {
        if boxes.iter().any(|voxels| voxels.legend().is_none()) {
            remarks.note(
                "voxels of the value 0 are taken as open, and all others as solid; --solid or --legend says otherwise",
            );
        }
        return Ok(None);
    }
    let values: Vec<u16> = counts(boxes).into_keys().collect();
    // With a number of two digits among the tiles, `--solid 12` is one value and not two.
    let tiles: Vec<Tile> = values.iter().chain(&[u16::MAX]).map(|&value| Voxels::tile_of(value)).collect();
    let loaded = chosen.map(|choice| choice.load(&Census::of(&tiles.into()), base, remarks)).transpose()?;
    let Some(NamedLegend { name, legend, .. }) = loaded.as_ref().or(own) else { return Ok(None) };
    let unknown =
        some_of(values.iter().filter(|&&value| legend.tags(Voxels::tile_of(value)).is_none() && value > 0), 8);
    if !unknown.is_empty() {
        remarks.warn(format!("the legend {name} lacks {unknown}; such voxels have no tags, and count as open"));
    }
    if !values.iter().any(|&value| legend.has_tag(Voxels::tile_of(value), Legend::SOLID)) {
        remarks.warn(format!("no voxel is solid by the legend {name}"));
    }
    // What `--solid` leaves open depends on which values were seen, and says nothing.
    let is_kept =
        |(_, tags): &(Tile, &[String])| !matches!(chosen, Some(LegendChoice::Solid(_))) || tags[..] == [Legend::SOLID];
    let kept = legend.iter().filter(is_kept);
    let kept = kept.fold(Legend::default(), |kept, (tile, tags)| {
        kept.with(tile, &Vec::from_iter(tags.iter().map(String::as_str)))
    });
    Ok(Some(Arc::new(kept)))
}
