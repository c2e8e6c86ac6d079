//! The sets that each get a row, and what a reader should know of them.

use pcgkit_core::words;
use pcgkit_stats::delta::Side;
use pcgkit_stats::grouped::Units;
use pcgkit_stats::summary::is_rate;
use serde::Serialize;

use crate::commands::shared::sets::{SetName, counter_warnings, halves_of_units};
use crate::sample::{Tally, WithContent};
use crate::{MetricSpec, Result, Rng, Samples, bail, kinds};

/// So many samples show how large a generator's levels are.
const SAMPLES_SIZED: usize = 8;
const LEVELS_SIZED: usize = 2000;
/// Levels whose mean sizes differ by more than this factor have other counts for that alone.
const SAME_SIZE: f64 = 1.1;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Role {
    Reference,
    Source,
    /// Held-out levels of the reference.
    Yardstick,
}

/// A source, or one step of it.
pub(super) struct Group {
    pub name: SetName,
    pub role: Role,
    pub step: Option<f64>,
    pub set: WithContent,
    pub units: Option<Units>,
}

impl Group {
    fn new(name: SetName, role: Role, step: Option<f64>, set: WithContent) -> Self {
        Self { name, role, step, units: set.samples.labels().units(), set }
    }

    /// The reference comes first.
    pub fn all(sets: Vec<WithContent>, is_by_step: bool, warnings: &mut Vec<String>) -> Result<Vec<Self>> {
        let samples: Vec<&Samples> = sets.iter().map(|set| &set.samples).collect();
        let names = SetName::all(&samples);
        warnings.extend(counter_warnings(&samples));
        for samples in &samples {
            warnings.extend(Tally::of(samples).warnings()?);
        }
        warnings.dedup();
        warnings.extend(warning_on_sizes(&samples, &names));
        let mut groups = Vec::new();
        for (name, set) in names.into_iter().zip(sets) {
            let role = if groups.is_empty() { Role::Reference } else { Role::Source };
            let labels = set.samples.labels().clone();
            let Some(steps) = labels.steps.as_ref().filter(|_| is_by_step && role == Role::Source) else {
                warnings.extend(labels.warning_on_steps(&name.full));
                groups.push(Self::new(name, role, None, set));
                continue;
            };
            if let Some(row) = steps.iter().position(|step| step.is_nan()) {
                bail!("`{}` of {} has no step", set.samples.id(row), name.full);
            }
            for step in labels.distinct_steps() {
                let rows: Vec<usize> = (0..steps.len()).filter(|&row| steps[row] == step).collect();
                groups.push(Self::new(name.clone(), role, Some(step), set.keeping_rows(&rows)));
            }
        }
        Ok(groups)
    }

    /// A random half of it, and the other half as its reference. It needs two units in each.
    pub fn halves(&self, seed: u64) -> Option<[Self; 2]> {
        let units = self.units.clone().unwrap_or_else(|| Units::single(self.samples().len()));
        if units.count < 4 {
            return None;
        }
        let held_out = |name: &str| format!("{name} (held out)");
        let name = SetName { full: held_out(&self.name.full), short: held_out(&self.name.short) };
        let half = |rows: Vec<usize>| Self::new(name.clone(), Role::Yardstick, None, self.set.keeping_rows(&rows));
        Some(halves_of_units(&mut units.members(), usize::MAX, &mut Rng::new(seed)).map(half))
    }

    pub fn samples(&self) -> &Samples {
        &self.set.samples
    }

    pub fn side(&self, metric: usize) -> Side<'_> {
        Side { values: &self.samples().columns()[metric], units: self.units.as_ref() }
    }

    pub fn runs(&self) -> Option<usize> {
        self.samples().labels().run_count()
    }

    /// Its short name, with its step.
    pub fn label(&self) -> String {
        match self.step {
            Some(step) => format!("{}, step {step}", self.name.short),
            None => self.name.short.clone(),
        }
    }
}

fn warning_on_sizes(sets: &[&Samples], names: &[SetName]) -> Option<String> {
    let is_count = |(metric, spec): &(usize, &MetricSpec)| {
        let columns = || sets.iter().map(|samples| &samples.columns()[*metric]);
        let is_whole = columns().flatten().all(|value| value.is_nan() || (2.0 * value).fract() == 0.0);
        let is_setting = spec.name.starts_with("param.") || ["width", "height"].contains(&spec.name.as_str());
        is_whole && !is_setting && spec.max.is_none() && !columns().all(|column| is_rate(column))
    };
    let counts = words::list(sets[0].metrics().iter().enumerate().filter(is_count).map(|(_, spec)| &spec.name));
    if counts.is_empty() {
        return None;
    }
    let reference = mean_size(sets[0])?;
    let shown = |size: &[f64]| Vec::from_iter(size.iter().map(|length| format!("{length:.0}"))).join(" x ");
    let other_size = |(samples, name): (&&Samples, &SetName)| {
        let size = mean_size(samples)?;
        let differs = size.iter().zip(&reference).any(|(own, other)| own.max(*other) > SAME_SIZE * own.min(*other));
        if differs { Some(format!("{} in {}", shown(&size), name.short)) } else { None }
    };
    let others = words::list(sets.iter().zip(names).skip(1).filter_map(other_size));
    if others.is_empty() {
        return None;
    }
    Some(format!(
        "counts ({counts}) grow with a level, and the levels differ in width or height: on average {} in {}, but {others}; \
         cut them to one size with `window=`, or compare shares",
        shown(&reference),
        names[0].short
    ))
}

/// Along each axis.
fn mean_size(samples: &Samples) -> Option<Vec<f64>> {
    let most = if samples.generated().is_some() { SAMPLES_SIZED } else { LEVELS_SIZED };
    let rows = (0..samples.len()).step_by(samples.len().div_ceil(most).max(1));
    let contents = rows.filter(|&row| samples.status(row) == crate::Status::Ok).filter_map(|row| samples.artifact(row));
    let sizes: Vec<Vec<usize>> = contents.filter_map(|content| kinds::of(&*content).size(&*content)).collect();
    let mean = |axis: usize| sizes.iter().map(|size| size[axis]).sum::<usize>() as f64 / sizes.len() as f64;
    Some((0..sizes.first()?.len()).map(mean).collect())
}
