//! The nearest curve that never turns, by pooling adjacent violators.

/// The rising (or else falling) sequence with the least weighted squared distance from `values`.
pub fn fit(values: &[f64], weights: &[f64], rising: bool) -> Vec<f64> {
    struct Pool {
        mean: f64,
        weight: f64,
        count: usize,
    }
    let mut pools: Vec<Pool> = Vec::new();
    for (&mean, &weight) in values.iter().zip(weights) {
        let mut pool = Pool { mean, weight, count: 1 };
        while let Some(last) = pools.pop_if(|last| if rising { last.mean > pool.mean } else { last.mean < pool.mean }) {
            let weight = last.weight + pool.weight;
            let mean = last.mean + (pool.mean - last.mean) * pool.weight / weight;
            pool = Pool { mean, weight, count: last.count + pool.count };
        }
        pools.push(pool);
    }
    pools.iter().flat_map(|pool| std::iter::repeat_n(pool.mean, pool.count)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn violators_take_their_weighted_mean() {
        assert_eq!(fit(&[1.0, 4.0, 0.0, 5.0], &[1.0, 3.0, 1.0, 1.0], true), [1.0, 3.0, 3.0, 5.0]);
        assert_eq!(fit(&[3.0, 1.0, 2.0, 6.0], &[1.0; 4], false), [3.0; 4]);
    }
}
