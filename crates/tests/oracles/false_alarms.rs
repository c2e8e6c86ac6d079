//! Simulations of the tests that must bear unequal spreads and effects of runs.

use pcgkit_core::Rng;
use pcgkit_stats::delta::Side;
use pcgkit_stats::energy;
use pcgkit_stats::energy::units::{Sample, p_of_runs, p_of_units};
use pcgkit_stats::grouped::Units;
use pcgkit_stats::two_samples::difference;

/// Levels about 0. With several runs, each has an offset of its own.
#[derive(Clone, Copy)]
struct Model {
    runs: u32,
    levels: u32,
    spread: f64,
}

impl Model {
    fn draw(self, rng: &mut Rng) -> (Vec<f64>, Option<Units>) {
        let mut values = Vec::new();
        for _ in 0..self.runs {
            let offset = if self.runs > 1 { 0.7 * rng.normal() } else { 0.0 };
            values.extend((0..self.levels).map(|_| offset + self.spread * rng.normal()));
        }
        let units = Units::of((0..self.runs * self.levels).map(|row| row / self.levels), true);
        (values, if self.runs > 1 { Some(units) } else { None })
    }
}

fn alarms_in_1000(first: Model, second: Model, shift: f64) -> usize {
    let mut rng = Rng::new(0);
    let is_alarm = |&seed: &u64| {
        let (mut values, units) = first.draw(&mut rng);
        for value in &mut values {
            *value += shift;
        }
        let (other_values, other_units) = second.draw(&mut rng);
        let first = Side { values: &values, units: units.as_ref() };
        let second = Side { values: &other_values, units: other_units.as_ref() };
        difference(first, second, 399, seed).unwrap().p_value.unwrap() <= 0.05
    };
    (0..1000).filter(is_alarm).count()
}

#[test]
fn false_alarms_stay_within_the_level_and_a_real_shift_is_found() {
    let many = Model { runs: 1, levels: 300, spread: 1.0 };
    let few_and_wide = Model { runs: 1, levels: 15, spread: 4.0 };
    let runs = Model { runs: 5, levels: 30, spread: 1.0 };
    for (first, second) in [(many, few_and_wide), (runs, runs), (runs, many), (runs, few_and_wide)] {
        let false_alarms = alarms_in_1000(first, second, 0.0);
        assert!(false_alarms <= 68, "{false_alarms}");
    }
    assert!(alarms_in_1000(runs, runs, 2.5) > 900 && alarms_in_1000(runs, many, 2.5) > 900);
}

/// Two metrics of five runs of twenty levels. Each run has an offset of its own.
fn runs(rng: &mut Rng, shift: f64, run_effect: f64) -> [Vec<f64>; 2] {
    [shift, 0.0].map(|shift| {
        let offsets = [(); 5].map(|()| shift + run_effect * rng.normal());
        (0..100).map(|row| offsets[row / 20] + rng.normal()).collect()
    })
}

/// In 400 trials: against other runs, and against levels of the same mixture.
fn alarms(shift: f64) -> [usize; 2] {
    let mut rng = Rng::new(0);
    let units = Units::of((0..100).map(|row| row / 20), true);
    let mut alarms = [0, 0];
    for seed in 0..400 {
        let mixture =
            runs(&mut rng, 0.0, 0.0).map(|column| Vec::from_iter(column.iter().map(|value| value * 1.25_f64.sqrt())));
        let sets = [runs(&mut rng, shift, 0.5), runs(&mut rng, 0.0, 0.5), mixture];
        let [first, second, levels] = sets.each_ref().map(|set| set.each_ref().map(Vec::as_slice));
        let of_runs = |columns| Sample { columns, units: Some(&units) };
        let distance = energy::distance(&first, &levels).unwrap().energy_distance;
        alarms[0] += usize::from(p_of_runs(of_runs(&first), of_runs(&second), 999, seed).unwrap() <= 0.05);
        alarms[1] +=
            usize::from(p_of_units(of_runs(&first), Sample { columns: &levels, units: None }, distance) <= 0.05);
    }
    alarms
}

#[test]
fn effects_of_runs_raise_no_false_alarms_in_the_energy_test_and_a_real_shift_is_found() {
    assert!(alarms(0.0).iter().all(|&count| count <= 30), "{:?}", alarms(0.0));
    assert!(alarms(2.5).iter().all(|&count| count >= 380), "{:?}", alarms(2.5));
}
