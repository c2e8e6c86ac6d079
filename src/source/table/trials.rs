//! Optuna's tables of trials, in which the value of a pruned trial is only how far it had come.

use pcgkit_core::words;

use super::{Column, Values};
use crate::io::Remarks;

const STATES: [&str; 5] = ["COMPLETE", "PRUNED", "FAIL", "RUNNING", "WAITING"];

/// Makes the values of the trials that are not complete undefined.
pub(super) fn drop_unfinished(columns: &mut [Column], remarks: &mut Remarks) {
    let states = columns.iter().find(|column| column.name == "state").map(|column| &column.values);
    let Some(Values::Labels { texts, .. }) = states else { return };
    let states: Vec<&str> = texts.iter().map(|text| text.trim_start_matches("TrialState.")).collect();
    if !states.iter().all(|state| STATES.contains(state)) {
        return;
    }
    let unfinished: Vec<usize> = (0..states.len()).filter(|&row| states[row] != STATES[0]).collect();
    for Column { name, values } in
        columns.iter_mut().filter(|column| column.name == "value" || column.name.starts_with("values_"))
    {
        let Values::Numbers(numbers) = values else { continue };
        let dropped =
            unfinished.iter().filter(|&&row| !std::mem::replace(&mut numbers[row], f64::NAN).is_nan()).count();
        if dropped > 0 {
            let trials = words::count(dropped, "trial");
            remarks.warn(format!(
                "`{name}` is taken as undefined in {trials} whose state is PRUNED, or else not COMPLETE"
            ));
        }
    }
}
