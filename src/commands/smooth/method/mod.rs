//! Automatic parameter smoothing: a slider along which a metric changes evenly.
//!
//! This is section VII-B of Cook, Colton, Gow and Smith, "General Analytical Techniques For
//! Parameter-Based Procedural Content Generators", with the split at turning points that their section
//! VIII proposes. We also add points where the curve is steep, fit the noise away before inverting it, and
//! check the slider on fresh seeds.

mod slider;

use pcgkit_core::words::{self, short};
use pcgkit_core::{Subject, bail_option};
use pcgkit_stats::summary::{Summary, defined, is_rate};
use serde::Serialize;

use self::slider::Slider;
pub use self::slider::SliderSegment;
use crate::commands::shared::check_range;
use crate::commands::shared::defaults;
use crate::commands::shared::sweep::{Profile, Sweep, check_steps, chord_error};
use crate::sample::Tally;
use crate::source::Swept;
use crate::{Error, Interval, ParamRange, Result, Sampler, Value};

/// A slider that misses by more than this share of the metric's travel, noise apart, gets a warning.
const ACCEPTABLE_ERROR: f64 = 0.05;
/// The default of [`SmoothOptions::refine_points`].
pub(super) const REFINE_POINTS: usize = 30;

/// The settings of [`smooth`].
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct SmoothOptions {
    /// The parameter.
    pub param: ParamRange,
    /// Evenly spaced points to start from.
    pub steps: usize,
    /// How many points may be added where the curve is steep or bends.
    pub refine_points: usize,
    /// Samples at each point, and at each checked position.
    pub samples: usize,
    /// The slider positions to check, from 0 to 1.
    pub at: Vec<f64>,
}

impl SmoothOptions {
    /// The defaults for one parameter.
    pub fn new(param: ParamRange) -> Self {
        let at = (0..=10).map(|tenth| f64::from(tenth) / 10.0).collect();
        Self { param, steps: defaults::STEPS, refine_points: REFINE_POINTS, samples: defaults::SAMPLES_PER_STEP, at }
    }

    /// Refuses what [`smooth`] would, without sampling, and announces its samples.
    pub(super) fn check(&self, sampler: &Sampler) -> Result<Swept> {
        check_steps(self.steps, self.refine_points)?;
        let param = sampler.source().swept(std::slice::from_ref(&self.param))?.remove(0);
        if param.spec.is_categorical() {
            let name = &param.spec.name;
            let choices = param.spec.range_text();
            let message =
                format!("`{name}` is a choice of {choices}, which no slider can smooth; `smoothness` compares them");
            return Err(Error::from(message).about(Subject::Parameter(name.clone())).about_option("param"));
        }
        let metrics = sampler.metrics();
        if metrics.len() > 1 {
            bail_option!(
                "metric",
                "a slider is smooth for one metric; choose with --metric among {}",
                words::list(metrics.iter().map(|spec| &spec.name))
            );
        }
        for &position in &self.at {
            check_range("at", position, 0.0..=1.0)?;
        }
        sampler.check_size(self.steps + self.refine_points + self.at.len(), self.samples)?;
        sampler.announce((param.spec.steps(self.steps).len() + self.refine_points + self.at.len()) * self.samples);
        Ok(param)
    }
}

/// The result of [`smooth`].
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Smoothed {
    /// The generator, with the settings for which the slider holds.
    pub source: String,
    /// The parameter.
    pub param: String,
    /// The metric.
    pub metric: String,
    /// The result in a sentence.
    pub finding: String,
    /// Whether the parameter moves the metric at all. If not, there is no slider.
    pub has_effect: bool,
    /// The parts of the slider, in each of which the metric moves one way.
    pub segments: Vec<SliderSegment>,
    /// The slider at each position that was asked for.
    pub checks: Vec<SliderCheck>,
    /// The greatest distance of a measured mean from the expected one.
    pub max_error: Option<f64>,
    /// What the reader should know.
    #[serde(skip)]
    pub warnings: Vec<String>,
    #[serde(skip)]
    slider: Option<Slider>,
    #[serde(skip)]
    pub(crate) swept: Swept,
    /// Each sampled value with its mean.
    #[serde(skip)]
    pub(crate) curve: Vec<(f64, f64)>,
}

/// One position of the slider, sampled afresh.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct SliderCheck {
    /// The position, from 0 to 1.
    pub position: f64,
    /// The parameter's value there.
    pub value: Value,
    /// The mean that the slider aims at.
    pub expected: f64,
    /// The mean on fresh seeds.
    pub measured: Option<f64>,
    /// Its 95% interval.
    pub ci: Option<Interval>,
    /// How many fresh samples define the metric.
    pub n: usize,
    /// Its place in [`Smoothed::segments`], from 0.
    pub segment: usize,
}

impl Smoothed {
    /// The parameter's value at a position of the slider, from 0 to 1. `None` if there is no slider.
    pub fn value_at(&self, position: f64) -> Option<f64> {
        self.slider.as_ref().map(|slider| slider.at(position).value)
    }

    /// The mean that the slider aims at, at a position.
    pub fn expected_at(&self, position: f64) -> Option<f64> {
        self.slider.as_ref().map(|slider| slider.at(position).expected)
    }
}

/// Maps a slider from 0 to 1 onto a parameter so that the sampler's one metric follows it in a straight line.
pub fn smooth(sampler: &Sampler, options: &SmoothOptions) -> Result<Smoothed> {
    let param = options.check(sampler)?;
    let mut tally = Tally::default();
    let samples = options.samples as u64;
    let mut sweep = Sweep::run(sampler, &param, &param.spec.steps(options.steps), 0..samples, &mut tally)?;
    sweep.refine(options.refine_points, inversion_error, &mut tally)?;
    let profile = sweep.profile(0);
    let metric = sampler.metrics().remove(0);
    let slider = Slider::invert(&profile);

    let mut checks = Vec::new();
    if let Some(slider) = &slider {
        let stops: Vec<_> = options.at.iter().map(|&position| slider.at(position)).collect();
        let points = stops.iter().map(|stop| sampler.source().values_with([(param.index, stop.value)]));
        let fresh = sampler.run(sampler.plan(points.collect(), samples..2 * samples))?;
        tally.add(&fresh)?;
        for ((stop, &position), values) in stops.iter().zip(&options.at).zip(fresh.columns()[0].chunks(options.samples))
        {
            let summary = Summary::of(values);
            checks.push(SliderCheck {
                position,
                value: param.spec.value(stop.value),
                expected: stop.expected,
                measured: defined(summary.mean),
                ci: summary
                    .mean_interval(profile.is_rate && is_rate(values))
                    .map(|interval| interval.map(|end| metric.clamp(end))),
                n: summary.n,
                segment: stop.segment,
            });
        }
    }
    let mut smoothed = Smoothed {
        source: sampler.source().label(),
        param: param.spec.name.clone(),
        metric: metric.name,
        finding: String::new(),
        has_effect: slider.is_some(),
        segments: slider.as_ref().map(Slider::segments).unwrap_or_default(),
        max_error: checks.iter().filter_map(|check| Some((check.measured? - check.expected).abs())).reduce(f64::max),
        checks,
        warnings: tally.warnings()?,
        slider,
        curve: profile.values.iter().copied().zip(profile.means().iter().copied()).collect(),
        swept: param.clone(),
    };
    smoothed.finding = finding(&smoothed, &profile);
    if let Some(warning) = unevenness(&smoothed, profile.impact) {
        smoothed.warnings.push(warning);
    }
    Ok(smoothed)
}

/// A steep segment takes much of the slider, so any shape hidden inside it matters.
fn inversion_error(profile: &Profile, segment: usize) -> f64 {
    let share = profile.change(segment, segment + 1).abs() / profile.impact;
    chord_error(profile, segment).max(if profile.differ(segment, segment + 1) { share * share / 2.0 } else { 0.0 })
}

fn finding(found: &Smoothed, profile: &Profile) -> String {
    let Smoothed { param, metric, swept, .. } = found;
    let level = |mean: f64| words::within(mean, profile.impact);
    let moves = found.segments.iter().map(|segment| {
        let from = swept.shown(segment.values.low);
        let to = swept.shown(segment.values.high);
        format!(
            "from {} to {} as {param} goes from {from} to {to}",
            level(segment.metric_from),
            level(segment.metric_to)
        )
    });
    let check = found
        .max_error
        .map(|error| format!(" On fresh seeds it is within {} of that.", words::rounded(error, 2)))
        .unwrap_or_default();
    match found.segments.len() {
        0 if profile.impact.is_nan() => {
            format!("{metric} is undefined at every value of {param}, so there is no slider.")
        }
        0 => format!(
            "{param} has no detectable effect on {metric}, so there is no slider. More --samples would show a smaller effect."
        ),
        1 => format!("The slider takes {metric} in a straight line {}.{check}", words::list(moves)),
        count => format!("{metric} turns, so the slider has {count} straight segments: {}.{check}", words::list(moves)),
    }
}

fn unevenness(found: &Smoothed, impact: f64) -> Option<String> {
    let sure_error =
        |check: &SliderCheck| check.ci.map_or(0.0, |ci| (ci.low - check.expected).max(check.expected - ci.high));
    let worst = found.checks.iter().max_by(|a, b| sure_error(a).total_cmp(&sure_error(b)))?;
    let is_uneven = sure_error(worst) > ACCEPTABLE_ERROR * impact;
    if !is_uneven {
        return None;
    }
    let cause = if found.swept.spec.is_discrete() {
        "a whole number cannot give the values between its steps"
    } else {
        "the metric may jump there; if not, more --refine-points and --samples will help"
    };
    let position = short(worst.position);
    let measured = short(worst.measured.unwrap_or(f64::NAN));
    let expected = short(worst.expected);
    Some(format!("at position {position}, {} is {measured} instead of {expected}: {cause}", found.metric))
}
