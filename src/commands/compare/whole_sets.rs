//! The columns that are about a whole set: e-distance, diversity and copying.

use pcgkit_stats::energy::{self, Energy};
use pcgkit_stats::meter::Meter;
use pcgkit_stats::scale::{Scale, standardise};
use serde::Serialize;

use super::groups::{Group, Role};
use crate::commands::shared::sets::Set;
use crate::commands::shared::variety::Distance;
use crate::commands::shared::variety::equal_size::{Draws, Scoring, Stock};
use crate::commands::shared::variety::space::Space;
use crate::commands::shared::variety::yardstick::Yardstick;
use crate::progress::Progress;
use crate::{Interval, MetricSpec, Result};

pub(super) struct WholeSetOptions {
    pub has_edistance: bool,
    pub has_diversity: bool,
    pub has_copying: bool,
    /// For diversity and copying.
    pub distance: Option<Distance>,
    pub near: Option<f64>,
}

#[derive(Default, Serialize)]
pub(super) struct WholeSets {
    /// The equal size at which e-distances are taken, and that of diversity.
    pub edistance_n: Option<usize>,
    pub diversity_n: Option<usize>,
    pub distance: Option<&'static str>,
    pub near: Option<f64>,
    /// One for each group, with the yardstick in the place of the reference.
    pub rows: Vec<SetRow>,
    #[serde(skip)]
    pub distance_in_words: String,
    #[serde(skip)]
    pub advice_on_copies: Option<&'static str>,
}

#[derive(Serialize)]
pub(super) struct SetRow {
    pub source: String,
    pub role: Role,
    pub step: Option<f64>,
    #[serde(flatten)]
    pub scores: SetScores,
}

#[derive(Clone, Copy, Default, Serialize)]
pub(super) struct SetScores {
    pub e_distance: Option<f64>,
    pub energy_unbiased: Option<f64>,
    pub mean_distance: Option<f64>,
    pub vendi: Option<f64>,
    pub near_copy_share: Option<f64>,
    pub near_copy_ci: Option<Interval>,
}

impl WholeSets {
    /// `place` is that of the group among all.
    pub fn scores_of(&self, place: usize, group: &Group) -> SetScores {
        match group.role {
            Role::Reference => SetScores::default(),
            Role::Source => self.rows[place].scores,
            Role::Yardstick => self.rows[0].scores,
        }
    }
}

pub(super) fn score(
    groups: &[Group],
    metrics: &[MetricSpec],
    options: &WholeSetOptions,
    seed: u64,
    progress: &Progress,
    warnings: &mut Vec<String>,
) -> Result<Option<WholeSets>> {
    if !options.has_edistance && options.distance.is_none() {
        return Ok(None);
    }
    let row = |group: &Group| {
        let is_reference = group.role == Role::Reference;
        SetRow {
            source: if is_reference { format!("{} (held out)", group.name.full) } else { group.name.full.clone() },
            role: if is_reference { Role::Yardstick } else { group.role },
            step: group.step,
            scores: SetScores::default(),
        }
    };
    let mut found = WholeSets { rows: groups.iter().map(row).collect(), ..WholeSets::default() };
    if options.has_edistance {
        add_edistances(&mut found, groups, metrics, seed, warnings)?;
    }
    if let Some(distance) = options.distance.clone() {
        let space = Space::new(distance, groups.iter().map(|group| (group.name.clone(), group.set.clone())).collect())?;
        progress.metered("finding neighbours", |meter| {
            add_neighbours(&mut found, &space, options, seed, meter, warnings)
        })?;
    }
    if (options.has_edistance && found.edistance_n.is_none()) || (options.has_diversity && found.diversity_n.is_none())
    {
        warnings.push(
            "there are no scores at equal n, which need four levels of the reference and two of each source".into(),
        );
    }
    Ok(Some(found))
}

/// On the reference's scale, so that all rows share one.
fn add_edistances(
    found: &mut WholeSets,
    groups: &[Group],
    metrics: &[MetricSpec],
    seed: u64,
    warnings: &mut Vec<String>,
) -> Result<()> {
    let mut of_sets = Vec::new();
    let sets = Set::all(&Vec::from_iter(groups.iter().map(Group::samples)), metrics, &mut of_sets)?;
    warnings.extend(
        of_sets
            .into_iter()
            .filter(|warning| warning.contains("flatter"))
            .map(|warning| format!("for the e-distance, {warning}")),
    );
    let stock = |(set, group): (&Set, &Group)| Stock::new(set.rows.len(), &group.samples().labels().of_rows(&set.rows));
    let Some(Draws { n, draws }) = Draws::of(&Vec::from_iter(sets.iter().zip(groups).map(stock)), true, seed) else {
        return Ok(());
    };
    let pick = |columns: &[Vec<f64>], rows: &[usize]| -> Vec<Vec<f64>> {
        columns.iter().map(|column| rows.iter().map(|&row| column[row]).collect()).collect()
    };
    for (place, (set, row)) in sets.iter().zip(&mut found.rows).enumerate() {
        let scaled = standardise(&sets[0].columns, &set.columns, Scale::Reference);
        let distances = draws.iter().map(|draw| {
            energy::distance(&pick(&scaled.reference, &draw.rest), &pick(&scaled.candidate, &draw.rows[place]))
        });
        let distances = distances.collect::<Result<Vec<Energy>>>()?;
        let mean = |value: fn(&Energy) -> Option<f64>| {
            Some(distances.iter().map(value).sum::<Option<f64>>()? / distances.len() as f64)
        };
        row.scores.e_distance = mean(|energy| Some(energy.e_distance));
        row.scores.energy_unbiased = mean(|energy| energy.unbiased);
    }
    found.edistance_n = Some(n);
    Ok(())
}

fn add_neighbours(
    found: &mut WholeSets,
    space: &Space,
    options: &WholeSetOptions,
    seed: u64,
    meter: Meter,
    warnings: &mut Vec<String>,
) -> Result<()> {
    found.distance = Some(space.name);
    found.distance_in_words = space.in_words.clone();
    warnings.extend(space.warnings.clone());
    let step = meter.part(1.0 / (space.sets.len() + 1) as f64);
    let yardstick = Yardstick::of(space, options.near, 0, seed, step)?;
    if options.has_copying {
        // A copy of any real level counts, so the whole reference is searched. A share does not depend on the source's size.
        warnings.extend(yardstick.warning.clone());
        found.near = Some(yardstick.near);
        found.rows[0].scores.near_copy_share = yardstick.held_out_share();
        for (set, row) in found.rows.iter_mut().enumerate().skip(1) {
            let across = space.across([&space.whole(set), &space.whole(0)], [None, None], 1, seed, step)?;
            let copies = yardstick.near_copies(&space.sets[set], &across.nearest);
            row.scores.near_copy_share = Some(copies.share);
            row.scores.near_copy_ci = copies.interval;
            warnings.extend(copies.hidden_by_twins);
            if copies.is_above_yardstick {
                found.advice_on_copies = space.of_content.as_ref().and_then(|distance| distance.advice_on_copies());
            }
        }
    }
    if options.has_diversity {
        let scoring =
            Scoring { space, yardstick: &yardstick, bandwidth: Yardstick::usual_bandwidth(space, seed)?, k: 0, seed };
        let Some(draws) = scoring.draws(true) else { return Ok(()) };
        for (row, scores) in found.rows.iter_mut().zip(scoring.at_equal_size(&draws, step)?) {
            row.scores.mean_distance = scores.mean_distance;
            row.scores.vendi = scores.vendi;
        }
        found.diversity_n = Some(draws.n);
    }
    Ok(())
}
