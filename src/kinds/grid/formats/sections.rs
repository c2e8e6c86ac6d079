//! Texts that mark where their levels are: Markdown's fences, NetHack's `MAP` and PuzzleScript's `LEVELS`.

use pcgkit_core::{Result, bail};

use super::text::Line;
use crate::io::Remarks;

/// The marked parts, if the text has such marks.
pub(super) fn find<'a>(lines: &'a [Line<'a>], remarks: &mut Remarks) -> Result<Option<Vec<&'a [Line<'a>]>>> {
    let place_of = |word: &str| lines.iter().position(|(_, line)| line.trim().eq_ignore_ascii_case(word));
    // A row of a level may be made of these marks too.
    let is_fence =
        |line: &str| line.trim().strip_prefix("```").is_some_and(|rest| rest.chars().all(char::is_alphanumeric));
    let (mut blocks, what) = if place_of("ENDMAP").is_some() {
        (
            between(lines, |line| line.trim() == "MAP", |line| line.trim() == "ENDMAP"),
            "between NetHack's MAP and ENDMAP",
        )
    } else if let Some(start) = place_of("LEVELS")
        && place_of("OBJECTS").is_some()
    {
        (puzzlescript(&lines[start + 1..]), "under PuzzleScript's LEVELS")
    } else if lines.iter().any(|(_, line)| is_fence(line)) {
        (between(lines, is_fence, is_fence), "inside Markdown's fences")
    } else {
        return Ok(None);
    };
    blocks.retain(|block| block.iter().any(|(_, line)| !line.trim().is_empty()));
    if what.contains("Markdown") {
        // An answer may also fence its legend or its code.
        blocks.retain(|block| {
            let text = Vec::from_iter(block.iter().map(|&(_, line)| line)).join("\n");
            !crate::kinds::prose::is_writing(&text) || super::captions::blocks(block).is_some()
        });
    }
    if blocks.is_empty() {
        bail!("there is no level {what}");
    }
    remarks.note(format!("only what stands {what} is read"));
    Ok(Some(blocks))
}

/// A block that is never closed runs to the end.
fn between<'a>(
    mut lines: &'a [Line<'a>],
    opens: impl Fn(&str) -> bool,
    closes: impl Fn(&str) -> bool,
) -> Vec<&'a [Line<'a>]> {
    let mut blocks = Vec::new();
    while let Some(start) = lines.iter().position(|(_, line)| opens(line)) {
        lines = &lines[start + 1..];
        let end = lines.iter().position(|(_, line)| closes(line)).unwrap_or(lines.len());
        blocks.push(&lines[..end]);
        lines = lines.get(end + 1..).unwrap_or_default();
    }
    blocks
}

/// Levels are parted by blank lines, by commands such as `message`, and by comments in brackets.
fn puzzlescript<'a>(lines: &'a [Line<'a>]) -> Vec<&'a [Line<'a>]> {
    let mut depth = 0;
    let is_row = |&(_, line): &Line| {
        let line = line.trim().to_lowercase();
        if depth == 0 && ["message", "section ", "goto ", "title ", "level "].iter().any(|word| line.starts_with(word))
        {
            return false;
        }
        let is_comment = depth > 0 || line.starts_with('(');
        depth = (depth + line.matches('(').count()).saturating_sub(line.matches(')').count());
        !is_comment && !line.chars().all(|mark| mark == '=')
    };
    let are_rows: Vec<bool> = lines.iter().map(is_row).collect();
    let mut blocks = Vec::new();
    let mut start = 0;
    for run in are_rows.chunk_by(|a, b| a == b) {
        if run[0] {
            blocks.push(&lines[start..start + run.len()]);
        }
        start += run.len();
    }
    blocks
}
