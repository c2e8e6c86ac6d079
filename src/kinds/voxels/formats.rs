//! Voxels in MagicaVoxel's files, in JSON and in arrays.

use serde_json::Value as Json;

use crate::io::{Remarks, excerpt, limits};
use crate::kinds::arrays::Array;
use crate::kinds::legend;
use crate::{Result, Voxels, bail};

/// Each model. A voxel's value is its place in the palette, from 1.
pub(super) fn from_vox(bytes: &[u8], remarks: &mut Remarks) -> Result<Vec<Voxels>> {
    // The parser recurses into each chunk that has children, and only `MAIN` should.
    let is_nested = memchr::memmem::find_iter(bytes, b"MAIN\0\0\0\0").nth(1).is_some();
    let Some(file) =
        (if is_nested { None } else { dot_vox::load_bytes(bytes).ok() }).filter(|file| !file.models.is_empty())
    else {
        bail!("it is not a MagicaVoxel file with a model in it, or is cut short");
    };
    if file.models.len() > 1 {
        remarks.warn(format!(
            "each of its {} models is measured alone, wherever the scene puts it; to measure the whole, merge them in MagicaVoxel",
            file.models.len()
        ));
    }
    let mut boxes = Vec::new();
    let mut cells = 0;
    for model in &file.models {
        let size = [model.size.x, model.size.y, model.size.z].map(|side| side as usize);
        let volume = limits::volume(size)?;
        cells += volume;
        limits::check_array(cells)?;
        let mut values = vec![0; volume];
        for voxel in &model.voxels {
            let [x, y, z] = [voxel.x, voxel.y, voxel.z].map(usize::from);
            if x >= size[0] || y >= size[1] || z >= size[2] {
                bail!("its voxel at ({x}, {y}, {z}) lies outside the model's size");
            }
            // Its y runs away from the viewer, and rows run towards them.
            values[(z * size[1] + size[1] - 1 - y) * size[0] + x] = u16::from(voxel.i) + 1;
        }
        boxes.push(Voxels::new(size, values)?);
    }
    Ok(boxes)
}

/// Layers of rows of integers, alone or under `voxels` beside any `legend`.
pub(super) fn from_json(value: &Json) -> Result<Voxels> {
    let layers = value.get("voxels").unwrap_or(value);
    let length = |list: &Json| list.as_array().map(Vec::len);
    let Some(((across, along), up)) = length(&layers[0][0]).zip(length(&layers[0])).zip(length(layers)) else {
        bail!("`voxels` must be a list of layers, each a list of rows of integers");
    };
    let mut values = Vec::with_capacity(limits::volume([across, along, up])?);
    for (z, y) in (0..up).flat_map(|z| (0..along).map(move |y| (z, y))) {
        let Some(row) = layers[z][y].as_array().filter(|row| row.len() == across && length(&layers[z]) == Some(along))
        else {
            bail!("layer {z} is not {along} rows of {across} values, as layer 0 starts to be");
        };
        for cell in row {
            let number = cell.as_f64().or(cell.as_bool().map(f64::from)).and_then(voxel_value);
            values.push(
                number.ok_or_else(|| format!("layer {z}, row {y} has {}, {NO_VOXEL}", excerpt(&cell.to_string())))?,
            );
        }
    }
    let voxels = Voxels::new([across, along, up], values)?;
    match value.get("legend") {
        Some(tags) => Ok(voxels.with_legend(legend::from_json(tags)?.into())),
        None => Ok(voxels),
    }
}

const NO_VOXEL: &str = "but a voxel is an integer from 0 to 65535";

fn voxel_value(number: f64) -> Option<u16> {
    if f64::from(number as u16) == number { Some(number as u16) } else { None }
}

/// The boxes of an array of three or four axes, of whose last three the one numbered `up` points up.
pub(super) fn from_array(mut array: Array, up: usize) -> Result<Vec<(Option<String>, Voxels)>> {
    let first = array.shape.len() - 3;
    if up > 0 {
        let mut order = Vec::from_iter(0..array.shape.len());
        order[first..=first + up].rotate_right(1);
        array = array.with_axes(&order);
    }
    let size = [2, 1, 0].map(|axis| array.shape[first + axis]);
    limits::volume(size)?;
    array.map_pieces(3, |numbers| {
        let values: Vec<u16> = numbers.iter().map(|&number| number as u16).collect();
        if !values.iter().zip(numbers).fold(true, |same, (&value, &number)| same & (f32::from(value) == number)) {
            let odd = numbers.iter().find(|&&number| voxel_value(number.into()).is_none());
            bail!("its array has {}, {NO_VOXEL}", odd.unwrap_or(&f32::NAN));
        }
        Voxels::new(size, values)
    })
}
