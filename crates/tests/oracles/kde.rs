use pcgkit_stats::kde::{Density, Enclose, Kernel, Options, Rule, Variable};
use serde_json::{Value, json};

use crate::{assert_close, cases, columns};

const PERCENTS: [f64; 3] = [25.0, 50.0, 75.0];

fn variable(values: &[f64]) -> Variable<'_> {
    Variable::new(values, None, None).unwrap()
}

fn kernel(variables: &[&Variable], rule: Rule) -> Kernel {
    Density::estimate(variables, Options { rule, ..Options::default() }).kernel
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn one_dimension_matches_scipy_and_r() {
    for (name, case) in cases("kde") {
        let expected = &case["one_d"];
        let values = columns(&case["file"], &json!([expected["column"]]));
        let x = variable(&values[0]);
        for (key, rule) in [("scott", Rule::Scott), ("silverman", Rule::Silverman)] {
            let kernel = kernel(&[&x], rule);
            assert_close(kernel.sd[0], &expected[key]["h"], 1e-9, &name);
            for (index, point) in expected["points"].as_array().unwrap().iter().enumerate() {
                assert_close(
                    kernel.density(&[&x], [number(point), 0.0]),
                    &expected[key]["density"][index],
                    1e-9,
                    &name,
                );
            }
        }
        assert_close(kernel(&[&x], Rule::Plugin).sd[0], &expected["bw_sj_converged"], 1e-3, &name);
    }
}

#[test]
fn bandwidth_matrices_match_scipy_and_ks() {
    for (name, case) in cases("kde") {
        let values = columns(&case["file"], &case["two_d"]["columns"]);
        let x = variable(&values[0]);
        let y = variable(&values[1]);
        let factor = Rule::Factor(number(&case["two_d"]["scott"]["factor"]));
        let rules = [("scott", Rule::Scott), ("silverman", Rule::Silverman), ("hns", factor), ("hpi", Rule::Plugin)];
        for (key, rule) in rules {
            let found = kernel(&[&x, &y], rule).covariance(2);
            let expected = &case["two_d"][key]["H"];
            for (i, j) in [(0, 0), (0, 1), (1, 1)] {
                let scale = (number(&expected[i][i]) * number(&expected[j][j])).sqrt();
                let error = (found[i][j] - number(&expected[i][j])).abs() / scale;
                assert!(error < if rule == Rule::Plugin { 1e-2 } else { 1e-9 }, "{name}, {key}: off by {error}");
            }
        }
    }
}

#[test]
fn densities_levels_and_volumes_match_ks() {
    for (name, case) in cases("kde") {
        let values = columns(&case["file"], &case["two_d"]["columns"]);
        let x = variable(&values[0]);
        let y = variable(&values[1]);
        for expected in [&case["two_d"]["hns"], &case["two_d"]["hpi"]] {
            let entry = |i: usize, j: usize| number(&expected["H"][i][j]);
            let kernel = Kernel::from_covariance(entry(0, 0), entry(0, 1), entry(1, 1));
            for (index, point) in case["two_d"]["points"].as_array().unwrap().iter().enumerate() {
                let density = kernel.density(&[&x, &y], [number(&point[0]), number(&point[1])]);
                assert_close(density, &expected["density"][index], 1e-9, &name);
            }
            for (exact_rows, level_tolerance) in [(1000, 1e-9), (0, 0.03)] {
                let density = Density::with_kernel(&[&x, &y], kernel, Options { exact_rows, ..Options::default() });
                for (index, contour) in density.contours(&PERCENTS, Enclose::Rows).iter().enumerate() {
                    assert_close(contour.level, &expected["levels"][index], level_tolerance, &name);
                    assert_close(contour.area, &expected["area_fine"][index], 0.03, &name);
                }
                for (index, contour) in density.contours(&PERCENTS, Enclose::Mass).iter().enumerate() {
                    assert_close(contour.level, &expected["mass_levels"][index], 0.03, &name);
                    assert_close(contour.area, &expected["mass_area"][index], 0.03, &name);
                }
            }
        }
    }
}
