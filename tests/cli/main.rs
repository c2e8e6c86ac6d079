//! The program, run as a user runs it.

mod adjectives;
mod bad_input;
mod basics;
mod check;
mod corpora;
mod density;
mod diff;
mod docs;
mod drift;
mod edistance;
mod evaluation;
mod explore;
mod formulas;
mod games;
mod heatmap;
mod help;
mod hunt;
mod inspect;
#[cfg(unix)]
mod interrupt;
mod items;
mod kinds;
#[cfg(unix)]
mod long_work;
mod numbers;
mod pick;
mod plagiarism;
mod platformer;
mod populate;
mod print;
#[cfg(unix)]
mod programs;
mod range;
mod real_levels;
mod real_mario;
mod released_runs;
mod reproduce;
#[cfg(unix)]
mod revisions;
mod run;
mod seeds;
mod select;
mod sets;
mod smoothness;
mod steering;
mod store;
mod stored;
mod study;
mod syntax;
mod tables;
#[cfg(unix)]
mod troubled_programs;
mod writing;
