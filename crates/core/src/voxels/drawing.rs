//! The picture of voxels: an isometric view, and beside it three level slices, which show what the outside hides.

use super::Voxels;
use crate::annotations::{Annotations, Look};
use crate::grid::{OPEN_COLOUR, looks_of_tags, palette_colour};
use crate::{Legend, Picture, Rgb};

/// The isometric view is about this many pixels wide.
const WIDTH: usize = 360;
const PAPER: Rgb = [255; 3];
const STONE: Rgb = [0x8a, 0x96, 0xab];
/// The light on the top of a voxel, and on its left and right sides.
const LIGHT: [f32; 3] = [1.12, 0.8, 0.58];
const SLICES: usize = 3;
const MOST_IN_KEY: usize = 12;

struct Scene<'a> {
    voxels: &'a Voxels,
    is_solid: Vec<bool>,
    colours: Vec<Rgb>,
}

pub(super) fn draw(voxels: &Voxels) -> Picture {
    let [across, along, up] = voxels.size();
    let is_solid = voxels.values_tagged(Legend::SOLID);
    let mut scene = Scene { voxels, colours: vec![OPEN_COLOUR; is_solid.len()], is_solid };
    let key = scene.choose_colours();
    // A voxel is four units wide and four high, and each step along the floor goes one unit down.
    let unit = (WIDTH / (2 * (across + along)).max(across + along + 2 * up)).max(1);
    let view = [2 * (across + along) * unit, (across + along + 2 * up) * unit];
    let gap = view[1] / 24 + 1;
    let room = [view[0] / 2, (view[1].saturating_sub((SLICES - 1) * gap) / SLICES).max(1)];
    let scale = (room[0] as f32 / across as f32).min(room[1] as f32 / along as f32);
    let slice = [across, along].map(|cells| ((cells as f32 * scale) as usize).max(1));
    let size = [view[0] + gap + slice[0], view[1]];
    let mut picture = Picture::from_fn(size[0], size[1], |_, _| PAPER);
    scene.draw_view(&mut picture, unit);
    for number in 0..SLICES {
        let z = up * (SLICES - number) / (SLICES + 1);
        let top = number * (room[1] + gap) + room[1].saturating_sub(slice[1]) / 2;
        for (right, down) in (0..slice[1]).flat_map(|down| (0..slice[0]).map(move |right| (right, down))) {
            let value = scene.value([right * across / slice[0], down * along / slice[1], z]);
            picture.set(view[0] + gap + right, top + down, scene.colours[value]);
        }
    }
    picture.with_annotations(Annotations { size, key, ..Annotations::default() })
}

impl Scene<'_> {
    fn value(&self, [x, y, z]: [usize; 3]) -> usize {
        let [across, along, _] = self.voxels.size();
        self.voxels.values()[(z * along + y) * across + x].into()
    }

    /// All beyond the box is open.
    fn is_solid(&self, at: [usize; 3]) -> bool {
        (0..3).all(|axis| at[axis] < self.voxels.size()[axis]) && self.is_solid[self.value(at)]
    }

    /// Returns the key to them.
    fn choose_colours(&mut self) -> Vec<(Look, String)> {
        let mut key = Vec::new();
        for value in self.voxels.counts().into_keys() {
            let tags = self.voxels.legend().and_then(|legend| legend.tags(Voxels::tile_of(value))).unwrap_or_default();
            let (colour, meaning) = match looks_of_tags(tags).into_iter().next() {
                Some((look, tag)) => (look.colour, tag),
                None if !self.is_solid[usize::from(value)] => {
                    (OPEN_COLOUR, "open, in slices at 3/4, 1/2 and 1/4 of the height".into())
                }
                None if value <= 1 => (STONE, format!("voxel {value}")),
                None => (palette_colour(value.into()), format!("voxel {value}")),
            };
            self.colours[usize::from(value)] = colour;
            let entry = (Look { colour, glyph: None, is_landmark: false }, meaning);
            if key.len() < MOST_IN_KEY && !key.contains(&entry) {
                key.push(entry);
            }
        }
        key
    }

    /// Paints from the back to the front, and leaves out the voxels whose three near sides are hidden.
    fn draw_view(&self, picture: &mut Picture, unit: usize) {
        let [across, along, up] = self.voxels.size();
        let sprite = sprite(unit);
        for z in 0..up {
            // Higher layers are lighter, which tells apart the tops that would run together.
            let height_light = 0.78 + 0.22 * (z + 1) as f32 / up as f32;
            for (x, y) in (0..along).flat_map(|y| (0..across).map(move |x| (x, y))) {
                let is_hidden = || [[x + 1, y, z], [x, y + 1, z], [x, y, z + 1]].iter().all(|&at| self.is_solid(at));
                if !self.is_solid([x, y, z]) || is_hidden() {
                    continue;
                }
                let colour = self.colours[self.value([x, y, z])];
                let shades = LIGHT.map(|light| colour.map(|part| (f32::from(part) * light * height_light) as u8));
                let left = 2 * (x + along - 1 - y) * unit;
                let top = (x + y + 2 * (up - 1 - z)) * unit;
                for &([right, down], face) in &sprite {
                    picture.set(left + right, top + down, shades[face]);
                }
            }
        }
    }
}

/// The pixels of one voxel, each with its face as a place in [`LIGHT`].
fn sprite(unit: usize) -> Vec<([usize; 2], usize)> {
    let mut pixels = Vec::new();
    for right in 0..4 * unit {
        let from_middle = ((right as f32 + 0.5) / unit as f32 - 2.0).abs() / 2.0;
        for down in 0..4 * unit {
            let depth = (down as f32 + 0.5) / unit as f32;
            if (from_middle..4.0 - from_middle).contains(&depth) {
                let side = if right < 2 * unit { 1 } else { 2 };
                pixels.push(([right, down], if depth < 2.0 - from_middle { 0 } else { side }));
            }
        }
    }
    pixels
}
