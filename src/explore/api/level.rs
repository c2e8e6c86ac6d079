//! One output, large.

use pcgkit_core::Seeds;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::content::{card, data_url, key_to, levels, measure_command, picture_url, reason_in};
use super::overlay::{self, Drawn, Overlay, SyntaxParts};
use crate::commands::{generate, measure, syntax};
use crate::explore::call::{Call, Settings, with_settings};
use crate::explore::session::Named;
use crate::sample::Plan;
use crate::{Artifact, Picture, Result, Sampler, Samples, Source, Status, TileGrid, bail, kinds};

const LARGE: usize = 1600;
/// A larger export is left to `generate`.
const MOST_EXPORT_BYTES: usize = 8 << 20;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct LevelRequest {
    #[serde(default)]
    set: Settings,
    /// Of a generator's output; by default that of replicate `row`.
    seed: Option<u32>,
    #[serde(default)]
    row: u32,
    #[serde(default)]
    reference: bool,
    #[serde(default)]
    overlays: Vec<Overlay>,
    /// The parameters that a point of the reference drew at random.
    #[serde(default)]
    reference_set: Settings,
    /// To be measured besides the usual ones.
    #[serde(default)]
    metrics: Vec<String>,
}

pub(super) fn level(call: &Call, request: LevelRequest) -> Result<Json> {
    let LevelRequest { set, seed, row, reference, mut overlays, reference_set, metrics: further } = request;
    let source = match &call.session.reference {
        Some(source) if reference => source,
        None if reference => bail!("this page has no reference; start it with --reference"),
        _ => &call.session.source,
    };
    let mut metrics = call.shown(None)?;
    let of_overlays = overlays.iter().filter_map(|overlay| overlay.metric(&source.value));
    for name in further.iter().map(String::as_str).chain(of_overlays) {
        if !metrics.contains(&name) {
            metrics.extend(call.offered(&[name])?);
        }
    }
    metrics.retain(|name| source.value.has_metric(name));
    let (samples, product, shown) = if let Source::Generator(generator) = &source.value {
        let mut sampler = if reference {
            Sampler::new(&with_settings(generator.clone(), &reference_set)?, &metrics)?
        } else {
            call.sampler(&set, &metrics)?
        };
        sampler.sampling = call.sampling();
        let seed = seed.unwrap_or(sampler.seeds().get(u64::from(row) % Seeds::COUNT));
        let plan = Plan::Rows(vec![(seed, sampler.source().values().into())]);
        let (samples, mut kept) = sampler.run_showing(plan, 1, |_, product| Some(product.clone()))?;
        (
            samples,
            kept.remove(0),
            Named { text: source.text.clone(), value: Source::Generator(sampler.source().clone()) },
        )
    } else {
        let (samples, mut products) = levels(call, &source.value, row as usize..row as usize + 1, &metrics)?;
        (samples, products.pop(), source.clone())
    };

    let artifact = product.as_ref().and_then(|product| product.artifact.as_deref());
    if artifact.is_none_or(|artifact| kinds::downcast::<TileGrid>(artifact).is_none()) {
        overlays.clear();
    }
    let drawn = match artifact.zip(samples.metric_set()) {
        Some((artifact, metrics)) if !overlays.is_empty() => overlay::draw(artifact, &overlays, &metrics.rules),
        _ => Drawn::default(),
    };
    let picture = drawn.picture.or_else(|| samples.metric_set()?.picture(product.as_ref()?));
    // Several floors lie side by side.
    let size_drawn = picture.as_ref().and_then(|picture| Some(picture.annotations()?.size.to_vec()));
    let mut sample = card(&samples, 0, picture.clone().and_then(|picture| picture_url(picture, LARGE)));
    sample["reason"] = reason_in(picture.as_ref()).into();
    Ok(json!({
        "sample": sample,
        "annotated": picture.as_ref().and_then(Picture::annotations).is_some_and(|drawn| !drawn.are_only_a_key()),
        "key": key_to(&picture, 240.0),
        "size": size_drawn.or_else(|| kinds::of(artifact?).size(artifact?)),
        "marks": drawn.marks,
        "export": artifact.and_then(download),
        "takes_overlays": artifact.is_some_and(|artifact| kinds::downcast::<TileGrid>(artifact).is_some()),
        "failure": samples.message(0).map(|message| call.with_evidence(format!("{}: {message}", samples.status(0)))),
        "command": commands(call, &shown, &samples, &overlays)?.join(" && "),
    }))
}

/// Those that give its numbers, its picture and its overlays.
fn commands(call: &Call, source: &Named<Source>, samples: &Samples, overlays: &[Overlay]) -> Result<Vec<String>> {
    let mut commands = vec![measure_command(call.on_source::<measure::Options>(source)?, samples, false)?];
    let seed = samples.seed(0);
    if let Some(seed) = seed
        && samples.status(0) == Status::Ok
    {
        commands.push(call.on_source::<generate::Options>(source)?.with("replay", seed)?.command_line());
    }
    let SyntaxParts { vga, lines } = SyntaxParts::for_overlays(overlays);
    if vga || lines {
        let mut arguments = call.on_source::<syntax::Options>(source)?;
        if let Some(seed) = seed {
            arguments.add("seeds", &seed.to_string())?;
        }
        commands.push(
            arguments.with("lines", if lines { "minimal" } else { "none" })?.with("no-vga", !vga)?.command_line(),
        );
    }
    Ok(commands)
}

/// The content's file as the page offers it, unless it has none or a large one.
fn download(artifact: &dyn Artifact) -> Option<Json> {
    let export = artifact.export().filter(|export| export.bytes.len() <= MOST_EXPORT_BYTES)?;
    let media_type = if export.extension == "wav" { "audio/wav" } else { "application/octet-stream" };
    Some(json!({ "extension": export.extension, "url": data_url(media_type, &export.bytes) }))
}
