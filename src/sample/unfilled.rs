//! Which rows a thread makes next.
//!
//! Batches grow until they take a few milliseconds, which suits a microsecond cave and a minute-long game engine
//! alike. The points of a sweep take turns, and in each round all give equally many rows. Some may be far slower than
//! others, and only in this way does the recent rate stand for all that is left.

use std::collections::VecDeque;
use std::ops::Range;
use std::time::Duration;

use super::parallel::Rows;

const BATCH_TIME: Duration = Duration::from_millis(10);
const LARGEST_BATCH: usize = 1024;
/// No batch spans two stretches, so more would keep batches small.
const MOST_STRETCHES: usize = 512;

/// The rows that no thread has taken yet.
pub(super) struct Unfilled<'a> {
    /// One for each point, or for each few of very many, in the order of their turns. None is empty.
    stretches: VecDeque<Rows<'a>>,
    /// The rows that each stretch had at first.
    length: usize,
    /// For each stretch, the largest batch that its own times allow.
    largest_batches: Vec<usize>,
    batch_of_round: usize,
    turns_left_in_round: usize,
    rows_left: usize,
    threads: usize,
    least_batch: usize,
}

impl<'a> Unfilled<'a> {
    pub fn of(mut rows: Rows<'a>, points: usize, threads: usize, least_batch: usize) -> Self {
        let rows_left = rows.numbers().len();
        let length = rows_left.div_ceil(points.max(1)) * points.div_ceil(MOST_STRETCHES).max(1);
        let mut stretches: Vec<Rows> = std::iter::from_fn(|| rows.cut(length)).collect();
        // In the order of their reversed bits, the first few numbers are spread over the whole range.
        stretches.sort_by_key(|stretch| (stretch.numbers().start / length).reverse_bits());
        Self {
            largest_batches: vec![1; stretches.len()],
            stretches: stretches.into(),
            length,
            batch_of_round: 1,
            turns_left_in_round: 0,
            rows_left,
            threads,
            least_batch,
        }
    }

    pub fn next_batch(&mut self) -> Option<Rows<'a>> {
        if self.turns_left_in_round == 0 {
            let largest_of = |stretch: &Rows| self.largest_batches[stretch.numbers().start / self.length];
            let largest = self.stretches.iter().map(largest_of).min()?;
            // Batches shrink near the end, so that the threads finish together.
            self.batch_of_round = largest.min(self.rows_left.div_ceil(2 * self.threads)).max(self.least_batch);
            self.turns_left_in_round = self.stretches.len();
        }
        self.turns_left_in_round -= 1;
        let mut stretch = self.stretches.pop_front()?;
        let batch = stretch.cut(self.batch_of_round)?;
        self.rows_left -= batch.numbers().len();
        if !stretch.numbers().is_empty() {
            self.stretches.push_back(stretch);
        }
        Some(batch)
    }

    /// Learns from the time that a batch took.
    pub fn finished(&mut self, batch: Range<usize>, time: Duration) {
        // A round of many stretches has tried many rows, so its times are safer to go by.
        let growth = if self.largest_batches.len() > 1 { 16 } else { 2 };
        let rows_in_time = (batch.len() as f64 * BATCH_TIME.div_duration_f64(time)) as usize;
        self.largest_batches[batch.start / self.length] =
            rows_in_time.clamp(1, LARGEST_BATCH.min(growth * batch.len()));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Status;

    /// The batches of one thread, where each row takes `time_of` it.
    fn batches(rows: usize, points: usize, time_of: impl Fn(usize) -> Duration) -> Vec<Range<usize>> {
        let mut status = vec![Status::Ok; rows];
        let mut unfilled = Unfilled::of(Rows::new(&mut status, &mut []), points, 1, 1);
        let mut batches = Vec::new();
        while let Some(batch) = unfilled.next_batch() {
            unfilled.finished(batch.numbers(), batch.numbers().map(&time_of).sum());
            batches.push(batch.numbers());
        }
        batches
    }

    #[test]
    fn every_row_is_given_once() {
        for (rows, points) in [(0, 0), (1, 1), (5, 11), (1000, 1), (1000, 7), (6000, 2000)] {
            let mut given: Vec<usize> = batches(rows, points, |_| Duration::ZERO).into_iter().flatten().collect();
            given.sort_unstable();
            assert_eq!(given, Vec::from_iter(0..rows));
        }
    }

    #[test]
    fn half_the_rows_of_a_sweep_take_half_its_time_though_its_last_points_are_the_slowest() {
        let time_of = |row: usize| Duration::from_micros(if row < 2000 { 5 } else { 40_000 });
        let times: Vec<Duration> = batches(2750, 11, time_of).into_iter().flatten().map(time_of).collect();
        let share = times[..1375].iter().sum::<Duration>().div_duration_f64(times.iter().sum());
        assert!((share - 0.5).abs() < 0.01, "{share}");
    }

    #[test]
    fn a_quick_sweep_needs_few_batches() {
        assert_eq!(batches(121 * 250, 121, |_| Duration::from_micros(1)).len(), 3 * 121);
    }
}
