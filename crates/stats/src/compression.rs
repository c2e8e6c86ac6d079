//! The normalised compression distance between levels: how little one helps to compress the other.

use std::fmt::Write;

use miniz_oxide::deflate::compress_to_vec;
use pcgkit_core::{Rng, TileGrid};
use rayon::prelude::*;

/// How many tiles DEFLATE can look back. A level of more cannot be matched against the one before it.
pub const WINDOW: usize = 32_000;

/// The mean of (C(ab) - min(C(a), C(b))) / max(C(a), C(b)) over pairs of one level from each set, where C is
/// the size after DEFLATE. Of more than `most_pairs` pairs, so many are drawn. `None` if a set is empty.
pub fn mean_distance(a: &[&TileGrid], b: &[&TileGrid], most_pairs: usize, seed: u64) -> Option<f64> {
    let all = a.len() * b.len();
    let mut rng = Rng::new(seed);
    let pairs: Vec<usize> =
        if all <= most_pairs { (0..all).collect() } else { (0..most_pairs).map(|_| rng.index(all)).collect() };
    if pairs.is_empty() {
        return None;
    }
    let mut used_of_a = vec![false; a.len()];
    let mut used_of_b = vec![false; b.len()];
    for pair in &pairs {
        used_of_a[pair / b.len()] = true;
        used_of_b[pair % b.len()] = true;
    }
    let a = pack_used(a, &used_of_a);
    let b = pack_used(b, &used_of_b);
    let distances: Vec<f64> = pairs.par_iter().map(|pair| a[pair / b.len()].distance(&b[pair % b.len()])).collect();
    Some(distances.iter().sum::<f64>() / pairs.len() as f64)
}

/// Compresses the levels that some pair uses, and leaves the others empty.
fn pack_used(levels: &[&TileGrid], used: &[bool]) -> Vec<Packed> {
    levels.par_iter().zip(used).map(|(level, &used)| if used { Packed::of(level) } else { Packed::default() }).collect()
}

/// A level as text, and the size of that text after DEFLATE.
#[derive(Default)]
struct Packed {
    text: String,
    size: f64,
}

impl Packed {
    /// A wide level is read column by column, so that a stretch of it is one run of text.
    fn of(level: &TileGrid) -> Self {
        let (width, height) = (level.width(), level.height());
        let mut text = String::with_capacity(width * height);
        for index in 0..width * height {
            let (x, y) = if width > height { (index / height, index % height) } else { (index % width, index / width) };
            let tile = level.tile(x, y);
            match tile.as_char() {
                Some(character) => text.push(character),
                None => _ = write!(text, "({tile})"),
            }
        }
        Self { size: compressed_size(&text), text }
    }

    fn distance(&self, other: &Self) -> f64 {
        (compressed_size(&[&*self.text, &other.text].concat()) - self.size.min(other.size)) / self.size.max(other.size)
    }
}

fn compressed_size(text: &str) -> f64 {
    compress_to_vec(text.as_bytes(), 9).len() as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_is_near_half_a_copy_is_halfway_and_noise_is_far() {
        let mut rng = Rng::new(0);
        let [level, noise] = [(); 2].map(|()| TileGrid::from_fn(200, 16, |_, _| rng.chance(0.5)));
        let half = TileGrid::from_fn(200, 16, |x, y| if x < 100 { &level } else { &noise }.is_solid(x, y));
        let [copy, partly, apart] =
            [&level, &half, &noise].map(|other| mean_distance(&[&level], &[other], 9, 0).unwrap());
        assert!(copy < 0.15 && (0.35..0.6).contains(&partly) && apart > 0.8, "{copy} {partly} {apart}");
        assert!((mean_distance(&[&level], &[&level, &noise], 9, 0).unwrap() - (copy + apart) / 2.0).abs() < 1e-12);
        assert_eq!(mean_distance(&[&level; 5], &[&noise; 5], 1, 0), Some(apart));
        assert_eq!(mean_distance(&[&level], &[], 9, 0), None);
    }
}
