//! The program, run as a user runs it.

mod bad_input;
mod basics;
mod corpora;
mod real_levels;
mod run;
mod smoothness;
mod steering;
mod store;
mod tables;
