use pcgkit_stats::energy;
use pcgkit_stats::scale::{Scale, standardise};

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
