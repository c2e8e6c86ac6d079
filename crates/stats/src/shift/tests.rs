use super::*;

fn normals(rng: &mut Rng, count: usize) -> Vec<f64> {
    (0..count).map(|_| rng.normal()).collect()
}

fn p_values(columns: &[Column], design: Design, permutations: usize) -> Vec<f64> {
    let shifts = test_columns(columns, design, permutations, 0, &mut |_| Ok(())).unwrap();
    shifts.iter().map(|shift| shift.p_value).collect()
}

/// The mean of `term` over all different rows of `count`.
fn over_different_rows(count: usize, term: impl Fn(usize, usize) -> f64) -> f64 {
    let rows = (0..count).flat_map(|i| (0..count).map(move |j| (i, j))).filter(|(i, j)| i != j);
    rows.map(|(i, j)| term(i, j)).sum::<f64>() / (count * (count - 1)) as f64
}

fn plain_paired_energy(before: &[Vec<f64>], after: &[Vec<f64>]) -> f64 {
    let distance = |a: &[Vec<f64>], i: usize, b: &[Vec<f64>], j: usize| {
        a.iter().zip(b).map(|(a, b)| (a[i] - b[j]).powi(2)).sum::<f64>().sqrt()
    };
    over_different_rows(before[0].len(), |i, j| {
        2.0 * distance(before, i, after, j) - distance(before, i, before, j) - distance(after, i, after, j)
    })
}

#[test]
fn the_energy_of_a_column_equals_its_definition() {
    let mut rng = Rng::new(1);
    let before = normals(&mut rng, 40);
    let after: Vec<f64> = before.iter().map(|value| (value + 0.5 + 0.3 * rng.normal()).round()).collect();
    let column = Column { before: &before, after: &after };
    let plain = plain_paired_energy(std::slice::from_ref(&before), std::slice::from_ref(&after));
    assert!((column.energy(Design::Paired) - plain).abs() < 1e-12);
    let shorter = Column { before: &before, after: &after[..25] };
    let plain = crate::energy::distance(&[shorter.before], &[shorter.after]).unwrap().unbiased.unwrap();
    assert!((shorter.energy(Design::Independent) - plain).abs() < 1e-9);
}

#[test]
fn the_paired_energy_test_equals_a_count_over_all_swaps() {
    let mut rng = Rng::new(2);
    let before = [normals(&mut rng, 10), normals(&mut rng, 10)];
    let mut after = before.clone();
    // Two pairs stay as they were.
    for column in &mut after {
        for value in &mut column[2..] {
            *value += 0.3 + rng.normal();
        }
    }
    let observed = plain_paired_energy(&before, &after);
    let reaches = |swaps: &usize| {
        let mut first = before.clone();
        let mut second = after.clone();
        for pair in (0..10).filter(|pair| swaps >> pair & 1 == 1) {
            for column in 0..2 {
                std::mem::swap(&mut first[column][pair], &mut second[column][pair]);
            }
        }
        plain_paired_energy(&first, &second) >= observed - 1e-12
    };
    let exact = (0..1024).filter(reaches).count() as f64 / 1024.0;
    let columns = [0, 1].map(|column| Column { before: &before[column], after: &after[column] });
    let found = paired_energy(&columns, 100_000, 0);
    assert!((found.unbiased - observed).abs() < 1e-6);
    assert!((found.p_value - exact).abs() < 0.006, "{} {exact}", found.p_value);
}

#[test]
fn a_rate_gets_the_p_values_of_mcnemar_and_fisher() {
    let before = [0.0; 20];
    let after: Vec<f64> = (0..20).map(|row| f64::from(row < 4)).collect();
    let column = [Column { before: &before, after: &after }];
    let mcnemar = 2.0 / 16.0;
    let fisher = 2.0 * (20.0 * 19.0 * 18.0 * 17.0) / (40.0 * 39.0 * 38.0 * 37.0);
    assert!((p_values(&column, Design::Paired, 100_000)[0] - mcnemar).abs() < 0.004);
    assert!((p_values(&column, Design::Independent, 100_000)[0] - fisher).abs() < 0.004);
}

#[test]
fn each_score_is_1_on_average_over_permutations() {
    let mut rng = Rng::new(3);
    let before = normals(&mut rng, 60);
    let after: Vec<f64> = normals(&mut rng, 60).into_iter().map(f64::exp).collect();
    for (design, rows) in [(Design::Paired, 60), (Design::Independent, 20)] {
        let column = SortedColumn::new(Column { before: &before, after: &after[..rows] }, design);
        let batch = |_| column.scores(&Relabellings::random([60, rows], design, &mut rng));
        let all: Vec<Scores> = (0..500).flat_map(batch).collect();
        let kinds: [fn(&Scores) -> f32; 3] = [|scores| scores.mean, |scores| scores.spread, |scores| scores.shape];
        for kind in kinds {
            let mean = all.iter().map(kind).sum::<f32>() / all.len() as f32;
            assert!((mean - 1.0).abs() < 0.04, "{design:?} {mean}");
        }
    }
}

#[test]
fn unchanged_columns_raise_alarms_at_the_level() {
    for design in [Design::Paired, Design::Independent] {
        let is_alarm = |&run: &u64| {
            let mut rng = Rng::new(run);
            let mut skewed_with_holes = |_| {
                let values = normals(&mut rng, 30).into_iter();
                values.map(|value| if value < -1.0 { f64::NAN } else { value.exp() }).collect::<Vec<f64>>()
            };
            let values: Vec<Vec<f64>> = (0..6).map(&mut skewed_with_holes).collect();
            let columns: Vec<Column> = values.chunks(2).map(|two| Column { before: &two[0], after: &two[1] }).collect();
            p_values(&columns, design, 99).iter().any(|&p_value| p_value <= 0.1)
        };
        let alarms = (0..1000).filter(is_alarm).count();
        assert!((70..=130).contains(&alarms), "{design:?} {alarms}");
    }
}

#[test]
fn values_that_go_missing_do_not_change_the_others() {
    let mut rng = Rng::new(4);
    let before = normals(&mut rng, 400);
    let mut after = normals(&mut rng, 400);
    after[..300].fill(f64::NAN);
    assert!(p_values(&[Column { before: &before, after: &after }], Design::Independent, 999)[0] > 0.05);
}
