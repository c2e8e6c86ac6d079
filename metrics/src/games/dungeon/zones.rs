//! A level as a small graph. Each thing is a zone, and so is each stretch of plain tiles in which one can walk to and fro.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::things::{Thing, Things};
use crate::walk::roles::{EXIT, FORCED, KEY, LINK, LOCK, NAMED, REQUIRED, Roles, SOLID};
use crate::walk::{Cell, Layout};

const NO_ZONE: u32 = u32::MAX;
/// A cell with one of these is a zone by itself.
const APART: Roles = KEY | LOCK | NAMED | REQUIRED | EXIT | FORCED;

/// A move from one zone into another.
#[derive(Debug, Clone, Copy)]
pub struct Edge {
    pub from: usize,
    pub to: usize,
    /// The two ends of one such move.
    pub cells: [Cell; 2],
}

/// The way from the start to a zone that passes the fewest locks.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Way {
    /// The things on it that should be avoided, which counts for more than locks.
    pub avoided: u32,
    pub locks: u32,
    /// The zone before the last.
    pub previous: usize,
}

/// The things have the first numbers. Only zones that the start would lead to if all locks were open have edges.
pub struct Zones {
    pub count: usize,
    pub start: usize,
    /// Whether every move can be taken back.
    pub is_two_way: bool,
    zone_of: Vec<u32>,
    /// In the order of their two zones.
    edges: Vec<Edge>,
    /// For each zone, where its edges start.
    first_edges: Vec<usize>,
}

impl Zones {
    pub fn new(layout: &Layout, things: &Things, start: Cell) -> Self {
        let mut zones = Self {
            count: things.all.len(),
            start: 0,
            is_two_way: true,
            zone_of: vec![NO_ZONE; layout.len()],
            edges: Vec::with_capacity(8 * things.all.len()),
            first_edges: Vec::new(),
        };
        zones.explore(layout, things, start);
        for edge in &mut zones.edges {
            edge.to = zones.zone_of[edge.cells[1]] as usize;
        }
        zones.start = zones.zone_of[start] as usize;
        let starts_on_lock = things.all.get(zones.start).is_some_and(|thing| thing.may_bar_the_way());
        // A link from a closed lock to itself can spend a key.
        zones.edges.retain(|edge| edge.from != edge.to || (starts_on_lock && edge.to == zones.start));
        zones.edges.sort_unstable_by_key(|edge| (edge.from, edge.to, edge.cells));
        zones.edges.dedup_by_key(|edge| (edge.from, edge.to));
        zones.first_edges =
            (0..=zones.count).map(|zone| zones.edges.partition_point(|edge| edge.from < zone)).collect();
        let may_have_one_way_moves = layout.has(LINK | FORCED) || layout.is(start, SOLID);
        zones.is_two_way = !starts_on_lock
            && (!may_have_one_way_moves || zones.edges.iter().all(|edge| zones.has_edge(edge.to, edge.from)));
        zones
    }

    /// Gives a zone to every cell that the start leads to, and lists the moves that may leave a zone.
    fn explore(&mut self, layout: &Layout, things: &Things, start: Cell) {
        let mut queue = vec![0; layout.len() + 1];
        let mut next_edge = 0;
        let mut first = Some(start);
        while let Some(cell) = first {
            if self.zone_of[cell] == NO_ZONE {
                let thing = if layout.is(cell, APART) { things.at(cell) } else { None };
                let zone = thing.unwrap_or(self.count);
                self.count += usize::from(thing.is_none());
                self.zone_of[cell] = zone as u32;
                if layout.is(cell, APART | SOLID) {
                    layout.for_each_move(cell, |to| self.edges.push(Edge { from: zone, to: 0, cells: [cell, to] }));
                } else {
                    self.flood(layout, zone, cell, &mut queue);
                }
            }
            first = self.edges.get(next_edge).map(|edge| edge.cells[1]);
            next_edge += 1;
        }
    }

    /// `queue` has room for every cell and one more.
    fn flood(&mut self, layout: &Layout, zone: usize, first: Cell, queue: &mut [Cell]) {
        queue[0] = first;
        let mut queued = 1;
        let mut next = 0;
        while next < queued {
            let cell = queue[next];
            next += 1;
            let edge = |to| Edge { from: zone, to: 0, cells: [cell, to] };
            layout.for_each_near(cell, |to| {
                if layout.is(to, APART) && !layout.is(to, SOLID) {
                    self.edges.push(edge(to));
                }
                let is_new = !layout.is(to, APART | SOLID) & (self.zone_of[to] == NO_ZONE);
                self.zone_of[to] = std::hint::select_unpredictable(is_new, zone as u32, self.zone_of[to]);
                queue[queued] = to;
                queued += usize::from(is_new);
            });
            layout.for_each_link(cell, |to| self.edges.push(edge(to)));
        }
    }

    /// The zone of a cell, unless it is cut off from the start.
    pub fn of(&self, cell: Cell) -> Option<usize> {
        if self.zone_of[cell] == NO_ZONE { None } else { Some(self.zone_of[cell] as usize) }
    }

    #[inline]
    pub fn edges_from(&self, zone: usize) -> &[Edge] {
        &self.edges[self.first_edges[zone]..self.first_edges[zone + 1]]
    }

    pub fn has_edge(&self, from: usize, to: usize) -> bool {
        self.edges_from(from).binary_search_by_key(&to, |edge| edge.to).is_ok()
    }

    /// For each zone, the best way to it. One that is cut off has the greatest counts.
    pub fn ways(&self, things: &Things, is_avoided: impl Fn(&Thing) -> bool) -> Vec<Way> {
        let mut ways = vec![Way { avoided: u32::MAX, locks: u32::MAX, previous: 0 }; self.count];
        let mut queue = BinaryHeap::from([Reverse((Way { avoided: 0, locks: 0, previous: self.start }, self.start))]);
        while let Some(Reverse((way, zone))) = queue.pop() {
            if ways[zone].locks != u32::MAX {
                continue;
            }
            ways[zone] = way;
            for edge in self.edges_from(zone) {
                let thing = things.all.get(edge.to);
                let avoided = way.avoided + u32::from(thing.is_some_and(&is_avoided));
                let locks = way.locks + u32::from(thing.is_some_and(|thing| thing.is_lock));
                queue.push(Reverse((Way { avoided, locks, previous: zone }, edge.to)));
            }
        }
        ways
    }

    /// For each zone, the zones that have an edge to it.
    pub fn predecessors(&self) -> Vec<Vec<usize>> {
        let mut predecessors = vec![Vec::new(); self.count];
        for edge in &self.edges {
            predecessors[edge.to].push(edge.from);
        }
        predecessors
    }
}
