//! What the targets of `fuzz/` do with an input: read it as a user's, and use whatever was read.
//!
//! It lives here to reach private readers, and is compiled only for fuzzing and for tests. An error is a good
//! outcome. A panic, a hang or a huge allocation is a fault.

mod adjectives;
mod files;
mod scratch;
mod store;
mod typed;
mod world;

use crate::Result;

pub(crate) use self::scratch::{Scratch, stays_inside};

type Target = fn(&[u8]) -> Result<()>;

const TARGETS: [(&str, Target); 17] = [
    ("arrays", files::levels),
    ("conditions", typed::conditions),
    ("config", typed::config),
    ("designs", world::designs),
    ("graphs", files::levels),
    ("grids", files::levels),
    ("heights", files::levels),
    ("labels", adjectives::labels),
    ("legends", files::legends),
    ("maps", files::levels),
    ("models", adjectives::models),
    ("sources", typed::sources),
    ("states", world::states),
    ("stores", store::stores),
    ("tables", files::tables),
    ("wordnet", adjectives::wordnet),
    ("workers", crate::source::external::fuzzing::workers),
];

/// Gives an input to the target of this name.
pub fn run(name: &str, input: &[u8]) -> Result<()> {
    // Handing each small job to another thread would take most of the time.
    #[cfg(fuzzing)]
    {
        static POOL: std::sync::Once = std::sync::Once::new();
        POOL.call_once(|| rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap());
    }
    let (_, target) = TARGETS.iter().find(|(own, _)| *own == name).expect("the target is listed");
    target(input)
}

fn text_of(input: &[u8]) -> Result<&str> {
    str::from_utf8(input).map_err(crate::Error::new)
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::path::Path;

    use super::*;

    /// A seed that is refused would give the fuzzer no way into the reader.
    #[test]
    fn every_target_has_seeds_and_accepts_them() {
        for (name, _) in TARGETS {
            let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("fuzz/seeds").join(name);
            for seed in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
                assert_eq!(run(name, &fs::read(&seed).unwrap()), Ok(()), "{}", seed.display());
            }
        }
    }
}
