//! Arrays with a channel for each kind of tile.

use pcgkit_core::words;

use super::Array;
use crate::io::Remarks;
use crate::{Result, bail};

/// Probabilities in half precision add up to 1 only so nearly.
const TOLERANCE: f32 = 0.01;

/// Which axis holds the channels.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum OneHot {
    /// The one along which the values always add up to 1, if there is one.
    #[default]
    Found,
    None,
    /// A negative one counts from the end.
    Axis(isize),
}

impl OneHot {
    pub fn parse(text: &str) -> Result<Self> {
        match text.trim().parse() {
            Ok(axis) => Ok(Self::Axis(axis)),
            Err(_) if ["none", "false"].contains(&text.trim()) => Ok(Self::None),
            Err(_) => bail!("expected the number of an axis from 0, -1 for the last, or `none`"),
        }
    }

    /// The array with the number of the greatest channel in place of the channels. One piece has so many `axes`.
    pub(super) fn decode(self, array: Array, axes: usize, remarks: &mut Remarks) -> Result<Array> {
        let count = array.shape.len();
        let shape = array.shape_in_words();
        match self {
            Self::None => Ok(array),
            Self::Axis(axis) if axis < -(count as isize) || axis >= count as isize => {
                bail!(
                    "onehot={axis}, but its array of {shape} has {}, counted from 0",
                    words::count(count, "dimension")
                )
            }
            Self::Axis(axis) => greatest_channel(array, axis.rem_euclid(count as isize) as usize),
            Self::Found if count <= axes => Ok(array),
            Self::Found => match Vec::from_iter(axes_of(&array.shape, &array.values))[..] {
                [] => Ok(array),
                [axis] => {
                    remarks.note(format!(
                        "its array of {shape} is one-hot along axis {axis}, so a cell is the number of its greatest \
                         channel; `:onehot=none` reads it as it is"
                    ));
                    greatest_channel(array, axis)
                }
                [first, second, ..] => bail!(
                    "its array of {shape} is one-hot along axis {first} and along axis {second}; choose with \
                     `:onehot=AXIS`, or give `:onehot=none`"
                ),
            },
        }
    }
}

/// The values along an axis, for each cell.
fn channels<T: Copy>(shape: &[usize], values: &[T], axis: usize) -> impl Iterator<Item = impl Iterator<Item = T>> {
    let stride: usize = shape[axis + 1..].iter().product();
    let blocks = values.chunks(stride * shape[axis]);
    blocks.flat_map(move |block| (0..stride).map(move |start| block[start..].iter().step_by(stride).copied()))
}

impl Array {
    pub fn is_one_hot(&self) -> bool {
        axes_of(&self.shape, &self.values).next().is_some()
    }
}

/// The axes along which an array is one-hot.
pub(super) fn axes_of<T: Copy + Into<f32>>(shape: &[usize], values: &[T]) -> impl Iterator<Item = usize> {
    let are_shares = || values.iter().all(|&value| (0.0..=1.0).contains(&value.into()));
    let adds_up =
        |axis| channels(shape, values, axis).all(|cell| (cell.map(T::into).sum::<f32>() - 1.0).abs() < TOLERANCE);
    (0..shape.len()).filter(move |&axis| shape[axis] > 1 && adds_up(axis) && are_shares())
}

/// Of equal channels the first counts, as in NumPy.
fn greatest_channel(array: Array, axis: usize) -> Result<Array> {
    if array.shape[axis] == 1 || array.values.iter().any(|value| value.is_nan()) {
        bail!("`onehot=` needs two channels or more, and no NaN; its array is {}", array.shape_in_words());
    }
    let first_greatest = |best: (usize, f32), next: (usize, f32)| if next.1 > best.1 { next } else { best };
    let greatest =
        channels(&array.shape, &array.values, axis).filter_map(|values| values.enumerate().reduce(first_greatest));
    let values = greatest.map(|(channel, _)| channel as f32).collect();
    let mut shape = array.shape;
    shape.remove(axis);
    Ok(Array { shape, values, ..array })
}
