//! NPY files, and the zip archives of them that are NPZ files.

use std::io::{Cursor, Read};
use std::path::Path;

use npyz::{DType, NpyFile, Order, TypeChar};
use pcgkit_core::suggest;

use super::Array;
use crate::io::{BaseFolder, limits, some_of};
use crate::{Error, Result, bail};

/// NumPy itself reads no longer header.
const LONGEST_HEADER: usize = 10_000;

/// In an archive, `key` may be a pattern, and may be left out if there is only one array.
pub(super) fn read(file: &Path, base: &BaseFolder, key: Option<&str>) -> Result<Vec<Array>> {
    let bytes = base.read_bytes(file, limits::COLLECTION_BYTES)?;
    if !bytes.starts_with(b"PK") {
        if key.is_some() {
            bail!("`key=` chooses among the arrays of an NPZ file, and this holds only one");
        }
        return Ok(vec![parse(&bytes)?]);
    }
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let entries = (0..archive.len())
        .map(|index| Ok(archive.by_index_raw(index).map_err(damaged)?.name().map_err(damaged)?.into_owned()));
    let entries: Vec<String> = entries.collect::<Result<_>>()?;
    let names: Vec<&str> = entries.iter().filter_map(|entry| entry.strip_suffix(".npy")).collect();
    let chosen = choose(&names, key)?;
    let mut arrays = Vec::new();
    let mut unpacked = 0;
    for name in &chosen {
        let entry = archive.by_name(&format!("{name}.npy")).map_err(damaged)?;
        let size = entry.size();
        unpacked = size.saturating_add(unpacked);
        limits::check_bytes(unpacked, limits::COLLECTION_BYTES).map_err(|error| error.context("unpacked"))?;
        let mut bytes = Vec::new();
        entry.take(size + 1).read_to_end(&mut bytes).map_err(damaged)?;
        let array = parse(&bytes).map_err(|error| error.context(format_args!("key {name}")))?;
        arrays.push(Array { name: if chosen.len() > 1 { Some(name.to_string()) } else { None }, ..array });
    }
    Ok(arrays)
}

fn choose<'a>(names: &[&'a str], key: Option<&str>) -> Result<Vec<&'a str>> {
    let Some(key) = key else {
        return match names {
            [] => bail!("it holds no array"),
            [_] => Ok(names.into()),
            [first, ..] => bail!(
                "it holds several arrays ({}); choose one, as in `:key={first}`, or take them all with `:key=*`",
                some_of(names, 12)
            ),
        };
    };
    let pattern = glob::Pattern::new(key).ok();
    let is_chosen = |name: &&str| *name == key || pattern.as_ref().is_some_and(|pattern| pattern.matches(name));
    let chosen: Vec<&str> = names.iter().copied().filter(is_chosen).collect();
    if chosen.is_empty() {
        bail!("it has no array `{key}`{}", suggest::hint(key, names.iter().copied()));
    }
    Ok(chosen)
}

fn parse(bytes: &[u8]) -> Result<Array> {
    check_header(bytes)?;
    let file = NpyFile::new(bytes).map_err(damaged)?;
    let DType::Plain(sort) = file.dtype() else { bail!("its array has named fields; save one of them alone") };
    if sort.type_char() == TypeChar::Object {
        bail!(
            "it holds pickled Python objects, as levels of different sizes become; save those with `np.savez(file, *levels)`"
        );
    }
    let mut shape: Vec<usize> = file.shape().iter().map(|&length| length as usize).collect();
    let count = shape.iter().try_fold(1_usize, |count, &length| count.checked_mul(length)).unwrap_or(usize::MAX);
    let needed = count.saturating_mul(sort.num_bytes().unwrap_or(usize::MAX));
    if needed == 0 {
        bail!("its array is empty");
    }
    if needed > bytes.len() {
        bail!("it is cut short: its header promises {count} values");
    }
    limits::check_array(count)?;
    let is_by_columns = file.order() == Order::Fortran;
    let mut order: Vec<usize> = (0..shape.len()).rev().collect();
    if is_by_columns {
        shape.reverse();
    }
    let has_characters = matches!(sort.type_char(), TypeChar::UnicodeStr | TypeChar::ByteStr);
    let size = sort.size_field() as usize;
    if has_characters && size > 1 {
        order.push(shape.len());
        shape.push(size);
    }
    let array = Array { name: None, shape, values: values(file, sort.type_char(), size)?, has_characters };
    Ok(if is_by_columns { array.with_axes(&order) } else { array })
}

/// The parser of headers takes long over deep brackets, which no array of numbers has.
fn check_header(bytes: &[u8]) -> Result<()> {
    let length = match *bytes {
        [0x93, b'N', b'U', b'M', b'P', b'Y', 1, _, low, high, ..] => usize::from(u16::from_le_bytes([low, high])),
        [0x93, b'N', b'U', b'M', b'P', b'Y', _, _, a, b, c, d, ..] => u32::from_le_bytes([a, b, c, d]) as usize,
        _ => bail!("it is no NumPy file; write it with `np.save`"),
    };
    let brackets = bytes.iter().skip(10).take(length).filter(|byte| b"([{".contains(byte)).count();
    if length > LONGEST_HEADER || brackets > 6 {
        bail!("its array is not one of plain numbers; if it has named fields, save one of them alone");
    }
    Ok(())
}

fn values(file: NpyFile<&[u8]>, sort: TypeChar, size: usize) -> Result<Vec<f32>> {
    fn all<T: npyz::Deserialize>(file: NpyFile<&[u8]>, convert: impl Fn(T) -> f32) -> Result<Vec<f32>> {
        let mut values = Vec::with_capacity(file.len() as usize);
        for value in file.data::<T>().map_err(damaged)? {
            values.push(convert(value.map_err(damaged)?));
        }
        Ok(values)
    }
    let padded = |codes: Vec<u32>| codes.into_iter().chain(std::iter::repeat(0)).take(size).map(|code| code as f32);
    match (sort, size) {
        (TypeChar::Bool, _) => all::<bool>(file, f32::from),
        (TypeChar::Uint, 1) => all::<u8>(file, f32::from),
        (TypeChar::Uint, 2) => all::<u16>(file, f32::from),
        (TypeChar::Uint, 4) => all(file, |value: u32| value as f32),
        (TypeChar::Uint, 8) => all(file, |value: u64| value as f32),
        (TypeChar::Int, 1) => all::<i8>(file, f32::from),
        (TypeChar::Int, 2) => all::<i16>(file, f32::from),
        (TypeChar::Int, 4) => all(file, |value: i32| value as f32),
        (TypeChar::Int, 8) => all(file, |value: i64| value as f32),
        (TypeChar::Float, 2) => all::<npyz::half::f16>(file, f32::from),
        (TypeChar::Float, 4) => all(file, |value: f32| value),
        (TypeChar::Float, 8) => all(file, |value: f64| value as f32),
        (TypeChar::UnicodeStr, _) => {
            Ok(file.into_vec::<Vec<u32>>().map_err(damaged)?.into_iter().flat_map(padded).collect())
        }
        (TypeChar::ByteStr, _) => {
            let strings = file.into_vec::<Vec<u8>>().map_err(damaged)?;
            Ok(strings.into_iter().flat_map(|bytes| padded(bytes.into_iter().map(u32::from).collect())).collect())
        }
        _ => bail!("its array is of the type `{sort}{size}`; save it as integers or floats"),
    }
}

fn damaged(error: impl std::fmt::Display) -> Error {
    Error::new(format_args!("it is not a valid NumPy file: {error}"))
}
