//! Sokoban's files leave blank what lies outside the walls, though it is no floor.

use super::text::Line;
use crate::io::limits;

/// The rows with walls in place of the spaces that lead to the edge. There are none unless the text is a level of
/// Sokoban whose player is walled in, and which has such spaces.
pub(super) fn with_outside_walled(lines: &[Line]) -> Option<Vec<String>> {
    let marks = || lines.iter().flat_map(|(_, line)| line.bytes());
    let has_any = |wanted: &[u8]| marks().any(|mark| wanted.contains(&mark));
    if !marks().all(|mark| b"# .$*@+-_".contains(&mark)) || !has_any(b"$*") || !has_any(b"@+") {
        return None;
    }
    let first = lines.iter().position(|(_, line)| !line.trim().is_empty())?;
    let last = lines.iter().rposition(|(_, line)| !line.trim().is_empty())?;
    let width = lines.iter().map(|(_, line)| line.trim_end().len()).max()?;
    limits::level_area(width, lines.len()).ok()?;
    let mut rows: Vec<Vec<u8>> = lines.iter().map(|(_, line)| line.trim_end().into()).collect();
    for row in &mut rows[first..=last] {
        row.resize(width, b' ');
    }
    let mut waiting: Vec<[usize; 2]> = (first..=last).flat_map(|y| [[0, y], [width - 1, y]]).collect();
    waiting.extend((0..width).flat_map(|x| [[x, first], [x, last]]));
    let mut has_changed = false;
    while let Some([x, y]) = waiting.pop() {
        match rows.get_mut(y).and_then(|row| row.get_mut(x)) {
            None | Some(b'#') => continue,
            Some(mark @ (b' ' | b'-' | b'_')) => *mark = b'#',
            Some(_) => return None,
        }
        has_changed = true;
        waiting.extend([[x + 1, y], [x.wrapping_sub(1), y], [x, y + 1], [x, y.wrapping_sub(1)]]);
    }
    if has_changed { rows.into_iter().map(|row| String::from_utf8(row).ok()).collect() } else { None }
}
