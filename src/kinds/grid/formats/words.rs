//! Grids with a word for each tile.

use std::collections::BTreeMap;
use std::sync::Arc;

use pcgkit_core::{Result, Tile, bail};
use xxhash_rust::xxh3::xxh3_64;

use crate::io::Remarks;
use crate::kinds::grid::numbering::Numbering;
use crate::kinds::grid::raw::{RawLevel, RowShape};
use crate::kinds::legend::Alphabet;

/// One of these shows that words are meant, and not rows of letters.
const USUAL: [&str; 12] =
    ["solid", "empty", "wall", "floor", "grass", "water", "air", "rock", "stone", "sand", "ground", "path"];
const MOST_WORDS: usize = 256;

fn is_rectangle_of_words(rows: &[Vec<&str>]) -> bool {
    let is_word = |cell: &&str| {
        super::cells::tile(cell).is_none()
            && cell.starts_with(char::is_alphabetic)
            && cell.chars().all(|mark| mark.is_alphanumeric() || "_- ".contains(mark))
    };
    rows.len() > 1
        && rows.iter().all(|row| row.len() == rows[0].len() && row.len() > 1)
        && rows.iter().flatten().all(is_word)
}

/// Whether the cells are a rectangle of words, of which many are usual names of tiles.
pub(super) fn are_usual_words(rows: &[Vec<&str>]) -> bool {
    let usual = rows.iter().flatten().filter(|cell| USUAL.iter().any(|word| word.eq_ignore_ascii_case(cell)));
    is_rectangle_of_words(rows) && 3 * usual.count() >= rows.len() * rows[0].len()
}

/// The same, or else words that differ in length as the rows of a level would not.
pub(super) fn are_words(rows: &[Vec<&str>]) -> bool {
    let is_uneven = |row: &Vec<&str>| row.iter().any(|cell| cell.len() != row[0].len());
    are_usual_words(rows) || (is_rectangle_of_words(rows) && rows.iter().any(is_uneven))
}

/// A word's tile is a number that depends on the word alone, so that all files agree. The word is its tag.
pub(super) fn level(rows: &[Vec<&str>], remarks: &mut Remarks) -> Result<RawLevel> {
    let mut names: BTreeMap<Tile, Vec<String>> = BTreeMap::new();
    let shapes: Vec<RowShape> = rows.iter().map(|row| RowShape { length: row.len(), line: None }).collect();
    let level = RawLevel::from_rows(Alphabet::Numbers, &shapes, remarks, |row, tiles| {
        for word in rows[row].iter().map(|word| word.to_lowercase()) {
            let tile =
                Tile::from_number(10 + (xxh3_64(word.as_bytes()) >> 36) as i64).ok_or("a word is out of range")?;
            names.entry(tile).or_insert_with(|| vec![word]);
            tiles.push(tile);
        }
        if names.len() > MOST_WORDS {
            bail!("its cells are more than {MOST_WORDS} different words, which are too many for names of tiles");
        }
        Ok(())
    })?;
    remarks.note("its cells are words, so each is a kind of tile and its tag");
    Ok(RawLevel { numbering: Some(Arc::new(Numbering { names, are_words: true, ..Numbering::default() })), ..level })
}
