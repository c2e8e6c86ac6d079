//! Finding the levels in a text, among what programs and people put around them.

use std::borrow::Cow;

use pcgkit_core::{Result, bail, words};

use super::text::{self, Line};
use super::{captions, collection, json, printed, sections, sokoban};
use crate::io::{Remarks, limits};
use crate::kinds::grid::raw::RawLevel;
use crate::kinds::{foreign, prose};

const WRITING: &str = "writing, and not a level; `:kind=text` reads it as text, and `:kind=grid` as tiles";
const FRACTIONS: &str =
    "numbers with fractions, and not a level; `:kind=heights` reads a height map, and `table:` in front a table";

/// What a text turned out to hold.
pub enum Found {
    Levels(Vec<RawLevel>),
    /// What it is instead.
    Other(&'static str),
}

/// With `is_levels`, the user has said that it holds levels, whatever it looks like.
pub fn find(text: &str, is_levels: bool, remarks: &mut Remarks) -> Result<Found> {
    if is_plain(text) {
        return Ok(Found::Levels(vec![text::parse(text, remarks)?]));
    }
    let text = &*without_colours(text, remarks)?;
    if let Some(what) = foreign::by_text(text)
        && !is_levels
    {
        return Ok(Found::Other(what));
    }
    let lines: Vec<Line> = (1..).zip(text.lines()).collect();
    if let Some(blocks) = sections::find(&lines, remarks)? {
        return each(&blocks, remarks).map(Found::Levels);
    }
    if collection::is_collection(text) {
        return collection::parse(&lines, remarks).map(Found::Levels);
    }
    if !is_levels && captions::blocks(&lines).is_none() && printed::parse(text)?.is_none() {
        if has_fractions(&lines) {
            return Ok(Found::Other(FRACTIONS));
        }
        if prose::is_writing(text) && !text::has_words(&lines) {
            return Ok(Found::Other(WRITING));
        }
    }
    in_block(&lines, remarks).map(Found::Levels)
}

/// The one level that a program has printed.
pub fn single(text: &str, remarks: &mut Remarks) -> Result<RawLevel> {
    let Found::Levels(mut levels) = find(text, true, remarks)? else { bail!("it holds no level") };
    match levels.pop() {
        Some(level) if levels.is_empty() => Ok(level),
        _ => bail!("it holds {}, and a sample is one", words::count(levels.len() + 1, "level")),
    }
}

/// Whether it is even rows without a sign of anything else, as most files are.
fn is_plain(text: &str) -> bool {
    let width = text.find('\n').unwrap_or(text.len());
    !text.starts_with(['[', ';'])
        && !text
            .bytes()
            .fold(false, |found, byte| found | matches!(byte, 0x1b | b' ' | b':' | b'=' | b'`' | b'\t' | b','))
        && text.lines().all(|line| line.len() == width)
}

fn without_colours<'a>(text: &'a str, remarks: &mut Remarks) -> Result<Cow<'a, str>> {
    if !text.contains("\u{1b}[") {
        return Ok(text.into());
    }
    let plain = anstream::adapter::strip_str(text).to_string();
    let mut marks = plain.chars().filter(|&mark| mark != '\n');
    if marks.next().is_none_or(|first| marks.all(|other| other == first)) {
        bail!("only its ANSI colour codes tell its tiles apart; print a character for each kind of tile");
    }
    remarks.note("its ANSI colour codes are left out, so tiles that differ only in colour are the same");
    Ok(plain.into())
}

fn has_fractions(lines: &[Line]) -> bool {
    let rows = || lines.iter().map(|(_, line)| line.trim()).filter(|line| !line.starts_with("# "));
    let cells = || rows().flat_map(|line| line.split([' ', '\t', ',', ';'])).filter(|cell| !cell.is_empty());
    let is_fraction = |cell: &str| {
        cell.len() < 30
            && cell.matches('.').count() == 1
            && cell.parse::<f64>().is_ok_and(|number| number.fract() != 0.0)
    };
    rows().any(|line| line.contains([' ', '\t', ',', ';']))
        && cells().all(|cell| cell.parse::<f64>().is_ok())
        && cells().any(is_fraction)
}

/// The levels of several parts of a text. Remarks on one of several name its line.
fn each(blocks: &[&[Line]], remarks: &mut Remarks) -> Result<Vec<RawLevel>> {
    if let [only] = blocks {
        return in_block(only, remarks);
    }
    let mut levels = Vec::new();
    let mut tiles = 0;
    for block in blocks {
        let mut own = Remarks::default();
        let found = in_block(block, &mut own)?;
        remarks.append(own);
        tiles += found.iter().map(RawLevel::area).sum::<usize>();
        limits::check_corpus(tiles)?;
        levels.extend(found);
    }
    Ok(levels)
}

/// The levels between any captions.
pub(super) fn in_block(lines: &[Line], remarks: &mut Remarks) -> Result<Vec<RawLevel>> {
    let Some(parted) = captions::blocks(lines) else { return without_captions(lines, remarks) };
    remarks.note(parted.note());
    let mut levels = Vec::new();
    for block in &parted.blocks {
        levels.extend(without_captions(block, remarks)?);
    }
    if let [only] = &mut levels[..] {
        only.captions = parted.above_and_below();
    }
    Ok(levels)
}

fn without_captions(lines: &[Line], remarks: &mut Remarks) -> Result<Vec<RawLevel>> {
    let text = Vec::from_iter(lines.iter().map(|&(_, line)| line)).join("\n");
    if let Some(lists) = printed::parse(&text)? {
        remarks.note("it is a printed array, so its brackets and commas were not read as tiles");
        return json::levels(&lists, remarks)?.ok_or_else(|| "its printed array has no rows".into());
    }
    match sokoban::with_outside_walled(lines) {
        Some(rows) => {
            remarks.note("the spaces outside a Sokoban level's walls are read as walls");
            let lines = Vec::from_iter(lines.iter().zip(&rows).map(|(&(number, _), row)| (number, row.as_str())));
            Ok(vec![text::parse_lines(lines, remarks)?])
        }
        None => Ok(vec![text::parse_lines(lines.into(), remarks)?]),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::io::testing::{assert_refused, damaged_text, seeded};

    fn read(text: &str) -> Result<String> {
        Ok(match find(text, false, &mut Remarks::default())? {
            Found::Levels(levels) => Vec::from_iter(levels.iter().map(RawLevel::sketch)).join(" + "),
            Found::Other(what) => what.into(),
        })
    }

    #[test]
    fn what_stands_around_a_level_is_left_out() {
        let around = [
            "Seed: 48213\n{}\nRooms: 3\n",
            "=== Cave 7 ===\n--------\n\n{}\n\ndone in 3 ms\n",
            "2 4\n{}",
            "4x2\n{}",
            "id=7\n{}",
            "Here is your level:\n\n```text\n{}\n```\nThe walls are #.\n",
            "MAZE: \"a\"\nMAP\n{}\nENDMAP\nSTAIR: (1,1)\n",
            "type octile\nheight 2\nwidth 4\nmap\n{}\n",
            "\u{1b}[2J\u{1b}[1;31m{}\u{1b}[0m\n",
        ];
        for text in around {
            assert_eq!(read(&text.replace("{}", "##.#\n#..#")).unwrap(), "##.#/#..#", "{text}");
        }
        assert_eq!(read("Level 1\n###\n#.#\n\nLevel 2\n#..\n..#\n").unwrap(), "###/#.# + #../..#");
        assert_eq!(read("10\n2\n0 1 0 0 1 0 1 1 0 1\n1 1 0 0 0 0 0 0 0 0\n").unwrap().len(), 39);
    }

    #[test]
    fn rows_with_letters_are_no_captions() {
        for text in
            ["wwwwww\nwAkg.w\nwwwwww", "..abc.\n......\n######", "#######\n# orc #\n#######", "abcd\nefgh\nijkl"]
        {
            assert_eq!(read(text).unwrap(), text.replace('\n', "/"));
        }
    }

    #[test]
    fn a_printed_array_is_read_however_its_lines_wrap() {
        let printed = [
            "[[ 1  0\n  12]\n [ 0  0\n   1]]",
            "[1, 0, 12]\n[0, 0, 1]\n",
            "array([[1., 0., 12.],\n       [0., 0., 1.]], dtype=float32)",
            "tensor([[ 1, 0, 12],\n        [False, 0, True]], device='cuda:0')",
        ];
        for text in printed {
            assert_eq!(read(text).unwrap(), "1 0 12/0 0 1", "{text}");
        }
        assert_eq!(read("Seed: 4\n[[1 0]\n [0 1]]\n").unwrap(), "1 0/0 1");
        assert_eq!(read("[['#' ' ']\n ['[' \"'\"]]").unwrap(), "# /['");
        assert_eq!(read("[]--\n[]--\n").unwrap(), "[]--/[]--");
        assert_refused(read("[[1 0 ... 1]\n ...\n [0 0 ... 1]]"), "were left out in printing");
    }

    #[test]
    fn what_is_no_level_is_named() {
        assert_eq!(read("#: a wall that blocks\n.: bare floor\n").unwrap(), WRITING);
        assert_eq!(read("0.5 0.25\n1.0 0.75\n").unwrap(), FRACTIONS);
        assert!(read("v 0.0 0.0 0.0\nv 1.0 0.0 0.0\nf 1 2 1\n").unwrap().contains("a mesh"));
        assert_refused(read("\u{1b}[41m  \u{1b}[42m  \n\u{1b}[41m    \n"), "only its ANSI colour codes");
    }

    proptest! {
        #![proptest_config(seeded())]
        #[test]
        fn reading_never_panics(text in prop_oneof![
            damaged_text("Seed: 1\n3 2\n ###\n##@#\n#$.#\n####\n```\n[[1, 'é'],\n [0 1]]\n```\n"),
            damaged_text("OBJECTS\n===\nLEVELS\n===\nmessage a\n(b\nc)\n##\n#.\n\nWGWG\nWG>>\n"),
        ]) {
            prop_assert!(read(&text).map_or(true, |sketch| !sketch.is_empty()));
        }
    }
}
