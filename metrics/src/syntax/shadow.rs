//! Shadow casting in exact integers, from span to span.
//!
//! Light travels up or down the map, a row at a time, as cones between two slopes. Lengths are in half
//! tiles, so that centres and corners both have whole coordinates. A cone excludes its edges: light
//! that grazes a solid stops.

use super::floor::{Floor, Span};

/// How far sideways light goes for how far along. With `along` 0, it is level with its source.
#[derive(Debug, Clone, Copy)]
pub(super) struct Slope {
    pub side: i32,
    pub along: i32,
}

impl Slope {
    #[inline(always)]
    pub fn is_left_of(self, other: Self) -> bool {
        i64::from(self.side) * i64::from(other.along) < i64::from(other.side) * i64::from(self.along)
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Cone {
    pub left: Slope,
    pub right: Slope,
}

impl Cone {
    pub const HALF_PLANE: Self = Self { left: Slope { side: -1, along: 0 }, right: Slope { side: 1, along: 0 } };

    /// The part of the cone from column `x` that lies within `span` at the distance `along`.
    #[inline(always)]
    fn through(self, span: &Span, x: i32, along: i32) -> Option<Self> {
        let left = Slope { side: 2 * span.left - x, along };
        let right = Slope { side: 2 * span.right - x, along };
        let left = if self.left.is_left_of(left) { left } else { self.left };
        let right = if right.is_left_of(self.right) { right } else { self.right };
        if left.is_left_of(right) { Some(Self { left, right }) } else { None }
    }
}

/// Light that has entered a span, and will leave it at the distance `exit`.
#[derive(Debug, Clone, Copy)]
pub(super) struct Beam {
    pub span: usize,
    pub cone: Cone,
    pub exit: i32,
}

/// Follows the light from column `x` that starts as `beam`, and reports each further span that it enters.
#[inline(always)]
pub(super) fn cast(
    floor: &Floor,
    x: i32,
    mut beam: Beam,
    direction: usize,
    pending: &mut Vec<Beam>,
    mut enter: impl FnMut(Beam),
) {
    loop {
        let span = &floor.spans[beam.span];
        let mut onward = None;
        if let Some(cone) = beam.cone.through(span, x, beam.exit) {
            let next = &span.next[direction];
            for index in next.start as usize..next.end as usize {
                if let Some(cone) = cone.through(&floor.spans[index], x, beam.exit)
                    && let Some(branch) = onward.replace(Beam { span: index, cone, exit: beam.exit + 2 })
                {
                    pending.push(branch);
                }
            }
        }
        let Some(next) = onward.or_else(|| pending.pop()) else { return };
        beam = next;
        enter(beam);
    }
}
