//! Boxes of voxels.

mod drawing;

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::{Map, Value as Json, json};

use crate::{Artifact, Export, Legend, Picture, Result, Tile, bail};

/// A box with a number in each cell. Layer `z` = 0 is the bottom. Without a legend, all but 0 are solid.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Voxels {
    size: [usize; 3],
    values: Vec<u16>,
    legend: Option<Arc<Legend>>,
}

impl Voxels {
    /// A box of `size` cells along x, y and z. `values` run along x, then along y, and then up.
    pub fn new(size: [usize; 3], values: Vec<u16>) -> Result<Self> {
        let [x, y, z] = size;
        if values.is_empty() || x.checked_mul(y).and_then(|area| area.checked_mul(z)) != Some(values.len()) {
            bail!("{} voxels do not fill a box of {x} x {y} x {z}", values.len());
        }
        Ok(Self { size, values, legend: None })
    }

    /// Gives the numbers tags. Only those with the tag `solid` are then solid.
    #[must_use]
    pub fn with_legend(self, legend: Arc<Legend>) -> Self {
        Self { legend: Some(legend), ..self }
    }

    /// The number of cells along x, y and z.
    pub fn size(&self) -> [usize; 3] {
        self.size
    }

    /// Along x, then along y, and then up.
    pub fn values(&self) -> &[u16] {
        &self.values
    }

    /// Its legend, if it was given one.
    pub fn legend(&self) -> Option<&Arc<Legend>> {
        self.legend.as_ref()
    }

    /// A number as a legend knows it.
    #[doc(hidden)]
    pub fn tile_of(value: u16) -> Tile {
        Tile::from_number(value.into()).expect("it is within the range of tiles")
    }

    /// For each number up to the greatest that occurs, whether it has the tag. A number is also its own tag.
    #[doc(hidden)]
    pub fn values_tagged(&self, tag: &str) -> Vec<bool> {
        let named = tag.parse::<u16>().ok();
        let has_tag = |value: u16| match &self.legend {
            _ if named == Some(value) => true,
            Some(legend) => legend.has_tag(Self::tile_of(value), tag),
            None => tag == if value == 0 { "empty" } else { Legend::SOLID },
        };
        (0..=self.values.iter().copied().max().unwrap_or(0)).map(has_tag).collect()
    }

    /// How often each number occurs.
    #[doc(hidden)]
    pub fn counts(&self) -> BTreeMap<u16, usize> {
        let mut counts = vec![0; usize::from(self.values.iter().copied().max().unwrap_or(0)) + 1];
        for &value in &self.values {
            counts[usize::from(value)] += 1;
        }
        (0..=u16::MAX).zip(counts).filter(|&(_, count)| count > 0).collect()
    }

    /// The value of `voxels` in a worker's reply.
    #[doc(hidden)]
    pub fn to_json(&self) -> Json {
        self.layers().map(|layer| layer.chunks(self.size[0]).map(|row| json!(row)).collect::<Json>()).collect()
    }

    fn layers(&self) -> impl Iterator<Item = &[u16]> {
        self.values.chunks(self.size[0] * self.size[1])
    }
}

impl Artifact for Voxels {
    fn picture(&self) -> Option<Picture> {
        Some(drawing::draw(self))
    }

    /// JSON with a line for each layer, and with any legend.
    fn export(&self) -> Option<Export> {
        let as_line = |layer: &[u16]| serde_json::to_string(&Vec::from_iter(layer.chunks(self.size[0]))).ok();
        let layers: Vec<String> = self.layers().map(as_line).collect::<Option<_>>()?;
        let mut text = format!("{{\"voxels\": [\n{}\n]", layers.join(",\n"));
        if let Some(legend) = &self.legend {
            let tags: Map<String, Json> = legend.iter().map(|(tile, tags)| (tile.to_string(), json!(tags))).collect();
            text += &format!(",\n\"legend\": {}", Json::Object(tags));
        }
        Some(Export::new("json", text + "}\n"))
    }
}
