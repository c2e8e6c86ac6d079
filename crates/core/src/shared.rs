//! What a metric is handed beside its artifact: work that other metrics have done on it, and a way to warn.

use std::any::{Any, type_name, type_name_of_val};
use std::panic::Location;
use std::rc::Rc;

/// Work on one artifact that several metrics need, kept so that it is done once. It also takes a metric's warning.
#[derive(Debug, Default)]
pub struct Shared {
    done: Vec<Work>,
    /// The number of metrics that have finished with this artifact.
    finished_metrics: usize,
    warning: Option<String>,
}

#[derive(Debug)]
struct Work {
    value: Rc<dyn Any>,
    /// The call that asked for it.
    caller: &'static Location<'static>,
    /// The number of the metric that asked for it.
    metric: usize,
}

impl Shared {
    /// The `T` that was computed earlier for this artifact, or else the one that `compute` makes.
    ///
    /// Metrics share a value only if your own crate defines its type, as in `struct Heights(Vec<f64>)`. Any other type,
    /// such as `Vec<f64>`, does not say what it holds, so each metric gets its own.
    #[track_caller]
    pub fn get_or_compute<T: 'static>(&mut self, compute: impl FnOnce(&mut Self) -> T) -> Rc<T> {
        let caller = Location::caller();
        for work in self.done.iter().filter(|work| work.value.is::<T>()) {
            let is_same_call = work.metric == self.finished_metrics && work.caller == caller;
            if (is_same_call || is_defined_beside(type_name::<T>(), type_name_of_val(&compute)))
                && let Ok(found) = Rc::clone(&work.value).downcast()
            {
                return found;
            }
        }
        let value = Rc::new(compute(self));
        self.done.push(Work { value: value.clone(), caller, metric: self.finished_metrics });
        value
    }

    /// Says that the value which this metric is about to return may mislead, and why. The value still counts.
    ///
    /// A run gives one warning for each metric: how many samples it warned of, and the first text.
    pub fn warn(&mut self, text: impl Into<String>) {
        self.warning.get_or_insert_with(|| text.into());
    }

    /// Ends one metric's turn, and gives its warning.
    #[doc(hidden)]
    pub fn finish_metric(&mut self) -> Option<String> {
        self.finished_metrics += 1;
        self.warning.take()
    }
}

/// Whether a type, or one inside it, comes from the same crate as a function. Both are given by their full names.
fn is_defined_beside(type_name: &str, function_name: &str) -> bool {
    let Some(home) = crates_in(function_name).next() else { return false };
    !["core", "alloc", "std"].contains(&home) && crates_in(type_name).any(|name| name == home)
}

/// The first part of each path in the name of a type.
fn crates_in(name: &str) -> impl Iterator<Item = &str> {
    let paths = name.split(|letter: char| !letter.is_alphanumeric() && letter != '_' && letter != ':');
    paths.filter_map(|path| path.split_once(':')).map(|(first, _)| first).filter(|first| !first.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Heights(Vec<f64>);

    #[test]
    fn metrics_share_a_type_of_their_own_crate() {
        let mut shared = Shared::default();
        shared.get_or_compute(|_| Heights(vec![1.0]));
        shared.get_or_compute(|_| Some(Heights(vec![2.0])));
        shared.finish_metric();
        assert_eq!(shared.get_or_compute(|_| Heights(vec![3.0])).0, [1.0]);
        let wrapped = shared.get_or_compute(|_| None::<Heights>);
        assert_eq!(wrapped.as_ref().as_ref().unwrap().0, [2.0]);
    }

    #[test]
    fn two_vectors_are_never_taken_for_one() {
        let mut shared = Shared::default();
        assert_eq!(*shared.get_or_compute(|_| vec![1.0]), [1.0]);
        assert_eq!(*shared.get_or_compute(|_| vec![2.0]), [2.0]);
    }

    #[test]
    fn one_call_computes_once_for_each_metric() {
        let keep = |shared: &mut Shared, value: f64| shared.get_or_compute(|_| vec![value])[0];
        let mut shared = Shared::default();
        assert_eq!([keep(&mut shared, 1.0), keep(&mut shared, 2.0)], [1.0, 1.0]);
        shared.finish_metric();
        assert_eq!(keep(&mut shared, 3.0), 3.0);
    }

    #[test]
    fn a_type_of_another_crate_is_not_the_metrics_own() {
        let closure = "<game::Slope as pcgkit_core::metric::Metric>::measure::{{closure}}";
        assert!(is_defined_beside("alloc::vec::Vec<(u8, game::map::Room)>", closure));
        assert!(!is_defined_beside("ndarray::ArrayBase<ndarray::game::Data<f64>>", closure));
        assert!(!is_defined_beside("pcgkit_core::grid::TileGrid", closure));
        assert!(!is_defined_beside("f64", closure));
    }

    #[test]
    fn a_warning_belongs_to_one_metric() {
        let mut shared = Shared::default();
        shared.warn("first");
        shared.warn("second");
        assert_eq!(shared.finish_metric().as_deref(), Some("first"));
        assert_eq!(shared.finish_metric(), None);
    }
}
