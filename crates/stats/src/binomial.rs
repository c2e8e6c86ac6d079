//! Exact 95% intervals of a rate, after Clopper and Pearson, "The Use of Confidence or Fiducial Limits
//! Illustrated in the Case of the Binomial".
//!
//! The tails are summed term by term, since the usual continued fraction for them stops converging at the
//! millions of trials that a hunt makes.

use statrs::function::factorial::ln_binomial;

use crate::summary::{ALPHA, Interval};

/// For `hits` in a number of `trials` that was fixed beforehand.
pub fn interval(hits: u64, trials: u64) -> Interval {
    let low = if hits == 0 { 0.0 } else { rate_at_which(hits - 1, trials, 1.0 - ALPHA / 2.0) };
    Interval { low, high: rate_at_which(hits, trials, ALPHA / 2.0) }
}

/// For trials that went on until the last of the `hits`, which therefore says nothing of how high the rate is.
pub fn interval_until_hit(hits: u64, trials: u64) -> Interval {
    let high = interval(hits.saturating_sub(1), trials.saturating_sub(1)).high;
    Interval { high, ..interval(hits, trials) }
}

/// The interval of one rate minus another, from each with its own interval. It is method 10 of Newcombe, "Interval
/// Estimation for the Difference Between Independent Proportions", which combines any two intervals in this way.
pub fn interval_of_difference((first, of_first): (f64, Interval), (second, of_second): (f64, Interval)) -> Interval {
    Interval {
        low: first - second - (first - of_first.low).hypot(of_second.high - second),
        high: first - second + (of_first.high - first).hypot(second - of_second.low),
    }
}

/// The two-sided p-value for two sets having one rate, from the hits and the trials of each. It is twice the smaller tail
/// of Fisher's exact test, or of the normal curve where hits and misses are both plentiful.
pub fn p_of_equal_rates([first_hits, first_trials]: [u64; 2], [second_hits, second_trials]: [u64; 2]) -> f64 {
    /// Above this variance the normal curve is close even far out in its tails.
    const PLENTIFUL: f64 = 400.0;
    let trials = first_trials + second_trials;
    let hits = first_hits + second_hits;
    if 2 * hits > trials {
        return p_of_equal_rates(
            [first_trials - first_hits, first_trials],
            [second_trials - second_hits, second_trials],
        );
    }
    if first_trials > second_trials {
        return p_of_equal_rates([second_hits, second_trials], [first_hits, first_trials]);
    }
    if hits == 0 {
        return 1.0;
    }
    let rate = hits as f64 / trials as f64;
    let mean = rate * first_trials as f64;
    let variance = mean * (1.0 - rate) * second_trials as f64 / (trials as f64 - 1.0);
    if variance > PLENTIFUL {
        let distance = ((first_hits as f64 - mean).abs() - 0.5).max(0.0) / variance.sqrt();
        return statrs::function::erf::erfc(distance / std::f64::consts::SQRT_2);
    }
    let ways = statrs::function::factorial::ln_binomial;
    let chance =
        |count: u64| (ways(first_trials, count) + ways(second_trials, hits - count) - ways(trials, hits)).exp();
    let counts: &mut dyn Iterator<Item = u64> = if (first_hits as f64) < mean {
        &mut (0..=first_hits).rev()
    } else {
        &mut (first_hits..=hits.min(first_trials))
    };
    (2.0 * counts.map(chance).take_while(|&chance| chance > 1e-40).sum::<f64>()).min(1.0)
}

/// The two-sided p-value of Fisher's exact test as SciPy and R give it: the chance of a table that is no likelier.
pub fn fisher_exact([first_hits, first_trials]: [u64; 2], [second_hits, second_trials]: [u64; 2]) -> f64 {
    let hits = first_hits + second_hits;
    let all_ways = ln_binomial(first_trials + second_trials, hits);
    let log_chance =
        |count: u64| ln_binomial(first_trials, count) + ln_binomial(second_trials, hits - count) - all_ways;
    let limit = log_chance(first_hits) + 1e-7;
    let tables = (hits.saturating_sub(second_trials)..=hits.min(first_trials)).map(log_chance);
    tables.filter(|&log_chance| log_chance <= limit).map(f64::exp).sum::<f64>().min(1.0)
}

/// The rate at which there are at most `hits` with this chance.
fn rate_at_which(hits: u64, trials: u64, chance: f64) -> f64 {
    if hits >= trials {
        return 1.0;
    }
    let mut low = 0.0;
    let mut high = 1.0;
    while high - low > 1e-15 * high {
        let middle = f64::midpoint(low, high);
        if at_most(hits, trials, middle) > chance {
            low = middle;
        } else {
            high = middle;
        }
    }
    f64::midpoint(low, high)
}

fn at_most(hits: u64, trials: u64, rate: f64) -> f64 {
    let log_hit = rate.ln();
    let log_miss = (-rate).ln_1p();
    if hits as f64 <= trials as f64 * rate {
        falling_tail(hits, trials, log_hit, log_miss)
    } else {
        1.0 - falling_tail(trials - hits - 1, trials, log_miss, log_hit)
    }
}

/// The chance of at most `hits`, which must not exceed the mean, so that the terms only fall.
fn falling_tail(hits: u64, trials: u64, log_hit: f64, log_miss: f64) -> f64 {
    let mut term = (ln_binomial(trials, hits) + hits as f64 * log_hit + (trials - hits) as f64 * log_miss).exp();
    let mut sum = term;
    let odds = (log_miss - log_hit).exp();
    for count in (1..=hits).rev() {
        if term <= 1e-17 * sum {
            break;
        }
        term *= odds * count as f64 / (trials - count + 1) as f64;
        sum += term;
    }
    sum
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The values are twice the smaller tail of SciPy's hypergeometric distribution.
    #[test]
    fn p_values_of_equal_rates_are_fishers() {
        for (first, second, expected, tolerance) in [
            ([1, 10], [9, 12], 0.007008471404756233, 1e-9),
            ([0, 50], [0, 50], 1.0, 0.0),
            ([30, 1000], [5, 400], 0.0761993411562009, 1e-9),
            ([990, 1000], [960, 1000], 1.900947494329907e-5, 1e-9),
            ([50_500, 100_000], [49_800, 100_000], 0.0017717231384933422, 1e-3),
        ] {
            assert!((p_of_equal_rates(first, second) / expected - 1.0).abs() <= tolerance, "{first:?}");
        }
    }

    #[test]
    fn the_exact_test_equals_scipys() {
        assert!((fisher_exact([1, 10], [9, 12]) - 0.0036913550845439386).abs() < 1e-12);
        assert!((fisher_exact([820, 1000], [15, 15]) - 0.08739940577156921).abs() < 1e-10);
    }

    /// The values are quantiles of the beta distribution, from SciPy.
    #[test]
    fn intervals_equal_the_beta_quantiles() {
        for (found, expected) in [
            (interval(0, 1_000), [0.0, 0.0036820838969]),
            (interval(7, 20), [0.15390920478, 0.59218853453]),
            (interval(20, 20), [0.83156652902, 1.0]),
            (interval(21, 200_000), [6.4997792515e-05, 0.00016049919938]),
            (interval(3_000_000, 10_000_000), [0.29971598217, 0.30028413363]),
            (interval_until_hit(5, 4_000), [0.00040599222997, 0.002559039404]),
            (interval_until_hit(1, 1), [0.025, 1.0]),
        ] {
            for (found, expected) in [found.low, found.high].into_iter().zip::<[f64; 2]>(expected) {
                assert!((found - expected).abs() <= 1e-7 * expected, "{found} {expected}");
            }
        }
    }
}
