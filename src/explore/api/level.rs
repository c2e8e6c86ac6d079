//! One output, large.

use std::any::Any;

use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::content::{card, data_url, levels, picture_url};
use super::overlay::{self, Overlay};
use crate::explore::call::{Call, Settings};
use crate::sample::Plan;
use crate::{Result, Sampler, Source, TileGrid, bail};

const LARGE: usize = 1600;
/// A larger export is left to `generate`.
const MOST_EXPORT_BYTES: usize = 8 << 20;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Level {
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
}

pub(super) fn level(call: &Call, Level { set, seed, row, reference, overlays }: Level) -> Result<Json> {
    let source = match &call.session.reference {
        Some(source) if reference => source,
        None if reference => bail!("this page has no reference; start it with --reference"),
        _ => &call.session.source,
    };
    let metrics = call.shown(None)?;
    let (samples, product, command) = if let Source::Generator(generator) = &source.value {
        let mut sampler = if reference { Sampler::new(generator, &[])? } else { call.sampler(&set, &metrics)? };
        sampler.sampling = call.sampling();
        let (values, seed) = (
            sampler.source().values(),
            seed.unwrap_or(sampler.seeds().get(u64::from(row) % pcgkit_core::Seeds::COUNT)),
        );
        if u64::from(seed) >= pcgkit_core::Seeds::COUNT {
            bail!("a seed has 31 bits, so {seed} is too large");
        }
        let (samples, mut kept) =
            sampler.run_showing(Plan::Rows(vec![(seed, values.into())]), 1, |_, product| Some(product.clone()))?;
        (
            samples,
            kept.remove(0),
            call.command(format_args!("generate {} --replay {seed}", sampler.source().arguments_at(values))),
        )
    } else {
        let (samples, mut products) = levels(call, &source.value, row as usize..row as usize + 1, &metrics)?;
        let command = call.command(format_args!("measure {}", source.word));
        (samples, products.pop(), command)
    };

    let artifact = product.as_ref().and_then(|product| product.artifact.as_deref());
    let grid = artifact.and_then(|artifact| (artifact as &dyn Any).downcast_ref::<TileGrid>());
    let drawn = grid.filter(|_| !overlays.is_empty()).map(|grid| overlay::draw(grid, &overlays)).unwrap_or_default();
    let picture = drawn.picture.or_else(|| product.as_ref()?.picture());
    let export =
        artifact.and_then(|artifact| artifact.export()).filter(|export| export.bytes.len() <= MOST_EXPORT_BYTES);
    let export = export.map(|export| {
        let kind = if export.extension == "wav" { "audio/wav" } else { "application/octet-stream" };
        json!({ "extension": export.extension, "url": data_url(kind, &export.bytes) })
    });
    Ok(json!({
        "sample": card(&samples, 0, picture.and_then(|picture| picture_url(picture, LARGE))),
        "size": grid.map(|grid| [grid.width(), grid.height()]),
        "marks": drawn.marks,
        "export": export,
        "command": command,
    }))
}
