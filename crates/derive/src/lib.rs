//! `#[derive(Params)]` and `#[derive(Choice)]`. `pcgkit` re-exports and documents them.

mod arguments;
mod choice;
mod field;
mod params;

use proc_macro::TokenStream;
use syn::{DeriveInput, parse_macro_input};

/// | In `#[param(...)]` | Meaning |
/// | --- | --- |
/// | `default = ...` | Required. A field is a float, an integer, a `bool`, or an enum that derives `Choice`. |
/// | `min = ..., max = ...` | The range of a number, both ends included. |
/// | `log` | Sweeps a float in equal ratios. |
/// | `fixed` | Can be set, but is left out when all parameters are swept. |
/// | `skip` | No parameter: the field takes its `Default`. |
///
/// The first paragraph of each doc comment is what `pcgkit list` shows.
#[proc_macro_derive(Params, attributes(param))]
pub fn derive_params(input: TokenStream) -> TokenStream {
    params::expand(&parse_macro_input!(input as DeriveInput)).unwrap_or_else(syn::Error::into_compile_error).into()
}

/// Lets an enum without fields be a parameter. Users type its variants in snake case.
#[proc_macro_derive(Choice)]
pub fn derive_choice(input: TokenStream) -> TokenStream {
    choice::expand(&parse_macro_input!(input as DeriveInput)).unwrap_or_else(syn::Error::into_compile_error).into()
}

/// Lets studies, the live page and the library fill a command's options with no command line. For pcgkit's own use.
#[doc(hidden)]
#[proc_macro_derive(FromArguments)]
pub fn derive_from_arguments(input: TokenStream) -> TokenStream {
    arguments::expand(&parse_macro_input!(input as DeriveInput)).unwrap_or_else(syn::Error::into_compile_error).into()
}
