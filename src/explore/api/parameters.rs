//! The sliders: live samples, smoothness curves, smoothed sliders and codependence highlighting.

use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::content::{card, levels, picture_url};
use crate::commands::codependence::method::{CodependenceOptions, ParamChange};
use crate::commands::smooth::method::SmoothOptions;
use crate::commands::smoothness::method::SmoothnessOptions;
use crate::explore::call::{Call, Settings};
use crate::source::Product;
use crate::source::settings::shell_word;
use crate::{ParamRange, Result, Sampler, Source, analysis, bail};

const MOST_SAMPLES: usize = 48;
const THUMBNAIL: usize = 400;
const HIGHLIGHT_STEPS: usize = 6;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Grid {
    #[serde(default)]
    set: Settings,
    metric: Option<String>,
    page: u16,
    count: usize,
}

pub(super) fn samples(call: &Call, Grid { set, metric, page, count }: Grid) -> Result<Json> {
    if !(1..=MOST_SAMPLES).contains(&count) {
        bail!("the page shows 1..{MOST_SAMPLES} samples at a time, not {count}");
    }
    let (first, metrics, source) = (usize::from(page) * count, call.shown(metric.as_deref())?, &call.session.source);
    let thumbnail = |product: &Product| picture_url(product.picture()?, THUMBNAIL);
    let (samples, pictures, command): (_, Vec<_>, _) = if let Source::Generator(_) = source.value {
        let sampler = call.sampler(&set, &metrics)?;
        let plan = sampler.plan(vec![sampler.source().values().into()], first as u64..(first + count) as u64);
        let (samples, pictures) = sampler.run_showing(plan, count, |_, product| thumbnail(product))?;
        (samples, pictures, call.command(format_args!("generate {} --samples {}", arguments(&sampler), first + count)))
    } else {
        let (samples, products) = levels(call, &source.value, first..first + count, &metrics)?;
        (samples, products.iter().map(thumbnail).collect(), call.command(format_args!("measure {}", source.word)))
    };
    let cards: Vec<Json> =
        pictures.into_iter().enumerate().map(|(row, picture)| card(&samples, row, picture)).collect();
    Ok(json!({ "samples": cards, "command": command }))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Slider {
    set: Settings,
    param: String,
    metric: String,
}

impl Slider {
    /// The sampler, the range, the samples per point, and the options that say so on a command line.
    fn open(&self, call: &Call, points: usize) -> Result<(Sampler, ParamRange, usize, String)> {
        let (sampler, range) = (call.sampler(&self.set, &[&self.metric])?, range_of(call, &self.param));
        let samples = call.session.samples.unwrap_or(call.affordable(0.3, points, (6, 250)));
        let options = format!(
            "{} --param {} --metric {} --samples {samples}",
            arguments(&sampler),
            shell_word(&range.to_string()),
            shell_word(&self.metric)
        );
        Ok((sampler, range, samples, options))
    }
}

pub(super) fn curve(call: &Call, slider: Slider) -> Result<Json> {
    let (sampler, range, samples, options) = slider.open(call, 11)?;
    let found =
        analysis::smoothness(&sampler, &SmoothnessOptions { params: vec![range], samples, ..Default::default() })?;
    Ok(json!({ "curve": found.curves[0], "command": call.command(format_args!("smoothness {options}")) }))
}

pub(super) fn smoothed(call: &Call, slider: Slider) -> Result<Json> {
    let (sampler, range, samples, options) = slider.open(call, 11)?;
    let found = analysis::smooth(&sampler, &SmoothOptions { samples, ..SmoothOptions::new(range) })?;
    let positions = || (0..=200).map(|step| f64::from(step) / 200.0);
    Ok(json!({
        "finding": found.finding,
        "segments": found.segments,
        "values": positions().filter_map(|position| found.value_at(position)).collect::<Vec<_>>(),
        "expected": positions().filter_map(|position| found.expected_at(position)).collect::<Vec<_>>(),
        "command": call.command(format_args!("smooth {options}")),
    }))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Move {
    set: Settings,
    param: String,
    metric: String,
    from: String,
    to: String,
}

pub(super) fn highlight(call: &Call, Move { set, param, metric, from, to }: Move) -> Result<Json> {
    let sampler = call.sampler(&set, &[&metric])?;
    let others = sampler.source().params().iter().filter(|spec| !spec.fixed && spec.name != param).count();
    if others == 0 {
        return Ok(json!({ "highlights": [], "span": null, "command": null }));
    }
    let samples = call.affordable(0.1, 2 * HIGHLIGHT_STEPS * others, (2, 24));
    let words = [&param, &from, &to, &metric].map(|word| shell_word(word));
    let change = Some(ParamChange { param, from: Some(from), to });
    let found = analysis::codependence(
        &sampler,
        &CodependenceOptions { params: Vec::new(), steps: HIGHLIGHT_STEPS, samples, change },
    )?;
    let means: Vec<f64> = found.pairs.iter().flat_map(|pair| &pair.cells).filter_map(|cell| cell.mean).collect();
    let (span, [param, from, to, metric]) = (pcgkit_stats::summary::Summary::of(&means), words);
    let options = format!(
        "--change {param} --from {from} --to {to} --metric {metric} --steps {HIGHLIGHT_STEPS} --samples {samples}"
    );
    let command = call.command(format_args!("codependence {} {options}", arguments(&sampler)));
    Ok(json!({ "highlights": found.highlights, "span": span.max - span.min, "command": command }))
}

/// The parameter over the range that the command line gave it, if any.
fn range_of(call: &Call, name: &str) -> ParamRange {
    let given = call.session.params.iter().find(|range| range.name == name).cloned();
    given.unwrap_or_else(|| ParamRange { name: name.into(), range: None })
}

/// The words that name a sampler's generator with its settings.
pub(super) fn arguments(sampler: &Sampler) -> String {
    sampler.source().arguments_at(sampler.source().values())
}
