//! Files in which a tile takes a block of pixels or of characters.

use std::collections::{BTreeMap, HashSet};

use pcgkit_core::{Result, Tile, bail};

use super::raw::RawLevel;
use crate::kinds::legend::Alphabet;

/// The usual sides of a sprite.
const SPRITES: [usize; 3] = [32, 16, 8];

/// The level with the commonest tile of each block. Of several as common, it is the first.
pub(super) fn shrunk(level: RawLevel, [across, down]: [usize; 2]) -> Result<RawLevel> {
    let [width, height] = [level.width, level.height()];
    if !width.is_multiple_of(across) || !height.is_multiple_of(down) || level.additions.is_some() {
        bail!("`tile=` needs a plain grid of whole blocks of {across} x {down}, and this is {width} x {height}");
    }
    let commonest = |block: Vec<Tile>| {
        let mut counts: BTreeMap<Tile, usize> = BTreeMap::new();
        for &tile in &block {
            *counts.entry(tile).or_default() += 1;
        }
        block.into_iter().rev().max_by_key(|tile| counts[tile])
    };
    let tiles: Vec<Tile> = blocks(&level, [across, down]).filter_map(commonest).collect();
    Ok(RawLevel { width: width / across, tiles: tiles.into(), ..level })
}

fn blocks(level: &RawLevel, [across, down]: [usize; 2]) -> impl Iterator<Item = Vec<Tile>> {
    let columns = level.width / across;
    (0..columns * (level.height() / down)).map(move |block| {
        let corner = block / columns * down * level.width + block % columns * across;
        (0..across * down).map(|cell| level.tiles.at(corner + cell / across * level.width + cell % across)).collect()
    })
}

/// A warning, if the level seems to be made of blocks.
pub(super) fn hint(level: &RawLevel) -> Option<String> {
    let [width, height] = [level.width, level.height()];
    let fits = |[across, down]: [usize; 2]| {
        width.is_multiple_of(across) && height.is_multiple_of(down) && width >= 2 * across && height >= 2 * down
    };
    let are_even = |size| fits(size) && blocks(level, size).all(|block| block.iter().all(|&tile| tile == block[0]));
    let changes =
        (1..level.tiles.len()).filter(|&cell| cell % width > 0 && level.tiles.at(cell) != level.tiles.at(cell - 1));
    if level.alphabet == Alphabet::Characters {
        let is_doubled = changes.count() >= 20 && are_even([2, 1]) && !are_even([2, 2]);
        return is_doubled
            .then(|| "every tile stands twice in its row; if two characters are one tile, add `:tile=2x1`".into());
    }
    if level.alphabet != Alphabet::Colours || changes.count() == 0 {
        return None;
    }
    let repeats_sprites = |side: usize| {
        let count = level.tiles.len() / (side * side);
        fits([side; 2])
            && count >= 16
            && level.kinds_of_tile() > 4
            && 3 * blocks(level, [side; 2]).collect::<HashSet<_>>().len() <= count
    };
    let side = (3..=width / 2)
        .rev()
        .find(|&side| are_even([side; 2]))
        .or_else(|| SPRITES.into_iter().find(|&side| repeats_sprites(side)))?;
    Some(format!(
        "each pixel is read as a tile, but the image is made of blocks of {side} x {side} pixels; if those are the tiles, add `:tile={side}`"
    ))
}
