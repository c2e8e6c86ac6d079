use pcgkit_core::Rng;

use super::*;

const BINNED: Options = Options { rule: Rule::Plugin, cells: 256, exact_rows: 0 };
const RULES: [Rule; 4] = [Rule::Plugin, Rule::Scott, Rule::Silverman, Rule::Factor(0.3)];

fn draws(seed: u64, rows: usize, draw: impl Fn(&mut Rng) -> f64) -> Vec<f64> {
    let mut rng = Rng::new(seed);
    (0..rows).map(|_| draw(&mut rng)).collect()
}

fn unbounded(values: &[f64]) -> Variable<'_> {
    Variable::new(values, None, None).unwrap()
}

fn estimate(columns: &[&[f64]], rule: Rule) -> Density {
    let variables: Vec<Variable> = columns.iter().map(|column| unbounded(column)).collect();
    Density::estimate(&variables.iter().collect::<Vec<_>>(), Options { rule, ..Options::default() })
}

/// The greatest gap between the grid and the plain sum, as a share of the peak, on a sparse net of cells.
fn grid_error(density: &Density, variables: &[&Variable]) -> f64 {
    let x = density.lines[0];
    let y = density.lines[density.lines.len() - 1];
    let stride = density.values.len() / 500 + 1;
    let gaps = density.values.iter().enumerate().step_by(stride).map(|(cell, value)| {
        (value - density.kernel.density(variables, [x.middle(cell % x.cells), y.middle(cell / x.cells)])).abs()
    });
    gaps.fold(0.0, f64::max) / density.values.iter().copied().fold(0.0, f64::max)
}

#[test]
fn exact_and_binned_grids_equal_the_plain_sum_with_and_without_bounds() {
    let xs = draws(0, 300, |rng| rng.unit().powi(2));
    let ys: Vec<f64> = xs.iter().zip(draws(1, 300, Rng::unit)).map(|(x, noise)| 50.0 * (1.0 - x + noise)).collect();
    for (low, high) in [(None, None), (Some(0.0), None), (Some(0.0), Some(1.0))] {
        let x = Variable::new(&xs, low, high).unwrap();
        let y = Variable::new(&ys, low, None).unwrap();
        for variables in [&[&x][..], &[&x, &y]] {
            for rule in [Rule::Plugin, Rule::Factor(2.0)] {
                let exact = Density::estimate(variables, Options { rule, ..Options::default() });
                assert!(grid_error(&exact, variables) < 2e-5, "{}", grid_error(&exact, variables));
                let binned = Density::estimate(variables, Options { rule, ..BINNED });
                assert!(grid_error(&binned, variables) < 2e-3, "{}", grid_error(&binned, variables));
            }
        }
    }
}

#[test]
fn a_large_normal_sample_gives_the_known_bandwidth_volumes_and_overlap() {
    let [xs, ys] = [2, 3].map(|seed| draws(seed, 50_000, Rng::normal));
    let density = estimate(&[&xs, &ys], Rule::Plugin);
    assert!(density.kernel.sd.iter().all(|sd| (sd / 50_000_f64.powf(-1.0 / 6.0) - 1.0).abs() < 0.08));
    for contour in density.contours(&[25.0, 50.0, 75.0], Enclose::Rows) {
        let disc = -std::f64::consts::TAU * (1.0 - contour.percent / 100.0).ln();
        assert!((contour.area / disc - 1.0).abs() < 0.02, "{} against {disc}", contour.area);
        assert!((density.shared_area(contour.level, &density, contour.level) / contour.area - 1.0).abs() < 0.01);
    }
    let line = estimate(&[&xs], Rule::Plugin);
    assert!((line.contours(&[50.0], Enclose::Rows)[0].area - 1.349).abs() < 0.02);

    // Unit normals one apart share 2 Φ(-1/2) of their mass.
    let moved = |by: f64| xs.iter().map(|x| x + by).collect::<Vec<f64>>();
    assert!((density.shared_mass(&estimate(&[&moved(1.0), &ys], Rule::Plugin)) - 0.617).abs() < 0.015);
    assert!((line.shared_mass(&estimate(&[&moved(1.0)], Rule::Plugin)) - 0.617).abs() < 0.015);
    assert_eq!(line.shared_mass(&estimate(&[&moved(100.0)], Rule::Plugin)), 0.0);
}

#[test]
fn the_hole_of_a_ring_is_no_part_of_its_volume() {
    let angles = draws(4, 2000, |rng| rng.uniform(0.0, std::f64::consts::TAU));
    let (xs, ys): (Vec<f64>, Vec<f64>) = angles.iter().map(|angle| angle.sin_cos()).unzip();
    let density = estimate(&[&xs, &ys], Rule::Scott);
    let ring = &density.contours(&[75.0], Enclose::Mass)[0];
    let cells = density.values.iter().filter(|&&value| value >= ring.level).count();
    assert_eq!(ring.outlines.len(), 2);
    assert!((ring.area / (cells as f64 * density.cell_size()) - 1.0).abs() < 0.01);
}

#[test]
fn two_metrics_on_one_line_get_a_kernel_with_some_width() {
    let xs = draws(5, 100, Rng::normal);
    let ys: Vec<f64> = xs.iter().map(|x| 7.0 - 3.0 * x).collect();
    for rule in RULES {
        let density = estimate(&[&xs, &ys], rule);
        assert_eq!((density.notes.as_slice(), density.kernel.correlation), (&[Note::Collinear][..], -0.99));
        assert!(density.contours(&[50.0], Enclose::Rows)[0].area > 0.0);
    }
}

#[test]
fn a_constant_metric_has_no_density() {
    assert!([&[0.1; 9][..], &[4.0], &[]].iter().all(|values| Variable::new(values, None, None).is_none()));
}

#[test]
fn without_an_interquartile_range_the_standard_deviation_sets_the_scale() {
    let density = estimate(&[&[1.0, 1.0, 1.0, 1.0, 2.0]], Rule::Plugin);
    assert_eq!(density.notes, [Note::NoInterquartileRange(0), Note::Stepped(0, 1.0)]);
    let uneven = estimate(&[&[0.387, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 2.0]], Rule::Plugin);
    assert_eq!(uneven.notes, [Note::NoInterquartileRange(0)]);
    assert!(uneven.kernel.sd[0] > 0.02);
}

#[test]
fn a_heap_on_one_value_does_not_shrink_the_bandwidth_to_nothing() {
    let density = estimate(&[&draws(15, 1000, |rng| rng.normal().min(0.0))], Rule::Plugin);
    assert_eq!(density.notes, [Note::Heaped(0)]);
    assert!(density.kernel.sd[0] > 0.1);
}

#[test]
fn integer_counts_give_one_smooth_hill() {
    let counts = draws(6, 20_000, |rng| (1.5 * rng.normal()).round());
    let density = estimate(&[&counts], Rule::Plugin);
    assert_eq!((density.notes.as_slice(), density.kernel.sd[0]), (&[Note::Stepped(0, 1.0)][..], 0.5));
    assert_eq!(density.contours(&[75.0], Enclose::Mass)[0].outlines.len(), 1);
    let beside = estimate(&[&draws(7, 20_000, Rng::normal), &counts], Rule::Plugin);
    assert_eq!((beside.notes.as_slice(), beside.kernel.sd[1]), (&[Note::Stepped(1, 1.0)][..], 0.5));
}

#[test]
fn a_bounded_metric_keeps_its_height_at_the_bounds_and_has_no_volume_outside() {
    let [xs, ys] = [8, 9].map(|seed| draws(seed, 40_000, Rng::unit));
    let [x, y] = [&xs, &ys].map(|values| Variable::new(values, Some(0.0), Some(1.0)).unwrap());
    let density = Density::estimate(&[&x, &y], Options { rule: Rule::Scott, ..BINNED });
    assert!([[0.0, 0.0], [1.0, 0.5], [0.5, 0.5]].iter().all(|&point| (density.at(point) - 1.0).abs() < 0.15));
    assert_eq!(density.at([-0.001, 0.5]), 0.0);
    let outlines = density.contours(&[99.0], Enclose::Mass).remove(0).outlines;
    assert!(outlines.iter().flatten().all(|(x, y)| (0.0..=1.0).contains(x) && (0.0..=1.0).contains(y)));
}

#[test]
fn mass_at_one_edge_does_not_wrap_round_to_the_other() {
    let mut values = draws(10, 5000, |rng| 0.01 * rng.unit());
    values.push(0.7);
    let density =
        Density::with_kernel(&[&Variable::new(&values, Some(0.0), None).unwrap()], Kernel::on_line(0.05), BINNED);
    assert!(density.values[0] > 10.0 && density.values[density.values.len() - 1] < 1e-4);
}

#[test]
fn other_units_scale_the_bandwidth_and_change_nothing_else() {
    let [xs, ys] = [11, 12].map(|seed| draws(seed, 200, |rng| rng.normal().exp()));
    for (a, b) in [(1000.0, 5.0), (-0.001, 0.0), (1.0, 1e9), (1e-100, 0.0)] {
        let [us, vs] = [&xs, &ys].map(|values| values.iter().map(|x| a * x + b).collect::<Vec<f64>>());
        for rule in RULES {
            let ratio =
                |new: &[&[f64]], old: &[&[f64]]| estimate(new, rule).kernel.sd[0] / estimate(old, rule).kernel.sd[0];
            assert!((ratio(&[&us], &[&xs]) / f64::abs(a) - 1.0).abs() < 1e-6, "{rule:?}, {a}");
            assert!((ratio(&[&us, &vs], &[&xs, &ys]) / f64::abs(a) - 1.0).abs() < 1e-5, "{rule:?}, {a}");
        }
    }
}

#[test]
fn a_far_outlier_refines_the_grid_or_is_reported() {
    for (outlier, is_resolved) in [(2e3, true), (1e7, false)] {
        let mut values = draws(13, 500, Rng::normal);
        values.push(outlier);
        let density = estimate(&[&values], Rule::Plugin);
        assert_eq!(density.notes.is_empty(), is_resolved, "{:?}", density.notes);
        assert_eq!(matches!(density.notes[..], [Note::Widened(0, _)]), !is_resolved);
        assert!((density.values.iter().sum::<f64>() * density.cell_size() - 1.0).abs() < 1e-9);
        assert!(grid_error(&density, &[&unbounded(&values)]) < 1e-4 && density.at([0.0; 2]) < 0.45);
    }
}

#[test]
fn tiny_and_lumpy_samples_give_finite_estimates() {
    let mut rng = Rng::new(14);
    for trial in 0..150 {
        let rows = [2, 3, 4, 6, 15, 60][trial % 6];
        let mut column = || -> Vec<f64> {
            let power = rng.int(1..=7) as i32;
            let is_whole = rng.chance(0.5);
            (0..rows)
                .map(|_| rng.normal().powi(power))
                .map(|value| if is_whole { value.round() } else { value })
                .collect()
        };
        let xs = column();
        let ys = column();
        let (Some(x), Some(y)) = (Variable::new(&xs, Some(0.0), None), Variable::new(&ys, None, None)) else {
            continue;
        };
        for variables in [&[&x][..], &[&x, &y]] {
            let density = Density::estimate(variables, Options { cells: 48, ..Options::default() });
            assert!(density.values.iter().all(|value| value.is_finite()), "{xs:?} {ys:?}");
            let contours = density.contours(&[25.0, 75.0], Enclose::Rows);
            assert!(contours[0].level >= contours[1].level && contours[0].area <= contours[1].area, "{xs:?} {ys:?}");
        }
    }
}
