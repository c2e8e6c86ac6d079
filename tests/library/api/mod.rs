//! All that is public, as an outside program names it. A change that stops these files compiling breaks users too:
//! add to them, and never edit or remove a line.

#![allow(clippy::type_complexity, reason = "each signature is spelt out")]

/// Each struct has at least these public fields.
macro_rules! fields {
    ($($type:ty { $($field:ident: $of:ty),* $(,)? })*) => {
        $(const _: fn(&$type) = |value| { $(let _: *const $of = &raw const value.$field;)* };)*
    };
}

/// Each function can be called in this way.
macro_rules! functions {
    ($($function:expr => $signature:ty;)*) => { $(const _: $signature = $function;)* };
}

/// Each type has these traits.
macro_rules! implements {
    ($([$($bounds:tt)*]: $types:tt;)*) => { $(const _: () = { const fn has<T: $($bounds)*>() {} implements!(@ has $types); };)* };
    (@ $has:ident [$($type:ty),* $(,)?]) => { $($has::<$type>();)* };
}

mod additions;
mod adjectives;
mod analyses;
mod causes;
mod commands;
mod content;
mod games;
mod kinds;
mod program;
mod sources;
