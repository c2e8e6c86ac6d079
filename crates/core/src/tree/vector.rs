//! Points and directions in space.

use std::ops::{Add, Mul, Sub};

/// A point or a direction in metres; `y` is up.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[allow(missing_docs)]
pub struct Vector {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

impl Vector {
    /// Straight up.
    pub const UP: Self = Self::new(0.0, 1.0, 0.0);

    /// The vector with these parts.
    #[inline]
    pub const fn new(x: f32, y: f32, z: f32) -> Self {
        Self { x, y, z }
    }

    /// The scalar product.
    #[inline]
    pub fn dot(self, other: Self) -> f32 {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    /// The vector product.
    #[inline]
    pub fn cross(self, other: Self) -> Self {
        let Self { x, y, z } = self;
        Self::new(y * other.z - z * other.y, z * other.x - x * other.z, x * other.y - y * other.x)
    }

    /// Its length.
    #[inline]
    pub fn length(self) -> f32 {
        self.dot(self).sqrt()
    }

    /// Its distance from the vertical axis.
    #[inline]
    pub fn reach(self) -> f32 {
        (self.x * self.x + self.z * self.z).sqrt()
    }

    /// Its direction, if it is long enough to have one.
    #[inline]
    pub fn unit(self) -> Option<Self> {
        let length = self.length();
        if length > 1e-6 { Some(self * (1.0 / length)) } else { None }
    }
}

impl Add for Vector {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y, self.z + other.z)
    }
}

impl Sub for Vector {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        self + other * -1.0
    }
}

impl Mul<f32> for Vector {
    type Output = Self;

    #[inline]
    fn mul(self, factor: f32) -> Self {
        Self::new(self.x * factor, self.y * factor, self.z * factor)
    }
}
