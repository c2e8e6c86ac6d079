//! Several text grids in one file, each under a line such as `; 12`, as Sokoban's collections and Boxoban have them.

use pcgkit_core::Result;

use super::page;
use super::text::Line;
use crate::io::{Remarks, limits};
use crate::kinds::grid::raw::RawLevel;
use crate::kinds::prose;

/// Whether the text starts with a comment and has rows that are none, or has a title and then several comments.
pub fn is_collection(text: &str) -> bool {
    let is_name = |line: &&str| line.strip_prefix("; ").is_some_and(|name| name.starts_with(char::is_alphanumeric));
    if text.contains('$') && text.lines().filter(is_name).count() > 1 {
        return true;
    }
    let mut lines = text.lines().filter(|line| !line.trim().is_empty());
    let first = lines.next().and_then(|line| line.strip_prefix(';'));
    first.is_some_and(|comment| comment.trim_start().starts_with(char::is_alphanumeric))
        && (first.is_some_and(|comment| comment.starts_with(' ')) || text.contains('$'))
        && lines.any(|line| !line.starts_with(';'))
}

/// A level is named by the last comment before it.
pub fn parse(lines: &[Line], remarks: &mut Remarks) -> Result<Vec<RawLevel>> {
    let is_row = |line: &str| !line.trim().is_empty() && !line.starts_with(';');
    let mut levels = Vec::new();
    let mut name = None;
    let mut tiles = 0;
    let first_comment = lines.iter().find(|(_, line)| line.starts_with(';')).map_or(0, |&(number, _)| number);
    for block in lines.chunk_by(|(_, first), (_, second)| is_row(first) && is_row(second)) {
        let (number, first) = block[0];
        if let Some(comment) = first.strip_prefix(';').map(str::trim).filter(|comment| !comment.is_empty()) {
            name = Some(comment.to_owned());
        } else if is_row(first) && number < first_comment && !block.iter().any(|(_, row)| row.contains('#')) {
            remarks.warn(format!("the text at line {number} is left out, since it is above the first level"));
        } else if is_row(first) && prose::is_prose(&Vec::from_iter(block.iter().map(|&(_, row)| row)).join("\n")) {
            remarks.note("the writing between its levels is left out");
        } else if is_row(first) {
            let place = format!("the level at line {number}");
            let mut own = Remarks::default();
            for level in page::in_block(block, &mut own).map_err(|error| error.context(&place))? {
                tiles += level.tiles.len();
                limits::check_corpus(tiles)?;
                levels.push(RawLevel { captions: [0; 2], ..level.named(name.take()) });
            }
            remarks.append_from(&place, own);
        }
    }
    Ok(levels)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str, remarks: &mut Remarks) -> Result<Vec<RawLevel>> {
        super::parse(&Vec::from_iter((1..).zip(text.lines())), remarks)
    }

    #[test]
    fn each_level_takes_the_comment_above_it() {
        let text = "; My set\n; one\n\n###\n#@#\n\n;2\n##\n\n#.\n";
        assert!(is_collection(text) && !is_collection(";;.\n.;;\n") && !is_collection(";a.\n.;;\n"));
        let levels = parse(text, &mut Remarks::default()).unwrap();
        let found: Vec<_> = levels.iter().map(|level| (level.name.as_deref(), level.sketch())).collect();
        assert_eq!(found, [(Some("one"), "###/#@#".into()), (Some("2"), "##".into()), (None, "#.".into())]);
    }

    #[test]
    fn a_title_above_the_first_comment_is_no_level() {
        let text = "My puzzles\n\n; 1\n#@$.#\n\n; 2\n#.$@#\n";
        let remarks = &mut Remarks::default();
        assert!(is_collection(text));
        assert_eq!(parse(text, remarks).unwrap().len(), 2);
        assert!(remarks.warnings[0].contains("line 1 is left out"));
    }
}
