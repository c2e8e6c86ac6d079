//! The options of a corpus, and the cropping and transposing that they ask for.

use std::ops::Range;

use pcgkit_core::{Place, Result, bail};
use pcgkit_metrics::games::Game;

use super::raw::{PADDING, RawLevel};
use crate::io::BaseFolder;
use crate::io::settings::{parse_size, switch};
use crate::kinds::arrays::ArrayOptions;
use crate::kinds::files::CorpusOptions;
use crate::kinds::legend::{Fold, LegendChoice};
use crate::progress::Progress;

const NAMES: [&str; 13] = [
    "legend",
    "solid",
    "layer",
    "rows",
    "columns",
    "transpose",
    "fold",
    "tile",
    "key",
    "onehot",
    "split",
    "window",
    "stride",
];

/// How to read the levels of one path.
#[derive(Debug, Clone, Default)]
pub struct LevelOptions {
    pub(super) base: BaseFolder,
    pub(super) progress: Progress,
    pub(super) legend: Option<LegendChoice>,
    pub(super) game: Option<&'static dyn Game>,
    /// Whether the user has said that CSV and JSON Lines files hold levels.
    pub(super) is_levels: bool,
    pub(super) layer: Option<String>,
    pub(super) fold: Option<Fold>,
    pub(super) arrays: ArrayOptions,
    /// The size of the block that is one tile.
    pub(super) tile: Option<[usize; 2]>,
    rows: Option<Span>,
    columns: Option<Span>,
    transpose: bool,
}

impl LevelOptions {
    pub fn new(given: &CorpusOptions) -> Result<Self> {
        let mut options = Self {
            base: given.base.clone(),
            progress: given.progress.clone(),
            legend: given.legend_choice(),
            game: given.game,
            is_levels: given.is_declared,
            ..Self::default()
        };
        given.read_settings(&NAMES, |name, value| options.set(name, value))?;
        Ok(options)
    }

    fn set(&mut self, name: &str, value: &str) -> Result<()> {
        match name {
            "layer" => self.layer = Some(value.into()),
            "rows" => self.rows = Some(Span::parse(value)?),
            "columns" => self.columns = Some(Span::parse(value)?),
            "transpose" => self.transpose = switch(value).ok_or("expected true or false")?,
            "fold" => {
                self.fold = match switch(value) {
                    Some(true) => Some(Fold::usual()),
                    Some(false) => None,
                    None => Some(Fold::parse(value)?),
                }
            }
            "tile" => {
                let size = parse_size(value).or_else(|| parse_size(&format!("{value}x{value}")));
                self.tile = Some(size.ok_or("expected the pixels or characters of one tile, as in 16 or 2x1")?);
            }
            "key" | "onehot" => self.arrays.set(name, value)?,
            _ => {}
        }
        Ok(())
    }

    /// Whether the level lacks some of the rows or columns that were asked for.
    pub(super) fn overreaches(&self, level: &RawLevel) -> bool {
        let overreaches = |span: Option<Span>, count| span.is_some_and(|span| span.overreaches(count));
        level.floors().any(|floor| {
            overreaches(self.rows, floor.height() + floor.captions[0] + floor.captions[1])
                || overreaches(self.columns, floor.width)
        })
    }

    /// The level cropped, and then transposed.
    pub(super) fn reshape(&self, mut level: RawLevel) -> Result<RawLevel> {
        if self.rows.is_none() && self.columns.is_none() && !self.transpose {
            return Ok(level);
        }
        let crop = |floor: &RawLevel| {
            Ok([kept(self.columns, floor.width, "columns")?, kept(self.rows, floor.height(), "rows")?])
        };
        let crops = level.floors().map(crop).collect::<Result<Vec<_>>>()?;
        if let Some(additions) = &mut level.additions {
            additions.move_places(|Place { x, y, floor }| {
                let [columns, rows] =
                    crops.get(floor).filter(|[columns, rows]| columns.contains(&x) && rows.contains(&y))?;
                let [x, y] = [x - columns.start, y - rows.start];
                Some(if self.transpose { Place { x: y, y: x, floor } } else { Place { x, y, floor } })
            });
            let floors = std::mem::take(&mut additions.upper_floors).into_iter();
            additions.upper_floors = floors.map(|floor| self.reshape_floor(floor)).collect::<Result<_>>()?;
        }
        self.reshape_floor(level)
    }

    fn reshape_floor(&self, level: RawLevel) -> Result<RawLevel> {
        let [above, below] = level.captions;
        let of_file = kept(self.rows, above + level.height() + below, "rows")?;
        let rows = of_file.start.saturating_sub(above)..of_file.end.saturating_sub(above).min(level.height());
        if rows.is_empty() {
            bail!("`rows=` leaves only captions: the level is in the rows {above}..{}", above + level.height() - 1);
        }
        let mut columns = kept(self.columns, level.width, "columns")?;
        let tile_at = |x: usize, y: usize| level.tiles.at(y * level.width + x);
        // The rows that were cut off may have been the only long ones.
        let is_padding = |x: usize| rows.clone().all(|y| tile_at(x, y) == PADDING.into());
        while self.columns.is_none() && level.additions.is_none() && columns.len() > 1 && is_padding(columns.end - 1) {
            columns.end -= 1;
        }
        let mut tiles = Vec::with_capacity(rows.len() * columns.len());
        if self.transpose {
            for x in columns.clone() {
                tiles.extend(rows.clone().map(|y| tile_at(x, y)));
            }
        } else {
            for y in rows.clone() {
                tiles.extend(columns.clone().map(|x| tile_at(x, y)));
            }
        }
        let width = if self.transpose { rows.len() } else { columns.len() };
        Ok(RawLevel { width, tiles: tiles.into(), ..level })
    }
}

/// Which of `count` rows or columns are kept by the option with this name.
fn kept(span: Option<Span>, count: usize, option: &str) -> Result<Range<usize>> {
    let kept = span.map_or(0..count, |span| span.within(count));
    if kept.is_empty() {
        bail!("`{option}=` leaves nothing: the level has {option} 0..{}", count - 1);
    }
    Ok(kept)
}

/// Rows or columns from `first` to `last` inclusive. Negative ones count back from the end.
#[derive(Debug, Clone, Copy)]
struct Span {
    first: i32,
    last: i32,
}

impl Span {
    fn parse(text: &str) -> Result<Self> {
        let (first, last) = text.split_once("..").unwrap_or((text, text));
        let end = |text: &str, open: i32| if text.trim().is_empty() { Some(open) } else { text.trim().parse().ok() };
        match (end(first, 0), end(last, -1)) {
            (Some(first), Some(last)) if first > last && (first < 0) == (last < 0) => bail!("the range is empty"),
            (Some(first), Some(last)) if !text.trim().is_empty() => Ok(Self { first, last }),
            _ => bail!("expected FIRST..LAST in whole numbers from 0, as in 1..14"),
        }
    }

    fn ends(self, count: usize) -> [i64; 2] {
        [self.first, self.last].map(|end| i64::from(end) + if end < 0 { count as i64 } else { 0 })
    }

    fn overreaches(self, count: usize) -> bool {
        self.ends(count).iter().any(|end| !(0..count as i64).contains(end))
    }

    fn within(self, count: usize) -> Range<usize> {
        let [first, last] = self.ends(count);
        first.max(0) as usize..(last + 1).clamp(0, count as i64) as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::io::Remarks;
    use crate::io::testing::assert_refused;
    use crate::kinds::grid::formats::text;

    fn reshaped(settings: &[(&str, &str)]) -> Result<String> {
        let settings = settings.iter().map(|&(name, value)| (name.into(), value.into())).collect();
        let options = LevelOptions::new(&CorpusOptions { settings, ..CorpusOptions::default() })?;
        Ok(options.reshape(text::parse("abcd\nefgh\nijkl", &mut Remarks::default())?)?.sketch())
    }

    #[test]
    fn ranges_include_both_ends_and_refer_to_the_file() {
        assert_eq!(reshaped(&[("rows", "1..2"), ("columns", "..1")]).unwrap(), "ef/ij");
        assert_eq!(reshaped(&[("rows", "-1"), ("columns", "2..9")]).unwrap(), "kl");
        assert_eq!(reshaped(&[("transpose", "true"), ("rows", "-2..")]).unwrap(), "ei/fj/gk/hl");
    }

    #[test]
    fn mistakes_are_named() {
        assert_refused(reshaped(&[("rows", "3..5")]), "`rows=` leaves nothing: the level has rows 0..2");
        assert_refused(reshaped(&[("rows", "2..1")]), "rows=2..1: the range is empty");
        assert_refused(reshaped(&[("columns", "1-3")]), "expected FIRST..LAST");
        assert_refused(reshaped(&[("colums", "1")]), "did you mean `columns`?");
    }
}
