//! The time that a run has left, from the recent rate of each stage.
//!
//! Time counts towards whichever stage is under way, also while nothing finishes, so a hang lengthens the estimate.
//! Work that has no rate yet is never guessed at: the estimate then becomes a lower bound.

use std::collections::{HashMap, VecDeque};
use std::time::{Duration, Instant};

use super::{Counts, Unit};

/// A stage has no rate before it has run this long.
const WARM_UP: Duration = Duration::from_millis(800);
/// The rate is that of the later half of a stage's time, or of this long if that holds [`ENOUGH_THINGS`].
const LONG_ENOUGH: Duration = Duration::from_secs(30);
const ENOUGH_THINGS: usize = 50;

/// Is shown the stages of one run again and again.
#[derive(Default)]
pub(crate) struct Forecaster {
    /// By the name of the stages.
    histories: HashMap<String, History>,
    last_look: Duration,
    /// When the last stage of [`Unit::Work`] that it saw began.
    last_work: Option<Instant>,
}

/// Where a run stands. As text, it is the line that a user sees.
#[derive(Debug, PartialEq)]
pub(crate) struct Outlook {
    /// The part of a study, say, as in "analysis 2 of 5".
    pub(super) part: Option<String>,
    pub(super) name: String,
    pub(super) unit: Unit,
    /// This and the other counts are over all stages of the same things.
    pub(super) done: usize,
    pub(super) total: usize,
    pub(super) failed: usize,
    pub(super) timed_out: usize,
    pub(super) may_end_early: bool,
    pub(super) elapsed: Duration,
    pub(super) left: TimeLeft,
}

#[derive(Debug, PartialEq)]
pub(super) enum TimeLeft {
    Unknown,
    /// In seconds, as are the others.
    About(f64),
    /// More work follows, whose rate is not known.
    AtLeast(f64),
    /// If all of a budget is used.
    UpTo(f64),
}

/// The counts of the stages of one name, against the time that has gone into them.
struct History {
    /// The first is where the recent time starts, and the last is the present.
    marks: VecDeque<Mark>,
}

#[derive(Clone, Copy)]
struct Mark {
    time: Duration,
    done: usize,
}

impl History {
    fn starting_at(done: usize) -> Self {
        Self { marks: VecDeque::from([Mark { time: Duration::ZERO, done }]) }
    }

    fn present(&self) -> Mark {
        self.marks[self.marks.len() - 1]
    }

    fn add(&mut self, time_passed: Duration, done: usize) {
        let now = Mark { time: self.present().time + time_passed, done };
        self.marks.push_back(now);
        let would_do_as_start = |mark: &Mark| {
            let age = now.time - mark.time;
            let things = now.done.saturating_sub(mark.done);
            (age >= now.time / 2 && things > 0) || (age >= LONG_ENOUGH && things >= ENOUGH_THINGS)
        };
        while self.marks.get(1).is_some_and(would_do_as_start) {
            self.marks.pop_front();
        }
    }

    fn seconds_each(&self) -> Option<f64> {
        let start = self.marks[0];
        let now = self.present();
        if now.time < WARM_UP || now.done <= start.done {
            return None;
        }
        Some((now.time - start.time).as_secs_f64() / (now.done - start.done) as f64)
    }
}

impl Forecaster {
    /// Takes in how the stages stand, `elapsed` after the start of the run. There is no outlook if none is under way.
    pub fn look(&mut self, stages: &[Counts], elapsed: Duration) -> Option<Outlook> {
        let time_passed = elapsed.saturating_sub(self.last_look);
        self.last_look = elapsed;
        let current = Counts::current(stages)?;
        let namesakes = stages.iter().filter(|stage| stage.name == current.name);
        let worked = namesakes.map(|stage| stage.done - stage.skipped).fold(0, usize::saturating_add);
        // Each stage of shares has a rate of its own, since it is a share of another whole.
        if current.unit == Unit::Work && self.last_work != current.resumed {
            self.last_work = current.resumed;
            self.histories.remove(&current.name);
        }
        match self.histories.get_mut(&current.name) {
            Some(history) => history.add(time_passed, worked),
            None => _ = self.histories.insert(current.name.clone(), History::starting_at(worked)),
        }

        let is_alike = |stage: &&Counts| {
            stage.name == current.name || (stage.unit == Unit::SAMPLES && current.unit == Unit::SAMPLES)
        };
        // Shares of different wholes cannot be added.
        let is_counted =
            |stage: &&Counts| is_alike(stage) && (stage.unit != Unit::Work || std::ptr::eq(*stage, current));
        let sum =
            |count: fn(&Counts) -> usize| stages.iter().filter(is_counted).map(count).fold(0, usize::saturating_add);
        let parts = stages.iter().find(|stage| stage.unit == Unit::Parts && stage.left() > 0 && stage.total() > 1);
        Some(Outlook {
            part: parts.map(|parts| format!("{} {} of {}", parts.name, parts.done + 1, parts.total())),
            name: current.name.clone(),
            unit: current.unit,
            done: sum(|stage| stage.done),
            total: sum(Counts::total),
            failed: sum(|stage| stage.failed),
            timed_out: sum(|stage| stage.timed_out),
            may_end_early: stages.iter().filter(is_alike).any(|stage| stage.may_end_early && stage.left() > 0),
            elapsed,
            left: self.time_left(stages, current),
        })
    }

    fn seconds_each(&self, stage: &Counts) -> Option<f64> {
        match stage.unit {
            Unit::Things(_) | Unit::Work => self.histories.get(&stage.name)?.seconds_each(),
            Unit::Parts | Unit::Uncounted => None,
        }
    }

    fn time_left(&self, stages: &[Counts], current: &Counts) -> TimeLeft {
        if self.seconds_each(current).is_none() {
            return TimeLeft::Unknown;
        }
        let mut sure_seconds = 0.0;
        // Of stages that have not begun, at the rate of their namesakes. That is too rough for a lower bound.
        let mut borrowed_seconds = 0.0;
        let mut budget_seconds = 0.0;
        let mut has_unknown_work = false;
        for stage in stages.iter().filter(|stage| stage.left() > 0) {
            match self.seconds_each(stage) {
                Some(each) if stage.may_end_early => budget_seconds += each * stage.left() as f64,
                Some(each) if stage.resumed.is_none() => borrowed_seconds += each * stage.left() as f64,
                Some(each) => sure_seconds += each * stage.left() as f64,
                // These enclose the current stage.
                None if stage.unit == Unit::Uncounted && stage.resumed.is_some() => {}
                None if stage.unit == Unit::Parts && stage.left() == 1 => {}
                None => has_unknown_work = true,
            }
        }
        match (has_unknown_work, budget_seconds > 0.0) {
            (false, false) => TimeLeft::About(sure_seconds + borrowed_seconds),
            (false, true) => TimeLeft::UpTo(sure_seconds + borrowed_seconds + budget_seconds),
            (true, _) if sure_seconds > 0.0 => TimeLeft::AtLeast(sure_seconds),
            (true, _) => TimeLeft::Unknown,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Status;
    use crate::progress::{Progress, Stage, Watcher};

    struct Silent;

    impl Watcher for Silent {}

    /// A run on a clock of its own.
    struct Simulation {
        progress: Progress,
        forecaster: Forecaster,
        elapsed: Duration,
    }

    impl Simulation {
        fn new() -> Self {
            Self { progress: Progress::new(Silent), forecaster: Forecaster::default(), elapsed: Duration::ZERO }
        }

        fn line(&mut self) -> String {
            self.forecaster.look(&self.progress.stages(), self.elapsed).unwrap().to_string()
        }

        /// The line after `stage` has done `each_second` things in each of so many seconds.
        fn work(&mut self, stage: &Stage, seconds: usize, each_second: usize) -> String {
            for _ in 0..seconds {
                self.line();
                stage.advance(each_second).unwrap();
                self.elapsed += Duration::from_secs(1);
            }
            self.line()
        }
    }

    #[test]
    fn an_announced_total_counts_the_batches_that_have_not_begun() {
        let mut run = Simulation::new();
        let stage = run.progress.later_stage("sampling tree", Unit::SAMPLES);
        stage.announce(900_000);
        stage.expect(500);
        assert_eq!(run.line(), "sampling tree: 0 of 900,000 samples in 0s, no estimate yet");
        assert_eq!(run.work(&stage, 10, 10), "sampling tree: 100 of 900,000 samples in 10s, about 25h left");
        stage.announce_at_most(200);
        assert_eq!(run.line(), "sampling tree: 100 of at most 700 samples in 10s, up to 1m left");
    }

    #[test]
    fn the_estimate_follows_the_recent_rate() {
        let mut run = Simulation::new();
        let stage = run.progress.stage("sampling", Unit::SAMPLES, 10_600);
        run.work(&stage, 100, 100);
        assert!(run.work(&stage, 60, 2).ends_with("about 4m left"), "480 are left at 2 a second");
    }

    #[test]
    fn a_hang_lengthens_the_estimate_and_is_counted() {
        let mut run = Simulation::new();
        let stage = run.progress.stage("sampling", Unit::SAMPLES, 2200);
        run.work(&stage, 1, 1600);
        let mut line = String::new();
        for _ in 0..4 {
            run.work(&stage, 29, 0);
            stage.count_failure(Status::Timeout);
            line = run.work(&stage, 1, 1);
        }
        stage.count_failure(Status::Crash);
        assert!(line.starts_with("sampling: 1,604 of 2,200 samples (4 timed out) in 2m 1s, about "), "{line}");
        let Some(Outlook { left: TimeLeft::About(seconds), failed: 1, .. }) =
            run.forecaster.look(&run.progress.stages(), run.elapsed)
        else {
            panic!("it has an estimate")
        };
        assert!((0.6..1.4).contains(&(seconds / (596.0 * 30.0))), "{seconds}");
    }

    #[test]
    fn samples_from_a_store_do_not_flatter_the_rate() {
        let mut run = Simulation::new();
        let stage = run.progress.stage("sampling", Unit::SAMPLES, 50);
        run.work(&stage, 2, 1);
        stage.skip(1000).unwrap();
        assert_eq!(run.work(&stage, 3, 1), "sampling: 1,005 of 1,050 samples in 5s, about 45s left");
    }

    #[test]
    fn work_of_an_unknown_rate_makes_the_estimate_a_lower_bound() {
        let mut run = Simulation::new();
        let _whole = run.progress.uncounted_stage("working");
        let first = run.progress.stage("sampling a", Unit::SAMPLES, 30);
        let again = run.progress.later_stage("sampling a", Unit::SAMPLES);
        again.announce(30);
        assert_eq!(run.work(&first, 10, 1), "sampling a: 10 of 60 samples in 10s, about 50s left");
        let other = run.progress.later_stage("sampling b", Unit::SAMPLES);
        other.announce(30);
        assert_eq!(run.line(), "sampling a: 10 of 90 samples in 10s, at least 20s left");
        drop([first, again, other]);
        assert_eq!(run.line(), "working: 10s so far, no estimate");
    }

    #[test]
    fn a_study_names_its_analysis() {
        let mut run = Simulation::new();
        let analyses = run.progress.stage("analysis", Unit::Parts, 2);
        let test = run.progress.stage("testing", Unit::Work, 1000);
        assert_eq!(run.work(&test, 4, 100), "analysis 1 of 2, testing: 40% in 4s, at least 6s left");
        analyses.advance(1).unwrap();
        assert_eq!(run.line(), "analysis 2 of 2, testing: 40% in 4s, about 6s left");
    }
}
