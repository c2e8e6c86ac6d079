//! Small Mario as he moves in Khalifa's Mario AI Framework: frame by frame, with steering in the air and bounces on enemies.

mod course;
mod movement;
mod search;
#[cfg(test)]
mod tests;

use std::cell::OnceCell;

use pcgkit::{MetricSpec, Place, TileGrid};

use self::course::{Course, TILE};
use self::search::{Aim, Outcome};
use super::states::Budget;
use super::{Game, Play, Question, Rules, Searched, Tags, Verdict};
use crate::walk::Layout;
use crate::walk::roles::{PLATFORM, Roles};

pub struct Mario;

impl Game for Mario {
    fn name(&self) -> &'static str {
        "mario"
    }

    fn assumptions(&self, rules: &Rules) -> String {
        format!(
            "small Mario moves as in the Mario AI Framework, and a running jump needs {} pixels to spare; enemies do not \
             hurt, and he may bounce on them where they start",
            rules.margin
        )
    }

    fn questions(&self) -> &'static [Question] {
        &[Question::Playable, Question::Reachable, Question::Collectable]
    }

    fn usual_questions(&self) -> &'static [Question] {
        &[Question::Playable]
    }

    fn declare_options(&self, spec: MetricSpec) -> MetricSpec {
        spec.option(
            "margin",
            "Pixels that Mario's running jump must have to spare (default 3); 0 allows a perfect one.",
        )
    }

    fn usual_legend(&self) -> Option<&'static str> {
        Some("mario-ai")
    }

    fn needed_tags(&self) -> &'static [&'static str] {
        &[]
    }

    fn heeded_roles(&self) -> Roles {
        PLATFORM
    }

    fn fits(&self, tags: &Tags) -> bool {
        tags.has("pipe") || tags.has("question block")
    }

    fn play(&self, level: &TileGrid, rules: &Rules) -> Box<dyn Play> {
        let layout = Layout::of_first_floor(level, &rules.movement);
        Box::new(MarioPlay {
            course: Course::new(level, &layout, rules.margin),
            layout,
            budget: rules.new_budget(),
            to_finish: OnceCell::new(),
            everywhere: OnceCell::new(),
        })
    }
}

struct MarioPlay {
    layout: Layout,
    course: Course,
    budget: Budget,
    to_finish: OnceCell<Searched<Outcome>>,
    everywhere: OnceCell<Searched<Outcome>>,
}

impl MarioPlay {
    fn outcome(&self, aim: Aim) -> Searched<&Outcome> {
        let known = if aim == Aim::Finish { &self.to_finish } else { &self.everywhere };
        known.get_or_init(|| search::run(&self.course, &self.layout, aim, self.budget)).as_ref().map_err(|&error| error)
    }
}

impl Play for MarioPlay {
    fn layout(&self) -> &Layout {
        &self.layout
    }

    fn playable(&self) -> Searched<bool> {
        Ok(self.outcome(Aim::Finish)?.run.is_some())
    }

    fn reach(&self) -> Searched<Option<&[bool]>> {
        let aim = if self.playable()? { Aim::Everywhere } else { Aim::Finish };
        Ok(Some(&self.outcome(aim)?.is_reached))
    }

    fn verdict(&self) -> Searched<Verdict> {
        let outcome = self.outcome(Aim::Finish)?;
        if let Some(run) = &outcome.run {
            let mut verdict = Verdict::new("Mario can reach the finish");
            verdict.curve = run.iter().map(|mario| mario.middle().map(|part| part as i32)).collect();
            let tile = |&[x, y]: &[i32; 2]| self.course.place(x.div_euclid(TILE as i32), y.div_euclid(TILE as i32));
            let mut route: Vec<Place> = verdict.curve.iter().filter_map(tile).collect();
            route.dedup();
            verdict.routes.push(route);
            return Ok(verdict);
        }
        let reached = self.layout.places(self.layout.open_cells().filter(|&cell| outcome.is_reached[cell]));
        let Some(last) = outcome.farthest_footing else {
            return Ok(Verdict { reached, ..Verdict::new("Mario never lands on anything") });
        };
        let (obstacle, cause) = self.course.obstacle_after(last);
        let reason = format!("Mario can stand no farther than at {last}; {cause}");
        Ok(Verdict { reached, obstacles: vec![obstacle], ..Verdict::new(reason) })
    }
}
