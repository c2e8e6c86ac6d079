//! Telling writing from a grid of characters.

use std::collections::BTreeSet;

/// Whether the lines are no grid: their lengths differ, and they have many kinds of character, which seldom repeat.
pub(crate) fn is_writing(text: &str) -> bool {
    let lengths: Vec<usize> =
        text.lines().map(|line| line.trim_end().chars().count()).filter(|&length| length > 0).collect();
    let has_spaces = text.trim().contains(' ');
    let is_even = lengths.iter().all(|&length| length == lengths[0]);
    if is_even && (lengths.len() > 2 || !has_spaces) {
        return false;
    }
    let marks = || text.chars().filter(|character| !character.is_whitespace());
    let repeats = text.chars().zip(text.chars().skip(1)).filter(|(a, b)| a == b && !a.is_whitespace()).count();
    let kinds: BTreeSet<char> = marks().filter(|mark| mark.is_alphabetic()).collect();
    kinds.len() >= 7 && 6 * repeats < marks().count() && share_of_letters(text) >= 0.4
}

/// Whether it is writing in a human language, or a list of names.
pub(crate) fn is_prose(text: &str) -> bool {
    is_writing(text) && share_of_letters(text) >= 0.8
}

fn share_of_letters(text: &str) -> f64 {
    let marks = || text.chars().filter(|character| !character.is_whitespace());
    marks().filter(|mark| mark.is_alphabetic()).count() as f64 / marks().count() as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_and_sentences_are_prose_and_ragged_levels_are_not() {
        for text in ["Aldric\nBryn\nCeolwulf\n", "Slay the dragon of the north.", "Иван\nОльга\nСвятослав\n"]
        {
            assert!(is_prose(text), "{text}");
        }
        for text in ["abcd\nefgh\nijkl\n", "wwwwwwww\nwAbcdefgw\nwwwwwwww\n", "  ####\n###  #\n#@$ .#\n######\n", ""] {
            assert!(!is_writing(text), "{text}");
        }
        let code = "fn main() {\n    let x = [1, 2];\n}\n";
        assert!(is_writing(code) && !is_prose(code));
    }
}
