//! Samples as the page shows them.

use base64::Engine;
use pcgkit_core::annotations::Annotations;
use pcgkit_plot::{Figure, Rect};
use serde_json::{Map, Value as Json, json};

use crate::explore::call::Call;
use crate::runner::Arguments;
use crate::source::Product;
use crate::source::settings::shell_word;
use crate::{Corpus, Picture, Result, Samples, Source, Survey, bail};

/// The pixels along a picture that has more on it than its tiles.
const LEAST_ANNOTATED: usize = 480;
const PIXELS_PER_TILE: usize = 12;

pub(super) fn data_url(kind: &str, bytes: &[u8]) -> String {
    format!("data:{kind};base64,{}", base64::engine::general_purpose::STANDARD.encode(bytes))
}

pub(super) fn picture_url(picture: Picture, side: usize) -> Option<String> {
    let png = if picture.annotations().is_none_or(Annotations::are_only_a_key) {
        pcgkit_plot::picture_png(&picture.shrunk_to(side))
    } else {
        // A long level scrolls, and so needs more pixels than fit.
        let side = side.max(LEAST_ANNOTATED).max(picture.width().min(side / 4) * PIXELS_PER_TILE);
        Figure::of_picture(picture, side).png()
    };
    Some(data_url("image/png", &png.ok()?))
}

/// The key to some pictures, as a picture and as words, if they need one.
pub(super) fn key_to<'a>(pictures: impl IntoIterator<Item = &'a Picture>, width: f64) -> Option<Json> {
    let mut all = Figure::new(1.0, 1.0);
    for picture in pictures {
        all.image(picture.clone(), Rect::new(0.0, 0.0, 200.0, 200.0));
    }
    let (key, words) = all.key_alone(width)?;
    Some(json!({ "url": data_url("image/png", &key.png().ok()?), "words": words, "width": width }))
}

/// Why the level in a picture is won or lost, if it has a game.
pub(super) fn reason_in(picture: Option<&Picture>) -> Option<String> {
    picture?.annotations()?.reason.clone()
}

/// A row's identity, fate, parameters and metrics, with its picture.
pub(super) fn card(samples: &Samples, row: usize, picture: Option<String>) -> Json {
    let metrics =
        samples.metrics().iter().zip(samples.columns()).map(|(spec, column)| (spec.name.clone(), json!(column[row])));
    json!({
        "id": samples.id(row),
        "seed": samples.seed(row),
        "status": samples.status(row),
        "message": samples.message(row),
        "params": samples.params(row).into_iter().map(|(name, value)| (name, json!(value))).collect::<Map<_, _>>(),
        "metrics": metrics.collect::<Map<_, _>>(),
        "picture": picture,
    })
}

/// Completes the `measure` that gives these samples their metrics. A corpus is measured whole.
pub(super) fn measure_command(mut arguments: Arguments, samples: &Samples, are_first: bool) -> Result<String> {
    let seeds = Vec::from_iter((0..samples.len()).filter_map(|row| Some(samples.seed(row)?.to_string())));
    if are_first && !seeds.is_empty() {
        arguments.add("samples", &seeds.len().to_string())?;
    } else if !seeds.is_empty() {
        arguments.add("seeds", &seeds.join(","))?;
    }
    let metrics = samples.metrics();
    Ok(line_with_metrics(&arguments, &Vec::from_iter(metrics.iter().map(|spec| spec.name.as_str()))))
}

/// One list takes less room than a flag for each.
pub(super) fn line_with_metrics(arguments: &Arguments, metrics: &[&str]) -> String {
    let line = arguments.command_line();
    if metrics.is_empty() { line } else { format!("{line} --metric {}", shell_word(&metrics.join(","))) }
}

/// Some levels of a corpus, measured by those of `metrics` that it offers.
pub(super) fn levels(
    call: &Call,
    source: &Source,
    rows: std::ops::Range<usize>,
    metrics: &[&str],
) -> Result<(Samples, Vec<Product>)> {
    let Source::Corpus(corpus) = source else { bail!("`{}` has no levels to show", source.name()) };
    let rows = rows.start..rows.end.min(corpus.ids.len());
    let Some(contents) = corpus.contents.get(rows.clone()).filter(|part| !part.is_empty()) else {
        bail!("{} has only {} levels, counted from 0", corpus.name(), corpus.ids.len());
    };
    let mut part: Corpus = corpus.clone();
    part.ids = corpus.ids[rows].into();
    part.contents = contents.into();
    let metrics: Vec<&str> = metrics.iter().copied().filter(|name| source.has_metric(name)).collect();
    let samples = Survey::with_sampling(&Source::Corpus(part), &metrics, call.sampling())?.sample(1)?;
    Ok((samples, contents.iter().map(|grid| Product::of(grid.clone())).collect()))
}
