//! Noticing a table's column that only counts its rows, and so is no metric.

use pcgkit_core::words;

use crate::Samples;

/// Fewer rows could rise evenly by chance.
const FEWEST_ROWS: usize = 6;
/// A counter may start again in each file of a table, or skip a row now and then.
const LEAST_EVEN_SHARE: f64 = 0.8;
/// Columns of these names are counters even where many rows share each value.
const COUNTER_NAMES: [&str; 8] = ["step", "epoch", "iteration", "generation", "episode", "run", "trial", "batch"];

/// A warning that names each counter among the metrics that these sets are compared in.
pub(crate) fn counter_warnings(sources: &[&Samples]) -> Vec<String> {
    let mut warnings = Vec::new();
    for spec in sources.first().map_or(&[][..], |first| first.metrics()) {
        let name = &spec.name;
        let has_counter = |samples: &&&Samples| {
            samples.is_table() && samples.column(name).is_some_and(|column| is_counter(name, column))
        };
        let tables = words::list(sources.iter().filter(has_counter).map(|samples| samples.name()));
        if !tables.is_empty() {
            warnings.push(format!(
                "`{name}` seems to be a counter of the rows of {tables}, but is compared as a metric; to leave it out, \
                 name the others with --metric"
            ));
        }
    }
    warnings
}

fn is_counter(name: &str, column: &[f64]) -> bool {
    if column.len() < FEWEST_ROWS || !column.iter().all(|value| value.fract() == 0.0) {
        return false;
    }
    let mut steps: Vec<f64> = column.windows(2).map(|two| two[1] - two[0]).collect();
    if COUNTER_NAMES.contains(&name.to_lowercase().as_str()) && steps.iter().all(|&step| step >= 0.0) {
        return steps.iter().any(|&step| step > 0.0);
    }
    let middle = steps.len() / 2;
    let (_, &mut usual, _) = steps.select_nth_unstable_by(middle, f64::total_cmp);
    usual != 0.0 && steps.iter().filter(|&&step| step == usual).count() as f64 >= LEAST_EVEN_SHARE * steps.len() as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counters_are_told_from_counts() {
        assert!(is_counter("number", &[1.0, 2.0, 3.0, 4.0, 5.0, 6.0]));
        assert!(is_counter("t", &[0.0, 50.0, 100.0, 150.0, 0.0, 50.0, 100.0, 150.0]));
        let sorted = [0.0, 0.0, 0.0, 5.0, 5.0, 9.0];
        assert!(is_counter("Step", &sorted) && !is_counter("rooms", &sorted));
        assert!(!is_counter("rooms", &[3.0, 4.0, 2.0, 5.0, 4.0, 4.0]) && !is_counter("step", &[7.0; 9]));
    }
}
