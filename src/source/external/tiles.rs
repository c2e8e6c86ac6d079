//! The legend of a program's levels. Unlike a corpus's, it must be settled before most tiles have been seen.

use std::sync::Arc;

use crate::io::{BaseFolder, Remarks};
use crate::source::legend::{self, Alphabet, Census, LegendChoice, NamedLegend};
use crate::source::levels::open_tile;
use crate::source::levels::raw::{PADDING, RawLevel};
use crate::{Error, Legend, Result, Tile, TileGrid};

const OPEN: &[&str] = &["passable", "empty"];

pub struct Tiles {
    pub name: String,
    pub legend: Arc<Legend>,
    /// The tags of the tiles that the legend lacks, where a rule gives them some.
    pub others: Option<&'static [&'static str]>,
    /// Whether the user named it, and so may have named the wrong one.
    pub is_given: bool,
    /// Why no tile has tags, if so.
    pub missing: Option<Error>,
    /// Which ASCII characters the legend has, so that checking a level costs little.
    known: [bool; 128],
}

impl Tiles {
    /// The user's legend, or else the program's `own`, or else the one that its `first` level suggests.
    pub fn settle(
        chosen: Option<LegendChoice>,
        own: Option<NamedLegend>,
        first: Option<&RawLevel>,
        base: &BaseFolder,
        remarks: &mut Remarks,
    ) -> Result<Self> {
        let alphabet = first.map_or(Alphabet::Characters, |level| level.alphabet);
        let mut census = first.map_or_else(|| Census::of(&vec!['#'.into()].into()), |level| Census::of(&level.tiles));
        census.remove(PADDING.into());
        let (mut others, mut missing, is_given) = (None, None, chosen.is_some());
        let NamedLegend { name, legend } = match (chosen, own) {
            (Some(choice), _) => {
                others = matches!(choice, LegendChoice::Solid(_)).then_some(&OPEN[..1]);
                // `--solid 12` is one tile in a grid of integers, even if the first has only digits.
                let large = Vec::from_iter(Tile::from_number(10).filter(|_| alphabet == Alphabet::Numbers));
                choice.load(&census.merged(Census::of(&large.into())), base, remarks)?
            }
            (None, Some(own)) => own,
            (None, None) if alphabet == Alphabet::Numbers => {
                others = Some(&[Legend::SOLID][..]);
                NamedLegend {
                    name: String::new(),
                    legend: Legend::default().with('0', OPEN).with('1', &[Legend::SOLID]),
                }
            }
            (None, None) => legend::assume(alphabet, &census, remarks).unwrap_or_else(|error| {
                (others, missing) = (Some(&[][..]), Some(error));
                NamedLegend { name: String::new(), legend: Legend::default() }
            }),
        };
        let known = std::array::from_fn(|code| legend.tags(char::from(code as u8).into()).is_some());
        Ok(Self { name, legend: Arc::new(legend), others, is_given, missing, known })
    }

    /// The level as a grid, and the count of each kind of tile that neither the legend nor a rule gives a meaning.
    pub fn grid(&self, mut level: RawLevel) -> Result<(TileGrid, Vec<(Tile, usize)>)> {
        let is_known = |tile: Tile| match tile.as_char().and_then(|character| self.known.get(character as usize)) {
            Some(&known) => known,
            None => self.legend.tags(tile).is_some(),
        };
        let (mut legend, mut unknown) = (self.legend.clone(), Vec::new());
        if !level.tiles.iter().all(is_known) {
            let mut census = Census::of(&level.tiles);
            census.remove(PADDING.into());
            unknown.extend(census.ranked().into_iter().filter(|&(tile, _)| !is_known(tile)));
            if let Some(tags) = self.others {
                let others = unknown.drain(..).map(|(tile, _)| tile);
                legend = Arc::new(others.fold((*legend).clone(), |legend, tile| legend.with(tile, tags)));
            }
            if level.is_padded {
                let open = open_tile(&legend, &census);
                level.pad_with(open);
            }
        }
        Ok((TileGrid::from_list(level.width, level.tiles, legend)?, unknown))
    }
}
