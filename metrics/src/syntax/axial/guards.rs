//! The two rules that keep a line in a reduced map: every corner of a room stays in view, and every
//! wedge stays crossed.
//!
//! Both ask whether a line is the last survivor of a set. Each set therefore watches one member, the one
//! likely to go last, and is looked at again only when that is about to be removed.

use std::collections::BTreeMap;

use super::corners::Corner;
use super::index::{Index, LineSet, all, members};
use super::line::{Line, Point};
use super::wedges::{Wedge, wedges};
use crate::syntax::floor::Floor;
use crate::syntax::workers::{self, Workers};

enum Guard {
    /// The lines that meet a line from one inner corner.
    Corner(LineSet),
    Wedge(Wedge),
}

pub(super) struct Guards<'a> {
    lines: &'a [Line],
    index: &'a Index,
    /// When each line is first considered for removal.
    turns: Vec<usize>,
    guards: Vec<Guard>,
    /// The guards that watch each line.
    watching: Vec<Vec<u32>>,
}

impl<'a> Guards<'a> {
    pub fn new(
        floor: &Floor,
        sights: &[[Corner; 2]],
        lines: &'a [Line],
        index: &'a Index,
        links: &[LineSet],
        order: &[usize],
        workers: Workers,
    ) -> Self {
        let mut turns = vec![0; lines.len()];
        for (turn, &line) in order.iter().enumerate() {
            turns[line] = turn;
        }
        let corners = corner_sets(sights, lines, links).map(Guard::Corner);
        let guards = corners.chain(wedges(floor, sights).into_iter().map(Guard::Wedge)).collect();
        let mut this = Self { lines, index, turns, guards, watching: vec![Vec::new(); lines.len()] };
        let everything = all(lines.len());
        let watched = workers::map(workers, this.guards.len(), || (), |(), guard| this.latest(guard, &everything));
        for (guard, line) in watched.into_iter().enumerate() {
            if let Some(line) = line {
                this.watching[line].push(guard as u32);
            }
        }
        this
    }

    /// Whether `line` may go, leaving the bit set `others`. If so, its guards move on, and the caller must remove it.
    pub fn release(&mut self, line: usize, others: &[u64]) -> bool {
        let mut bypassed = Vec::new();
        while let Some(guard) = self.watching[line].pop() {
            match (self.latest(guard as usize, others), &self.guards[guard as usize]) {
                (Some(survivor), _) => self.watching[survivor].push(guard),
                (None, Guard::Wedge(wedge)) if self.is_bridged(wedge, others) => bypassed.push(guard),
                (None, _) => {
                    self.watching[line].extend(bypassed.into_iter().chain([guard]));
                    return false;
                }
            }
        }
        true
    }

    /// The survivor in a guard's set whose turn comes last.
    fn latest(&self, guard: usize, alive: &[u64]) -> Option<usize> {
        let survivors = match &self.guards[guard] {
            Guard::Corner(set) => set.iter().map(|&(index, word)| (index, word & alive[index])).collect(),
            Guard::Wedge(wedge) => wedge.crossing(self.index, alive),
        };
        members(&survivors).max_by_key(|&line| self.turns[line])
    }

    /// Whether two survivors, one through each ray, meet in the wedge and so cross it together.
    fn is_bridged(&self, wedge: &Wedge, alive: &[u64]) -> bool {
        let [firsts, seconds] = [0, 1].map(|ray| {
            let cutting = wedge.cutting(ray, self.index, alive.iter().copied().enumerate());
            members(&cutting).map(|line| self.lines[line].form()).collect::<Vec<_>>()
        });
        firsts.iter().any(|first| seconds.iter().any(|second| wedge.holds_crossing(first, second)))
    }
}

/// For each inner corner, the lines that meet one of those that end in it. A pinch counts once.
fn corner_sets(sights: &[[Corner; 2]], lines: &[Line], links: &[LineSet]) -> impl Iterator<Item = LineSet> {
    let mut sets: BTreeMap<(Point, u32), BTreeMap<usize, u64>> = BTreeMap::new();
    for corner in sights.as_flattened().iter().filter(|corner| !corner.is_outer) {
        sets.entry((Point::lattice(corner.at), corner.piece)).or_default();
    }
    for (number, line) in lines.iter().enumerate() {
        for end in line.ends {
            let Some(set) = sets.get_mut(&(end, line.piece)) else { continue };
            for &(index, word) in &links[number] {
                let own_bit = if index == number / 64 { 1 << (number % 64) } else { 0 };
                *set.entry(index).or_default() |= word & !own_bit;
            }
        }
    }
    sets.into_values().map(|set| set.into_iter().collect())
}
