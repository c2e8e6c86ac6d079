//! A program as the sampler sees it, and what is noticed about it on the way.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use pcgkit_core::words;

use super::fault::{Evidence, Fault};
use super::lock;
use super::made::{Content, Made, Maker, Opaque};
use super::tiles::Tiles;
use crate::io::{excerpt, some_of};
use crate::source::legend::spelling;
use crate::source::producer::Producer;
use crate::source::{Outcome, Product, Requests};
use crate::{Artifact, MetricSpec, Result, Tile};

/// After the first batch, a request is repeated once this many samples are made, and whenever they have doubled.
const FIRST_REPEAT: usize = 16;
/// Of tiles and metrics that come unannounced, which a faulty program could invent without end.
const MOST_SURPRISES: usize = 100;

pub struct External {
    pub name: String,
    pub identity: String,
    pub timeout: Duration,
    pub maker: Box<dyn Maker>,
    pub tiles: Tiles,
    /// The program's own metrics.
    pub metrics: Vec<MetricSpec>,
    pub evidence: Evidence,
    pub noticed: Mutex<Noticed>,
}

/// Of each thing the case with the least seed is kept, so that warnings do not depend on the threads.
#[derive(Default)]
pub struct Noticed {
    flaw: Option<(u32, String)>,
    /// Each with a seed, and how many of it that sample has.
    unknown_tiles: BTreeMap<Tile, (u32, usize)>,
    /// How many samples had any. It depends on how many were made, so it stays out of reports.
    with_unknown_tiles: usize,
    /// Metrics that were not known at the start, and whether they are measured all the same.
    pub late_metrics: BTreeMap<String, bool>,
    /// An earlier request with its answer, to be asked again.
    pub witness: Option<(Requests, Made)>,
    /// Whether any level has had a solid tile, once there has been a level.
    has_solid: Option<bool>,
    made: usize,
    next_repeat: usize,
    inconsistency: Option<String>,
}

impl Noticed {
    fn flaw(&mut self, seed: u32, text: String) {
        self.flaw = self.flaw.take().into_iter().chain([(seed, text)]).min();
    }
}

/// Asks for one sample.
pub fn make_one(maker: &dyn Maker, request: &Requests) -> Result<Result<Made, Fault>> {
    let mut answer = None;
    maker.make(request, &mut |_, made| {
        answer = Some(made);
        Ok(())
    })?;
    answer.ok_or_else(|| "it gave nothing".into())
}

impl External {
    fn product(&self, seed: u32, made: Made) -> Result<Product> {
        let Made { content, metrics, mut picture, remarks } = made;
        remarks.warnings.into_iter().for_each(|warning| lock(&self.noticed).flaw(seed, warning));
        for (name, value) in &metrics {
            match (self.metrics.iter().find(|spec| spec.name == *name), value) {
                (Some(spec), &Some(value)) if spec.clamp(value) != value => {
                    lock(&self.noticed).flaw(seed, format!("`{name}` is {value}, outside the bounds that it declares"));
                }
                (Some(_), _) => {}
                (None, _) => insert_least(&mut lock(&self.noticed).late_metrics, name.clone(), false, |_| {}),
            }
        }
        let artifact: Option<Arc<dyn Artifact>> = match content {
            Some(Content::Level(level)) => {
                let (grid, unknown) = self.tiles.grid(level)?;
                let mut noticed = lock(&self.noticed);
                noticed.has_solid = Some(noticed.has_solid == Some(true) || grid.bits().count_ones() > 0);
                noticed.with_unknown_tiles += usize::from(!unknown.is_empty());
                for (tile, count) in unknown {
                    let case = (seed, count);
                    insert_least(&mut noticed.unknown_tiles, tile, case, |kept| *kept = case.min(*kept));
                }
                Some(Arc::new(grid))
            }
            Some(Content::Other(file)) => Some(Arc::new(Opaque { file: Some(file), picture: picture.take() })),
            None if picture.is_some() => Some(Arc::new(Opaque { file: None, picture: picture.take() })),
            None => None,
        };
        Ok(Product { artifact, metrics, picture })
    }

    /// Asks for an earlier sample again. Often another process made it, which shows up the likes of salted hashes.
    fn repeat(&self, next_witness: (Requests, Made)) -> Result<()> {
        let witness = {
            let mut noticed = lock(&self.noticed);
            if noticed.made < noticed.next_repeat {
                return Ok(());
            }
            noticed.next_repeat = FIRST_REPEAT.max(2 * noticed.made);
            noticed.witness.replace(next_witness)
        };
        if let Some((request, first)) = witness
            && let Some(difference) = make_one(&*self.maker, &request)?.ok().and_then(|again| first.difference(&again))
        {
            let mut noticed = lock(&self.noticed);
            noticed.next_repeat = usize::MAX;
            noticed.inconsistency = Some(format!(
                "is not deterministic: asked again for seed {}, it gave {difference}, so replays and pictures will \
                 differ from what was measured. Seed all its randomness from each request, and lift any time limit in it",
                request.seeds[0]
            ));
        }
        Ok(())
    }
}

/// Adds the key or updates its value, and keeps only the least keys.
fn insert_least<K: Ord, V>(map: &mut BTreeMap<K, V>, key: K, value: V, update: impl FnOnce(&mut V)) {
    map.entry(key).and_modify(update).or_insert(value);
    if map.len() > MOST_SURPRISES {
        map.pop_last();
    }
}

impl Producer for External {
    fn produce(&self, requests: &Requests, deliver: &mut dyn FnMut(Outcome)) -> Result<()> {
        let is_due = {
            let mut noticed = lock(&self.noticed);
            noticed.made += requests.seeds.len();
            noticed.made >= noticed.next_repeat
        };
        let mut witness = None;
        let made = self.maker.make(requests, &mut |index, made| {
            let seed = requests.seeds[index];
            if let (true, None, Ok(made)) = (is_due, &witness, &made) {
                witness = requests.iter().nth(index).map(|(seed, values)| (Requests::one(seed, values), made.clone()));
            }
            let product = made.and_then(|made| Ok(self.product(seed, made)?));
            deliver(product.map_err(|fault| self.evidence.keep(fault, || format!("{}, at seed {seed}", self.name))));
            Ok(())
        });
        made.and_then(|()| witness.map_or(Ok(()), |witness| self.repeat(witness)))
            .map_err(|error| error.context(&self.name))
    }

    fn identity(&self) -> String {
        self.identity.clone()
    }

    fn timeout(&self) -> Option<Duration> {
        Some(self.timeout)
    }

    fn evidence(&self) -> Vec<String> {
        let (noticed, mut notes) = (lock(&self.noticed), self.evidence.notes());
        let missed = noticed.late_metrics.iter().filter(|(_, is_measured)| !**is_measured);
        let (name, missed) = (&self.name, some_of(missed.map(|(name, _)| excerpt(name)), 8));
        if !missed.is_empty() {
            notes.push(format!(
                "{name} also gives {missed}, though not in its first reply; name each with --metric or in its greeting"
            ));
        }
        if noticed.with_unknown_tiles > 0 {
            let (some, all) = (words::thousands(noticed.with_unknown_tiles), words::count(noticed.made, "request"));
            notes.push(format!("{name} gave tiles that the legend lacks for {some} of {all}"));
        }
        notes
    }

    fn warnings(&self) -> Vec<String> {
        let (noticed, name) = (lock(&self.noticed), &self.name);
        let mut warnings = Vec::from_iter(noticed.inconsistency.iter().map(|text| format!("{name} {text}")));
        warnings.extend(noticed.flaw.iter().map(|(seed, text)| format!("{name}, at seed {seed} for one: {text}")));
        if !noticed.unknown_tiles.is_empty() {
            let tiles = noticed.unknown_tiles.iter().map(|(&tile, &(seed, count))| {
                format!("{} ({} at seed {seed})", spelling::show(tile), words::count(count, "tile"))
            });
            warnings.push(format!(
                "{name}: the legend {} lacks {}; such tiles have no tags, and count as open",
                self.tiles.name,
                some_of(tiles, 8)
            ));
        }
        if self.tiles.is_given && noticed.has_solid == Some(false) {
            warnings.push(format!("{name}: no tile is solid by the legend {}", self.tiles.name));
        }
        warnings
    }
}
