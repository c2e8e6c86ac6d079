//! The library, on generators whose answers are known.

mod contract;
mod formula;
mod sampling;
mod smoothness;
