//! A small raster image.

use std::sync::Arc;

use crate::annotations::Annotations;

/// Red, green and blue.
pub type Rgb = [u8; 3];

/// How an artifact looks. Figures scale it up without blurring, so a pixel per tile is enough.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Picture {
    width: usize,
    height: usize,
    pixels: Vec<Rgb>,
    annotations: Option<Arc<Annotations>>,
}

impl Picture {
    /// A picture whose pixel in column `x` and row `y` is `colour(x, y)`. Row 0 is the top.
    pub fn from_fn(width: usize, height: usize, mut colour: impl FnMut(usize, usize) -> Rgb) -> Self {
        let mut pixels = Vec::with_capacity(width * height);
        for y in 0..height {
            pixels.extend((0..width).map(|x| colour(x, y)));
        }
        Self { width, height, pixels, annotations: None }
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.height
    }

    /// All pixels, row by row.
    pub fn pixels(&self) -> &[Rgb] {
        &self.pixels
    }

    /// Paints one pixel. One outside the picture is ignored, so that shapes may cross the edge.
    pub fn set(&mut self, x: usize, y: usize, colour: Rgb) {
        if x < self.width && y < self.height {
            self.pixels[y * self.width + x] = colour;
        }
    }

    /// What figures draw over it, if it shows a level.
    #[doc(hidden)]
    pub fn annotations(&self) -> Option<&Annotations> {
        self.annotations.as_deref()
    }

    pub(crate) fn with_annotations(self, annotations: Annotations) -> Self {
        Self { annotations: Some(Arc::new(annotations)), ..self }
    }

    /// The picture averaged down by a whole factor until neither side exceeds `side`.
    #[must_use]
    #[doc(hidden)]
    pub fn shrunk_to(self, side: usize) -> Self {
        let factor = self.width.max(self.height).div_ceil(side.max(1));
        if factor <= 1 {
            return self;
        }
        let shrunk = Self::from_fn(self.width.div_ceil(factor), self.height.div_ceil(factor), |x, y| {
            let columns = x * factor..self.width.min((x + 1) * factor);
            let rows = y * factor..self.height.min((y + 1) * factor);
            let count = columns.len() * rows.len();
            let mut sums = [0; 3];
            for pixel in rows.flat_map(|row| &self.pixels[row * self.width..][columns.clone()]) {
                for (sum, &part) in sums.iter_mut().zip(pixel) {
                    *sum += usize::from(part);
                }
            }
            sums.map(|sum| (sum / count) as u8)
        });
        Self { annotations: self.annotations, ..shrunk }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shrinking_averages_whole_and_partial_blocks() {
        let ramp = Picture::from_fn(3, 2, |x, _| [10 * x as u8; 3]);
        assert_eq!(ramp.shrunk_to(2).pixels(), [[5; 3], [20; 3]]);
    }
}
