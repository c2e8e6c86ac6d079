//! Keeping a program's hangs from costing hours.
//!
//! Time-outs are told as they happen. A point, which is one set of values of the parameters, is given up on if it has
//! only ever timed out. And if the user chose no time limit, that is lowered once hangs have cost minutes.

use std::sync::Mutex;
use std::time::Duration;

use pcgkit_core::words;
use rustc_hash::{FxHashMap, FxHashSet};

use super::fault::Fault;
use super::process::Program;
use super::sample::Sample;
use crate::io::some_of;
use crate::lock::lock;
use crate::{ParamSpec, Status};

/// A point is given up on after this many time-outs. If half its seeds hang, that befalls one point in 256.
const TIMEOUTS_AT_A_POINT: usize = 8;
/// Once this many are given up on, a region that hangs is likelier than bad luck, and half as many time-outs do.
const POINTS_OF_A_REGION: usize = 2;
/// Only so many points are remembered to have answered. A run with more draws new values for each sample.
const MOST_POINTS: usize = 1 << 16;
/// The default limit is lowered once time-outs have taken this long, and there are this many answers to go by.
const WAIT_BEFORE_LOWERING: Duration = Duration::from_secs(120);
const ANSWERS_BEFORE_LOWERING: usize = 10;
/// A sample that takes this many times as long as the slowest answer so far is taken to hang.
const MARGIN: u32 = 10;

pub struct Hangs {
    program: Program,
    params: Vec<ParamSpec>,
    seen: Mutex<Seen>,
}

#[derive(Default)]
struct Seen {
    answers: usize,
    slowest: Duration,
    answering_points: FxHashSet<u64>,
    timeouts: usize,
    waited: Duration,
    /// The time-outs at each point that has not answered.
    timeouts_by_point: FxHashMap<u64, usize>,
    /// The values of each point that is given up on.
    given_up: FxHashMap<u64, Vec<f64>>,
    /// The time-outs that came under a lowered limit.
    cut_short: usize,
    /// When that many have, one sample gets the full time again, in case they are only slow.
    next_full_wait: usize,
}

impl Seen {
    fn add_answering_point(&mut self, point: u64) {
        if self.timeouts_by_point.remove(&point).is_some() || self.answering_points.len() < MOST_POINTS {
            self.answering_points.insert(point);
        }
    }
}

/// Some answers, which a thread gathers so that it need not lock for each.
#[derive(Default)]
pub struct Answers {
    count: usize,
    slowest: Duration,
    points: Vec<u64>,
}

impl Answers {
    pub fn add(&mut self, sample: Option<Sample>, time: Duration) {
        self.count += 1;
        self.slowest = self.slowest.max(time);
        if let Some(point) = sample.map(Sample::point)
            && self.points.last() != Some(&point)
        {
            self.points.push(point);
        }
    }
}

impl Hangs {
    pub fn new(program: &Program, params: &[ParamSpec]) -> Self {
        Self { program: program.clone(), params: params.into(), seen: Mutex::default() }
    }

    /// How long to wait for the next sample.
    pub fn limit(&self) -> Duration {
        let seen = lock(&self.seen);
        let is_lowered = self.program.has_default_timeout
            && seen.waited >= WAIT_BEFORE_LOWERING
            && seen.answers >= ANSWERS_BEFORE_LOWERING
            && seen.cut_short < seen.next_full_wait;
        if is_lowered { self.enough_time(&seen).min(self.program.timeout) } else { self.program.timeout }
    }

    pub fn has_answers(&self) -> bool {
        lock(&self.seen).answers > 0
    }

    pub fn add_answers(&self, answers: Answers) {
        let mut seen = lock(&self.seen);
        seen.answers += answers.count;
        seen.slowest = seen.slowest.max(answers.slowest);
        for point in answers.points {
            seen.add_answering_point(point);
        }
    }

    /// A crash is no answer, but it shows that its point does not only hang.
    pub fn add_other_fault(&self, sample: Option<Sample>) {
        if let Some(sample) = sample {
            lock(&self.seen).add_answering_point(sample.point());
        }
    }

    /// Counts a time-out after `waited`, and tells the user of the first ones and then ever more rarely.
    pub fn add_timeout(&self, sample: Option<Sample>, waited: Duration, fault: &mut Fault) {
        let Program { name, progress, timeout, .. } = &self.program;
        let mut seen = lock(&self.seen);
        seen.timeouts += 1;
        seen.waited += waited;
        if waited < *timeout {
            fault.failure.is_fully_tried = false;
            seen.cut_short += 1;
            if seen.cut_short == 1 {
                progress
                    .urgent_note(&format!("{name} keeps hanging, so a sample now gets {waited:?}, not {timeout:?}"));
            }
        } else {
            seen.next_full_wait = 16.max(4 * seen.cut_short);
        }
        if seen.timeouts.is_power_of_two() {
            let place = sample.map(|sample| format!(" at {}", sample.describe(&self.params))).unwrap_or_default();
            let more = if seen.timeouts == 1 { self.advice(&seen) } else { format!(" ({} so far)", seen.timeouts) };
            progress.urgent_note(&format!("{name} timed out after {waited:?}{place}{more}"));
        }
        if let Some(sample) = sample {
            self.add_timeout_at_point(&mut seen, sample);
        }
    }

    fn add_timeout_at_point(&self, seen: &mut Seen, sample: Sample) {
        let point = sample.point();
        if seen.answering_points.contains(&point) {
            return;
        }
        let is_region = seen.given_up.len() >= POINTS_OF_A_REGION;
        let timeouts = seen.timeouts_by_point.entry(point).or_default();
        *timeouts += 1;
        if *timeouts >= if is_region { TIMEOUTS_AT_A_POINT / 2 } else { TIMEOUTS_AT_A_POINT } {
            seen.given_up.insert(point, sample.values.into());
        }
    }

    pub fn has_given_up_on_any(&self) -> bool {
        !lock(&self.seen).given_up.is_empty()
    }

    /// What stands in for a sample at a point that is given up on.
    pub fn untried(&self, sample: Sample) -> Option<Fault> {
        if !lock(&self.seen).given_up.contains_key(&sample.point()) {
            return None;
        }
        let mut fault = Fault::new(Status::Timeout, "it was not tried, since every sample at its point had timed out");
        fault.failure.is_fully_tried = false;
        Some(fault)
    }

    /// A round time that leaves the margin over every answer so far. A busy machine can stall for a second.
    fn enough_time(&self, seen: &Seen) -> Duration {
        let least = (MARGIN * seen.slowest).max(Duration::from_secs(1).min(self.program.timeout / 4));
        let round_times = (0..12).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_u64.pow(power)));
        round_times.map(Duration::from_millis).find(|&time| time >= least).unwrap_or(least)
    }

    /// The end of a sentence about time-outs, from the times of the answers.
    fn advice(&self, seen: &Seen) -> String {
        if seen.answers == 0 {
            return String::new();
        }
        let slowest = words::short(seen.slowest.as_secs_f64());
        let times = format!("; the slowest of {} took {slowest} s", words::count(seen.answers, "answer"));
        let enough = self.enough_time(seen);
        if enough < self.program.timeout {
            format!("{times}, so `--timeout {enough:?}` would do")
        } else if MARGIN * seen.slowest > self.program.timeout {
            format!("{times}, so it may be only slow; try `--timeout {enough:?}`")
        } else {
            times
        }
    }

    /// What time-outs have cost. It depends on the machine, so it is not for reports.
    pub fn note(&self) -> Option<String> {
        let seen = lock(&self.seen);
        if seen.timeouts < 2 {
            return None;
        }
        let timeouts = words::count(seen.timeouts, "time-out");
        let waited = words::short(seen.waited.as_secs_f64());
        Some(format!("{} had {timeouts}, for {waited} s of waiting{}", self.program.name, self.advice(&seen)))
    }

    pub fn warnings(&self) -> Vec<String> {
        let Program { name, timeout, .. } = &self.program;
        let seen = lock(&self.seen);
        let mut warnings = Vec::new();
        if !seen.given_up.is_empty() {
            let mut points: Vec<&Vec<f64>> = seen.given_up.values().collect();
            points.sort_by(|one, other| one.partial_cmp(other).unwrap_or(std::cmp::Ordering::Equal));
            let described = points.iter().map(|values| Sample { seed: 0, values }.describe_point(&self.params));
            warnings.push(format!(
                "gave up on {} of {name} where the first samples all timed out ({}); the other samples there count as \
                 time-outs, but were not tried and are not stored",
                words::count(points.len(), "point"),
                some_of(described, 5)
            ));
        }
        if seen.cut_short > 0 {
            warnings.push(format!(
                "{name} hung so often that its time limit was lowered, to at least {MARGIN} times its slowest answer; \
                 {} of its time-outs did not get the full {timeout:?}, and are not stored. Give --timeout to fix the limit",
                words::thousands(seen.cut_short)
            ));
        }
        warnings
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Registry;
    use crate::io::testing::assert_says;

    const SECOND: Duration = Duration::from_secs(1);

    fn hangs_of(timeout: Option<Duration>) -> Hangs {
        let program = Registry::default().program("mine", "gen", "".as_ref(), timeout).unwrap();
        Hangs::new(&program, &[ParamSpec::float("fill", 0.0, 1.0, 0.5)])
    }

    fn answer(hangs: &Hangs, fill: f64, time: Duration) {
        let mut answers = Answers::default();
        answers.add(Some(Sample { seed: 0, values: &[fill] }), time);
        hangs.add_answers(answers);
    }

    /// Returns how long the sample was waited for, which is not at all if it was not tried.
    fn hang(hangs: &Hangs, fill: f64) -> Duration {
        let sample = Sample { seed: 0, values: &[fill] };
        if hangs.untried(sample).is_some() {
            return Duration::ZERO;
        }
        let limit = hangs.limit();
        let mut fault = Fault::new(Status::Timeout, "");
        hangs.add_timeout(Some(sample), limit, &mut fault);
        assert_eq!(fault.failure.is_fully_tried, limit == hangs.program.timeout);
        limit
    }

    /// The waiting in a thousand samples at one point, of which half hang and half take `time`.
    fn cost_of_half_hanging(hangs: &Hangs, time: Duration) -> Duration {
        let pair = |_| {
            answer(hangs, 0.5, time);
            hang(hangs, 0.5)
        };
        (0..500).map(pair).sum()
    }

    #[test]
    fn the_default_limit_is_lowered_once_hangs_have_cost_minutes() {
        let hangs = hangs_of(None);
        // The first nine get 30 s, and so do three later ones.
        assert_eq!(cost_of_half_hanging(&hangs, SECOND / 100), (12 * 30 + 488) * SECOND);
        assert_says(&hangs.warnings(), "488 of its time-outs did not get the full 30s");
        assert_says(&[hangs.note().unwrap()], "took 0.01 s, so `--timeout 1s` would do");
        answer(&hangs, 0.5, SECOND);
        assert_eq!(hangs.limit(), 10 * SECOND);
    }

    #[test]
    fn a_chosen_limit_stands_and_so_does_that_of_a_slow_program() {
        for (timeout, time) in [(Some(30 * SECOND), SECOND / 100), (None, 4 * SECOND)] {
            let hangs = hangs_of(timeout);
            assert_eq!(cost_of_half_hanging(&hangs, time), 500 * 30 * SECOND);
            assert_eq!(hangs.warnings(), [""; 0]);
        }
    }

    #[test]
    fn a_program_that_may_be_only_slow_is_advised_more_time() {
        let hangs = hangs_of(None);
        cost_of_half_hanging(&hangs, 4 * SECOND);
        assert_says(&[hangs.note().unwrap()], "may be only slow; try `--timeout 50s`");
    }

    #[test]
    fn points_that_only_hang_are_given_up_on_and_sooner_in_a_region() {
        let hangs = hangs_of(Some(SECOND));
        let cost = |fill| (0..250).map(|_| hang(&hangs, fill)).sum::<Duration>().as_secs();
        assert_eq!([1.0, 0.9, 0.8].map(cost), [8, 8, 4]);
        assert_says(&hangs.warnings(), "3 points of mine where the first samples all timed out (fill=0.8, fill=0.9,");
    }
}
