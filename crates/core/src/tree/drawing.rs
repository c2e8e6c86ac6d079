//! A tree from the side, scaled to fill the picture, with a person beside it to show its size.

use super::{Leaf, Ring, Tree, Vector};
use crate::{Picture, Rgb};

const SIDE: usize = 256;
/// The tree is drawn this many pixels wide and averaged down, which smooths its edges.
const CANVAS: usize = 2 * SIDE;
const GROUND_ROW: f32 = CANVAS as f32 * 0.95;
const PERSON_HEIGHT: f32 = 1.8;
const SUN: Vector = Vector::new(-0.55, 0.7, 0.45);
const SKY: Rgb = [232, 240, 246];
const GROUND: Rgb = [196, 206, 176];
const BARK: Rgb = [128, 98, 72];
const FOLIAGE: Rgb = [104, 160, 72];
const PERSON: Rgb = [96, 116, 150];

pub(super) fn draw(tree: &Tree) -> Picture {
    let left = tree.points().map(|point| point.x).fold(0.0, f32::min);
    let right = tree.points().map(|point| point.x).fold(0.0, f32::max);
    let top = tree.points().map(|point| point.y).fold(PERSON_HEIGHT, f32::max);
    let mut canvas = Canvas {
        picture: Picture::from_fn(CANVAS, CANVAS, |_, y| if (y as f32) < GROUND_ROW { SKY } else { GROUND }),
        depths: vec![f32::NEG_INFINITY; CANVAS * CANVAS],
        scale: CANVAS as f32 * 0.9 / top.max(right - left),
        middle: (left + right) / 2.0,
    };
    for pair in tree.stems.iter().flat_map(|stem| stem.rings.windows(2)) {
        canvas.limb(pair[0], pair[1], BARK);
    }
    let depth = tree.points().map(|point| point.z.abs()).fold(0.01, f32::max);
    for leaf in &tree.leaves {
        let facing = leaf.along.cross(leaf.across).unit().map_or(0.5, |normal| normal.dot(SUN).abs());
        canvas.leaf(leaf, shaded(FOLIAGE, 0.62 + 0.45 * facing + 0.25 * leaf.stalk.z / depth));
    }
    canvas.person(canvas.middle + CANVAS as f32 * 0.48 / canvas.scale - 0.3, depth + 1.0);
    canvas.picture.shrunk_to(SIDE)
}

fn shaded(colour: Rgb, light: f32) -> Rgb {
    colour.map(|part| (f32::from(part) * light) as u8)
}

struct Canvas {
    picture: Picture,
    /// How near the viewer the thing painted in each pixel is.
    depths: Vec<f32>,
    /// Pixels per metre.
    scale: f32,
    /// The `x` that lies in the middle of the picture.
    middle: f32,
}

impl Canvas {
    /// Column, row and nearness, all in pixels.
    fn project(&self, Vector { x, y, z }: Vector) -> Vector {
        Vector::new(CANVAS as f32 / 2.0 + (x - self.middle) * self.scale, GROUND_ROW - y * self.scale, z * self.scale)
    }

    /// Offers each pixel within `margin` of the box round `corners` to `paint`, which gives its nearness and colour.
    fn fill(&mut self, corners: &[Vector], margin: f32, paint: impl Fn(Vector) -> Option<(f32, Rgb)>) {
        let span = |part: fn(&Vector) -> f32, end: f32| {
            let low = corners.iter().map(part).fold(f32::INFINITY, f32::min) - margin;
            let high = corners.iter().map(part).fold(f32::NEG_INFINITY, f32::max) + margin;
            low as usize..(high + 1.0).min(end) as usize
        };
        for y in span(|corner| corner.y, GROUND_ROW + 1.0) {
            for x in span(|corner| corner.x, CANVAS as f32) {
                if let Some((depth, colour)) = paint(Vector::new(x as f32 + 0.5, y as f32 + 0.5, 0.0))
                    && depth > self.depths[y * CANVAS + x]
                {
                    self.depths[y * CANVAS + x] = depth;
                    self.picture.set(x, y, colour);
                }
            }
        }
    }

    fn limb(&mut self, from: Ring, to: Ring, colour: Rgb) {
        let start = self.project(from.centre);
        let end = self.project(to.centre);
        let [thick, thin] = [from, to].map(|ring| (ring.radius * self.scale).max(0.5));
        let axis = Vector { z: 0.0, ..end - start };
        self.fill(&[start, end], thick.max(thin), |pixel| {
            let along = ((pixel - start).dot(axis) / axis.dot(axis).max(1e-6)).clamp(0.0, 1.0);
            let centre = start + (end - start) * along;
            let radius = thick + (thin - thick) * along;
            let offset = Vector { z: 0.0, ..pixel - centre } * (1.0 / radius);
            if offset.dot(offset) > 1.0 {
                return None;
            }
            let rise = (1.0 - offset.dot(offset)).sqrt();
            Some((centre.z + rise * radius, shaded(colour, 0.7 - 0.3 * offset.x + 0.2 * rise)))
        });
    }

    fn leaf(&mut self, leaf: &Leaf, colour: Rgb) {
        let corners = leaf.corners().map(|corner| self.project(corner));
        self.fill(&corners, 0.0, |pixel| {
            let sides =
                [0, 1, 2, 3].map(|edge| (corners[(edge + 1) % 4] - corners[edge]).cross(pixel - corners[edge]).z);
            let is_inside = sides.iter().all(|&side| side > 0.0) || sides.iter().all(|&side| side < 0.0);
            if is_inside { Some((corners[1].z, colour)) } else { None }
        });
    }

    fn person(&mut self, x: f32, z: f32) {
        let ring = |(right, y): (f32, f32), radius| Ring { centre: Vector::new(x + right, y, z), radius };
        let head = (0.0, PERSON_HEIGHT - 0.12);
        self.limb(ring(head, 0.12), ring(head, 0.12), PERSON);
        self.limb(ring((0.0, 1.35), 0.19), ring((0.0, 0.95), 0.16), PERSON);
        for side in [-0.09, 0.09] {
            self.limb(ring((side, 0.9), 0.08), ring((side, 0.0), 0.06), PERSON);
        }
    }
}
