//! Text grids in which a tile takes more than one column.

use std::collections::BTreeSet;

use pcgkit_core::{Legend, Tile};

use super::text::Line;
use crate::kinds::grid::numbering::Numbering;

/// The rows with one character for each tile.
pub(super) struct Narrowed {
    pub rows: Vec<String>,
    pub note: &'static str,
    pub numbering: Option<Numbering>,
}

/// `lines` are not blank.
pub(super) fn narrowed(lines: &[Line]) -> Option<Narrowed> {
    if lines.len() < 3 {
        return None;
    }
    minigrid(lines).or_else(|| in_columns(lines)).or_else(|| with_blank_tiles(lines))
}

/// MiniGrid prints an object and then its colour, or the agent's direction twice.
fn minigrid(lines: &[Line]) -> Option<Narrowed> {
    if !lines[0].1.starts_with("WGWGWG") {
        return None;
    }
    let tile = |pair: &[u8]| match *pair {
        [b' ', b' '] => Some(' '),
        [b'_', b'_'] => Some('_'),
        [first @ (b'>' | b'<' | b'^' | b'V'), second] if first == second => Some('@'),
        [object, b'R' | b'G' | b'B' | b'P' | b'Y'] if b"WFDLKABGV".contains(&object) => Some(object.into()),
        _ => None,
    };
    let rows = lines.iter().map(|(_, line)| line.as_bytes().chunks(2).map(tile).collect()).collect::<Option<_>>()?;
    let names = [
        ('W', Legend::SOLID),
        ('@', "start"),
        ('G', "exit"),
        ('K', "key"),
        ('L', "lock"),
        ('D', "door"),
        ('V', "lava"),
        ('A', "ball"),
        ('B', "box"),
    ];
    let names = names.into_iter().map(|(tile, name)| (Tile::from(tile), vec![name.into()])).collect();
    Some(Narrowed {
        rows,
        note: "it is read as MiniGrid prints a level, with two characters for a tile; the agent becomes `@`, and colours are left out",
        numbering: Some(Numbering { names, rule: Some("MiniGrid's walls are solid"), ..Numbering::default() }),
    })
}

/// Griddly parts its tiles by spaces, and puts a player's number after some.
fn in_columns(lines: &[Line]) -> Option<Narrowed> {
    let has_number = |cell: &str| matches!(cell.as_bytes(), [letter, b'1'..=b'9'] if letter.is_ascii_alphabetic());
    let width = lines[0].1.split_whitespace().count();
    let cells = || lines.iter().flat_map(|(_, line)| line.split_whitespace());
    if width < 3
        || lines.iter().any(|(_, line)| line.split_whitespace().count() != width)
        || !cells().all(|cell| cell.chars().count() == 1 || has_number(cell))
        || cells().collect::<BTreeSet<_>>().len() < 2
    {
        return None;
    }
    let starts = |line: &str| {
        Vec::from_iter(line.trim_start().chars().enumerate().filter(|(_, mark)| *mark != ' ').map(|(place, _)| place))
    };
    let first = starts(lines[0].1);
    let is_regular = first.iter().enumerate().all(|(count, &place)| place == count * first[1]);
    let is_aligned = is_regular && lines.iter().all(|(_, line)| starts(line) == first);
    if !is_aligned && !cells().any(has_number) {
        return None;
    }
    Some(Narrowed {
        rows: lines
            .iter()
            .map(|(_, line)| line.split_whitespace().filter_map(|cell| cell.chars().next()).collect())
            .collect(),
        note: "its tiles stand apart in columns, so the spaces and any player's number after a letter were not read as tiles",
        numbering: None,
    })
}

/// `print(*row)` of a level in which the space is a tile too.
fn with_blank_tiles(lines: &[Line]) -> Option<Narrowed> {
    if !lines.iter().all(|(_, line)| line.chars().skip(1).step_by(2).all(|mark| mark == ' ')) {
        return None;
    }
    let rows: Vec<String> = lines.iter().map(|(_, line)| line.chars().step_by(2).collect()).collect();
    let is_telling = rows.iter().any(|row| row.contains(' ')) && rows.iter().any(|row| row.trim().chars().count() >= 4);
    let note = "every second column is blank, so it is taken to part the tiles";
    if is_telling { Some(Narrowed { rows, note, numbering: None }) } else { None }
}
