//! The seconds that a density of 100,000 points takes on one core, by rule. `benches/compare.py` reads them.

use std::hint::black_box;
use std::time::Instant;

use pcgkit_core::Rng;
use pcgkit_stats::kde::{Density, Options, Rule, Variable};

fn main() {
    let mut rng = Rng::new(0);
    let columns = [(); 2].map(|()| (0..100_000).map(|_| rng.normal()).collect::<Vec<f64>>());
    for rule in [Rule::Scott, Rule::Plugin] {
        let once = |_| {
            let start = Instant::now();
            let [x, y] = columns.each_ref().map(|column| Variable::new(column, None, None).expect("the values vary"));
            let density = black_box(Density::estimate(&[&x, &y], Options { rule, ..Options::default() }));
            assert_eq!(density.values.len(), 256 * 256);
            start.elapsed().as_secs_f64()
        };
        println!("{rule:?} {}", (0..30).map(once).fold(f64::INFINITY, f64::min));
    }
}
