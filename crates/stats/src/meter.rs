//! How long work tells a caller how far it has come.

/// Passes on each further share of some work, from any thread. The shares add up to 1.
#[derive(Clone, Copy)]
pub struct Meter<'a> {
    listener: Option<&'a (dyn Fn(f64) + Sync)>,
    /// The share of the listener's whole that this work is.
    weight: f64,
}

impl<'a> Meter<'a> {
    /// Tells nobody.
    pub const NONE: Self = Self { listener: None, weight: 1.0 };

    /// Tells `listener`.
    pub fn new(listener: &'a (dyn Fn(f64) + Sync)) -> Self {
        Self { listener: Some(listener), weight: 1.0 }
    }

    /// For a part that is this share of the work.
    #[must_use]
    pub fn part(self, share: f64) -> Self {
        Self { weight: self.weight * share, ..self }
    }

    /// This further share of the work is done.
    #[inline]
    pub fn add(self, share: f64) {
        if let Some(listener) = self.listener {
            listener(self.weight * share);
        }
    }
}
