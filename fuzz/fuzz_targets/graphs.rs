#![no_main]

pcgkit_fuzz::target!();
