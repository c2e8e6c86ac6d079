//! What is taken for solid when nobody has said.
//!
//! The same character means different things in different games, so a game's preset is only ever
//! suggested. What is assumed is the split in two that the format itself implies.

use pcgkit_core::{Legend, Result, Tile, bail};

use super::presets::{BINARY, PRESETS, SOKOBAN};
use super::{Census, NamedLegend, spelling};
use crate::io::{Remarks, some_of};

/// What a level's tiles are written as.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Alphabet {
    Characters,
    Numbers,
    Colours,
}

/// The legend for tiles that have none, or an error that says how to give one.
pub fn assume(alphabet: Alphabet, census: &Census, remarks: &mut Remarks) -> Result<NamedLegend> {
    let games = PRESETS.iter().filter(|preset| ![BINARY.name, SOKOBAN.name].contains(&preset.name));
    let fitting = games.filter(|preset| fits(&preset.legend(), census));
    let options: Vec<String> = fitting.map(|preset| format!("--legend {}", preset.name)).collect();
    // Many roguelikes have Sokoban's characters too, so that they fit it is no reason to refuse `binary`.
    let has_box_and_player = ["$*", "@+"].iter().all(|tiles| tiles.chars().any(|tile| census.has(tile.into())));
    let suggestion = if has_box_and_player && fits(&SOKOBAN.legend(), census) {
        "; if these are Sokoban's characters, give --game sokoban".into()
    } else if options.is_empty() {
        String::new()
    } else {
        format!("; {} has all these characters, but check that it is your game", options.join(" or "))
    };
    let binary = BINARY.legend();
    let known_share = census.share(|tile| binary.tags(tile).is_some());
    let has_both = ["solid", "passable"].iter().all(|tag| census.kinds().any(|tile| binary.has_tag(tile, tag)));
    let enough = if options.is_empty() { 0.5 } else { 0.95 };
    let assumed = if known_share == 1.0 {
        if census.has('1'.into()) && !census.has('#'.into()) {
            remarks.note("no legend was found, so 0 is taken as open and 1 as solid; --solid 0 says the opposite");
        }
        Some(binary)
    } else {
        match alphabet {
            Alphabet::Characters if known_share > enough && has_both => {
                remarks.note(format!("no legend was found, so `binary` is assumed: `#` and `1` are solid{suggestion}"));
                Some(binary)
            }
            Alphabet::Characters => None,
            Alphabet::Numbers => all_but_empty_are_solid(census, remarks),
            Alphabet::Colours => darker_is_solid(census, remarks),
        }
    };
    let Some(legend) = assumed else {
        let tiles = some_of(census.ranked().into_iter().map(|(tile, _)| spelling::show(tile)), 16);
        let suggestion =
            hint_at_heights(alphabet, census, "add `:kind=heights`").map_or(suggestion, |hint| format!("; {hint}"));
        bail!(
            "no legend says which of the tiles {tiles} are solid; name them with --solid, or give --legend NAME|FILE{suggestion}"
        );
    };
    Ok(NamedLegend::new(BINARY.name, legend))
}

/// So many different numbers are more likely heights than tiles.
pub fn hint_at_heights(alphabet: Alphabet, census: &Census, way_out: &str) -> Option<String> {
    let kinds = census.kinds().count();
    if alphabet == Alphabet::Numbers && kinds >= 16 {
        Some(format!("if its {kinds} different numbers are heights, {way_out}"))
    } else {
        None
    }
}

/// Whether the legend has every kind of tile that occurs, and one of them is solid.
fn fits(legend: &Legend, census: &Census) -> bool {
    census.kinds().all(|tile| legend.tags(tile).is_some())
        && census.kinds().any(|tile| legend.has_tag(tile, Legend::SOLID))
}

fn solid_or_open(census: &Census, is_solid: impl Fn(Tile) -> bool) -> Legend {
    let tags = |tile| if is_solid(tile) { &[Legend::SOLID][..] } else { &["passable", "empty"] };
    census.kinds().fold(Legend::default(), |legend, tile| legend.with(tile, tags(tile)))
}

/// The empty tile is 0, or -1 as in Tiled's CSV export.
fn all_but_empty_are_solid(census: &Census, remarks: &mut Remarks) -> Option<Legend> {
    let numbers: Vec<i64> = census.kinds().map(Tile::as_number).collect::<Option<_>>()?;
    let least = numbers.into_iter().min().filter(|least| [-1, 0].contains(least))?;
    let empty = Tile::from_number(least)?;
    let solid: Vec<String> = census.kinds().filter(|&tile| tile != empty).map(spelling::show).collect();
    let message = format!("no legend was found, so {least} is taken as open and {} as solid", some_of(&solid, 8));
    if solid.len() <= 1 && !(least < 0 && census.has('0'.into())) {
        remarks.note(message);
    } else {
        let hint = hint_at_heights(Alphabet::Numbers, census, "add `:kind=heights`").map(|hint| format!("; {hint}"));
        remarks.warn(format!("{message}; --solid or --legend says otherwise{}", hint.unwrap_or_default()));
    }
    Some(solid_or_open(census, |tile| tile != empty))
}

fn darker_is_solid(census: &Census, remarks: &mut Remarks) -> Option<Legend> {
    let [first, second] = census.kinds().collect::<Vec<_>>()[..] else { return None };
    let luma = |tile| {
        spelling::colour_of(tile).map_or(u32::MAX, |[r, g, b]| 3 * u32::from(r) + 6 * u32::from(g) + u32::from(b))
    };
    let solid = std::cmp::min_by_key(first, second, |&tile| luma(tile));
    remarks.note(format!("no legend was found, so the darker colour, {}, is taken as solid", spelling::show(solid)));
    Some(solid_or_open(census, |tile| tile == solid))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::io::testing::assert_refused;

    fn solid_among(alphabet: Alphabet, tiles: &str) -> Result<String> {
        let tiles: Vec<Tile> = tiles.split(' ').map(|tile| spelling::parse(tile).unwrap()).collect();
        let census = Census::of(&tiles.into());
        let legend = assume(alphabet, &census, &mut Remarks::default())?.legend;
        Ok(census.kinds().filter(|&tile| legend.has_tag(tile, "solid")).map(spelling::show).collect())
    }

    #[test]
    fn binary_is_assumed_where_it_is_most_of_the_level() {
        assert_eq!(solid_among(Alphabet::Characters, "# . space 1 0").unwrap(), "`#``1`");
        assert_eq!(solid_among(Alphabet::Characters, "# # . . E").unwrap(), "`#`");
    }

    #[test]
    fn a_game_is_suggested_and_never_assumed() {
        assert_refused(solid_among(Alphabet::Characters, ". . . . B G"), "--legend lode-runner has all");
        assert_refused(solid_among(Alphabet::Characters, ". . . # # b"), "--legend lode-runner has all");
        assert_refused(solid_among(Alphabet::Characters, "- - - # T"), "which of the tiles `-`, `#`, `T` are solid");
    }

    #[test]
    fn numbers_and_colours_are_split_only_where_the_split_is_plain() {
        assert_eq!(solid_among(Alphabet::Numbers, "0 2 17").unwrap(), "`2``17`");
        assert_eq!(solid_among(Alphabet::Numbers, "-1 0 3").unwrap(), "`0``3`");
        assert_eq!(solid_among(Alphabet::Colours, "#f2eee4 #2b2d38").unwrap(), "`#2b2d38`");
        for (alphabet, tiles) in
            [(Alphabet::Numbers, "-2 0 3"), (Alphabet::Numbers, "1 2"), (Alphabet::Colours, "# . #ff0000")]
        {
            assert_refused(solid_among(alphabet, tiles), "no legend says");
        }
    }
}
