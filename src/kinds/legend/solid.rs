//! `--solid`, the short way to a legend.

use pcgkit_core::{Legend, Result, Tile, bail};

use super::{Census, spelling};

/// A legend in which the tiles of `text` are solid, and all others in `census` are open.
pub fn legend(text: &str, census: &Census) -> Result<Legend> {
    if text.is_empty() {
        bail!("--solid needs the solid tiles, as in --solid '#X' or --solid 12,13");
    }
    let open = census.kinds().fold(Legend::default(), |legend, tile| legend.with(tile, &["passable"]));
    Ok(tiles(text, census).into_iter().fold(open, |legend, tile| legend.with(tile, &[Legend::SOLID])))
}

/// `12` is two tiles in levels of characters and one in levels of larger numbers, and a comma
/// separates unless it is a tile itself.
fn tiles(text: &str, census: &Census) -> Vec<Tile> {
    let has_numbers = census.kinds().any(|tile| tile.as_char().is_none());
    let is_colour = text.starts_with('#') && text.len() == "#rrggbb".len();
    let is_list = has_numbers || (text.contains(',') && !census.has(','.into())) || is_colour;
    if is_list && let Some(listed) = text.split(',').map(|item| spelling::parse(item.trim())).collect() {
        return listed;
    }
    text.chars().filter(|&character| !spelling::is_invisible(character)).map(Tile::from).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_levels_settle_what_is_meant() {
        let solid = |text: &str, present: &[&str]| {
            let present: Vec<Tile> = present.iter().map(|tile| spelling::parse(tile).unwrap()).collect();
            tiles(text, &Census::of(&present.into())).iter().map(Tile::to_string).collect::<Vec<_>>()
        };
        assert_eq!(solid("12", &["0", "1", "2"]), ["1", "2"]);
        assert_eq!(solid("1234567", &["0", "1"]).len(), 7);
        assert_eq!(solid("12", &["0", "1", "12"]), ["12"]);
        assert_eq!(solid("X, 13", &["X"]), ["X", "13"]);
        assert_eq!(solid("X,Y", &["X", ","]), ["X", ",", "Y"]);
        assert_eq!(solid("#ffffff", &["#", "."]), ["."]);
    }
}
