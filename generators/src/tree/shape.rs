//! The model's profiles: of the crown, of the pruning envelope and of a stem's radius.

use std::f64::consts::PI;

use pcgkit::tree::Vector;
use pcgkit_derive::Choice;

use super::WeberPenn;

/// The outline of a crown.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Choice)]
#[allow(missing_docs)]
pub enum Shape {
    Conical,
    Spherical,
    Hemispherical,
    Cylindrical,
    TaperedCylindrical,
    Flame,
    InverseConical,
    TendFlame,
    /// That of the pruning envelope.
    Envelope,
}

impl WeberPenn {
    /// The relative width of `shape` at `ratio`, which runs from 0 at the top of the crown to 1 at its foot.
    pub(super) fn shape_ratio(&self, shape: Shape, ratio: f64) -> f64 {
        let flame = (ratio / 0.7).min((1.0 - ratio) / 0.3);
        match shape {
            Shape::Conical => 0.2 + 0.8 * ratio,
            Shape::Spherical => 0.2 + 0.8 * (PI * ratio).sin(),
            Shape::Hemispherical => 0.2 + 0.8 * (0.5 * PI * ratio).sin(),
            Shape::Cylindrical => 1.0,
            Shape::TaperedCylindrical => 0.5 + 0.5 * ratio,
            Shape::Flame => flame,
            Shape::InverseConical => 1.0 - 0.8 * ratio,
            Shape::TendFlame => 0.5 + 0.5 * flame,
            Shape::Envelope if !(0.0..=1.0).contains(&ratio) => 0.0,
            Shape::Envelope if ratio < 1.0 - self.prune_peak => {
                (ratio / (1.0 - self.prune_peak)).powf(self.prune_power_high)
            }
            Shape::Envelope => ((1.0 - ratio) / self.prune_peak).powf(self.prune_power_low),
        }
    }

    /// Whether `point` lies in the pruning envelope of a tree whose size is `scale` metres.
    pub(super) fn is_in_envelope(&self, point: Vector, scale: f64) -> bool {
        let ratio = (scale - f64::from(point.y)) / (scale * (1.0 - self.base_size));
        f64::from(point.reach()) / scale < self.prune_width * self.shape_ratio(Shape::Envelope, ratio)
    }
}

/// The radius at the share `along` of a stem of this length, whose radius starts as `radius`.
pub(super) fn tapered(radius: f64, length: f64, taper: f64, along: f64) -> f64 {
    let narrowing = if taper < 1.0 { taper } else { (2.0 - taper).max(0.0) };
    let cone = radius * (1.0 - narrowing * along);
    let to_tip = (1.0 - along) * length;
    let on_sphere = |distance: f64| (cone * cone - (distance - cone).powi(2)).max(0.0).sqrt();
    if taper >= 1.0 && to_tip < cone {
        on_sphere(to_tip)
    } else if taper > 2.0 {
        let to_waist = (to_tip - 2.0 * cone * (to_tip / (2.0 * cone)).round()).abs();
        (3.0 - taper) * cone + (taper - 2.0) * on_sphere(to_waist)
    } else {
        cone
    }
}

/// The factor by which a trunk is wider at the share `along` of its length.
pub(super) fn flared(flare: f64, along: f64) -> f64 {
    1.0 + flare * (100_f64.powf((1.0 - 8.0 * along).max(0.0)) - 1.0) / 100.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tapers_give_a_cylinder_a_cone_a_dome_and_beads() {
        let radii = |taper| [0.0, 0.5, 0.7, 0.96, 1.0].map(|along| (tapered(1.0, 10.0, taper, along) * 100.0).round());
        assert_eq!(radii(0.0), [100.0; 5]);
        assert_eq!(radii(1.0), [100.0, 50.0, 30.0, 4.0, 0.0]);
        assert_eq!(radii(2.0), [100.0, 100.0, 100.0, 80.0, 0.0]);
        assert_eq!(radii(3.0), [0.0, 100.0, 100.0, 80.0, 0.0]);
    }

    #[test]
    fn the_flare_ends_an_eighth_of_the_way_up() {
        assert_eq!([0.0, 0.125, 0.5].map(|along| flared(1.0, along)), [1.99, 1.0, 1.0]);
    }
}
