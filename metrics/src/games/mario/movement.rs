//! One frame of Mario's movement. Lengths are in pixels, and y grows downward.

use super::course::{Block, Course, Enemy, TILE};

const HALF_WIDTH: f32 = 4.0;
const HEIGHT: f32 = 12.0;
/// What running adds to his speed in a frame, on the ground and in the air alike.
const ACCELERATION: f32 = 1.2;
/// The share of his speed that is left after a frame.
const INERTIA: f32 = 0.89;
const TOP_SPEED: f32 = ACCELERATION / (1.0 - INERTIA);
/// Below this speed he stands still.
const LEAST_SPEED: f32 = 0.5;
const GRAVITY: f32 = 3.0;
const FALL_INERTIA: f32 = 0.85;
/// While the button is held he rises by this for each frame of lift that is left.
const LIFT: f32 = 1.9;
const JUMP_FRAMES: u8 = 7;
const BOUNCE_FRAMES: u8 = 8;
/// A longer move is made in parts, so that he passes through nothing.
const LONGEST_PART: f32 = 8.0;
/// He bounces on an enemy that is nearer than this, sideways.
const BOUNCE_REACH: f32 = 12.0;
/// He is lost so far below the level.
const FATAL_DEPTH: f32 = 32.0;

/// What the player holds down. The run button always is.
#[derive(Debug, Clone, Copy)]
pub struct Buttons {
    /// 1 for right, -1 for left, or 0.
    pub direction: i8,
    pub jump: bool,
}

#[derive(Debug, Clone, Copy)]
pub struct Body {
    /// The middle of his feet.
    pub x: f32,
    pub y: f32,
    pub speed: f32,
    pub fall: f32,
    /// Frames for which holding the button still lifts him.
    pub lift_left: u8,
    pub is_on_ground: bool,
    /// The button must be let go on the ground before each jump.
    pub may_jump: bool,
}

/// The engine drops the fraction, so the row just above the level counts as its first.
#[inline]
pub fn tile_of(pixel: f32) -> i32 {
    (pixel / TILE) as i32
}

impl Body {
    pub fn at_start(course: &Course) -> Self {
        let [column, row] = course.start.map(|part| part as f32);
        let x = (column + 0.5) * TILE;
        let y = (row + 1.0) * TILE - 1.0;
        Self { x, y, speed: 0.0, fall: 0.0, lift_left: 0, is_on_ground: false, may_jump: false }
    }

    pub fn middle(&self) -> [f32; 2] {
        [self.x, self.y - HEIGHT / 2.0]
    }

    /// The columns and the rows that he is in. Each pair may be the same.
    #[inline]
    pub fn extent(&self) -> [[i32; 2]; 2] {
        [[self.x - HALF_WIDTH, self.x + HALF_WIDTH].map(tile_of), [self.y - HEIGHT, self.y].map(tile_of)]
    }

    #[inline]
    pub fn has_use_for_jump(&self) -> bool {
        self.may_jump || self.lift_left > 0
    }

    #[inline]
    pub fn has_won(&self, course: &Course) -> bool {
        self.x > course.finish as f32 * TILE
    }

    #[inline]
    pub fn is_lost(&self, course: &Course) -> bool {
        self.y > course.rows as f32 * TILE + FATAL_DEPTH
    }

    /// Moves him on by one frame.
    #[inline]
    pub fn advance(&mut self, buttons: Buttons, course: &Course) {
        if !buttons.jump {
            self.lift_left = 0;
        } else if self.may_jump {
            self.lift_left = JUMP_FRAMES;
            self.fall = -LIFT * f32::from(JUMP_FRAMES);
        } else if self.lift_left > 0 {
            self.fall = -LIFT * f32::from(self.lift_left);
            self.lift_left -= 1;
        }
        let was_ready = self.is_on_ground && !buttons.jump;
        self.speed += ACCELERATION * f32::from(buttons.direction);
        if self.speed.abs() < LEAST_SPEED {
            self.speed = 0.0;
        }
        self.move_sideways(course);
        self.move_vertically(course);
        if self.x < 0.0 {
            self.x = 0.0;
            self.speed = 0.0;
        }
        self.may_jump = was_ready && self.is_on_ground && self.has_room_to_spare(course);
        self.speed *= INERTIA;
        self.fall = self.fall * FALL_INERTIA + if self.is_on_ground { 0.0 } else { GRAVITY };
    }

    /// Whether he would still have footing if he had run on by the course's margin.
    #[inline]
    fn has_room_to_spare(&self, course: &Course) -> bool {
        let further = self.x + course.margin * self.speed / TOP_SPEED;
        let has_footing_at = |x: f32| course.bears(tile_of(x), tile_of(self.y + 1.0));
        has_footing_at(further - HALF_WIDTH) || has_footing_at(further + HALF_WIDTH)
    }

    /// Where he would be after bouncing on an enemy that he is falling onto.
    #[inline]
    pub fn bounced(&self, course: &Course) -> Option<Self> {
        if self.fall <= 0.0 || self.may_jump {
            return None;
        }
        let is_hit = |enemy: &&Enemy| {
            (self.x - enemy.x).abs() < BOUNCE_REACH && self.y <= enemy.y && self.y > enemy.y - enemy.height.max(TILE)
        };
        let enemy = course.enemies_near(tile_of(self.x)).iter().find(is_hit)?;
        // Enemies walk and hop, so he is given the better of his own height and that of its back.
        let mut body = Self { fall: (enemy.y - enemy.height / 2.0 - self.y).min(0.0), ..*self };
        body.move_vertically(course);
        Some(Self { fall: -LIFT * f32::from(BOUNCE_FRAMES), lift_left: BOUNCE_FRAMES, is_on_ground: false, ..body })
    }

    /// The block at a pixel. The tile that holds his feet never stops him.
    #[inline]
    fn block_at(&self, x: f32, y: f32, course: &Course) -> Block {
        let column = tile_of(x);
        let row = tile_of(y);
        if column == tile_of(self.x) && row == tile_of(self.y) { Block::Air } else { course.block(column, row) }
    }

    #[inline]
    fn move_sideways(&mut self, course: &Course) {
        let side = HALF_WIDTH.copysign(self.speed);
        let mut left = self.speed;
        while left != 0.0 {
            let part = left.clamp(-LONGEST_PART, LONGEST_PART);
            let front = self.x + part + side;
            if [self.y - HEIGHT, self.y].iter().any(|&y| self.block_at(front, y, course) == Block::Solid) {
                let near_edge = tile_of(self.x + side) as f32 * TILE;
                self.x = if part > 0.0 { near_edge + TILE - 1.0 - side } else { near_edge - side };
                self.speed = 0.0;
                return;
            }
            self.x += part;
            left -= part;
        }
    }

    #[inline]
    fn move_vertically(&mut self, course: &Course) {
        self.is_on_ground = false;
        let mut left = self.fall;
        while left != 0.0 {
            let part = left.clamp(-LONGEST_PART, LONGEST_PART);
            let across = |y| [self.x - HALF_WIDTH, self.x + HALF_WIDTH].map(|x| self.block_at(x, y, course));
            if part < 0.0 && across(self.y + part - HEIGHT).contains(&Block::Solid) {
                self.y = tile_of(self.y - HEIGHT) as f32 * TILE + HEIGHT;
                self.fall = 0.0;
                self.lift_left = 0;
                return;
            }
            let bears = |block: &Block| matches!(block, Block::Solid | Block::Platform);
            if part > 0.0 && across(self.y + part + 1.0).iter().any(bears) {
                self.y = ((self.y - 1.0) / TILE + 1.0).trunc() * TILE - 1.0;
                self.is_on_ground = true;
                return;
            }
            self.y += part;
            left -= part;
        }
    }
}
