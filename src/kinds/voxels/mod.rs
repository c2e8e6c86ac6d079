//! Voxels.

mod formats;
mod legend;
mod reader;

use std::any::TypeId;
use std::sync::Arc;

use pcgkit_core::distances::Distances;
use pcgkit_metrics::distance::cells::VoxelDifferences;
use pcgkit_metrics::games::Tags;
use pcgkit_metrics::voxels::VoxelCount;
use serde_json::{Map, Value as Json, json};

use super::distance::{DistanceKinds, OneDistance};
use super::measure::{Measure, erase, erase_all};
use super::read::Reader;
use super::{Description, Kind, downcast, downcast_all};
use crate::{Artifact, Export, Legend, Result, Voxels};

const UNLISTED_METRICS: &str =
    "Among voxels, `count:3` is the number with the value 3, and `count:NAME` that with a tag.";

pub(super) struct VoxelsKind;

impl Kind for VoxelsKind {
    fn name(&self) -> &'static str {
        "voxels"
    }

    fn content_type(&self) -> TypeId {
        TypeId::of::<Voxels>()
    }

    fn metrics(&self) -> Vec<Arc<dyn Measure>> {
        erase_all(pcgkit_metrics::voxels::metrics())
    }

    fn unlisted_metric(&self, name: &str) -> Option<Arc<dyn Measure>> {
        VoxelCount::named(name).map(erase)
    }

    fn tags_in_metric(&self, name: &str) -> Vec<String> {
        VoxelCount::named(name).map(|count| count.tag).filter(|tag| tag.parse::<u16>().is_err()).into_iter().collect()
    }

    fn about_unlisted_metrics(&self) -> Option<&'static str> {
        Some(UNLISTED_METRICS)
    }

    fn tags(&self, contents: &[Arc<dyn Artifact>]) -> Tags {
        tags_of(
            contents
                .iter()
                .filter_map(|content| downcast::<Voxels>(&**content))
                .map(|voxels| voxels.legend().map(|legend| &**legend)),
        )
    }

    fn reader(&self) -> Option<&'static dyn Reader> {
        Some(&reader::VoxelsReader)
    }

    fn request_fields(&self, content: &dyn Artifact, _: &Export) -> Option<Map<String, Json>> {
        Some(Map::from_iter([("voxels".into(), downcast::<Voxels>(content)?.to_json())]))
    }

    fn fingerprint(&self, content: &dyn Artifact) -> Option<Vec<u8>> {
        let voxels: &Voxels = downcast(content)?;
        let legend =
            voxels.legend().map(|legend| Vec::from_iter(legend.iter().map(|(tile, tags)| (tile.to_string(), tags))));
        let mut bytes = json!([voxels.size(), legend]).to_string().into_bytes();
        bytes.extend(voxels.values().iter().flat_map(|value| value.to_le_bytes()));
        Some(bytes)
    }

    fn size(&self, content: &dyn Artifact) -> Option<Vec<usize>> {
        downcast::<Voxels>(content).map(|voxels| voxels.size().into())
    }

    fn distances(&self) -> Option<&'static dyn DistanceKinds> {
        Some(&OneDistance { names: &["hamming"], in_words: "the share of voxels that differ", among: differences })
    }

    fn describe(&self, contents: &[Arc<dyn Artifact>], _: bool) -> Description {
        let boxes: Vec<&Voxels> = contents.iter().filter_map(|content| downcast(&**content)).collect();
        let counts = legend::counts(&boxes);
        let legend = boxes.first().and_then(|voxels| voxels.legend());
        let tags = |value: u16| match legend {
            Some(legend) => legend.tags(Voxels::tile_of(value)).unwrap_or_default().join(", "),
            None => if value == 0 { "empty" } else { Legend::SOLID }.into(),
        };
        let row = |(&value, &count): (&u16, &usize)| {
            vec![value.to_string(), pcgkit_core::words::thousands(count), tags(value)]
        };
        let mut description = Description::of_sizes("voxels", boxes.iter().map(|voxels| voxels.values().len()));
        description.columns = &["value", "count", "tags"];
        description.rows = counts.iter().take(Description::MOST_ROWS).map(row).collect();
        description.paragraphs.push(UNLISTED_METRICS.into());
        description.json.insert("values".into(), json!(counts));
        description
    }

    #[cfg(test)]
    fn example(&self, seed: u64) -> Arc<dyn Artifact> {
        let mut rng = crate::Rng::new(seed);
        Arc::new(Voxels::new([5, 4, 3], (0..60).map(|_| (3.0 * rng.unit()) as u16).collect()).unwrap())
    }
}

fn tags_of<'a>(legends: impl Iterator<Item = Option<&'a Legend>>) -> Tags {
    let without_legend = Legend::default().with('0', &["empty"]);
    let mut tags = Tags::default();
    for legend in legends {
        tags.add_legend(legend.unwrap_or(&without_legend));
    }
    tags
}

fn differences(contents: &[&dyn Artifact]) -> Result<Box<dyn Distances>> {
    Ok(Box::new(VoxelDifferences::new(&downcast_all(contents))))
}
