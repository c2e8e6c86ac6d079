//! How tiles are written in legends, options and messages.

use pcgkit_core::{Rgb, Tile};

/// Colours are the numbers from here up, far above any tile id.
const FIRST_COLOUR: i64 = 1 << 30;

/// The tile of a transparent pixel.
pub const TRANSPARENT: char = ' ';

/// The tile of an opaque pixel. Black is `#` and white is `.`, so that such a picture equals its text form.
pub fn colour_tile(colour: Rgb) -> Tile {
    match colour {
        [0, 0, 0] => '#'.into(),
        [255, 255, 255] => '.'.into(),
        [red, green, blue] => Tile::from_number(FIRST_COLOUR + i64::from(u32::from_be_bytes([0, red, green, blue])))
            .expect("every colour is within the range of tiles"),
    }
}

/// The colour that [`colour_tile`] made this tile from.
pub fn colour_of(tile: Tile) -> Option<Rgb> {
    match tile.as_char() {
        Some('#') => Some([0; 3]),
        Some('.') => Some([255; 3]),
        _ => match u32::try_from(tile.as_number()? - FIRST_COLOUR).ok()?.to_be_bytes() {
            [0, red, green, blue] => Some([red, green, blue]),
            _ => None,
        },
    }
}

/// The tile that a character, an integer, a colour such as `#ff8800`, `space` or `transparent` names.
pub fn parse(text: &str) -> Option<Tile> {
    let mut characters = text.chars().filter(|&character| !is_invisible(character));
    if let (Some(character), None) = (characters.next(), characters.next()) {
        return Some(character.into());
    }
    if let Some(digits) = text.strip_prefix('#') {
        if digits.len() != 6 || !digits.bytes().all(|digit| digit.is_ascii_hexdigit()) {
            return None;
        }
        let [_, colour @ ..] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
        return Some(colour_tile(colour));
    }
    match text {
        "space" | "transparent" => Some(TRANSPARENT.into()),
        _ => Tile::from_number(text.parse().ok()?),
    }
}

/// Whether the character only says how to draw the one before, as the selector after an emoji does.
pub fn is_invisible(character: char) -> bool {
    matches!(character, '\u{fe0e}' | '\u{fe0f}' | '\u{200b}')
}

/// A tile in a form that [`parse`] reads.
pub fn spell(tile: Tile) -> String {
    match (tile.as_char(), colour_of(tile)) {
        (Some(' '), _) => "space".into(),
        (None, Some([red, green, blue])) => format!("#{red:02x}{green:02x}{blue:02x}"),
        _ => tile.to_string(),
    }
}

/// A tile as a message shows it.
pub fn show(tile: Tile) -> String {
    format!("`{}`", spell(tile))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_shown_can_be_typed() {
        for text in ["X", "█", "7", "-1", "300", "#ff8800", "#000001", "space"] {
            assert_eq!(show(parse(text).unwrap()), format!("`{text}`"));
        }
        assert_eq!(parse("⬜\u{fe0f}"), Some('⬜'.into()));
        assert_eq!(["", "wall", "#12", "#+12345"].map(parse), [None; 4]);
    }
}
