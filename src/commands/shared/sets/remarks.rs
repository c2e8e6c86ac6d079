//! Warnings about sets.

use pcgkit_core::words;

use super::Set;

/// A warning that holds for several sets is given once.
#[derive(Default)]
pub(crate) struct Remarks {
    said: Vec<Remark>,
}

struct Remark {
    text: String,
    /// The names of the sets that it holds for.
    sets: Vec<String>,
}

impl Remarks {
    pub fn say(&mut self, text: String, set: &Set) {
        let name = set.name().to_owned();
        let Some(remark) = self.said.iter_mut().find(|remark| remark.text == text) else {
            self.said.push(Remark { text, sets: vec![name] });
            return;
        };
        if !remark.sets.contains(&name) {
            remark.sets.push(name);
        }
    }

    pub fn warnings(self) -> impl Iterator<Item = String> {
        self.said.into_iter().map(|Remark { text, sets }| format!("in {}, {text}", words::list(sets)))
    }
}
