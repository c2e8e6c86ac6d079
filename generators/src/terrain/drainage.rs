//! Where water runs, and what it does on the way.
//!
//! Routing floods inwards from the sea and the map's edge, always from the lowest cell reached, so that water leaves
//! a hollow by its lowest pass. Erosion is the stream-power law, solved implicitly from the mouths upwards.

use super::front::Front;

/// The tree of streams over a square map.
pub(super) struct Drainage {
    size: usize,
    cell_size: f32,
    /// The cell that each drains into. The sea and the map's edge drain into themselves.
    receivers: Vec<u32>,
    /// The cells that drain elsewhere, each after its receiver.
    upstream: Vec<u32>,
    /// The square kilometres that drain through each cell.
    pub catchments: Vec<f32>,
}

impl Drainage {
    pub fn new(heights: &[f32], size: usize, cell_size: f32) -> Self {
        // A row and a cell more at each end, so that every cell has eight neighbours to look at. A step that wraps round
        // the map lands on its edge, which is reached from the start.
        let margin = size + 1;
        let mut is_waiting = vec![false; heights.len() + 2 * margin];
        for inner in (1..size - 1).map(|y| y * size + 1..(y + 1) * size - 1) {
            for (is_waiting, &height) in is_waiting[margin..][inner.clone()].iter_mut().zip(&heights[inner]) {
                *is_waiting = height >= 0.0;
            }
        }
        let row = size as isize;
        let steps = [-1, 1, -row, row, -row - 1, -row + 1, row - 1, row + 1];
        // A bit for each of `steps`, since eight branches could not be predicted.
        let waiting_around = |is_waiting: &[bool], cell: usize| {
            let bit = |index: usize| u8::from(is_waiting[(margin + cell).wrapping_add_signed(steps[index])]) << index;
            (0..8).map(bit).sum::<u8>()
        };
        let takes_part = |&cell: &usize| is_waiting[margin + cell] || waiting_around(&is_waiting, cell) != 0;
        let cells: Vec<u32> = (0..heights.len()).filter(takes_part).map(|cell| cell as u32).collect();
        let mut front = Front::new(heights, &cells);
        for outlet in cells.iter().map(|&cell| cell as usize).filter(|&cell| !is_waiting[margin + cell]) {
            front.push(outlet);
        }
        let mut receivers: Vec<u32> = (0..heights.len() as u32).collect();
        let mut upstream = Vec::with_capacity(heights.len());
        while let Some(cell) = front.pop_lowest() {
            let mut waiting = waiting_around(&is_waiting, cell);
            while waiting != 0 {
                let next = cell.wrapping_add_signed(steps[waiting.trailing_zeros() as usize]);
                waiting &= waiting - 1;
                is_waiting[margin + next] = false;
                receivers[next] = cell as u32;
                upstream.push(next as u32);
                front.push(next);
            }
        }
        let mut catchments = vec![(cell_size / 1000.0).powi(2); heights.len()];
        for &cell in upstream.iter().rev() {
            catchments[receivers[cell as usize] as usize] += catchments[cell as usize];
        }
        Self { size, cell_size, receivers, upstream, catchments }
    }

    /// Each cell that drains elsewhere with its receiver, from the mouths upwards.
    fn links(&self) -> impl Iterator<Item = (usize, usize)> {
        self.upstream.iter().map(|&cell| (cell as usize, self.receivers[cell as usize] as usize))
    }

    /// Lowers each cell towards its receiver, the more so the more water passes. Land stays above the sea.
    pub fn erode(&self, heights: &mut [f32], strength: f32) {
        for (cell, receiver) in self.links() {
            let is_straight = [1, self.size].contains(&cell.abs_diff(receiver));
            let length = self.cell_size * if is_straight { 1.0 } else { std::f32::consts::SQRT_2 };
            let power = strength * 250.0 * self.catchments[cell].sqrt() / length;
            let drop = (heights[cell] - heights[receiver].max(0.0)).max(0.0);
            heights[cell] -= drop * power / (1.0 + power);
        }
    }

    /// Fills hollows to the level at which they spill, so that no stream runs uphill. Returns the depths filled.
    pub fn fill_hollows(&self, heights: &mut [f32]) -> Vec<f32> {
        let mut depths = vec![0.0; heights.len()];
        for (cell, receiver) in self.links() {
            depths[cell] = (heights[receiver] - heights[cell]).max(0.0);
            heights[cell] = heights[cell].max(heights[receiver]);
        }
        depths
    }
}

#[cfg(test)]
mod tests {
    use pcgkit::Rng;

    use super::*;

    #[test]
    fn a_basin_fills_to_its_lowest_pass() {
        let mut heights = vec![9.0; 25];
        heights[12] = 1.0;
        heights[13] = 4.0;
        heights[14] = 2.0;
        let depths = Drainage::new(&heights, 5, 1000.0).fill_hollows(&mut heights);
        assert_eq!((heights[12], depths[12], depths.iter().sum()), (4.0, 3.0, 3.0));
    }

    #[test]
    fn all_rain_runs_downhill_to_an_outlet() {
        let mut rng = Rng::new(1);
        let mut heights: Vec<f32> = (0..900).map(|_| rng.uniform(-10.0, 200.0) as f32).collect();
        let drainage = Drainage::new(&heights, 30, 1000.0);
        drainage.erode(&mut heights, 1.0);
        drainage.fill_hollows(&mut heights);
        for (cell, receiver) in drainage.links() {
            assert!(heights[receiver] <= heights[cell] && heights[cell] >= 0.0);
            assert!((cell % 30).abs_diff(receiver % 30) <= 1 && (cell / 30).abs_diff(receiver / 30) <= 1);
        }
        let outlets = (0..900).filter(|&cell| drainage.receivers[cell] as usize == cell);
        assert_eq!(outlets.map(|cell| drainage.catchments[cell]).sum::<f32>(), 900.0);
    }
}
