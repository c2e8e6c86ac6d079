//! The sliders: live samples, smoothness curves, smoothed sliders and codependence highlighting.

use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::content::{card, key_to, levels, measure_command, picture_url, reason_in};
use crate::commands::shared::defaults;
use crate::commands::{codependence, measure, smooth, smoothness};
use crate::explore::call::{Call, Settings};
use crate::runner::{Arguments, CommandOptions};
use crate::source::Product;
use crate::{GeneratorSource, Result, Source, analysis, bail};

const MOST_SAMPLES: usize = 48;
const THUMBNAIL: usize = 400;
const HIGHLIGHT_STEPS: usize = 6;
/// A smoothed slider is sent as its values at this many equal steps.
const SLIDER_STEPS: u32 = 200;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SamplesRequest {
    #[serde(default)]
    set: Settings,
    metric: Option<String>,
    page: u16,
    count: usize,
}

pub(super) fn samples(call: &Call, SamplesRequest { set, metric, page, count }: SamplesRequest) -> Result<Json> {
    if !(1..=MOST_SAMPLES).contains(&count) {
        bail!("the page shows 1..{MOST_SAMPLES} samples at a time, not {count}");
    }
    let first = usize::from(page) * count;
    let metrics = call.shown(metric.as_deref())?;
    let source = &call.session.source;
    let thumbnail = |product: &Product| {
        let picture = source.value.metric_set()?.picture(product)?.shrunk_to(2 * THUMBNAIL);
        Some((picture_url(picture.clone(), THUMBNAIL), picture))
    };
    let (samples, pictures, arguments) = if let Source::Generator(_) = source.value {
        let sampler = call.sampler(&set, &metrics)?;
        let plan = sampler.plan(vec![sampler.source().values().into()], first as u64..(first + count) as u64);
        let (samples, pictures) = sampler.run_showing(plan, count, |_, product| thumbnail(product))?;
        (samples, pictures, call.on_generator::<measure::Options>(sampler.source())?)
    } else {
        let (samples, products) = levels(call, &source.value, first..first + count, &metrics)?;
        (samples, products.iter().map(thumbnail).collect(), call.on_source::<measure::Options>(source)?)
    };
    let key = key_to(pictures.iter().flatten().map(|(_, picture)| picture), 640.0);
    let mut cards = Vec::new();
    for (row, drawn) in pictures.into_iter().enumerate() {
        let (url, picture) = drawn.unzip();
        let mut card = card(&samples, row, url.flatten());
        card["reason"] = reason_in(picture.as_ref()).into();
        cards.push(card);
    }
    let first_message =
        (0..samples.len()).find_map(|row| Some(format!("{}: {}", samples.status(row), samples.message(row)?)));
    Ok(json!({
        "samples": cards,
        "key": key,
        "failure": first_message.map(|message| call.with_evidence(message)),
        "command": measure_command(arguments, &samples, page == 0)?,
    }))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Slider {
    set: Settings,
    param: String,
    metric: String,
}

impl Slider {
    /// The arguments of a command that sweeps this slider, over the range that the command line gave it if any.
    fn sweep<Options: CommandOptions>(&self, call: &Call, generator: &GeneratorSource) -> Result<Arguments> {
        // Only a parameter's bare name may come from the page.
        generator.index_of(&self.param)?;
        let range = call.session.params.iter().find(|range| range.name == self.param);
        let affordable = call.affordable(0.3, defaults::STEPS, 6..=defaults::SAMPLES_PER_STEP);
        call.on_generator::<Options>(generator)?
            .with("param", range.map_or(self.param.clone(), ToString::to_string))?
            .with("metric", &self.metric)?
            .with("samples", call.session.samples.unwrap_or(affordable))
    }
}

pub(super) fn curve(call: &Call, slider: Slider) -> Result<Json> {
    let generator = call.generator(&slider.set)?;
    let arguments = slider.sweep::<smoothness::Options>(call, &generator)?;
    let result = call.result_of::<smoothness::Options>(&arguments, generator)?;
    Ok(json!({ "curve": result["curves"][0], "command": arguments.command_line() }))
}

pub(super) fn smoothed(call: &Call, slider: Slider) -> Result<Json> {
    let generator = call.generator(&slider.set)?;
    let arguments = slider.sweep::<smooth::Options>(call, &generator)?;
    let (options, mut context) = call.read::<smooth::Options>(&arguments, vec![Source::Generator(generator)])?;
    let (sampler, options) = options.open(&mut context)?;
    let found = analysis::smooth(&sampler, &options)?;
    let positions = || (0..=SLIDER_STEPS).map(|step| f64::from(step) / f64::from(SLIDER_STEPS));
    Ok(json!({
        "finding": found.finding,
        "segments": found.segments,
        "values": positions().filter_map(|position| found.value_at(position)).collect::<Vec<_>>(),
        "expected": positions().filter_map(|position| found.expected_at(position)).collect::<Vec<_>>(),
        "command": arguments.command_line(),
    }))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SliderMove {
    set: Settings,
    param: String,
    metric: String,
    from: String,
    to: String,
}

pub(super) fn highlight(call: &Call, SliderMove { set, param, metric, from, to }: SliderMove) -> Result<Json> {
    let generator = call.generator(&set)?;
    call.offered(&[&metric])?;
    let others = generator.params().iter().filter(|spec| !spec.fixed && spec.name != param).count();
    if others == 0 {
        return Ok(json!({ "highlights": [], "span": null, "command": null }));
    }
    let arguments = call
        .on_generator::<codependence::Options>(&generator)?
        .with("change", param)?
        .with("from", from)?
        .with("to", to)?
        .with("metric", metric)?
        .with("steps", HIGHLIGHT_STEPS)?
        .with("samples", call.affordable(0.1, 2 * HIGHLIGHT_STEPS * others, 2..=24))?;
    let (options, mut context) = call.read::<codependence::Options>(&arguments, vec![Source::Generator(generator)])?;
    let (sampler, options) = options.open(&mut context)?;
    let found = analysis::codependence(&sampler, &options)?;
    let means: Vec<f64> = found.pairs.iter().flat_map(|pair| &pair.cells).filter_map(|cell| cell.mean).collect();
    let means = pcgkit_stats::summary::Summary::of(&means);
    Ok(json!({ "highlights": found.highlights, "span": means.max - means.min, "command": arguments.command_line() }))
}
