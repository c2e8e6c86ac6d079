//! From all lines to few (Turner, Penn and Hillier, "An Algorithmic Definition of the Axial Map").

use super::corners::Corner;
use super::guards::Guards;
use super::index::{Index, LineSet, all, beside, members};
use super::line::Line;
use super::orientation::Orientation;
use super::{LineMap, too_dense};
use crate::syntax::floor::Floor;
use crate::syntax::graph::{MAX_BYTES, sample};
use crate::syntax::workers::{self, Workers};

/// The lines of the subsets map or of the minimal map.
pub(super) fn reduce(
    floor: &Floor,
    sights: &[[Corner; 2]],
    lines: &[Line],
    map: LineMap,
    workers: Workers,
) -> pcgkit::Result<Vec<Line>> {
    let index = Index::new(lines);
    let alive = all(lines.len());
    let links_of = |line: usize| index.meeting(&lines[line], &alive);
    let (sampled, weight) = sample(lines.len());
    if sampled.map(|line| size_of_val(links_of(line).as_slice())).sum::<usize>() * weight > MAX_BYTES / 2 {
        return Err(too_dense(lines.len()));
    }
    let links = workers::map(workers, lines.len(), || (), |(), line| links_of(line).as_slice().to_vec());
    let mut survivors = Survivors { lines, links: &links, alive, orientation: Orientation::standard(floor) };
    let mut order = survivors.weakest_first();
    let mut guards = Guards::new(floor, sights, lines, &index, &links, &order, workers);

    loop {
        let mut removed = false;
        // A line that a guard saves is not asked again.
        order.retain(|&line| {
            let is_subset = survivors.is_subset(line);
            if is_subset && survivors.remove(line, &mut guards) {
                removed = true;
            }
            !is_subset
        });
        if !removed {
            break;
        }
    }
    if map == LineMap::Minimal {
        for line in survivors.weakest_first() {
            if members(&survivors.around(line)).all(|other| other == line || survivors.connectivity(other) > 2) {
                survivors.remove(line, &mut guards);
            }
        }
    }
    Ok(survivors.list().into_iter().map(|line| lines[line]).collect())
}

struct Survivors<'a> {
    lines: &'a [Line],
    /// What each line meets in the all-line map, itself included.
    links: &'a [LineSet],
    alive: Vec<u64>,
    orientation: Orientation,
}

impl Survivors<'_> {
    fn list(&self) -> Vec<usize> {
        (0..self.lines.len()).filter(|line| self.alive[line / 64] >> (line % 64) & 1 == 1).collect()
    }

    /// A surviving line and the survivors that it meets.
    fn around(&self, line: usize) -> LineSet {
        let words = self.links[line].iter().map(|&(index, word)| (index, word & self.alive[index]));
        words.filter(|&(_, word)| word != 0).collect()
    }

    fn connectivity(&self, line: usize) -> u32 {
        self.links[line].iter().map(|&(index, word)| (word & self.alive[index]).count_ones()).sum::<u32>() - 1
    }

    fn weakest_first(&self) -> Vec<usize> {
        let mut order = self.list();
        order.sort_by_cached_key(|&number| {
            let line = &self.lines[number];
            (self.connectivity(number), line.length().to_bits(), self.orientation.place(line))
        });
        order
    }

    /// Whether one of a line's neighbours meets all the others.
    fn is_subset(&self, line: usize) -> bool {
        let around = self.around(line);
        let mut candidates = around.clone();
        loop {
            let Some(candidate) = members(&candidates).find(|&other| other != line) else { return false };
            let mut missed = beside(&around, &self.links[candidate]).map(|(index, own, met)| (index, own & !met));
            let Some((index, word)) = missed.find(|&(_, word)| word != 0) else { return true };
            // Whatever else misses the same neighbour is ruled out with it.
            let witness = &self.links[index * 64 + word.trailing_zeros() as usize];
            candidates = beside(&candidates, witness).map(|(index, own, met)| (index, own & met)).collect();
        }
    }

    /// Removes a line unless a guard holds it, and says whether it did.
    fn remove(&mut self, line: usize, guards: &mut Guards) -> bool {
        self.alive[line / 64] &= !(1 << (line % 64));
        let released = guards.release(line, &self.alive);
        if !released {
            self.alive[line / 64] |= 1 << (line % 64);
        }
        released
    }
}
