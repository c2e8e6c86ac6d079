//! Grids in NumPy's arrays.

use pcgkit_core::grid::TileList;
use pcgkit_core::{Result, Tile, bail};
use rayon::prelude::*;

use super::Request;
use crate::io::lent::LentArray;
use crate::io::{Remarks, limits};
use crate::kinds::arrays::{Array, OneHot};
use crate::kinds::grid::raw::{PADDING, RawLevel};
use crate::kinds::legend::Alphabet;

/// A last axis as short as this is more likely of channels than of columns.
const MOST_COLOUR_CHANNELS: usize = 4;

pub(super) fn levels(request: &Request, remarks: &mut Remarks) -> Result<Vec<RawLevel>> {
    if let Some(batch) = request.arrays.lent_batch(request.path, request.base) {
        let may_be_other = request.arrays.one_hot == OneHot::Found && !request.is_levels;
        tell_how_batch_is_read(&batch.shape, may_be_other, remarks);
        return from_bytes(batch);
    }
    let mut levels = Vec::new();
    for array in request.arrays.read(request.path, request.base)? {
        let is_plain = request.arrays.one_hot == OneHot::Found && !array.is_one_hot();
        let array = array.settle_axes(2, "level", request.arrays.one_hot, remarks)?;
        array.require_integers()?;
        tell_how_batch_is_read(&array.shape, is_plain && !request.is_levels && !array.has_characters, remarks);
        levels.extend(from_array(&array)?);
    }
    Ok(levels)
}

fn tell_how_batch_is_read(shape: &[usize], may_be_other: bool, remarks: &mut Remarks) {
    let [count, rows, columns] = *shape else { return };
    let reading = format!("its array is read as {count} levels of {rows} rows and {columns} columns");
    let others = "`:kind=voxels` reads one volume, `:onehot=AXIS` one level with a channel for each tile";
    if !may_be_other {
        remarks.note(reading);
    } else if columns <= MOST_COLOUR_CHANNELS || count == rows {
        remarks.warn(format!("{reading}; {others}, and `:kind=grid` says that this is right"));
    } else {
        remarks.note(format!("{reading}; {others}"));
    }
}

fn from_bytes(batch: &LentArray) -> Result<Vec<RawLevel>> {
    let [count, height, width] = batch.shape[..] else { bail!("a batch has three axes") };
    let area = limits::level_area(width, height)?;
    limits::check_room_to_read(count, 2 * batch.bytes().len())?;
    let level = |numbers| RawLevel::of_list(Alphabet::Numbers, width, TileList::of_numbers(numbers));
    Ok(batch.bytes().par_chunks(area).map(level).collect())
}

fn from_array(array: &Array) -> Result<Vec<RawLevel>> {
    let [.., height, width] = array.shape[..] else { bail!("a level has two axes") };
    limits::check_room_to_read(array.values.len() / limits::level_area(width, height)?, 2 * array.values.len())?;
    let levels = array.map_pieces(2, |values| {
        if !array.has_characters {
            let tiles = values.iter().filter_map(|&value| Tile::from_number(value as i64)).collect();
            return Ok(RawLevel::new(Alphabet::Numbers, width, tiles));
        }
        let tile = |&code: &f32| {
            char::from_u32(code as u32).filter(|mark| !mark.is_control() || *mark == PADDING).map(Tile::from)
        };
        let tiles = values.iter().map(tile).collect::<Option<_>>().ok_or("its array has a control character")?;
        Ok(RawLevel { is_padded: values.contains(&0.0), ..RawLevel::new(Alphabet::Characters, width, tiles) })
    })?;
    Ok(levels.into_iter().map(|(name, level)| level.named(name)).collect())
}
