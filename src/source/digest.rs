//! Short names for long inputs, which are the same on every machine and in every release.

use xxhash_rust::xxh3::{Xxh3Default, xxh3_128};

use crate::{Input, Inputs, Tile, TileGrid};

pub(crate) fn of_text(text: &str) -> String {
    format!("{:032x}", xxh3_128(text.as_bytes()))
}

/// Covers the size, the tiles and the legend of each level, in order.
pub(crate) fn of_levels<'a>(levels: impl IntoIterator<Item = &'a TileGrid>) -> String {
    let mut hasher = Xxh3Default::new();
    for level in levels {
        let tiles = (0..level.height()).flat_map(|y| (0..level.width()).map(move |x| level.tile(x, y)));
        let legend: Vec<_> = level.legend().iter().map(|(tile, tags)| (code(tile), tags)).collect();
        hasher.update(serde_json::json!([level.width(), level.height(), legend]).to_string().as_bytes());
        hasher.update(&tiles.flat_map(|tile| code(tile).to_le_bytes()).collect::<Vec<u8>>());
    }
    format!("{:032x}", hasher.digest128())
}

/// Characters are even and numbers odd.
fn code(tile: Tile) -> i64 {
    tile.as_char().map_or_else(|| 2 * tile.as_number().unwrap_or_default() + 1, |letter| 2 * letter as i64)
}

/// Covers what was loaded, not the names of the files.
pub(super) fn of_inputs(inputs: &Inputs) -> String {
    let part = |(name, input): (&String, &Input)| match input {
        Input::Levels(levels) => format!(" {name}={}", of_levels(levels)),
        Input::Text { text, .. } => format!(" {name}={}", of_text(text)),
        other => format!(" {name}={}", of_text(&format!("{other:?}"))),
    };
    inputs.iter().map(part).collect()
}
