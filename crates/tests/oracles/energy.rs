use pcgkit_core::Rng;
use pcgkit_stats::energy;
use pcgkit_stats::scale::{Scale, standardise};
use rayon::prelude::*;

use crate::{assert_close, cases, columns};

#[test]
fn statistics_and_p_values_match_r_and_dcor() {
    const PERMUTATIONS: usize = 4999;
    for (name, pair) in cases("pairs") {
        let a = columns(&pair["a"], &pair["columns"]);
        let b = columns(&pair["b"], &pair["columns"]);
        for (key, scale) in [("raw", Scale::None), ("standardised", Scale::Pooled)] {
            let expected = &pair[key];
            let what = format!("{name}, {key}");
            let tolerance = if name == "offset" && scale == Scale::Pooled { 1e-7 } else { 1e-9 };
            let scaled = standardise(&a, &b, scale);
            if scale == Scale::Pooled {
                for (metric, &unit) in scaled.units.iter().enumerate() {
                    assert_close(unit, &pair["pooled_sd"][metric], tolerance, &what);
                }
            }
            let found = energy::test(&scaled.reference, &scaled.candidate, PERMUTATIONS, 0).unwrap();
            assert_close(found.e_distance, &expected["e_scaled"], tolerance, &what);
            assert_close(found.energy_distance, &expected["e_v"], tolerance, &what);
            assert_close(found.unbiased.unwrap(), &expected["e_u"], tolerance, &what);

            let p = expected["p_ge"].as_f64().unwrap();
            let draws = PERMUTATIONS as f64;
            let allowed = 4.5 * (p * (1.0 - p) * (1.0 / draws + 1e-5)).sqrt() + 2.0 / (draws + 1.0);
            assert!((found.p_value.unwrap() - p).abs() <= allowed, "{what}: {found:?}, expected p = {p}");
        }
    }
}

#[test]
fn pairwise_distances_add_up_to_the_k_sample_statistic() {
    let iris = &cases("k_sample")["iris"];
    let names = &cases("pairs")["iris_setosa_virginica"]["columns"];
    let tables = [0, 1, 2].map(|table| columns(&iris["files"][table], names));
    let pairs = [(0, 1), (0, 2), (1, 2)].map(|(a, b)| energy::distance(&tables[a], &tables[b]).unwrap().e_distance);
    assert_close(pairs.iter().sum(), &iris["raw"]["e_scaled"], 1e-9, "iris");
}

fn normal_columns(rng: &mut Rng, rows: usize, metrics: usize) -> Vec<Vec<f64>> {
    (0..metrics).map(|_| (0..rows).map(|_| rng.normal()).collect()).collect()
}

#[test]
fn equal_distributions_raise_five_false_alarms_in_a_hundred() {
    let alarms = (0..2000).into_par_iter().filter(|&trial| {
        let mut rng = Rng::new(trial);
        let skewed = |rng: &mut Rng, rows| {
            let mut columns = normal_columns(rng, rows, 3);
            for value in columns[1].iter_mut() {
                *value = 100.0 * value.exp();
            }
            for value in columns[2].iter_mut() {
                *value = value.round();
            }
            columns
        };
        let a = skewed(&mut rng, 15);
        let b = skewed(&mut rng, 60);
        let scaled = standardise(&a, &b, Scale::Pooled);
        energy::test(&scaled.reference, &scaled.candidate, 199, rng.next_u64()).unwrap().p_value.unwrap() <= 0.05
    });
    let alarms = alarms.count();
    println!("{alarms} false alarms in 2000 trials");
    assert!((60..=140).contains(&alarms), "{alarms} of 2000");
}

#[test]
fn threads_and_the_order_of_rows_change_nothing() {
    let mut rng = Rng::new(4);
    let mut a = normal_columns(&mut rng, 300, 3);
    let b = normal_columns(&mut rng, 400, 3);
    let run = |a: &[Vec<f64>], threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| energy::test(a, &b, 1100, 5))
    };
    let alone = run(&a, 1);
    for column in a.iter_mut() {
        column.reverse();
    }
    assert_eq!(alone, run(&a, 3));
}

#[test]
fn a_long_test_tells_of_its_progress_in_small_steps_that_add_up() {
    for (rows, metrics, permutations) in [(3200, 2, 1024), (5, 2, 30_000), (5, 1, 30_000)] {
        let mut rng = Rng::new(4);
        let mut sample =
            || -> Vec<Vec<f64>> { (0..metrics).map(|_| (0..rows).map(|_| rng.unit()).collect()).collect() };
        let shares = std::sync::Mutex::new(Vec::new());
        let listener = |share| shares.lock().unwrap().push(share);
        let meter = pcgkit_stats::meter::Meter::new(&listener);
        energy::metered_test(&sample(), &sample(), permutations, 0, meter).unwrap();
        let shares = shares.into_inner().unwrap();
        assert!((shares.iter().sum::<f64>() - 1.0).abs() < 1e-9, "{rows} rows");
        assert!(shares.iter().all(|&share| share < 0.2), "{rows} rows");
    }
}
