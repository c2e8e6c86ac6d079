//! A tree as a Wavefront OBJ mesh, in metres with y up.

use std::f32::consts::TAU;
use std::fmt;

use super::{Stem, Tree, Vector};

/// The corners of a ring at each level. Thinner stems need fewer.
const SIDES: [usize; 4] = [12, 6, 4, 3];
/// The last digit of a coordinate.
const PRECISION: f32 = 1e-4;

pub(super) struct Obj<'a>(pub &'a Tree);

impl fmt::Display for Obj<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // The number of the next vertex. OBJ counts them from 1.
        let mut first = 1;
        writeln!(f, "o tree\ng stems")?;
        for stem in &self.0.stems {
            let sides = SIDES[stem.level.min(SIDES.len() - 1)];
            write_rings(f, stem, sides)?;
            for (ring, above) in (first..).step_by(sides).zip(stem.rings.iter().skip(1)) {
                for side in 0..sides {
                    let this = ring + side;
                    let next = ring + (side + 1) % sides;
                    // At a tip, a fourth corner would coincide with the third.
                    if above.radius < PRECISION / 2.0 {
                        writeln!(f, "f {this} {next} {}", ring + sides)?;
                    } else {
                        writeln!(f, "f {this} {next} {} {}", next + sides, this + sides)?;
                    }
                }
            }
            first += stem.rings.len() * sides;
        }
        if !self.0.leaves.is_empty() {
            writeln!(f, "g leaves")?;
        }
        for leaf in &self.0.leaves {
            for corner in leaf.corners() {
                write_vertex(f, corner)?;
            }
            writeln!(f, "f {first} {} {} {}", first + 1, first + 2, first + 3)?;
            first += 4;
        }
        Ok(())
    }
}

fn write_rings(f: &mut fmt::Formatter<'_>, stem: &Stem, sides: usize) -> fmt::Result {
    let mut right = Vector::new(1.0, 0.0, 0.0);
    for (index, ring) in stem.rings.iter().enumerate() {
        let before = stem.rings[index.saturating_sub(1)];
        let after = stem.rings[(index + 1).min(stem.rings.len() - 1)];
        let axis = (after.centre - before.centre).unit().unwrap_or(Vector::UP);
        // Carrying the last ring's direction along keeps the tube from twisting.
        right = (right - axis * right.dot(axis)).unit().or(axis.cross(Vector::UP).unit()).unwrap_or(right);
        for side in 0..sides {
            let (sin, cos) = (TAU * side as f32 / sides as f32).sin_cos();
            write_vertex(f, ring.centre + (right * cos + axis.cross(right) * sin) * ring.radius)?;
        }
    }
    Ok(())
}

fn write_vertex(f: &mut fmt::Formatter<'_>, Vector { x, y, z }: Vector) -> fmt::Result {
    writeln!(f, "v {x:.4} {y:.4} {z:.4}")
}

#[cfg(test)]
mod tests {
    use super::super::{Leaf, Ring};
    use super::*;

    #[test]
    fn a_stem_comes_to_its_tip_in_triangles() {
        let rings = [(0.0, 0.5), (1.0, 0.0)].map(|(y, radius)| Ring { centre: Vector::UP * y, radius }).to_vec();
        let text = Obj(&Tree { stems: vec![Stem { level: 3, rings }], leaves: Vec::new() }).to_string();
        assert!(text.ends_with("f 1 2 4\nf 2 3 4\nf 3 1 4\n"), "{text}");
    }

    #[test]
    fn a_cylinder_has_its_radius_and_faces_outwards() {
        let rings = [0.0, 2.0].map(|y| Ring { centre: Vector::UP * y, radius: 0.5 }).to_vec();
        let leaf = Leaf { stalk: Vector::UP, along: Vector::UP, across: Vector::new(0.1, 0.0, 0.0) };
        let text = Obj(&Tree { stems: vec![Stem { level: 0, rings }], leaves: vec![leaf] }).to_string();
        let rows = |tag: &str| -> Vec<Vec<f32>> {
            let lines = text.lines().filter_map(|line| line.strip_prefix(tag));
            lines.map(|line| line.split(' ').map(|number| number.parse().unwrap()).collect()).collect()
        };
        let vertices: Vec<Vector> = rows("v ").iter().map(|v| Vector::new(v[0], v[1], v[2])).collect();
        let faces = rows("f ");
        assert_eq!((vertices.len(), faces.len(), &faces[12][..]), (28, 13, &[25.0, 26.0, 27.0, 28.0][..]));
        for face in &faces[..12] {
            let [a, b, c] = [0, 1, 2].map(|corner| vertices[face[corner] as usize - 1]);
            assert!((a.reach() - 0.5).abs() < 1e-3 && (b - a).cross(c - b).dot(a) > 0.0);
        }
    }
}
