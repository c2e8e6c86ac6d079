//! A level as the search reads it: cropped, mirrored or turned, so that runs always go along columns.

use std::ops::Range;

use pcgkit::{Legend, Tile, TileGrid};

use super::{Align, Area, Rules, Shape};

pub struct View<'a> {
    /// The level's place in the list.
    pub level: u32,
    pub mirrored: bool,
    grid: &'a TileGrid,
    /// Whether the view's columns are the level's rows.
    turned: bool,
    /// The part of each of the view's columns that is compared.
    across: Range<usize>,
    /// Tiles that the mirror turns into others.
    swaps: Vec<(Tile, Tile)>,
}

impl<'a> View<'a> {
    /// The views of all levels, in order. A level's first view is not mirrored.
    pub fn all(levels: &[&'a TileGrid], rules: &Rules) -> Vec<Self> {
        let turned = rules.shape == Shape::Rows;
        let breadth = |grid: &TileGrid| if turned { grid.width() } else { grid.height() };
        let least = levels.iter().map(|grid| breadth(grid)).min().unwrap_or(0);
        let mut views = Vec::new();
        for (&grid, level) in levels.iter().zip(0..) {
            let across = match rules.align {
                None => 0..breadth(grid),
                Some(Align::Start) => 0..least,
                Some(Align::End) => breadth(grid) - least..breadth(grid),
            };
            let view = |mirrored, swaps| Self { level, mirrored, grid, turned, across: across.clone(), swaps };
            views.push(view(false, Vec::new()));
            if rules.mirror {
                views.push(view(true, Vec::new()));
                let swaps = left_right_pairs(grid.legend());
                if !swaps.is_empty() {
                    views.push(view(true, swaps));
                }
            }
        }
        views
    }

    pub fn width(&self) -> usize {
        if self.turned { self.grid.height() } else { self.grid.width() }
    }

    pub fn height(&self) -> usize {
        self.across.len()
    }

    /// How many bands the search of this shape starts with: one for each row, or one of all rows.
    pub fn bands(&self, shape: Shape) -> usize {
        if shape == Shape::Rect { self.height() } else { 1 }
    }

    #[inline]
    pub fn tile(&self, x: usize, y: usize) -> Tile {
        let Area { x, y, .. } = self.in_level(Area { x, y, width: 1, height: 1 });
        let tile = self.grid.tile(x, y);
        self.swaps.iter().find(|&&(from, _)| from == tile).map_or(tile, |&(_, to)| to)
    }

    /// Where an area of the view lies in the level.
    #[inline]
    pub fn in_level(&self, area: Area) -> Area {
        let Area { x, y, width, height } = Area { y: area.y + self.across.start, ..area };
        let area =
            if self.turned { Area { x: y, y: x, width: height, height: width } } else { Area { x, y, width, height } };
        if self.mirrored { Area { x: self.grid.width() - area.x - area.width, ..area } } else { area }
    }
}

/// The legend's characters that are each other's reflection, like the halves of a pipe, both ways round.
fn left_right_pairs(legend: &Legend) -> Vec<(Tile, Tile)> {
    let pairs = [['<', '>'], ['[', ']'], ['(', ')'], ['{', '}'], ['/', '\\']].map(|pair| pair.map(Tile::from));
    let known = pairs.into_iter().filter(|pair| pair.iter().all(|&tile| legend.tags(tile).is_some()));
    known.flat_map(|[left, right]| [(left, right), (right, left)]).collect()
}
