//! A set against a reference: the nearest reference to each sample, and the scores of Naeem et al., "Reliable Fidelity and
//! Diversity Metrics for Generative Models".

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use pcgkit_core::distances::Distances;
use rayon::prelude::*;

use super::{Neighbour, Radius, blocks};
use crate::meter::Meter;

/// What a search from a set into a reference finds.
#[derive(Debug, Clone)]
pub struct Across {
    /// For each sample, the nearest of the reference, by its place there.
    pub nearest: Vec<Neighbour>,
    /// The scores that the radii allow.
    pub fidelity: Fidelity,
}

/// A thing's ball reaches its kth neighbour in its own set. A score is `None` if its set is too small for that.
#[derive(Debug, Clone, Copy, Default, PartialEq, serde::Serialize)]
pub struct Fidelity {
    /// The share of samples that lie in a ball of the reference.
    pub precision: Option<f64>,
    /// The share of the reference that lies in a sample's ball.
    pub recall: Option<f64>,
    /// The mean number of the reference's balls that a sample lies in, over k.
    pub knn_density: Option<f64>,
    /// The share of the reference's balls that hold a sample.
    pub coverage: Option<f64>,
}

/// `distances` lists so many `samples`, and then the reference. `radii` are those of the samples and of the reference.
pub fn across(
    distances: &dyn Distances,
    samples: usize,
    radii: [Option<&[Radius]>; 2],
    k: usize,
    seed: u64,
    meter: Meter,
) -> Across {
    let [own_radii, reference_radii] = radii;
    let references = distances.count() - samples;
    let flags = || Vec::from_iter((0..references).map(|_| AtomicBool::new(false)));
    let is_recalled = flags();
    let is_covered = flags();
    let radius =
        |radii: Option<&[Radius]>, index: usize| radii.map_or(Radius { distance: -1.0, lot: 0 }, |radii| radii[index]);
    let of_block = |rows: std::ops::Range<usize>| {
        let mut nearest = vec![Neighbour::NONE; rows.len()];
        let mut balls = vec![0_usize; rows.len()];
        let mut table = Vec::new();
        for columns in blocks(0..references) {
            table.resize(rows.len() * columns.len(), 0.0);
            distances.fill(rows.clone(), samples + columns.start..samples + columns.end, &mut table);
            let reaches: Vec<f64> = columns.clone().map(|index| radius(reference_radii, index).distance).collect();
            for (place, row) in table.chunks(columns.len()).enumerate() {
                let own_radius = radius(own_radii, rows.start + place);
                let own_reach = own_radius.distance.max(nearest[place].distance);
                for ((&distance, &reach), index) in row.iter().zip(&reaches).zip(columns.clone()) {
                    if distance > reach && distance > own_reach {
                        continue;
                    }
                    nearest[place].keep_nearer(Neighbour { distance, index });
                    let pair = Radius::of_pair(distance, [rows.start + place, samples + index], seed);
                    if pair < radius(reference_radii, index) {
                        balls[place] += 1;
                        is_covered[index].store(true, Relaxed);
                    }
                    if pair < own_radius {
                        is_recalled[index].store(true, Relaxed);
                    }
                }
            }
            meter.add(table.len() as f64 / (samples as f64 * references as f64));
        }
        nearest.into_iter().zip(balls)
    };
    let (nearest, balls): (Vec<Neighbour>, Vec<usize>) =
        blocks(0..samples).into_par_iter().flat_map_iter(of_block).unzip();
    let share =
        |flags: &[AtomicBool]| flags.iter().filter(|flag| flag.load(Relaxed)).count() as f64 / references as f64;
    let fidelity = Fidelity {
        precision: reference_radii.map(|_| balls.iter().filter(|&&count| count > 0).count() as f64 / samples as f64),
        recall: own_radii.map(|_| share(&is_recalled)),
        knn_density: reference_radii.map(|_| balls.iter().sum::<usize>() as f64 / (k * samples) as f64),
        coverage: reference_radii.map(|_| share(&is_covered)),
    };
    Across { nearest, fidelity }
}
