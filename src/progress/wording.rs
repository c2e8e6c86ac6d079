//! The line that tells a user where a run stands.

use std::fmt;

use pcgkit_core::words;

use super::Unit;
use super::forecast::{Outlook, TimeLeft};

const MINUTE: u64 = 60;
const HOUR: u64 = 60 * MINUTE;
const DAY: u64 = 24 * HOUR;

impl Outlook {
    /// The share that is done, if the stage can be counted.
    pub fn share(&self) -> Option<f64> {
        match self.unit {
            Unit::Things(_) | Unit::Work => Some(self.done as f64 / self.total as f64),
            Unit::Parts | Unit::Uncounted => None,
        }
    }

    /// For a run whose sampling will take over a minute.
    pub fn note_on_long_run(&self) -> Option<String> {
        let (TimeLeft::About(left) | TimeLeft::AtLeast(left) | TimeLeft::UpTo(left)) = self.left else { return None };
        if self.unit != Unit::SAMPLES || self.elapsed.as_secs_f64() + left <= MINUTE as f64 {
            return None;
        }
        Some(format!(
            "this may take another {}. --max-time SECONDS takes fewer samples, and --store DIR keeps them for later runs",
            estimate(left)
        ))
    }

    /// What is being done.
    pub fn activity(&self) -> String {
        match &self.part {
            Some(part) if self.unit == Unit::Parts => part.clone(),
            Some(part) => format!("{part}, {}", self.name),
            None => self.name.clone(),
        }
    }

    /// How much is done, and how long the rest will take.
    pub fn figures(&self) -> String {
        let elapsed = duration(self.elapsed.as_secs());
        let done = match self.unit {
            Unit::Things(things) => {
                let at_most = if self.may_end_early { "at most " } else { "" };
                format!("{} of {at_most}{} {things}", words::thousands(self.done), words::thousands(self.total))
            }
            Unit::Work => format!("{}%", (100.0 * self.done as f64 / self.total as f64).floor()),
            Unit::Parts | Unit::Uncounted => return format!("{elapsed} so far, no estimate"),
        };
        let left = match self.left {
            TimeLeft::Unknown => "no estimate yet".into(),
            TimeLeft::About(seconds) => format!("about {} left", estimate(seconds)),
            TimeLeft::AtLeast(seconds) => format!("at least {} left", estimate(seconds)),
            TimeLeft::UpTo(seconds) => format!("up to {} left", estimate(seconds)),
        };
        format!("{done}{} in {elapsed}, {left}", self.failures())
    }

    fn failures(&self) -> String {
        let mut counts = Vec::new();
        if self.failed > 0 {
            counts.push(format!("{} failed", words::thousands(self.failed)));
        }
        if self.timed_out > 0 {
            counts.push(format!("{} timed out", words::thousands(self.timed_out)));
        }
        if counts.is_empty() { String::new() } else { format!(" ({})", counts.join(", ")) }
    }
}

impl fmt::Display for Outlook {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.activity(), self.figures())
    }
}

/// A time to come, without digits that it cannot vouch for. It is never 0.
fn estimate(seconds: f64) -> String {
    let seconds = (seconds.round() as u64).max(1);
    let step = match seconds {
        ..MINUTE => 1,
        _ if seconds < 10 * MINUTE => 10,
        _ if seconds < HOUR => MINUTE,
        _ if seconds < 10 * HOUR => 10 * MINUTE,
        _ if seconds < 2 * DAY => HOUR,
        _ => return format!("{} days", words::thousands((seconds.saturating_add(DAY / 2) / DAY) as usize)),
    };
    duration((seconds + step / 2) / step * step)
}

/// In its greatest unit and the next.
fn duration(seconds: u64) -> String {
    let hours = seconds / HOUR;
    let minutes = seconds % HOUR / MINUTE;
    match (hours, minutes, seconds % MINUTE) {
        (0, 0, seconds) => format!("{seconds}s"),
        (0, minutes, 0) => format!("{minutes}m"),
        (0, minutes, seconds) => format!("{minutes}m {seconds}s"),
        (hours, 0, _) => format!("{hours}h"),
        (hours, minutes, _) => format!("{hours}h {minutes}m"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_estimate_is_round_and_never_zero() {
        let shown = [0.01, 59.0, 94.0, 3599.0, 5000.0, 90_000.0, 1e7].map(estimate);
        assert_eq!(shown, ["1s", "59s", "1m 30s", "1h", "1h 20m", "25h", "116 days"]);
    }
}
