//! Particle swarm optimisation in the unit cube, with Clerc and Kennedy's constriction coefficients.

use pcgkit_core::Rng;

const INERTIA: f64 = 0.7298;
const ATTRACTION: f64 = 1.49618;

/// The size of a search and when it ends.
#[derive(Debug, Clone, Copy)]
pub struct Swarm {
    /// How many particles there are.
    pub particles: usize,
    /// The most steps that they take.
    pub steps: usize,
    /// The search ends at an error below this.
    pub good_enough: f64,
    /// It also ends after this many steps in which the error has not fallen by a hundredth.
    pub patience: usize,
}

impl Swarm {
    /// The best point found, and its error. `errors` gets all particles at once, as a column per dimension.
    pub fn minimise(
        &self,
        dimensions: usize,
        rng: &mut Rng,
        mut errors: impl FnMut(&[Vec<f64>]) -> Vec<f64>,
    ) -> (Vec<f64>, f64) {
        let mut positions: Vec<Vec<f64>> =
            (0..dimensions).map(|_| (0..self.particles).map(|_| rng.unit()).collect()).collect();
        let mut velocities = vec![vec![0.0; self.particles]; dimensions];
        let mut bests = positions.clone();
        let mut best_errors = vec![f64::INFINITY; self.particles];
        let mut leader = 0;
        let mut last_progress_error = f64::INFINITY;
        let mut last_progress_step = 0;
        for step in 0..=self.steps {
            for (particle, error) in errors(&positions).into_iter().enumerate() {
                if error < best_errors[particle] {
                    best_errors[particle] = error;
                    for (best, now) in bests.iter_mut().zip(&positions) {
                        best[particle] = now[particle];
                    }
                    if error < best_errors[leader] {
                        leader = particle;
                    }
                }
            }
            if best_errors[leader] < 0.99 * last_progress_error {
                last_progress_error = best_errors[leader];
                last_progress_step = step;
            }
            if best_errors[leader] < self.good_enough || step >= last_progress_step + self.patience {
                break;
            }
            for ((positions, velocities), bests) in positions.iter_mut().zip(&mut velocities).zip(&bests) {
                for ((position, velocity), own) in positions.iter_mut().zip(velocities).zip(bests) {
                    let pull = rng.unit() * (own - *position) + rng.unit() * (bests[leader] - *position);
                    let moved = (*position + INERTIA * *velocity + ATTRACTION * pull).clamp(0.0, 1.0);
                    // Half its speed bounces back from a wall, or the swarm would stick there.
                    *velocity = (moved - *position) * if moved == 0.0 || moved == 1.0 { -0.5 } else { 1.0 };
                    *position = moved;
                }
            }
        }
        (bests.iter().map(|column| column[leader]).collect(), best_errors[leader])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SWARM: Swarm = Swarm { particles: 60, steps: 400, good_enough: 1e-9, patience: 40 };

    fn summed(term: impl Fn(f64) -> f64) -> impl Fn(&[Vec<f64>]) -> Vec<f64> {
        move |columns| (0..SWARM.particles).map(|row| columns.iter().map(|column| term(column[row])).sum()).collect()
    }

    #[test]
    fn finds_the_foot_of_a_bowl_in_twelve_dimensions() {
        let (point, error) = SWARM.minimise(12, &mut Rng::new(1), summed(|x| (x - 0.9).powi(2)));
        assert!(error < 1e-9 && point.iter().all(|x| (x - 0.9).abs() < 1e-4), "{point:?}");
    }

    #[test]
    fn passes_over_the_local_minima_of_rastrigin() {
        let rastrigin = |x: f64| (10.0 * x - 3.0).powi(2) + 10.0 * (1.0 - (std::f64::consts::TAU * 10.0 * x).cos());
        assert!(SWARM.minimise(2, &mut Rng::new(2), summed(rastrigin)).1 < 1e-9);
    }

    #[test]
    fn stops_at_the_wall_and_gives_up_when_nothing_improves() {
        let mut calls = 0;
        let found = SWARM.minimise(3, &mut Rng::new(3), |columns| {
            calls += 1;
            summed(|x| 2.0 - x)(columns)
        });
        assert_eq!(found, (vec![1.0; 3], 3.0));
        assert!(calls < 60, "{calls}");
    }
}
