//! The files of a store.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use super::Scratch;
use crate::sample::{Sampling, Store};
use crate::{Corpus, Generator, Params, Registry, Result, Rng, Samples, Source, Survey, TileGrid};

/// One open tile, whatever is asked, so that any row with a density of 0 passes the store's check.
#[derive(Params)]
struct Blank {
    /// Has no effect.
    #[param(min = 0.0, max = 1.0, default = 0.5)]
    _idle: f64,
}

impl Generator for Blank {
    type Output = TileGrid;

    fn generate(&self, _: &mut Rng) -> Result<TileGrid> {
        Ok(TileGrid::new(1, 1))
    }
}

/// A whole file if it starts as one, and otherwise the frames to put after a good header. Checksums are mended.
pub(super) fn stores(input: &[u8]) -> Result<()> {
    let registry = Registry { generators: Vec::new(), ..super::files::REGISTRY.clone() }.generator::<Blank>("blank");
    let corpus = Corpus::new("blanks", ["a", "b"].map(|id| (id.to_owned(), TileGrid::new(1, 1))), &registry);
    let of_corpus = with_file(&Source::Corpus(corpus), input);
    with_file(&registry.open("blank")?, input).or(of_corpus)
}

fn with_file(source: &Source, input: &[u8]) -> Result<()> {
    let scratch = Scratch::new();
    sample(source, &scratch.folder())?;
    let only_entry = |folder: &Path| fs::read_dir(folder).unwrap().next().unwrap().unwrap().path();
    let path = only_entry(&only_entry(&scratch.folder()));
    let good = fs::read(&path)?;
    let first_line = good.iter().position(|&byte| byte == b'\n').unwrap() + 1;
    let header = frame_end(&good, first_line).unwrap();
    let mut bytes = if input.starts_with(b"pcgkit") { input.into() } else { [&good[..header], input].concat() };
    let mut start = first_line;
    while let Some(end) = frame_end(&bytes, start) {
        let checksum = crc32fast::hash(&bytes[start + 8..end]);
        bytes[start + 4..start + 8].copy_from_slice(&checksum.to_le_bytes());
        start = end;
    }
    fs::write(&path, bytes)?;
    assert_eq!(sample(source, &scratch.folder())?.metrics().len(), 1);
    Ok(())
}

fn frame_end(bytes: &[u8], start: usize) -> Option<usize> {
    let length = u32::from_le_bytes(*bytes.get(start..)?.first_chunk()?);
    Some(start + 8 + length as usize).filter(|&end| end <= bytes.len())
}

fn sample(source: &Source, folder: &Path) -> Result<Samples> {
    let sampling = Sampling { store: Some(Arc::new(Store::open(folder, None)?)), ..Sampling::default() };
    Survey::with_sampling(source, &["density"], sampling)?.sample(3)
}
