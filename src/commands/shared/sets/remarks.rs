//! Warnings about sets.

use pcgkit_core::words;

use super::Set;

/// A warning that holds for several sets is given once.
#[derive(Default)]
pub(crate) struct Remarks {
    /// Each text with the sets that it holds for.
    said: Vec<(String, Vec<String>)>,
}

impl Remarks {
    pub fn say(&mut self, text: String, set: &Set) {
        match self.said.iter_mut().find(|(said, _)| *said == text) {
            Some((_, sets)) if sets.iter().any(|name| name == set.name()) => {}
            Some((_, sets)) => sets.push(set.name().into()),
            None => self.said.push((text, vec![set.name().into()])),
        }
    }

    pub fn warnings(self) -> impl Iterator<Item = String> {
        self.said.into_iter().map(|(text, sets)| format!("in {}, {text}", words::list(sets)))
    }
}
