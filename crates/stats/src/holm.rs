//! Holm's step-down correction for several tests.

/// The p-values raised so that, at any level, the chance of even one false alarm among them is at most that level.
pub fn holm(p_values: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..p_values.len()).collect();
    order.sort_by(|&a, &b| p_values[a].total_cmp(&p_values[b]));
    let mut adjusted = vec![0.0; p_values.len()];
    let mut highest = 0.0_f64;
    for (rank, test) in order.into_iter().enumerate() {
        highest = highest.max(p_values[test] * (p_values.len() - rank) as f64);
        adjusted[test] = highest.min(1.0);
    }
    adjusted
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn adjusted_values_keep_their_order_and_stop_at_one() {
        assert_eq!(holm(&[0.75, 0.0625, 0.07, 0.625]), [1.0, 0.25, 0.25, 1.0]);
        assert_eq!(holm(&[0.5, 0.125]), [0.5, 0.25]);
    }
}
