//! The conversation with workers: one JSON object to a line. `docs/reference/workers.md` defines it.

mod greeting;
mod line;
mod pool;
mod worker;

pub use greeting::Greeting;
#[cfg(any(test, fuzzing))]
pub use line::{Line, classify, object_in};
pub use line::{Reply, metrics_of};
pub use pool::Pool;
