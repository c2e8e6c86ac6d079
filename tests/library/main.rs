//! The library, on generators whose answers are known.

mod adjectives;
mod api;
mod changes;
mod codependence;
mod commands;
mod contract;
mod formula;
mod guard;
mod sampling;
mod sensitivity;
mod smooth;
mod smoothness;
mod tune;
