//! The options that choose what a corpus holds of its files: `limit=`, `split=`, `window=` and `stride=`.

use std::sync::Arc;

use pcgkit_core::{Subject, bail_about, words};
use rayon::prelude::*;

use crate::io::settings::{self, Setting};
use crate::io::{Remarks, limits};
use crate::kinds::{self, Area};
use crate::source::labelled_path::FileLabels;
use crate::{Artifact, Result, Rng, bail};

/// One level of a corpus that is being opened.
#[derive(Clone)]
pub(in crate::source) struct Row {
    pub id: String,
    pub content: Arc<dyn Artifact>,
    pub labels: FileLabels,
    /// The id of the level that it was cut from.
    pub whole: Option<String>,
}

#[derive(Debug, Clone, Copy, Default)]
pub(in crate::source) struct Shaping {
    limit: Option<usize>,
    cut: Option<Cut>,
}

#[derive(Debug, Clone, Copy)]
struct Cut {
    width: usize,
    /// A window is as high as its level.
    height: Option<usize>,
    stride: Option<usize>,
}

impl Shaping {
    /// Takes its own options out of `settings`.
    pub fn take(settings: &mut Vec<Setting>) -> Result<Self> {
        let limit = take_count(settings, "limit")?;
        let window = take_count(settings, "window")?;
        let stride = take_count(settings, "stride")?;
        let about = |name: &str| Subject::Parameter(name.into());
        let cut = match (take(settings, "split"), window) {
            (Some(_), Some(_)) => bail_about!(about("window"), "give `split=` or `window=`, not both"),
            (Some(size), None) => match settings::parse_size(&size) {
                Some([width, height]) => Some(Cut { width, height: Some(height), stride }),
                _ => bail_about!(about("split"), "split={size}: expected WIDTHxHEIGHT in tiles, as in 11x16"),
            },
            (None, Some(width)) => Some(Cut { width, height: None, stride }),
            (None, None) if stride.is_some() => bail_about!(about("stride"), "`stride=` needs `window=` or `split=`"),
            (None, None) => None,
        };
        Ok(Self { limit, cut })
    }

    /// The rows of the path called `name`: cut first, and then limited.
    pub fn apply(&self, rows: Vec<Row>, name: &str, seed: u64, remarks: &mut Remarks) -> Result<Vec<Row>> {
        let Some(cut) = self.cut else {
            let Some(chosen) = limited(self.limit, rows.len(), "level", name, seed, remarks) else { return Ok(rows) };
            return Ok(chosen.into_iter().map(|row| rows[row].clone()).collect());
        };
        let mut pieces = cut.places(&rows, name, remarks)?;
        if let Some(chosen) = limited(self.limit, pieces.len(), "piece", name, seed, remarks) {
            pieces = chosen.into_iter().map(|piece| pieces[piece]).collect();
        }
        let cells = pieces.iter().map(|(_, area)| area.width * area.height).sum();
        let too_many = |error: crate::Error| {
            error.context(format_args!("{name} has too many pieces; add `limit=` or raise `stride=`"))
        };
        limits::check_corpus(cells).map_err(too_many)?;
        limits::check_room_for_levels(pieces.len(), cells as f64 + 400.0 * pieces.len() as f64).map_err(too_many)?;
        let piece = |&(row, area): &(usize, Area)| {
            let Row { id, content, labels, .. } = &rows[row];
            let content = kinds::of(&**content)
                .crop(&**content, area)
                .map_err(|error| error.context(format_args!("{name}, level {id}")))?;
            let place = if cut.height.is_some() { format!("{}-{}", area.x, area.y) } else { area.x.to_string() };
            Ok(Row { id: format!("{id}@{place}"), content, labels: labels.clone(), whole: Some(id.clone()) })
        };
        pieces.par_iter().map(piece).collect::<Vec<Result<Row>>>().into_iter().collect()
    }
}

impl Cut {
    /// Each piece, by its row and its place there.
    fn places(self, rows: &[Row], name: &str, remarks: &mut Remarks) -> Result<Vec<(usize, Area)>> {
        let mut pieces = Vec::new();
        let mut too_small = 0;
        let mut with_rest = 0;
        for (number, row) in rows.iter().enumerate() {
            let kind = kinds::of(&*row.content);
            let Some(&[whole_width, whole_height]) = kind.size(&*row.content).as_deref() else {
                bail!("{name} holds {}, which cannot be cut into pieces", kind.name());
            };
            let Self { width, height, stride } = self;
            let height = height.unwrap_or(whole_height);
            if width > whole_width || height > whole_height {
                too_small += 1;
                continue;
            }
            let [across, down] = [width, height].map(|side| stride.unwrap_or(side));
            with_rest += usize::from((whole_width - width) % across > 0 || (whole_height - height) % down > 0);
            for y in (0..=whole_height - height).step_by(down) {
                pieces
                    .extend((0..=whole_width - width).step_by(across).map(|x| (number, Area { x, y, width, height })));
            }
        }
        let size = self.height.map_or(pcgkit_core::words::count(self.width, "column"), |height| {
            format!("{} x {height} tiles", self.width)
        });
        if pieces.is_empty() {
            bail!("no level of {name} has room for a piece of {size}");
        }
        if too_small > 0 {
            remarks.warn(format!(
                "{name}: left out {}, too small for a piece of {size}",
                words::count(too_small, "level")
            ));
        }
        let stride = self.stride.map_or("without overlap".into(), |stride| format!("with the stride {stride}"));
        let rest =
            if with_rest > 0 { format!("; {with_rest} of them leave a rest, which is dropped") } else { String::new() };
        let levels = words::count(rows.len() - too_small, "level");
        remarks.note(format!(
            "{name}: cut {levels} into {} of {size}, {stride}{rest}",
            words::count(pieces.len(), "piece")
        ));
        Ok(pieces)
    }
}

/// The places of a seeded sample of `count` things, in order, unless all are within the limit.
pub(in crate::source) fn limited(
    limit: Option<usize>,
    count: usize,
    noun: &str,
    name: &str,
    seed: u64,
    remarks: &mut Remarks,
) -> Option<Vec<usize>> {
    let limit = limit?;
    let all = words::count(count, noun);
    if limit >= count {
        if limit > count {
            remarks.note(format!("{name} has only {all}, fewer than limit={limit}"));
        }
        return None;
    }
    remarks.note(format!("{name}: taking {} of {all} at random; --seed chooses them", words::thousands(limit)));
    let mut chosen = Vec::from_iter(0..count);
    Rng::new(seed).shuffle(&mut chosen);
    chosen.truncate(limit);
    chosen.sort_unstable();
    Some(chosen)
}

pub(in crate::source) fn take_count(settings: &mut Vec<Setting>, name: &str) -> Result<Option<usize>> {
    let Some(text) = take(settings, name) else { return Ok(None) };
    match count(&text) {
        Some(count) => Ok(Some(count)),
        None => bail_about!(Subject::Parameter(name.into()), "{name}={text}: expected a whole number of at least 1"),
    }
}

fn take(settings: &mut Vec<Setting>, name: &str) -> Option<String> {
    settings.extract_if(.., |(option, _)| option == name).last().map(|(_, value)| value)
}

fn count(text: &str) -> Option<usize> {
    text.trim().parse().ok().filter(|&count| count > 0)
}
