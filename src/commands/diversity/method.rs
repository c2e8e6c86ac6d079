//! How varied each set is, and how novel beside a reference.

use pcgkit_core::words;
use pcgkit_stats::meter::Meter;
use pcgkit_stats::neighbours::{Fidelity, Neighbour};
use pcgkit_stats::summary::defined;
use serde::Serialize;

use crate::commands::shared::expression::Condition;
use crate::commands::shared::sets::SetName;
use crate::commands::shared::variety::Distance;
use crate::commands::shared::variety::benchmark::Shares;
use crate::commands::shared::variety::equal_size::{Scores, Scoring};
use crate::commands::shared::variety::space::{Inside, Space};
use crate::commands::shared::variety::yardstick::Yardstick;
use crate::progress::Progress;
use crate::sample::{Tally, WithContent};
use crate::{Interval, Result};

pub(super) struct DiversityOptions {
    /// Whether the first set is a reference.
    pub has_reference: bool,
    pub distance: Distance,
    /// The metrics of a distance in the metrics.
    pub compared: Vec<String>,
    pub near: Option<f64>,
    pub bandwidth: Option<f64>,
    pub neighbours: usize,
    pub quality: Option<Condition>,
    pub apart: Option<f64>,
    pub seed: u64,
}

#[derive(Serialize)]
pub(super) struct Diversity {
    pub distance: &'static str,
    pub near: f64,
    /// The set whose own distances set `near`, unless the user did.
    pub near_from: Option<String>,
    pub bandwidth: f64,
    pub neighbours: usize,
    /// Its `near_copy_share` is that of its levels if each in turn is held out.
    pub reference: Option<SetDiversity>,
    pub sources: Vec<SetDiversity>,
    /// The size of `at_equal_n`, which is the mean of so many draws.
    pub equal_n: Option<usize>,
    pub draws: usize,
    #[serde(skip)]
    pub space: Space,
    #[serde(skip)]
    pub yardstick: Yardstick,
    #[serde(skip)]
    pub warnings: Vec<String>,
}

#[derive(Serialize)]
pub(super) struct SetDiversity {
    pub source: String,
    pub name: String,
    pub n: usize,
    pub n_left_out: usize,
    pub runs: Option<usize>,
    pub distinct: usize,
    pub mean_distance: Option<f64>,
    pub vendi: f64,
    pub near_duplicate_share: Option<f64>,
    #[serde(flatten)]
    pub novelty: Option<Novelty>,
    pub at_equal_n: Option<Scores>,
    pub pcg_benchmark: Shares,
    /// Its place in the space.
    #[serde(skip)]
    pub set: usize,
    #[serde(skip)]
    pub nearest: Vec<Option<Neighbour>>,
    #[serde(skip)]
    pub reference_nearest: Vec<Neighbour>,
    #[serde(skip)]
    pub hidden_by_twins: Option<String>,
}

#[derive(Clone, Copy, Default, Serialize)]
pub(super) struct Novelty {
    pub near_copy_share: Option<f64>,
    pub near_copy_ci: Option<Interval>,
    /// Whether the share is clearly above that of held-out levels of the reference.
    pub copies: bool,
    #[serde(flatten)]
    pub fidelity: Fidelity,
}

pub(super) fn diversity(sets: Vec<WithContent>, options: &DiversityOptions, progress: &Progress) -> Result<Diversity> {
    let DiversityOptions { has_reference, seed, .. } = *options;
    let mut warnings = Vec::new();
    let mut shares = Vec::new();
    let mut named = Vec::new();
    for (name, set) in SetName::all(&Vec::from_iter(sets.iter().map(|set| &set.samples))).into_iter().zip(sets) {
        warnings.extend(Tally::of(&set.samples).warnings()?);
        warnings.extend(set.samples.labels().warning_on_steps(&name.full));
        shares.push(Shares::with_quality(&set.samples, options.quality.as_ref())?);
        named.push((name, WithContent { samples: set.samples.keeping(&options.compared), ..set }));
    }
    let space = Space::new(options.distance.clone(), named)?;
    let k = if has_reference { options.neighbours } else { 0 };
    let bandwidth = options.bandwidth.map_or_else(|| Yardstick::usual_bandwidth(&space, seed), Ok)?;

    let stage = progress.stage_by_share("finding neighbours");
    let add_share = |share| stage.add_share(share);
    let size = |set: usize| space.sets[set].samples.len() as f64;
    let pairs_of = |set: usize| size(set) * (size(set) / 2.0 + if has_reference && set > 0 { size(0) } else { 0.0 });
    let all_pairs: f64 = (0..space.sets.len()).map(pairs_of).sum();
    let meter_for = |set: usize| Meter::new(&add_share).part(pairs_of(set) / all_pairs);
    // The eigenvalues of the Vendi score take one thread, and the search has the others.
    let vendi_of_all = || {
        (0..space.sets.len()).map(|set| space.vendi(&space.whole(set), bandwidth, seed)).collect::<Result<Vec<f64>>>()
    };
    let search = || -> Result<_> {
        let yardstick = Yardstick::of(&space, options.near, k, seed, meter_for(0))?;
        let mut found = vec![of_set(&space, 0, &yardstick.inside, &yardstick)];
        for set in 1..space.sets.len() {
            found.push(search_set(&space, set, &yardstick, k, seed, meter_for(set))?);
        }
        Ok((yardstick, found))
    };
    let (vendi, searched) = rayon::join(vendi_of_all, search);
    let (yardstick, mut found) = searched?;
    drop(stage);

    let scoring = Scoring { space: &space, yardstick: &yardstick, bandwidth, k, seed };
    let needs_draws = found.iter().any(|set| set.n != found[0].n || set.runs > Some(1)) || has_reference;
    let draws = if needs_draws { scoring.draws(has_reference) } else { None };
    let at_equal_n = draws
        .as_ref()
        .map(|draws| progress.metered("scoring at equal n", |meter| scoring.at_equal_size(draws, meter)))
        .transpose()?;
    for ((own, vendi), mut shares) in found.iter_mut().zip(vendi?).zip(shares) {
        if let Some(apart) = options.apart {
            progress
                .metered("counting what lies apart", |meter| shares.add_diversity(&space, own.set, apart, meter))?;
        }
        own.vendi = vendi;
        own.pcg_benchmark = shares;
        own.at_equal_n = at_equal_n.as_ref().map(|scores| scores[own.set]);
    }

    warnings.extend(space.warnings.iter().chain(&yardstick.warning).cloned());
    warnings.extend(found.iter().filter_map(|own| own.hidden_by_twins.clone()));
    let mut reference = None;
    if has_reference {
        let novelty = Some(Novelty { near_copy_share: yardstick.held_out_share(), ..Novelty::default() });
        reference = Some(SetDiversity { novelty, ..found.remove(0) });
        let lacks_balls = |own: &&SetDiversity| {
            own.novelty.is_some_and(|novelty| novelty.fidelity.recall.is_none() || novelty.fidelity.precision.is_none())
        };
        let names = words::list(found.iter().filter(lacks_balls).map(|own| &own.source));
        if !names.is_empty() {
            warnings.push(format!(
                "some scores of {names} are undefined, since a set has too few levels for --neighbours {k}"
            ));
        }
    }
    Ok(Diversity {
        distance: space.name,
        near: yardstick.near,
        near_from: if options.near.is_none() { Some(space.sets[0].name.full.clone()) } else { None },
        bandwidth,
        neighbours: options.neighbours,
        reference,
        sources: found,
        equal_n: draws.as_ref().map(|draws| draws.n),
        draws: draws.map_or(0, |draws| draws.draws.len()),
        space,
        yardstick,
        warnings,
    })
}

/// Searches within one set, and from there into the reference unless `k` is 0.
fn search_set(
    space: &Space,
    set: usize,
    yardstick: &Yardstick,
    k: usize,
    seed: u64,
    meter: Meter,
) -> Result<SetDiversity> {
    let whole = space.whole(set);
    let own_pairs = whole.rows.len() as f64 / 2.0;
    let own_share = if k == 0 { 1.0 } else { own_pairs / (own_pairs + space.sets[0].samples.len() as f64) };
    let inside = space.inside(&whole, k, seed.wrapping_add(1), meter.part(own_share))?;
    let mut found = of_set(space, set, &inside, yardstick);
    if k > 0 {
        let insides = [Some(&inside), Some(&yardstick.inside)];
        let across =
            space.across([&whole, &space.whole(0)], insides, k, seed.wrapping_add(2), meter.part(1.0 - own_share))?;
        let copies = yardstick.near_copies(&space.sets[set], &across.nearest);
        found.novelty = Some(Novelty {
            near_copy_share: Some(copies.share),
            near_copy_ci: copies.interval,
            copies: copies.is_above_yardstick,
            fidelity: across.fidelity,
        });
        found.hidden_by_twins = copies.hidden_by_twins;
        found.reference_nearest = across.nearest;
    }
    Ok(found)
}

/// What a search within the set tells. The rest is still to be filled in.
fn of_set(space: &Space, set: usize, inside: &Inside, yardstick: &Yardstick) -> SetDiversity {
    let members = &space.sets[set];
    SetDiversity {
        source: members.name.full.clone(),
        name: members.name.short.clone(),
        n: members.samples.len(),
        n_left_out: members.left_out,
        runs: members.samples.labels().run_count(),
        distinct: inside.distinct,
        mean_distance: defined(inside.within.mean_distance),
        vendi: f64::NAN,
        near_duplicate_share: yardstick.near_duplicate_share(inside),
        novelty: None,
        at_equal_n: None,
        pcg_benchmark: Shares::default(),
        set,
        nearest: inside.within.nearest.clone(),
        reference_nearest: Vec::new(),
        hidden_by_twins: None,
    }
}
