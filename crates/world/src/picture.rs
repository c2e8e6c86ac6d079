//! A small map of a world, for contact sheets.

use pcgkit_core::{Picture, Rgb};

use crate::{Attitude, Point, SocialType, World};

const SIDE: usize = 256;
const INK: Rgb = [34; 3];
const HOSTILE: Rgb = [213, 94, 0];
const PEACEFUL: Rgb = [110; 3];

impl World {
    /// The paled landscape with each relation, and each settlement in the `colour` of its first district.
    pub fn picture(&self, colour: impl Fn(usize) -> Rgb) -> Picture {
        let ground = self.maps.picture();
        let longest = ground.width().max(ground.height());
        let [width, height] = [ground.width(), ground.height()].map(|cells| (cells * SIDE).div_ceil(longest));
        let mut picture = Picture::from_fn(width, height, |x, y| {
            let cell = y * ground.height() / height * ground.width() + x * ground.width() / width;
            ground.pixels()[cell].map(|part| 127 + part / 2)
        });
        let extent = self.maps.extent();
        let scale = width as f64 / self.maps.extent().x;
        let pixel = |index: usize| {
            let Point { x, y } = self.settlements[index].plan.position;
            (x.clamp(0.0, extent.x) * scale, y.clamp(0.0, extent.y) * scale)
        };
        for (holder, relation) in self.relations() {
            let (x, y) = pixel(holder);
            let (to_x, to_y) = pixel(relation.target);
            let ink = if self.attitude_of(relation) == Attitude::Negative { HOSTILE } else { PEACEFUL };
            let steps = (to_x - x).abs().max((to_y - y).abs()).ceil();
            for along in (0..steps as usize).map(|step| step as f64 / steps) {
                picture.set((x + along * (to_x - x)) as usize, (y + along * (to_y - y)) as usize, ink);
            }
        }
        for (index, settlement) in self.settlements.iter().enumerate() {
            let radius: isize = if self.prototype_of(index).social_type == SocialType::Master { 7 } else { 5 };
            let (x, y) = pixel(index);
            let fill = settlement.plan.districts.iter().next().map_or(INK, &colour);
            draw_disc(&mut picture, x as usize, y as usize, radius, fill);
        }
        picture
    }
}

/// A disc with a dark rim.
fn draw_disc(picture: &mut Picture, x: usize, y: usize, radius: isize, fill: Rgb) {
    for dx in -radius..=radius {
        for dy in -radius..=radius {
            let square = dx * dx + dy * dy;
            if square < radius * radius {
                let colour = if square < (radius - 1).pow(2) { fill } else { INK };
                picture.set(x.wrapping_add_signed(dx), y.wrapping_add_signed(dy), colour);
            }
        }
    }
}
