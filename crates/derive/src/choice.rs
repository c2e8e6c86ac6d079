//! The `Choice` implementation for an enum.

use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::{Data, DeriveInput, Error, Fields, Result};

pub fn expand(input: &DeriveInput) -> Result<TokenStream> {
    let name = &input.ident;
    let variants = match &input.data {
        Data::Enum(data) if !data.variants.is_empty() => &data.variants,
        _ => return Err(Error::new_spanned(name, "`Choice` needs an enum with at least one variant")),
    };
    // A parameter's default is cast to its place in the list, which a discriminant would shift.
    if let Some(variant) = variants.iter().find(|v| !matches!(v.fields, Fields::Unit) || v.discriminant.is_some()) {
        return Err(Error::new_spanned(variant, "a variant of a `Choice` can have neither fields nor a number"));
    }
    let names = variants.iter().map(|variant| snake_case(&variant.ident.unraw().to_string()));
    let idents = variants.iter().map(|variant| &variant.ident);
    let indices = 0..variants.len();
    Ok(quote! {
        impl ::pcgkit::Choice for #name {
            const NAMES: &'static [&'static str] = &[#(#names),*];

            fn from_index(index: usize) -> Self {
                match index {
                    #(#indices => Self::#idents,)*
                    _ => ::core::panic!("`{}` has no variant {}", ::core::stringify!(#name), index),
                }
            }
        }
    })
}

fn snake_case(camel_case: &str) -> String {
    let mut words = String::new();
    let mut after_lower_case = false;
    for character in camel_case.chars() {
        if character.is_uppercase() && after_lower_case {
            words.push('_');
        }
        after_lower_case = character.is_lowercase() || character.is_numeric();
        words.extend(character.to_lowercase());
    }
    words
}

#[cfg(test)]
mod tests {
    #[test]
    fn variants_become_snake_case() {
        assert_eq!(["RandomWalk", "BSP", "Room2Room"].map(super::snake_case), ["random_walk", "bsp", "room2_room"]);
    }
}
