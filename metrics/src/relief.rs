//! What can be measured of heights alone, for landscapes and for height maps. A height of NaN is a cell without data.

use crate::gauge::weighted_mean;

/// The cells that are not sea.
pub(crate) struct Land {
    columns: usize,
    mask: Vec<bool>,
    pub count: usize,
}

impl Land {
    pub fn new(columns: usize, mask: Vec<bool>) -> Self {
        Self { columns, count: mask.iter().filter(|&&is_land| is_land).count(), mask }
    }

    fn cells(&self) -> impl Iterator<Item = usize> {
        (0..self.mask.len()).filter(|&cell| self.mask[cell])
    }

    pub fn mean(&self, value: impl Fn(usize) -> f32) -> Option<f64> {
        weighted_mean(self.cells().map(|cell| (value(cell), 1.0)))
    }

    /// The share of the land where `cells` is true.
    pub fn share(&self, cells: &[bool]) -> Option<f64> {
        let count: u32 = self.mask.iter().zip(cells).map(|(is_land, is_given)| u32::from(is_land & is_given)).sum();
        if self.count > 0 { Some(f64::from(count) / self.count as f64) } else { None }
    }

    /// The cells west, east, north and south. Beyond the map's edge, a cell is its own neighbour.
    fn neighbours(&self, cell: usize) -> [usize; 4] {
        let columns = self.columns;
        let x = cell % columns;
        let west = if x > 0 { cell - 1 } else { cell };
        let east = if x + 1 < columns { cell + 1 } else { cell };
        let north = if cell >= columns { cell - columns } else { cell };
        let south = if cell + columns < self.mask.len() { cell + columns } else { cell };
        [west, east, north, south]
    }

    pub fn height_range(&self, heights: &[f32]) -> Option<f64> {
        let mut heights: Vec<f32> = self.cells().map(|cell| heights[cell]).collect();
        let last = heights.len().checked_sub(1)?;
        let tail = heights.len() / 50;
        let [low, high] = [tail, last - tail].map(|rank| *heights.select_nth_unstable_by(rank, f32::total_cmp).1);
        Some(f64::from(high - low))
    }

    pub fn ruggedness(&self, heights: &[f32], sea: f32) -> Option<f64> {
        self.mean(|cell| {
            let surface = |next: usize| heights[if heights[next].is_nan() { cell } else { next }].max(sea);
            (surface(cell) - self.neighbours(cell).map(surface).iter().sum::<f32>() / 4.0).abs()
        })
    }

    /// Kilometres of shore per square kilometre, if a cell's size is in metres.
    pub fn coastline(&self, heights: &[f32], cell_size: f64) -> Option<f64> {
        let is_sea = |&&cell: &&usize| !self.mask[cell] && !heights[cell].is_nan();
        Some(self.mean(|cell| self.neighbours(cell).iter().filter(is_sea).count() as f32)? * 1000.0 / cell_size)
    }

    pub fn islands(&self) -> usize {
        crate::regions::sizes([self.columns, self.mask.len() / self.columns, 1], &self.mask).len()
    }
}
