//! Height maps.

mod image;
mod numbers;
mod raw;
mod reader;

use std::any::TypeId;
use std::sync::Arc;

use pcgkit_core::distances::Distances;
use pcgkit_metrics::distance::cells::HeightDifferences;
use pcgkit_metrics::games::Rules;
use serde_json::{Map, Value as Json, json};

use super::distance::{DistanceKinds, OneDistance};
use super::measure::{Measure, erase_all};
use super::product::OwnMarks;
use super::read::Reader;
use super::{Area, Description, Kind, downcast, downcast_all};
use crate::{Artifact, Export, HeightMap, Picture, Result};

pub(super) struct HeightsKind;

impl Kind for HeightsKind {
    fn name(&self) -> &'static str {
        "height maps"
    }

    fn content_type(&self) -> TypeId {
        TypeId::of::<HeightMap>()
    }

    fn metrics(&self) -> Vec<Arc<dyn Measure>> {
        erase_all(pcgkit_metrics::heights::metrics())
    }

    fn assumptions(&self, rules: &Rules) -> Option<String> {
        let cell = match rules.survey.cell_size {
            Some(size) => format!("a cell is {size} wide"),
            None => "a cell is as wide as its file says, or else 1".into(),
        };
        Some(format!(
            "all up to the height {} is sea, and {cell}, in the unit of the heights; `--metric-option sea=` and `cell=` set these",
            rules.survey.sea
        ))
    }

    fn picture(&self, content: &dyn Artifact, rules: &Rules, _: &OwnMarks) -> Option<Picture> {
        Some(downcast::<HeightMap>(content)?.picture_with_sea(rules.survey.sea))
    }

    fn reader(&self) -> Option<&'static dyn Reader> {
        Some(&reader::HeightsReader)
    }

    fn request_fields(&self, content: &dyn Artifact, _: &Export) -> Option<Map<String, Json>> {
        let map: &HeightMap = downcast(content)?;
        Some(Map::from_iter([("heights".into(), map.heights().chunks(map.columns()).map(|row| json!(row)).collect())]))
    }

    fn fingerprint(&self, content: &dyn Artifact) -> Option<Vec<u8>> {
        let map: &HeightMap = downcast(content)?;
        let mut bytes = json!([map.columns(), map.rows(), map.cell_size()]).to_string().into_bytes();
        // Neither the sign of a zero nor the bits of a NaN count.
        bytes.extend(
            map.heights()
                .iter()
                .flat_map(|height| if height.is_nan() { [0xff; 4] } else { (height + 0.0).to_le_bytes() }),
        );
        Some(bytes)
    }

    fn size(&self, content: &dyn Artifact) -> Option<Vec<usize>> {
        downcast::<HeightMap>(content).map(|map| vec![map.columns(), map.rows()])
    }

    fn bytes(&self, content: &dyn Artifact) -> usize {
        downcast::<HeightMap>(content).map_or(0, |map| size_of_val(map.heights()))
    }

    fn crop(&self, content: &dyn Artifact, area: Area) -> Result<Arc<dyn Artifact>> {
        let map: &HeightMap = downcast(content).ok_or("it is no height map")?;
        let rows = map.heights().chunks(map.columns()).skip(area.y).take(area.height);
        let heights = rows.flat_map(|row| &row[area.x..][..area.width]).copied().collect();
        Ok(Arc::new(HeightMap::new(area.width, heights)?.with_cell_size(map.cell_size())?))
    }

    fn distances(&self) -> Option<&'static dyn DistanceKinds> {
        Some(&OneDistance {
            names: &["rms"],
            in_words: "the root mean square of the differences in height",
            among: differences,
        })
    }

    fn describe(&self, contents: &[Arc<dyn Artifact>], _: bool) -> Description {
        let maps = contents.iter().filter_map(|content| downcast::<HeightMap>(&**content));
        Description::of_sizes("cells", maps.map(|map| map.heights().len()))
    }

    #[cfg(test)]
    fn example(&self, seed: u64) -> Arc<dyn Artifact> {
        let mut rng = crate::Rng::new(seed);
        let heights = (0..30).map(|cell| if cell == 7 { f32::NAN } else { rng.unit() as f32 - 0.3 }).collect();
        Arc::new(HeightMap::new(6, heights).unwrap())
    }
}

fn differences(contents: &[&dyn Artifact]) -> Result<Box<dyn Distances>> {
    Ok(Box::new(HeightDifferences::new(&downcast_all(contents))?))
}

/// How far neighbours lie apart, across or down, beside how far heights lie from their mean. It is about 1.4 for noise.
fn roughness(columns: usize, heights: &[f32]) -> f64 {
    let count = heights.len() as f64;
    let mean = heights.iter().map(|&height| f64::from(height)).sum::<f64>() / count;
    let spread: f64 = heights.iter().map(|&height| (f64::from(height) - mean).abs()).sum();
    let steps = |stride: usize| -> f64 {
        heights.iter().zip(heights.iter().skip(stride)).map(|(&a, &b)| (f64::from(a) - f64::from(b)).abs()).sum()
    };
    let roughest = steps(1).max(steps(columns));
    if spread == 0.0 {
        0.0
    } else if (roughest / spread).is_finite() {
        roughest / spread
    } else {
        f64::INFINITY
    }
}
