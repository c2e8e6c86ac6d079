//! Samples as the page shows them.

use base64::Engine;
use serde_json::{Map, Value as Json, json};

use crate::explore::call::Call;
use crate::source::Product;
use crate::{Corpus, Picture, Result, Samples, Source, Survey, bail};

pub(super) fn data_url(kind: &str, bytes: &[u8]) -> String {
    format!("data:{kind};base64,{}", base64::engine::general_purpose::STANDARD.encode(bytes))
}

pub(super) fn picture_url(picture: Picture, side: usize) -> Option<String> {
    Some(data_url("image/png", &pcgkit_plot::picture_png(&picture.shrunk_to(side)).ok()?))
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
    let offered = source.metrics();
    let metrics: Vec<&str> =
        metrics.iter().copied().filter(|name| offered.iter().any(|spec| spec.name == *name)).collect();
    let samples = Survey::with_sampling(&Source::Corpus(part), &metrics, call.sampling())?.sample(1)?;
    Ok((samples, contents.iter().map(|grid| Product::of(grid.clone())).collect()))
}
