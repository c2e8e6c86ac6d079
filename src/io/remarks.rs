//! What a reader has to say besides its result.

use std::fmt::Display;

/// More warnings than this are only counted, so that a thousand ragged files do not bury the result.
const MOST_WARNINGS: usize = 20;

/// Warnings, which `--strict` turns into errors, and notices, which only say what was done.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Remarks {
    /// What may make the result wrong.
    pub warnings: Vec<String>,
    /// What was skipped or chosen.
    pub notices: Vec<String>,
}

impl Remarks {
    pub fn warn(&mut self, message: impl Into<String>) {
        self.warnings.push(message.into());
    }

    pub fn note(&mut self, message: impl Into<String>) {
        let message = message.into();
        if !self.notices.contains(&message) {
            self.notices.push(message);
        }
    }

    /// Takes over `other`.
    pub fn append(&mut self, other: Self) {
        self.warnings.extend(other.warnings);
        for notice in other.notices {
            self.note(notice);
        }
    }

    /// Takes over `other`, with `place` in front of each remark.
    pub fn append_at(&mut self, place: impl Display, other: Self) {
        self.warnings.extend(other.warnings.iter().map(|warning| format!("{place}: {warning}")));
        self.notices.extend(other.notices.iter().map(|notice| format!("{place}: {notice}")));
    }

    /// Takes over the remarks on one of many parts. Warnings get `place` in front, and a notice stands once for all.
    pub fn append_from(&mut self, place: impl Display, other: Self) {
        self.append_at(place, Self { warnings: other.warnings, notices: Vec::new() });
        self.append(Self { warnings: Vec::new(), notices: other.notices });
    }

    /// Replaces a long tail of remarks by their number.
    pub fn abridge(&mut self) {
        for (list, noun) in [(&mut self.warnings, "warnings"), (&mut self.notices, "notices")] {
            if list.len() > MOST_WARNINGS + 1 {
                let left_out = list.drain(MOST_WARNINGS..).count();
                list.push(format!("and {left_out} more {noun} about these files"));
            }
        }
    }
}

/// The first few items, and how many more there are.
pub fn some_of<T: Display>(items: impl IntoIterator<Item = T>, most: usize) -> String {
    let mut items = items.into_iter();
    let shown: Vec<String> = items.by_ref().take(most).map(|item| item.to_string()).collect();
    match items.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// Text from a file, cut short and made safe to show on a terminal.
pub fn excerpt(text: &str) -> String {
    let mut characters = text.chars().map(|character| if character.is_control() { '\u{fffd}' } else { character });
    let start: String = characters.by_ref().take(40).collect();
    format!("`{start}{}`", if characters.next().is_some() { "..." } else { "" })
}
