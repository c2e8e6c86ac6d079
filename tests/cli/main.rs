//! The program, run as a user runs it.

mod bad_input;
mod basics;
mod run;
mod smoothness;
