//! Computing the columns that are formulas or parameters.

use std::sync::Arc;

use rayon::prelude::*;

use super::metric_warnings::MetricWarnings;
use super::parallel::Measured;
use super::{Plan, Sampling, Status};
use crate::Result;
use crate::source::{Computation, Formulas, Measure, Selection};

impl Selection<Arc<dyn Measure>> {
    /// As [`Self::columns`], with the values that some metrics have even where a sample failed.
    pub(super) fn measure_all(
        &self,
        plan: Option<&Plan>,
        sampling: &Sampling,
        measure: impl FnOnce(&Sampling) -> Result<Measured>,
    ) -> Result<Measured> {
        self.columns(plan, sampling, |sampling| {
            let mut measured = measure(sampling)?;
            for (row, &status) in measured.status.iter().enumerate().filter(|(_, status)| **status != Status::Ok) {
                for (metric, column) in self.measured.iter().zip(&mut measured.columns) {
                    column[row] = metric.value_if_failed(status).unwrap_or(f64::NAN);
                }
            }
            Ok(measured)
        })
    }
}

impl<Metric> Selection<Metric> {
    /// Its columns, from what `measure` gives for its measured metrics. `plan` is a generator's.
    pub(super) fn columns(
        &self,
        plan: Option<&Plan>,
        sampling: &Sampling,
        measure: impl FnOnce(&Sampling) -> Result<Measured>,
    ) -> Result<Measured> {
        let Some(formulas) = &self.formulas else { return measure(sampling) };
        // A formula of an undefined value is undefined, whatever number then stands in for that.
        let mut measured = derive(formulas, measure(&Sampling { undefined: None, ..sampling.clone() })?, plan);
        if let Some(number) = sampling.undefined {
            measured.replace_undefined(number);
        }
        Ok(measured)
    }

    /// How many columns are held at once.
    pub(super) fn width(&self) -> usize {
        self.formulas.as_ref().map_or(self.specs.len(), |formulas| formulas.steps.len())
    }
}

fn derive(formulas: &Formulas, mut measured: Measured, plan: Option<&Plan>) -> Measured {
    let count = measured.status.len();
    let computed = |value: &(dyn Fn(usize) -> f64 + Sync)| -> Vec<f64> {
        (0..count).into_par_iter().with_min_len(1 << 14).map(value).collect()
    };
    let param = |row: usize, index: usize| plan.expect("only a generator has parameters").values(row)[index];
    let mut steps: Vec<Vec<f64>> = Vec::new();
    let mut warnings = MetricWarnings::default();
    for step in &formulas.steps {
        let name = &step.spec.name;
        steps.push(match &step.computation {
            Computation::Measured(place) => {
                warnings.pass_on(measured.warnings.of(name).cloned(), name);
                std::mem::take(&mut measured.columns[*place])
            }
            Computation::Param { index } => computed(&|row| param(row, *index)),
            Computation::Choice { index, numbers } => computed(&|row| numbers[param(row, *index) as usize]),
            Computation::Formula(term) => {
                for &leaf in term.leaves() {
                    warnings.pass_on(warnings.of(&formulas.steps[leaf].spec.name).cloned(), name);
                }
                computed(&|row| term.value(&|&leaf| steps[leaf][row]))
            }
        });
    }
    let columns = formulas.columns.iter().map(|&step| std::mem::take(&mut steps[step])).collect();
    Measured { columns, warnings, ..measured }
}
