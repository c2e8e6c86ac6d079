//! Short names for long texts and for files, which are the same on every machine and in every release.

use std::fmt;
use std::fs::File;
use std::io::{self, BufReader, Write};
use std::path::Path;

use xxhash_rust::xxh3::{Xxh3Default, xxh3_128};

const BUFFER_BYTES: usize = 1 << 16;
const HEX_DIGITS: usize = 32;

pub fn of_text(text: &str) -> String {
    Digest::of_bytes(text.as_bytes()).to_string()
}

/// XXH3 in 128 bits.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Digest(u128);

impl Digest {
    pub fn of_bytes(bytes: &[u8]) -> Self {
        Self(xxh3_128(bytes))
    }

    pub fn of_file(path: &Path) -> io::Result<Self> {
        let mut writer = DigestingWriter::new(io::sink());
        io::copy(&mut BufReader::with_capacity(BUFFER_BYTES, File::open(path)?), &mut writer)?;
        Ok(writer.digest())
    }

    /// One digest of several, in their order.
    pub fn of_digests(digests: impl Iterator<Item = Self>) -> Self {
        Self::of_bytes(&Vec::from_iter(digests.flat_map(|digest| digest.0.to_le_bytes())))
    }

    /// The digest that is displayed as `text`.
    pub fn parse(text: &str) -> Option<Self> {
        if text.len() == HEX_DIGITS { u128::from_str_radix(text, 16).ok().map(Self) } else { None }
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:0HEX_DIGITS$x}", self.0)
    }
}

/// Passes bytes on, and makes their digest on the way.
pub struct DigestingWriter<W> {
    inner: W,
    hasher: Xxh3Default,
}

impl<W> DigestingWriter<W> {
    pub fn new(inner: W) -> Self {
        Self { inner, hasher: Xxh3Default::new() }
    }

    pub fn digest(&self) -> Digest {
        Digest(self.hasher.digest128())
    }
}

impl<W: Write> Write for DigestingWriter<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.inner.write(bytes)?;
        self.hasher.update(&bytes[..written]);
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}
