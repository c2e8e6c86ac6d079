//! Which relations can exist side by side (section 4.11).
//!
//! A relation cannot start between two settlements whose attitude it does not accept. One that does start ends those
//! that do not accept its effect, in both directions: a raid ends trade.

use crate::{Attitude, Plan, Relation, World};

impl World {
    /// Why the settlement at `index`, with `plan`, cannot start `new`.
    pub(crate) fn obstacle(&self, index: usize, plan: &Plan, new: Relation) -> Option<&'static str> {
        if new.target == index {
            return Some("a settlement has no relations with itself");
        }
        if plan.relations.contains(&new) {
            return Some("it already has that relation");
        }
        let kinds = &self.design.relations;
        let other = &self.settlements[new.target];
        let ours = plan.relations.iter().filter(|relation| relation.target == new.target);
        let mut theirs = other.plan.relations.iter().filter(|relation| relation.target == index);
        let mut effects = ours.chain(theirs.clone()).filter_map(|relation| kinds[relation.kind].effect).peekable();
        let kind = &kinds[new.kind];
        let is_accepted = match effects.peek() {
            None => kind.accepts(Attitude::Neutral),
            Some(_) => effects.all(|effect| kind.accepts(effect)),
        };
        if !is_accepted {
            return Some("the attitude between the two is not the one that it requires");
        }
        if other.locked && theirs.any(|relation| !kinds[relation.kind].tolerates(kind)) {
            return Some("it would end a relation of the other, which is locked");
        }
        None
    }

    /// Adds `new` to `plan`, in clash of the relations that it ends.
    pub(crate) fn start(&self, plan: &mut Plan, new: Relation) {
        let kinds = &self.design.relations;
        plan.relations.retain(|old| old.target != new.target || kinds[old.kind].tolerates(&kinds[new.kind]));
        plan.relations.push(new);
    }

    /// Ends, and describes, the relations of others that cannot exist beside those of the settlement at `index`.
    pub(super) fn end_clashes_with(&mut self, index: usize) -> Vec<String> {
        let kinds = &self.design.relations;
        let mut ended = Vec::new();
        for held in 0..self.settlements[index].plan.relations.len() {
            let Relation { kind, target } = self.settlements[index].plan.relations[held];
            let clashes = |theirs: &Relation| theirs.target == index && !kinds[theirs.kind].tolerates(&kinds[kind]);
            while let Some(clash) = self.settlements[target].plan.relations.iter().position(clashes) {
                let lost = &kinds[self.settlements[target].plan.relations.remove(clash).kind].name;
                let holder = &self.settlements[target].name;
                let cause = &self.settlements[index].name;
                ended.push(format!("{holder} lost its {lost} with {cause}, which {} it", kinds[kind].verb));
            }
        }
        ended
    }
}
