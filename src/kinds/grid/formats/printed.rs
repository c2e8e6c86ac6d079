//! Arrays as Python, NumPy and PyTorch print them.

use pcgkit_core::{Result, bail};
use serde_json::Value as Json;

/// Deeper lists are no levels.
const DEEPEST: usize = 3;

/// The nested lists, if the text is nothing else. Several lists in a row are the items of one.
pub(super) fn parse(text: &str) -> Result<Option<Json>> {
    let mut open: Vec<Vec<Json>> = vec![Vec::new()];
    let mut is_shortened = false;
    let mut rest = text;
    loop {
        rest = rest.trim_start_matches(|mark: char| mark.is_whitespace() || mark == ',');
        let is_outside = open.len() == 1;
        if is_outside
            && let Some(inner) = ["array(", "tensor(", "matrix("].iter().find_map(|call| rest.strip_prefix(call))
        {
            rest = inner;
            continue;
        }
        let length = match rest.chars().next() {
            None => break,
            Some('[') if open.len() <= DEEPEST => {
                open.push(Vec::new());
                1
            }
            Some(']') if !is_outside => {
                let list = open.pop().unwrap_or_default();
                open.last_mut().expect("the outermost list stays").push(list.into());
                1
            }
            // The rest of a call, such as `dtype=int8)`.
            Some(_) if is_outside => match rest.find(')') {
                Some(end) if !open[0].is_empty() && (end == 0 || rest[..end].contains('=')) => end + 1,
                _ => return Ok(None),
            },
            Some(_) => {
                let Some((cell, length)) = cell(rest) else { return Ok(None) };
                is_shortened |= cell.is_null();
                open.last_mut().expect("the outermost list stays").push(cell);
                length
            }
        };
        rest = &rest[length..];
    }
    let [mut lists] = <[_; 1]>::try_from(open).unwrap_or_default();
    let is_filled = |list: &Json| {
        std::iter::successors(Some(list), |list| list.as_array()?.first()).last().is_some_and(|first| !first.is_array())
    };
    if lists.is_empty() || !lists.iter().all(is_filled) {
        return Ok(None);
    }
    if is_shortened {
        bail!(
            "its `...` stands for tiles that were left out in printing; save the array with `np.save` or `np.savetxt`"
        );
    }
    let is_whole =
        lists.len() == 1 && (lists[0][0].is_array() || lists[0][0].as_str().is_some_and(|row| row.len() > 1));
    Ok(Some(if is_whole { lists.remove(0) } else { lists.into() }))
}

/// The first cell and its length. An ellipsis is null.
fn cell(text: &str) -> Option<(Json, usize)> {
    if let Some(quote) = text.chars().next().filter(|mark| ['\'', '"'].contains(mark)) {
        let (inside, _) = text[1..].split_once(quote)?;
        return Some((inside.replace("\\\\", "\\").into(), inside.len() + 2));
    }
    let word = text.split(|mark: char| mark.is_whitespace() || ",[]".contains(mark)).next()?;
    let value = match word {
        "..." => Json::Null,
        "True" | "true" => true.into(),
        "False" | "false" => false.into(),
        _ if word.starts_with('0') && word[1..].starts_with(|mark: char| mark.is_ascii_digit()) => return None,
        _ => word.parse::<f64>().ok().filter(|number| number.is_finite())?.into(),
    };
    Some((value, word.len()))
}
