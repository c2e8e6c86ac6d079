//! Text grids: a line per row and a character per tile.

use std::collections::BTreeSet;

use pcgkit_core::{Result, Tile, bail, words};
use unicode_width::UnicodeWidthChar;

use super::cells::{self, CellRow};
use super::spaced::{self, Narrowed};
use crate::io::Remarks;
use crate::kinds::grid::raw::{RawLevel, RowShape};
use crate::kinds::legend::{Alphabet, spelling};

/// A line's number, from 1, and its text.
pub type Line<'a> = (usize, &'a str);

/// The level in a text file, without the blank lines and trailing spaces that editors leave.
pub fn parse(text: &str, remarks: &mut Remarks) -> Result<RawLevel> {
    parse_lines((1..).zip(text.lines()).collect(), remarks)
}

/// As [`parse`], for a part of a file.
pub fn parse_lines(mut lines: Vec<Line>, remarks: &mut Remarks) -> Result<RawLevel> {
    for (_, line) in &mut lines {
        *line = line.trim_end_matches('\t');
    }
    if let Some(rows) = separated(&lines) {
        remarks.note("its tiles stand apart, so what is between them was not read as tiles");
        return cells::from_rows(&rows, remarks);
    }
    if let Some(rows) = words_in(&lines) {
        return super::words::level(&rows, remarks);
    }
    let filled: Vec<Line> = lines.iter().copied().filter(|(_, line)| !line.trim().is_empty()).collect();
    if let Some(Narrowed { rows, note, numbering }) = spaced::narrowed(&filled) {
        remarks.note(note);
        let narrow = Vec::from_iter(filled.iter().zip(&rows).map(|(&(number, _), row)| (number, row.as_str())));
        return Ok(RawLevel { numbering: numbering.map(Into::into), ..from_lines(&narrow, true, remarks)? });
    }
    let spaces_are_tiles = lines.iter().any(|(_, line)| line.contains(' ')) && spaces_are_tiles(&lines);
    if spaces_are_tiles {
        trim_surplus_spaces(&mut lines);
    } else {
        for (_, line) in &mut lines {
            *line = line.trim_end_matches([' ', '\t']);
        }
    }
    let first = lines.iter().position(|(_, line)| !line.is_empty()).unwrap_or(0);
    let end = lines.iter().rposition(|(_, line)| !line.is_empty()).map_or(0, |last| last + 1);
    let lines = &lines[first..end];
    let (filled, blank): (Vec<Line>, Vec<Line>) = lines.iter().partition(|(_, line)| !line.is_empty());
    // An editor that strips trailing spaces leaves rows of any length, down to none.
    let were_stripped = spaces_are_tiles && !are_even(&filled, |line| line);
    if !were_stripped && let Some((line, _)) = blank.first() {
        remarks.warn(format!(
            "left out {} between rows, from line {line}; if they part levels, save each level in its own file",
            words::count(blank.len(), "blank line")
        ));
    }
    from_lines(if were_stripped { lines } else { &filled }, true, remarks)
}

/// Whether it has a word for each tile.
pub fn has_words(lines: &[Line]) -> bool {
    words_in(lines).is_some()
}

fn words_in<'a>(lines: &[Line<'a>]) -> Option<Vec<Vec<&'a str>>> {
    let cut =
        |&(_, line): &Line<'a>| line.split([' ', '\t', ',', ';']).filter(|cell| !cell.is_empty()).collect::<Vec<_>>();
    if lines.iter().map(cut).find(|row| !row.is_empty())?.len() < 3 {
        return None;
    }
    Some(lines.iter().map(cut).filter(|row| !row.is_empty()).collect::<Vec<_>>())
        .filter(|rows| super::words::are_usual_words(rows))
}

/// The level whose rows are exactly these strings.
pub fn from_rows(rows: &[&str], remarks: &mut Remarks) -> Result<RawLevel> {
    from_lines(&rows.iter().copied().enumerate().collect::<Vec<_>>(), false, remarks)
}

fn from_lines(lines: &[Line], is_file: bool, remarks: &mut Remarks) -> Result<RawLevel> {
    let shape =
        |&(number, line): &Line| RowShape { length: length(line), line: if is_file { Some(number) } else { None } };
    let shapes: Vec<RowShape> = lines.iter().map(shape).collect();
    RawLevel::from_rows(Alphabet::Characters, &shapes, remarks, |row, tiles| {
        let (number, line) = lines[row];
        // Unlike `all`, this does not stop early, so the compiler can check many bytes at once.
        if line.bytes().fold(true, |plain, byte| plain & (b' '..=b'~').contains(&byte)) {
            tiles.extend(line.bytes().map(|byte| Tile::from(char::from(byte))));
            return Ok(());
        }
        for character in visible(line) {
            let code = u32::from(character);
            let cause = if character == '\t' {
                "a tab, which is no tile; if this is a table, put `table:` in front".into()
            } else if character.width().is_none() {
                format!("the control character U+{code:04X}")
            } else if character.width() == Some(0) {
                format!("the combining mark U+{code:04X}, but a tile is one character")
            } else {
                tiles.push(character.into());
                continue;
            };
            bail!("{} {number} has {cause}", if is_file { "line" } else { "row" });
        }
        Ok(())
    })
}

fn visible(line: &str) -> impl Iterator<Item = char> {
    line.chars().filter(|&character| !spelling::is_invisible(character))
}

fn length(line: &str) -> usize {
    if line.is_ascii() { line.len() } else { visible(line).count() }
}

/// Whether the lines that are not blank have one length, once `trim` has been at them.
fn are_even<'a>(lines: &[Line<'a>], trim: impl Fn(&'a str) -> &'a str) -> bool {
    let mut lengths = lines.iter().filter(|(_, line)| !line.trim().is_empty()).map(|(_, line)| length(trim(line)));
    lengths.next().is_none_or(|first| lengths.all(|length| length == first))
}

/// Spaces are tiles if one comes before another tile, if nothing else could be the open tile, or if
/// they fill the rows up to one length.
fn spaces_are_tiles(lines: &[Line]) -> bool {
    let mut others = lines.iter().flat_map(|(_, line)| visible(line)).filter(|&character| character != ' ');
    lines.iter().any(|(_, line)| line.trim_end().contains(' '))
        || others.next().is_none_or(|first| others.all(|other| other == first))
        || (are_even(lines, |line| line) && !are_even(lines, str::trim_end))
}

/// Drops spaces that cannot be tiles: those past the last column that holds anything else, unless
/// they make a rectangle, and lines of spaces that are not as long as a row.
fn trim_surplus_spaces(lines: &mut [Line]) {
    let longest = |trim: fn(&str) -> &str| lines.iter().map(|(_, line)| length(trim(line))).max().unwrap_or(0);
    let is_walled = are_even(lines, str::trim_end) && lines.iter().any(|(_, line)| line.trim_end().contains(' '));
    let first_row = lines.iter().find(|(_, line)| !line.trim().is_empty());
    let width = match first_row {
        Some((_, line)) if are_even(lines, |line| line) && !is_walled => length(line),
        Some(_) => longest(str::trim_end),
        None => longest(|line| line),
    };
    for (_, line) in lines {
        let length = length(line);
        let surplus = if line.trim().is_empty() && length < width { line.len() } else { length.saturating_sub(width) };
        *line = &line[..line.trim_end_matches(' ').len().max(line.len() - surplus)];
    }
}

/// The cells of a grid written with something between its tiles, as `numpy.savetxt` and `print(*row)` do.
fn separated<'a>(lines: &[Line<'a>]) -> Option<Vec<CellRow<'a>>> {
    let filled = || lines.iter().map(|&(number, line)| (number, line.trim())).filter(|(_, line)| !line.is_empty());
    let (_, first) = filled().next()?;
    let separator = ['\t', ';', ',', ' '].into_iter().find(|&separator| first.contains(separator))?;
    let cut = |line: &'a str| -> Vec<&'a str> {
        match separator {
            ' ' => line.split_whitespace().collect(),
            _ => line.trim_end_matches(separator).split(separator).map(str::trim).collect(),
        }
    };
    let width = cut(first).len();
    let mut rows = Vec::new();
    for (number, line) in filled() {
        let cells = cut(line);
        let are_numbers = cells.iter().all(|cell| cells::integer(cell).is_some());
        let are_spread = width >= 3 && length(line) <= 2 * width && cells.iter().all(|cell| length(cell) == 1);
        if width < 2 || cells.len() != width || !(are_numbers || are_spread) {
            return None;
        }
        rows.push(CellRow { line: number, cells });
    }
    // Beside one other character the space is itself a tile, unless they alternate as in `1 1 1`.
    let cells = || rows.iter().flat_map(|row| &row.cells);
    let characters: BTreeSet<char> = cells().flat_map(|cell| cell.chars()).collect();
    let are_digits = cells().all(|cell| matches!(cell.as_bytes(), [b'0'..=b'9']));
    if separator != ' ' || characters.len() > 1 || are_digits { Some(rows) } else { None }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::io::testing::{assert_refused, assert_says, damaged_text, seeded};

    fn read(text: &str) -> (String, Vec<String>) {
        let mut remarks = Remarks::default();
        (parse(text, &mut remarks).unwrap().sketch(), remarks.warnings)
    }

    fn sketch_of(text: &str) -> String {
        let (sketch, _) = read(text);
        sketch
    }

    #[test]
    fn what_editors_leave_changes_nothing() {
        for text in ["##.\n#..", "##.\n#..\n", "\n\n##.\n#..\n\n \n", "##.  \n#..\t\n", "##. \n#.. \n"] {
            assert_eq!(read(text), ("##./#..".into(), vec![]), "{text:?}");
        }
        for text in ["###\n# #\n", "###  \n# #\n \n", "### \n# # \n"] {
            assert_eq!(read(text), ("###/# #".into(), vec![]), "{text:?}");
        }
    }

    #[test]
    fn spaces_and_characters_outside_ascii_are_tiles() {
        let cases = [
            ("   \n # \n###\n", "   / # /###"),
            ("## \n## \n", "## /## "),
            ("XE \nX  \n", "XE /X  "),
            ("# # #\n# # #\n", "# # #/# # #"),
            ("█·\n⬜\u{fe0f}🌲\n", "█·/⬜🌲"),
        ];
        for (text, sketch) in cases {
            assert_eq!(read(text), (sketch.into(), vec![]));
        }
    }

    #[test]
    fn ragged_rows_are_padded_and_the_odd_line_is_named() {
        let (sketch, warnings) = read("\n##\n#..\n##\n");
        assert_eq!(sketch, "##_/#../##_");
        assert_says(&warnings, "line 3 has 3 tiles); padded 2 rows to 3");
        assert_eq!(sketch_of(" #\n\n###\n"), " #_/___/###");
    }

    #[test]
    fn blank_lines_between_rows_are_left_out_with_a_warning() {
        let (sketch, warnings) = read("#.\n\n.#\n");
        assert_eq!(sketch, "#./.#");
        assert_says(&warnings, "1 blank line between rows, from line 2");
        let (_, warnings) = read("0 1\n\n1 0\n");
        assert_says(&warnings, "the empty line 2 between rows");
    }

    #[test]
    fn separators_are_not_tiles() {
        for text in
            ["0 1 12\n1 0 0\n", "0, 1, 12,\n1, 0, 0\n", "0.0e+00 1.0e+00 1.2e+01\n1.0 0.0 0.0", " 0  1 12\n 1  0  0"]
        {
            assert_eq!(sketch_of(text), "0 1 12/1 0 0", "{text:?}");
        }
        assert_eq!(sketch_of("# . #\n# # #\n"), "#.#/###");
        assert_eq!([sketch_of("1 1 1\n"), sketch_of("11 111\n1111 1\n")], ["1 1 1", "11 111/1111 1"]);
        assert_eq!(parse("1 1 1\n", &mut Remarks::default()).unwrap().width, 3);
        assert_eq!(sketch_of("10 01\n11 01\n"), "10 01/11 01");
    }

    #[test]
    fn what_cannot_be_a_tile_is_refused_with_its_line() {
        let remarks = &mut Remarks::default();
        assert_refused(parse("####\n#\t#\n", remarks), "line 2 has a tab");
        assert_refused(parse("#e\u{301}\n", remarks), "line 1 has the combining mark U+0301");
        assert_refused(parse(&format!("{}\n{}", "#".repeat(10_000), ".\n".repeat(10_000)), remarks), "past the limit");
    }

    proptest! {
        #![proptest_config(seeded())]
        #[test]
        fn reading_never_panics(text in prop_oneof![damaged_text("## █\n#  #\n #\n"), damaged_text("0 1 2\n3 4 5\n")]) {
            prop_assert!(parse(&text, &mut Remarks::default()).map_or(true, |level| level.is_rectangle()));
        }

        #[test]
        fn a_written_level_reads_back(rows in proptest::collection::vec("[#.X█-]{7}", 1..6)) {
            prop_assert_eq!(sketch_of(&rows.join("\n")), rows.join("/"));
        }
    }
}
