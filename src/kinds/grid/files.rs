//! Reading a corpus of grids: parse each file by its format, leave out pictures, then settle each folder's legend.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::formats::{self, Request};
use super::interpret::interpret;
use super::options::LevelOptions;
use super::sift;
use crate::io::Remarks;
use crate::kinds::arrays::{OneHot, is_array_file};
use crate::kinds::files::{Batch, Collection, FileContent, FileReader};
use crate::{Result, bail};

impl FileReader for LevelOptions {
    fn read(&self, path: &Path, remarks: &mut Remarks) -> Result<FileContent> {
        let request = Request {
            path,
            base: &self.base,
            layer: self.layer.as_deref(),
            arrays: &self.arrays,
            is_levels: self.is_levels,
            progress: &self.progress,
        };
        formats::read(&request, remarks)
    }

    fn remove_pictures(&self, batch: &mut Batch, stems: &HashSet<String>) -> Vec<PathBuf> {
        // The pictures tell an export of LDtk's from other folders, so they stay until it is sifted.
        if sift::is_simple_export(batch) { Vec::new() } else { sift::remove_pictures(batch, stems) }
    }

    fn sift(&self, path: &Path, batches: &mut [Batch]) -> Result<Vec<(PathBuf, &'static str)>> {
        let path = path.display();
        if self.layer.is_some() && !batches.iter().any(|batch| sift::has_layers(batch) || sift::is_simple_export(batch))
        {
            bail!("`layer=` is for Tiled maps and LDtk projects, and {path} has neither");
        }
        let is_for_arrays = self.arrays.key.is_some() || self.arrays.one_hot != OneHot::Found;
        if is_for_arrays && !batches.iter().flat_map(|batch| &batch.files).any(|file| is_array_file(&file.path)) {
            bail!("`key=` and `onehot=` are for NumPy's arrays, and {path} has none");
        }
        sift::sift(batches, self.layer.as_deref())
    }

    fn finish(&self, _path: &Path, batches: Vec<Batch>, collection: &mut Collection) -> Result<()> {
        batches.into_iter().try_for_each(|batch| interpret(batch, self, collection))
    }
}
