//! Where voxels come from.

use std::path::Path;
use std::sync::Arc;

use pcgkit_metrics::games::Tags;
use serde_json::Value as Json;

use super::{formats, legend, tags_of};
use crate::io::{BaseFolder, Remarks, digest, limits};
use crate::kinds::arrays::{ArrayOptions, is_array_file};
use crate::kinds::files::{Batch, Collection, CorpusOptions, FileContent, FileReader, finish_each};
use crate::kinds::glimpse::Glimpse;
use crate::kinds::legend::LegendChoice;
use crate::kinds::read::{Draft, Reader};
use crate::kinds::replies::{Finisher, ProgramLegends};
use crate::kinds::{documents, downcast, take_draft};
use crate::{Artifact, Legend, Result, Voxels, bail};

pub(super) struct VoxelsReader;

impl Reader for VoxelsReader {
    fn word(&self) -> &'static str {
        "voxels"
    }

    fn own_extensions(&self) -> &'static [&'static str] {
        &["vox"]
    }

    fn shared_extensions(&self) -> &'static [&'static str] {
        &["npy", "npz"]
    }

    fn recognises(&self, glimpse: &Glimpse) -> bool {
        glimpse.json_with(&["\"voxels\""]).is_some_and(|first| self.claims_json(first))
    }

    fn files(&self, options: &CorpusOptions) -> Result<Box<dyn FileReader>> {
        let legend = options.legend_choice();
        let mut files = VoxelFiles { base: options.base.clone(), legend, arrays: ArrayOptions::default(), up: None };
        options.read_settings(&["legend", "solid", "key", "onehot", "up"], |name, value| {
            match name {
                "up" => {
                    files.up =
                        Some(value.trim().parse().ok().filter(|&axis| axis < 3).ok_or("expected the axis 0, 1 or 2")?)
                }
                "key" | "onehot" => files.arrays.set(name, value)?,
                _ => {}
            }
            Ok(())
        })?;
        Ok(Box::new(files))
    }

    fn reply_keys(&self) -> &'static [&'static str] {
        &["voxels"]
    }

    fn read_json(&self, _key: &str, value: &Json, _: &mut Remarks) -> Result<Arc<dyn Draft>> {
        Ok(Arc::new(formats::from_json(value)?))
    }

    fn claims_json(&self, value: &Json) -> bool {
        documents::depth(&value["voxels"]) == 3
    }

    fn finisher(
        &self,
        first: Option<&dyn Draft>,
        legends: ProgramLegends,
        remarks: &mut Remarks,
    ) -> Result<Box<dyn Finisher>> {
        let first = Vec::from_iter(first.and_then(|draft| downcast(draft)));
        Ok(Box::new(WithLegend(legend::settle(&first, legends.chosen, legends.own, legends.base, remarks)?)))
    }
}

struct VoxelFiles {
    base: BaseFolder,
    legend: Option<LegendChoice>,
    arrays: ArrayOptions,
    up: Option<usize>,
}

impl FileReader for VoxelFiles {
    fn read(&self, file: &Path, remarks: &mut Remarks) -> Result<FileContent> {
        if documents::is_json(file) {
            let is_one = |value: &Json| documents::depth(value.get("voxels").unwrap_or(value)) == 3;
            return documents::read(file, &self.base, remarks, is_one, |value, _| formats::from_json(value));
        }
        if !is_array_file(file) {
            let models = formats::from_vox(&self.base.read_bytes(file, limits::DOCUMENT_BYTES)?, remarks)?;
            return Ok(FileContent::of(models.into_iter().map(|model| (None, model))));
        }
        let mut boxes = Vec::new();
        for array in self.arrays.read(file, &self.base)? {
            let array = array.settle_axes(3, "volume", self.arrays.one_hot, remarks)?;
            if array.has_characters {
                bail!("its array holds characters, and a voxel is an integer");
            }
            if let [count, ..] = array.shape[..]
                && array.shape.len() == 4
            {
                remarks.note(format!(
                    "its array of {} is read as {count} volumes; `:onehot=AXIS` reads one",
                    array.shape_in_words()
                ));
            }
            if self.up.is_none() {
                remarks
                    .note("pictures take the first axis of a volume as pointing up; `:up=1` or `:up=2` names another");
            }
            boxes.extend(formats::from_array(array, self.up.unwrap_or(0))?);
        }
        Ok(FileContent::of(boxes))
    }

    fn finish(&self, path: &Path, batches: Vec<Batch>, collection: &mut Collection) -> Result<()> {
        let pieces = batches.iter().flat_map(|batch| &batch.files).flat_map(|file| &file.pieces);
        let boxes: Vec<&Voxels> = pieces.filter_map(|piece| downcast(&*piece.draft)).collect();
        let mut remarks = Remarks::default();
        let finisher = WithLegend(legend::settle(&boxes, self.legend.as_ref(), None, &self.base, &mut remarks)?);
        collection.remarks.append_at(path.display(), remarks);
        finish_each(batches, collection, |draft| finisher.finish(0, draft))
    }
}

struct WithLegend(Option<Arc<Legend>>);

impl Finisher for WithLegend {
    fn finish(&self, _seed: u32, draft: Arc<dyn Draft>) -> Result<Arc<dyn Artifact>> {
        Ok(match &self.0 {
            Some(legend) => Arc::new(take_draft::<Voxels>(draft).with_legend(legend.clone())),
            None => draft,
        })
    }

    fn identity(&self) -> String {
        format!(" legend={}", digest::of_text(&format!("{:?}", self.0)))
    }

    fn tags(&self) -> Tags {
        tags_of([self.0.as_deref()].into_iter())
    }
}
