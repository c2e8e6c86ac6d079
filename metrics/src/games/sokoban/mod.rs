//! Sokoban. The player pushes one box at a time, and wins when every box is on a goal.

mod explore;
mod puzzle;
mod shortest;
#[cfg(test)]
mod tests;

use std::cell::OnceCell;

use pcgkit::{Place, TileGrid, words};

use self::puzzle::Puzzle;
use self::shortest::Solution;
use super::states::Budget;
use super::{Game, Play, Question, Rules, Searched, Tags, Verdict};
use crate::walk::Layout;
use crate::walk::roles::{BOX, GOAL, PLAYER, Roles, START};

pub struct Sokoban;

impl Game for Sokoban {
    fn name(&self) -> &'static str {
        "sokoban"
    }

    fn assumptions(&self, _: &Rules) -> String {
        "one player pushes one box at a time, until each is on a goal; steps and pushes count alike".into()
    }

    fn questions(&self) -> &'static [Question] {
        &Question::ALL
    }

    fn usual_questions(&self) -> &'static [Question] {
        &[Question::Playable, Question::Solution]
    }

    fn usual_legend(&self) -> Option<&'static str> {
        Some("sokoban")
    }

    fn needed_tags(&self) -> &'static [&'static str] {
        &["player", "box", "goal"]
    }

    fn heeded_roles(&self) -> Roles {
        BOX
    }

    fn fits(&self, tags: &Tags) -> bool {
        tags.has_role(BOX) && tags.has_role(GOAL)
    }

    fn play(&self, level: &TileGrid, rules: &Rules) -> Box<dyn Play> {
        let layout = Layout::of_first_floor(level, &rules.movement);
        let player = layout.cells_with(START | PLAYER).next();
        Box::new(SokobanPlay {
            puzzle: player.map(|player| Puzzle::new(&layout, player)),
            layout,
            budget: rules.new_budget(),
            shortest: OnceCell::new(),
            hasty: OnceCell::new(),
            reach: OnceCell::new(),
        })
    }
}

struct SokobanPlay {
    layout: Layout,
    /// There is none without a player.
    puzzle: Option<Puzzle>,
    budget: Budget,
    shortest: OnceCell<Searched<Option<Solution>>>,
    hasty: OnceCell<Searched<Option<Solution>>>,
    reach: OnceCell<Searched<Vec<bool>>>,
}

impl SokobanPlay {
    /// The puzzle, or why it is lost before any push.
    fn puzzle(&self) -> Result<&Puzzle, Box<Verdict>> {
        let count = |role| self.layout.cells_with(role).map(|cell| self.layout.count_at(cell, role)).sum::<usize>();
        let players = count(START | PLAYER);
        let boxes = count(BOX);
        let goals = self.layout.cells_with(GOAL).count();
        let Some(puzzle) = self.puzzle.as_ref().filter(|_| players == 1) else {
            return Err(Box::new(Verdict::new(format!(
                "the level has {}, and needs one",
                words::count(players, "player")
            ))));
        };
        if boxes != goals || boxes == 0 {
            let boxes = if boxes == 1 { "1 box".into() } else { format!("{boxes} boxes") };
            return Err(Box::new(Verdict::new(format!("the level has {boxes} and {}", words::count(goals, "goal")))));
        }
        if let Some(cell) = puzzle.hopeless_box(&self.layout) {
            let place = self.layout.place(cell);
            let reason = format!("the box at {place} can never be pushed to a goal");
            return Err(Box::new(Verdict { obstacles: vec![place], ..Verdict::new(reason) }));
        }
        if let Some(cell) = puzzle.hopeless_goal(&self.layout) {
            let place = self.layout.place(cell);
            let reason = format!("no box can be pushed to the goal at {place}");
            return Err(Box::new(Verdict { out_of_reach: vec![place], ..Verdict::new(reason) }));
        }
        Ok(puzzle)
    }

    fn shortest(&self) -> Searched<Option<&Solution>> {
        let search = || self.puzzle().map_or(Ok(None), |puzzle| shortest::fewest_moves(puzzle, self.budget));
        self.shortest.get_or_init(search).as_ref().map(Option::as_ref).map_err(|&error| error)
    }

    /// The shortest solution, or else any.
    fn some_solution(&self) -> Searched<Option<&Solution>> {
        self.shortest().or_else(|_| {
            let search = || self.puzzle().map_or(Ok(None), |puzzle| shortest::some_solution(puzzle, self.budget));
            self.hasty.get_or_init(search).as_ref().map(Option::as_ref).map_err(|&error| error)
        })
    }

    fn win(&self, puzzle: &Puzzle, solution: &Solution) -> Verdict {
        let or_fewer = if self.shortest().is_ok() { "" } else { " or fewer" };
        let mut verdict = Verdict::new(format!("it can be won in {}{or_fewer}", words::count(solution.moves, "move")));
        let place = |square: usize| self.layout.place(puzzle.cells[square]);
        for push in &solution.pushes {
            let [from, to]: [Place; 2] = [push.from, push.to].map(place);
            match verdict.pushes.iter_mut().find(|way| way.last() == Some(&from)) {
                Some(way) => way.push(to),
                None => {
                    verdict.pickups.push(from);
                    verdict.pushes.push(vec![from, to]);
                }
            }
        }
        verdict.routes.push(solution.squares(puzzle).into_iter().map(place).collect());
        verdict
    }
}

impl Play for SokobanPlay {
    fn layout(&self) -> &Layout {
        &self.layout
    }

    fn playable(&self) -> Searched<bool> {
        Ok(self.some_solution()?.is_some())
    }

    fn solution(&self) -> Searched<Option<usize>> {
        Ok(self.shortest()?.map(|solution| solution.moves))
    }

    fn softlock(&self) -> Searched<Option<bool>> {
        match &self.puzzle {
            Some(puzzle) if self.playable()? => explore::has_softlock(puzzle, self.budget).map(Some),
            _ => Ok(None),
        }
    }

    fn reach(&self) -> Searched<Option<&[bool]>> {
        let Some(puzzle) = &self.puzzle else { return Ok(None) };
        let reach = self.reach.get_or_init(|| {
            let mut is_reached = vec![false; self.layout.len()];
            for square in explore::reach(puzzle, self.budget)? {
                is_reached[puzzle.cells[square]] = true;
            }
            Ok(is_reached)
        });
        reach.as_deref().map(Some).map_err(|&error| error)
    }

    fn verdict(&self) -> Searched<Verdict> {
        let mut verdict = match self.puzzle() {
            Ok(puzzle) => match self.some_solution()? {
                Some(solution) => return Ok(self.win(puzzle, solution)),
                None => Verdict::new("no order of pushes brings every box onto a goal"),
            },
            Err(verdict) => *verdict,
        };
        if let Ok(Some(is_reached)) = self.reach() {
            verdict.reached = self.layout.places(self.layout.open_cells().filter(|&cell| is_reached[cell]));
        }
        Ok(verdict)
    }
}
