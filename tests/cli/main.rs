//! The program, run as a user runs it.

mod bad_input;
mod basics;
mod corpora;
mod density;
mod edistance;
mod plagiarism;
mod platformer;
#[cfg(unix)]
mod programs;
mod range;
mod real_levels;
mod real_mario;
mod run;
mod select;
mod smoothness;
mod steering;
mod store;
mod syntax;
mod tables;
