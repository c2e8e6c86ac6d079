//! From the names that a user asks for to what must be measured, and to the columns that are computed from that.
//!
//! Formulas and parameters are worked out after sampling, a column at a time. So a store holds only measurements, and a
//! table takes the same formulas as a generator.

use std::sync::Arc;

use pcgkit_core::{ParamKind, suggest, words};

use super::Measure;
use super::definitions::Definitions;
use super::metric_set::about_metric;
use crate::expression::{Name, Term, parse_formula};
use crate::{Error, MetricSpec, ParamSpec, Result, bail};

const PARAM_PREFIX: &str = "param.";
/// Of formulas that name one another.
const DEEPEST: usize = 32;

/// What a source can measure by itself.
pub(crate) trait Offer {
    type Metric;

    fn spec_of(metric: &Self::Metric) -> &MetricSpec;

    /// Whether the name is known to be that of a metric. It starts no program.
    fn has(&self, name: &str) -> bool;

    /// The metric of a name, or several if that is an external metric's.
    fn find(&self, name: &str) -> Result<Vec<Self::Metric>>;

    fn definitions(&self) -> &Definitions;

    /// Whether a metric of its own can stand in for a formula of the same name that cannot be computed.
    fn may_hold_results(&self) -> bool {
        false
    }

    /// Those of a generator.
    fn params(&self) -> &[ParamSpec] {
        &[]
    }
}

/// The chosen metrics of one source.
#[derive(Clone)]
pub(crate) struct Selection<Metric> {
    pub measured: Vec<Metric>,
    /// Those of the columns that the user gets.
    pub specs: Vec<MetricSpec>,
    /// There are none if the columns are just what is measured.
    pub formulas: Option<Arc<Formulas>>,
}

impl<Metric> Default for Selection<Metric> {
    fn default() -> Self {
        Self { measured: Vec::new(), specs: Vec::new(), formulas: None }
    }
}

impl Selection<Arc<dyn Measure>> {
    /// Adds a last column.
    pub fn push(&mut self, metric: Arc<dyn Measure>) {
        let spec = metric.spec().clone();
        if let Some(formulas) = &mut self.formulas {
            let formulas = Arc::make_mut(formulas);
            formulas.columns.push(formulas.steps.len());
            formulas.steps.push(Step { spec: spec.clone(), computation: Computation::Measured(self.measured.len()) });
        }
        self.specs.push(spec);
        self.measured.push(metric);
    }
}

/// How the columns come from the measurements.
#[derive(Clone, Default)]
pub(crate) struct Formulas {
    /// Each may use those before it.
    pub steps: Vec<Step>,
    /// The step of each column.
    pub columns: Vec<usize>,
}

#[derive(Clone)]
pub(crate) struct Step {
    pub spec: MetricSpec,
    pub computation: Computation,
}

#[derive(Clone)]
pub(crate) enum Computation {
    /// A place among the measured metrics.
    Measured(usize),
    Param {
        index: usize,
    },
    /// A choice, with the number that stands for each of its values.
    Choice {
        index: usize,
        numbers: Vec<f64>,
    },
    /// Its leaves are steps.
    Formula(Term<usize>),
}

/// The named metrics, each once.
pub(crate) fn select<O: Offer>(offer: &O, names: &[impl AsRef<str>]) -> Result<Selection<O::Metric>> {
    let mut chooser = Chooser { offer, measured: Vec::new(), formulas: Formulas::default(), unfinished: Vec::new() };
    for name in names.iter().map(AsRef::as_ref) {
        for step in chooser.steps_of(name).map_err(|error| about_metric(error, name))? {
            if !chooser.formulas.columns.contains(&step) {
                chooser.formulas.columns.push(step);
            }
        }
    }
    let Chooser { measured, formulas, .. } = chooser;
    let specs = formulas.columns.iter().map(|&step| formulas.steps[step].spec.clone()).collect();
    let is_only_measured =
        formulas.steps.len() == measured.len() && formulas.columns.iter().copied().eq(0..measured.len());
    Ok(Selection { measured, specs, formulas: if is_only_measured { None } else { Some(Arc::new(formulas)) } })
}

/// Whether a name is that of a metric, a formula or a parameter.
pub(crate) fn is_known(offer: &impl Offer, name: &str) -> bool {
    offer.definitions().find(name).is_some()
        || offer.has(name)
        || param_step(offer.params(), name).is_some_and(|step| step.is_ok())
}

/// The names of the source's own metrics that a name stands for, through any formulas. It starts no program.
pub(crate) fn ingredients(offer: &impl Offer, name: &str) -> Vec<String> {
    let mut seen = vec![name.to_owned()];
    let mut found = Vec::new();
    let mut next = 0;
    while let Some(name) = seen.get(next).cloned() {
        next += 1;
        let Ok(Some(term)) = formula_of(offer, &name) else {
            found.push(name);
            continue;
        };
        for leaf in term.leaves() {
            if !seen.contains(&leaf.text) {
                seen.push(leaf.text.clone());
            }
        }
    }
    found
}

/// The formula that a name is defined as, or that it spells out itself, as `count:key - count:lock` does.
fn formula_of(offer: &impl Offer, name: &str) -> Result<Option<Term<Name>>> {
    let is_metric = |name: &str| is_known(offer, name);
    if let Some(definition) = offer.definitions().find(name) {
        return parse_formula(&definition.formula, &is_metric).map(Some);
    }
    if is_metric(name) {
        return Ok(None);
    }
    let is_arithmetic = |term: &Term<Name>| matches!(term, Term::Apply(..)) && !term.leaves().is_empty();
    Ok(parse_formula(name, &is_metric).ok().filter(is_arithmetic))
}

struct Chooser<'a, O: Offer> {
    offer: &'a O,
    measured: Vec<O::Metric>,
    formulas: Formulas,
    /// The formulas that are being worked out, each for the one before.
    unfinished: Vec<String>,
}

impl<O: Offer> Chooser<'_, O> {
    fn steps_of(&mut self, name: &str) -> Result<Vec<usize>> {
        if let Some(known) = self.step_named(name) {
            return Ok(vec![known]);
        }
        if let Some(term) = formula_of(self.offer, name)? {
            let has_result = self.offer.may_hold_results() && self.offer.has(name);
            let lacks_ingredients = || ingredients(self.offer, name).iter().any(|name| !self.offer.has(name));
            if !has_result || !lacks_ingredients() {
                return Ok(vec![self.add_formula(name, &term)?]);
            }
        }
        if let Some(step) = param_step(self.offer.params(), name) {
            return Ok(vec![self.add(step?)]);
        }
        let mut steps = Vec::new();
        for metric in self.offer.find(name)? {
            let spec = O::spec_of(&metric).clone();
            steps.push(self.step_named(&spec.name).unwrap_or_else(|| {
                self.measured.push(metric);
                self.add(Step { spec, computation: Computation::Measured(self.measured.len() - 1) })
            }));
        }
        Ok(steps)
    }

    fn step_named(&self, name: &str) -> Option<usize> {
        self.formulas.steps.iter().position(|step| step.spec.name == name)
    }

    fn add(&mut self, step: Step) -> usize {
        self.formulas.steps.push(step);
        self.formulas.steps.len() - 1
    }

    fn add_formula(&mut self, name: &str, term: &Term<Name>) -> Result<usize> {
        if self.unfinished.iter().any(|other| other == name) {
            bail!("`{name}` is defined by itself; give the formula another name");
        }
        if self.unfinished.len() == DEEPEST {
            bail!("formulas may build on one another at most {DEEPEST} deep");
        }
        self.unfinished.push(name.into());
        let term = term.map(&mut |leaf| match self.steps_of(&leaf.text)?[..] {
            [step] => Ok(step),
            ref several => {
                let names =
                    words::list(several.iter().map(|&step| format!("`{}`", self.formulas.steps[step].spec.name)));
                bail!("`{}` stands for {names}; name one exactly", leaf.text)
            }
        });
        self.unfinished.pop();
        let (term, spec) = match self.offer.definitions().find(name) {
            Some(definition) => (
                term.map_err(|error| error.context(format_args!("in the formula of `{name}`")))?,
                definition.spec.clone(),
            ),
            None => (term?, MetricSpec::new(name, name)),
        };
        Ok(self.add(Step { spec, computation: Computation::Formula(term) }))
    }
}

/// The step for `param.NAME` or `param.NAME:VALUE`, if the name has that form and the source has parameters.
fn param_step(params: &[ParamSpec], name: &str) -> Option<Result<Step>> {
    if params.is_empty() {
        return None;
    }
    let wanted = name.strip_prefix(PARAM_PREFIX)?;
    let (wanted, value) = match wanted.split_once(':') {
        Some((wanted, value)) => (wanted, Some(value)),
        None => (wanted, None),
    };
    let Some(index) = params.iter().position(|spec| spec.name == wanted) else {
        let hint = suggest::hint(wanted, params.iter().map(|spec| spec.name.as_str()));
        return Some(Err(Error::new(format_args!("unknown parameter `{wanted}` in `{name}`{hint}"))));
    };
    Some(step_of_param(name, &params[index], index, value))
}

fn step_of_param(name: &str, param: &ParamSpec, index: usize, value: Option<&str>) -> Result<Step> {
    let spec = MetricSpec::new(name, &param.doc).on_request();
    let ParamKind::Choice(values) = &param.kind else {
        if value.is_some() {
            bail!("`{}` is no choice, so write `{PARAM_PREFIX}{}` and compare that", param.name, param.name);
        }
        return Ok(Step { spec: spec.between(param.min, param.max), computation: Computation::Param { index } });
    };
    if let Some(value) = value {
        let chosen = param.parse(value)? as usize;
        let numbers = (0..values.len()).map(|other| f64::from(other == chosen)).collect();
        return Ok(Step { spec: spec.between(0.0, 1.0), computation: Computation::Choice { index, numbers } });
    }
    match values.iter().map(|value| value.parse::<f64>().ok().filter(|number| number.is_finite())).collect() {
        Some(numbers) => Ok(Step { spec, computation: Computation::Choice { index, numbers } }),
        None => {
            bail!("`{name}` is a choice and no number; `{name}:{}` is 1 where it has that value, and else 0", values[0])
        }
    }
}
