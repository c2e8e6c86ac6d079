//! A landscape: a height and a terrain type for each cell, and features that lie over them.
//!
//! Types and features are named by text rather than by an enum, so that a user's own map can bring its own.

mod height_map;
mod shading;

pub(crate) use self::shading::light_on;
use crate::{Artifact, Export, Picture, Result, Rgb, bail};

/// What covers the ground. Each cell has exactly one type.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct TerrainType {
    /// Its name, such as `grassland`.
    pub name: String,
    /// Its colour on a map.
    pub colour: Rgb,
}

impl TerrainType {
    /// A type that maps paint in `colour`.
    pub fn new(name: impl Into<String>, colour: Rgb) -> Self {
        Self { name: name.into(), colour }
    }
}

/// A zone such as a forest or a river. Features may overlap.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Feature {
    /// Its name, such as `forest`.
    pub name: String,
    /// Its colour on a map, if it is painted. Later features are painted over earlier ones.
    pub colour: Option<Rgb>,
    /// Whether it covers each cell, row by row.
    pub cells: Vec<bool>,
}

/// A landscape on a grid of square cells. Row 0 is the north edge.
#[derive(Debug, Clone, PartialEq)]
pub struct Terrain {
    columns: usize,
    cell_size: f64,
    heights: Vec<f32>,
    types: Vec<TerrainType>,
    type_indices: Vec<u8>,
    features: Vec<Feature>,
}

impl Terrain {
    /// The name of the type that lies below sea level. Pictures darken it with depth, and metrics call the rest land.
    pub const SEA: &str = "sea";

    /// A landscape without features. `heights` (metres above sea level) and `type_indices` (places in `types`) run
    /// row by row, and a cell is `cell_size` metres wide.
    pub fn new(
        columns: usize,
        cell_size: f64,
        heights: Vec<f32>,
        types: Vec<TerrainType>,
        type_indices: Vec<u8>,
    ) -> Result<Self> {
        let count = heights.len();
        if count == 0 || !count.is_multiple_of(columns) {
            bail!("{count} heights do not fill rows of {columns} cells");
        }
        if !(cell_size.is_finite() && cell_size > 0.0) {
            bail!("a terrain's cells must have a size above 0, not {cell_size}");
        }
        // A pass that does not stop early runs in vectors.
        let are_finite = heights.iter().fold(true, |all, height| all & height.is_finite());
        if !are_finite && let Some(cell) = heights.iter().position(|height| !height.is_finite()) {
            bail!("the height in column {}, row {} is not a number", cell % columns, cell / columns);
        }
        if type_indices.len() != count {
            bail!("a terrain has {count} heights but {} terrain types", type_indices.len());
        }
        if let Some(index) = type_indices.iter().copied().max().filter(|&index| usize::from(index) >= types.len()) {
            bail!("a cell has terrain type {index}, but only {} types are named", types.len());
        }
        Ok(Self { columns, cell_size, heights, types, type_indices, features: Vec::new() })
    }

    /// Lays a feature over `cells`, row by row. A feature that already has this name grows by them.
    pub fn add_feature(&mut self, name: &str, colour: Option<Rgb>, cells: Vec<bool>) -> Result<()> {
        if cells.len() != self.heights.len() {
            bail!("the feature `{name}` has {} cells, but the terrain has {}", cells.len(), self.heights.len());
        }
        match self.features.iter_mut().find(|feature| feature.name == name) {
            Some(feature) => cover(&mut feature.cells, &cells),
            None => self.features.push(Feature { name: name.into(), colour, cells }),
        }
        Ok(())
    }

    /// The number of cells from west to east.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// The number of cells from north to south.
    pub fn rows(&self) -> usize {
        self.heights.len() / self.columns
    }

    /// The width of a cell in metres.
    pub fn cell_size(&self) -> f64 {
        self.cell_size
    }

    /// Metres above sea level, row by row.
    pub fn heights(&self) -> &[f32] {
        &self.heights
    }

    /// The terrain types that cells may have.
    pub fn types(&self) -> &[TerrainType] {
        &self.types
    }

    /// Each cell's place in [`Terrain::types`], row by row.
    pub fn type_indices(&self) -> &[u8] {
        &self.type_indices
    }

    /// The features, in the order in which they were added.
    pub fn features(&self) -> &[Feature] {
        &self.features
    }

    /// The names of all types, then of all features.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let types = self.types.iter().map(|kind| kind.name.as_str());
        types.chain(self.features.iter().map(|feature| feature.name.as_str()))
    }

    /// Whether each cell has the type or the feature called `name`, or `None` if neither exists.
    pub fn mask(&self, name: &str) -> Option<Vec<bool>> {
        let is_named: Vec<bool> = self.types.iter().map(|kind| kind.name == name).collect();
        let feature = self.features.iter().find(|feature| feature.name == name);
        if !is_named.contains(&true) {
            return feature.map(|feature| feature.cells.clone());
        }
        let mut mask: Vec<bool> = self.type_indices.iter().map(|&index| is_named[usize::from(index)]).collect();
        if let Some(feature) = feature {
            cover(&mut mask, &feature.cells);
        }
        Some(mask)
    }

    /// The rise per metre eastwards and southwards, by central differences (one-sided at the edges).
    #[inline]
    pub fn gradient(&self, x: usize, y: usize) -> [f32; 2] {
        let rise = |from: usize, to: usize, cells: usize| {
            (self.heights[to] - self.heights[from]) / (cells.max(1) as f32 * self.cell_size as f32)
        };
        let west = x.saturating_sub(1);
        let east = (x + 1).min(self.columns - 1);
        let north = y.saturating_sub(1);
        let south = (y + 1).min(self.rows() - 1);
        let row = y * self.columns;
        [
            rise(row + west, row + east, east - west),
            rise(north * self.columns + x, south * self.columns + x, south - north),
        ]
    }

    /// The length of each cell's [gradient](Self::gradient), row by row.
    #[doc(hidden)]
    pub fn slopes(&self) -> Vec<f32> {
        let length = |[east, south]: [f32; 2]| (east * east + south * south).sqrt();
        let columns = self.columns;
        let row = |y: usize| &self.heights[y * columns..][..columns];
        let mut slopes = Vec::with_capacity(self.heights.len());
        for y in 0..self.rows() {
            let north = y.saturating_sub(1);
            let south = (y + 1).min(self.rows() - 1);
            let across = 2.0 * self.cell_size as f32;
            let down = (south - north).max(1) as f32 * self.cell_size as f32;
            slopes.push(length(self.gradient(0, y)));
            // Between the first and the last column, it runs in vectors.
            let inner = row(y).windows(3).zip(&row(north)[1..]).zip(&row(south)[1..]);
            slopes.extend(
                inner.map(|((own, north), south)| length([(own[2] - own[0]) / across, (south - north) / down])),
            );
            if columns > 1 {
                slopes.push(length(self.gradient(columns - 1, y)));
            }
        }
        slopes
    }
}

/// Sets each cell of `mask` that is set in `cells`.
fn cover(mask: &mut [bool], cells: &[bool]) {
    for (is_covered, &is_added) in mask.iter_mut().zip(cells) {
        *is_covered |= is_added;
    }
}

impl Artifact for Terrain {
    fn picture(&self) -> Option<Picture> {
        Some(shading::shade(self))
    }

    fn export(&self) -> Option<Export> {
        Some(Export::new("png", height_map::encode(self).ok()?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    pub(super) fn plain(columns: usize, heights: &[f32]) -> Terrain {
        let types = vec![TerrainType::new("sea", [0, 0, 200]), TerrainType::new("grassland", [0, 160, 0])];
        let indices = heights.iter().map(|&height| u8::from(height >= 0.0)).collect();
        Terrain::new(columns, 10.0, heights.to_vec(), types, indices).unwrap()
    }

    #[test]
    fn a_mask_joins_the_type_and_the_features_of_one_name() {
        let mut terrain = plain(3, &[-1.0, 1.0, 2.0]);
        terrain.add_feature("sea", None, vec![false, true, false]).unwrap();
        terrain.add_feature("gold", None, vec![true, false, false]).unwrap();
        terrain.add_feature("gold", None, vec![false, false, true]).unwrap();
        assert_eq!(terrain.mask("sea").unwrap(), [true, true, false]);
        assert_eq!(terrain.mask("gold").unwrap(), [true, false, true]);
        assert_eq!(terrain.mask("silver"), None);
    }

    #[test]
    fn a_plane_has_one_gradient_even_at_its_edges() {
        let terrain = plain(3, &[0.0, 5.0, 10.0, 20.0, 25.0, 30.0]);
        assert!((0..6).all(|cell| terrain.gradient(cell % 3, cell / 3) == [0.5, 2.0]));
    }

    #[test]
    fn the_slopes_are_the_lengths_of_the_gradients() {
        let heights: Vec<f32> = (0..12).map(|cell| (cell * cell % 7) as f32).collect();
        for columns in [1, 2, 3, 4, 12] {
            let terrain = plain(columns, &heights);
            let gradients = (0..12).map(|cell| terrain.gradient(cell % columns, cell / columns));
            let lengths: Vec<f32> = gradients.map(|[east, south]| (east * east + south * south).sqrt()).collect();
            assert_eq!(terrain.slopes(), lengths);
        }
    }

    #[test]
    fn parts_that_do_not_fit_are_refused() {
        let new = |columns, size, heights: &[f32], indices: &[u8]| {
            Terrain::new(columns, size, heights.into(), vec![TerrainType::new("a", [0; 3])], indices.into())
        };
        assert!(new(2, 1.0, &[0.0; 2], &[0; 2]).is_ok());
        assert!(new(0, 1.0, &[0.0; 2], &[0; 2]).is_err());
        assert!(new(2, 1.0, &[0.0; 3], &[0; 3]).is_err());
        assert!(new(2, 0.0, &[0.0; 2], &[0; 2]).is_err());
        assert!(new(2, 1.0, &[0.0, f32::NAN], &[0; 2]).is_err());
        assert!(new(2, 1.0, &[0.0; 2], &[0, 1]).is_err());
        assert!(plain(1, &[0.0]).add_feature("forest", None, vec![true; 2]).is_err());
    }
}
