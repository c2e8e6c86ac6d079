//! The open regions of a whole level. A link joins its two ends, whichever way it leads.

use pcgkit::{Place, TileGrid};

use super::{Layout, Movement, UNREACHED};

/// The region of each open tile.
pub struct WalkRegions {
    layout: Layout,
    region_of: Vec<u32>,
    /// The number of tiles in each region.
    pub sizes: Vec<usize>,
}

impl WalkRegions {
    /// Regions are numbered in the reading order of their first tiles.
    pub fn new(level: &TileGrid, movement: &Movement) -> Self {
        let layout = Layout::new(level, movement);
        let mut links_back: Vec<_> = layout.links().map(|[from, to]| (to, from)).collect();
        links_back.sort_unstable();
        let mut region_of = vec![UNREACHED; layout.len()];
        let mut sizes = Vec::new();
        let mut unvisited = Vec::new();
        for first in layout.open_cells() {
            if region_of[first] != UNREACHED {
                continue;
            }
            let region = sizes.len() as u32;
            let mut size = 0;
            region_of[first] = region;
            unvisited.push(first);
            while let Some(cell) = unvisited.pop() {
                size += 1;
                let mut join = |other: usize| {
                    if region_of[other] == UNREACHED {
                        region_of[other] = region;
                        unvisited.push(other);
                    }
                };
                layout.for_each_neighbour(cell, &mut join);
                layout.for_each_link(cell, &mut join);
                let first_back = links_back.partition_point(|&(to, _)| to < cell);
                for &(_, from) in links_back[first_back..].iter().take_while(|&&(to, _)| to == cell) {
                    join(from);
                }
            }
            sizes.push(size);
        }
        Self { layout, region_of, sizes }
    }

    /// Each open tile with the number of its region.
    pub fn tiles(&self) -> impl Iterator<Item = (Place, usize)> + '_ {
        self.layout.open_cells().map(|cell| (self.layout.place(cell), self.region_of[cell] as usize))
    }
}

/// The open tiles outside the region of the start, or else outside the first of the largest.
pub fn cut_off_places(level: &TileGrid, movement: &Movement) -> Vec<Place> {
    let regions = WalkRegions::new(level, movement);
    let of_start = regions.layout.start().map(|start| regions.region_of[start]).filter(|&region| region != UNREACHED);
    let largest = (0..regions.sizes.len()).rev().max_by_key(|&region| regions.sizes[region]);
    let main = of_start.map(|region| region as usize).or(largest);
    regions.tiles().filter(|&(_, region)| Some(region) != main).map(|(place, _)| place).collect()
}
