//! The density of normal points, from the bandwidth to the grid.

use pcgkit::{Result, Rng};
use pcgkit_stats::kde::{Density, Options, Rule, Variable};

pub fn estimate(rule: Rule, scale: usize) -> Result<f64> {
    let mut rng = Rng::new(0);
    let columns = [(); 2].map(|()| (0..100_000 * scale).map(|_| rng.normal()).collect::<Vec<f64>>());
    crate::fastest(|| {
        let [x, y] = columns.each_ref().map(|column| Variable::new(column, None, None).expect("the values vary"));
        let density = Density::estimate(&[&x, &y], Options { rule, ..Options::default() });
        assert!(density.values.len() >= 256 * 256);
        Ok(density)
    })
}
