//! The lines of a text that are no rows: titles, seeds, sizes and rules.

use std::collections::{BTreeMap, BTreeSet};

use pcgkit_core::words;

use super::text::Line;
use crate::io::excerpt;
use crate::kinds::prose;

/// A text, parted into captions and the blocks of rows between them.
pub(super) struct Parted<'a> {
    captions: Vec<Line<'a>>,
    pub blocks: Vec<&'a [Line<'a>]>,
}

impl Parted<'_> {
    pub fn note(&self) -> String {
        let (number, first) = self.captions[0];
        let levels =
            if self.blocks.len() > 1 { format!(", between {} levels", self.blocks.len()) } else { String::new() };
        let lines = words::count(self.captions.len(), "line");
        format!("left out {lines} of header or caption{levels}, from line {number}: {}", excerpt(first.trim()))
    }

    /// How many captions stand above the first block, and how many below its start.
    pub fn above_and_below(&self) -> [usize; 2] {
        let above = self.captions.partition_point(|&(number, _)| number < self.blocks[0][0].0);
        [above, self.captions.len() - above]
    }
}

/// There are none unless some lines are captions, and all the rest look like levels.
pub(super) fn blocks<'a>(lines: &'a [Line<'a>]) -> Option<Parted<'a>> {
    let rows = Rows::of(lines)?;
    let mut is_caption: Vec<bool> = lines.iter().map(|(_, line)| rows.is_caption(line)).collect();
    let first = (0..lines.len()).find(|&place| !is_caption[place] && !lines[place].1.trim().is_empty())?;
    let end = (first..lines.len()).find(|&place| is_caption[place]).unwrap_or(lines.len());
    is_caption[first..][..lines_of_size(&lines[first..end])].fill(true);

    let mut parted = Parted { captions: Vec::new(), blocks: Vec::new() };
    let mut start = 0;
    for run in is_caption.chunk_by(|a, b| a == b) {
        let part = &lines[start..start + run.len()];
        start += run.len();
        let filled: Vec<&str> = part.iter().map(|&(_, line)| line).filter(|line| !line.trim().is_empty()).collect();
        if run[0] {
            parted.captions.extend(part);
        } else if filled.len() >= 2 && !prose::is_writing(&filled.join("\n")) {
            parted.blocks.push(part);
        } else if !filled.is_empty() {
            return None;
        }
    }
    if parted.captions.is_empty() || parted.blocks.is_empty() { None } else { Some(parted) }
}

/// What the lines without words have in common.
struct Rows {
    usual_length: usize,
    alphabet: BTreeSet<char>,
}

impl Rows {
    fn of(lines: &[Line]) -> Option<Self> {
        let plain: Vec<&str> =
            lines.iter().map(|(_, line)| line.trim_end()).filter(|line| !line.is_empty() && !has_word(line)).collect();
        let mut counts: BTreeMap<usize, usize> = BTreeMap::new();
        for line in &plain {
            *counts.entry(line.chars().count()).or_default() += 1;
        }
        let (usual_length, count) = counts.into_iter().max_by_key(|&(_, count)| count)?;
        let telling = plain.iter().filter(|line| 2 * count < plain.len() || line.chars().count() == usual_length);
        Some(Self {
            usual_length,
            alphabet: telling.flat_map(|line| line.chars()).filter(|&mark| mark != ' ').collect(),
        })
    }

    fn is_caption(&self, line: &str) -> bool {
        let marks: Vec<char> = line.chars().filter(|mark| !mark.is_whitespace() && !mark.is_ascii_digit()).collect();
        let is_foreign = |mark: &char| !self.alphabet.contains(mark);
        let Some((first, last)) = marks.first().zip(marks.last()) else { return false };
        let has_usual_length = line.trim_end().chars().count() == self.usual_length;
        if !has_word(line) {
            let is_rule = marks.len() >= 3 && "-=*_~".contains(*first) && marks.iter().all(|mark| mark == first);
            return is_rule && is_foreign(first) && !has_usual_length;
        }
        2 * marks.iter().filter(|mark| is_foreign(mark)).count() > marks.len()
            && (is_foreign(first) || is_foreign(last))
            && (!has_usual_length || line.contains([':', '=']) || line.trim().contains(' '))
    }
}

/// Whether it has three different letters in a row, or a name before `:` or `=`.
fn has_word(line: &str) -> bool {
    let is_word = |run: &str| run.len() >= 3 && run.chars().collect::<BTreeSet<_>>().len() >= 3;
    let is_name = |(name, _): (&str, &str)| name.trim().len() >= 2 && name.trim().chars().all(char::is_alphabetic);
    line.split(|mark: char| !mark.is_alphabetic()).any(is_word) || line.split_once([':', '=']).is_some_and(is_name)
}

/// How many lines at the top only give the size of the rows below, in either order.
fn lines_of_size(block: &[Line]) -> usize {
    let cells = |line: &str| line.split([' ', '\t', ',', ';']).filter(|cell| !cell.is_empty()).count();
    for count in (1..=2).filter(|&count| block.len() >= count + 2) {
        let parts = block[..count]
            .iter()
            .flat_map(|(_, line)| line.split([' ', '\t', ',', 'x']))
            .filter(|part| !part.is_empty());
        let Ok(numbers) = parts.take(3).map(str::parse).collect::<Result<Vec<usize>, _>>() else { return 0 };
        let rows: Vec<&str> =
            block[count..].iter().map(|(_, line)| *line).filter(|line| !line.trim().is_empty()).collect();
        let Some(row) = rows.first() else { return 0 };
        let is_unlike_rows = block[..count]
            .iter()
            .all(|(_, line)| line.len() != row.len() && (cells(row) == 1 || cells(line) != cells(row)));
        let is_size = |width: usize| {
            [&[width, rows.len()][..], &[rows.len(), width]].contains(&&numbers[..])
                || (numbers == [width] && width == rows.len())
        };
        if is_unlike_rows && (is_size(cells(row)) || is_size(row.chars().count())) {
            return count;
        }
    }
    0
}
