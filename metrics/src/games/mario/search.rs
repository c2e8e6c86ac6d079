//! The search over Mario's movement, always from the farthest state so far.
//!
//! Positions and speeds are real numbers, so states are sorted into cells, and each cell keeps only those that lead the
//! earlier ones. The cells are coarse at first, and fine around each place where Mario is stuck. Every state is one that
//! some buttons lead to. So a win is certain, and a loss is certain but for a move that is finer than a cell.

use pcgkit::Place;
use rustc_hash::FxHashMap;

use super::course::{Block, Course, TILE};
use super::movement::{Body, Buttons, tile_of};
use crate::games::Searched;
use crate::games::states::{Buckets, Budget, ancestry};
use crate::walk::Layout;
use crate::walk::roles::HIDDEN;

/// The size of a cell, in pixels and in pixels a frame.
struct Grain {
    place: f32,
    speed: f32,
    fall: f32,
}

const COARSE: Grain = Grain { place: 8.0, speed: 4.0, fall: 6.0 };
const FINE: Grain = Grain { place: 4.0, speed: 2.0, fall: 4.0 };
/// Fine cells reach so many columns back from where Mario is stuck, for a run-up and a jump, and so many on.
const FINE_BEFORE: usize = 24;
const FINE_AFTER: usize = 12;
/// The pixels that Mario would still drift for each unit of his speed.
const DRIFT: f32 = 8.0;
/// A state must lead the others of its cell by so many pixels. Without them a long jump would lose its last few.
const LEAST_LEAD: f32 = 2.0;
/// Buttons are held until they lead into another cell, but no longer than this.
const MOST_FRAMES_HELD: usize = 6;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Aim {
    /// Stop at the first win.
    Finish,
    Everywhere,
}

pub struct Outcome {
    /// Some of the states of a run that wins, in order.
    pub run: Option<Vec<Body>>,
    /// For each cell of the layout, whether Mario has been in it.
    pub is_reached: Vec<bool>,
    /// The rightmost tile on which he has stood, and of those the highest.
    pub farthest_footing: Option<Place>,
}

/// A hidden block becomes a platform once Mario has been in it and below it, and the search then starts again.
pub fn run(course: &Course, layout: &Layout, aim: Aim, mut budget: Budget) -> Searched<Outcome> {
    let mut course = course.clone();
    loop {
        let outcome = Search::new(&course, layout, aim).run(&mut budget)?;
        if outcome.run.is_some() && aim == Aim::Finish {
            return Ok(outcome);
        }
        let mut has_revealed = false;
        for cell in layout.cells_with(HIDDEN).filter(|&cell| outcome.is_reached[cell]) {
            let Place { x, y, .. } = layout.place(cell);
            if course.block(x as i32, y as i32) == Block::Hidden && outcome.is_reached[cell + layout.stride] {
                course.set(x as i32, y as i32, Block::Platform);
                has_revealed = true;
            }
        }
        if !has_revealed {
            return Ok(outcome);
        }
    }
}

struct Search<'a> {
    course: &'a Course,
    layout: &'a Layout,
    aim: Aim,
    /// For each column, whether its cells are fine.
    is_fine: Vec<bool>,
    /// For each column, the greatest lead of a state in each of its cells. Small maps stay in the processor's cache.
    leads: Vec<FxHashMap<u32, f32>>,
    bodies: Vec<Body>,
    parents: Vec<u32>,
    queue: Buckets,
    outcome: Outcome,
}

impl<'a> Search<'a> {
    fn new(course: &'a Course, layout: &'a Layout, aim: Aim) -> Self {
        let columns = course.columns as usize + 1;
        Self {
            course,
            layout,
            aim,
            is_fine: vec![false; columns],
            leads: vec![FxHashMap::default(); columns],
            bodies: Vec::new(),
            parents: Vec::new(),
            queue: Buckets::default(),
            outcome: Outcome { run: None, is_reached: vec![false; layout.len()], farthest_footing: None },
        }
    }

    fn run(mut self, budget: &mut Budget) -> Searched<Outcome> {
        if self.course.columns > 0 {
            self.keep(Body::at_start(self.course), 0);
        }
        self.empty_queue(budget)?;
        while self.outcome.run.is_none() && self.refine() {
            self.empty_queue(budget)?;
        }
        Ok(self.outcome)
    }

    fn empty_queue(&mut self, budget: &mut Budget) -> Searched<()> {
        while let Some((_, number)) = self.queue.pop() {
            budget.spend(1)?;
            let body = self.bodies[number];
            if body.has_won(self.course) && self.outcome.run.is_none() {
                let run = ancestry(number, |number| self.parents[number] as usize);
                self.outcome.run = Some(run.into_iter().map(|number| self.bodies[number]).collect());
                if self.aim == Aim::Finish {
                    break;
                }
            }
            let directions = if body.speed < 0.0 { [-1, 0, 1] } else { [1, 0, -1] };
            for jump in [false, true].into_iter().filter(|&jump| !jump || body.has_use_for_jump()) {
                for direction in directions {
                    self.hold(Buttons { direction, jump }, number);
                }
            }
        }
        Ok(())
    }

    /// Makes the cells fine around the farthest footing, and tries the states there again. Returns whether any were not.
    fn refine(&mut self) -> bool {
        let stuck_at = self.outcome.farthest_footing.map_or(self.course.start[0] as usize, |place| place.x);
        let columns = stuck_at.saturating_sub(FINE_BEFORE)..self.is_fine.len().min(stuck_at + FINE_AFTER);
        let mut is_refined = vec![false; self.is_fine.len()];
        for column in columns.filter(|&column| !self.is_fine[column]) {
            is_refined[column] = true;
            self.leads[column].clear();
        }
        for (is_fine, &is_refined) in self.is_fine.iter_mut().zip(&is_refined) {
            *is_fine |= is_refined;
        }
        for number in 0..self.bodies.len() {
            let column = self.column_of(&self.bodies[number]);
            if is_refined[column] || is_refined.get(column + 1) == Some(&true) {
                self.enqueue(number);
            }
        }
        is_refined.contains(&true)
    }

    fn hold(&mut self, buttons: Buttons, parent: usize) {
        let mut body = self.bodies[parent];
        let first_cell = self.cell_of(&body);
        for _ in 0..MOST_FRAMES_HELD {
            body.advance(buttons, self.course);
            if let Some(bounced) = body.bounced(self.course) {
                self.keep(bounced, parent);
            }
            if self.cell_of(&body) != first_cell {
                return self.keep(body, parent);
            }
        }
    }

    fn keep(&mut self, body: Body, parent: usize) {
        let is_outside = tile_of(body.x) >= self.course.columns || body.is_lost(self.course);
        if is_outside && (!body.has_won(self.course) || self.outcome.run.is_some()) {
            return;
        }
        let (column, cell) = self.cell_of(&body);
        let ahead = body.x + DRIFT * body.speed;
        let lead = if body.speed < -self.grain(column).speed / 2.0 { -ahead } else { ahead };
        let best = self.leads[column].entry(cell).or_insert(f32::NEG_INFINITY);
        if lead < *best + LEAST_LEAD {
            return;
        }
        *best = lead;

        let [columns, rows] = body.extent();
        for place in columns.into_iter().flat_map(|column| rows.map(|row| self.course.place(column, row))).flatten() {
            self.outcome.is_reached[self.layout.cell(place)] = true;
        }
        if body.is_on_ground {
            self.note_footing(columns, rows[1]);
        }
        self.bodies.push(body);
        self.parents.push(parent as u32);
        self.enqueue(self.bodies.len() - 1);
    }

    fn enqueue(&mut self, number: usize) {
        let Body { x, speed, .. } = self.bodies[number];
        let beyond_the_end = (self.course.columns + 8) as f32 * TILE;
        self.queue.push((beyond_the_end - x - DRIFT * speed) as usize, number);
    }

    fn note_footing(&mut self, columns: [i32; 2], row: i32) {
        let under_foot = columns.into_iter().filter(|&column| self.course.bears(column, row + 1));
        let places = under_foot.filter_map(|column| self.course.place(column, row));
        let farthest = places.chain(self.outcome.farthest_footing);
        self.outcome.farthest_footing = farthest.max_by_key(|place| (place.x, std::cmp::Reverse(place.y)));
    }

    #[inline]
    fn column_of(&self, body: &Body) -> usize {
        tile_of(body.x).min(self.course.columns) as usize
    }

    #[inline]
    fn grain(&self, column: usize) -> &'static Grain {
        if self.is_fine[column] { &FINE } else { &COARSE }
    }

    /// His column, and his cell within it.
    #[inline]
    fn cell_of(&self, body: &Body) -> (usize, u32) {
        let column = self.column_of(body);
        let grain = self.grain(column);
        let phase = if body.is_on_ground {
            u32::from(body.may_jump)
        } else if body.lift_left > 0 {
            2 + u32::from(body.lift_left)
        } else {
            16 + ((body.fall + 16.0) / grain.fall) as u32
        };
        let x = (body.x / grain.place) as u32 % 4;
        let y = ((body.y + 256.0) / grain.place) as u32;
        let speed = ((body.speed + 16.0) / grain.speed + 0.5) as u32;
        (column, ((y << 2 | x) << 5 | speed) << 5 | phase)
    }
}
