//! The settlements of a world at one generation.

use std::sync::Arc;

use pcgkit_core::suggest::hint;
use pcgkit_core::{Error, Result, bail};

use crate::simulation::Workspace;
use crate::{Attitude, Design, Maps, Point, Prototype, Record, Set, SocialType, Terms};

/// A one-way relation, held by the settlement that it serves.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Relation {
    /// Its index in [`Design::relations`].
    pub kind: usize,
    /// The other party's index in [`World::settlements`].
    pub target: usize,
}

/// The part of a settlement that evolves.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Plan {
    /// Where it stands.
    pub position: Point,
    /// Its districts; never none.
    pub districts: Set,
    /// The relations that it holds.
    pub relations: Vec<Relation>,
}

impl Plan {
    /// Becomes a copy of `other` without allocating.
    pub(crate) fn copy_from(&mut self, other: &Self) {
        self.position = other.position;
        self.districts = other.districts;
        self.relations.clone_from(&other.relations);
    }
}

/// A town, a village or a camp.
#[derive(Debug, Clone, PartialEq)]
pub struct Settlement {
    /// The number by which edits and files know it. It is never used again.
    pub id: u32,
    /// What reports call it.
    pub name: String,
    /// Its index in [`Design::prototypes`].
    pub prototype: usize,
    /// Whether the simulation leaves its position alone.
    pub pinned: bool,
    /// Whether the simulation leaves its districts and relations alone.
    pub locked: bool,
    /// Its position, districts and relations.
    pub plan: Plan,
}

/// The master that a slave answers to.
pub(crate) struct NearestMaster {
    /// Its index in [`World::settlements`].
    pub index: usize,
    /// How far outside its territory the slave lies; 0 if inside.
    pub outside: f64,
}

/// Settlements on a landscape, under a design.
#[derive(Debug, Clone)]
pub struct World {
    pub(crate) design: Arc<Design>,
    pub(crate) maps: Arc<Maps>,
    pub(crate) seed: u64,
    pub(crate) generation: u32,
    pub(crate) next_id: u32,
    pub(crate) settlements: Vec<Settlement>,
    /// For each settlement and then each resource, what it produces beyond its needs. See [`World::restock`].
    pub(crate) surplus: Vec<f64>,
    pub(crate) history: Vec<Record>,
}

impl World {
    /// Generation 0: as many settlements of each prototype as the design counts, each at the best of its polls.
    ///
    /// `maps` must have been made for this design, or for one that differs only in its parameters.
    pub fn new(design: Arc<Design>, maps: Arc<Maps>, seed: u64) -> Self {
        Self::new_watched(design, maps, seed, &mut |_| Ok(())).expect("nothing stops it")
    }

    /// As [`World::new`], and tells `watch` the share of the work that is done. An error from that stops it.
    pub fn new_watched(
        design: Arc<Design>,
        maps: Arc<Maps>,
        seed: u64,
        watch: &mut dyn FnMut(f64) -> Result<()>,
    ) -> Result<Self> {
        let mut world = Self {
            design,
            maps,
            seed,
            generation: 0,
            next_id: 0,
            settlements: Vec::new(),
            surplus: Vec::new(),
            history: Vec::new(),
        };
        world.found_all(|prototype| prototype.count, watch)?;
        world.record(&mut Workspace::default());
        Ok(world)
    }

    /// Places `count` more settlements of each prototype. Masters go first, so that their slaves can find them.
    pub(crate) fn found_all(
        &mut self,
        count: impl Fn(&Prototype) -> usize,
        watch: &mut dyn FnMut(f64) -> Result<()>,
    ) -> Result<()> {
        let design = Arc::clone(&self.design);
        let at_first = self.settlements.len();
        let at_last = at_first + design.prototypes.iter().map(&count).sum::<usize>();
        // Placing a settlement takes a look at each that is there already.
        let work_up_to = |placed: usize| (placed as f64).powi(2) - (at_first as f64).powi(2);
        let prototypes = design.prototypes.iter().enumerate();
        let (masters, others): (Vec<_>, Vec<_>) =
            prototypes.partition(|(_, prototype)| prototype.social_type == SocialType::Master);
        let mut space = Workspace::default();
        for (index, prototype) in masters.into_iter().chain(others) {
            for _ in 0..count(prototype) {
                self.found(index, None, &mut space);
                watch(work_up_to(self.settlements.len()) / work_up_to(at_last))?;
            }
        }
        Ok(())
    }

    /// Simulates this many generations.
    pub fn run(&mut self, generations: u32) {
        self.run_watched(generations, &mut |_| Ok(())).expect("nothing stops it");
    }

    /// As [`World::run`], and tells `watch` the share of the work that is done. An error from that stops it within a
    /// generation, and the world is then of no use.
    pub fn run_watched(&mut self, generations: u32, watch: &mut dyn FnMut(f64) -> Result<()>) -> Result<()> {
        let mut space = Workspace::default();
        for past in 0..generations {
            self.generation = self.generation.saturating_add(1);
            for index in 0..self.settlements.len() {
                self.evolve(index, &mut space);
                watch((f64::from(past) + index as f64 / self.settlements.len() as f64) / f64::from(generations))?;
            }
            self.drop_idle_relations(&mut space);
            self.record(&mut space);
        }
        Ok(())
    }

    fn record(&mut self, space: &mut Workspace) {
        if self.settlements.is_empty() {
            return;
        }
        let mut sums = [0.0; 5];
        let mut min = f64::INFINITY;
        let mut max = f64::NEG_INFINITY;
        for index in 0..self.settlements.len() {
            let terms = self.terms_in(index, space);
            for (sum, term) in sums.iter_mut().zip(terms.to_array()) {
                *sum += term;
            }
            let fitness = terms.weighted(self.design.weights);
            min = min.min(fitness);
            max = max.max(fitness);
        }
        let terms = Terms::from_array(sums.map(|sum| sum / self.settlements.len() as f64));
        let mean = terms.weighted(self.design.weights);
        self.history.push(Record { generation: self.generation, mean, min, max, terms });
    }

    /// The design that it follows.
    pub fn design(&self) -> &Arc<Design> {
        &self.design
    }

    /// The ground that it stands on.
    pub fn maps(&self) -> &Arc<Maps> {
        &self.maps
    }

    /// The seed of all its random draws.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// How many generations have passed.
    pub fn generation(&self) -> u32 {
        self.generation
    }

    /// The settlements, by rising id.
    pub fn settlements(&self) -> &[Settlement] {
        &self.settlements
    }

    /// Fitness at each generation that had settlements.
    pub fn history(&self) -> &[Record] {
        &self.history
    }

    /// The index in [`World::settlements`] of the settlement `id`.
    pub fn index_of(&self, id: u32) -> Result<usize> {
        let found = self.settlements.binary_search_by_key(&id, |settlement| settlement.id);
        found.map_err(|_| Error::new(format_args!("there is no settlement with the id {id}")))
    }

    /// The id of the settlement that has this id or this name.
    pub fn find(&self, id_or_name: &str) -> Result<u32> {
        if let Ok(id) = id_or_name.parse() {
            return self.index_of(id).map(|_| id);
        }
        let mut named = self.settlements.iter().filter(|settlement| settlement.name == id_or_name);
        match (named.next(), named.next()) {
            (Some(only), None) => Ok(only.id),
            (Some(first), Some(second)) => {
                bail!("settlements {} and {} are both called `{id_or_name}`; use an id", first.id, second.id)
            }
            (None, _) => {
                let hint = hint(id_or_name, self.settlements.iter().map(|settlement| settlement.name.as_str()));
                bail!("there is no settlement called `{id_or_name}`{hint}")
            }
        }
    }

    /// The prototype of the settlement at `index`.
    pub fn prototype_of(&self, index: usize) -> &Prototype {
        &self.design.prototypes[self.settlements[index].prototype]
    }

    /// The names of the districts of the settlement at `index`.
    pub fn districts_of(&self, index: usize) -> impl Iterator<Item = &str> {
        self.settlements[index].plan.districts.iter().map(|district| self.design.districts[district].name.as_str())
    }

    /// Every relation, with the index of the settlement that holds it.
    pub fn relations(&self) -> impl Iterator<Item = (usize, Relation)> {
        let held = self.settlements.iter().map(|settlement| &settlement.plan.relations).enumerate();
        held.flat_map(|(holder, relations)| relations.iter().map(move |&relation| (holder, relation)))
    }

    /// For each settlement, those with which it has a relation in either direction, in rising order.
    pub fn partners(&self) -> Vec<Vec<usize>> {
        let mut partners = vec![Vec::new(); self.settlements.len()];
        for (holder, Relation { target, .. }) in self.relations() {
            partners[holder].push(target);
            partners[target].push(holder);
        }
        for list in &mut partners {
            list.sort_unstable();
            list.dedup();
        }
        partners
    }

    /// The relation that sets the attitude between two settlements, with its holder: a negative one before a positive
    /// one before any other. Both orders of the pair give the same.
    pub(crate) fn bond(&self, first: usize, second: usize) -> Option<(usize, Relation)> {
        let held = |holder: usize, target: usize| {
            let relations = self.settlements[holder].plan.relations.iter();
            relations.filter(move |relation| relation.target == target).map(move |&relation| (holder, relation))
        };
        let rank = |&(holder, relation): &(usize, Relation)| {
            let attitude = self.attitude_of(relation);
            (attitude == Attitude::Neutral, attitude, holder)
        };
        held(first, second).chain(held(second, first)).min_by_key(rank)
    }

    /// The attitude that a relation brings about; neutral if it has no effect.
    pub fn attitude_of(&self, relation: Relation) -> Attitude {
        self.design.relations[relation.kind].effect.unwrap_or(Attitude::Neutral)
    }

    /// For a slave, the master that is nearest in proportion to its territory.
    pub(crate) fn nearest_master(&self, index: usize) -> Option<NearestMaster> {
        if self.prototype_of(index).social_type != SocialType::Slave {
            return None;
        }
        let position = self.settlements[index].plan.position;
        let distance = |other: usize| self.settlements[other].plan.position.distance(position);
        let ratio = |other: usize| distance(other) / self.prototype_of(other).territory;
        let masters =
            (0..self.settlements.len()).filter(|&other| self.prototype_of(other).social_type == SocialType::Master);
        let master = masters.min_by(|&a, &b| ratio(a).total_cmp(&ratio(b)))?;
        let outside = (distance(master) - self.prototype_of(master).territory).max(0.0);
        Some(NearestMaster { index: master, outside })
    }

    /// The master in whose territory a slave lies.
    pub fn master_of(&self, index: usize) -> Option<usize> {
        let master = self.nearest_master(index)?;
        if master.outside == 0.0 { Some(master.index) } else { None }
    }
}
