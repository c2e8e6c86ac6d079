//! What a program is asked to make.

use std::hash::Hasher;

use rustc_hash::FxHasher;

use crate::ParamSpec;

#[derive(Clone, Copy)]
pub struct Sample<'a> {
    pub seed: u32,
    /// One for each parameter.
    pub values: &'a [f64],
}

impl Sample<'_> {
    /// A hash of its values, which all samples at one point share.
    pub fn point(self) -> u64 {
        let mut hasher = FxHasher::default();
        for value in self.values {
            hasher.write(&value.to_le_bytes());
        }
        hasher.finish()
    }

    pub fn describe(self, params: &[ParamSpec]) -> String {
        format!("seed {} with {}", self.seed, self.describe_point(params))
    }

    /// The values that are not defaults.
    pub fn describe_point(self, params: &[ParamSpec]) -> String {
        let changed = params.iter().zip(self.values).filter(|(spec, value)| spec.default != **value);
        let settings: Vec<String> =
            changed.map(|(spec, &value)| format!("{}={}", spec.name, spec.value(value))).collect();
        if settings.is_empty() { "its defaults".into() } else { settings.join(" ") }
    }
}
