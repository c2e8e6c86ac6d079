//! The conversation with workers: one JSON object to a line. `docs/reference/workers.md` defines it.

mod batch;
mod exchange;
mod greeting;
mod line;
mod pool;
mod reply;
mod worker;

pub use exchange::Wait;
pub use greeting::Greeting;
#[cfg(any(test, fuzzing))]
pub use line::{Line, classify, object_in};
pub use pool::{Pool, Request};
pub use reply::{MistakenKeys, Reply, UnknownKeys, metrics_of, whole_warning};
