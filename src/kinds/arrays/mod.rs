//! NumPy's arrays, which may hold grids, height maps or voxels: one or a batch, as numbers or one-hot.

mod npy;
mod one_hot;

use std::path::Path;

use rayon::prelude::*;

pub(crate) use self::one_hot::OneHot;
use crate::io::lent::{Element, LentArray};
use crate::io::{BaseFolder, Remarks, paths};
use crate::{Result, bail};

/// The greatest integer that every `f32` up to it holds exactly.
const GREATEST_EXACT: f32 = 16_777_216.0;

pub(crate) fn is_array_file(file: &Path) -> bool {
    ["npy", "npz"].contains(&paths::extension(file).as_str())
}

/// The options of a corpus that are for arrays.
#[derive(Debug, Clone, Default)]
pub(crate) struct ArrayOptions {
    pub key: Option<String>,
    pub one_hot: OneHot,
}

impl ArrayOptions {
    /// Takes `key=` or `onehot=`.
    pub fn set(&mut self, name: &str, value: &str) -> Result<()> {
        if name == "key" {
            self.key = Some(value.into());
        } else {
            self.one_hot = OneHot::parse(value)?;
        }
        Ok(())
    }

    /// The arrays of a file that `key=` chooses.
    pub fn read(&self, file: &Path, base: &BaseFolder) -> Result<Vec<Array>> {
        match base.lent(file) {
            Some(lent) => Ok(lent.arrays.iter().map(Array::from).collect()),
            None => npy::read(file, base, self.key.as_deref()),
        }
    }

    /// The array that a host has lent, if it is a batch of grids in bytes, which need not be widened to be read.
    pub fn lent_batch<'a>(&self, file: &Path, base: &'a BaseFolder) -> Option<&'a LentArray> {
        let [array] = &base.lent(file)?.arrays[..] else { return None };
        let is_batch = array.element == Element::Byte && array.shape.len() == 3 && !array.shape.contains(&1);
        let is_plain = || match self.one_hot {
            OneHot::Found => one_hot::axes_of(&array.shape, array.bytes()).next().is_none(),
            named => named == OneHot::None,
        };
        if is_batch && is_plain() { Some(array) } else { None }
    }
}

/// Its values are in C's order: the last axis runs fastest.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Array {
    /// Its key, if several of one file are read.
    pub name: Option<String>,
    pub shape: Vec<usize>,
    pub values: Vec<f32>,
    /// Whether the values are the codes of characters, with 0 past the end of a short string.
    pub has_characters: bool,
}

impl From<&LentArray> for Array {
    fn from(lent: &LentArray) -> Self {
        let has_characters = lent.element == Element::Character;
        Self { name: None, shape: lent.shape.clone(), values: lent.values(), has_characters }
    }
}

impl Array {
    pub fn shape_in_words(&self) -> String {
        Vec::from_iter(self.shape.iter().map(usize::to_string)).join(" x ")
    }

    pub fn has_fractions(&self) -> bool {
        self.values.iter().any(|value| value.fract() != 0.0)
    }

    /// Refuses values that can be neither tiles nor voxels.
    pub fn require_integers(&self) -> Result<()> {
        match self.values.par_iter().find_first(|&&value| value as i32 as f32 != value || value.abs() >= GREATEST_EXACT)
        {
            Some(value) if value.fract() == 0.0 => bail!("its array has {value:e}, which is too large for a tile"),
            Some(value) => bail!(
                "its array of {} has {value}, which is no integer. For heights add `:kind=heights`; for a score of each \
                 kind of tile, name their axis with `:onehot=AXIS`; else round it before you save it",
                self.shape_in_words()
            ),
            None => Ok(()),
        }
    }

    /// Takes out axes of length 1, such as a single channel, while it has more than `axes`.
    pub fn squeeze_to(&mut self, axes: usize) {
        while self.shape.len() > axes
            && let Some(single) = self.shape.iter().position(|&length| length == 1)
        {
            self.shape.remove(single);
        }
    }

    /// What `make` makes of each piece of so many axes, with its name. Any axes before those count pieces.
    pub fn map_pieces<T: Send>(
        &self,
        axes: usize,
        make: impl Fn(&[f32]) -> Result<T> + Sync,
    ) -> Result<Vec<(Option<String>, T)>> {
        let cells: usize = self.shape[self.shape.len() - axes..].iter().product();
        let is_batch = self.shape.len() > axes;
        let name = |number: usize| {
            self.name.as_ref().map(|name| if is_batch { format!("{name}-{number}") } else { name.clone() })
        };
        // All are made before an error is chosen, so that it is the first in order whatever the threads.
        let made: Vec<Result<T>> = self.values.par_chunks(cells).map(&make).collect();
        made.into_iter().enumerate().map(|(number, piece)| Ok((name(number), piece?))).collect()
    }

    /// The same with its axes in this order.
    pub fn with_axes(self, order: &[usize]) -> Self {
        let stride = |axis: usize| self.shape[axis + 1..].iter().product::<usize>();
        let mut places = vec![0];
        for &axis in order {
            let stride = stride(axis);
            places =
                places.iter().flat_map(|start| (0..self.shape[axis]).map(move |step| start + step * stride)).collect();
        }
        let values = places.into_iter().map(|place| self.values[place]).collect();
        Self { shape: order.iter().map(|&axis| self.shape[axis]).collect(), values, ..self }
    }

    /// Leaves it with the `axes` of one piece, or with one more for a batch. `noun` is what a piece is called.
    pub fn settle_axes(mut self, axes: usize, noun: &str, one_hot: OneHot, remarks: &mut Remarks) -> Result<Self> {
        self = one_hot.decode(self, axes, remarks)?;
        self.squeeze_to(axes);
        if self.shape.len() < axes {
            bail!("its array of {} has too few axes for a {noun}, which has {axes}", self.shape_in_words());
        }
        if self.shape.len() > axes + 1 {
            let voxels =
                if axes == 2 && self.shape.len() == 4 { ", or add `:kind=voxels` for a batch of volumes" } else { "" };
            bail!(
                "its array of {} has too many axes for a batch of {noun}s, and none is one-hot; name the axis of its \
                 channels with `:onehot=AXIS`{voxels}",
                self.shape_in_words()
            );
        }
        Ok(self)
    }
}
