//! A tree in three dimensions: tapering stems, and leaves. It stands at the origin.

mod drawing;
mod obj;
mod vector;

pub use vector::Vector;

use crate::{Artifact, Export, Picture};

/// A circular cross-section of a stem.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Ring {
    /// Its centre.
    pub centre: Vector,
    /// Its radius in metres.
    pub radius: f32,
}

/// A trunk, a branch or a twig, from where it sprouts or forks off to its tip.
#[derive(Debug, Clone, PartialEq)]
pub struct Stem {
    /// 0 for a trunk, 1 for what grows on it, and so on.
    pub level: usize,
    /// At least two cross-sections.
    pub rings: Vec<Ring>,
}

/// A flat, kite-shaped leaf.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Leaf {
    /// Where it joins its stem.
    pub stalk: Vector,
    /// From there to its tip.
    pub along: Vector,
    /// From its midrib to its edge, where it is widest.
    pub across: Vector,
}

impl Leaf {
    /// Its outline.
    pub fn corners(&self) -> [Vector; 4] {
        let widest = self.stalk + self.along * 0.4;
        [self.stalk, widest + self.across, self.stalk + self.along, widest - self.across]
    }

    /// Its area in square metres.
    pub fn area(&self) -> f32 {
        self.along.cross(self.across).length()
    }
}

/// The geometry of one tree.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Tree {
    /// Its stems, the trunk first.
    pub stems: Vec<Stem>,
    /// Its leaves.
    pub leaves: Vec<Leaf>,
}

impl Tree {
    /// The centres of all rings and the tips of all leaves.
    pub fn points(&self) -> impl Iterator<Item = Vector> {
        let wood = self.stems.iter().flat_map(|stem| &stem.rings).map(|ring| ring.centre);
        wood.chain(self.leaves.iter().map(|leaf| leaf.stalk + leaf.along))
    }
}

impl Artifact for Tree {
    fn picture(&self) -> Option<Picture> {
        Some(drawing::draw(self))
    }

    fn export(&self) -> Option<Export> {
        Some(Export::new("obj", obj::Obj(self).to_string()))
    }
}
