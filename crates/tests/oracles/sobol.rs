use pcgkit_stats::sobol::{Indices, Outputs};
use serde_json::json;

use crate::{assert_close, cases, columns};

#[test]
fn the_estimators_give_salibs_indices_on_a_fixed_design() {
    let expected = &cases("sobol")["ishigami"]["fixed_design"];
    let mut mixed = columns(&expected["file"], &json!(["y_a", "y_b", "y_ab1", "y_ab2", "y_ab3"]));
    let outputs = Outputs { a: mixed.remove(0), b: mixed.remove(0), mixed, reseeded: Vec::new() };
    for (factor, Indices { first, total, .. }) in outputs.indices(&[0..100, 100..256]).unwrap().into_iter().enumerate()
    {
        assert_close(first.value, &expected["S1"][factor], 0.0, "first");
        assert_close(total.value, &expected["ST"][factor], 0.0, "total");
    }
}
