//! A lower bound on a walk through some things and on to an exit.
//!
//! Such a walk is a move to one of the things, a tree that spans them, and a move from one of them to an exit. As in Held
//! and Karp, "The Traveling-Salesman Problem and Minimum Spanning Trees: Part II", each thing has a toll that is paid on
//! the way in and on the way out, and refunded at the end. Tolls change the length of no walk, but well-chosen ones make
//! the least tree nearly a walk.

use super::shortest::{Distances, STEPS_PER_STATE};
use crate::games::Searched;
use crate::games::states::Budget;
use crate::walk::UNREACHED;

/// Tolls are counted in so many parts of a move.
const PARTS: i64 = 64;
/// Fewer things have so few orders that tolls cost more than they save.
const FEWEST_FOR_TOLLS: usize = 6;

/// How tolls are improved: so many times, by a step that starts as a share of the mean edge and then shrinks.
struct Schedule {
    rounds: usize,
    first_step: f64,
    shrinking: f64,
}

const FROM_NOTHING: Schedule = Schedule { rounds: 120, first_step: 0.3, shrinking: 0.96 };
const FROM_LARGER_SET: Schedule = Schedule { rounds: 12, first_step: 0.15, shrinking: 0.85 };

/// The things that are left, and where a walk through them may end.
pub struct Errands<'a> {
    pub things: &'a [usize],
    pub distances: &'a Distances,
    /// From each stop to the nearest exit.
    pub to_exit: &'a [u32],
}

/// The part of the bound that holds wherever the player is.
pub struct Tour {
    /// One for each stop, or none if all are 0.
    tolls: Vec<i32>,
    /// The tree and the move to an exit, less the refund.
    length: i64,
}

impl Tour {
    /// Chooses tolls that suit a player at `here`, starting from those of a tour with a few more things.
    pub fn new(errands: &Errands, here: usize, larger: Option<&Self>, budget: &mut Budget) -> Searched<Self> {
        let count = errands.things.len();
        let mut edges_at = vec![0; count];
        if count < FEWEST_FOR_TOLLS {
            return Ok(Self::with_tolls(errands, Vec::new(), &mut edges_at));
        }
        let (mut tolls, schedule) = match larger {
            Some(larger) if !larger.tolls.is_empty() => (larger.tolls.clone(), FROM_LARGER_SET),
            _ => (vec![0; errands.to_exit.len()], FROM_NOTHING),
        };
        // Tolls are kept, and take as much memory as several states.
        budget.spend(tolls.len() / 12)?;
        let mut best: Option<(i64, Self)> = None;
        let mut share = schedule.first_step;
        for _ in 0..schedule.rounds {
            budget.spend(1 + count * count / (2 * STEPS_PER_STATE))?;
            let tour = Self::with_tolls(errands, tolls.clone(), &mut edges_at);
            let (to_first, first) = tour.first_move(errands, here);
            edges_at[first] += 1;
            let length = tour.length + to_first;
            if best.as_ref().is_none_or(|(longest, _)| length > *longest) {
                best = Some((length, tour));
            }
            if length >= PARTS * i64::from(UNREACHED) || edges_at.iter().all(|&edges| edges == 2) {
                break;
            }
            let step = (share * length as f64 / count as f64).max(1.0) as i32;
            for (&thing, &edges) in errands.things.iter().zip(&edges_at) {
                tolls[thing] = tolls[thing].saturating_add(step.saturating_mul(edges - 2));
            }
            share *= schedule.shrinking;
        }
        Ok(best.expect("a schedule has a round").1)
    }

    /// It is [`UNREACHED`] only if there is no such walk.
    pub fn moves_from(&self, errands: &Errands, here: usize) -> u32 {
        let parts = self.length + self.first_move(errands, here).0;
        ((parts + PARTS - 1) / PARTS).clamp(0, UNREACHED.into()) as u32
    }

    #[inline]
    fn toll(&self, thing: usize) -> i64 {
        self.tolls.get(thing).map_or(0, |&toll| toll.into())
    }

    /// The cheapest move to one of the things, and that thing's place among them.
    fn first_move(&self, errands: &Errands, here: usize) -> (i64, usize) {
        self.cheapest(errands, |thing| errands.distances.between(here, thing))
    }

    fn cheapest(&self, errands: &Errands, moves: impl Fn(usize) -> u32) -> (i64, usize) {
        let costs = errands.things.iter().map(|&thing| cost(moves(thing)) + self.toll(thing));
        costs.zip(0..).min().unwrap_or_default()
    }

    /// Finds Prim's least spanning tree. `edges_at` gets the number of edges at each thing, with the one to an exit.
    fn with_tolls(errands: &Errands, tolls: Vec<i32>, edges_at: &mut [i32]) -> Self {
        let Errands { things, distances, to_exit } = *errands;
        let mut tour = Self { tolls, length: 0 };
        let (to_end, last) = tour.cheapest(errands, |thing| to_exit[thing]);
        tour.length = to_end - 2 * things.iter().map(|&thing| tour.toll(thing)).sum::<i64>();
        edges_at.fill(0);
        edges_at[last] = 1;
        let mut outside: Vec<Outside> =
            (1..things.len()).map(|index| Outside { index, cost: i64::MAX, from: 0 }).collect();
        let mut joined = 0;
        while !outside.is_empty() {
            let mut nearest = 0;
            let mut least = i64::MAX;
            let newest = things[joined];
            for (place, other) in outside.iter_mut().enumerate() {
                let thing = things[other.index];
                let moves = distances.between(newest, thing).min(distances.between(thing, newest));
                let by_newest = cost(moves) + tour.toll(newest) + tour.toll(thing);
                if by_newest < other.cost {
                    other.cost = by_newest;
                    other.from = joined;
                }
                if other.cost < least {
                    least = other.cost;
                    nearest = place;
                }
            }
            let Outside { index, cost, from } = outside.swap_remove(nearest);
            tour.length += cost;
            edges_at[index] += 1;
            edges_at[from] += 1;
            joined = index;
        }
        tour
    }
}

/// A thing that is not in the tree yet, and its cheapest edge to it. Both ends are places among the things that are left.
struct Outside {
    index: usize,
    cost: i64,
    from: usize,
}

#[inline]
fn cost(moves: u32) -> i64 {
    PARTS * i64::from(moves)
}
